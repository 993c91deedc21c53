package influence

import (
	"math"
	"math/bits"

	"github.com/squadmate/squadmate/grid"
)

const (
	tileShift = 3
	tileSide  = 1 << tileShift
	tileMask  = tileSide - 1

	// maxSlotShift bounds the tiles of one sum to 16 by 16. On a larger map,
	// tiles that far apart take turns in one slot.
	maxSlotShift = 4
)

type tile [tileSide * tileSide]uint16

// zeroTile stands for every tile that no stamp touches. It never changes.
var zeroTile = new(tile)

// placed is a stamp at its place and strength.
type placed struct {
	box    box // empty until the source's first update
	weight uint16
	shares []uint8 // the cache's, or own
	own    []uint8 // memory for a stamp that is not shared
	shared bool
}

// sum adds up stamps. It does so a tile at a time, when the tile is first read:
// sources move far more often than anybody looks at most of what they cover.
type sum struct {
	stamps    []placed
	bounds    box // of all stamps
	slots     []slot
	slotShift uint8
	filled    int // slots in use
	spare     []*tile
}

type slot struct {
	tag    int32 // which tile is here; 0 for none
	values *tile
}

func newSum(terrain *grid.Map) sum {
	last := uint(max(terrain.Width(), terrain.Height())-1) >> tileShift
	return sum{slotShift: uint8(min(bits.Len(last), maxSlotShift))}
}

func (s *sum) slotOf(column, row int) (*slot, int32) {
	mask := 1<<(s.slotShift&7) - 1
	return &s.slots[row&mask<<(s.slotShift&7)|column&mask], int32(row<<16 + column + 1)
}

func (s *sum) at(c grid.Cell) int {
	if !s.bounds.holds(c) {
		return 0
	}
	slot, tag := s.slotOf(c.X>>tileShift, c.Y>>tileShift)
	values := slot.values
	if slot.tag != tag {
		values = s.fill(slot, tag, c)
	}
	return int(values[c.Y&tileMask<<tileShift|c.X&tileMask])
}

// fill returns the tile that holds c, and keeps it in its slot if that pays.
func (s *sum) fill(into *slot, tag int32, c grid.Cell) *tile {
	left, top := int16(c.X&^tileMask), int16(c.Y&^tileMask)
	area, values := box{left, top, left + tileSide, top + tileSide}, zeroTile
	for i := range s.stamps {
		if part := area.overlap(s.stamps[i].box); !part.empty() {
			if values == zeroTile {
				s.release(into)
				values = s.blankTile()
			}
			s.stamps[i].addTo(values, part)
		}
	}
	if into.tag == 0 {
		*into = slot{tag, values}
		s.filled++
	}
	return values
}

func (p *placed) addTo(values *tile, part box) {
	side, width, weight := int(p.box.right-p.box.left), int(part.right-part.left), uint32(p.weight)
	from := int(part.top-p.box.top)*side + int(part.left-p.box.left)
	to := int(part.top&tileMask)<<tileShift | int(part.left&tileMask)
	for range part.bottom - part.top {
		row := values[to:][:width]
		for x, share := range p.shares[from:][:width] {
			// Rounding up keeps the faintest influence from vanishing.
			row[x] = uint16(min(uint32(row[x])+(uint32(share)*weight+full-1)>>fullShift, math.MaxUint16))
		}
		from, to = from+side, to+tileSide
	}
}

func (s *sum) blankTile() *tile {
	last := len(s.spare) - 1
	if last < 0 {
		return new(tile)
	}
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
	if s.slots == nil && !s.bounds.empty() {
		s.slots = make([]slot, 1<<(2*s.slotShift))
	}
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
