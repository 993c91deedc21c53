package file

import (
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/protocol"
)

// The protocol's words that a binding may use, besides a game's own "x-" words.
var (
	entityKinds = slices.DeleteFunc(protocol.Kinds(), func(kind protocol.Kind) bool { return kind == protocol.KindPlayer })
	eventTypes  = []protocol.EventType{protocol.EventHit, protocol.EventSound, protocol.EventDied}
)

// validate checks what the tags of [Format] cannot, and fills b's tables.
func (b *Binding) validate(errs *yamlfile.Errors) {
	if u := b.Units; u.Towards != "" && u.Towards[1] == u.Zero[1] {
		errs.Addf(u.Pos, "towards must be a quarter turn from zero, but they are %s and %s", u.Towards, u.Zero)
	}
	if actions := b.root.Get("rules").Get("actions"); actions != nil {
		b.MetricRules.Actions = []protocol.Verb{}
		for _, action := range actions.AsList() {
			b.MetricRules.Actions = append(b.MetricRules.Actions, word(action, "an action", protocol.Verbs(), errs))
		}
	}
	b.validateScale(errs)
	for i := range b.Players {
		b.Players[i].Traits.validate(errs)
	}
	for i := range b.Entities {
		word(b.Entities[i].Kind, "a kind", entityKinds, errs)
		b.Entities[i].Traits.validate(errs)
	}
	b.readOrders(errs)
	b.GivenEvents = map[protocol.EventType]bool{}
	for i := range b.Receive {
		b.validateHandler(&b.Receive[i], errs)
	}
	b.validateSenders(errs)
}

// validateScale checks the rules, and then the map's cells, against the protocol's limits.
func (b *Binding) validateScale(errs *yamlfile.Errors) {
	fits := func(cell float64, path ...string) bool {
		trial := &protocol.Welcome{
			Version: protocol.Version, ID: 1, TickRate: b.TickRate, Rules: b.MetricRules, Map: protocol.WorldMap{Width: 1, Height: 1, Cell: cell},
		}
		_, err := new(protocol.Encoder).Append(nil, protocol.MessagePack, trial)
		if err != nil {
			errs.Addf(b.PosOf(path...), `in metres, %w; check "metre" under "units"`, err)
		}
		return err == nil
	}
	if fits(1, "rules") && b.World != nil && b.World.Cell != 0 {
		fits(b.World.Cell/b.Units.Metre, "world", "cell")
	}
}

func (t *Traits) validate(errs *yamlfile.Errors) {
	if t.Speed != nil && t.Facing == nil {
		errs.Addf(t.Speed.Pos(), `"speed" needs "facing", which gives its direction; or use "vx" and "vy"`)
	}
}

func (h *Event) validate(errs *yamlfile.Errors) {
	switch kind := word(h.Type, "an event type", eventTypes, errs); {
	case (h.X == nil) != (h.Y == nil):
		errs.Add(h.Type.Errorf(`an event needs both "x" and "y", or neither`))
	case kind == protocol.EventSound && h.X == nil && h.From == nil:
		errs.Add(h.Type.Errorf(`a sound needs "x" and "y", or "from", to give it a place`))
	case kind == protocol.EventDied && h.ID == nil:
		errs.Add(h.Type.Errorf(`"died" needs "id": the player who died`))
	}
}

func (b *Binding) validateHandler(h *Handler, errs *yamlfile.Errors) {
	if (h.Message.Value == nil) == (h.Added == nil) {
		errs.Addf(h.Pos, `an entry of receive needs either "message" or "added"`)
	}
	if h.Keep == nil && h.Drop == nil && h.Chat == nil && h.Event == nil {
		errs.Addf(h.Pos, `an entry of receive needs "keep", "drop", "chat" or "event"`)
	}
	if h.Event != nil {
		h.Event.validate(errs)
		b.GivenEvents[protocol.EventType(h.Event.Type.Text)] = true
	}
	if names := b.keptNames(); h.Drop != nil && !slices.Contains(names, h.Drop.In.Text) {
		errs.Add(h.Drop.In.Errorf("nothing is kept in %s%s", h.Drop.In.Describe(), suggest.Hint(h.Drop.In.Text, names)))
	}
}

func (b *Binding) validateSenders(errs *yamlfile.Errors) {
	stamped := false
	for _, s := range b.Send {
		if s.Mode == ModeStepped && s.Rate == 0 {
			errs.Addf(s.Pos, `a stepped message needs "rate": how many a second a person's client sends`)
		}
		if s.Stamp != nil && !b.HasAck() {
			errs.Addf(s.Pos, `"stamp" needs "ack" under "self", which reads it back`)
		}
		stamped = stamped || s.Stamp != nil
	}
	if b.HasAck() && !stamped {
		errs.Addf(b.Self.Ack.Pos(), `"ack" needs a "stamp" on the message that the game acknowledges`)
	}
}

func (b *Binding) keptNames() []string {
	var names []string
	for _, h := range b.Receive {
		if h.Keep != nil && !slices.Contains(names, h.Keep.In) {
			names = append(names, h.Keep.In)
		}
	}
	return names
}

// word returns n's text, which must be one of words or start with "x-".
func word[W ~string](n *yamlfile.Node, what string, words []W, errs *yamlfile.Errors) W {
	if n.IsNull() {
		errs.Add(n.Errorf("%s is missing", what))
		return ""
	}
	known := make([]string, len(words))
	for i, w := range words {
		known[i] = string(w)
	}
	if !slices.Contains(known, n.Text) && !strings.HasPrefix(n.Text, "x-") || len(n.Text) > protocol.MaxName {
		errs.Add(n.Errorf(`%s is not %s%s (a game's own start with "x-")`, n.Describe(), what, suggest.Hint(n.Text, known)))
	}
	return W(n.Text)
}
