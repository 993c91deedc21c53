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

// walkable holds the cells at whose centre a body fits. A cell's index is row times width plus column.
type walkable struct {
	terrain *grid.Map
	open    []bool
}

func newWalkable(terrain *grid.Map) *walkable {
	w := &walkable{terrain: terrain, open: make([]bool, terrain.Width()*terrain.Height())}
	for i := range w.open {
		w.open[i] = terrain.Fits(w.centre(i), bodyRadius)
	}
	return w
}

func (w *walkable) centre(i int) grid.Vec {
	return w.terrain.Centre(grid.Cell{X: i % w.terrain.Width(), Y: i / w.terrain.Width()})
}

func (w *walkable) isOpen(x, y int) bool {
	return w.terrain.Contains(grid.Cell{X: x, Y: y}) && w.open[y*w.terrain.Width()+x]
}

// nearest returns the open cell nearest to pos. There must be one.
func (w *walkable) nearest(pos grid.Vec) (nearest int) {
	if c := w.terrain.CellAt(pos); w.isOpen(c.X, c.Y) {
		return c.Y*w.terrain.Width() + c.X
	}
	distance := math.Inf(1)
	for i, open := range w.open {
		if open && w.centre(i).Dist(pos) < distance {
			nearest = i
			distance = w.centre(i).Dist(pos)
		}
	}
	return nearest
}

// largestRegion returns the largest set of connected cells.
func (w *walkable) largestRegion() (largest []int) {
	costs := make([]int32, len(w.open))
	for i, open := range w.open {
		if open && costs[i] == 0 {
			if region := w.flood(i, math.Inf(1), costs); len(region) > len(largest) {
				largest = region
			}
		}
	}
	return largest
}

// distanceMap holds the walking distances from one cell.
type distanceMap struct {
	cells []int   // those reached, nearest first
	costs []int32 // 0 where not reached; the start has 1
	unit  float64 // metres for a cost of 1
}

func (w *walkable) distancesFrom(start int, metres float64) distanceMap {
	d := distanceMap{costs: make([]int32, len(w.open)), unit: w.terrain.CellSize() / straightCost}
	d.cells = w.flood(start, metres/d.unit, d.costs)
	return d
}

func (d distanceMap) metres(cell int) float64 {
	if d.costs[cell] == 0 {
		return math.Inf(1)
	}
	return float64(d.costs[cell]-1) * d.unit
}

// flood is Dijkstra's search with a ring of buckets. It fills in costs up to
// limit, and returns the cells in the order in which it settled them.
func (w *walkable) flood(start int, limit float64, costs []int32) (settled []int) {
	var buckets [diagonalCost + 1][]int
	buckets[1] = []int{start}
	costs[start] = 1
	for cost, waiting := int32(1), 1; waiting > 0; cost++ {
		bucket := &buckets[int(cost)%len(buckets)]
		for _, cell := range *bucket {
			waiting--
			if costs[cell] != cost {
				continue // a cheaper way was found since
			}
			settled = append(settled, cell)
			w.eachNeighbour(cell, func(next int, step int32) {
				if total := cost + step; float64(total-1) <= limit && (costs[next] == 0 || total < costs[next]) {
					later := &buckets[int(total)%len(buckets)]
					costs[next] = total
					*later = append(*later, next)
					waiting++
				}
			})
		}
		*bucket = (*bucket)[:0]
	}
	return settled
}

// eachNeighbour visits the open neighbours of a cell, without cutting corners.
func (w *walkable) eachNeighbour(cell int, visit func(next int, cost int32)) {
	width := w.terrain.Width()
	x, y := cell%width, cell/width
	for dy := -1; dy <= 1; dy++ {
		for dx := -1; dx <= 1; dx++ {
			switch {
			case dx == 0 && dy == 0 || !w.isOpen(x+dx, y+dy):
			case dx == 0 || dy == 0:
				visit(cell+dy*width+dx, straightCost)
			case w.isOpen(x+dx, y) && w.isOpen(x, y+dy):
				visit(cell+dy*width+dx, diagonalCost)
			}
		}
	}
}
