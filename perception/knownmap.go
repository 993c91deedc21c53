package perception

import (
	"cmp"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// knownMap is the map as one bot knows it.
type knownMap struct {
	terrain  *grid.Map
	learning bool
	known    cellSet // used only while learning
	now      float64

	changed []grid.Cell
	shut    []grid.Cell // those of them that were known to be open, and now stop bodies
	bumped  []grid.Cell // since the last update

	guesses  []guess
	placed   int // guesses that are on the map now
	bumpSpan float64
}

func newKnownMap(world *protocol.WorldMap, bumpSpan float64) (knownMap, error) {
	if world.Terrain != nil {
		return knownMap{terrain: world.Terrain.Fork(), bumpSpan: bumpSpan}, nil
	}
	blank, err := grid.New(world.Width, world.Height, cmp.Or(world.Cell, 1))
	if err != nil {
		return knownMap{}, err
	}
	return knownMap{
		terrain: grid.Intern(blank).Fork(), bumpSpan: bumpSpan,
		learning: true, known: newCellSet(world.Width, world.Height),
	}, nil
}

func (c *knownMap) beginTick(now float64) {
	c.now = now
	c.changed = append(c.changed[:0], c.bumped...)
	c.bumped = c.bumped[:0]
	c.shut = c.shut[:0]
	c.expireGuesses()
}

func (c *knownMap) set(cell grid.Cell, t grid.Terrain) {
	if t.StopsBodies() && !c.terrain.At(cell).StopsBodies() && c.isKnown(cell) {
		c.shut = append(c.shut, cell)
	}
	if c.terrain.Set(cell, t) {
		c.changed = append(c.changed, cell)
	}
}

// Shut returns the cells that the bot knew to be open, and that have come to stop
// bodies in this tick, as a door does. A wall that it has only now found is none.
func (w *World) Shut() []grid.Cell { return w.knownMap.shut }

// setCertain records what certainly fills a cell.
func (c *knownMap) setCertain(cell grid.Cell, t grid.Terrain) {
	if c.terrain.Contains(cell) {
		c.retireGuess(cell)
		c.set(cell, t)
		c.markKnown(cell)
	}
}

func (c *knownMap) apply(changes []protocol.CellChange) {
	for _, change := range changes {
		if change.Terrain.Valid() {
			c.setCertain(change.Cell, change.Terrain)
		}
	}
}

// occupy records that the bot stands at pos, which is therefore open.
func (c *knownMap) occupy(pos grid.Vec) {
	cell := c.terrain.CellAt(pos)
	if !c.terrain.Contains(cell) {
		return
	}
	c.dropGuess(cell)
	if c.learning && c.terrain.At(cell).StopsBodies() {
		c.set(cell, grid.Empty)
	}
	c.markKnown(cell)
}

func (c *knownMap) markKnown(cell grid.Cell) {
	if c.learning {
		c.known.add(cell)
	}
}

func (c *knownMap) isKnown(cell grid.Cell) bool {
	return !c.learning || c.terrain.At(cell).StopsBodies() || c.known.has(cell)
}

func (c *knownMap) knowsLine(a, b grid.Vec) bool {
	if c.learning {
		for cell := range c.terrain.Line(a, b) {
			if !c.isKnown(cell) {
				return false
			}
		}
	}
	return true
}

// cellSet is a set of a map's cells that takes memory only where it has members.
type cellSet struct {
	tiles  []*[tileSide]uint64
	across int
}

const tileSide = 64

func newCellSet(width, height int) cellSet {
	across, down := (width+tileSide-1)/tileSide, (height+tileSide-1)/tileSide
	return cellSet{tiles: make([]*[tileSide]uint64, across*down), across: across}
}

func (s *cellSet) add(c grid.Cell) {
	x, y := uint(c.X), uint(c.Y)
	tile := &s.tiles[y/tileSide*uint(s.across)+x/tileSide]
	if *tile == nil {
		*tile = new([tileSide]uint64)
	}
	(*tile)[y%tileSide] |= 1 << (x % tileSide)
}

func (s *cellSet) has(c grid.Cell) bool {
	x, y := uint(c.X), uint(c.Y)
	tile := s.tiles[y/tileSide*uint(s.across)+x/tileSide]
	return tile != nil && tile[y%tileSide]>>(x%tileSide)&1 != 0
}
