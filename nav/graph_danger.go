package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// Danger says how dangerous each cell is: 0 for a safe one, and about 1 for
// one under fire. It is asked only about cells on the map.
type Danger interface {
	Danger(c grid.Cell) float64
}

// DangerFunc makes a function a [Danger].
type DangerFunc func(c grid.Cell) float64

// Danger calls f.
func (f DangerFunc) Danger(c grid.Cell) float64 { return f(c) }

// maxToll bounds caution times danger, and with it the size of the queue.
const maxToll = 255

// tolls gives what a metre in a cell costs on top of its length.
type tolls struct {
	danger  Danger
	caution float64
}

func (t tolls) none() bool { return t.danger == nil || !(t.caution > 0) }

func (t tolls) at(c grid.Cell) float64 {
	if danger := t.danger.Danger(c); danger > 0 { // which NaN is not
		return min(t.caution*danger, maxToll)
	}
	return 0
}

// toll returns the sum of the tolls on the straight walk from a to b, in metres.
func (g *Graph) toll(t tolls, a, b grid.Vec) float64 {
	if t.none() || a == b {
		return 0
	}
	size, n := g.terrain.CellSize(), g.nodeAt(a)
	offset, along := a.Sub(g.place(n)), b.Sub(a)
	stepX, nextX, strideX := crossings(offset.X, along.X, size)
	stepY, nextY, strideY := crossings(offset.Y, along.Y, size)
	sum := 0.0
	for done := 0.0; done < 1 && g.terrain.Contains(n); {
		next := min(nextX, nextY, 1)
		if next-done > 1e-9 { // more than a corner
			sum += (next - done) * t.at(n)
		}
		done = next
		if nextX < nextY {
			n.X, nextX = n.X+stepX, nextX+strideX
		} else {
			n.Y, nextY = n.Y+stepY, nextY+strideY
		}
	}
	return sum * along.Len()
}

// crossings describes, along one axis, a walk that starts at offset from a node:
// its sign, and the shares of it up to the first border and between borders.
func crossings(offset, along, size float64) (sign int, first, stride float64) {
	switch {
	case along > 0:
		return 1, (size/2 - offset) / along, size / along
	case along < 0:
		return -1, (size/2 + offset) / -along, size / -along
	}
	return 0, math.Inf(1), 0
}

// tollAlong returns the sum of the tolls on a walk from a point through others.
func (g *Graph) tollAlong(t tolls, from grid.Vec, points []grid.Vec) (sum float64) {
	for _, p := range points {
		sum += g.toll(t, from, p)
		from = p
	}
	return sum
}

// lengthAlong returns the length of a walk from a point through others.
func lengthAlong(from grid.Vec, points []grid.Vec) (sum float64) {
	for _, p := range points {
		sum += from.Dist(p)
		from = p
	}
	return sum
}
