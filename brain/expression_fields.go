package brain

import (
	"reflect"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/formula/tree"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

var scalarShape = &tree.Shape{Kind: tree.Number}

// What expressions can read of a point, of the bot, of a thing, of the rules and of a set.
var (
	vectorFields = newFields[grid.Vec]().
			with("x", scalarShape, func(_ *Bot, v *grid.Vec) any { return v.X }).
			with("y", scalarShape, func(_ *Bot, v *grid.Vec) any { return v.Y })

	selfFields = wireFields[protocol.Self]()

	memoryFields = wireFields[perception.Memory]().
			with("distance", scalarShape, func(b *Bot, m *perception.Memory) any { return b.distanceOf(m) }).
			with("cost", scalarShape, func(b *Bot, m *perception.Memory) any { return b.costOf(m) }).
			with("age", scalarShape, func(b *Bot, m *perception.Memory) any { return b.Now() - m.LastSeen }).
			with("visible", scalarShape, func(_ *Bot, m *perception.Memory) any { return m.Visible }).
			with("hostile", scalarShape, func(_ *Bot, m *perception.Memory) any { return m.Hostile })

	rulesFields = newFields[protocol.Rules]().
			with("radius", scalarShape, func(_ *Bot, r *protocol.Rules) any { return r.Radius }).
			with("speed", scalarShape, func(_ *Bot, r *protocol.Rules) any { return r.Speed }).
			with("reach", scalarShape, func(_ *Bot, r *protocol.Rules) any { return r.Reach }).
			with("actions", nil, func(_ *Bot, r *protocol.Rules) any {
			return mapped(r.Actions, func(verb protocol.Verb) any { return string(verb) })
		})

	setFields = newFields[filledSet]().
			with("count", scalarShape, func(_ *Bot, s *filledSet) any { return float64(len(s.members)) }).
			with("distance", scalarShape, func(_ *Bot, s *filledSet) any { return s.distance }).
			with("best", memoryFields.shape, bestOf).
			with("all", &tree.Shape{Kind: tree.Array, Item: memoryFields.shape}, allOf)
)

func bestOf(b *Bot, s *filledSet) any {
	if len(s.members) == 0 {
		return nil
	}
	return memoryFields.of(b, s.members[0])
}

func allOf(b *Bot, s *filledSet) any {
	return mapped(s.members, func(m *perception.Memory) any { return memoryFields.of(b, m) })
}

// fields says how expressions read a T.
type fields[T any] struct {
	shape   *tree.Shape
	readers []func(*Bot, *T) any // in the order of the shape's fields
}

func newFields[T any]() *fields[T] { return &fields[T]{shape: tree.NewStruct()} }

func (f *fields[T]) with(name string, shape *tree.Shape, read func(*Bot, *T) any) *fields[T] {
	f.shape.SetFields(append(f.shape.Fields, tree.Field{Name: name, Shape: shape}))
	f.readers = append(f.readers, read)
	return f
}

// wireFields gives a T the keys that it has in the protocol.
func wireFields[T any]() *fields[T] {
	f := newFields[T]()
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		key, _, _ := strings.Cut(field.Tag.Get("wire"), ",")
		if key == "" {
			continue
		}
		f.with(key, shapeOf(field.Type), func(_ *Bot, owner *T) any {
			return plainValue(reflect.ValueOf(owner).Elem().FieldByIndex(field.Index))
		})
	}
	return f
}

// shapeOf returns nil for a map whose keys are the game's.
func shapeOf(t reflect.Type) *tree.Shape {
	switch t {
	case reflect.TypeFor[protocol.Data](), reflect.TypeFor[protocol.Quantities]():
		return nil
	case reflect.TypeFor[grid.Vec](), reflect.TypeFor[protocol.Optional[grid.Vec]]():
		return vectorFields.shape
	}
	return scalarShape
}

// plainValue returns a field of the protocol as expressions take it. An absent one is nil.
func plainValue(field reflect.Value) any {
	switch value := field.Addr().Interface().(type) {
	case *grid.Vec:
		return vectorFields.of(nil, value)
	case *protocol.Data:
		return map[string]any(*value)
	case *protocol.Quantities:
		named := make(map[string]any, len(*value))
		for _, quantity := range *value {
			named[quantity.Name] = quantity.Value
		}
		return named
	case *protocol.ID:
		return float64(*value)
	}
	switch kind := field.Kind(); {
	case kind == reflect.String:
		return field.String()
	case kind != reflect.Struct:
		return field.Interface()
	case field.FieldByName("Present").Bool():
		return plainValue(field.FieldByName("Value"))
	}
	return nil
}

// object is a T as a tree.Object, read in place.
type object[T any] struct {
	*fields[T]
	bot   *Bot
	value *T
}

func (f *fields[T]) of(b *Bot, value *T) tree.Object { return object[T]{f, b, value} }

func (o object[T]) Shape() *tree.Shape      { return o.shape }
func (o object[T]) Keys() []string          { return nil }
func (o object[T]) Identity() (string, int) { return "", 0 }

func (o object[T]) Get(name string) any {
	if i, known := o.shape.Position(name); known {
		return o.readers[i](o.bot, o.value)
	}
	return nil
}

func (o object[T]) Values() []any {
	return mapped(o.readers, func(read func(*Bot, *T) any) any { return read(o.bot, o.value) })
}
