package mapfile

import (
	"fmt"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

const (
	// maxPaintWork bounds the cells and edges that the shapes of one map may touch.
	maxPaintWork = 16 * grid.MaxSide * grid.MaxSide
	// roundoff is the overlap, in cells, that is ignored as a rounding error.
	roundoff = 1e-6
	// maxTolerance is how far, in cells, a shape drawn by hand may stray into a cell and leave it free.
	maxTolerance = 0.125
)

var errTooMuchPaint = fmt.Errorf("the shapes overlap too much: together they cover more than the limit of %d cells", maxPaintWork)

// canvas paints shapes on a map. Its coordinates are in cells.
type canvas struct {
	terrain *grid.Map
	work    int
}

// addWork returns an error once the shapes have cost more than the limit.
func (c *canvas) addWork(work int) error {
	c.work += work
	if c.work > maxPaintWork {
		return errTooMuchPaint
	}
	return nil
}

// cellRange returns the cells, from first up to but not including end, that the
// stretch from lo to hi enters by more than tolerance. They lie within 0 to size.
func cellRange(lo, hi, tolerance float64, size int) (first, end int) {
	if !(lo <= hi) {
		return 0, 0
	}
	clamp := func(x float64) int { return int(min(max(x, 0), float64(size))) }
	return clamp(math.Floor(lo + tolerance)), clamp(math.Ceil(hi - tolerance))
}

func (c *canvas) span(y int, lo, hi, tolerance float64, t grid.Terrain) {
	first, end := cellRange(lo, hi, tolerance, c.terrain.Width())
	for x := first; x < end; x++ {
		c.terrain.Set(grid.Cell{X: x, Y: y}, t)
	}
	c.work += max(end-first, 0)
}

// rectangle fills every cell that the rectangle overlaps.
func (c *canvas) rectangle(lo, hi grid.Vec, t grid.Terrain) error {
	first, end := cellRange(lo.Y, hi.Y, roundoff, c.terrain.Height())
	for y := first; y < end; y++ {
		c.span(y, lo.X, hi.X, roundoff, t)
	}
	return c.addWork(max(end-first, 0))
}

// polygon fills the cells that a closed outline overlaps. The tolerance shrinks
// with the shape's thickness, so a thin wall is never lost.
func (c *canvas) polygon(points []grid.Vec, t grid.Terrain) error {
	thick := thickness(points)
	if !(thick > 8*roundoff) {
		return c.polyline(append(slices.Clone(points), points[0]), t)
	}
	tolerance := min(maxTolerance, thick/4)
	lo, hi := bounds(points)
	first, end := cellRange(lo.Y, hi.Y, tolerance, c.terrain.Height())
	var crossings []float64
	for y := first; y < end; y++ {
		top, middle := float64(y), float64(y)+0.5
		crossings = crossings[:0]
		for i, a := range points {
			b := points[(i+1)%len(points)]
			if left, right, crosses := withinBand(a, b, top+tolerance, top+1-tolerance); crosses {
				c.span(y, left, right, tolerance, t)
			}
			if (a.Y <= middle) != (b.Y <= middle) {
				crossings = append(crossings, xAt(a, b, middle))
			}
		}
		slices.Sort(crossings)
		for i := 0; i+1 < len(crossings); i += 2 {
			c.span(y, crossings[i], crossings[i+1], tolerance, t)
		}
		if err := c.addWork(len(points)); err != nil {
			return err
		}
	}
	return c.addWork(len(points))
}

// polyline fills the cells that a line runs through. A line along the edge
// between two cells fills the one to its right or below it.
func (c *canvas) polyline(points []grid.Vec, t grid.Terrain) error {
	nudge := grid.Vec{X: 4 * roundoff, Y: 4 * roundoff}
	for i := 1; i < len(points); i++ {
		a := points[i-1].Add(nudge)
		b := points[i].Add(nudge)
		first, end := cellRange(min(a.Y, b.Y), max(a.Y, b.Y), 0, c.terrain.Height())
		for y := first; y < end; y++ {
			if left, right, crosses := withinBand(a, b, float64(y), float64(y+1)); crosses {
				c.span(y, left, right, 0, t)
			}
		}
		if err := c.addWork(1 + max(end-first, 0)); err != nil {
			return err
		}
	}
	return nil
}

// withinBand returns how far left and right the segment from a to b reaches between two heights.
func withinBand(a, b grid.Vec, top, bottom float64) (left, right float64, crosses bool) {
	if a.Y > b.Y {
		a, b = b, a
	}
	if b.Y < top || a.Y > bottom {
		return 0, 0, false
	}
	from, to := a.X, b.X
	if a.Y < top {
		from = xAt(a, b, top)
	}
	if b.Y > bottom {
		to = xAt(a, b, bottom)
	}
	return min(from, to), max(from, to), true
}

func xAt(a, b grid.Vec, y float64) float64 { return a.X + (b.X-a.X)*(y-a.Y)/(b.Y-a.Y) }

// thickness is twice the area over the perimeter: the width of a long strip.
func thickness(points []grid.Vec) float64 {
	twiceArea, perimeter := 0.0, 0.0
	for i, a := range points {
		b := points[(i+1)%len(points)]
		twiceArea += a.Cross(b)
		perimeter += a.Dist(b)
	}
	return math.Abs(twiceArea) / perimeter
}

// bounds returns the corners of the smallest rectangle round points, of which there is at least one.
func bounds(points []grid.Vec) (lo, hi grid.Vec) {
	lo, hi = points[0], points[0]
	for _, p := range points {
		lo, hi = grid.Vec{X: min(lo.X, p.X), Y: min(lo.Y, p.Y)}, grid.Vec{X: max(hi.X, p.X), Y: max(hi.Y, p.Y)}
	}
	return lo, hi
}
