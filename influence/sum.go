package influence

import (
	"math"
	"math/bits"

	"github.com/squadmate/squadmate/grid"
)

const (
	// maxSlotShift bounds the tiles of one sum to 16 by 16. On a larger map,
	// tiles that far apart take turns in one slot.
	maxSlotShift = 4

	// fewStamps is the most that are quicker to add up for one cell than to keep a tile for.
	fewStamps = 32

	// tilesAtOnce are allocated together, so that growing takes few ticks.
	tilesAtOnce = 8
)

// placed is a stamp at its place and strength.
type placed struct {
	box    box // empty until the source's first update
	weight uint16
	shares []uint8 // the cache's, or own
	own    []uint8 // memory for a stamp that is not shared
	shared bool
}

// index returns the place in shares of a cell within the box.
func (p *placed) index(x, y int) int {
	return (y-int(p.box.top))*int(p.box.right-p.box.left) + x - int(p.box.left)
}

// sum adds up stamps. It does so a tile at a time, when the tile is first read:
// sources move far more often than anybody looks at most of what they cover.
type sum struct {
	stamps   []placed
	bounds   box // of all stamps
	slots    []slot
	slotSide int // a power of two
	filled   int // slots in use
	spare    []*tile
}

type slot struct {
	tag    int32 // which tile is here; 0 for none
	values *tile
}

func newSum(terrain *grid.Map) sum {
	last := uint(max(terrain.Width(), terrain.Height())-1) >> tileShift
	return sum{slotSide: 1 << min(bits.Len(last), maxSlotShift)}
}

func (s *sum) slotOf(column, row int) (*slot, int32) {
	mask := s.slotSide - 1
	return &s.slots[row&mask*s.slotSide+column&mask], int32(row<<16 + column + 1)
}

// probe returns the value of a cell that is read on its own.
func (s *sum) probe(c grid.Cell) int {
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
	if s.slots == nil {
		s.slots = make([]slot, s.slotSide*s.slotSide)
	}
	slot, tag := s.slotOf(c.X>>tileShift, c.Y>>tileShift)
	values := slot.values
	if slot.tag != tag {
		values = s.fill(slot, tag, c)
	}
	return values.at(c.X, c.Y)
}

// fill returns the tile that holds c, and keeps it in its slot if that pays.
func (s *sum) fill(into *slot, tag int32, c grid.Cell) *tile {
	left, top := int16(c.X&^tileMask), int16(c.Y&^tileMask)
	area, values := box{left, top, left + tileSide, top + tileSide}, zeroTile
	most := 0 // that any cell can hold so far
	for i := range s.stamps {
		p := &s.stamps[i]
		part := area.overlap(p.box)
		if part.empty() {
			continue
		}
		if values == zeroTile {
			s.release(into)
			values = s.blankTile()
		}
		if most += int(p.weight); p.weight <= maxLightWeight && most <= math.MaxUint16 {
			values.addLight(p, part)
		} else {
			values.add(p, part)
		}
	}
	if into.tag == 0 {
		*into = slot{tag, values}
		s.filled++
	}
	return values
}

func (s *sum) blankTile() *tile {
	if len(s.spare) == 0 {
		more := new([tilesAtOnce]tile)
		for i := range more {
			s.spare = append(s.spare, &more[i])
		}
	}
	last := len(s.spare) - 1
	values := s.spare[last]
	*values, s.spare = tile{}, s.spare[:last]
	return values
}

func (s *sum) release(held *slot) {
	if held.tag == 0 {
		return
	}
	if held.values != zeroTile {
		s.spare = append(s.spare, held.values)
	}
	*held = slot{}
	s.filled--
}

// invalidate drops the tiles that overlap b.
func (s *sum) invalidate(b box) {
	if s.filled == 0 || b.empty() {
		return
	}
	for row := max(int(b.top), 0) >> tileShift; row <= int(b.bottom-1)>>tileShift; row++ {
		for column := max(int(b.left), 0) >> tileShift; column <= int(b.right-1)>>tileShift; column++ {
			if slot, tag := s.slotOf(column, row); slot.tag == tag {
				s.release(slot)
			}
		}
	}
}

// measure must follow any change to the stamps' boxes.
func (s *sum) measure(terrain *grid.Map) {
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
	s.invalidate(s.bounds)
	s.stamps = resize(s.stamps, len(other.stamps))
	for i, p := range other.stamps {
		p.own = s.stamps[i].own
		if !p.shared {
			p.own = append(p.own[:0], p.shares...)
			p.shares = p.own
		}
		s.stamps[i] = p
	}
	s.measure(terrain)
}
