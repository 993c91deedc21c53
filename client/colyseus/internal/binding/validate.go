package binding

import (
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/suggest"
	"github.com/squadmate/squadmate/internal/yamlfile"
	"github.com/squadmate/squadmate/protocol"
)

// The protocol's words that a binding may use, besides a game's own "x-" words.
var (
	entityKinds = []string{"monster", "turret", "hazard", "projectile", "pickup", "resource", "depot", "campfire", "waypoint", "site"}
	verbs       = []string{"attack", "heal", "gather", "deliver", "build", "sit"}
	eventTypes  = []string{"hit", "sound", "died"}
	orderWords  = []string{"follow", "guard", "dismiss", "hold", "goto", "attack", "camp", "patrol", "gather", "build"}
)

// validate checks what the tags of [file] cannot, and fills b's tables.
func (b *Binding) validate(errs *yamlfile.Errors) {
	if u := b.Units; u.Towards != "" && u.Towards[1] == u.Zero[1] {
		errs.Addf(u.Pos, "towards must be a quarter turn from zero, but they are %s and %s", u.Towards, u.Zero)
	}
	if actions := b.root.Get("rules").Get("actions"); actions != nil {
		b.rules.Actions = []protocol.Verb{}
		for _, action := range actions.AsList() {
			b.rules.Actions = append(b.rules.Actions, protocol.Verb(word(action, "an action", verbs, errs)))
		}
	}
	trial := &protocol.Welcome{Version: protocol.Version, ID: 1, TickRate: b.TickRate, Rules: b.rules, Map: protocol.WorldMap{Width: 1, Height: 1, Cell: 1}}
	if _, err := new(protocol.Encoder).Append(nil, protocol.MessagePack, trial); err != nil {
		errs.Addf(b.PosOf("rules"), `in metres, %w; check "metre" under "units"`, err)
	}
	for _, group := range b.Entities {
		word(group.Kind, "a kind", entityKinds, errs)
	}
	b.orders = map[string]protocol.OrderWord{"come": protocol.OrderGoto}
	for _, order := range orderWords {
		b.orders[order] = protocol.OrderWord(order)
	}
	for typed := range b.Orders {
		order := word(b.root.Get("orders").Get(typed), "an order", orderWords, errs)
		b.orders[strings.Join(wordsOf(typed), " ")] = protocol.OrderWord(order)
	}
	b.told = map[protocol.EventType]bool{}
	for i := range b.Receive {
		b.validateHandler(&b.Receive[i], errs)
	}
	b.validateSenders(errs)
}

func (b *Binding) validateHandler(h *handler, errs *yamlfile.Errors) {
	if (h.Message.value == nil) == (h.Added == nil) {
		errs.Addf(h.Pos, `an entry of receive needs either "message" or "added"`)
	}
	if h.Keep == nil && h.Drop == nil && h.Chat == nil && h.Event == nil {
		errs.Addf(h.Pos, `an entry of receive needs "keep", "drop", "chat" or "event"`)
	}
	if h.Event != nil {
		b.told[protocol.EventType(word(h.Event.Type, "an event type", eventTypes, errs))] = true
	}
	if names := b.keptNames(); h.Drop != nil && !slices.Contains(names, h.Drop.In.Text) {
		errs.Add(h.Drop.In.Errorf("nothing is kept in %s%s", h.Drop.In.Describe(), suggest.Hint(h.Drop.In.Text, names)))
	}
}

func (b *Binding) validateSenders(errs *yamlfile.Errors) {
	stamped := false
	for _, s := range b.Send {
		if s.Mode == modeStepped && s.Rate == 0 {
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

// word returns n's text, which must be one of known or start with "x-".
func word(n *yamlfile.Node, what string, known []string, errs *yamlfile.Errors) string {
	if n.IsNull() {
		errs.Add(n.Errorf("%s is missing", what))
		return ""
	}
	if !slices.Contains(known, n.Text) && !strings.HasPrefix(n.Text, "x-") || len(n.Text) > maxNameBytes {
		errs.Add(n.Errorf(`%s is not %s%s (a game's own start with "x-")`, n.Describe(), what, suggest.Hint(n.Text, known)))
	}
	return n.Text
}
