package mapfile

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// Object is something that a map places on its terrain.
type Object struct {
	// Name is spawn, pickup, turret, monster, hazard, campfire, waypoint,
	// resource, depot, site, flag or zone, or a game's own name that begins with "x-".
	Name string
	// Pos is in metres from the top left corner of the map's terrain.
	Pos grid.Vec
	// Properties, such as team and item, have lower-case keys.
	Properties map[string]string
	// Source is where the file places the object, for error messages.
	Source string
}

var objectNames = []string{"spawn", "pickup", "turret", "monster", "hazard", "campfire", "waypoint", "resource", "depot", "site"}

// objectiveNames are names too. They are common words in Tiled maps, as in "spawn zone", so there only a whole class counts.
var objectiveNames = []string{"flag", "zone"}

// Number returns a property as a finite number, or fallback if o lacks it.
func (o Object) Number(key string, fallback float64) (float64, error) {
	text, given := o.Properties[key]
	if !given {
		return fallback, nil
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, fmt.Errorf("%s: %s of the %s must be a number, not %s", o.Source, key, o.Name, textfile.Quote(text))
	}
	return number, nil
}

// add puts a copy of o at pos.
func (m *Map) add(o Object, pos grid.Vec, source textfile.Pos) error {
	if len(m.Objects) == maxObjects {
		return source.Errorf("the map has more than the limit of %d objects", maxObjects)
	}
	o.Pos = pos
	o.Source = source.String()
	o.Properties = maps.Clone(o.Properties)
	m.Objects = append(m.Objects, o)
	return nil
}

// parseObject reads a name and properties, as in "pickup item=medkit".
// others are the other words that the caller accepts, for suggestions.
func parseObject(text string, others []string) (Object, error) {
	const maxProperties = 32
	words := strings.Fields(text)
	if len(words) == 0 || len(words) > maxProperties+1 {
		return Object{}, fmt.Errorf(`an object is a name and up to %d properties, as in "spawn team=red"`, maxProperties)
	}
	o := Object{Name: strings.ToLower(words[0]), Properties: map[string]string{}}
	names := slices.Concat(objectNames, objectiveNames)
	if !slices.Contains(names, o.Name) && !strings.HasPrefix(o.Name, "x-") {
		return o, fmt.Errorf("unknown name %s%s", textfile.Quote(words[0]), suggest.Hint(o.Name, append(names, others...)))
	}
	for _, word := range words[1:] {
		key, value, _ := strings.Cut(word, "=")
		key = strings.ToLower(key)
		if key == "" || value == "" {
			return o, fmt.Errorf("%s is not a property; write key=value, with no spaces", textfile.Quote(word))
		}
		if _, repeated := o.Properties[key]; repeated {
			return o, fmt.Errorf("the property %s is given twice", textfile.Quote(key))
		}
		o.Properties[key] = value
	}
	return o, nil
}

// listedObject is an item of `objects`, as in "campfire x=10 y=2".
// Its Pos is in the game's coordinates until it is added to a map.
type listedObject struct {
	Object
	at textfile.Pos
}

// UnmarshalNode implements [yamlfile.Unmarshaler].
func (l *listedObject) UnmarshalNode(n *yamlfile.Node) error {
	o, err := parseObject(n.Text, nil)
	if err != nil {
		return err
	}
	x, errX := o.Number("x", math.NaN())
	y, errY := o.Number("y", math.NaN())
	if errX != nil || errY != nil || math.IsNaN(x+y) {
		return errors.New(`an object needs its place in metres, as in "campfire x=10 y=2.5"`)
	}
	delete(o.Properties, "x")
	delete(o.Properties, "y")
	o.Pos = grid.Vec{X: x, Y: y}
	*l = listedObject{Object: o, at: n.Pos}
	return nil
}

// moveListed keeps a file's objects in place on its terrain when a description
// stretches that by a factor, and moves its corner from one point to another.
func moveListed(objects []listedObject, from, to grid.Vec, factor float64) {
	if from == to && factor == 1 { // rounding must not move them
		return
	}
	for i, o := range objects {
		objects[i].Pos = o.Pos.Sub(from).Scale(factor).Add(to)
	}
}

func (m *Map) addListed(objects []listedObject) error {
	for _, listed := range objects {
		pos := listed.Pos.Sub(m.Origin)
		if !m.Terrain.Contains(m.Terrain.CellAt(pos)) {
			return listed.at.Errorf("the %s at %g, %g is outside the map", listed.Name, listed.Pos.X, listed.Pos.Y)
		}
		if err := m.add(listed.Object, pos, listed.at); err != nil {
			return err
		}
	}
	return nil
}
