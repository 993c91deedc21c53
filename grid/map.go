// Package grid is the geometry that bots and games share: vectors and angles,
// maps of square cells, lines of sight and the room a round body needs.
//
// Lengths are metres and angles radians. X runs right, Y runs down, and an
// angle is atan2(y, x). Everything outside a map is solid.
package grid

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// MaxSide is the most cells that a map may have along one side.
const MaxSide = 2048

// Cells are stored in square chunks, and those in bands across the map. A fork
// copies only the chunks and the bands that it changes.
const (
	chunkShift = 4
	chunkSide  = 1 << chunkShift
	chunkMask  = chunkSide - 1
)

type (
	chunk [chunkSide * chunkSide]Terrain
	band  [MaxSide / chunkSide]*chunk
)

// blankBand stands for every band that was never written, and its one chunk for
// every such chunk. They never change.
var blankBand = func() *band {
	blank := chunk(slices.Repeat([]Terrain{Empty}, len(chunk{})))
	return (*band)(slices.Repeat([]*chunk{&blank}, len(band{})))
}()

// Cell is a column and a row. Cell (0, 0) has its top left corner at the origin.
type Cell struct{ X, Y int }

// Map is a rectangle of square cells, made by [New] or [FromRows]. Any number of
// goroutines may read a map that nobody changes. To change a map that others
// hold, change a [Map.Fork].
type Map struct {
	width, height int
	cellSize      float64
	bands         []*band                  // the base's own slice until a fork first changes
	base          *Map                     // nil unless this is a fork
	derived       atomic.Pointer[sync.Map] // see Derived; nil until its first use, and again after a change
}

// New returns an empty map of width by height cells, each cellSize metres wide.
// A side has from 1 to [MaxSide] cells.
func New(width, height int, cellSize float64) (*Map, error) {
	if width < 1 || height < 1 || width > MaxSide || height > MaxSide {
		return nil, fmt.Errorf("the map is %d by %d cells; the limit is 1 to %d a side", width, height, MaxSide)
	}
	if !(cellSize > 0) || math.IsInf(cellSize, 0) {
		return nil, fmt.Errorf("the cell size is %v; it must be a number of metres above 0", cellSize)
	}
	bands := slices.Repeat([]*band{blankBand}, (height+chunkMask)>>chunkShift)
	return &Map{width: width, height: height, cellSize: cellSize, bands: bands}, nil
}

// FromRows returns the map that rows of [Terrain] letters draw.
// Errors count rows and columns from 1.
func FromRows(rows []string, cellSize float64) (*Map, error) {
	if len(rows) == 0 {
		return nil, errors.New("the map has no rows")
	}
	m, err := New(len(rows[0]), len(rows), cellSize)
	if err != nil {
		return nil, err
	}
	for y, row := range rows {
		for x, letter := range row {
			if letter >= utf8.RuneSelf || !Terrain(letter).Valid() {
				return nil, fmt.Errorf("row %d, column %d: %q is none of the letters . # ~ ,", y+1, x+1, letter)
			}
			m.Set(Cell{x, y}, Terrain(letter))
		}
		if len(row) != m.width {
			return nil, fmt.Errorf("row %d has %d cells, but the first has %d", y+1, len(row), m.width)
		}
	}
	return m, nil
}

// Width returns the number of columns.
func (m *Map) Width() int { return m.width }

// Height returns the number of rows.
func (m *Map) Height() int { return m.height }

// CellSize returns the side of a cell in metres.
func (m *Map) CellSize() float64 { return m.cellSize }

// Contains reports whether c is on the map.
func (m *Map) Contains(c Cell) bool {
	return uint(c.X) < uint(m.width) && uint(c.Y) < uint(m.height)
}

// At returns what fills c: [Solid] outside the map.
func (m *Map) At(c Cell) Terrain {
	if !m.Contains(c) {
		return Solid
	}
	return m.chunkOf(c)[placeInChunk(c)]
}

// ReadRow fills row with the cells from start rightwards, as [Map.At] would.
func (m *Map) ReadRow(row []Terrain, start Cell) {
	end := start.X + len(row)
	if !m.Contains(start) || end > m.width {
		for i := range row {
			row[i] = Solid
		}
	}
	for c := (Cell{max(start.X, 0), start.Y}); c.X < end && m.Contains(c); {
		run := min(chunkSide-c.X&chunkMask, m.width-c.X)
		c.X += copy(row[c.X-start.X:], m.chunkOf(c)[placeInChunk(c):][:run])
	}
}

// Set fills c with t, which must be [Terrain.Valid], and reports whether that
// changed anything. Cells outside the map never change.
func (m *Map) Set(c Cell, t Terrain) bool {
	if !m.Contains(c) || m.At(c) == t {
		return false
	}
	m.ownChunk(c)[placeInChunk(c)] = t
	if m.derived.Load() != nil {
		m.derived.Store(nil)
	}
	return true
}

// ownChunk returns the chunk that holds c, after copying whatever of it is shared.
func (m *Map) ownChunk(c Cell) *chunk {
	if m.sharesAllChunks() {
		m.bands = slices.Clone(m.bands)
	}
	row, column := c.Y>>chunkShift, c.X>>chunkShift
	inherited := blankBand
	if m.base != nil {
		inherited = m.base.bands[row]
	}
	if m.bands[row] == inherited {
		m.bands[row] = new(*inherited)
	}
	if m.bands[row][column] == inherited[column] {
		m.bands[row][column] = new(*inherited[column])
	}
	return m.bands[row][column]
}

// CellAt returns the cell that holds p. For a point far outside the map it is
// some cell outside the map.
func (m *Map) CellAt(p Vec) Cell {
	p = m.inCells(p)
	return Cell{floor(p.X), floor(p.Y)}
}

// inCells returns p in units of cells.
func (m *Map) inCells(p Vec) Vec {
	if m.cellSize == 1 { // as in most maps, and division is slow
		return p
	}
	return Vec{p.X / m.cellSize, p.Y / m.cellSize}
}

// Centre returns the middle of c.
func (m *Map) Centre(c Cell) Vec {
	return Vec{(float64(c.X) + 0.5) * m.cellSize, (float64(c.Y) + 0.5) * m.cellSize}
}

// Rows returns the map as text, one string of letters a row.
func (m *Map) Rows() []string {
	rows, letters := make([]string, m.height), make([]byte, m.width)
	for y := range rows {
		for x := range letters {
			letters[x] = byte(m.At(Cell{x, y}))
		}
		rows[y] = string(letters)
	}
	return rows
}

// chunkOf takes a cell on the map. The mask only saves a bounds check.
func (m *Map) chunkOf(c Cell) *chunk {
	return m.bands[c.Y>>chunkShift][c.X>>chunkShift&(len(band{})-1)]
}

func placeInChunk(c Cell) uint8 { return uint8(c.Y<<chunkShift | c.X&chunkMask) }

// floor rounds down to a cell index that cannot overflow. NaN is outside every map.
func floor(x float64) int {
	const far = 1 << 20
	switch {
	case x >= far:
		return far
	case x >= 0:
		return int(x)
	case x > -far:
		return int(math.Floor(x))
	}
	return -far
}
