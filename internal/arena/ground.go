package arena

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// The cost of a step between cells. 7/5 is near enough to the root of 2.
const (
	straightCost = 5
	diagonalCost = 7
)

// ground is the cells at whose centre a body fits, by index: row times width plus column.
type ground struct {
	terrain *grid.Map
	open    []bool
}

func newGround(terrain *grid.Map) *ground {
	g := &ground{terrain: terrain, open: make([]bool, terrain.Width()*terrain.Height())}
	for i := range g.open {
		g.open[i] = terrain.Fits(g.centre(i), bodyRadius)
	}
	return g
}

func (g *ground) centre(i int) grid.Vec {
	return g.terrain.Centre(grid.Cell{X: i % g.terrain.Width(), Y: i / g.terrain.Width()})
}

func (g *ground) isOpen(x, y int) bool {
	return g.terrain.Contains(grid.Cell{X: x, Y: y}) && g.open[y*g.terrain.Width()+x]
}

// nearest returns the open cell nearest to pos. There must be one.
func (g *ground) nearest(pos grid.Vec) (nearest int) {
	if c := g.terrain.CellAt(pos); g.isOpen(c.X, c.Y) {
		return c.Y*g.terrain.Width() + c.X
	}
	distance := math.Inf(1)
	for i, open := range g.open {
		if open && g.centre(i).Dist(pos) < distance {
			nearest, distance = i, g.centre(i).Dist(pos)
		}
	}
	return nearest
}

// largestRegion returns the most cells that a body can walk between.
func (g *ground) largestRegion() (largest []int) {
	costs := make([]int32, len(g.open))
	for i, open := range g.open {
		if open && costs[i] == 0 {
			if region := g.flood(i, math.Inf(1), costs); len(region) > len(largest) {
				largest = region
			}
		}
	}
	return largest
}

// walk is the walking distances from one cell.
type walk struct {
	cells []int   // those reached, nearest first
	costs []int32 // 0 where not reached; the start has 1
	unit  float64 // metres for a cost of 1
}

func (g *ground) walkFrom(start int, metres float64) walk {
	w := walk{costs: make([]int32, len(g.open)), unit: g.terrain.CellSize() / straightCost}
	w.cells = g.flood(start, metres/w.unit, w.costs)
	return w
}

func (w walk) metres(cell int) float64 {
	if w.costs[cell] == 0 {
		return math.Inf(1)
	}
	return float64(w.costs[cell]-1) * w.unit
}

// flood is Dijkstra's search with a ring of buckets. It fills in costs up to
// limit, and returns the cells in the order in which it settled them.
func (g *ground) flood(start int, limit float64, costs []int32) (settled []int) {
	var buckets [diagonalCost + 1][]int
	buckets[1], costs[start] = []int{start}, 1
	for cost, waiting := int32(1), 1; waiting > 0; cost++ {
		bucket := &buckets[int(cost)%len(buckets)]
		for _, cell := range *bucket {
			if waiting--; costs[cell] != cost {
				continue // a cheaper way was found since
			}
			settled = append(settled, cell)
			g.steps(cell, func(next int, step int32) {
				if total := cost + step; float64(total-1) <= limit && (costs[next] == 0 || total < costs[next]) {
					later := &buckets[int(total)%len(buckets)]
					costs[next], *later = total, append(*later, next)
					waiting++
				}
			})
		}
		*bucket = (*bucket)[:0]
	}
	return settled
}

// steps visits the open neighbours of a cell, without cutting corners.
func (g *ground) steps(cell int, visit func(next int, cost int32)) {
	width := g.terrain.Width()
	x, y := cell%width, cell/width
	for dy := -1; dy <= 1; dy++ {
		for dx := -1; dx <= 1; dx++ {
			switch {
			case dx == 0 && dy == 0 || !g.isOpen(x+dx, y+dy):
			case dx == 0 || dy == 0:
				visit(cell+dy*width+dx, straightCost)
			case g.isOpen(x+dx, y) && g.isOpen(x, y+dy):
				visit(cell+dy*width+dx, diagonalCost)
			}
		}
	}
}
