package nav

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/squadmate/squadmate/grid"
)

// lattice is the nodes of one base map for one size of body. It never changes.
//
// A node is the middle of a block of cells just wide enough for the body: the
// centre of its cell if the block's side is odd, and the bottom right corner if
// it is even. So the body is routed through every straight passage that it fits.
type lattice struct {
	side    int     // of the block, in cells
	shift   float64 // from a cell's centre to its node along each axis, in metres
	insets  []int   // for each row of the block, the cells at either end that the body cannot touch
	regions []int32 // by row and column; 0 for a closed node

	nodeBits
	copies sync.Pool // of nodeBits, for graphs that differ to borrow
}

// latticeKey spells out a lattice's insets, which are all that it takes from a
// radius. So bodies of many sizes need only a few lattices.
type latticeKey string

func sharedLattice(m *grid.Map, radius float64) *lattice {
	cells := min((radius-contactTolerance)/m.CellSize(), grid.MaxSide)
	insets := roundedCorners(max(1, int(math.Ceil(2*cells))), cells)
	return grid.Derived(m, latticeKey(fmt.Sprint(insets)), func(base *grid.Map) *lattice { return newLattice(base, insets) })
}

func newLattice(m *grid.Map, insets []int) *lattice {
	l := &lattice{side: len(insets), insets: insets}
	l.rows = newBitmap(m.Width(), m.Height())
	l.columns = newBitmap(m.Height(), m.Width())
	if l.side%2 == 0 {
		l.shift = m.CellSize() / 2
	}
	l.survey(m, node{}, node{X: m.Width() - 1, Y: m.Height() - 1}, new(openRuns), l.set)
	l.regions = labelRegions(&l.rows, m.Width(), m.Height())
	return l
}

// coarseStep returns the cells that are too few to matter to the body: 1, or an
// eighth of its width on a fine grid, where looking at every node costs too much.
func (l *lattice) coarseStep() int { return max(l.side/8, 1) }

// roundedCorners returns the insets that leave out the cells which a disc
// cannot touch from anywhere within half a step of the block's middle.
func roundedCorners(side int, radius float64) []int {
	gap := func(i int) float64 { return max(0, math.Abs(float64(i)-float64(side-1)/2)-1) }
	insets := make([]int, side)
	for row := range insets {
		for gap(insets[row]) > 0 && math.Hypot(gap(insets[row]), gap(row)) >= radius {
			insets[row]++
		}
	}
	return insets
}

// openRuns holds, for each cell of a rectangle, the number of walkable cells
// from it rightwards within the rectangle.
type openRuns struct {
	width int
	runs  []uint16
	row   []grid.Terrain
}

func (o *openRuns) load(m *grid.Map, corner grid.Cell, width, height int) {
	o.width = width
	o.runs = slices.Grow(o.runs[:0], width*height)[:width*height]
	o.row = slices.Grow(o.row[:0], width)[:width]
	for y := range height {
		m.ReadRow(o.row, grid.Cell{X: corner.X, Y: corner.Y + y})
		run := uint16(0)
		for x, t := range slices.Backward(o.row) {
			run++
			if t.StopsBodies() {
				run = 0
			}
			o.runs[y*width+x] = run
		}
	}
}

// survey tells visit whether each node from the corner first to the corner last
// is open. It leaves out those whose block is not all on the map, which never are.
func (l *lattice) survey(m *grid.Map, first, last node, runs *openRuns, visit func(n node, open bool)) {
	before, after := (l.side-1)/2, l.side/2
	first = node{X: max(first.X, before), Y: max(first.Y, before)}
	across := min(last.X, m.Width()-1-after) - first.X + 1
	down := min(last.Y, m.Height()-1-after) - first.Y + 1
	if across <= 0 || down <= 0 {
		return
	}
	runs.load(m, grid.Cell{X: first.X - before, Y: first.Y - before}, across+l.side-1, down+l.side-1)
	for y := range down {
		open, alike, tightRow := false, 0, 0
		for x := range across {
			if alike == 0 {
				open, alike = l.fits(runs, x, y, &tightRow)
			}
			visit(node{X: first.X + x, Y: first.Y + y}, open)
			alike--
		}
	}
}

// fits reports whether the block with its top left corner at x and y is walkable,
// and for how many blocks from there rightwards the answer is sure to be the same.
// It starts with the row of the block that was last found blocked, and updates that.
func (l *lattice) fits(o *openRuns, x, y int, tightRow *int) (open bool, alike int) {
	alike = o.width
	for i := range l.side {
		row := (*tightRow + i) % l.side
		inset := l.insets[row]
		run, needed := int(o.runs[(y+row)*o.width+x+inset]), l.side-2*inset
		if run < needed {
			*tightRow = row
			return false, run + 1
		}
		alike = min(alike, run-needed+1)
	}
	return true, alike
}
