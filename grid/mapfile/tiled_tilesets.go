package mapfile

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// maxLinkedFiles bounds the tilesets and templates of a map. Together they may hold maxFileBytes.
const maxLinkedFiles = 1000

// tileInfo is what a tileset says about one tile.
type tileInfo struct {
	class        string
	properties   properties
	shapes       []rawObject
	size, offset grid.Vec // pixels; the offset moves the tile wherever it is drawn
}

// readLinked decodes a tileset or template that the map names.
func (t *tiledReader) readLinked(source string, target any) error {
	t.linkedFiles++
	if t.linkedFiles > maxLinkedFiles || t.linkedBytes > maxFileBytes {
		return fmt.Errorf("the map's tilesets and templates are past the limit of %d files or %d MiB", maxLinkedFiles, maxFileBytes>>20)
	}
	path := textfile.Join(t.dir, source)
	text, err := textfile.Read(path, maxFileBytes)
	if err != nil {
		return err
	}
	t.linkedBytes += len(text)
	return decodeTiled(textfile.File{Path: path, Text: text}, target)
}

// readTilesets fills t.tileInfo. Many maps can be read without their external
// tilesets, so the first that fails is only kept, in t.tilesetErr.
func (t *tiledReader) readTilesets() {
	sets := t.file.Tilesets
	slices.SortStableFunc(sets, func(a, b tileset) int { return cmp.Compare(a.FirstGID, b.FirstGID) })
	for i := range sets {
		set := &sets[i]
		if set.Source != "" {
			var linked tileset
			if err := t.readLinked(set.Source, &linked); err != nil {
				t.tilesetErr = cmp.Or(t.tilesetErr, err)
				continue
			}
			linked.FirstGID = set.FirstGID
			linked.Source = set.Source
			*set = linked
		}
		for _, tile := range set.Tiles {
			size := cmp.Or(tile.size(), tile.XMLImage.size(), grid.Vec{X: tile.ImageWidth, Y: tile.ImageHeight},
				grid.Vec{X: cmp.Or(set.TileWidth, t.tile.X), Y: cmp.Or(set.TileHeight, t.tile.Y)})
			t.tileInfo[set.FirstGID+tile.ID] = tileInfo{tile.class(), tile.Properties, tile.Shapes.Objects, size, grid.Vec(set.Offset)}
		}
		for id, older := range set.TileProperties {
			info := t.tileInfo[set.FirstGID+id]
			info.properties = older
			t.tileInfo[set.FirstGID+id] = info
		}
	}
}

// tilesetOf returns the tileset that a tile value belongs to, or an empty one.
func (t *tiledReader) tilesetOf(value uint32) tileset {
	i, _ := slices.BinarySearchFunc(t.file.Tilesets, value&gidMask+1, func(set tileset, gid uint32) int { return cmp.Compare(set.FirstGID, gid) })
	if i == 0 {
		return tileset{}
	}
	return t.file.Tilesets[i-1]
}

// complete fills in what an object leaves to its template and its tile.
func (t *tiledReader) complete(o *rawObject) error {
	o.Class = o.class()
	if o.Template != "" {
		base, err := t.template(o.Template)
		if err != nil {
			return err
		}
		o.Name = cmp.Or(o.Name, base.Name)
		o.Class = cmp.Or(o.Class, base.class())
		o.GID = cmp.Or(o.GID, base.GID)
		o.Width = cmp.Or(o.Width, base.Width)
		o.Height = cmp.Or(o.Height, base.Height)
		o.Rotation = cmp.Or(o.Rotation, base.Rotation)
		o.Ellipse = o.Ellipse || base.Ellipse
		o.Point = o.Point || base.Point
		o.Text = o.Text || base.Text
		if o.Polygon == nil && o.Polyline == nil {
			o.Polygon = base.Polygon
			o.Polyline = base.Polyline
		}
		o.Properties = t.inherit(base.Properties, o.Properties)
	}
	if o.GID != 0 {
		info := t.tileInfo[o.GID&gidMask]
		o.Class = cmp.Or(o.Class, info.class)
		o.Properties = t.inherit(info.properties, o.Properties)
		o.Width, o.Height = cmp.Or(o.Width, info.size.X, t.tile.X), cmp.Or(o.Height, info.size.Y, t.tile.Y)
	}
	return nil
}

// inherit returns base overridden by own.
func (t *tiledReader) inherit(base, own properties) properties {
	t.objectValueCount += len(base)
	merged := properties{}
	maps.Copy(merged, base)
	maps.Copy(merged, own)
	return merged
}

// template returns a template's object, with its tile numbered as the map numbers it.
func (t *tiledReader) template(source string) (rawObject, error) {
	if read, known := t.templates[source]; known {
		return read.object, read.err
	}
	var file template
	err := t.readLinked(source, &file)
	if o := &file.Object; o.GID != 0 {
		wanted := textfile.Join(filepath.Dir(textfile.Join(t.dir, source)), file.Tileset.Source)
		for _, set := range t.file.Tilesets {
			if textfile.Join(t.dir, set.Source) == wanted {
				o.GID += set.FirstGID - file.Tileset.FirstGID
				break
			}
		}
	}
	t.templates[source] = templateResult{file.Object, err}
	return file.Object, err
}

// templateResult is a template as it was read, or why it could not be.
type templateResult struct {
	object rawObject
	err    error
}
