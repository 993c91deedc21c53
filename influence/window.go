package influence

import (
	"slices"
	"sync"

	"github.com/squadmate/squadmate/grid"
)

// Walking distances are whole steps: these many to the next cell.
const (
	straightStep = 5
	diagonalStep = 7
)

// Markers in place of a distance. Only blocked has its bit set.
const (
	unreached = 0x3fff
	blocked   = 0x4000
)

// window is scratch memory for work on the square of cells round a centre. It
// has a border one cell wide, so that no neighbour needs a bounds check.
type window struct {
	reach, side, centre int // cells from the centre to the edge; in a row; the centre's index
	cells               []grid.Terrain
	distance            []uint16
	shadowed            []int32 // cells to which no walk is as short as in the open
	queue               buckets
	shares              []uint8
	exposure            []float32
}

var windows = sync.Pool{New: func() any { return new(window) }}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// load copies the cells within reach of centre, and their border.
func (w *window) load(terrain *grid.Map, centre grid.Cell, reach int) {
	w.reach = reach
	w.side = 2*reach + 3
	w.centre = (reach + 1) * (w.side + 1)
	w.cells = resize(w.cells, w.side*w.side)
	for y := range w.side {
		terrain.ReadRow(w.cells[y*w.side:(y+1)*w.side], grid.Cell{X: centre.X - reach - 1, Y: centre.Y - reach - 1 + y})
	}
}

// flood finds the walking distance from the centre, which counts as open, to
// each cell: eight directions, no corner cut. Distances above limit are only
// known to be above it.
//
// One sweep outwards settles every cell that is as near as it would be in the
// open, which is most. Dijkstra's search then runs only in the shadow of walls.
func (w *window) flood(limit int) {
	w.distance = resize(w.distance, len(w.cells))
	for i := range w.side {
		w.distance[i], w.distance[len(w.distance)-1-i] = blocked, blocked
		w.distance[i*w.side], w.distance[(i+1)*w.side-1] = blocked, blocked
	}
	w.shadowed = w.shadowed[:0]
	w.distance[w.centre] = 0
	for _, step := range [4]int{1, -1, w.side, -w.side} {
		w.sweepAxis(step, limit)
	}
	for _, down := range [2]int{w.side, -w.side} {
		w.sweepQuarter(1, down, limit)
		w.sweepQuarter(-1, down, limit)
	}
	if len(w.shadowed) > 0 {
		w.searchShadow(limit)
	}
}

func (w *window) sweepAxis(step, limit int) {
	open := true
	for n, i := 1, w.centre+step; n <= w.reach; n, i = n+1, i+step {
		switch {
		case w.cells[i].StopsBodies():
			w.distance[i], open = blocked, false
		case open:
			w.distance[i] = uint16(n * straightStep)
		default:
			w.distance[i] = unreached
			if n*straightStep <= limit {
				w.shadowed = append(w.shadowed, int32(i))
			}
		}
	}
}

// sweepQuarter finds the shortest walks that only ever lead away from the centre.
func (w *window) sweepQuarter(across, down, limit int) {
	cells, distance := w.cells, w.distance[:len(w.cells)]
	for y := 1; y <= w.reach; y++ {
		i := w.centre + y*down
		beside, behind := int(distance[i]), int(distance[i-down])
		for x := 1; x <= w.reach; x++ {
			i += across
			above, here := int(distance[i-down]), blocked
			if !cells[i].StopsBodies() {
				here = behind + diagonalStep
				inOpen := straightStep*max(x, y) + (diagonalStep-straightStep)*min(x, y)
				if here != inOpen || (beside|above)&blocked != 0 {
					here = stepFrom(beside, above, behind)
					if here != inOpen && inOpen <= limit {
						w.shadowed = append(w.shadowed, int32(i))
					}
				}
			}
			distance[i] = uint16(here)
			beside = here
			behind = above
		}
	}
}

// stepFrom returns the distance of a cell by way of two neighbours and the one between them.
func stepFrom(a, b, between int) int {
	if (a|b)&blocked != 0 {
		return min(a+straightStep, b+straightStep, unreached)
	}
	return min(a+straightStep, b+straightStep, between+diagonalStep, unreached)
}

func (w *window) searchShadow(limit int) {
	distance, side := w.distance, w.side
	w.queue.reset(limit)
	for _, cell := range w.shadowed {
		i := int(cell)
		left := int(distance[i-1])
		right := int(distance[i+1])
		up := int(distance[i-side])
		down := int(distance[i+side])
		best := min(
			stepFrom(left, up, int(distance[i-side-1])), stepFrom(right, up, int(distance[i-side+1])),
			stepFrom(left, down, int(distance[i+side-1])), stepFrom(right, down, int(distance[i+side+1])))
		if best <= limit {
			w.offer(i, best)
		}
	}
	for d := 0; d+straightStep <= limit; d++ {
		for at := w.queue.first[d]; at != 0; at = w.queue.entries[at].next {
			if i := int(w.queue.entries[at].cell); int(distance[i]) == d {
				w.spread(i, d, limit)
			}
		}
	}
}

func (w *window) spread(i, d, limit int) {
	for _, across := range [2]int{-1, 1} {
		w.offer(i+across, d+straightStep)
		w.offer(i+across*w.side, d+straightStep)
		if w.distance[i+across] == blocked || d+diagonalStep > limit {
			continue
		}
		if w.distance[i-w.side] != blocked {
			w.offer(i+across-w.side, d+diagonalStep)
		}
		if w.distance[i+w.side] != blocked {
			w.offer(i+across+w.side, d+diagonalStep)
		}
	}
}

func (w *window) offer(i, d int) {
	if d < int(w.distance[i]&^blocked) {
		w.distance[i] = uint16(d)
		w.queue.push(i, d)
	}
}

// buckets lists cells by distance. Entry 0 ends a list.
type buckets struct {
	first   []int32
	entries []bucketEntry
}

type bucketEntry struct{ cell, next int32 }

func (b *buckets) reset(limit int) {
	b.first = resize(b.first, limit+1)
	b.entries = resize(b.entries, 1)
	clear(b.first)
}

func (b *buckets) push(cell, distance int) {
	b.entries = append(b.entries, bucketEntry{int32(cell), b.first[distance]})
	b.first[distance] = int32(len(b.entries) - 1)
}
