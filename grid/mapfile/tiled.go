package mapfile

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// tiledReader holds one Tiled map while it is read.
type tiledReader struct {
	file tiledMap
	at   textfile.Pos // the file as a whole
	dir  string
	desc *description
	tile grid.Vec // the size of a tile in pixels

	// simplified leaves out the details that can keep a map from opening: see [readTiled].
	simplified bool

	layers             []*layer
	tilesets           []numberedTileset    // in order of their first values
	tileInfo           map[uint32]*tileInfo // by tile value, the tiles that a tileset says something about
	linkedTilesets     map[string]*tileset  // by path
	tilesetErr         error                // of the first of the map's own that cannot be read
	templateTilesetErr error                // the same, of those that only templates name
	templates          map[string]*template
	templateErrs       map[*rawObject]error
	notes              []string

	tileCount, objectValueCount, linkedFiles, linkedBytes int // counted against limits
}

// readTiled gives a map that fails a second reading, as the first release read it. That
// has no tilesets that only templates name, no templates of collision shapes, no capsules,
// flags or zones, and no tiles outside the map, and takes every grid for orthogonal.
func readTiled(file textfile.File, desc *description) (*Map, error) {
	t, err := newTiledReader(file, desc)
	if err != nil {
		return nil, err
	}
	m, failure := t.read()
	if failure == nil {
		return m, nil
	}
	if t, err = newTiledReader(file, desc); err != nil { // reading has changed the objects
		return nil, err
	}
	t.simplified = true
	t.notes = []string{"some details were left out, so walls may be off: " + failure.Error()}
	if m, err = t.read(); err != nil {
		return nil, failure
	}
	return m, nil
}

// newTiledReader decodes a map and its layers.
func newTiledReader(file textfile.File, desc *description) (*tiledReader, error) {
	t := &tiledReader{
		at: textfile.Pos{File: file.Path}, dir: file.Dir(), desc: desc,
		tileInfo: map[uint32]*tileInfo{}, linkedTilesets: map[string]*tileset{},
		templates: map[string]*template{}, templateErrs: map[*rawObject]error{},
	}
	if err := decodeTiled(file, &t.file); err != nil {
		return nil, err
	}
	if err := t.file.check(); err != nil {
		return nil, t.at.Errorf("%w", err)
	}
	t.tile = grid.Vec{X: float64(t.file.TileWidth), Y: float64(t.file.TileHeight)}
	return t, t.addLayers(t.file.Layers, nil)
}

func (t *tiledReader) read() (*Map, error) {
	t.readTilesets()
	if err := t.completeObjects(); err != nil {
		return nil, err
	}
	walls, err := t.chooseWalls()
	if err != nil {
		return nil, err
	}
	objects, err := t.pickObjects(walls)
	if err != nil {
		return nil, err
	}
	listed, err := t.listedTiles()
	if err != nil {
		return nil, err
	}
	p, err := t.newPainter(objects)
	if err != nil {
		return nil, t.at.Errorf("%w", err)
	}
	if err := p.paint(walls, listed, objects); err != nil {
		return nil, err
	}
	if t.tilesetErr != nil {
		t.notes = append(t.notes, "read without a tileset: "+t.tilesetErr.Error())
	}
	if t.templateTilesetErr != nil {
		t.notes = append(t.notes, "a template's tile was taken from the map's tilesets, so walls may be off: "+t.templateTilesetErr.Error())
	}
	p.out.walls = t.describeWalls(walls)
	p.out.notes = slices.Concat(t.notes, t.wallNotes(walls))
	return p.out, nil
}

func (f *tiledMap) check() error {
	kind := cmp.Or(f.XMLName.Local, f.Type, "map")
	orientation := strings.ToLower(cmp.Or(f.Orientation, "orthogonal"))
	if orientation == "staggered" {
		orientation = "staggered isometric"
	}
	switch {
	case kind != "map":
		return fmt.Errorf("this is a %s file, not a Tiled map", textfile.Quote(kind))
	case orientation != "orthogonal":
		return fmt.Errorf("the orientation is %s; only orthogonal maps can be read", textfile.Quote(orientation))
	case min(f.TileWidth, f.TileHeight) < 1 || max(f.TileWidth, f.TileHeight) > maxCoordinate:
		return fmt.Errorf("tilewidth and tileheight are %d and %d; each must be from 1 to %d pixels", f.TileWidth, f.TileHeight, maxCoordinate)
	case !f.Infinite && (min(f.Width, f.Height) < 1 || max(f.Width, f.Height) > grid.MaxSide):
		return fmt.Errorf("the map is %d by %d tiles; the limit is 1 to %d a side", f.Width, f.Height, grid.MaxSide)
	}
	return nil
}

// listedTiles returns the legend entries that a description gives, by tile value.
// A key is a value or a class, and a value wins.
func (t *tiledReader) listedTiles() (map[uint32]*legendEntry, error) {
	byClass := map[string][]uint32{}
	var classes []string
	for value, info := range t.tileInfo {
		if class := strings.ToLower(info.class); class != "" {
			byClass[class] = append(byClass[class], value)
			classes = append(classes, class)
		}
	}
	listed := map[uint32]*legendEntry{}
	for i := range t.desc.Tiles {
		entry := &t.desc.Tiles[i]
		values := byClass[strings.ToLower(entry.key)]
		switch value, err := strconv.ParseUint(entry.key, 10, 32); {
		case err == nil && value&gidMask == 0:
			return nil, entry.at.Errorf(`0 means no tile; to block such cells write "block_empty: true"`)
		case err == nil:
			listed[uint32(value)&gidMask] = entry
		case len(values) == 0 && t.tilesetErr != nil:
			return nil, entry.at.Errorf("tile classes need a tileset that cannot be read: %w", t.tilesetErr)
		case len(values) == 0:
			return nil, entry.at.Errorf("%s is neither a tile value nor a class of tiles%s", textfile.Quote(entry.key), suggest.Hint(entry.key, classes))
		}
		for _, value := range values {
			listed[value] = cmp.Or(listed[value], entry)
		}
	}
	return listed, nil
}

// extent returns the tiles that the map covers. An infinite map is cut to what it holds.
func (t *tiledReader) extent(objects []placedObject) image.Rectangle {
	if !t.file.Infinite {
		return image.Rect(0, 0, t.file.Width, t.file.Height)
	}
	var area image.Rectangle
	for _, l := range t.layers {
		for at := range l.tiles() {
			area = area.Union(image.Rect(at.X, at.Y, at.X+1, at.Y+1))
		}
	}
	for _, o := range objects {
		lo, hi := bounds(o.points)
		x, y := int(math.Floor(lo.X/t.tile.X+roundoff)), int(math.Floor(lo.Y/t.tile.Y+roundoff))
		right, bottom := int(math.Ceil(hi.X/t.tile.X-roundoff)), int(math.Ceil(hi.Y/t.tile.Y-roundoff))
		area = area.Union(image.Rect(x, y, max(right, x+1), max(bottom, y+1)))
	}
	return area
}

// decodeTiled fills target from a file of Tiled's in either container.
func decodeTiled(file textfile.File, target any) error {
	if text := strings.TrimSpace(file.Text); isJSONObject(text) || !strings.HasPrefix(text, "<") && hasExtension(file.Path, ".json", ".tmj", ".tsj", ".tj") {
		return decodeJSON(file, target)
	}
	return decodeXML(file, target)
}
