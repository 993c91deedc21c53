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
