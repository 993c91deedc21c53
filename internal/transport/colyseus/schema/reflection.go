package schema

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/squadmate/squadmate/internal/formula/tree"
)

// Limits on a reflection.
const (
	maxTypes  = 1024
	maxFields = 64 // in a struct; the wire has six bits for the number
)

// lastTypes lets the bots of a process share their types, which never change, and
// so keeps them in the processor's cache.
var lastTypes atomic.Pointer[describedTypes]

type describedTypes struct {
	version    int
	reflection string
	root       *tree.Shape
	byID       map[int]*tree.Shape
}

// New returns an empty state with the types in reflection, which the given
// major version of @colyseus/schema wrote.
func New(version int, reflection []byte) (*State, error) {
	if last := lastTypes.Load(); last != nil && last.version == version && last.reflection == string(reflection) {
		return newState(version, last.root, last.byID), nil
	}
	description := newState(version, reflectionShape(version), nil)
	description.strict = true
	if err := description.Patch(reflection); err != nil {
		return nil, err
	}
	declared := itemsOf(description.root, "types")
	if len(declared) > maxTypes {
		return nil, fmt.Errorf("the state has %d types; the limit is %d", len(declared), maxTypes)
	}
	d := declarations{byID: map[int]*Object{}, shapes: map[int]*tree.Shape{}}
	for _, declaration := range declared {
		id := idIn(declaration, "id")
		d.byID[id], d.shapes[id] = declaration, &tree.Shape{Kind: tree.Struct}
	}
	ordered := make([]*tree.Shape, len(declared))
	for i, declaration := range declared {
		fields, err := d.fieldsOf(declaration)
		if err != nil {
			return nil, err
		}
		ordered[i] = d.shapes[idIn(declaration, "id")]
		ordered[i].SetFields(fields)
	}
	linkSubclasses(ordered)
	root := d.shapes[max(idIn(description.root, "rootType"), 0)]
	if root == nil {
		return nil, errors.New("the reflection has no root type")
	}
	lastTypes.Store(&describedTypes{version, string(reflection), root, d.shapes})
	return newState(version, root, d.shapes), nil
}

// reflectionShape returns the layout of a reflection, which is itself a state.
func reflectionShape(version int) *tree.Shape {
	text, id := primitives["string"], primitives["number"]
	fieldLayout := []tree.Field{field("name", text), field("type", text), field("referencedType", id)}
	if version >= 5 {
		wide, small := primitives["float64"], primitives["uint8"]
		scale := tree.NewStruct(field("min", wide), field("max", wide), field("bits", small), field("mode", small))
		fieldLayout = append(fieldLayout, field("childPrimitive", text), field("quantized", scale))
	}
	typeLayout := []tree.Field{field("id", id)}
	if version >= 3 {
		typeLayout = append(typeLayout, field("extendsId", id))
	}
	typeLayout = append(typeLayout, field("fields", &tree.Shape{Kind: tree.Array, Item: tree.NewStruct(fieldLayout...)}))
	return tree.NewStruct(field("types", &tree.Shape{Kind: tree.Array, Item: tree.NewStruct(typeLayout...)}), field("rootType", id))
}

type declarations struct {
	byID   map[int]*Object
	shapes map[int]*tree.Shape
}

// fieldsOf returns a type's fields, after those that it inherits.
func (d *declarations) fieldsOf(declaration *Object) ([]tree.Field, error) {
	var declared []*Object
	for depth := 0; declaration != nil; depth++ {
		declared = append(itemsOf(declaration, "fields"), declared...)
		if len(declared) > maxFields || depth > maxFields {
			return nil, fmt.Errorf("a type has more than %d fields or ancestors", maxFields)
		}
		if idIn(declaration, "extendsId") < 0 {
			break
		}
		declaration = d.byID[idIn(declaration, "extendsId")]
	}
	fields := make([]tree.Field, len(declared))
	for i, field := range declared {
		name, _ := field.Get("name").(string)
		shape := d.shapeOf(field)
		if shape == nil {
			return nil, fmt.Errorf("the field %.64q has the type %.64q, which cannot be read", name, textIn(field, "type"))
		}
		fields[i] = tree.Field{Name: name, Shape: shape}
	}
	return fields, nil
}

// shapeOf returns nil for a type that it does not know.
func (d *declarations) shapeOf(field *Object) *tree.Shape {
	name, itemName, _ := strings.Cut(textIn(field, "type"), ":")
	referenced := d.shapes[idIn(field, "referencedType")]
	if scale, ok := field.Get("quantized").(*Object); ok {
		return quantizedShape(scale)
	}
	if name == "ref" {
		return referenced
	}
	kind, isCollection := collections[name]
	if !isCollection {
		return primitives[name]
	}
	item := primitives[itemName+textIn(field, "childPrimitive")]
	if item == nil {
		item = referenced
	}
	if item == nil {
		return nil
	}
	return &tree.Shape{Kind: kind, Item: item}
}

// quantizedShape reads whole steps between two bounds.
func quantizedShape(scale *Object) *tree.Shape {
	low, _ := scale.Get("min").(float64)
	high, _ := scale.Get("max").(float64)
	bits := idIn(scale, "bits")
	if bits != 8 && bits != 16 && bits != 32 {
		return nil
	}
	steps := math.Ldexp(1, bits)
	switch {
	case idIn(scale, "mode") == 1: // wraps, so the top is the bottom
	case low == -high: // one fewer, so that zero is a step
		steps -= 2
	default:
		steps--
	}
	return numberShape(func(r *Reader) float64 { return low + float64(float64(r.unsigned(bits/8))/steps*(high-low)) })
}

func linkSubclasses(shapes []*tree.Shape) {
	for _, parent := range shapes {
		for _, shape := range shapes {
			if extends(shape, parent) {
				parent.AddSubclass(shape)
			}
		}
	}
}

// extends reports whether shape may be a subclass of parent. Schema 1 and 2 do
// not say who inherits from whom, so it goes by the leading fields.
func extends(shape, parent *tree.Shape) bool {
	sameName := func(a, b tree.Field) bool { return a.Name == b.Name }
	inherited := len(parent.Fields)
	return inherited > 0 && len(shape.Fields) > inherited && slices.EqualFunc(shape.Fields[:inherited], parent.Fields, sameName)
}

func field(name string, shape *tree.Shape) tree.Field { return tree.Field{Name: name, Shape: shape} }

func itemsOf(o *Object, name string) []*Object {
	var items []*Object
	if list, ok := o.Get(name).(*Object); ok {
		for _, value := range list.values {
			if item, ok := value.(*Object); ok {
				items = append(items, item)
			}
		}
	}
	return items
}

func textIn(o *Object, name string) string {
	text, _ := o.Get(name).(string)
	return text
}

// idIn returns -1 for a number that is absent or cannot be an id.
func idIn(o *Object, name string) int {
	if n, ok := o.Get(name).(float64); ok && n >= 0 && n <= math.MaxInt32 {
		return int(n)
	}
	return -1
}
