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
// bodies fit the same places. A graph holds only how its map differs from that.
type Graph struct {
	terrain *grid.Map
	radius  float64
	shared  *lattice

	overlay overlay
	pending []change // in the order in which they will be taken in
	links   regionLinks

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
	g := &Graph{terrain: m, radius: radius, shared: shared}
	g.Update(slices.Collect(m.Changes()))
	return g
}

func (g *Graph) changes() int { return g.wallsAdded + g.nodesOpened }

// place returns where n is.
func (g *Graph) place(n node) grid.Vec {
	return g.terrain.Centre(n).Add(grid.Vec{X: g.shared.shift, Y: g.shared.shift})
}

// nodeAt returns the node nearest to p, which may be closed or off the map.
func (g *Graph) nodeAt(p grid.Vec) node {
	return g.terrain.CellAt(p.Sub(grid.Vec{X: g.shared.shift, Y: g.shared.shift}))
}
