package mapfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// textHeader is the YAML above a text map's "map:" line.
type textHeader struct {
	placement
	Legend legend
}

func readText(file textfile.File, desc *description) (*Map, error) {
	var header textHeader
	above, rows, hasHeader := splitAtGrid(file.Text)
	if hasHeader {
		root, err := yamlfile.Parse(file.Path, above)
		if err == nil && !root.IsNull() {
			err = decodeVersioned(root, &header)
		}
		if err != nil {
			return nil, err
		}
	} else {
		rows = withoutComments(file.Text)
		if first, _, _ := strings.Cut(rows, "\n"); strings.Contains(first, ":") {
			return nil, textfile.PosAt(file.Path, file.Text, len(file.Text)-len(rows)).
				Errorf(`this looks like a header, but no line "map:" comes between it and the grid`)
		}
	}
	var letters legend
	for _, terrain := range terrains {
		letters = append(letters, legendEntry{key: terrain.String(), terrain: terrain})
	}
	letterGrid, err := splitRows(file, rows)
	if err != nil {
		return nil, err
	}
	m, err := letterGrid.toMap(slices.Concat(letters, header.Legend, desc.Tiles), header.overriddenBy(desc))
	if err != nil {
		return nil, err
	}
	moveListed(header.Objects, header.Origin.vec(), m.Origin, m.Terrain.CellSize()/cmp.Or(header.CellSize, 1))
	return m, m.addListed(header.Objects)
}

// splitAtGrid returns the text above and below the line "map:", which may end
// in YAML's "|" or a comment.
func splitAtGrid(text string) (above, below string, found bool) {
	start := 0
	for line := range strings.Lines(text[:min(len(text), yamlfile.MaxBytes)]) {
		if rest, isKey := strings.CutPrefix(line, "map:"); isKey {
			rest, _, _ = strings.Cut(rest, " #")
			return text[:start], text[start+len(line):], strings.Trim(rest, "|- \t\n") == ""
		}
		start += len(line)
	}
	return "", "", false
}

// startsWithRow tells a grid from a file name or another key on the line after "map:".
func startsWithRow(text string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return first != "" && !fileNameOrKey.MatchString(first)
}

var fileNameOrKey = regexp.MustCompile(`^\w+: |\w\.[A-Za-z]{3,4}["']?\s*$|^# \w`)

// withoutComments drops the blank lines and "# comments" above a bare grid.
// No row can look like a comment, since rows hold no spaces.
func withoutComments(text string) string {
	for line := range strings.Lines(text) {
		if content := strings.TrimSpace(line); content != "" && (!strings.HasPrefix(content, "# ") || strings.Trim(content, ".#~, ") == "") {
			break
		}
		text = text[len(line):]
	}
	return text
}

// letterGrid is a rectangle of characters in a file.
type letterGrid struct {
	rows  []letterRow
	width int
}

type letterRow struct {
	at      textfile.Pos // of the first letter
	letters string
}

// splitRows returns the rows in tail, the end of file's text. Blank lines
// around the grid and spaces around a row do not count.
func splitRows(file textfile.File, tail string) (letterGrid, error) {
	var d letterGrid
	at := textfile.PosAt(file.Path, file.Text, len(file.Text)-len(tail))
	for line := range strings.Lines(strings.TrimRight(tail, " \t\n\x1a")) {
		letters := strings.TrimSpace(line)
		at.Column = utf8.RuneCountInString(line) - utf8.RuneCountInString(strings.TrimLeftFunc(line, unicode.IsSpace)) + 1
		switch width := utf8.RuneCountInString(letters); {
		case width == 0 && len(d.rows) == 0:
		case width == 0:
			at.Column = 1
			return d, at.Errorf("the grid has a blank line in it")
		case width > grid.MaxSide:
			return d, at.Errorf("the row has %d cells; the limit is %d", width, grid.MaxSide)
		case len(d.rows) == grid.MaxSide:
			return d, at.Errorf("the map has more than the limit of %d rows", grid.MaxSide)
		case len(d.rows) > 0 && width != d.width:
			return d, at.Errorf("ragged rows: row %d has %d cells, but the first has %d", len(d.rows)+1, width, d.width)
		default:
			d.rows = append(d.rows, letterRow{at, letters})
			d.width = width
		}
		at.Line++
	}
	if len(d.rows) == 0 {
		return d, at.Errorf("the map has no rows")
	}
	return d, nil
}

// toMap reads each character by the last of the entries that has it as its key.
func (d letterGrid) toMap(entries legend, place placement) (*Map, error) {
	byLetter := map[rune]*legendEntry{}
	var known []string
	for i, entry := range entries {
		letter, size := utf8.DecodeRuneInString(entry.key)
		if size == 0 || size != len(entry.key) {
			return nil, entry.at.Errorf("%s must be one character of the grid", textfile.Quote(entry.key))
		}
		byLetter[letter] = &entries[i]
		known = append(known, entry.key)
	}
	terrain, err := grid.New(d.width, len(d.rows), cmp.Or(place.CellSize, 1))
	if err != nil {
		return nil, d.rows[0].at.Errorf("%w", err)
	}
	m := &Map{Terrain: terrain, Origin: place.Origin.vec()}
	for y, row := range d.rows {
		cell := grid.Cell{Y: y}
		at := row.at
		if byLetter[' '] != nil && at.Column != d.rows[0].at.Column {
			return nil, at.Errorf("a space cannot be a cell at the edge of the grid; use another character there")
		}
		for _, letter := range row.letters {
			entry := byLetter[letter]
			if entry == nil {
				return nil, at.Errorf("unknown character %q; this map knows %s", letter, strings.Join(known, " "))
			}
			terrain.Set(cell, entry.terrain)
			for _, o := range entry.objects {
				if err := m.add(o, terrain.Centre(cell), at); err != nil {
					return nil, err
				}
			}
			cell.X++
			at.Column++
		}
	}
	return m, nil
}
