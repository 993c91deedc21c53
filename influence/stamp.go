package influence

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// stampKey names a stamp: the shares, from 0 to [fullShare], that one source gives
// the square of cells round it, row by row.
type stampKey struct {
	x, y int16
	shape
}

func (k stampKey) centre() grid.Cell { return grid.Cell{X: int(k.x), Y: int(k.y)} }

// area returns the number of cells in the stamp.
func (k stampKey) area() int {
	side := 2*k.reach() + 1
	return side * side
}

func (k stampKey) box() box {
	reach := int16(k.reach())
	return box{k.x - reach, k.y - reach, k.x + reach + 1, k.y + reach + 1}
}

// box is a rectangle of cells without its right and bottom edges.
type box struct{ left, top, right, bottom int16 }

func (b box) holds(c grid.Cell) bool {
	return uint(c.X-int(b.left)) < uint(b.right-b.left) && uint(c.Y-int(b.top)) < uint(b.bottom-b.top)
}

func (b box) empty() bool { return b.left >= b.right || b.top >= b.bottom }

func (b box) overlap(o box) box {
	return box{max(b.left, o.left), max(b.top, o.top), min(b.right, o.right), min(b.bottom, o.bottom)}
}

func (b box) union(o box) box {
	if b.empty() {
		return o
	}
	return box{min(b.left, o.left), min(b.top, o.top), max(b.right, o.right), max(b.bottom, o.bottom)}
}

// drawStamp computes a stamp into the memory of reused.
func drawStamp(reused []uint8, terrain *grid.Map, key stampKey) []uint8 {
	w := windows.Get().(*window)
	defer windows.Put(w)
	w.load(terrain, key.centre(), key.reach())
	w.cells[w.centre] = grid.Empty // a turret may be mounted on a wall
	w.flood(int(key.radius))

	beyond := key.radius + 1
	shares := resize(w.shares, int(beyond)+1)
	for d := range int(beyond) {
		shares[d] = key.share(d)
	}
	shares[beyond], w.shares = 0, shares

	stamp, side := resize(reused, key.area()), w.side-2
	for y := range side {
		row := stamp[y*side:][:side]
		for x, d := range w.distance[(y+1)*w.side+1:][:side] {
			row[x] = shares[min(d, beyond)]
		}
	}
	if key.shot > 0 {
		markShots(stamp, w, key.shape)
	}
	return stamp
}

// Slopes are ratios of numbers below 256, so two that differ do so by far more than these.
const (
	slopeTolerance = 1e-10
	pinchWidth     = 1e-7
)

// octant casts shadows over an eighth of a stamp. Its cells are at a depth from
// the centre and an offset, from 0 to the depth, to one side.
type octant struct {
	*window
	shape
	stamp                     []uint8
	ahead, aside              int // index steps in the window
	stampAhead, stampSideways int // and in the stamp
}

// markShots raises the cells in range to which [grid.Map.ClearShot] holds, centre to centre.
func markShots(stamp []uint8, w *window, s shape) {
	for _, ahead := range [4]grid.Cell{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		for _, aside := range [2]grid.Cell{{X: ahead.Y, Y: ahead.X}, {X: -ahead.Y, Y: -ahead.X}} {
			o := octant{
				window: w, shape: s, stamp: stamp,
				ahead: ahead.X + ahead.Y*w.side, stampAhead: ahead.X + ahead.Y*(w.side-2),
				aside: aside.X + aside.Y*w.side, stampSideways: aside.X + aside.Y*(w.side-2),
			}
			o.scan(1, 0, 1)
		}
	}
}

func (o *octant) solid(depth, offset int) bool {
	return o.cells[o.centre+depth*o.ahead+offset*o.aside] == grid.Solid
}

// scan marks, from depth outwards, what lies between two slopes, both included.
func (o *octant) scan(depth int, low, high float64) {
	for ; (depth-1)*straightStep <= int(o.shot) && low <= high+slopeTolerance; depth++ {
		d := float64(depth)
		o.mark(depth, int(math.Ceil(low*d-slopeTolerance)), int(high*d+slopeTolerance))
		for offset := int(low * (d - 0.5)); offset <= min(int(high*(d+0.5)+0.5), depth); offset++ {
			if !o.solid(depth, offset) {
				continue
			}
			from := (float64(offset) - 0.5) / (d + 0.5)
			to := (float64(offset) + 0.5) / (d - 0.5)
			if o.solid(depth-1, offset+1) {
				to += pinchWidth // no shot passes where two solid cells touch at a corner
			}
			if low <= from+slopeTolerance {
				o.scan(depth+1, low, min(from, high))
			}
			low = max(low, to)
		}
	}
}

func (o *octant) mark(depth, first, last int) {
	if last == depth && o.solid(depth-1, depth) && o.solid(depth, depth-1) {
		last--
	}
	gap := (depth - 1) * straightStep
	room := int(o.shot)*int(o.shot) - gap*gap
	for offset := first; offset <= last; offset++ {
		if gap := max(offset-1, 0) * straightStep; gap*gap > room {
			return
		}
		if !o.solid(depth, offset) {
			share := &o.stamp[len(o.stamp)/2+depth*o.stampAhead+offset*o.stampSideways]
			*share = max(*share, o.shotShare)
		}
	}
}
