package protocol

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// This file and schema_welcome.go are the one description of every message:
// its keys, which of them are required, and the range of each value. The
// quick reader and writer are short cuts, which the tests hold to it.

// The ranges are far wider than any game needs, and narrow enough that no
// arithmetic on them overflows.
const (
	maxAngle      = 1e9
	maxSeconds    = 1e9
	maxExtent     = 1e4
	maxCoordinate = 1e7
	maxMotion     = 1e6
)

var (
	anyID     = span{0, maxWhole, ""}
	anyAmount = span{-maxWhole, maxWhole, ""}

	id      = whole[ID](anyID)
	tick    = whole[int64](anyID)
	index   = whole[int](span{math.MinInt32, math.MaxInt32, ""})
	count   = whole[int](span{0, math.MaxInt32, ""})
	name    = word[string]()
	speech  = text[string](MaxText)
	secret  = text[string](maxToken)
	amount  = number(anyAmount)
	angle   = number(span{-maxAngle, maxAngle, " radians"})
	seconds = number(span{-maxSeconds, maxSeconds, " seconds"})
	extent  = number(span{0, maxExtent, " metres"})
	height  = number(span{-maxCoordinate, maxCoordinate, " metres"})
	point   = vector(span{-maxCoordinate, maxCoordinate, " metres"})
	motion  = vector(span{-maxMotion, maxMotion, ""})
)

var helloShape = record[Hello]{fields: []field[Hello]{
	required("version", count, func(h *Hello) *int { return &h.Version }),
	optional("name", name, func(h *Hello) *string { return &h.Name }).
		requiredIf(func(h *Hello) bool { return h.Kind != RoleSpectator }),
	required("kind", word[Role](), func(h *Hello) *Role { return &h.Kind }),
	optional("team", name, func(h *Hello) *string { return &h.Team }),
	optional("room", name, func(h *Hello) *string { return &h.Room }),
	optional("token", secret, func(h *Hello) *string { return &h.Token }),
	optional("resume", secret, func(h *Hello) *string { return &h.Resume }),
}}.shape()

var commandShape = quickly(quickCommand, commandRecord.asShape())

var commandRecord = record[Command]{fields: []field[Command]{
	required("tick", tick, func(c *Command) *int64 { return &c.Tick }),
	optional("move", motion, func(c *Command) *grid.Vec { return &c.Move }),
	optional("face", maybe(angle), func(c *Command) *Optional[float64] { return &c.Face }),
	optional("act", actShape, func(c *Command) *Act { return &c.Act }),
	optional("say", sayShape, func(c *Command) *Say { return &c.Say }),
	optional("pair", maybe(id), func(c *Command) *Optional[ID] { return &c.Pair }),
}}.prepared()

var actShape = record[Act]{
	absent: func(a *Act) bool { return a.Do == "" },
	fields: []field[Act]{
		required("do", word[Verb](), func(a *Act) *Verb { return &a.Do }),
		optional("target", id, func(a *Act) *ID { return &a.Target }),
		optional("pos", maybe(point), func(a *Act) *Optional[grid.Vec] { return &a.Pos }),
		optional("data", data, func(a *Act) *Data { return &a.Data }),
	},
}.shape()

var sayShape = record[Say]{
	absent: func(s *Say) bool { return s.Text == "" },
	fields: []field[Say]{
		required("text", speech, func(s *Say) *string { return &s.Text }),
		optional("to", id, func(s *Say) *ID { return &s.To }),
		optional("intent", word[Intent](), func(s *Say) *Intent { return &s.Intent }),
	},
}.shape()

var orderShape = record[Order]{fields: []field[Order]{
	required("to", id, func(o *Order) *ID { return &o.To }),
	required("order", word[OrderWord](), func(o *Order) *OrderWord { return &o.Order }),
	optional("pos", maybe(point), func(o *Order) *Optional[grid.Vec] { return &o.Pos }),
	optional("target", id, func(o *Order) *ID { return &o.Target }),
	optional("data", data, func(o *Order) *Data { return &o.Data }),
}}.shape()

func resetPerception(p *Perception) {
	resetSelf(&p.Self)
	p.Tick, p.Ack, p.Seen, p.Rays, p.Events, p.Phase = 0, 0, p.Seen[:0], p.Rays[:0], p.Events[:0], ""
}

var perceptionShape = perceptionRecord.asShape()

var perceptionRecord = record[Perception]{
	reset: resetPerception,
	fields: []field[Perception]{
		required("tick", tick, func(p *Perception) *int64 { return &p.Tick }),
		required("ack", tick, func(p *Perception) *int64 { return &p.Ack }),
		optional("self", selfRecord.asShape(), func(p *Perception) *Self { return &p.Self }),
		optional("seen", list(entityShape), func(p *Perception) *[]Entity { return &p.Seen }),
		optional("rays", list(rayShape), func(p *Perception) *[]Ray { return &p.Rays }),
		optional("events", list(eventShape), func(p *Perception) *[]Event { return &p.Events }),
		optional("phase", word[Phase](), func(p *Perception) *Phase { return &p.Phase }),
	},
}.prepared()

var entityFields = []field[Entity]{
	required("id", id, func(e *Entity) *ID { return &e.ID }),
	required("kind", word[Kind](), func(e *Entity) *Kind { return &e.Kind }),
	required("pos", point, func(e *Entity) *grid.Vec { return &e.Pos }),
	optional("team", name, func(e *Entity) *string { return &e.Team }),
	optional("vel", maybe(motion), func(e *Entity) *Optional[grid.Vec] { return &e.Vel }),
	optional("facing", maybe(angle), func(e *Entity) *Optional[float64] { return &e.Facing }),
	optional("hp", maybe(amount), func(e *Entity) *Optional[float64] { return &e.HP }),
	optional("max_hp", amount, func(e *Entity) *float64 { return &e.MaxHP }),
	optional("item", name, func(e *Entity) *string { return &e.Item }),
	optional("amount", maybe(amount), func(e *Entity) *Optional[float64] { return &e.Amount }),
	optional("radius", extent, func(e *Entity) *float64 { return &e.Radius }),
	optional("range", extent, func(e *Entity) *float64 { return &e.Range }),
	optional("effects", quantities, func(e *Entity) *Quantities { return &e.Effects }),
	optional("class", name, func(e *Entity) *string { return &e.Class }),
	optional("neutral", flag, func(e *Entity) *bool { return &e.Neutral }),
	optional("z", height, func(e *Entity) *float64 { return &e.Z }),
	optional("data", data, func(e *Entity) *Data { return &e.Data }),
}

func resetEntity(e *Entity) { *e = Entity{Effects: e.Effects[:0]} }

var entityRecord = record[Entity]{reset: resetEntity, fields: entityFields}.prepared()

var entityShape = quickly(quickEntity, entityRecord.asShape())

func resetSelf(s *Self) { *s = Self{Entity: Entity{Effects: s.Effects[:0]}, Items: s.Items[:0]} }

var selfRecord = record[Self]{
	reset:  resetSelf,
	absent: func(s *Self) bool { return s.ID == 0 },
	fields: append(embedded(entityFields, func(s *Self) *Entity { return &s.Entity }),
		optional("items", quantities, func(s *Self) *Quantities { return &s.Items }),
		optional("cooldown", seconds, func(s *Self) *float64 { return &s.Cooldown }),
	),
}.prepared()

var rayShape = tuple(
	required("angle", angle, func(r *Ray) *float64 { return &r.Angle }),
	required("distance", extent, func(r *Ray) *float64 { return &r.Distance }),
	required("letter", letter(true), func(r *Ray) *grid.Terrain { return &r.Hit }),
)

var eventShape = record[Event]{
	reset: func(e *Event) { *e = Event{Changes: e.Changes[:0]} },
	fields: []field[Event]{
		required("type", word[EventType](), func(e *Event) *EventType { return &e.Type }),
		optional("from", id, func(e *Event) *ID { return &e.From }).
			requiredIf(func(e *Event) bool { return e.Type == EventSaid || e.Type == EventOrder }),
		optional("order", word[OrderWord](), func(e *Event) *OrderWord { return &e.Order }).requiredIf(is(EventOrder)),
		optional("pos", maybe(point), func(e *Event) *Optional[grid.Vec] { return &e.Pos }).requiredIf(is(EventSound)),
		optional("what", name, func(e *Event) *string { return &e.What }).requiredIf(is(EventSound)),
		optional("team", name, func(e *Event) *string { return &e.Team }),
		optional("damage", amount, func(e *Event) *float64 { return &e.Damage }).requiredIf(is(EventHit)),
		optional("angle", maybe(angle), func(e *Event) *Optional[float64] { return &e.Angle }),
		optional("id", id, func(e *Event) *ID { return &e.ID }).requiredIf(is(EventDied)),
		optional("by", id, func(e *Event) *ID { return &e.By }),
		optional("changes", list(changeShape), func(e *Event) *[]CellChange { return &e.Changes }).requiredIf(is(EventCells)),
		optional("text", speech, func(e *Event) *string { return &e.Text }).requiredIf(is(EventSaid)),
		optional("intent", word[Intent](), func(e *Event) *Intent { return &e.Intent }),
		optional("target", id, func(e *Event) *ID { return &e.Target }),
		optional("data", eventData, func(e *Event) *Data { return &e.Data }),
	},
}.shape()

func is(t EventType) func(*Event) bool { return func(e *Event) bool { return e.Type == t } }

var changeShape = tuple(
	required("column", index, func(c *CellChange) *int { return &c.Cell.X }),
	required("row", index, func(c *CellChange) *int { return &c.Cell.Y }),
	required("letter", letter(false), func(c *CellChange) *grid.Terrain { return &c.Terrain }),
)

var rosterShape = record[Roster]{fields: []field[Roster]{
	required("players", list(playerShape), func(r *Roster) *[]Player { return &r.Players }),
	optional("seats", count, func(r *Roster) *int { return &r.Seats }),
}}.shape()

var playerShape = record[Player]{fields: []field[Player]{
	required("id", id, func(p *Player) *ID { return &p.ID }),
	required("name", name, func(p *Player) *string { return &p.Name }),
	required("kind", word[Role](), func(p *Player) *Role { return &p.Kind }),
	optional("team", name, func(p *Player) *string { return &p.Team }),
	optional("partner", id, func(p *Player) *ID { return &p.Partner }),
}}.shape()

var errorShape = record[Error]{fields: []field[Error]{
	required("code", word[ErrorCode](), func(e *Error) *ErrorCode { return &e.Code }),
	// A refusal is worth understanding even without its words.
	defaulted("message", speech, func(e *Error) *string { return &e.Message }),
	optional("retry_after", seconds, func(e *Error) *float64 { return &e.RetryAfter }),
}}.shape()
