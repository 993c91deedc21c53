package mapfile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// movingAILetters are ground (. G), swamp (S), out of bounds (@ O), trees (T) and water (W).
var movingAILetters = legend{
	{key: ".", terrain: grid.Empty}, {key: "G", terrain: grid.Empty}, {key: "S", terrain: grid.Empty},
	{key: "@", terrain: grid.Solid}, {key: "O", terrain: grid.Solid}, {key: "T", terrain: grid.Solid},
	{key: "W", terrain: grid.Low},
}

func readMovingAI(file textfile.File, desc *description) (*Map, error) {
	width, height, rows, err := readMovingAIHeader(file)
	if err != nil {
		return nil, err
	}
	d, err := splitRows(file, rows)
	switch {
	case err != nil:
		return nil, err
	case d.width != width:
		return nil, d.rows[0].at.Errorf("the row has %d cells, but the header says width %d", d.width, width)
	case len(d.rows) != height:
		return nil, d.rows[min(height, len(d.rows)-1)].at.Errorf("the map has %d rows, but the header says height %d", len(d.rows), height)
	}
	return d.toMap(slices.Concat(movingAILetters, desc.Tiles), desc.placement)
}

// readMovingAIHeader returns the size and the text after the line "map".
func readMovingAIHeader(file textfile.File) (width, height int, rows string, err error) {
	sides := map[string]int{}
	at := textfile.Pos{File: file.Path}
	rows = file.Text
	for line := range strings.Lines(file.Text) {
		at.Line++
		rows = rows[len(line):]
		words := strings.Fields(strings.ToLower(line[:min(len(line), 100)]))
		switch {
		case len(words) == 0, len(words) == 2 && words[0] == "type" && words[1] != "hex":
		case len(words) == 2 && words[0] == "type":
			return 0, 0, "", at.Errorf("hexagonal maps are not supported; cells must be square")
		case len(words) == 2 && (words[0] == "width" || words[0] == "height"):
			side, err := strconv.Atoi(words[1])
			if err != nil || side < 1 || side > grid.MaxSide {
				return 0, 0, "", at.Errorf("the %s is %s; it must be a whole number from 1 to the limit of %d", words[0], textfile.Quote(words[1]), grid.MaxSide)
			}
			sides[words[0]] = side
		case len(words) == 1 && words[0] == "map" && len(sides) == 2:
			return sides["width"], sides["height"], rows, nil
		default:
			return 0, 0, "", at.Errorf(`a Moving AI header has the lines "type", "height", "width" and then "map"; %s does not fit`,
				textfile.Quote(strings.TrimSpace(line)))
		}
	}
	return 0, 0, "", at.Errorf(`the file ends before the line "map"`)
}
