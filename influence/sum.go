package influence

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// fewStamps is the most that are quicker to add up for one cell than to fill a tile for.
const fewStamps = 32

// placedStamp is a stamp at its place and strength.
type placedStamp struct {
	box    box // empty until the source's first update
	weight uint16
	shares []uint8 // the cache's, or own
	own    []uint8 // memory for a stamp that is not shared
	shared bool
}

// index returns the place in shares of a cell within the box.
func (p *placedStamp) index(x, y int) int {
	return (y-int(p.box.top))*int(p.box.right-p.box.left) + x - int(p.box.left)
}

// sum adds up stamps. It does so a tile at a time, when the tile is first read:
// sources move far more often than anybody looks at most of what they cover.
type sum struct {
	stamps []placedStamp
	bounds box      // of all stamps
	tiles  *tileSet // borrowed at the first read; nil once released
}

// atSingleCell returns the value of a cell that is read on its own.
func (s *sum) atSingleCell(c grid.Cell) int {
	if len(s.stamps) > fewStamps || !s.bounds.holds(c) {
		return s.at(c)
	}
	total := 0
	for i := range s.stamps {
		if p := &s.stamps[i]; p.box.holds(c) {
			total += weighed(p.shares[p.index(c.X, c.Y)], p.weight)
		}
	}
	return min(total, math.MaxUint16)
}

// at returns the value of a cell whose neighbours are likely to be read too.
func (s *sum) at(c grid.Cell) int {
	if !s.bounds.holds(c) {
		return 0
	}
	return s.fromTile(c)
}

func (s *sum) fromTile(c grid.Cell) int {
	if s.tiles == nil {
		s.tiles = tileSets.Get().(*tileSet)
	}
	slot, tag := s.tiles.slotOf(c)
	if slot.tag != tag {
		s.fill(s.tiles.claim(slot, tag), c)
	}
	return s.tiles.values[slot.index].at(c.X, c.Y)
}

// fill adds up the stamps in a blank tile, which is the one that holds c.
func (s *sum) fill(values *tile, c grid.Cell) {
	left, top := int16(c.X&^tileMask), int16(c.Y&^tileMask)
	area := box{left, top, left + tileSide, top + tileSide}
	most := 0 // that any cell can hold so far
	for i := range s.stamps {
		p := &s.stamps[i]
		part := area.overlap(p.box)
		if part.empty() {
			continue
		}
		most += int(p.weight)
		if p.weight <= maxLightWeight && most <= math.MaxUint16 {
			values.addLight(p, part)
		} else {
			values.add(p, part)
		}
	}
}

// releaseTiles gives back the tiles.
func (s *sum) releaseTiles() {
	if s.tiles != nil {
		s.tiles.reset()
		tileSets.Put(s.tiles)
		s.tiles = nil
	}
}

// stampsChanged must follow any change to the stamps.
func (s *sum) stampsChanged(terrain *grid.Map) {
	s.releaseTiles()
	var all box
	for i := range s.stamps {
		if b := s.stamps[i].box; !b.empty() {
			all = all.union(b)
		}
	}
	s.bounds = all.overlap(box{0, 0, int16(terrain.Width()), int16(terrain.Height())})
}

// copyFrom makes s a copy of other that stays as it is when other changes.
func (s *sum) copyFrom(other *sum, terrain *grid.Map) {
	s.stamps = resize(s.stamps, len(other.stamps))
	for i, p := range other.stamps {
		p.own = s.stamps[i].own
		if !p.shared {
			p.own = append(p.own[:0], p.shares...)
			p.shares = p.own
		}
		s.stamps[i] = p
	}
	s.stampsChanged(terrain)
}
