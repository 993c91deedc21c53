package nav

import (
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// Graph is a map as a body of one radius can walk it: in eight directions,
// without cutting corners.
//
// Queries and searches update a graph's caches, so each goroutine needs its
// own. That is cheap, since graphs of one base map share their data if their
// bodies fit the same places. While changes to the map affect where the body
// fits, a graph has two bits a cell of its own, and one more once a search has
// found that they cut the map in two.
type Graph struct {
	terrain *grid.Map
	radius  float64
	shared  *lattice

	rows, columns bitmap // the shared ones while no node differs
	differing     int    // nodes that are not as in the shared lattice
	links         regionLinks

	// Counts of changes, by which routes and failures know that they are out of date.
	wallsAdded, nodesOpened int
}

// NewGraph returns the graph of m for a body of radius metres; a radius that is
// not above 0 means a point. [Graph.Update] must hear of every change to m.
func NewGraph(m *grid.Map, radius float64) *Graph {
	if !(radius > minRadius) {
		radius = minRadius
	}
	shared := sharedLattice(m, radius)
	g := &Graph{terrain: m, radius: radius, shared: shared, rows: shared.rows, columns: shared.columns}
	g.Update(slices.Collect(m.Changes()))
	return g
}

// Update takes in the cells of the map that have changed since the last call.
// Naming a cell that has not changed is harmless.
func (g *Graph) Update(changed []grid.Cell) {
	side := g.shared.side
	for _, c := range changed {
		if !g.terrain.Contains(c) {
			continue
		}
		wall := g.terrain.At(c).StopsBodies()
		if wall {
			g.wallsAdded++
		}
		for y := max(c.Y-side/2, 0); y <= min(c.Y+(side-1)/2, g.terrain.Height()-1); y++ {
			for x := max(c.X-side/2, 0); x <= min(c.X+(side-1)/2, g.terrain.Width()-1); x++ {
				if n := (node{X: x, Y: y}); g.open(n) == wall {
					g.refresh(n)
				}
			}
		}
	}
}

// refresh works out again whether n is open.
func (g *Graph) refresh(n node) {
	open := g.shared.fits(g.terrain, n, func(c grid.Cell, length int) bool {
		for end := c.X + length; c.X < end; c.X++ {
			if g.terrain.At(c).StopsBodies() {
				return false
			}
		}
		return true
	})
	if open == g.open(n) {
		return
	}
	g.flip(n, open)
	if open {
		g.nodesOpened++
		g.linkOpened(n)
	}
}

// flip opens a closed node or closes an open one. The graph has bitmaps of its
// own only for as long as they differ from the shared ones.
func (g *Graph) flip(n node, open bool) {
	if g.differing == 0 {
		g.rows, g.columns = g.rows.clone(), g.columns.clone()
	}
	g.rows.set(n.X, n.Y, open)
	g.columns.set(n.Y, n.X, open)
	if open != g.shared.rows.has(n.X, n.Y) {
		g.differing++
		return
	}
	g.differing--
	if g.differing == 0 {
		g.rows, g.columns = g.shared.rows, g.shared.columns
	}
}

func (g *Graph) changes() int { return g.wallsAdded + g.nodesOpened }

func (g *Graph) open(n node) bool { return g.terrain.Contains(n) && g.rows.has(n.X, n.Y) }

// place returns where n is.
func (g *Graph) place(n node) grid.Vec {
	return g.terrain.Centre(n).Add(grid.Vec{X: g.shared.shift, Y: g.shared.shift})
}

// nodeAt returns the node nearest to p, which may be closed or off the map.
func (g *Graph) nodeAt(p grid.Vec) node {
	return g.terrain.CellAt(p.Sub(grid.Vec{X: g.shared.shift, Y: g.shared.shift}))
}
