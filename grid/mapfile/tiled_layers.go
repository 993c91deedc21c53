package mapfile

import (
	"cmp"
	"fmt"
	"image"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

const (
	maxLayers     = 1000
	maxPathBytes  = 1000                            // of a layer's name with those of its groups
	maxTiles      = 8 * grid.MaxSide * grid.MaxSide // in all layers together
	maxCoordinate = 1 << 24                         // pixels or tiles from Tiled's origin
)

// The top four bits of a tile value say how the tile is turned.
const (
	flippedHorizontally = 1 << 31
	flippedVertically   = 1 << 30
	flippedDiagonally   = 1 << 29
	gidMask             = 1<<28 - 1
)

// layer is a group, a tile layer or an object layer, decoded.
type layer struct {
	name       string
	path       string // with the names of its groups, as in "level/walls"
	kind       string // a value of layerKinds
	parent     *layer
	offset     grid.Vec // pixels, its groups' included
	remainder  grid.Vec // in tiles, what is left of the offset once the blocks are moved by whole tiles
	parallax   bool     // it scrolls at another speed than the map
	properties properties
	blocks     []block
	objects    []rawObject

	// Found while reading, for the notes.
	used        bool // it has given the map a wall or an entity
	misfitTiles bool // some of its wall tiles are drawn at another size or place than their square
}

// block is a rectangle of tile values, row by row.
type block struct {
	area   image.Rectangle // in tiles
	values []uint32
}

const tileLayerKind = "tile layer"

// layerKinds gives a user's words for the JSON types and XML elements of layers.
var layerKinds = map[string]string{"tilelayer": tileLayerKind, "layer": tileLayerKind, "objectgroup": "object layer", "group": "group"}

func (l *layer) String() string { return l.kind + " " + textfile.Quote(l.path) }

// tiles yields the place and value, flip bits included, of each tile that l has.
func (l *layer) tiles() iter.Seq2[image.Point, uint32] {
	return func(yield func(image.Point, uint32) bool) {
		for _, b := range l.blocks {
			for i, value := range b.values {
				if value&gidMask != 0 && !yield(b.area.Min.Add(image.Pt(i%b.area.Dx(), i/b.area.Dx())), value) {
					return
				}
			}
		}
	}
}

// cornerOf returns the top left corner of one of l's tiles, in tiles.
func (l *layer) cornerOf(at image.Point) grid.Vec { return vecOf(at).Add(l.remainder) }

func vecOf(p image.Point) grid.Vec { return grid.Vec{X: float64(p.X), Y: float64(p.Y)} }

// within reports whether l, or a group that holds it, passes the test.
func (l *layer) within(test func(*layer) bool) bool {
	return l != nil && (test(l) || l.parent.within(test))
}

// among reports whether l, or a group that holds it, is one of layers.
func (l *layer) among(layers []*layer) bool {
	return l.within(func(l *layer) bool { return slices.Contains(layers, l) })
}

// addLayers appends raws and all that they hold to t.layers, each group before its members.
func (t *tiledReader) addLayers(raws []rawLayer, parent *layer) error {
	for i := range raws {
		raw := &raws[i]
		l := &layer{
			name: strings.TrimSpace(raw.Name), kind: layerKinds[cmp.Or(raw.Type, raw.XMLName.Local)], parent: parent,
			offset: grid.Vec{X: raw.OffsetX, Y: raw.OffsetY}, properties: raw.Properties, objects: raw.Objects,
			parallax: raw.ParallaxX.differsFrom(1) || raw.ParallaxY.differsFrom(1),
		}
		if l.kind == "" { // an image layer, or some other element
			continue
		}
		l.path = l.name
		if parent != nil {
			l.path = parent.path + "/" + l.name
			l.offset = l.offset.Add(parent.offset)
			l.parallax = l.parallax || parent.parallax
		}
		t.layers = append(t.layers, l)
		switch {
		case len(t.layers) > maxLayers:
			return t.at.Errorf("the map has more than the limit of %d layers", maxLayers)
		case len(l.path) > maxPathBytes:
			return t.at.Errorf("%s: the name, with those of its groups, is longer than the limit of %d bytes", l, maxPathBytes)
		case !(l.offset.Len() < maxCoordinate):
			return t.at.Errorf("%s: the offset is more than the limit of %d pixels", l, maxCoordinate)
		}
		if l.kind == tileLayerKind {
			if err := t.decodeBlocks(l, raw); err != nil {
				return t.at.Errorf("%s: %w", l, err)
			}
		}
		if err := t.addLayers(raw.Layers, l); err != nil {
			return err
		}
	}
	return nil
}

func (t *tiledReader) decodeBlocks(l *layer, raw *rawLayer) error {
	data := raw.tileData
	if raw.XMLName.Local != "" {
		data = raw.XMLData
	}
	chunks := data.Chunks
	if len(chunks) == 0 && (!t.file.Infinite || !data.empty()) {
		whole := tileArea{X: raw.X, Y: raw.Y, Width: cmp.Or(raw.Width, t.file.Width), Height: cmp.Or(raw.Height, t.file.Height)}
		chunks = []rawChunk{{whole, data.encodedTiles}}
	}
	offset := grid.Vec{X: l.offset.X / t.tile.X, Y: l.offset.Y / t.tile.Y}
	shift := image.Pt(int(math.Round(offset.X)), int(math.Round(offset.Y)))
	l.remainder = offset.Sub(vecOf(shift))
	for _, chunk := range chunks {
		values, err := t.decodeChunk(chunk, data)
		if err != nil && len(data.Chunks) > 0 {
			return fmt.Errorf("the chunk at %d, %d: %w", chunk.X, chunk.Y, err)
		} else if err != nil {
			return err
		}
		l.blocks = append(l.blocks, block{image.Rect(0, 0, chunk.Width, chunk.Height).Add(image.Pt(chunk.X, chunk.Y)).Add(shift), values})
	}
	return nil
}

func (t *tiledReader) decodeChunk(chunk rawChunk, data tileData) ([]uint32, error) {
	if min(chunk.Width, chunk.Height) < 1 || max(chunk.Width, chunk.Height) > grid.MaxSide {
		return nil, fmt.Errorf("it is %d by %d tiles; the limit is 1 to %d a side", chunk.Width, chunk.Height, grid.MaxSide)
	}
	if min(chunk.X, chunk.Y) < -maxCoordinate || max(chunk.X, chunk.Y) > maxCoordinate {
		return nil, fmt.Errorf("it lies more than the limit of %d tiles from the origin", maxCoordinate)
	}
	count := chunk.Width * chunk.Height
	t.tileCount += count
	if t.tileCount > maxTiles {
		return nil, fmt.Errorf("the layers hold more than the limit of %d tiles together", maxTiles)
	}
	values, err := chunk.decode(data.Encoding, data.Compression, count)
	switch {
	case err != nil:
		return nil, err
	case len(values) > count:
		return nil, fmt.Errorf("the data goes past the limit of %d tiles that its size of %d by %d sets", count, chunk.Width, chunk.Height)
	case len(values) < count:
		return nil, fmt.Errorf("the data has %d tiles, but its size of %d by %d needs %d", len(values), chunk.Width, chunk.Height, count)
	}
	return values, nil
}
