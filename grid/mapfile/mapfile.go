// Package mapfile reads maps from files: a text format drawn by hand, Moving AI
// benchmarks, JSON lists of rectangles, Tiled maps, and YAML descriptions that
// say how to read one of those. The extension may be missing.
//
// Errors name the file, the place and the cause. docs/maps.md is the manual, and
// gives the limits. Every call returns a map of its own, and calls may run at once.
package mapfile

import (
	"strings"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

const (
	formatVersion = 1 // of the text, rectangle and description formats
	maxFileBytes  = 64 << 20
	maxObjects    = 10000
)

// Map is what a map file holds.
type Map struct {
	// Name is the file's name without folder or extension.
	Name    string
	Terrain *grid.Map
	// Origin is where the top left corner of Terrain lies in the game, in metres.
	Origin grid.Vec
	// Objects all lie on Terrain, and their order is the same on every reading.
	Objects []Object

	format format
	walls  string   // where a Tiled map's walls came from
	notes  []string // what was left out, for the summary
}

// Load reads the built-in map called nameOrPath, or else the file at that path.
func Load(nameOrPath string) (*Map, error) {
	file, err := textfile.Resolve(configs.Maps, nameOrPath, "", maxFileBytes)
	if err != nil {
		return nil, err
	}
	return read(file, &description{})
}

// Parse reads a map from text. Errors name path, and any files that the text
// refers to are looked for beside it.
func Parse(path, text string) (*Map, error) {
	if len(text) > maxFileBytes {
		return nil, textfile.Pos{File: path}.Errorf("%w", textfile.TooLarge(maxFileBytes))
	}
	text, err := textfile.Decode(path, []byte(text))
	if err != nil {
		return nil, err
	}
	return read(textfile.File{Path: path, Text: text}, &description{})
}

// Recognize reports whether the file at path is meant as a map, valid or not,
// rather than as a brain, a skill or a game binding. A YAML file is a map when
// most of its keys are those of a description; any other kind of file is.
func Recognize(path string) bool {
	if !hasExtension(path, ".yaml", ".yml") {
		return true
	}
	text, err := textfile.Read(path, maxFileBytes)
	return err == nil && hasDescriptionKeys(text)
}

func read(file textfile.File, desc *description) (*Map, error) {
	if strings.TrimSpace(file.Text) == "" {
		return nil, textfile.Pos{File: file.Path}.Errorf("the file is empty")
	}
	kind := formatOf(file)
	if err := desc.checkKeysFor(kind); err != nil {
		return nil, err
	}
	var m *Map
	var err error
	switch kind {
	case descriptionFormat:
		return readDescription(file)
	case textFormat:
		m, err = readText(file, desc)
	case movingAIFormat:
		m, err = readMovingAI(file, desc)
	case rectanglesFormat:
		m, err = readRectangles(file, desc)
	default:
		m, err = readTiled(file, desc)
	}
	if err != nil {
		return nil, err
	}
	if err := m.addListed(desc.Objects); err != nil {
		return nil, err
	}
	m.Name = file.Stem()
	m.format = kind
	return m, nil
}
