// Package tree describes the values that expressions read. A plain value is nil,
// a bool, a float64, a string, a []any or a map[string]any. State that has
// declared types is made of [Object] values, so that it is read in place and its
// field names can be checked.
package tree

import "slices"

// Object is a struct or a collection of typed state. The values in it are nil,
// bool, float64, string and Object. Objects are equal by identity, may be shared
// and form cycles, and change as the state does.
type Object interface {
	// Shape returns the object's type.
	Shape() *Shape
	// Get returns a struct's field or a map's entry, or nil.
	Get(name string) any
	// Values returns a collection's items, or a struct's fields with nil for
	// those that have no value. The slice is the object's own.
	Values() []any
	// Keys returns a map's keys, in the order of its values. The slice is the object's own.
	Keys() []string
	// Identity returns the key under which a map last held the object, or "",
	// and a number that lasts as long as the object does.
	Identity() (key string, id int)
}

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

// Shape is a declared type. A nil *Shape means that the type is not known.
type Shape struct {
	Kind     Kind
	Fields   []Field // of a Struct; see [Shape.SetFields]
	Item     *Shape  // of a Map, an Array or a Set
	Encoding any     // for the use of the decoder that made the shape

	positions  map[string]int // in Fields
	subclasses []*Shape
	ancestors  []*Shape
}

// Field is a named part of a struct.
type Field struct {
	Name  string
	Shape *Shape
}

// NewStruct returns the shape of a struct.
func NewStruct(fields ...Field) *Shape {
	s := &Shape{Kind: Struct}
	s.SetFields(fields)
	return s
}

// SetFields gives a struct its fields, which may refer to the struct itself.
func (s *Shape) SetFields(fields []Field) {
	s.Fields = fields
	s.positions = make(map[string]int, len(fields))
	for i, field := range fields {
		s.positions[field.Name] = i
	}
}

// AddSubclass notes that a value of the shape subclass may stand where s is declared.
func (s *Shape) AddSubclass(subclass *Shape) {
	s.subclasses = append(s.subclasses, subclass)
	subclass.ancestors = append(subclass.ancestors, s)
}

// Position returns the index in Fields of one of s's own fields.
func (s *Shape) Position(name string) (int, bool) {
	i, ok := s.positions[name]
	return i, ok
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
