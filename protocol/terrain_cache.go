package protocol

import (
	"slices"
	"sync/atomic"
	"weak"

	"github.com/squadmate/squadmate/grid"
)

// recentTerrains are the maps that this process last decoded. The bots of a
// fleet are mostly sent the same ones, and comparing rows with a map costs far
// less than making and hashing a copy.
var (
	recentTerrains [8]atomic.Pointer[weak.Pointer[grid.Map]]
	terrainsMade   atomic.Uint64
)

// terrainOf returns the interned map that rows draw.
func terrainOf(rows [][]byte, cellSize float64) (*grid.Map, error) {
	for i := range recentTerrains {
		if recent := recentTerrains[i].Load(); recent != nil {
			if terrain := recent.Value(); terrain != nil && terrain.CellSize() == cellSize && isDrawnBy(terrain, rows) {
				return terrain, nil
			}
		}
	}
	lines := make([]string, len(rows))
	for y, row := range rows {
		lines[y] = validText(string(row))
	}
	terrain, err := grid.FromRows(lines, cellSize)
	if err != nil {
		return nil, err
	}
	terrain = grid.Intern(terrain)
	recentTerrains[terrainsMade.Add(1)%uint64(len(recentTerrains))].Store(new(weak.Make(terrain)))
	return terrain, nil
}

func isDrawnBy(terrain *grid.Map, rows [][]byte) bool {
	if terrain.Height() != len(rows) {
		return false
	}
	cells := make([]grid.Terrain, terrain.Width())
	for y, row := range rows {
		terrain.ReadRow(cells, grid.Cell{Y: y})
		if !slices.EqualFunc(cells, row, func(t grid.Terrain, letter byte) bool { return byte(t) == letter }) {
			return false
		}
	}
	return true
}
