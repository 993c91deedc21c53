package protocol

import (
	"cmp"

	"github.com/squadmate/squadmate/grid"
)

// readTerrain only keeps the rows. The terrain is made when the map's size is known too.
func readTerrain(r *reader, _ **grid.Map) *FormatError {
	return readList(r, &r.mapRows, func(r *reader, row *[]byte) (err *FormatError) {
		*row, err = r.bytes()
		if len(*row) > grid.MaxSide {
			return tooManyBytes(len(*row), grid.MaxSide)
		}
		return err
	})
}

func (m *WorldMap) afterRead(r *reader) *FormatError {
	rows := r.mapRows
	r.mapRows = nil
	if len(rows) == 0 {
		return nil
	}
	if err := m.checkRows(len(rows), func(y int) int { return len(rows[y]) }); err != nil {
		return err
	}
	terrain, err := terrainOf(rows, m.Cell)
	if err != nil {
		return problem("is not a map: %v", err).under("rows")
	}
	m.Terrain = terrain
	return nil
}

// checkTerrain has nothing to do: a grid.Map is always valid.
func checkTerrain(*checker, **grid.Map) *FormatError { return nil }

func (m *WorldMap) validate() *FormatError {
	if m.Terrain == nil {
		return nil
	}
	if cell := cmp.Or(m.Cell, 1); cell != m.Terrain.CellSize() {
		return problem("is %v, but the terrain's cells are %v", cell, m.Terrain.CellSize()).under("cell")
	}
	return m.checkRows(m.Terrain.Height(), func(int) int { return m.Terrain.Width() })
}

func (m *WorldMap) checkRows(count int, width func(y int) int) *FormatError {
	if count != m.Height {
		return problem("has %d rows, but the height is %d", count, m.Height).under("rows")
	}
	for y := range count {
		if width(y) != m.Width {
			return problem("has %d bytes, but the width is %d", width(y), m.Width).at(y).under("rows")
		}
	}
	return nil
}

func writeTerrain(w *writer, terrain **grid.Map) {
	rows := (*terrain).Rows()
	writeList(w, &rows, writeWord)
}
