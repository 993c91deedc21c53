package record

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// This file, entity.go and world.go fix the order of the fields of version 1, and
// never gain another: added.go stores whatever the protocol has gained since.

// history is what both ends remember of the ticks so far.
type history struct {
	words      []string
	terrain    *grid.Map
	tickRate   float64
	roster     []protocol.Player
	perception protocol.Perception
	command    protocol.Command
	seconds    float64 // between the last perception and this one

	addedToBatch, addedToCommand protocol.Data
}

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
	c.added(b, addedToBatch, &c.addedToBatch)

	if c.reading {
		*was = *now
	} else {
		withoutEvents := *now
		withoutEvents.Events = nil
		was.CopyFrom(&withoutEvents)
	}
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
	c.optionalVec(&e.Pos, protocol.Optional[grid.Vec]{}, grid.Vec{})
	c.number(&e.Damage, 0)
	c.optionalNumber(&e.Angle, protocol.Optional[float64]{})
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
	c.optionalNumber(&now.Face, was.Face)

	rest := c.begin()
	word(c, &now.Act.Do, was.Act.Do)
	whole(c, &now.Act.Target, was.Act.Target)
	c.optionalVec(&now.Act.Pos, was.Act.Pos, was.Act.Pos.Value)
	c.gameData(&now.Act.Data, nil)
	c.text(&now.Say.Text, "")
	whole(c, &now.Say.To, 0)
	word(c, &now.Say.Intent, "")
	c.flag(&now.Pair.Present, was.Pair.Present)
	whole(c, &now.Pair.Value, was.Pair.Value)
	c.end(rest)

	*was = *now
	c.added(was, addedToCommand, &c.addedToCommand) // reflection on now would move it to the heap
	set(c, now, *was)
}
