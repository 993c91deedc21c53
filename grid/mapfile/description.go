package mapfile

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// placement holds the keys that a description shares with the formats of our own.
type placement struct {
	Version  int
	CellSize float64 `min:"0.001" max:"10000"`
	Origin   *point  `min:"-1e9" max:"1e9"`
	Objects  []listedObject
}

// point is [x, y] in metres.
type point [2]float64

func (p *point) vec() grid.Vec {
	if p == nil {
		return grid.Vec{}
	}
	return grid.Vec{X: p[0], Y: p[1]}
}

// overriddenBy returns p with the scale and origin that a description gives.
func (p placement) overriddenBy(desc *description) placement {
	p.CellSize, p.Origin = cmp.Or(desc.CellSize, p.CellSize), cmp.Or(desc.Origin, p.Origin)
	return p
}

// rectangleUnits holds the keys that a description shares with a file of rectangles.
type rectangleUnits struct {
	Anchor string  `oneof:"corner centre center"`
	Scale  float64 `above:"0" max:"1e6"`
}

// description is a YAML file that says how to read the map that it names.
// The zero value reads a map as it is.
type description struct {
	placement
	Map   string `yaml:"map,required"`
	Tiles legend

	Layer        []string // nil when not given, and empty for "no layer makes walls"
	ObjectLayers []string // their objects are walls, whatever the other keys say
	Property     string
	TileShapes   bool
	BlockEmpty   bool
	Subdivide    int `min:"1" max:"16"`

	rectangleUnits
	Size *point `above:"0" max:"1e9"`

	root *yamlfile.Node
}

// at returns the place of a key's value, for faults that show once the map is read.
func (s *description) at(key string) textfile.Pos { return s.root.Get(key).Pos }

// formatsOfKey lists the keys that mean something for some formats only.
var formatsOfKey = map[string][]format{
	"tiles":         {textFormat, movingAIFormat, tiledJSONFormat, tiledXMLFormat},
	"layer":         {tiledJSONFormat, tiledXMLFormat},
	"object_layers": {tiledJSONFormat, tiledXMLFormat},
	"property":      {tiledJSONFormat, tiledXMLFormat},
	"tile_shapes":   {tiledJSONFormat, tiledXMLFormat},
	"block_empty":   {tiledJSONFormat, tiledXMLFormat},
	"subdivide":     {tiledJSONFormat, tiledXMLFormat},
	"anchor":        {rectanglesFormat},
	"size":          {rectanglesFormat},
	"scale":         {rectanglesFormat},
}

// checkKeysFor refuses keys that would do nothing for a map of that format.
func (s *description) checkKeysFor(kind format) error {
	if s.root == nil {
		return nil
	}
	if kind == descriptionFormat {
		return s.at("map").Errorf("%s is itself a description; name the map file", textfile.Quote(s.Map))
	}
	var errs yamlfile.Errors
	for _, entry := range s.root.Entries {
		if formats, limited := formatsOfKey[entry.Key]; limited && !slices.Contains(formats, kind) {
			errs.Addf(entry.Pos, "%s does not apply to %s, which is in the %s format", entry.Key, textfile.Quote(s.Map), kind)
		}
	}
	return errs.Err()
}

func readDescription(file textfile.File) (*Map, error) {
	root, err := yamlfile.Parse(file.Path, file.Text)
	if err != nil {
		return nil, err
	}
	desc := &description{root: root}
	if err := decodeVersioned(root, desc); err != nil {
		return nil, err
	}
	named, err := textfile.Resolve(configs.Maps, desc.Map, file.Dir(), maxFileBytes)
	if err != nil {
		return nil, desc.at("map").Errorf("%w", err)
	}
	m, err := read(named, desc)
	if err != nil {
		return nil, err
	}
	m.Name = file.Stem()
	return m, nil
}

func decodeVersioned(root *yamlfile.Node, target any) error {
	if err := yamlfile.CheckVersion(root, formatVersion); err != nil {
		return err
	}
	return yamlfile.Decode(root, target)
}

var topLevelKey = regexp.MustCompile(`(?m)^[{"']*(\w+)["']? *:`)

// hasDescriptionKeys looks at lines, not at a tree, so that it also knows a
// description with a fault in it.
func hasDescriptionKeys(text string) bool {
	known := []string{"legend"}
	for _, field := range yamlfile.Fields(description{}) {
		known = append(known, field.Name)
	}
	ours, others := 0, 0
	for _, match := range topLevelKey.FindAllStringSubmatch(text[:min(len(text), yamlfile.MaxBytes)], -1) {
		switch key := match[1]; {
		case key == "version":
		case slices.Contains(known, key):
			ours++
		default:
			others++
		}
	}
	return ours > 0 && ours >= others
}
