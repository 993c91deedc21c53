package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

const (
	// contactTolerance lets a body pass a gap of exactly its width, whatever
	// the rounding. In metres.
	contactTolerance = 1e-7
	// minRadius stands for a point, which must not slip between cells that touch.
	minRadius = 1e-5
)

// Clear reports whether the body can walk straight from a to b. A body that is
// already too near a wall may walk on if it comes no nearer to one.
func (g *Graph) Clear(a, b grid.Vec) bool {
	if g.sweep(a, b, g.radius) {
		return true
	}
	room := g.clearance(a)
	return room < g.radius-contactTolerance && room >= minRadius && g.sweep(a, b, room)
}

func (g *Graph) fits(p grid.Vec) bool { return g.sweep(p, p, g.radius) }

// clearance returns the distance from p to the nearest wall, at most the radius.
func (g *Graph) clearance(p grid.Vec) float64 {
	_, room := g.nearestWall(p)
	return room
}

// nearestWall returns the nearest point of a wall, if there is one within the
// radius, and the room at p.
func (g *Graph) nearestWall(p grid.Vec) (wall grid.Vec, room float64) {
	m, room := g.terrain, g.radius
	if !m.Contains(m.CellAt(p)) {
		return p, 0
	}
	lo, hi := g.cellsAround(p, g.radius)
	for y := lo.Y; y <= hi.Y; y++ {
		for x := lo.X; x <= hi.X; x++ {
			if c := (grid.Cell{X: x, Y: y}); m.At(c).StopsBodies() && p.Dist(m.NearestIn(c, p)) < room {
				wall = m.NearestIn(c, p)
				room = p.Dist(wall)
			}
		}
	}
	return wall, room
}

// cellsAround returns the corners of the cells within reach of p along both
// axes, as far as the ring just outside the map.
func (g *Graph) cellsAround(p grid.Vec, reach float64) (lo, hi grid.Cell) {
	m, diagonal := g.terrain, grid.Vec{X: reach, Y: reach}
	lo, hi = m.CellAt(p.Sub(diagonal)), m.CellAt(p.Add(diagonal))
	return grid.Cell{X: max(lo.X, -1), Y: max(lo.Y, -1)}, grid.Cell{X: min(hi.X, m.Width()), Y: min(hi.Y, m.Height())}
}

// sweep reports whether a disc that slides from a to b overlaps no wall.
func (g *Graph) sweep(a, b grid.Vec, radius float64) bool {
	m := g.terrain
	perMetre := 1 / m.CellSize()
	a = a.Scale(perMetre)
	b = b.Scale(perMetre)
	radius = (radius - contactTolerance) * perMetre
	if b.Y < a.Y {
		a, b = b, a
	}
	left, right := min(a.X, b.X), max(a.X, b.X)
	if !(left >= radius && a.Y >= radius && right+radius <= float64(m.Width()) && b.Y+radius <= float64(m.Height())) {
		return false
	}
	slope := (b.X - a.X) / (b.Y - a.Y)
	for y := int(a.Y - radius); y <= int(b.Y+radius); y++ {
		from, to := left, right // the part of the line that is within radius of this row
		if b.Y-a.Y > 1e-9 {
			enters := a.X + slope*(max(float64(y)-radius, a.Y)-a.Y)
			leaves := a.X + slope*(min(float64(y+1)+radius, b.Y)-a.Y)
			from, to = min(enters, leaves), max(enters, leaves)
		}
		for x := int(from - radius); x <= int(to+radius); x++ {
			if c := (grid.Cell{X: x, Y: y}); m.At(c).StopsBodies() && touches(a, b, c, radius) {
				return false
			}
		}
	}
	return true
}

// touches reports whether the segment comes nearer to c than radius, all in cells.
func touches(a, b grid.Vec, c grid.Cell, radius float64) bool {
	centre := grid.Vec{X: float64(c.X) + 0.5, Y: float64(c.Y) + 0.5}
	a, b = a.Sub(centre), b.Sub(centre)
	along := b.Sub(a)
	crosses := math.Abs(a.Cross(along)) <= (math.Abs(along.X)+math.Abs(along.Y))/2 &&
		min(a.X, b.X) <= 0.5 && max(a.X, b.X) >= -0.5 && min(a.Y, b.Y) <= 0.5 && max(a.Y, b.Y) >= -0.5
	if crosses {
		return true
	}
	near := func(gap grid.Vec) bool { return gap.Dot(gap) < radius*radius }
	for _, end := range [...]grid.Vec{a, b} {
		if near(grid.Vec{X: max(math.Abs(end.X)-0.5, 0), Y: max(math.Abs(end.Y)-0.5, 0)}) {
			return true
		}
	}
	for _, corner := range [...]grid.Vec{{X: -0.5, Y: -0.5}, {X: 0.5, Y: -0.5}, {X: -0.5, Y: 0.5}, {X: 0.5, Y: 0.5}} {
		if near(corner.Sub(corner.NearestOn(a, b))) {
			return true
		}
	}
	return false
}

// advance returns the furthest point that the body reaches walking straight
// from a towards b, to within a 4,000th of the way.
func (g *Graph) advance(a, b grid.Vec) grid.Vec {
	if g.Clear(a, b) {
		return b
	}
	reached := a
	for range 12 {
		if middle := reached.Add(b).Scale(0.5); g.Clear(a, middle) {
			reached = middle
		} else {
			b = middle
		}
	}
	return reached
}

// noWallBetween reports whether the thin line from a to b crosses no wall.
func (g *Graph) noWallBetween(a, b grid.Vec) bool {
	_, wall := g.terrain.Cast(a, b, grid.Terrain.StopsBodies)
	return wall == 0
}

// mayStep reports whether the map lets a server move the body one step. A body
// that stands in a wall proves the map wrong, and may go anywhere.
func (g *Graph) mayStep(from, to grid.Vec) bool {
	return g.Clear(from, to) || g.clearance(from) < minRadius
}
