package mapfile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/textfile"
)

// placedObject is a Tiled object that is a wall or an entity.
type placedObject struct {
	shape
	entity Object // with no name for a wall
	at     textfile.Pos
}

// completeObjects fills in what objects leave to their templates and tiles.
// An object whose template cannot be read keeps the error for when it matters.
func (t *tiledReader) completeObjects() error {
	for _, l := range t.layers {
		for i := range l.objects {
			o := &l.objects[i]
			if err := t.complete(o); err != nil {
				t.templateErrs[o] = err
			}
			t.objectValueCount += len(o.Polygon) + len(o.Polyline)
			if t.objectValueCount > maxValues {
				return t.placeOf(l, o).Errorf("%w", errTooManyPoints)
			}
		}
	}
	return nil
}

var errTooManyPoints = fmt.Errorf("the objects have more than the limit of %d points and inherited properties", maxValues)

func (t *tiledReader) placeOf(l *layer, o *rawObject) textfile.Pos {
	return textfile.Pos{File: fmt.Sprintf("%s: %s, object %d", t.at.File, l, o.ID)}
}

// pickObjects returns the objects that are walls or entities, in file order.
func (t *tiledReader) pickObjects(walls wallRule) ([]placedObject, error) {
	var picked []placedObject
	ignored := 0
	for _, l := range t.layers {
		for i := range l.objects {
			o := &l.objects[i]
			entity := entityOf(o, l)
			if t.simplified && slices.Contains(objectiveNames, entity.Name) {
				entity = Object{}
			}
			isWall := walls.coversObject(l, o) && !bool(o.Text)
			if err := t.templateErrs[o]; err != nil && (isWall || entity.Name != "") {
				return nil, t.placeOf(l, o).Errorf("its template cannot be read: %w", err)
			}
			var err error
			shapes := []shape{o.outline()}
			switch {
			case isWall && len(shapes[0].points) > 1 && entity.Name != "spawn" && entity.Name != "pickup":
				entity = Object{}
			case entity.Name != "":
			case o.tile != nil && walls.tileShapes && walls.appliesTo(l):
				if shapes, err = t.tileShapesOf(o); err != nil {
					return nil, t.placeOf(l, o).Errorf("%w", err)
				}
			default:
				shapes = nil
			}
			if len(shapes) == 0 {
				ignored++
				continue
			}
			l.used = true
			if picked, err = t.appendPlaced(picked, placedObject{entity: entity, at: t.placeOf(l, o)}, shapes, l.offset); err != nil {
				return nil, err
			}
		}
	}
	if ignored > 0 {
		t.notes = append(t.notes, fmt.Sprintf("objects that are no wall and have no known name: %d", ignored))
	}
	return picked, nil
}

// tileShapesOf returns the collision shapes of a tile object, in the pixels of its
// layer. It stops once the objects have too many points.
func (t *tiledReader) tileShapesOf(o *rawObject) ([]shape, error) {
	var shapes []shape
	for i := 0; i < len(o.tile.shapes) && t.objectValueCount <= maxValues; i++ {
		s, err := o.tile.collisionShape(i, o.size(), o.GID)
		if err != nil {
			return nil, err
		}
		shapes = append(shapes, s.mapped(o.placement()))
		t.objectValueCount += len(s.points)
	}
	return shapes, nil
}

// appendPlaced appends o once for each of its shapes, moved by its layer's offset.
func (t *tiledReader) appendPlaced(placed []placedObject, o placedObject, shapes []shape, offset grid.Vec) ([]placedObject, error) {
	if t.objectValueCount > maxValues {
		return nil, o.at.Errorf("%w", errTooManyPoints)
	}
	for _, s := range shapes {
		o.shape = s.moved(offset)
		if lo, hi := bounds(o.points); !(max(lo.Len(), hi.Len()) < maxCoordinate) {
			return nil, o.at.Errorf("it lies more than the limit of %d pixels from the origin", maxCoordinate)
		}
		placed = append(placed, o)
	}
	return placed, nil
}

var wordInName = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// wordsOf splits "RedSpawn_2" into red and spawn.
func wordsOf(name string) []string {
	words := wordInName.FindAllString(name[:min(len(name), 200)], -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

// objectNameIn returns the object name that a label contains. "monster_spawn" is a monster.
func objectNameIn(label string) string {
	if own := strings.ToLower(label); strings.HasPrefix(own, "x-") {
		return own
	}
	kind := ""
	for _, word := range wordsOf(label) {
		word = strings.TrimSuffix(word, "s")
		if word == "spawn" || word == "spawner" || word == "spawnpoint" {
			kind = "spawn"
		} else if slices.Contains(objectNames, word) {
			return word
		}
	}
	return kind
}

// entityOf names an object by its class, its name or its layer. The same words
// give it a team or an item when no property does.
func entityOf(o *rawObject, l *layer) Object {
	entity := Object{Name: cmp.Or(objectNameIn(o.Class), objectNameIn(o.Name), objectNameIn(l.name))}
	// A tile with such a class is scenery, and keeps its collision shapes.
	if class := strings.ToLower(o.Class); entity.Name == "" && o.tile == nil && slices.Contains(objectiveNames, class) {
		entity.Name = class
	}
	if entity.Name == "" {
		return entity
	}
	entity.Properties = map[string]string{}
	for _, word := range slices.Concat(wordsOf(l.name), wordsOf(o.Class), wordsOf(o.Name)) {
		switch {
		case word == "red" || word == "blue":
			entity.Properties["team"] = word
		case entity.Name == "pickup" && slices.Contains([]string{"medkit", "ammo", "health", "power"}, word):
			entity.Properties["item"] = word
		}
	}
	if !slices.Contains([]string{"spawn", "turret", "depot", "site", "flag", "zone"}, entity.Name) {
		delete(entity.Properties, "team") // a red pickup is only red
	}
	if o.Name != "" {
		entity.Properties["name"] = o.Name
	}
	maps.Copy(entity.Properties, o.Properties)
	return entity
}
