package nav

import (
	"fmt"
	"math"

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
	rows    bitmap  // the open nodes
	columns bitmap  // the same, transposed
	regions []int32 // by row and column; 0 for a closed node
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
	l := &lattice{
		side:    len(insets),
		insets:  insets,
		rows:    newBitmap(m.Width(), m.Height()),
		columns: newBitmap(m.Height(), m.Width()),
	}
	if l.side%2 == 0 {
		l.shift = m.CellSize() / 2
	}
	runs := openRuns(m)
	for y := range m.Height() {
		for x := range m.Width() {
			if l.fits(m, node{X: x, Y: y}, func(c grid.Cell, length int) bool { return int(runs[c.Y*m.Width()+c.X]) >= length }) {
				l.rows.set(x, y, true)
				l.columns.set(y, x, true)
			}
		}
	}
	l.regions = labelRegions(&l.rows, m.Width(), m.Height())
	return l
}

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

// openRuns returns for each cell the number of walkable cells from it rightwards.
func openRuns(m *grid.Map) []uint16 {
	runs := make([]uint16, m.Width()*m.Height())
	for y := range m.Height() {
		run := uint16(0)
		for x := m.Width() - 1; x >= 0; x-- {
			run++
			if m.At(grid.Cell{X: x, Y: y}).StopsBodies() {
				run = 0
			}
			runs[y*m.Width()+x] = run
		}
	}
	return runs
}

// fits reports whether the block of n is on the map and walkable. The function
// walkable answers for a number of cells rightwards from one.
func (l *lattice) fits(m *grid.Map, n node, walkable func(first grid.Cell, length int) bool) bool {
	left, top := n.X-(l.side-1)/2, n.Y-(l.side-1)/2
	if left < 0 || top < 0 || left+l.side > m.Width() || top+l.side > m.Height() {
		return false
	}
	for row, inset := range l.insets {
		if !walkable(grid.Cell{X: left + inset, Y: top + row}, l.side-2*inset) {
			return false
		}
	}
	return true
}
