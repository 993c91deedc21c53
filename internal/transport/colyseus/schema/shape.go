package schema

import "slices"

// Kind says what sort of value a [Shape] describes.
type Kind uint8

// The kinds. A Set stands for every collection that has neither keys nor positions.
const (
	Number Kind = iota
	Text
	Bool
	Struct
	Map
	Array
	Set
)

// Shape is a type that the server's reflection declares.
type Shape struct {
	Kind   Kind
	Fields []Field // of a Struct, in wire order
	Item   *Shape  // of a Map, an Array or a Set

	read       func(*Reader) any // of a Number, Text or Bool
	positions  map[string]int    // in Fields
	subclasses []*Shape
	ancestors  []*Shape
}

// Field is a named part of a struct.
type Field struct {
	Name  string
	Shape *Shape
}

// Lookup returns the shape of a field that s or one of its subclasses has.
func (s *Shape) Lookup(name string) (*Shape, bool) {
	if i, ok := s.positions[name]; ok {
		return s.Fields[i].Shape, true
	}
	for _, subclass := range s.subclasses {
		if i, ok := subclass.positions[name]; ok {
			return subclass.Fields[i].Shape, true
		}
	}
	return nil, false
}

// LookupInFamily is Lookup that also finds the fields of s's siblings, which
// can share a collection with it.
func (s *Shape) LookupInFamily(name string) (*Shape, bool) {
	for _, ancestor := range s.ancestors {
		if shape, ok := ancestor.Lookup(name); ok {
			return shape, true
		}
	}
	return s.Lookup(name)
}

// FieldNames lists all that [Shape.Lookup] finds.
func (s *Shape) FieldNames() []string {
	var names []string
	for _, shape := range append([]*Shape{s}, s.subclasses...) {
		for _, field := range shape.Fields {
			if !slices.Contains(names, field.Name) {
				names = append(names, field.Name)
			}
		}
	}
	return names
}

// Zero returns 0, "" or false for those kinds, and nil for the others.
func (s *Shape) Zero() any {
	switch s.Kind {
	case Number:
		return 0.0
	case Text:
		return ""
	case Bool:
		return false
	default:
		return nil
	}
}

func (s *Shape) setFields(fields []Field) *Shape {
	s.Fields, s.positions = fields, make(map[string]int, len(fields))
	for i, field := range fields {
		s.positions[field.Name] = i
	}
	return s
}

// extends reports whether s may be a subclass of parent. Schema 1 and 2 do not
// say who inherits from whom, so it goes by the leading fields.
func (s *Shape) extends(parent *Shape) bool {
	return len(parent.Fields) > 0 && len(s.Fields) > len(parent.Fields) &&
		slices.EqualFunc(s.Fields[:len(parent.Fields)], parent.Fields, func(a, b Field) bool { return a.Name == b.Name })
}

// NewStruct returns the shape of a struct. A field's nil shape means that it is not known.
func NewStruct(fields ...Field) *Shape { return (&Shape{Kind: Struct}).setFields(fields) }

func numberShape(read func(*Reader) float64) *Shape {
	return &Shape{Kind: Number, read: func(r *Reader) any { return read(r) }}
}

func unsignedShape(width int) *Shape {
	return numberShape(func(r *Reader) float64 { return float64(r.unsigned(width)) })
}

func signedShape(width int) *Shape {
	return numberShape(func(r *Reader) float64 { return float64(r.signed(width)) })
}

var primitives = map[string]*Shape{
	"string":  {Kind: Text, read: func(r *Reader) any { return r.Text() }},
	"boolean": {Kind: Bool, read: func(r *Reader) any { return r.Byte() != 0 }},
	"number":  numberShape((*Reader).Number),
	"float32": numberShape(func(r *Reader) float64 { return r.float(4) }),
	"float64": numberShape(func(r *Reader) float64 { return r.float(8) }),
	"int8":    signedShape(1), "uint8": unsignedShape(1),
	"int16": signedShape(2), "uint16": unsignedShape(2),
	"int32": signedShape(4), "uint32": unsignedShape(4),
	"int64": signedShape(8), "uint64": unsignedShape(8),
	"bigint64": signedShape(8), "biguint64": unsignedShape(8),
}

var collections = map[string]Kind{"map": Map, "array": Array, "set": Set, "collection": Set, "stream": Set}
