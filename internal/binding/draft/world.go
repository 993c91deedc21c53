package draft

import (
	"fmt"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// seenPlaces returns everywhere that a player was.
func (s *study) seenPlaces() []grid.Vec {
	var places []grid.Vec
	for _, t := range s.players.tracks {
		places = append(places, mapped(t.points, func(p point) grid.Vec { return p.at })...)
	}
	return places
}

func (s *study) writeWorld() []line {
	places := s.seenPlaces()
	coordinates := slices.Concat(mapped(places, ways[0].Dot), mapped(places, ways[1].Dot))
	least, most := slices.Min(coordinates), slices.Max(coordinates)
	centred := least < -2*s.metre
	var lines []line
	var size [2]float64
	for i, extent := range []string{"width", "height"} {
		needed, overall := slices.Max(mapped(places, ways[i].Dot)), most
		if centred {
			needed, overall = 2*max(needed, slices.Max(mapped(places, ways[i+2].Dot))), 2*max(most, -least)
		}
		stated, from := s.statedSize(needed-s.metre, overall-s.metre, []func(string) bool{widthWords, heightWords}[i])
		if from == nil {
			stated, from = s.statedSize(overall-s.metre, math.Inf(1), sideWords)
		}
		evidence := fmt.Sprintf("as %s says", from)
		// Bodies keep their radius from both edges, and programmers choose round numbers.
		switch between := least + most; {
		case from != nil:
			size[i] = stated
		case !centred && least < 1.5*s.metre && math.Abs(between-roundedTo(between, 2)) < between/2000:
			size[i], evidence = roundedTo(between, 2), "players reached both edges"
		default:
			size[i] = roundedTo(max(2*overall, 20*s.metre), 2)
			evidence = fmt.Sprintf(gapMark+"a guess; players were seen from %v to %v", rounded(least), rounded(most))
		}
		lines = append(lines, entry(extent, size[i]).because("%s", evidence))
		if centred {
			lines = append(lines, entry([]string{"x", "y"}[i], -size[i]/2).because("some positions were negative"))
		}
	}
	const maxCells = 2000 // a side
	if side := max(size[0], size[1]); side > maxCells*s.metre {
		lines = append(lines, entry("cell", rounded(side/maxCells)).because("a map has at most 2,048 cells a side"))
	}
	obstacles := slices.Concat(s.writeTiles(places, size[0]), s.writeWalls(places))
	if obstacles == nil {
		obstacles = []line{gap("no message had walls; if there are any, give BOT_MAP, or the bots learn them by walking into them")}
	}
	return section("world", append(lines, obstacles...)...)
}

// statedSize returns a large enough number that never changes, and is called a
// size or else stands in a list that came once; and its table, or nil.
func (s *study) statedSize(least, leastUnnamed float64, called func(string) bool) (size float64, from *table) {
	top := 0.0
	for _, t := range filter(s.received, func(t *table) bool { return !t.isCollection() }) {
		for _, field := range t.fields {
			values := distinct(filter(t.values(field), isNumber))
			if len(values) != 1 || values[0].(float64) < max(least, 4*s.metre) || s.players.isID(values[0]) || notWorldWords(field.from("")) {
				continue
			}
			value := values[0].(float64)
			unnamed := field.name() == "" && len(t.rows) == 1 && value >= leastUnnamed && value < 5*leastUnnamed && math.Mod(value, 10) == 0
			if score := 2*weight(called(field.name())) + weight(unnamed); score > top && value < 1e5*s.metre {
				size, from, top = value, t, score
			}
		}
	}
	return size, from
}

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
