package main

import (
	"math"
	"math/bits"

	"codeberg.org/anaseto/gruid"
	"codeberg.org/anaseto/gruid/paths"
	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/nav"
)

// pathPeer is another library, set up for one map.
type pathPeer struct {
	name   string
	find   finder
	agrees func(ours, theirs float64) bool
	trips  int // the most that it is given
}

// gruid counts in whole numbers. The ratio of these is √2 to eight digits.
const straightCost, diagonalCost = 13860, 19601

// weightUnit is the weight of a safe cell.
const weightUnit = 1 << 16

var neighbourSteps = [8]gruid.Point{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}}

// board is a map in the form that is quickest for the peers: flat arrays, with
// the legal steps and the weight of each cell worked out beforehand.
type board struct {
	width, height int
	open          []bool
	steps         []uint8 // a bit for each of neighbourSteps
	weights       []int32 // nil without danger
	neighbours    []gruid.Point
}

func newBoard(m *grid.Map, danger nav.Danger) *board {
	b := &board{width: m.Width(), height: m.Height()}
	open := func(x, y int) bool { return !m.At(grid.Cell{X: x, Y: y}).StopsBodies() }
	for y := range b.height {
		for x := range b.width {
			var legal uint8
			for i, step := range neighbourSteps {
				if open(x, y) && open(x+step.X, y+step.Y) && open(x+step.X, y) && open(x, y+step.Y) {
					legal |= 1 << i
				}
			}
			b.open = append(b.open, open(x, y))
			b.steps = append(b.steps, legal)
			if danger != nil {
				b.weights = append(b.weights, int32(math.Round(weightUnit*(1+caution*danger.Danger(grid.Cell{X: x, Y: y})))))
			}
		}
	}
	return b
}

func (b *board) index(p gruid.Point) int { return p.Y*b.width + p.X }

// Neighbors implements [paths.Astar].
func (b *board) Neighbors(p gruid.Point) []gruid.Point {
	b.neighbours = b.neighbours[:0]
	for legal := b.steps[b.index(p)]; legal != 0; legal &= legal - 1 {
		b.neighbours = append(b.neighbours, p.Add(neighbourSteps[bits.TrailingZeros8(legal)]))
	}
	return b.neighbours
}

// Cost implements [paths.Astar].
func (b *board) Cost(from, to gruid.Point) int {
	cost := straightCost
	if from.X != to.X && from.Y != to.Y {
		cost = diagonalCost
	}
	if b.weights == nil {
		return cost
	}
	return cost * int(b.weights[b.index(from)]+b.weights[b.index(to)]) / (2 * weightUnit)
}

// Estimation implements [paths.Astar] with the octile distance.
func (b *board) Estimation(from, to gruid.Point) int {
	across, down := max(from.X-to.X, to.X-from.X), max(from.Y-to.Y, to.Y-from.Y)
	return straightCost*max(across, down) + (diagonalCost-straightCost)*min(across, down)
}

func (b *board) pathRange() *paths.PathRange {
	return paths.NewPathRange(gruid.NewRange(0, 0, b.width, b.height))
}

func (b *board) gruidAStar() pathPeer {
	searcher := b.pathRange()
	return pathPeer{name: "gruid A*", agrees: sameCost, trips: tripsPerMap, find: func(trip navtest.Trip) float64 {
		points := searcher.AstarPath(b, gruid.Point(trip.From), gruid.Point(trip.To))
		cost := 0
		for i := 1; i < len(points); i++ {
			cost += b.Cost(points[i-1], points[i])
		}
		return float64(cost) / straightCost
	}}
}

func (b *board) gruidJumps() pathPeer {
	searcher := b.pathRange()
	passable := func(p gruid.Point) bool { return b.open[b.index(p)] }
	var points []gruid.Point
	return pathPeer{
		name: "gruid jump points", trips: tripsPerMap,
		agrees: func(length, steps float64) bool { return steps >= 0 && steps <= length },
		find: func(trip navtest.Trip) float64 {
			points = searcher.JPSPath(points[:0], gruid.Point(trip.From), gruid.Point(trip.To), passable, true)
			return float64(len(points) - 1)
		},
	}
}

// gonumBoard shows a board to gonum as an implicit graph, which spares it the
// hash tables of its own graph types.
type gonumBoard struct {
	*board
	from gonumNeighbours
}

type gonumNeighbours struct {
	nodes []graph.Node // of the whole board, boxed once
	width int
	cell  int
	legal uint8 // the steps still to come
	node  graph.Node
	all   uint8
}

func (n *gonumNeighbours) Len() int         { return bits.OnesCount8(n.legal) }
func (n *gonumNeighbours) Reset()           { n.legal = n.all }
func (n *gonumNeighbours) Node() graph.Node { return n.node }

func (n *gonumNeighbours) Next() bool {
	if n.legal == 0 {
		return false
	}
	step := neighbourSteps[bits.TrailingZeros8(n.legal)]
	n.node = n.nodes[n.cell+step.Y*n.width+step.X]
	n.legal &= (n.legal - 1)
	return true
}

func (g *gonumBoard) point(id int64) gruid.Point {
	return gruid.Point{X: int(id) % g.width, Y: int(id) / g.width}
}

func (g *gonumBoard) From(id int64) graph.Nodes {
	g.from.cell = int(id)
	g.from.all = g.steps[id]
	g.from.legal = g.steps[id]
	return &g.from
}

func (g *gonumBoard) Edge(from, to int64) graph.Edge {
	return simple.Edge{F: g.from.nodes[from], T: g.from.nodes[to]}
}

func (g *gonumBoard) Weight(from, to int64) (float64, bool) {
	return float64(g.Cost(g.point(from), g.point(to))), true
}

func (b *board) gonumAStar() pathPeer {
	g := &gonumBoard{board: b, from: gonumNeighbours{width: b.width}}
	for id := range b.open {
		g.from.nodes = append(g.from.nodes, simple.Node(id))
	}
	estimate := func(from, to graph.Node) float64 { return float64(b.Estimation(g.point(from.ID()), g.point(to.ID()))) }
	return pathPeer{name: "gonum A*", agrees: sameCost, trips: gonumTrips, find: func(trip navtest.Trip) float64 {
		from, to := g.from.nodes[b.index(gruid.Point(trip.From))], g.from.nodes[b.index(gruid.Point(trip.To))]
		shortest, _ := path.AStar(from, to, g, estimate)
		_, cost := shortest.To(to.ID())
		return cost / straightCost
	}}
}
