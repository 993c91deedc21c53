package file

import (
	"slices"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/protocol"
)

// Handler says what a message, or a new item of a collection, means.
type Handler struct {
	Message []MessageType
	Added   Expr
	Each    Expr
	When    Expr
	Keep    *Keep
	Drop    *Drop
	Chat    *Chat
	Signal  *Signal
	Event   *Event
	Reply   []Outgoing
	Ack     Expr
	Seat    Expr
	Pos     yamlfile.Pos `yaml:",pos"`
}

// Keep stores a value from a message.
type Keep struct {
	In       string `yaml:"in,required"`
	Key      Expr
	Value    Expr
	Replace  bool         // each message first empties the table
	Existing bool         // only an entry that is there is updated
	Partial  bool         // a field that is nil leaves the old value
	Expires  float64      `above:"0" max:"86400"` // seconds
	Pos      yamlfile.Pos `yaml:",pos"`

	Verbatim bool `yaml:"-"` // the value is a received message or a part of one
}

// Drop removes what a [Keep] stored.
type Drop struct {
	In  *yamlfile.Node `yaml:"in,required"`
	Key Expr
}

// Chat reads a line of chat from a message.
type Chat struct {
	From Expr `yaml:"from,required"`
	Text Expr `yaml:"text,required"`
}

// Signal reads from a message what a team-mate's bot has signalled.
type Signal struct {
	From Expr `yaml:"from,required"`
	Data Expr `yaml:"data,required"`
}

// Event reads an event from a message.
type Event struct {
	Type   *yamlfile.Node `yaml:"type,required"`
	From   Expr
	ID     Expr `yaml:"id"`
	By     Expr
	X, Y   Expr
	Damage Expr
	What   Expr
	Data   NamedExprs
}

// Outgoing is a message for the game.
type Outgoing struct {
	Message MessageType `yaml:"message,required"`
	Payload Expr
	Args    Expr
	Ack     MessageType // the type under which the acknowledgement arrives
	Bare    bool
	Pos     yamlfile.Pos `yaml:",pos"`
}

// The modes of a sender.
const (
	ModeHeld      = "held"
	ModeStepped   = "stepped"
	ModeOnce      = "once"
	ModeAct       = "act"
	ModeSay       = "say"
	ModeSignal    = "signal"
	ModeHeartbeat = "heartbeat"
)

// Sender says when a message goes to the game, and what is in it.
type Sender struct {
	Outgoing
	Mode  string `yaml:"mode,required" oneof:"held stepped once act say signal heartbeat"`
	When  Expr
	Rate  float64 `min:"0.001" max:"120"`
	Stamp Expr
	Keep  *Keep
	Lobby bool
}

// maxTypeBytes keeps message types well short of a length that breaks servers.
const maxTypeBytes = 128

// MessageType holds a string or a float64, or nil if it was not given.
type MessageType struct{ Value any }

// UnmarshalNode reads a number as a number unless it is in quotes.
func (t *MessageType) UnmarshalNode(n *yamlfile.Node) error {
	if n.Kind != yamlfile.Scalar || len(n.Text) > maxTypeBytes {
		return n.Errorf("a message type must be a number or a word of at most %d bytes, not %s", maxTypeBytes, n.Describe())
	}
	t.Value = n.Text
	digits, base := n.Text, 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	if number, err := strconv.ParseInt(digits, base, 33); err == nil && !n.Quoted {
		t.Value = float64(number)
	}
	return nil
}

// Route says what happens to the messages of one type.
type Route struct {
	Handlers []*Handler
	Fields   []string // all that is read of a payload; nil if it may be anything
	Keeps    bool     // some handler changes what is kept
}

// Wants is [transport.Receiver.Wants].
func (b *Binding) Wants(messageType any) (fields []string, wanted bool) {
	route, wanted := b.Routes[messageType]
	return route.Fields, wanted
}

// findRoutes needs the formulas compiled.
func (b *Binding) findRoutes() {
	b.Routes = map[any]Route{}
	for i := range b.Receive {
		h := &b.Receive[i]
		fields := h.fieldsRead()
		if h.Keep != nil {
			h.Keep.Verbatim = h.keepsPartOfMessage()
		}
		for _, messageType := range h.Message {
			route, known := b.Routes[messageType.Value]
			if fields == nil || known && route.Fields == nil {
				route.Fields = nil
			} else {
				route.Fields = append(slices.Clone(fields), route.Fields...)
			}
			route.Handlers = append(route.Handlers, h)
			route.Keeps = route.Keeps || h.Keep != nil || h.Drop != nil
			b.Routes[messageType.Value] = route
		}
	}
}

func (h *Handler) keepsPartOfMessage() bool {
	inMessage := func(f Expr) bool {
		variable, steps := f.Path()
		return variable == "message" || variable == "args" && steps > 0
	}
	value := h.Keep.Value
	if variable, _ := value.Path(); h.Each != nil && (value == nil || variable == "it") {
		value = h.Each
	}
	return h.Added == nil && (value == nil || inMessage(value))
}

// fieldsRead returns the keys of a payload that h reads, or nil if it may read any.
func (h *Handler) fieldsRead() []string {
	if h.Keep != nil && h.Keep.Value == nil && h.Each == nil {
		return nil
	}
	all := []string{}
	for _, f := range formulasIn(h) {
		fields, onlyFields := f.FieldsRead("message")
		if _, leavesArgs := f.FieldsRead("args"); !onlyFields || !leavesArgs {
			return nil
		}
		all = append(all, fields...)
	}
	return all
}

func (b *Binding) validateHandler(h *Handler, errs *yamlfile.Errors) {
	if (len(h.Message) == 0) == (h.Added == nil) {
		errs.Addf(h.Pos, `an entry of receive needs either "message" or "added"`)
	}
	if h.Keep == nil && h.Drop == nil && h.Chat == nil && h.Signal == nil && h.Event == nil && h.Reply == nil && h.Ack == nil && h.Seat == nil {
		errs.Addf(h.Pos, `an entry of receive needs "keep", "drop", "chat" or "event", or else "signal", "reply", "ack" or "seat"`)
	}
	for i := range h.Message {
		b.fitToTransport(&h.Message[i])
	}
	for i := range h.Reply {
		b.validateOutgoing(&h.Reply[i], errs)
	}
	h.Keep.validate(errs)
	if h.Event != nil {
		h.Event.validate(errs)
		b.GivenEvents[protocol.EventType(h.Event.Type.Text)] = true
	}
	if names := b.keptNames(); h.Drop != nil && !slices.Contains(names, h.Drop.In.Text) {
		errs.Add(h.Drop.In.Errorf("nothing is kept in %s%s", h.Drop.In.Describe(), suggest.Hint(h.Drop.In.Text, names)))
	}
}

func (k *Keep) validate(errs *yamlfile.Errors) {
	if k != nil && k.Key == nil && (k.Replace || k.Existing) {
		errs.Addf(k.Pos, `"replace" and "existing" need "key"; without one, the whole value is replaced`)
	}
}

// fitToTransport makes a number text where types are names, as in Socket.IO.
func (b *Binding) fitToTransport(t *MessageType) {
	if b.SocketIO != nil && t.Value != nil {
		t.Value = formula.Text(t.Value)
	}
}

func (b *Binding) validateOutgoing(o *Outgoing, errs *yamlfile.Errors) {
	b.fitToTransport(&o.Message)
	b.fitToTransport(&o.Ack)
	if o.Payload != nil && o.Args != nil {
		errs.Addf(o.Pos, `a message takes "payload" or "args", not both`)
	}
	if o.Payload != nil && o.Bare {
		errs.Addf(o.Pos, `a bare message is only its type, and takes no "payload"`)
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

func (b *Binding) validateSenders(errs *yamlfile.Errors) {
	stamped := false
	for i := range b.Send {
		s := &b.Send[i]
		b.validateOutgoing(&s.Outgoing, errs)
		s.Keep.validate(errs)
		if s.Mode == ModeHeartbeat && s.Rate == 0 {
			errs.Addf(s.Pos, `a heartbeat needs "rate": how many a second, such as 0.2 for one in 5 s`)
		}
		if s.Lobby && !b.HasLobby() {
			errs.Addf(s.Pos, `"lobby" needs an entry of receive with "seat", which leads out of the lobby`)
		}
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

// HasLobby reports whether the first room only gives out seats in others.
func (b *Binding) HasLobby() bool {
	return slices.ContainsFunc(b.Receive, func(h Handler) bool { return h.Seat != nil })
}

func (b *Binding) keptNames() []string {
	var names []string
	add := func(k *Keep) {
		if k != nil && !slices.Contains(names, k.In) {
			names = append(names, k.In)
		}
	}
	for _, h := range b.Receive {
		add(h.Keep)
	}
	for _, s := range b.Send {
		add(s.Keep)
	}
	return names
}
