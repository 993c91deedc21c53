package grid

import (
	"iter"
	"math"
)

// cornerTolerance is how near, as a share of its length, a line must pass a
// corner to count as going through it.
const cornerTolerance = 1e-12

// Sees reports whether a line of sight joins a and b. It is symmetric. No line
// passes between two cells that stop it and touch at a corner.
func (m *Map) Sees(a, b Vec) bool { return m.lineIsFree(a, b, Foliage) }

// ClearShot reports whether no solid cell lies between a and b. It is symmetric.
func (m *Map) ClearShot(a, b Vec) bool { return m.lineIsFree(a, b, Solid) }

// lineIsFree reports whether the line is free of solid cells and, between its
// ends, of cells filled with screen.
func (m *Map) lineIsFree(a, b Vec, screen Terrain) bool {
	if b.X < a.X || b.X == a.X && b.Y < a.Y {
		a, b = b, a // one direction for both callers, so rounding cannot favour either
	}
	a, b = m.inCells(a), m.inCells(b)
	c, last := Cell{floor(a.X), floor(a.Y)}, Cell{floor(b.X), floor(b.Y)}
	if m.At(c) == Solid || m.At(last) == Solid {
		return false
	}
	stops := func(c Cell) bool { // both ends are on the map, and so is all between
		t := m.chunkOf(c)[placeInChunk(c)]
		return t == Solid || t == screen
	}
	// Sight is the hottest loop of a bot, so this is [walker.step] in whole numbers,
	// which need no division, and no branch to choose between the axes.
	const unit = 1 << 50 // small enough for twice [MaxSide]
	down, toRow := 1, float64(c.Y+1)-a.Y
	if b.Y < a.Y {
		down, toRow = -1, a.Y-float64(c.Y)
	}
	run, rise := (b.X-a.X)*unit, math.Abs(b.Y-a.Y)*unit
	perColumn, perRow := int64(rise), int64(run)
	lead := int64(toRow*run - (float64(c.X+1)-a.X)*rise) // of the next column over the next row
	tolerance := int64(cornerTolerance / unit * run * rise)
	for c.X != last.X && c.Y != last.Y {
		switch {
		case uint64(lead+tolerance) > uint64(2*tolerance):
			toNextRow := lead >> 63 // all ones or none
			c.X += 1 + int(toNextRow)
			c.Y += down & int(toNextRow)
			lead += (perRow+perColumn)&toNextRow - perColumn
		case stops(Cell{c.X + 1, c.Y}) && stops(Cell{c.X, c.Y + down}):
			return false
		default:
			c = Cell{c.X + 1, c.Y + down}
			lead += perRow - perColumn
		}
		if stops(c) {
			return c == last
		}
	}
	step := Cell{X: 1}
	if c.X == last.X {
		step = Cell{Y: down}
	}
	for c != last {
		c = Cell{c.X + step.X, c.Y + step.Y}
		if stops(c) {
			return c == last
		}
	}
	return true
}

// Cast follows the line from a to b as far as the first cell for which stops
// holds, and returns the distance to that cell and what fills it. If nothing
// stops the line it returns the whole distance and 0. The map's edge always does.
func (m *Map) Cast(a, b Vec, stops func(Terrain) bool) (float64, Terrain) {
	w, length := m.walk(a, b), a.Dist(b)
	for share := 0.0; ; {
		if t := m.At(w.cell); stops(t) || !m.Contains(w.cell) {
			return share * length, t
		}
		if w.cell == w.last {
			return length, 0
		}
		from, corner := w.cell, false
		share, corner = w.step()
		if t := m.At(Cell{w.cell.X, from.Y}); corner && stops(t) && stops(m.At(Cell{from.X, w.cell.Y})) {
			return share * length, t
		}
	}
}

// Line yields, in order, the cells that the line from a to b crosses, as far
// as it stays on the map. A cell touched only at a corner is left out.
func (m *Map) Line(a, b Vec) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for w := m.walk(a, b); m.Contains(w.cell) && yield(w.cell) && w.cell != w.last; {
			w.step()
		}
	}
}

// walker visits the cells of a segment (Amanatides and Woo's traversal).
type walker struct {
	cell, last, sign Cell
	next, stride     Vec // shares of the segment: to the next border, and between borders
}

func (m *Map) walk(a, b Vec) walker {
	a, b = m.inCells(a), m.inCells(b)
	w := walker{cell: Cell{floor(a.X), floor(a.Y)}, last: Cell{floor(b.X), floor(b.Y)}}
	w.sign.X, w.next.X, w.stride.X = borders(a.X, b.X, w.cell.X)
	w.sign.Y, w.next.Y, w.stride.Y = borders(a.Y, b.Y, w.cell.Y)
	return w
}

// borders describes where a segment crosses cell borders along one axis.
func borders(from, to float64, cell int) (sign int, first, stride float64) {
	switch {
	case to > from:
		stride = 1 / (to - from)
		return 1, (float64(cell+1) - from) * stride, stride
	case to < from:
		stride = 1 / (from - to)
		return -1, (from - float64(cell)) * stride, stride
	}
	return 1, math.Inf(1), 0
}

// step enters the next cell. It returns the share of the segment behind it,
// and whether it went diagonally through a corner.
func (w *walker) step() (share float64, corner bool) {
	across, down := w.cell.X != w.last.X, w.cell.Y != w.last.Y
	if across && down {
		across = !(w.next.X > w.next.Y+cornerTolerance)
		down = !(w.next.Y > w.next.X+cornerTolerance)
	}
	if across {
		share = w.next.X
		w.cell.X += w.sign.X
		w.next.X += w.stride.X
	}
	if down {
		share = w.next.Y
		w.cell.Y += w.sign.Y
		w.next.Y += w.stride.Y
	}
	return share, across && down
}
