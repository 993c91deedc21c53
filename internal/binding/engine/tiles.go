package engine

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/formula"
)

// tileMap is the game's tiles as it sent them. A line is a row, or with
// "columns" a column; it is a list, or text with a character for each tile.
type tileMap struct {
	source       any // the lines, or all the tiles in one
	flat         bool
	lineLength   int
	across, down int
	size         float64 // game units
}

// readTiles measures the tiles. It is quick enough for every tick.
func (s *Session) readTiles(spec *file.Tiles) tileMap {
	e := &s.eval
	t := tileMap{source: e.valueIfPresent(spec.From), flat: spec.Across != nil, size: e.numberOrZero(spec.Size)}
	lines := formula.Len(t.source)
	if t.flat {
		t.across = int(min(max(e.numberOrZero(spec.Across), 0), float64(lines)))
		t.down = lines / max(t.across, 1)
		t.lineLength = t.across
		if spec.Columns {
			t.lineLength = t.down
		}
		return t
	}
	for _, first := range formula.Items(t.source) {
		if _, isNumber := formula.Number(first); isNumber {
			e.fail(spec.From, spec.From.Errorf(`this is one list of numbers, so "tiles" also needs "across": how many make a row`))
		}
		t.lineLength = formula.Len(first)
		break
	}
	t.across, t.down = t.lineLength, lines
	if spec.Columns {
		t.across, t.down = t.down, t.across
	}
	return t
}

// each visits every tile with its line and its position in that line.
func (t *tileMap) each(visit func(line, position int, tile any)) {
	if t.flat {
		eachTile(t.source, func(i int, tile any) { visit(i/t.lineLength, i%t.lineLength, tile) })
		return
	}
	for key, line := range formula.Items(t.source) {
		eachTile(line, func(i int, tile any) { visit(key.Index, i, tile) })
	}
}

func eachTile(line any, visit func(position int, tile any)) {
	if text, isText := line.(string); isText {
		for i, char := range []rune(text) {
			visit(i, string(char))
		}
		return
	}
	for key, tile := range formula.Items(line) {
		visit(key.Index, tile)
	}
}

// drawTiles puts the first tile at origin, the world's least coordinates.
func (s *Session) drawTiles(terrain *grid.Map, origin grid.Vec) {
	spec := s.binding.World.Tiles
	tiles := s.readTiles(spec)
	tiles.each(func(row, column int, tile any) {
		if spec.Columns {
			row, column = column, row
		}
		if fill := s.terrainOf(spec, tile); fill != grid.Empty {
			least := origin.Add(grid.Vec{X: float64(column), Y: float64(row)}.Scale(tiles.size))
			most := least.Add(grid.Vec{X: tiles.size, Y: tiles.size})
			fillRectangle(terrain, s.coordinates.pointIn(least), s.coordinates.pointIn(most), fill)
		}
	})
}

func (s *Session) terrainOf(spec *file.Tiles, tile any) grid.Terrain {
	e := &s.eval
	e.Set("it", tile)
	switch {
	case e.truth(spec.Low, false):
		return grid.Low
	case e.truth(spec.Foliage, false):
		return grid.Foliage
	case e.truth(spec.Solid, !isBlank(tile)):
		return grid.Solid
	}
	return grid.Empty
}

// isBlank reports whether games usually mean an empty place by a tile.
func isBlank(tile any) bool {
	return tile == 0.0 || tile == false || tile == "0" || tile == "." || tile == " " || tile == ""
}
