package draft

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// writeWalls takes the collections of rectangles or circles that never change, and that players kept out of.
func (s *study) writeWalls(places []grid.Vec) []line {
	var groups []line
	for _, t := range filter(s.received, func(t *table) bool { return t.isCollection() && !s.players.covers(t) && len(t.rows) > 0 }) {
		pairs := t.pairsOf()
		width, height, radius := t.fieldCalled(widthWords), t.fieldCalled(heightWords), t.fieldCalled(sizeWords)
		rows := filter(t.rows, func(r row) bool { return r.message == t.rows[0].message })
		fixed := len(t.rows) == len(rows)*count(t.kind.values(t.at), isContainer)
		if len(pairs) == 0 || !fixed || height == nil && (radius == nil || !wallWords(t.name())) || height != nil && width == nil {
			continue
		}
		place := pairs[0]
		collection := s.kept(t.kind, t.at, "walls"+ordinal(len(groups)), "shapes that never change")
		field := func(at path) string { return t.expression(at, collection) }
		x, y := field(place.x), field(place.y)
		var shape object
		if height == nil {
			shape = object{{"radius", expr(field(radius))}}
		} else {
			shape = object{{"width", expr(field(width))}, {"height", expr(field(height))}}
			if size := (axes{width, height}); intrusions(rows, place, size, 0.5, places) < intrusions(rows, place, size, 0, places) {
				x, y = x+" - "+field(width)+" / 2", y+" - "+field(height)+" / 2"
			}
		}
		groups = append(groups, item(append(object{{"from", expr(collection)}, {"x", expr(x)}, {"y", expr(y)}}, shape...)))
	}
	return section("walls", groups...)
}

// ordinal returns what makes the name of the next of some things differ.
func ordinal(before int) string {
	if before == 0 {
		return ""
	}
	return literal(before + 1)
}

// intrusions counts the places within rectangles, whose position lies a share of their size from their least corner.
func intrusions(rows []row, position, size axes, anchor float64, places []grid.Vec) (total int) {
	for _, r := range rows {
		at, _ := position.in(r.value)
		extent, _ := size.in(r.value)
		total += count(places, func(place grid.Vec) bool {
			within := place.Sub(at).Add(extent.Scale(anchor))
			return within.X > 0 && within.Y > 0 && within.X < extent.X && within.Y < extent.Y
		})
	}
	return total
}

// tiling is a reading of a list of lists, or of texts, as a map.
type tiling struct {
	kind    *kind
	at      path
	rows    [][]any
	size    float64
	columns bool
}

// under returns the tile at a place, or nil.
func (t tiling) under(place grid.Vec) any {
	row, column := math.Floor(place.Y/t.size), math.Floor(place.X/t.size)
	if t.columns {
		row, column = column, row
	}
	if row < 0 || column < 0 || row >= float64(len(t.rows)) || column >= float64(len(t.rows[0])) {
		return nil
	}
	return t.rows[int(row)][int(column)]
}

// writeTiles takes the reading of a grid by which players stood most on one kind of tile.
func (s *study) writeTiles(places []grid.Vec, worldWidth float64) []line {
	var tilings []tiling
	for _, k := range filter(s.kinds, func(k *kind) bool { return !k.sent }) {
		var sizes []float64
		eachLeaf(k.messages[0].args, nil, func(at path, leaf any) {
			if size, ok := leaf.(float64); ok && size > 0 && tileWords(at.name()) {
				sizes = append(sizes, size)
			}
		})
		eachGrid(k.messages[0].args, nil, func(at path, rows [][]any) {
			for _, size := range append(slices.Clone(sizes), worldWidth/float64(len(rows[0])), worldWidth/float64(len(rows)), 1) {
				tilings = append(tilings, tiling{k, at, rows, size, false}, tiling{k, at, rows, size, true})
			}
		})
	}
	floorOf := func(t tiling) any { return commonest(mapped(places, t.under)) }
	found, fit := best(tilings, 0.98, func(t tiling) float64 {
		floor := floorOf(t)
		return share(places, func(place grid.Vec) bool { return floor != nil && t.under(place) == floor })
	})
	if fit == 0 {
		return nil
	}
	from := s.kept(found.kind, found.at, "tiles", "a grid")
	tiles := object{{"from", expr(from)}, {"size", found.size}, {"solid", expr("it != " + literal(floorOf(found)))}}.unless(!found.columns, "columns", true)
	return []line{entry("tiles", tiles).because("players stood on one kind of tile %s of the time", percent(fit))}
}

// eachGrid visits the lists that hold at least 8 equally long rows of a few scalars.
func eachGrid(value any, at path, visit func(at path, rows [][]any)) {
	const smallest = 8
	list, _ := value.([]any)
	rows := mapped(list, func(row any) []any {
		if text, ok := row.(string); ok {
			return mapped([]rune(text), func(tile rune) any { return string(tile) })
		}
		tiles, _ := row.([]any)
		return tiles
	})
	regular := all(rows, func(row []any) bool { return len(row) == len(rows[0]) && !slices.ContainsFunc(row, isContainer) })
	if regular && min(len(rows), len(rows[0])) >= smallest && len(distinct(slices.Concat(rows...))) <= maxChoices {
		visit(at, rows)
		return
	}
	for _, step := range stepsInto([]any{value}) {
		eachGrid(path{step}.in(value), at.with(step), visit)
	}
}
