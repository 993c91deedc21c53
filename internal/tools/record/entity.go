package record

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// maxSearch is how many entities of the last tick are tried to find an ID.
const maxSearch = 256

// noEntity is what a newly seen entity is coded against.
var noEntity protocol.Entity

// entities codes each entity against the one with its ID in the last tick, which is usually the next in that list.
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
			c.entity(e, &noEntity)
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

// entity takes short cuts past the groups that have not changed, which write
// the same 0 bit as the long way.
func (c *coder) entity(now, was *protocol.Entity) {
	onlyMoved := !c.reading && sameState(now, was) && sameIdentity(now, was)
	if onlyMoved && sameMotion(now, was) {
		c.differs(false)
		return
	}
	all := c.begin()
	c.motion(now, was)
	if onlyMoved {
		c.differs(false)
		c.differs(false)
	} else {
		c.state(now, was)
		c.identity(now, was)
	}
	c.end(all)
}

func (c *coder) state(now, was *protocol.Entity) {
	group := c.begin()
	c.number(&now.Z, was.Z)
	c.optionalNumber(&now.HP, was.HP)
	c.optionalNumber(&now.Amount, was.Amount)
	c.quantities(&now.Effects, was.Effects)
	c.gameData(&now.Data, was.Data)
	c.end(group)
}

// sameState, like sameIdentity, is false for whatever counts against maxValues,
// so that the writer counts all that the reader will.
func sameState(a, b *protocol.Entity) bool {
	return same(a.Z, b.Z) && sameOptional(a.HP, b.HP) && sameOptional(a.Amount, b.Amount) &&
		len(a.Effects)+len(b.Effects)+len(a.Data)+len(b.Data) == 0
}

func (c *coder) identity(now, was *protocol.Entity) {
	group := c.begin()
	whole(c, &now.ID, was.ID)
	word(c, &now.Kind, was.Kind)
	word(c, &now.Class, was.Class)
	word(c, &now.Team, was.Team)
	word(c, &now.Item, was.Item)
	c.flag(&now.Neutral, was.Neutral)
	c.number(&now.MaxHP, was.MaxHP)
	c.number(&now.Radius, was.Radius)
	c.number(&now.Range, was.Range)
	c.end(group)
}

func sameIdentity(a, b *protocol.Entity) bool {
	return a.ID == b.ID && a.Kind == b.Kind && a.Class == b.Class && a.Team == b.Team && a.Item == b.Item &&
		a.Neutral == b.Neutral && same(a.MaxHP, b.MaxHP) && same(a.Radius, b.Radius) && same(a.Range, b.Range) &&
		max(len(a.Kind), len(a.Class), len(a.Team), len(a.Item)) < textPerValue
}

// motion guesses that an entity kept its velocity, and that its new velocity
// is how it really moved.
func (c *coder) motion(now, was *protocol.Entity) {
	from, velocity := was.Pos, was.Vel.Value
	c.vec(&now.Pos, from, grid.Vec{X: from.X + float64(velocity.X*c.seconds), Y: from.Y + float64(velocity.Y*c.seconds)})
	if was != &noEntity {
		perSecond := 1 / c.seconds
		velocity = grid.Vec{X: float64((now.Pos.X - from.X) * perSecond), Y: float64((now.Pos.Y - from.Y) * perSecond)}
	}
	c.optionalVec(&now.Vel, was.Vel, velocity)
	c.optionalNumber(&now.Facing, was.Facing)
}

func sameMotion(a, b *protocol.Entity) bool {
	return sameVec(a.Pos, b.Pos) && a.Vel.Present == b.Vel.Present && sameVec(a.Vel.Value, b.Vel.Value) && sameOptional(a.Facing, b.Facing)
}
