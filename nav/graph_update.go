package nav

import (
	"cmp"
	"slices"
	"sync"

	"github.com/squadmate/squadmate/grid"
)

// leastBatch is the side of the smallest square whose changes are taken in together.
const leastBatch = 8

// updateScratch is the working memory of [Graph.Update].
type updateScratch struct {
	cells []grid.Cell
	runs  openRuns
}

var updatePool = sync.Pool{New: func() any { return new(updateScratch) }}

// Update takes in the cells of the map that have changed since the last call.
// Naming a cell that has not changed is harmless. The work grows with the area
// that the changes can affect, so pass a tick's changes in one call.
func (g *Graph) Update(changed []grid.Cell) {
	if len(changed) == 0 {
		return
	}
	work := updatePool.Get().(*updateScratch)
	defer updatePool.Put(work)
	cells := work.cells[:0]
	for _, c := range changed {
		if !g.terrain.Contains(c) {
			continue
		}
		cells = append(cells, c)
		if g.terrain.At(c).StopsBodies() {
			g.wallsAdded++
		}
	}
	work.cells = cells

	size := max(g.shared.side, leastBatch)
	batchOf := func(c grid.Cell) int { return c.Y/size*grid.MaxSide + c.X/size }
	slices.SortFunc(cells, func(a, b grid.Cell) int { return cmp.Compare(batchOf(a), batchOf(b)) })
	for len(cells) > 0 {
		lo, hi, batch := cells[0], cells[0], batchOf(cells[0])
		for ; len(cells) > 0 && batchOf(cells[0]) == batch; cells = cells[1:] {
			lo = grid.Cell{X: min(lo.X, cells[0].X), Y: min(lo.Y, cells[0].Y)}
			hi = grid.Cell{X: max(hi.X, cells[0].X), Y: max(hi.Y, cells[0].Y)}
		}
		g.refresh(lo, hi, &work.runs)
	}
}

// refresh works out again the nodes whose blocks overlap the cells from lo to hi.
func (g *Graph) refresh(lo, hi grid.Cell, runs *openRuns) {
	before, after := g.shared.side/2, (g.shared.side-1)/2
	first, last := node{X: lo.X - before, Y: lo.Y - before}, node{X: hi.X + after, Y: hi.Y + after}
	g.shared.survey(g.terrain, first, last, runs, func(n node, open bool) {
		if open == g.open(n) {
			return
		}
		g.flip(n, open)
		if open {
			g.nodesOpened++
			g.linkOpened(n)
		}
	})
}
