package influence

import (
	"sync"

	"github.com/squadmate/squadmate/grid"
)

// slotSide bounds a set to so many tiles each way. On a larger map, tiles that
// far apart take turns in one slot.
const slotSide = 16

// tileSet holds the tiles of one sum that have been read.
type tileSet struct {
	slots  [slotSide * slotSide]slot
	values []tile
	users  []*slot // users[i] has values[i]
}

type slot struct {
	tag   int32 // which tile is here; 0 for none
	index int32 // in values
}

// tileSets serve all bots. A pooled set is in the processor's cache and a bot's
// own would not be, so filling its tiles again costs no more than keeping them.
var tileSets = sync.Pool{New: func() any { return new(tileSet) }}

// slotOf returns the slot and the tag of the tile that holds c.
func (t *tileSet) slotOf(c grid.Cell) (*slot, int32) {
	column, row := uint(c.X)>>tileShift, uint(c.Y)>>tileShift
	return &t.slots[row%slotSide*slotSide+column%slotSide], int32(row<<16 + column + 1)
}

// claim gives a slot to another tile, and returns that tile, blank.
func (t *tileSet) claim(s *slot, tag int32) *tile {
	if s.tag == 0 {
		s.index = int32(len(t.users))
		t.users = append(t.users, s)
		if len(t.values) < len(t.users) {
			t.values = append(t.values, tile{})
		}
	}
	s.tag = tag
	t.values[s.index] = tile{}
	return &t.values[s.index]
}

func (t *tileSet) reset() {
	for _, s := range t.users {
		s.tag = 0
	}
	t.users = t.users[:0]
}
