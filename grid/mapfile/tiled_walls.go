package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// wallRule says which tiles and objects of a Tiled map are walls. With layers
// alone, all that they hold is; layers narrow down property and tileShapes.
type wallRule struct {
	layers       []*layer
	objectLayers []*layer // all their objects are walls as well
	property     string   // in lower case
	tileShapes   bool     // the collision shapes drawn on tiles
	byClass      bool     // objects whose class or name says "collision" or "wall"
}

func (w wallRule) appliesTo(l *layer) bool {
	return len(w.layers) == 0 || l.among(w.layers)
}

// coversLayer reports whether everything in l is a wall.
func (w wallRule) coversLayer(l *layer) bool {
	if w.property != "" {
		return w.appliesTo(l) && l.within(func(l *layer) bool { return l.properties.on(w.property) })
	}
	return len(w.layers) > 0 && !w.tileShapes && w.appliesTo(l)
}

func (w wallRule) coversObject(l *layer, o *rawObject) bool {
	hasProperty := w.property != "" && o.Properties.on(w.property) && w.appliesTo(l)
	return hasProperty || w.coversLayer(l) || l.among(w.objectLayers) || w.byClass && namedAsWall(o)
}

func namedAsWall(o *rawObject) bool {
	return slices.ContainsFunc(slices.Concat(wordsOf(o.Class), wordsOf(o.Name)), func(word string) bool {
		return word == "wall" || word == "walls" || mentionsCollision(word)
	})
}

func mentionsCollision(name string) bool {
	return strings.Contains(name, "collision") || strings.Contains(name, "collid")
}

// chooseWalls follows a description, or else the usual names.
func (t *tiledReader) chooseWalls() (wallRule, error) {
	desc := t.desc
	if desc.Layer == nil && desc.ObjectLayers == nil && desc.Property == "" && !desc.TileShapes {
		rule, err := t.guessWalls()
		if errors.Is(err, errNoWalls) && (len(desc.Tiles) > 0 || desc.BlockEmpty) {
			return rule, nil
		}
		if err != nil {
			return rule, t.at.Errorf(`%w; say what makes the walls in a YAML description, with "map: FILE" and "layer: NAME" or "property: NAME"`, err)
		}
		return rule, nil
	}
	rule := wallRule{property: strings.ToLower(desc.Property), tileShapes: desc.TileShapes}
	var err error
	if rule.layers, err = t.findLayers("layer"); err != nil {
		return rule, err
	}
	if rule.objectLayers, err = t.findLayers("object_layers"); err != nil {
		return rule, err
	}
	if i := slices.IndexFunc(rule.objectLayers, func(l *layer) bool { return l.kind == tileLayerKind }); i >= 0 {
		return rule, desc.at("object_layers").Errorf(`the %s holds no objects; name it in "layer"`, rule.objectLayers[i])
	}
	if (rule.property != "" || rule.tileShapes) && t.tilesetErr != nil {
		return rule, t.at.Errorf("the walls depend on a tileset that cannot be read: %w", t.tilesetErr)
	}
	if known := t.propertiesInUse(); rule.property != "" && !slices.Contains(known, rule.property) {
		return rule, desc.at("property").Errorf("no tile, object or layer has the property %s set%s",
			textfile.Quote(desc.Property), suggest.Hint(rule.property, known))
	}
	return rule, nil
}

// findLayers returns the layers that a key of the description names.
func (t *tiledReader) findLayers(key string) (layers []*layer, err error) {
	for _, name := range t.desc.root.Get(key).AsList() {
		l, err := t.findLayer(name.Text)
		if err != nil {
			return nil, name.Errorf("%w", err)
		}
		layers = append(layers, l)
	}
	return layers, nil
}

// findLayer finds a layer by its path, or else by its name, or else by either in another letter case.
func (t *tiledReader) findLayer(name string) (*layer, error) {
	name = strings.TrimSpace(name)
	for _, matches := range []func(*layer) bool{
		func(l *layer) bool { return l.path == name },
		func(l *layer) bool { return l.name == name },
		func(l *layer) bool { return strings.EqualFold(l.path, name) || strings.EqualFold(l.name, name) },
	} {
		if found := t.outermost(matches); len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return nil, fmt.Errorf("the layer %s is ambiguous: it could be %s", textfile.Quote(name), describeLayers(found))
		}
	}
	var paths []string
	for _, l := range t.layers {
		paths = append(paths, l.path)
	}
	return nil, fmt.Errorf("the map has no layer %s%s", textfile.Quote(name), suggest.Hint(name, paths))
}

// outermost returns the layers that match, except those inside a group that matches.
func (t *tiledReader) outermost(matches func(*layer) bool) []*layer {
	return slices.DeleteFunc(slices.Clone(t.layers), func(l *layer) bool { return !matches(l) || l.parent.within(matches) })
}

var errNoWalls = errors.New("nothing in the map is named as walls")

func (t *tiledReader) guessWalls() (wallRule, error) {
	starting := func(prefix string) []*layer {
		return t.outermost(func(l *layer) bool { return strings.HasPrefix(strings.ToLower(l.name), prefix) })
	}
	if layers := starting("collision"); len(layers) > 0 {
		return onlyLayer(layers)
	}
	if t.tilesetErr != nil {
		return wallRule{}, fmt.Errorf("the walls may be set in a tileset that cannot be read (%w)", t.tilesetErr)
	}
	switch names := t.collideProperties(); {
	case len(names) == 1:
		return wallRule{property: names[0]}, nil
	case len(names) > 1:
		return wallRule{}, fmt.Errorf("the wall property is ambiguous: it could be %s or %s", textfile.Quote(names[0]), textfile.Quote(names[1]))
	}
	if layers := starting("wall"); len(layers) > 0 {
		return onlyLayer(layers)
	}
	if layers := t.outermost(func(l *layer) bool { return mentionsCollision(strings.ToLower(l.name)) }); len(layers) > 0 {
		return onlyLayer(layers)
	}
	var rule wallRule
	for _, info := range t.tileInfo {
		rule.tileShapes = rule.tileShapes || len(info.shapes) > 0
	}
	for _, l := range t.layers {
		rule.byClass = rule.byClass || slices.ContainsFunc(l.objects, func(o rawObject) bool { return namedAsWall(&o) })
	}
	if !rule.tileShapes && !rule.byClass {
		return rule, fmt.Errorf("%w (it has %s)", errNoWalls, cmp.Or(describeLayers(t.layers), "no layers"))
	}
	return rule, nil
}

func onlyLayer(layers []*layer) (wallRule, error) {
	if len(layers) > 1 {
		return wallRule{}, fmt.Errorf("the wall layer is ambiguous: it could be %s", describeLayers(layers))
	}
	return wallRule{layers: layers}, nil
}

func (t *tiledReader) collideProperties() []string {
	return slices.DeleteFunc(t.propertiesInUse(), func(name string) bool { return !strings.Contains(name, "collide") })
}

// propertiesInUse returns, sorted, the properties that are on for some tile, object or layer.
func (t *tiledReader) propertiesInUse() []string {
	names := map[string]bool{}
	collect := func(p properties) {
		for name := range p {
			if p.on(name) {
				names[name] = true
			}
		}
	}
	for _, info := range t.tileInfo {
		collect(info.properties)
	}
	for _, l := range t.layers {
		collect(l.properties)
		for i := range l.objects {
			collect(l.objects[i].Properties)
		}
	}
	return slices.Sorted(maps.Keys(names))
}
