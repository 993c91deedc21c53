package mapfile

import (
	"cmp"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// region is a set of cells that a body can enter, joined by their sides.
type region struct {
	cells int
	first grid.Cell // in reading order
}

// regions returns the map's regions, largest first, and in reading order among equals.
func (m *Map) regions() []region {
	var regions []region
	f := newFlood(m.Terrain)
	for y := range m.Terrain.Height() {
		for x := range m.Terrain.Width() {
			first := grid.Cell{X: x, Y: y}
			if cells := f.fill(first); cells > 0 {
				regions = append(regions, region{cells: cells, first: first})
			}
		}
	}
	slices.SortStableFunc(regions, func(a, b region) int { return cmp.Compare(b.cells, a.cells) })
	return regions
}

type flood struct {
	terrain *grid.Map
	reached []bool // by row, then column
	waiting []grid.Cell
}

func newFlood(terrain *grid.Map) *flood {
	return &flood{terrain: terrain, reached: make([]bool, terrain.Width()*terrain.Height())}
}

// fill marks the region round start, and returns how many cells were new.
func (f *flood) fill(start grid.Cell) int {
	count := 0
	f.enter(start)
	for len(f.waiting) > 0 {
		count++
		c := f.waiting[len(f.waiting)-1]
		f.waiting = f.waiting[:len(f.waiting)-1]
		f.enter(grid.Cell{X: c.X + 1, Y: c.Y})
		f.enter(grid.Cell{X: c.X - 1, Y: c.Y})
		f.enter(grid.Cell{X: c.X, Y: c.Y + 1})
		f.enter(grid.Cell{X: c.X, Y: c.Y - 1})
	}
	return count
}

func (f *flood) enter(c grid.Cell) {
	if i := c.Y*f.terrain.Width() + c.X; !f.terrain.At(c).StopsBodies() && !f.reached[i] {
		f.reached[i] = true
		f.waiting = append(f.waiting, c)
	}
}
