package influence

import (
	"cmp"
	"math"

	"github.com/squadmate/squadmate/grid"
)

const (
	// maxWalk is the most cells from its start that a question looks.
	maxWalk = 64

	// maxBody is the most cells across a body for which there is ever room.
	maxBody = 32

	defaultWithin = 15 // metres

	// exposureUnknown marks a cell whose exposure has not been worked out.
	exposureUnknown = -1
)

// Query says who asks a question of a [Field]. Every answer is a place that the
// body fits and can walk to. A question allocates nothing, and costs tens of
// microseconds: ask when something has changed, not in every tick.
type Query struct {
	From   grid.Vec
	Radius float64 // of the body, in metres; one over 32 cells across fits nowhere
	Within float64 // metres of walking, at most 64 cells; 0 is 15 m
}

// place is somewhere that the asker can walk to.
type place struct {
	pos    grid.Vec
	cell   grid.Cell
	walk   float64 // metres
	window *window
	index  int // in the window
}

// walk calls visit for each place within the query's reach, nearest first,
// until it returns false.
//
// A body counts as the smallest square of whole cells that holds it. If that has
// an even side, its places are corners of cells and not their centres.
func (f *Field) walk(q Query, visit func(place) bool) {
	size := f.terrain.CellSize()
	across := math.Ceil(2*q.Radius/size - 1e-9)
	if !(across <= maxBody) || !f.terrain.Contains(f.terrain.CellAt(q.From)) {
		return
	}
	body := max(int(across), 1)
	var shift grid.Vec
	if body%2 == 0 {
		shift = grid.Vec{X: size / 2, Y: size / 2}
	}
	start := f.terrain.CellAt(q.From.Add(shift))
	limit := int(quantise(cmp.Or(q.Within, defaultWithin)/size*straightStep, maxWalk*straightStep))

	w := windows.Get().(*window)
	defer windows.Put(w)
	toFarthestEdge := max(start.X, start.Y, f.terrain.Width()-start.X, f.terrain.Height()-start.Y)
	w.load(f.terrain, start, min(limit/straightStep, toFarthestEdge)+body/2)
	w.widenWalls(body)
	w.flood(limit)
	w.sortByDistance(limit)
	for d, first := range w.queue.first {
		for at := first; at != 0; at = w.queue.entries[at].next {
			i := int(w.queue.entries[at].cell)
			row := int(uint32(i) / uint32(w.side)) // far quicker in 32 bits
			cell := grid.Cell{X: start.X + i - row*w.side - w.reach - 1, Y: start.Y + row - w.reach - 1}
			p := place{f.terrain.Centre(cell).Sub(shift), cell, float64(d) * size / straightStep, w, i}
			if !w.cells[i].StopsBodies() && !visit(p) {
				return
			}
		}
	}
}

// widenWalls blocks each cell at which a square of body cells a side would overlap a wall.
func (w *window) widenWalls(body int) {
	if body == 1 {
		return
	}
	for line := range w.side {
		w.widenLine(line*w.side, 1, body)
	}
	for line := range w.side {
		w.widenLine(line, w.side, body)
	}
}

// widenLine does so along one row or column. The square at n covers body cells from n-body/2.
func (w *window) widenLine(first, step, body int) {
	lag, open := (body-1)/2, 0
	for n := range w.side {
		open++
		if w.cells[first+n*step].StopsBodies() {
			open = 0
		}
		if open < body && n >= lag {
			w.cells[first+(n-lag)*step] = grid.Solid
		}
	}
}

func (w *window) sortByDistance(limit int) {
	w.queue.reset(limit)
	w.exposure = resize(w.exposure, len(w.distance))
	for i, d := range w.distance {
		if int(d) <= limit {
			w.queue.push(i, int(d))
			w.exposure[i] = exposureUnknown
		}
	}
	w.exposure[w.centre] = 0
}

// exposure returns danger times metres on the least dangerous of the shortest
// walks to p. It is worked out on demand, since few places are candidates.
func (f *Field) exposure(p place) float64 { return float64(f.exposureAt(p.window, p.index, p.cell)) }

func (f *Field) exposureAt(w *window, i int, cell grid.Cell) float32 {
	if w.exposure[i] != exposureUnknown {
		return w.exposure[i]
	}
	perStep := float32(float64(f.Danger(cell)) / Unit * f.terrain.CellSize() / straightStep)
	least := float32(math.MaxFloat32)
	via := func(across, down int, steps uint16) {
		if from := i + across + down*w.side; w.distance[from]+steps == w.distance[i] {
			least = min(least, f.exposureAt(w, from, grid.Cell{X: cell.X + across, Y: cell.Y + down})+perStep*float32(steps))
		}
	}
	for _, across := range [2]int{-1, 1} {
		via(across, 0, straightStep)
		via(0, across, straightStep)
		for _, down := range [2]int{-1, 1} {
			if (w.distance[i+across]|w.distance[i+down*w.side])&blocked == 0 {
				via(across, down, diagonalStep)
			}
		}
	}
	w.exposure[i] = least
	return least
}
