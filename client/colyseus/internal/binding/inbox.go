package binding

import (
	"maps"
	"slices"
	"time"

	"github.com/squadmate/squadmate/client/colyseus/internal/formula"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// Limits on what messages leave behind. Whatever is over is dropped with a warning.
const (
	maxWaiting    = 256      // events, and lines of chat, in one tick
	maxKeptBytes  = 32 << 20 // estimated, over all that is kept
	keptPartBytes = 32
)

// inbox holds what messages have brought.
type inbox struct {
	kept      map[string]any
	keptBytes int
	events    []protocol.Event
	lines     []chatLine
	watched   map[*handler]*watchedItems // for each "added" that has been read
}

// watchedItems counts the items of a collection at the last two ticks.
type watchedItems struct{ now, before map[gameKey]int }

// Handles reports whether the binding has a use for messages of a type.
func (b *Binding) Handles(messageType any) bool {
	return slices.ContainsFunc(b.Receive, func(h handler) bool { return h.Message.value == messageType })
}

// Receive takes in a message from the room. Its type is a string or a float64.
func (s *Seat) Receive(messageType, payload any, now time.Time) {
	s.setTime(now)
	for i := range s.binding.Receive {
		if h := &s.binding.Receive[i]; h.Message.value == messageType {
			s.handle(h, payload)
		}
	}
}

// Unreadable notes that a message of a type was passed over.
func (s *Seat) Unreadable(messageType any, why error) {
	s.eval.warnOnce(&s.inbox, s.binding.PosOf("receive").Errorf("message %.64q: %w", formula.Text(messageType), why))
}

// readAdded treats each new item of a watched collection as a message. Those
// that were there before the bot came are history.
func (s *Seat) readAdded() {
	for i := range s.binding.Receive {
		h := &s.binding.Receive[i]
		if h.Added == nil {
			continue
		}
		w, looked := s.inbox.watched[h]
		if !looked {
			w = &watchedItems{map[gameKey]int{}, map[gameKey]int{}}
			s.inbox.watched[h] = w
		}
		w.now, w.before = w.before, w.now
		clear(w.now)
		for place, item := range formula.Items(s.eval.value(h.Added)) {
			key := naturalKey(place, item)
			if !place.Named && formula.IsScalar(item) {
				key = keyOf(item)
			}
			if w.now[key]++; looked && w.now[key] > w.before[key] {
				s.handle(h, item)
			}
		}
	}
}

func (s *Seat) handle(h *handler, message any) {
	e := &s.eval
	e.lenient = true
	defer func() { e.lenient = s.options.Lenient }()
	e.Set("message", message)
	if h.Each != nil {
		for _, item := range e.items(h.Each, h.When) {
			s.apply(h, item)
		}
	} else if e.truth(h.When, true) {
		s.apply(h, message)
	}
}

func (s *Seat) apply(h *handler, subject any) {
	if h.Drop != nil {
		s.drop(h.Drop)
	}
	if h.Keep != nil {
		s.keep(h, subject)
	}
	if len(s.inbox.events)+len(s.inbox.lines) >= maxWaiting {
		s.eval.warnOnce(h, h.Pos.Errorf("more than the limit of %d events came in one tick; the rest are dropped", maxWaiting))
		return
	}
	if c := h.Chat; c != nil {
		from, text := s.eval.asText(c.From, s.eval.required(c.From)), s.eval.asText(c.Text, s.eval.required(c.Text))
		s.inbox.lines = append(s.inbox.lines, chatLine{from, clip(text, maxTextBytes)})
	}
	if h.Event != nil {
		s.inbox.events = append(s.inbox.events, s.event(h.Event))
	}
}

func (s *Seat) event(h *happening) protocol.Event {
	e := &s.eval
	event := protocol.Event{
		Type: protocol.EventType(h.Type.Text), From: s.player(h.From), ID: s.player(h.ID), By: s.player(h.By),
		Damage: e.number(h.Damage).Value, What: e.text(h.What), Data: e.data(h.Data),
	}
	from := s.scene.find(event.From)
	if pos, placed := e.point(h.X, h.Y); placed && inBounds(s.frame.pointIn(pos)) {
		event.Pos = protocol.Some(s.frame.pointIn(pos))
	} else if from != nil {
		event.Pos = protocol.Some(from.Pos)
	}
	if event.Type == protocol.EventSound && from != nil {
		event.Team = from.Team
	}
	if event.Type == protocol.EventHit && event.Pos.Present { // a hit gives a direction, never a place
		event.Angle, event.Pos = protocol.Some(event.Pos.Value.Sub(s.scene.self.Pos).Angle()), protocol.Optional[grid.Vec]{}
	}
	return event
}

// keep stores a value under a name, or under a key of that name, where it is
// merged with a map that is there already.
func (s *Seat) keep(h *handler, subject any) {
	k, in := h.Keep, &s.inbox
	value, err := formula.Plain(subject)
	ok := err == nil
	if k.Value != nil {
		value, ok = s.eval.plain(k.Value)
	} else if !ok {
		s.eval.warnOnce(k, h.Pos.Errorf("%w", err))
	}
	store, key := in.kept, k.In
	if k.Key != nil {
		key = s.eval.asText(k.Key, s.eval.required(k.Key))
		store = in.table(k.In)
		value = merged(store[key], value)
	}
	if !ok || key == "" {
		return
	}
	growth := weightOf(key, value) - weightOf(key, store[key])
	if in.keptBytes+growth > maxKeptBytes || len(store) >= maxEntries && store[key] == nil {
		s.eval.warnOnce(k, h.Pos.Errorf("what is kept is at the limit of %d entries or %d MiB; drop what the game removes", maxEntries, maxKeptBytes>>20))
		return
	}
	if store[key], in.keptBytes = value, in.keptBytes+growth; value == nil {
		delete(store, key)
	}
}

func (s *Seat) drop(d *dropping) {
	store, key := s.inbox.kept, d.In.Text
	if d.Key != nil {
		store, key = s.inbox.table(key), s.eval.asText(d.Key, s.eval.required(d.Key))
	}
	s.inbox.keptBytes -= weightOf(key, store[key])
	delete(store, key)
}

// table returns the map kept under name, which replaces anything else there.
func (in *inbox) table(name string) map[string]any {
	table, ok := in.kept[name].(map[string]any)
	if !ok {
		table = map[string]any{}
		in.keptBytes += weightOf(name, table) - weightOf(name, in.kept[name])
		in.kept[name] = table
	}
	return table
}

func merged(old, update any) any {
	oldFields, wasMap := old.(map[string]any)
	newFields, isMap := update.(map[string]any)
	if !wasMap || !isMap {
		return update
	}
	fields := maps.Clone(oldFields)
	maps.Copy(fields, newFields)
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	return fields
}

// weightOf estimates the memory of an entry in bytes.
func weightOf(key string, value any) int {
	weight := keptPartBytes + len(key)
	switch value := value.(type) {
	case nil:
		return 0
	case string:
		weight += len(value)
	case []any:
		for _, item := range value {
			weight += max(weightOf("", item), keptPartBytes)
		}
	case map[string]any:
		for key, item := range value {
			weight += weightOf(key, item)
		}
	}
	return weight
}

// takeEvents appends the waiting events, and what the waiting chat amounts to.
func (s *Seat) takeEvents(events []protocol.Event) []protocol.Event {
	events = append(events, s.inbox.events...)
	for _, line := range s.inbox.lines {
		events = s.hear(events, line)
	}
	s.inbox.events, s.inbox.lines = s.inbox.events[:0], s.inbox.lines[:0]
	return events
}
