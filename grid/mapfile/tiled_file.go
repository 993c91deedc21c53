package mapfile

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// The types in this file mirror Tiled's files. Each reads both JSON and XML.

type tiledMap struct {
	XMLName     xml.Name     `json:"-"`
	Type        string       `json:"type" xml:"-"`
	Orientation string       `json:"orientation" xml:"orientation,attr"`
	Width       int          `json:"width" xml:"width,attr"`
	Height      int          `json:"height" xml:"height,attr"`
	TileWidth   int          `json:"tilewidth" xml:"tilewidth,attr"`
	TileHeight  int          `json:"tileheight" xml:"tileheight,attr"`
	Infinite    bool         `json:"infinite" xml:"infinite,attr"`
	Tilesets    []rawTileset `json:"tilesets" xml:"tileset"`
	Layers      []rawLayer   `json:"layers" xml:",any"`
}

type rawLayer struct {
	XMLName    xml.Name    `json:"-"`
	Type       string      `json:"type" xml:"-"`
	Name       string      `json:"name" xml:"name,attr"`
	OffsetX    float64     `json:"offsetx" xml:"offsetx,attr"`
	OffsetY    float64     `json:"offsety" xml:"offsety,attr"`
	ParallaxX  hint        `json:"parallaxx" xml:"parallaxx,attr"`
	ParallaxY  hint        `json:"parallaxy" xml:"parallaxy,attr"`
	Properties properties  `json:"properties" xml:"properties"`
	Objects    []rawObject `json:"objects" xml:"object"`
	Layers     []rawLayer  `json:"layers" xml:",any"`
	XMLData    tileData    `json:"-" xml:"data"`
	tileData   `xml:"-"`
	tileArea
}

// tileArea is a place and a size in tiles.
type tileArea struct {
	X      int `json:"x" xml:"x,attr"`
	Y      int `json:"y" xml:"y,attr"`
	Width  int `json:"width" xml:"width,attr"`
	Height int `json:"height" xml:"height,attr"`
}

// tileData is a tile layer's content: one block of tiles, or chunks of them.
type tileData struct {
	Encoding    string     `json:"encoding" xml:"encoding,attr"`
	Compression string     `json:"compression" xml:"compression,attr"`
	Chunks      []rawChunk `json:"chunks" xml:"chunk"`
	encodedTiles
}

type rawChunk struct {
	tileArea
	encodedTiles
}

type encodedTiles struct {
	JSON     json.RawMessage `json:"data" xml:"-"` // a list of numbers, or a string
	Text     string          `json:"-" xml:",chardata"`
	Elements []struct {
		GID uint32 `xml:"gid,attr"`
	} `json:"-" xml:"tile"`
}

// customData is the class and custom properties of an object or a tile.
type customData struct {
	Type       string     `json:"type" xml:"type,attr"`
	Class      string     `json:"class" xml:"class,attr"` // what Tiled 1.9 called the type
	Properties properties `json:"properties" xml:"properties"`
}

func (c *customData) class() string { return cmp.Or(c.Class, c.Type) }

type pixelPoint struct {
	X float64 `json:"x" xml:"x,attr"`
	Y float64 `json:"y" xml:"y,attr"`
}

type pixelSize struct {
	Width  float64 `json:"width" xml:"width,attr"`
	Height float64 `json:"height" xml:"height,attr"`
}

func (s pixelSize) size() grid.Vec { return grid.Vec{X: s.Width, Y: s.Height} }

type rawObject struct {
	customData
	pixelPoint
	pixelSize
	rawShape
	ID       int      `json:"id" xml:"id,attr"`
	Name     string   `json:"name" xml:"name,attr"`
	Template string   `json:"template" xml:"template,attr"`
	Rotation *float64 `json:"rotation" xml:"rotation,attr"` // degrees clockwise; unlike nil, 0 overrides a template's
	GID      uint32   `json:"gid" xml:"gid,attr"`

	tile *tileInfo // of a tile object, once it is completed
}

// rawShape says which shape an object has. With nothing set it is a rectangle.
type rawShape struct {
	Ellipse  flag   `json:"ellipse" xml:"ellipse"`
	Capsule  flag   `json:"capsule" xml:"capsule"`
	Point    flag   `json:"point" xml:"point"`
	Text     flag   `json:"text" xml:"text"`
	Polygon  points `json:"polygon" xml:"polygon"`
	Polyline points `json:"polyline" xml:"polyline"`
}

func (s *rawShape) isRectangle() bool {
	return !bool(s.Ellipse || s.Capsule || s.Point || s.Text) && s.Polygon == nil && s.Polyline == nil
}

type rawTemplate struct {
	Tileset rawTileset `json:"tileset" xml:"tileset"`
	Object  rawObject  `json:"object" xml:"object"`
}

type rawTileset struct {
	FirstGID   uint32      `json:"firstgid" xml:"firstgid,attr"`
	Source     string      `json:"source" xml:"source,attr"`
	TileWidth  float64     `json:"tilewidth" xml:"tilewidth,attr"`
	TileHeight float64     `json:"tileheight" xml:"tileheight,attr"`
	Alignment  string      `json:"objectalignment" xml:"objectalignment,attr"`
	RenderSize hint        `json:"tilerendersize" xml:"tilerendersize,attr"`
	FillMode   hint        `json:"fillmode" xml:"fillmode,attr"`
	Grid       tilesetGrid `json:"grid" xml:"grid"`
	Offset     pixelPoint  `json:"tileoffset" xml:"tileoffset"`
	Tiles      tileList    `json:"tiles" xml:"tile"`
	// TileProperties is where Tiled kept them, by tile id, before version 1.2.
	TileProperties map[uint32]properties `json:"tileproperties" xml:"-"`
}

type tilesetGrid struct {
	Orientation string `xml:"orientation,attr"`
}

// UnmarshalJSON is as lenient as that of a [hint].
func (g *tilesetGrid) UnmarshalJSON(data []byte) error {
	var fields map[string]hint
	_ = json.Unmarshal(data, &fields)
	g.Orientation = string(fields["orientation"])
	return nil
}

// hint is the text of a setting that a map can be read without, so no value of it is a fault.
type hint string

func (h *hint) UnmarshalJSON(data []byte) error {
	*h = hint(strings.Trim(string(data), `"`))
	return nil
}

// differsFrom is false if h is not a number.
func (h hint) differsFrom(usual float64) bool {
	number, err := strconv.ParseFloat(string(h), 64)
	return err == nil && number != usual
}

type rawTile struct {
	customData
	ID uint32 `json:"id" xml:"id,attr"`
	// In a collection of images each tile has its own size: that of its image, or of a part of it.
	pixelSize
	ImageWidth  float64   `json:"imagewidth" xml:"-"`
	ImageHeight float64   `json:"imageheight" xml:"-"`
	XMLImage    pixelSize `json:"-" xml:"image"`
	Shapes      struct {
		Objects []rawObject `json:"objects" xml:"object"`
	} `json:"objectgroup" xml:"objectgroup"`
}

// tileList also reads the object, keyed by tile id, that Tiled wrote before version 1.2.
type tileList []rawTile

func (l *tileList) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return withoutOffset("a tileset's tiles", json.Unmarshal(data, (*[]rawTile)(l)))
	}
	var byID map[uint32]rawTile
	err := json.Unmarshal(data, &byID)
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		tile := byID[id]
		tile.ID = id
		*l = append(*l, tile)
	}
	return withoutOffset("a tileset's tiles", err)
}

// withoutOffset drops the offset from an error of a nested decoder, which counts from its own start.
func withoutOffset(what string, err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %w", what, wrongType(wrong))
	}
	return err
}

// properties have lower-case keys. Every value is kept as text.
type properties map[string]string

func (p *properties) UnmarshalJSON(data []byte) error {
	var list []struct {
		Name  string
		Value json.RawMessage
	}
	var byName map[string]json.RawMessage // before Tiled 1.2
	if json.Unmarshal(data, &list) != nil && json.Unmarshal(data, &byName) != nil {
		return errors.New("properties must be a list of names and values")
	}
	*p = properties{}
	set := func(name string, value json.RawMessage) {
		text := string(value)
		_ = json.Unmarshal(value, &text) // anything but a string stays as written
		(*p)[strings.ToLower(name)] = text
	}
	for _, property := range list {
		set(property.Name, property.Value)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		set(name, byName[name])
	}
	return nil
}

func (p *properties) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var element struct {
		List []struct {
			Name  string `xml:"name,attr"`
			Value string `xml:"value,attr"`
			Text  string `xml:",chardata"`
		} `xml:"property"`
	}
	err := d.DecodeElement(&element, &start)
	*p = properties{}
	for _, property := range element.List {
		(*p)[strings.ToLower(property.Name)] = cmp.Or(property.Value, strings.TrimSpace(property.Text))
	}
	return err
}

// on reports whether the property is set to anything but a "no".
func (p properties) on(name string) bool {
	value, given := p[name]
	return given && !slices.Contains([]string{"false", "0", "no", "off", "none", "null"}, strings.ToLower(strings.TrimSpace(value)))
}

// flag is a JSON value other than false or null, or an XML element that is there.
type flag bool

func (p *flag) UnmarshalJSON(data []byte) error {
	*p = string(data) != "false" && string(data) != "null"
	return nil
}

func (p *flag) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	*p = true
	return d.Skip()
}

// points are pixels from an object's position.
type points []grid.Vec

func (p *points) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var element struct {
		Points string `xml:"points,attr"`
	}
	if err := d.DecodeElement(&element, &start); err != nil {
		return err
	}
	for pair := range strings.FieldsSeq(element.Points) {
		first, second, _ := strings.Cut(pair, ",")
		x, errX := strconv.ParseFloat(first, 64)
		y, errY := strconv.ParseFloat(second, 64)
		if errX != nil || errY != nil {
			return fmt.Errorf("%s is not a point such as 16,32", textfile.Quote(pair))
		}
		*p = append(*p, grid.Vec{X: x, Y: y})
	}
	return nil
}
