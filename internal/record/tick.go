package record

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// This file and world.go fix the order of the fields. A field that the protocol
// gains needs a new Version, and is coded only in files of that version or later.

// maxSearch is how many entities of the last tick are tried to find an ID.
const maxSearch = 256

// history is what both ends remember of the ticks so far.
type history struct {
	words      []string
	terrain    *grid.Map
	tickRate   float64
	roster     []protocol.Player
	perception protocol.Perception
	command    protocol.Command
	seconds    float64 // between the last perception and this one
}

// stranger is what an entity was before it was first seen.
var stranger protocol.Entity

// batch codes the first half of a tick.
func (c *coder) batch(b *protocol.Batch) {
	c.values = 0
	if c.differs(b.Welcome != nil) {
		set(c, &b.Welcome, new(protocol.Welcome))
		c.welcome(b.Welcome)
	}
	if c.differs(b.Roster != nil) {
		set(c, &b.Roster, new(protocol.Roster))
		c.players(b.Roster)
	}
	whole(c, &b.Skipped, 0)

	now, was := &b.Perception, &c.perception
	whole(c, &now.Tick, was.Tick+1)
	passed := now.Tick - was.Tick
	c.seconds = float64(passed) / c.tickRate
	whole(c, &now.Ack, was.Ack+passed)
	word(c, &now.Phase, was.Phase)
	c.entity(&now.Self.Entity, &was.Self.Entity)
	c.quantities(&now.Self.Items, was.Self.Items)
	c.number(&now.Self.Cooldown, was.Self.Cooldown)
	c.entities(&now.Seen, was.Seen)
	c.rays(&now.Rays, was.Rays)
	for i := range list(c, &now.Events, 0) {
		c.event(&now.Events[i])
	}

	if c.reading {
		*was = *now
	} else {
		withoutEvents := *now
		withoutEvents.Events = nil
		was.CopyFrom(&withoutEvents)
	}
}

// entities codes each against the one that had its ID, which is usually the next in turn.
func (c *coder) entities(now *[]protocol.Entity, was []protocol.Entity) {
	next := 0
	for i := range list(c, now, len(was)) {
		e, place := &(*now)[i], 0
		if !c.reading {
			place = find(was, e.ID, next)
		}
		if c.differs(place != next) {
			place = c.small(place+1, len(was)) - 1
		} else {
			place = next
		}
		if place < 0 || place >= len(was) {
			c.entity(e, &stranger)
			continue
		}
		c.entity(e, &was[place])
		next = place + 1
	}
}

// find returns the place of id, or -1.
func find(entities []protocol.Entity, id protocol.ID, start int) int {
	for i := range min(len(entities), maxSearch) {
		place := start + i
		if place >= len(entities) {
			place -= len(entities)
		}
		if entities[place].ID == id {
			return place
		}
	}
	return -1
}

func (c *coder) entity(now, was *protocol.Entity) {
	all := c.begin()
	c.motion(now, was)

	state := c.begin()
	c.number(&now.Z, was.Z)
	c.maybeNumber(&now.HP, was.HP)
	c.maybeNumber(&now.Amount, was.Amount)
	c.quantities(&now.Effects, was.Effects)
	c.gameData(&now.Data, was.Data)
	c.end(state)

	traits := c.begin()
	whole(c, &now.ID, was.ID)
	word(c, &now.Kind, was.Kind)
	word(c, &now.Class, was.Class)
	word(c, &now.Team, was.Team)
	word(c, &now.Item, was.Item)
	c.flag(&now.Neutral, was.Neutral)
	c.number(&now.MaxHP, was.MaxHP)
	c.number(&now.Radius, was.Radius)
	c.number(&now.Range, was.Range)
	c.end(traits)
	c.end(all)
}

// motion guesses that an entity kept its velocity, and that its new velocity
// is how it really moved.
func (c *coder) motion(now, was *protocol.Entity) {
	from, velocity := was.Pos, was.Vel.Value
	c.vec(&now.Pos, from, grid.Vec{X: from.X + float64(velocity.X*c.seconds), Y: from.Y + float64(velocity.Y*c.seconds)})
	if was != &stranger {
		perSecond := 1 / c.seconds
		velocity = grid.Vec{X: float64((now.Pos.X - from.X) * perSecond), Y: float64((now.Pos.Y - from.Y) * perSecond)}
	}
	c.maybeVec(&now.Vel, was.Vel, velocity)
	c.maybeNumber(&now.Facing, was.Facing)
}

// rays guesses that each has turned as far as the one before it.
func (c *coder) rays(now *[]protocol.Ray, was []protocol.Ray) {
	group, turn := c.begin(), 0.0
	for i := range list(c, now, len(was)) {
		ray, old := &(*now)[i], entry(was, i)
		c.guessed(&ray.Angle, old.Angle, old.Angle+turn)
		c.number(&ray.Distance, old.Distance)
		c.letter(&ray.Hit, old.Hit)
		turn = ray.Angle - old.Angle
	}
	c.end(group)
}

func (c *coder) event(e *protocol.Event) {
	word(c, &e.Type, "")
	whole(c, &e.From, 0)
	c.maybeVec(&e.Pos, protocol.Optional[grid.Vec]{}, grid.Vec{})
	c.number(&e.Damage, 0)
	c.maybeNumber(&e.Angle, protocol.Optional[float64]{})
	word(c, &e.What, "")
	word(c, &e.Team, "")
	whole(c, &e.ID, 0)
	whole(c, &e.By, 0)
	for i := range list(c, &e.Changes, 0) {
		change, before := &e.Changes[i], entry(e.Changes, i-1)
		whole(c, &change.Cell.X, before.Cell.X)
		whole(c, &change.Cell.Y, before.Cell.Y)
		c.letter(&change.Terrain, before.Terrain)
	}
	c.text(&e.Text, "")
	word(c, &e.Intent, "")
	word(c, &e.Order, "")
	whole(c, &e.Target, 0)
	c.gameData(&e.Data, nil)
}

// answer codes the second half of a tick. A mind that panicked gave no command.
func (c *coder) answer(now *protocol.Command, panicked *bool) {
	defer c.align()
	if c.flag(panicked, false); *panicked {
		return
	}
	was := &c.command
	whole(c, &now.Tick, c.perception.Tick)
	c.vec(&now.Move, was.Move, was.Move)
	c.maybeNumber(&now.Face, was.Face)

	rest := c.begin()
	word(c, &now.Act.Do, was.Act.Do)
	whole(c, &now.Act.Target, was.Act.Target)
	c.maybeVec(&now.Act.Pos, was.Act.Pos, was.Act.Pos.Value)
	c.gameData(&now.Act.Data, nil)
	c.text(&now.Say.Text, "")
	whole(c, &now.Say.To, 0)
	word(c, &now.Say.Intent, "")
	c.flag(&now.Pair.Present, was.Pair.Present)
	whole(c, &now.Pair.Value, was.Pair.Value)
	c.end(rest)
	*was = *now
}
