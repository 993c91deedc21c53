package nav

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/squadmate/squadmate/grid"
)

const (
	// leastBatch is the side of the smallest square whose changes are taken in together.
	leastBatch = 8
	// maxBatches is above the number of every such square.
	maxBatches = grid.MaxSide * grid.MaxSide
	// keptChanges is the most changes for which a graph keeps the memory.
	keptChanges = 16
	// updateBudget is the nodes that [Graph.UpdateGradually] works out in one call.
	updateBudget = 1 << 17
)

// change bounds some changed cells of one batch, which the nodes do not show yet.
type change struct {
	batch                    int32
	left, top, right, bottom int16 // all included
}

var runsPool = sync.Pool{New: func() any { return new(openRuns) }}

// Update takes in the cells of the map that have changed since the last call.
// Naming a cell that has not changed is harmless. The work grows with the area
// that the changes can affect, so pass a tick's changes in one call.
func (g *Graph) Update(changed []grid.Cell) { g.update(changed, math.MaxInt) }

// UpdateGradually is [Graph.Update] for a caller that comes back in every tick.
// It works out about 130,000 nodes and leaves the rest for later calls. Until
// then searches go by the old map there; [Graph.Clear] is always up to date.
func (g *Graph) UpdateGradually(changed []grid.Cell) { g.update(changed, updateBudget) }

func (g *Graph) update(changed []grid.Cell, budget int) {
	if len(changed) > 0 {
		g.queueChanges(changed)
	}
	if len(g.pending) == 0 {
		return
	}
	runs := runsPool.Get().(*openRuns)
	defer runsPool.Put(runs)
	done := 0
	for ; done < len(g.pending) && budget > 0; done++ {
		c := g.pending[done]
		budget -= (int(c.right-c.left) + g.shared.side) * (int(c.bottom-c.top) + g.shared.side)
		g.refresh(grid.Cell{X: int(c.left), Y: int(c.top)}, grid.Cell{X: int(c.right), Y: int(c.bottom)}, runs)
	}
	g.pending = slices.Delete(g.pending, 0, done)
	if len(g.pending) == 0 && cap(g.pending) > keptChanges {
		g.pending = nil
	}
}

// queueChanges leaves one change for each batch. They go round the map from the
// one that was next, so that a stream of changes keeps none waiting for ever.
func (g *Graph) queueChanges(cells []grid.Cell) {
	size, first := max(g.shared.side, leastBatch), int32(0)
	if len(g.pending) > 0 {
		first = g.pending[0].batch
	}
	for _, c := range cells {
		if !g.terrain.Contains(c) {
			continue
		}
		if g.terrain.At(c).StopsBodies() {
			g.wallsAdded++
		}
		x, y := int16(c.X), int16(c.Y)
		g.pending = appendChange(g.pending, change{int32(c.Y/size*grid.MaxSide + c.X/size), x, y, x, y})
	}
	slices.SortFunc(g.pending, func(a, b change) int {
		return cmp.Compare((a.batch-first)&(maxBatches-1), (b.batch-first)&(maxBatches-1))
	})
	merged := g.pending[:0]
	for _, c := range g.pending {
		merged = appendChange(merged, c)
	}
	g.pending = merged
}

// appendChange adds c to the last change if that is of the same batch.
func appendChange(changes []change, c change) []change {
	if len(changes) == 0 || changes[len(changes)-1].batch != c.batch {
		return append(changes, c)
	}
	last := &changes[len(changes)-1]
	*last = change{c.batch, min(last.left, c.left), min(last.top, c.top), max(last.right, c.right), max(last.bottom, c.bottom)}
	return changes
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
		} else {
			g.wallsAdded++ // routes found while the change was pending must be checked again
		}
	})
}

// fork returns a graph like g of terrain, which must be a fork of g's map.
func (g *Graph) fork(terrain *grid.Map) *Graph {
	return &Graph{
		terrain: terrain, radius: g.radius, shared: g.shared,
		overlay: g.overlay.clone(), links: regionLinks{merged: maps.Clone(g.links.merged)},
	}
}
