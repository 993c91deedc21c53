package mapfile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// maxLinkedFiles bounds the tilesets and templates of a map. Together they may hold maxFileBytes.
const maxLinkedFiles = 1000

// tileset is a decoded tileset. One that cannot be read has no tiles.
type tileset struct {
	rawTileset
	tiles map[uint32]*tileInfo // by id, those that the file says something about
	plain *tileInfo            // any other
}

// tileInfo is what a tileset says about one tile.
type tileInfo struct {
	set        *tileset
	class      string
	properties properties
	shapes     []rawObject
	shapesErr  error    // matters only if the shapes are used
	size       grid.Vec // of its image, in pixels
}

func (s *tileset) tile(id uint32) *tileInfo { return cmp.Or(s.tiles[id], s.plain) }

// numberedTileset is a tileset with the value that a map gives to its first tile.
type numberedTileset struct {
	*tileset
	firstValue uint32
}

// readTilesets fills t.tilesets and t.tileInfo. Many maps can be read without their
// external tilesets, so the first that fails is only kept, in t.tilesetErr. One that is
// named again is read again, so that the limits on files also bound t.tileInfo.
func (t *tiledReader) readTilesets() {
	t.tilesets = []numberedTileset{{t.newTileset(rawTileset{}, t.dir), 0}} // for values below the first tileset's
	slices.SortStableFunc(t.file.Tilesets, func(a, b rawTileset) int { return cmp.Compare(a.FirstGID, b.FirstGID) })
	for _, raw := range t.file.Tilesets {
		set, err := t.readTileset(raw, t.dir)
		t.tilesetErr = cmp.Or(t.tilesetErr, err)
		t.tilesets = append(t.tilesets, numberedTileset{set, raw.FirstGID})
		for id, info := range set.tiles {
			t.tileInfo[raw.FirstGID+id] = info
		}
	}
}

// tileOf returns the tile that a value in the map stands for.
func (t *tiledReader) tileOf(value uint32) *tileInfo {
	value &= gidMask
	next, _ := slices.BinarySearchFunc(t.tilesets, value+1, func(set numberedTileset, value uint32) int { return cmp.Compare(set.firstValue, value) })
	return cmp.Or(t.tileInfo[value], t.tilesets[next-1].plain)
}

// readTileset returns the tileset that a file in dir holds or names, even with an error.
func (t *tiledReader) readTileset(raw rawTileset, dir string) (*tileset, error) {
	if raw.Source == "" {
		return t.newTileset(raw, dir), nil
	}
	path := textfile.Join(dir, raw.Source)
	var linked rawTileset
	err := t.readLinked(path, &linked)
	if err != nil {
		linked = rawTileset{}
	}
	t.linkedTilesets[path] = t.newTileset(linked, filepath.Dir(path))
	return t.linkedTilesets[path], err
}

// newTileset decodes a tileset from a file in dir.
func (t *tiledReader) newTileset(raw rawTileset, dir string) *tileset {
	if t.simplified {
		raw.Grid = tilesetGrid{}
	}
	set := &tileset{rawTileset: raw, tiles: map[uint32]*tileInfo{}}
	set.plain = &tileInfo{set: set, size: grid.Vec{X: cmp.Or(raw.TileWidth, t.tile.X), Y: cmp.Or(raw.TileHeight, t.tile.Y)}}
	for _, tile := range raw.Tiles {
		shapes, err := t.collisionObjects(tile.Shapes.Objects, dir)
		set.tiles[tile.ID] = &tileInfo{
			set: set, class: tile.class(), properties: tile.Properties, shapes: shapes, shapesErr: err,
			size: grid.Vec{
				X: cmp.Or(tile.Width, tile.XMLImage.Width, tile.ImageWidth, set.plain.size.X),
				Y: cmp.Or(tile.Height, tile.XMLImage.Height, tile.ImageHeight, set.plain.size.Y),
			},
		}
	}
	for id, older := range raw.TileProperties {
		info := *set.tile(id)
		info.properties = older
		set.tiles[id] = &info
	}
	return set
}

// collisionObjects applies the templates of the objects drawn on a tile, and leaves out text.
func (t *tiledReader) collisionObjects(objects []rawObject, dir string) ([]rawObject, error) {
	if t.simplified {
		for i := range objects {
			objects[i].Capsule = false
		}
		return objects, nil
	}
	for i := range objects {
		if _, err := t.applyTemplate(&objects[i], dir); err != nil {
			return objects, err
		}
	}
	return slices.DeleteFunc(objects, func(o rawObject) bool { return bool(o.Text) }), nil
}

// readLinked decodes a tileset or a template.
func (t *tiledReader) readLinked(path string, target any) error {
	t.linkedFiles++
	if t.linkedFiles > maxLinkedFiles || t.linkedBytes > maxFileBytes {
		return fmt.Errorf("the map's tilesets and templates are past the limit of %d files or %d MiB", maxLinkedFiles, maxFileBytes>>20)
	}
	text, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return err
	}
	t.linkedBytes += len(text)
	return decodeTiled(textfile.File{Path: path, Text: text}, target)
}
