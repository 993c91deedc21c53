package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

const (
	// maxShortcut is the longest stretch of a path that one straight line
	// replaces, in coarse steps. It keeps smoothing linear in the path's length.
	maxShortcut = 48
	// shortcutStride is how far apart, in coarse steps, the ends of shortcuts are tried.
	shortcutStride = 3
)

// Smooth appends to dst the path through points with its needless turns cut.
// A shortcut keeps the body clear of walls, and passes through no more danger
// than the stretch that it replaces. Danger may be nil.
func (g *Graph) Smooth(dst, points []grid.Vec, danger Danger) []grid.Vec {
	return g.smooth(dst, points, tolls{danger, 1})
}

// cursor is a point of a path, and the index of the turn that follows it.
type cursor struct {
	at   grid.Vec
	next int
}

// forward moves c towards its next turn, in equal strides of at most longest.
func (c cursor) forward(points []grid.Vec, longest float64) cursor {
	rest := points[c.next].Sub(c.at)
	if strides := math.Ceil(rest.Len() / longest); strides > 1 {
		return cursor{c.at.Add(rest.Scale(1 / strides)), c.next}
	}
	return cursor{points[c.next], c.next + 1}
}

func (g *Graph) smooth(dst, points []grid.Vec, t tolls) []grid.Vec {
	if len(points) == 0 {
		return dst
	}
	first := len(dst)
	dst = append(dst, points[0])
	for c := (cursor{points[0], 1}); c.next < len(points); {
		c = g.longestShortcut(c, points, t)
		if last := len(dst) - 1; last > first && dst[last].Dist(dst[last].NearestOn(dst[last-1], c.at)) < 1e-9 {
			dst = dst[:last] // no turn
		}
		dst = append(dst, c.at)
	}
	return dst
}

// longestShortcut returns how far along the path a straight line from c may go.
func (g *Graph) longestShortcut(c cursor, points []grid.Vec, t tolls) cursor {
	size := g.terrain.CellSize() * float64(g.shared.coarseStep())
	reached := c.forward(points, shortcutStride*size)
	walked := c.at.Dist(reached.at)
	toll := g.toll(t, c.at, reached.at)
	for reached.next < len(points) && walked < maxShortcut*size {
		further := reached.forward(points, shortcutStride*size)
		walked += reached.at.Dist(further.at)
		toll += g.toll(t, reached.at, further.at)
		onSameLine := reached.next == c.next
		if !onSameLine && !(g.clearWithMargin(c.at, further.at) && g.toll(t, c.at, further.at) <= toll+costTolerance) {
			break
		}
		reached = further
	}
	return reached
}

// clearWithMargin reports whether the walk from a to b is clear with a little to spare
// for late commands, but no more than a path from node to node has.
func (g *Graph) clearWithMargin(a, b grid.Vec) bool {
	atNodes := float64(g.shared.side) * g.terrain.CellSize() / 2
	return g.sweep(a, b, max(g.radius, min(1.2*g.radius, atNodes)))
}
