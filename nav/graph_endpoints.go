package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// maxScan is how far, in cells, a place to stand is looked for round a point.
const maxScan = 64

// Reachable reports, without a search, whether the body can get from one point
// to within some distance of another. False is always right. True may be wrong
// if changes to the map have cut the way and no search has found that out yet.
func (g *Graph) Reachable(from, to grid.Vec, within float64) bool {
	start, ok := g.startNode(from)
	if ok {
		_, ok = g.chooseDestination(start, to, within)
	}
	return ok
}

// NearestFit returns p if the body fits there, and otherwise a nearest place
// where it does, to within a cell. It returns false if there is none within 64 cells.
func (g *Graph) NearestFit(p grid.Vec) (grid.Vec, bool) {
	if g.fits(p) {
		return p, true
	}
	n, ok := g.startNode(p)
	if !ok {
		return p, false
	}
	return g.advance(g.place(n), p), true
}

// startNode returns the node at which a body at p joins the graph: one that it can
// walk to or, if it stands in a wall or a crack, the nearest.
func (g *Graph) startNode(p grid.Vec) (node, bool) {
	if n, ok := g.walkableNode(p); ok {
		return n, true
	}
	if n, ok := g.nearestNode(p, 2*g.shared.side+1, func(n node) bool { return g.noWallBetween(g.place(n), p) }); ok {
		return n, true
	}
	return g.nearestNode(p, maxScan, func(node) bool { return true })
}

// walkableNode returns the nearest node to which the body can walk straight from p.
func (g *Graph) walkableNode(p grid.Vec) (node, bool) {
	if n := g.nodeAt(p); g.open(n) && (p == g.place(n) || g.Clear(p, g.place(n))) {
		return n, true
	}
	if g.terrain.At(g.terrain.CellAt(p)).StopsBodies() {
		return node{}, false
	}
	return g.nearestNode(p, g.shared.side+1, func(n node) bool { return g.Clear(p, g.place(n)) })
}

// nearestNode returns the open node nearest to p for which suits holds, at most
// some rings of cells away. After many have not suited, it tries only those a coarse step apart.
func (g *Graph) nearestNode(p grid.Vec, rings int, suits func(node) bool) (best node, found bool) {
	const manyTries = 32
	centre, least := g.nodeAt(p), math.Inf(1)
	step, tries := g.shared.coarseStep(), 0
	for ring := 0; ring <= min(rings, maxScan) && (float64(ring)-0.5)*g.terrain.CellSize() < least; ring++ {
		for dy := -ring; dy <= ring; dy++ {
			stride := 2 * ring
			if abs(dy) == ring {
				stride = 1
			}
			for dx := -ring; dx <= ring; dx += stride {
				n := node{X: centre.X + dx, Y: centre.Y + dy}
				if !g.open(n) || tries >= manyTries && (n.X%step != 0 || n.Y%step != 0) {
					continue
				}
				switch distance := g.place(n).Dist(p); {
				case !(distance < least):
				case suits(n):
					best, least, found = n, distance, true
				default:
					tries++
				}
			}
		}
	}
	return best, found
}

// destination is where a path ends.
type destination struct {
	node node
	end  grid.Vec // the goal, or as near to it as the body gets from node
}

// chooseDestination chooses where a path from start to goal ends. It prefers the goal
// itself, then a place beside a goal that is too near a wall, then any place
// within the arrival distance.
func (g *Graph) chooseDestination(start node, goal grid.Vec, within float64) (destination, bool) {
	if n, ok := g.walkableNode(goal); ok && g.mayConnect(start, n) {
		return destination{n, g.advance(g.place(n), goal)}, true
	}
	cornered := g.radius*math.Sqrt2 + g.terrain.CellSize()/100 // from a body in a corner to the corner
	n, ok := g.nearestNode(goal, g.shared.side+1, func(n node) bool {
		return g.mayConnect(start, n) && g.noWallBetween(g.place(n), goal) && g.advance(g.place(n), goal).Dist(goal) <= cornered
	})
	if ok {
		return destination{n, g.advance(g.place(n), goal)}, true
	}
	return g.destinationNear(start, goal, within)
}

// destinationNear finds a place within some distance of a goal that the
// body cannot get to, on the side of start if there is a choice.
func (g *Graph) destinationNear(start node, goal grid.Vec, within float64) (best destination, found bool) {
	if !(within > 0) {
		return best, false
	}
	size := g.terrain.CellSize()
	origin := g.place(start)
	least := math.Inf(1)
	reach := min(within, maxScan*size)
	if g.shared.coarseStep() == 1 { // the body may get near enough from a node that is not
		reach = min(within+1.5*size, maxScan*size)
	}
	lo, hi := g.cellsAround(goal, reach+size)
	for y := lo.Y; y <= hi.Y; y++ {
		for x := lo.X; x <= hi.X; x++ {
			n := node{X: x, Y: y}
			if !g.open(n) {
				continue
			}
			end := g.place(n)
			gap := end.Dist(goal)
			score := gap + end.Dist(origin)/2
			if gap > reach || score >= least || !g.mayConnect(start, n) {
				continue
			}
			if gap <= within || g.advance(end, goal).Dist(goal) <= within {
				best.node, least, found = n, score, true
			}
		}
	}
	if found {
		best.end = g.advance(g.place(best.node), goal)
	}
	return best, found
}
