package mapfile

import (
	"cmp"
	"maps"
	"path/filepath"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

// template is a template file as it was read, or why it could not be.
type template struct {
	rawTemplate
	dir  string
	tile *tileInfo // of a tile object, once an object of the map has needed it
	err  error
}

// complete fills in what an object of the map leaves to its template and its tile.
func (t *tiledReader) complete(o *rawObject) error {
	base, err := t.applyTemplate(o, t.dir)
	if t.simplified {
		o.Capsule = false
	}
	switch {
	case err != nil:
		return err
	case o.GID != 0:
		o.tile = t.tileOf(o.GID)
	case base != nil && base.Object.GID != 0:
		o.GID = base.Object.GID // only its flips count: a template numbers tiles in its own way
		o.tile = t.tileOfTemplate(base)
	default:
		return nil
	}
	o.Class = cmp.Or(o.Class, o.tile.class)
	o.Properties = t.inherit(o.tile.properties, o.Properties)
	o.Width, o.Height = cmp.Or(o.Width, o.tile.size.X), cmp.Or(o.Height, o.tile.size.Y)
	return nil
}

// applyTemplate fills in what an object of a file in dir leaves to its template, apart
// from the tile. It returns the template, or nil if the object has none.
func (t *tiledReader) applyTemplate(o *rawObject, dir string) (*template, error) {
	o.Class = o.class()
	if o.Template == "" {
		return nil, nil
	}
	file := t.template(textfile.Join(dir, o.Template))
	if file.err != nil {
		return nil, file.err
	}
	base := &file.Object
	o.Name = cmp.Or(o.Name, base.Name)
	o.Class = cmp.Or(o.Class, base.class())
	o.Width, o.Height = cmp.Or(o.Width, base.Width), cmp.Or(o.Height, base.Height)
	o.Rotation = cmp.Or(o.Rotation, base.Rotation)
	if o.isRectangle() {
		o.rawShape = base.rawShape
	}
	o.Properties = t.inherit(base.Properties, o.Properties)
	return file, nil
}

func (t *tiledReader) template(path string) *template {
	if t.templates[path] == nil {
		file := &template{dir: filepath.Dir(path)}
		file.err = t.readLinked(path, &file.rawTemplate)
		t.templates[path] = file
	}
	return t.templates[path]
}

// tileOfTemplate looks in the template's own tileset, which need not be one of the map's.
// Without that tileset, the best guess is the map's tile of the same number.
func (t *tiledReader) tileOfTemplate(file *template) *tileInfo {
	if file.tile != nil {
		return file.tile
	}
	file.tile = t.tileOf(file.Object.GID)
	if set := t.tilesetOfTemplate(file); set != nil {
		file.tile = set.tile(file.Object.GID&gidMask - file.Tileset.FirstGID)
	}
	return file.tile
}

// tilesetOfTemplate returns nil if the template has none that can be read.
func (t *tiledReader) tilesetOfTemplate(file *template) *tileset {
	path := textfile.Join(file.dir, file.Tileset.Source)
	set, known := t.linkedTilesets[path]
	if known || t.simplified || file.Tileset.Source == "" && file.Tileset.Tiles == nil {
		return set
	}
	set, err := t.readTileset(file.Tileset, file.dir)
	if err != nil {
		t.templateTilesetErr = cmp.Or(t.templateTilesetErr, err)
		t.linkedTilesets[path] = nil
		return nil
	}
	return set
}

// inherit returns base overridden by own. Past the limit, which fails the map, it copies nothing.
func (t *tiledReader) inherit(base, own properties) properties {
	t.objectValueCount += len(base)
	if t.objectValueCount > maxValues {
		return own
	}
	merged := properties{}
	maps.Copy(merged, base)
	maps.Copy(merged, own)
	return merged
}
