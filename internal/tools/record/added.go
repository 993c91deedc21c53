package record

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/protocol"
)

// version1Fields are the fields that tick.go, entity.go and world.go code by
// position. The list never changes. Any other field of these structs is an
// added field, which is found by reflection and stored under its Go name.
var version1Fields = map[string]string{
	"Batch":      "Welcome Roster Perception Skipped",
	"Welcome":    "Version ID Team Room TickRate Resume Map Rules",
	"WorldMap":   "Width Height Cell Terrain Landmarks",
	"Rules":      "Radius Speed TurnRate FOV VerticalFOV Sight Reach Carry FriendlyFire Actions Weapon",
	"Weapon":     "Range Cooldown Damage Speed Spread",
	"Roster":     "Players Seats",
	"Player":     "ID Name Kind Team Partner",
	"Perception": "Tick Ack Self Seen Rays Events Phase",
	"Self":       "Entity Items Cooldown",
	"Entity":     "ID Kind Pos Z Class Team Neutral Vel Facing HP MaxHP Radius Range Item Amount Effects Data",
	"Ray":        "Angle Distance Hit",
	"Event":      "Type From Pos Damage Angle What Team ID By Changes Text Intent Order Target Data",
	"Command":    "Tick Move Face Act Say Pair",
	"Act":        "Do Target Pos Data",
	"Say":        "Text To Intent",
}

var (
	addedToBatch   = selectFields(reflect.TypeFor[protocol.Batch](), false)
	addedToCommand = selectFields(reflect.TypeFor[protocol.Command](), false)
)

// selection is the part of a value that version 1 lacks.
type selection struct {
	all    bool            // the value is an added field, or within one
	fields []selectedField // of a struct, or of the structs in a slice or behind a pointer
}

type selectedField struct {
	name  string
	index int
	selection
}

func selectFields(t reflect.Type, all bool) selection {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		return selectFields(t.Elem(), all)
	}
	s := selection{all: all}
	known := strings.Fields(version1Fields[t.Name()])
	if t.Kind() != reflect.Struct || !all && len(known) == 0 {
		return s
	}
	for field := range t.Fields() {
		within := selectFields(field.Type, all || !slices.Contains(known, field.Name))
		if within.all || len(within.fields) > 0 {
			s.fields = append(s.fields, selectedField{field.Name, field.Index[0], within})
		}
	}
	return s
}

// added codes the added fields of the struct that now points to, as a game's
// data is coded, against those of the last tick. It replaces those in last.
func (c *coder) added(now any, s selection, last *protocol.Data) {
	if c.version1 {
		return
	}
	var tree protocol.Data
	if !c.reading {
		tree = as[map[string]any](s.extract(reflect.ValueOf(now)))
	}
	c.gameData(&tree, *last)
	if c.reading {
		s.restore(reflect.ValueOf(now), map[string]any(tree))
	}
	*last = tree
}

// extract returns the selected part of v as data, or nil if all of it is zero.
func (s selection) extract(v reflect.Value) any {
	switch {
	case v.Kind() == reflect.Pointer && !v.IsNil():
		return s.extract(v.Elem())
	case v.Kind() == reflect.Struct:
		return s.extractStruct(v)
	case v.Kind() == reflect.Slice:
		return s.extractSlice(v)
	case v.CanFloat() && math.Signbit(v.Float()): // IsZero is true of -0
		return v.Float()
	case v.IsZero():
		return nil
	case v.CanInt(): // a float64 would round it
		return strconv.FormatInt(v.Int(), 10)
	case v.Kind() == reflect.String:
		return v.String()
	}
	return v.Interface()
}

func (s selection) extractStruct(v reflect.Value) any {
	var fields map[string]any
	for _, field := range s.fields {
		if value := field.extract(v.Field(field.index)); value != nil {
			if fields == nil {
				fields = map[string]any{}
			}
			fields[field.name] = value
		}
	}
	if fields == nil {
		return nil
	}
	return fields
}

func (s selection) extractSlice(v reflect.Value) any {
	var entries []any
	for i := range v.Len() {
		if entry := s.extract(v.Index(i)); entry != nil || s.all {
			if entries == nil {
				entries = make([]any, v.Len())
			}
			entries[i] = entry
		}
	}
	if entries == nil {
		return nil
	}
	return entries
}

// restore undoes extract. It ignores the fields that only a later release knows.
func (s selection) restore(v reflect.Value, data any) {
	switch {
	case data == nil:
	case v.Kind() == reflect.Pointer:
		if !v.IsNil() {
			s.restore(v.Elem(), data)
		}
	case v.Kind() == reflect.Struct:
		for _, field := range s.fields {
			field.restore(v.Field(field.index), as[map[string]any](data)[field.name])
		}
	case v.Kind() == reflect.Slice:
		entries := as[[]any](data)
		if s.all {
			v.Set(reflect.MakeSlice(v.Type(), len(entries), len(entries)))
		}
		for i := range v.Len() {
			s.restore(v.Index(i), entry(entries, i))
		}
	case v.CanInt():
		n, _ := strconv.ParseInt(as[string](data), 10, 64) // 0 if it is no number
		v.SetInt(n)
	case reflect.TypeOf(data).Kind() == v.Kind():
		v.Set(reflect.ValueOf(data).Convert(v.Type()))
	}
}
