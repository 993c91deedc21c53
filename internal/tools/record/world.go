package record

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// welcome leaves out Resume, which is a secret and means nothing to a mind.
func (c *coder) welcome(w *protocol.Welcome) {
	whole(c, &w.Version, 0)
	whole(c, &w.ID, 0)
	word(c, &w.Team, "")
	word(c, &w.Room, "")
	c.number(&w.TickRate, 0)
	c.tickRate = w.TickRate

	whole(c, &w.Map.Width, 0)
	whole(c, &w.Map.Height, 0)
	c.number(&w.Map.Cell, 0)
	c.terrainMap(&w.Map.Terrain)
	c.entities(&w.Map.Landmarks, nil)

	r := &w.Rules
	for _, number := range []*float64{
		&r.Radius, &r.Speed, &r.TurnRate, &r.FOV, &r.VerticalFOV, &r.Sight, &r.Reach, &r.Carry,
		&r.Weapon.Range, &r.Weapon.Cooldown, &r.Weapon.Damage, &r.Weapon.Speed, &r.Weapon.Spread,
	} {
		c.number(number, 0)
	}
	c.flag(&r.FriendlyFire, false)
	for i := range list(c, &r.Actions, 0) {
		word(c, &r.Actions[i], "")
	}
}

// terrainMap keeps whether the terrain is the same pointer as in the last welcome, since
// that is how a mind knows that it is back in the same world.
func (c *coder) terrainMap(now **grid.Map) {
	was := c.terrain
	if c.differs(*now != was) {
		c.terrain = nil
		if c.differs(*now != nil) {
			c.terrain = c.cells(*now)
		}
		if c.reading && c.terrain != nil {
			if shared := grid.Intern(c.terrain); shared != was {
				c.terrain = shared
			}
		}
	}
	set(c, now, c.terrain)
}

// cells codes each row of a map as runs of one letter.
func (c *coder) cells(m *grid.Map) *grid.Map {
	var width, height int
	var size float64
	if !c.reading {
		width, height, size = m.Width(), m.Height(), m.CellSize()
	}
	whole(c, &width, 0)
	whole(c, &height, 0)
	c.number(&size, 0)
	if c.reading {
		var err error
		if m, err = grid.New(width, height, size); err != nil {
			c.fail("%w", err)
			return nil
		}
	}
	row := make([]grid.Terrain, width)
	for y := 0; y < height && c.err == nil; y++ {
		m.ReadRow(row, grid.Cell{Y: y})
		for x := 0; x < width && c.err == nil; {
			x += c.run(m, grid.Cell{X: x, Y: y}, row[x:])
		}
	}
	return m
}

// run codes the cells at the start of rest that are alike, and returns how many they are.
func (c *coder) run(m *grid.Map, start grid.Cell, rest []grid.Terrain) int {
	letter, length := rest[0], 1
	for !c.reading && length < len(rest) && rest[length] == letter {
		length++
	}
	c.letter(&letter, grid.Empty)
	if !letter.Valid() {
		c.fail("the map has a cell of no known kind")
	}
	length = c.small(length-1, len(rest)-1) + 1
	for i := 0; c.reading && letter != grid.Empty && i < length; i++ {
		m.Set(grid.Cell{X: start.X + i, Y: start.Y}, letter)
	}
	return length
}

// players codes each against the same player in the last roster, so that a
// newcomer to a large room costs little more than its own name.
func (c *coder) players(r *protocol.Roster) {
	whole(c, &r.Seats, 0)
	next := 0
	for i := range list(c, &r.Players, len(c.roster)) {
		p := &r.Players[i]
		if c.differs(p.ID != entry(c.roster, next).ID && p.ID == entry(c.roster, next+1).ID) {
			next++ // one has left
		}
		was := entry(c.roster, next)
		next++
		group := c.begin()
		whole(c, &p.ID, was.ID)
		c.text(&p.Name, was.Name)
		word(c, &p.Kind, was.Kind)
		word(c, &p.Team, was.Team)
		whole(c, &p.Partner, was.Partner)
		c.end(group)
	}
	c.roster = r.Players
}
