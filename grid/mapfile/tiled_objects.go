package mapfile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/textfile"
)

// shape is an outline in pixels. One point alone is a place with no area.
type shape struct {
	points []grid.Vec
	open   bool // a line, not an area
}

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
				t.incomplete[o] = err
			}
			if t.objectValues += len(o.Polygon) + len(o.Polyline); t.objectValues > maxValues {
				return t.placeOf(l, o).Errorf("the objects have more than the limit of %d points and inherited properties", maxValues)
			}
		}
	}
	return nil
}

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
			entity, isWall := entityOf(o, l), walls.takesObject(l, o) && !bool(o.Text)
			if err := t.incomplete[o]; err != nil && (isWall || entity.Name != "") {
				return nil, t.placeOf(l, o).Errorf("its template cannot be read: %w", err)
			}
			outline := t.outline(o).moved(l.offset)
			switch {
			case isWall && len(outline.points) > 1 && entity.Name != "spawn" && entity.Name != "pickup":
				entity = Object{}
			case entity.Name == "":
				ignored++
				continue
			}
			if lo, hi := bounds(outline.points); !(max(lo.Len(), hi.Len()) < farthest) {
				return nil, t.placeOf(l, o).Errorf("it lies more than the limit of %d pixels from the origin", farthest)
			}
			picked = append(picked, placedObject{outline, entity, t.placeOf(l, o)})
		}
	}
	if ignored > 0 {
		t.notes = append(t.notes, fmt.Sprintf("objects that are no wall and have no known name: %d", ignored))
	}
	return picked, nil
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

// kindIn returns the object name that a label speaks of. "monster_spawn" is a monster.
func kindIn(label string) string {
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
	entity := Object{Name: cmp.Or(kindIn(o.Class), kindIn(o.Name), kindIn(l.name))}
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
	if entity.Name != "spawn" && entity.Name != "turret" && entity.Name != "depot" && entity.Name != "site" {
		delete(entity.Properties, "team") // a red pickup is only red
	}
	if o.Name != "" {
		entity.Properties["name"] = o.Name
	}
	maps.Copy(entity.Properties, o.Properties)
	return entity
}

// outline returns an object's shape in the pixels of its layer or tile.
func (t *tiledReader) outline(o *rawObject) shape {
	s := shape{points: []grid.Vec{{}}}
	switch size := (grid.Vec{X: o.Width, Y: o.Height}); {
	case len(o.Polygon) > 0:
		s.points = o.Polygon
	case len(o.Polyline) > 0:
		s = shape{points: o.Polyline, open: true}
	case bool(o.Point) || size == grid.Vec{}:
	case bool(o.Ellipse):
		s.points = ellipse(size)
	default:
		s.points = []grid.Vec{{}, {X: size.X}, size, {Y: size.Y}}
		if o.GID != 0 {
			anchor := anchorOf(t.tilesetOf(o.GID).Alignment)
			s = s.moved(grid.Vec{X: -anchor.X * size.X, Y: -anchor.Y * size.Y})
		}
	}
	along := grid.Heading(o.Rotation * math.Pi / 180)
	return s.mapped(func(p grid.Vec) grid.Vec {
		return grid.Vec{X: o.X, Y: o.Y}.Add(along.Scale(p.X)).Add(along.Right().Scale(p.Y))
	})
}

// anchorOf returns the point of a tile object, in shares of its size, that its position names.
func anchorOf(alignment string) grid.Vec {
	if alignment == "" || alignment == "unspecified" {
		alignment = "bottomleft"
	}
	share := func(low, high string) float64 {
		switch {
		case strings.Contains(alignment, low):
			return 0
		case strings.Contains(alignment, high):
			return 1
		}
		return 0.5
	}
	return grid.Vec{X: share("left", "right"), Y: share("top", "bottom")}
}

func ellipse(size grid.Vec) []grid.Vec {
	const corners = 32
	outline := make([]grid.Vec, corners)
	for i := range outline {
		at := grid.Heading(2 * math.Pi * float64(i) / corners)
		outline[i] = grid.Vec{X: (1 + at.X) * size.X / 2, Y: (1 + at.Y) * size.Y / 2}
	}
	return outline
}

func (s shape) mapped(move func(grid.Vec) grid.Vec) shape {
	moved := make([]grid.Vec, len(s.points))
	for i, p := range s.points {
		moved[i] = move(p)
	}
	return shape{points: moved, open: s.open}
}

func (s shape) moved(by grid.Vec) shape { return s.mapped(by.Add) }

// flipped turns a shape within a tile of that size as the tile's value says.
// The result is measured from the bottom left corner, by which Tiled places a tile.
func (s shape) flipped(value uint32, size grid.Vec) shape {
	if value&flippedDiagonal != 0 {
		s, size = s.mapped(func(p grid.Vec) grid.Vec { return grid.Vec{X: p.Y, Y: p.X} }), grid.Vec{X: size.Y, Y: size.X}
	}
	return s.mapped(func(p grid.Vec) grid.Vec {
		if value&flippedAcross != 0 {
			p.X = size.X - p.X
		}
		if value&flippedDown != 0 {
			p.Y = size.Y - p.Y
		}
		return grid.Vec{X: p.X, Y: p.Y - size.Y}
	})
}
