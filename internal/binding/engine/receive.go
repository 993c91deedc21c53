package engine

import (
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// maxWaiting is how many events and lines of chat messages may bring in one
// tick, and how many replies may wait.
const maxWaiting = 256

// inbox holds what messages have brought.
type inbox struct {
	kept    store
	ack     int // that the message in hand asks for, until that is answered
	replies []reply
	seat    any
	events  []protocol.Event
	lines   []chatLine
	watched map[*file.Handler]*watchedItems // for each "added" that has been read
}

// reply waits to be sent.
type reply struct {
	spec    *file.Outgoing
	content any
	ack     int
}

// watchedItems counts the items of a collection at the last two ticks.
type watchedItems struct{ now, before map[gameKey]int }

// Receive takes in a message from the game.
func (s *Session) Receive(message transport.Message, now time.Time) {
	s.begin(now)
	s.inbox.ack = message.Ack
	if s.eval.Reads("args") {
		s.eval.Set("args", message.Args)
	}
	route := s.binding.Routes[message.Type]
	if route.Keeps {
		s.silence = silence{}
	}
	for _, h := range route.Handlers {
		s.handle(h, message.Payload())
	}
	s.inbox.ack = 0
	s.eval.Set("message", nil) // it may be large
}

// HasReplies reports whether [Session.Inputs] has answers to messages.
func (s *Session) HasReplies() bool { return len(s.inbox.replies) > 0 }

// Seat returns the reservation that a message brought for another room, or nil.
func (s *Session) Seat() any { return s.inbox.seat }

// Unreadable notes that a message of a type could not be decoded.
func (s *Session) Unreadable(messageType any, why error) {
	s.eval.warnOnce(&s.inbox, s.binding.PosOf("receive").Errorf("message %.64q: %w", formula.Text(messageType), why))
}

// readAdded treats each new item of a watched collection as a message. Those
// that were there before the bot came are history.
func (s *Session) readAdded() {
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
			w.now[key]++
			if looked && w.now[key] > w.before[key] {
				s.handle(h, item)
			}
		}
	}
}

func (s *Session) handle(h *file.Handler, message any) {
	e := &s.eval
	e.lenient = true
	defer func() { e.lenient = s.options.Lenient }()
	e.Set("message", message)
	if h.Keep != nil && h.Keep.Replace && (h.Each != nil || e.truth(h.When, true)) {
		s.inbox.kept.replace(h.Keep.In, nil, time.Time{})
	}
	if h.Each != nil {
		for _, item := range e.items(h.Each, h.When) {
			s.apply(h, item)
		}
	} else if e.truth(h.When, true) {
		s.apply(h, message)
	}
}

func (s *Session) apply(h *file.Handler, subject any) {
	if h.Drop != nil {
		s.drop(h.Drop)
	}
	if h.Keep != nil {
		s.keep(h.Keep, subject)
	}
	s.queueReplies(h)
	if h.Seat != nil {
		s.inbox.seat, _ = s.eval.asPlain(h.Seat, s.eval.required(h.Seat))
	}
	if h.Chat == nil && h.Signal == nil && h.Event == nil {
		return
	}
	if len(s.inbox.events)+len(s.inbox.lines) >= maxWaiting {
		s.eval.warnOnce(h, h.Pos.Errorf("more than the limit of %d events came in one tick; the rest are dropped", maxWaiting))
		return
	}
	if c := h.Chat; c != nil {
		from, text := s.eval.asText(c.From, s.eval.required(c.From)), s.eval.asText(c.Text, s.eval.required(c.Text))
		s.inbox.lines = append(s.inbox.lines, chatLine{from, clip(text, maxTextBytes)})
	}
	if h.Signal != nil {
		s.takeSignal(h.Signal)
	}
	if h.Event != nil {
		switch event := s.event(h.Event); {
		case event.Type == protocol.EventSound && !event.Pos.Present:
			s.eval.warnOnce(h.Event, h.Event.Type.Errorf(`a sound was left out, since neither "x" and "y" nor "from" gave it a place`))
		case event.Type == protocol.EventDied && event.ID == 0:
			s.eval.warnOnce(h.Event, h.Event.Type.Errorf(`a death was left out, since "id" named nobody`))
		default:
			s.inbox.events = append(s.inbox.events, event)
		}
	}
}

// takeSignal does what a server of the native protocol would: it passes on only a team-mate's.
func (s *Session) takeSignal(spec *file.Signal) {
	from := s.roster.entry(s.player(spec.From))
	if from == nil || from.ID == s.id || !s.scene.self.FriendlyTo(from.Team) {
		return
	}
	value, err := formula.PlainUpTo(s.eval.required(spec.Data), 1+protocol.MaxSignalValues)
	data, isMap := value.(map[string]any)
	if err != nil || !isMap {
		s.eval.warnOnce(spec, spec.Data.Errorf("a signal was left out, since this is not a map of at most %d values", protocol.MaxSignalValues))
		return
	}
	s.inbox.events = append(s.inbox.events, protocol.Event{Type: protocol.EventSignal, From: from.ID, Data: data})
}

// queueReplies queues a handler's acknowledgement and replies.
func (s *Session) queueReplies(h *file.Handler) {
	if len(s.inbox.replies) >= maxWaiting {
		s.eval.warnOnce(&s.inbox.replies, h.Pos.Errorf("more than the limit of %d replies wait to be sent; the rest are dropped", maxWaiting))
		return
	}
	if h.Ack != nil && s.inbox.ack != 0 {
		if value, ok := s.eval.plain(h.Ack); ok {
			s.inbox.replies = append(s.inbox.replies, reply{spec: &file.Outgoing{Args: h.Ack}, content: value, ack: s.inbox.ack})
			s.inbox.ack = 0
		}
	}
	for i := range h.Reply {
		spec := &h.Reply[i]
		if content, ok := s.eval.plain(contentOf(spec)); ok {
			s.inbox.replies = append(s.inbox.replies, reply{spec: spec, content: content})
		}
	}
}

func (s *Session) event(h *file.Event) protocol.Event {
	e := &s.eval
	event := protocol.Event{
		Type: protocol.EventType(h.Type.Text), From: s.player(h.From), ID: s.player(h.ID), By: s.player(h.By),
		Damage: e.number(h.Damage).Value, What: e.text(h.What), Data: e.data(h.Data),
	}
	from := s.scene.find(event.From)
	if pos, placed := e.point(h.X, h.Y); placed && inBounds(s.coordinates.pointIn(pos)) {
		event.Pos = protocol.Some(s.coordinates.pointIn(pos))
	} else if from != nil {
		event.Pos = protocol.Some(from.Pos)
	}
	if event.Type == protocol.EventSound && from != nil {
		event.Team = from.Team
	}
	if event.Type == protocol.EventHit && event.Pos.Present { // a hit gives a direction, never a place
		event.Angle = protocol.Some(event.Pos.Value.Sub(s.scene.self.Pos).Angle())
		event.Pos = protocol.Optional[grid.Vec]{}
	}
	return event
}

// takeEvents appends the waiting events, and what the waiting chat amounts to.
func (s *Session) takeEvents(events []protocol.Event) []protocol.Event {
	events = append(events, s.inbox.events...)
	for _, line := range s.inbox.lines {
		events = s.readChatLine(events, line)
	}
	s.inbox.events = s.inbox.events[:0]
	s.inbox.lines = s.inbox.lines[:0]
	return events
}
