package mapfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// terrains and terrainWords are in the same order: where layers overlap, the later wins.
var (
	terrains     = []grid.Terrain{grid.Empty, grid.Foliage, grid.Low, grid.Solid}
	terrainWords = []string{"empty", "foliage", "low", "solid"}
)

// parseTerrain reads a kind of cell, as its letter or its word.
func parseTerrain(text string) (grid.Terrain, error) {
	if len(text) == 1 && grid.Terrain(text[0]).Valid() {
		return grid.Terrain(text[0]), nil
	}
	if i := slices.Index(terrainWords, strings.ToLower(text)); i >= 0 {
		return terrains[i], nil
	}
	return 0, fmt.Errorf("%s is no kind of cell%s", textfile.Quote(text), suggest.Hint(text, terrainWords))
}

// legend says what characters or tiles stand for, in file order.
type legend []legendEntry

// legendEntry is what one character or tile stands for.
type legendEntry struct {
	key     string
	at      textfile.Pos
	terrain grid.Terrain
	objects []Object
}

// UnmarshalNode implements [yamlfile.Unmarshaler].
func (l *legend) UnmarshalNode(n *yamlfile.Node) error {
	if !n.IsNull() && n.Kind != yamlfile.Map {
		return fmt.Errorf(`write keys and values, such as "W: low", not %s`, n.Describe())
	}
	var errs yamlfile.Errors
	for _, entry := range n.Entries {
		parsed := legendEntry{key: entry.Key, at: entry.Pos, terrain: grid.Empty}
		if entry.Value.IsNull() {
			errs.Addf(entry.Pos, `%s has no meaning; YAML hides # and ~ unless they are in quotes, so write solid or low`, textfile.Quote(entry.Key))
		}
		for _, item := range entry.Value.AsList() {
			if err := parsed.read(item.Text); err != nil {
				errs.Addf(item.Pos, "%w", err)
			}
		}
		*l = append(*l, parsed)
	}
	return errs.Err()
}

// read adds a kind of cell, or an object whose property "on" is the cell beneath it.
func (m *legendEntry) read(text string) error {
	if terrain, err := parseTerrain(text); err == nil {
		m.terrain = terrain
		return nil
	}
	o, err := parseObject(text, terrainWords)
	if err != nil {
		return err
	}
	m.terrain, err = parseTerrain(cmp.Or(o.Properties["on"], m.terrain.String()))
	delete(o.Properties, "on")
	m.objects = append(m.objects, o)
	return err
}
