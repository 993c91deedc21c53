package main

import (
	"fmt"
	"slices"
	"strings"
)

// wireStruct is a struct that travels as a map. The template reads what is exported.
type wireStruct struct {
	Name   string
	Fields []field         // in the order of writing, with those of an embedded struct in its place
	Has    map[string]bool // its methods
}

// field is one key of a wireStruct. Its methods return Go code, in which v is the struct.
type field struct {
	Name     string
	Key      string
	Form     string      // the F of the functions readF, checkF and writeF that handle its value
	Struct   *wireStruct // nil unless the value is one
	Optional bool        // the value is inside an Optional
	List     bool        // the field is a slice of values

	option string
	limit  string
}

// formOfType lists the forms that are not named as their Go type is.
var formOfType = map[string]string{
	"bool": "Flag", "float64": "Number", "int": "Whole", "int64": "Whole", "string": "Word",
	"grid.Vec": "Vector", "*grid.Map": "Terrain",
}

// presenceTests say, by form, that a value is not zero.
var presenceTests = map[string]string{
	"Flag": "%s", "Number": "!isZero(%s)", "Whole": "%s != 0", "Word": `%s != ""`, "Text": `%s != ""`,
	"Vector": "!isZero(%[1]s.X) || !isZero(%[1]s.Y)", "Terrain": "%s != nil", "Quantities": "len(%s) > 0", "Data": "len(%s) > 0",
}

func (f field) Required() bool    { return f.option == "required" }
func (f field) Conditional() bool { return f.option == "conditional" }
func (f field) Shared() bool      { return f.option == "shared" }

// IsSlice reports whether the field has memory to reuse.
func (f field) IsSlice() bool { return f.List || f.Form == "Quantities" }

// Value returns a pointer to the field's value.
func (f field) Value() string {
	if f.Optional {
		return "&v." + f.Name + ".Value"
	}
	return "&v." + f.Name
}

// Limit returns the last argument for reading and checking, with its comma.
func (f field) Limit() string {
	switch {
	case f.limit == "":
		return ""
	case f.Form == "Text":
		return ", " + f.limit
	}
	return ", &" + f.limit
}

// WrittenIf returns the condition under which the key is written, or "" for always.
func (f field) WrittenIf() string {
	name := "v." + f.Name
	var present string
	switch {
	case f.Required() || f.option == "always":
		return ""
	case f.Optional:
		return name + ".Present"
	case f.List:
		present = "len(" + name + ") > 0"
	case f.Struct != nil:
		present = "!" + name + ".absent()"
	default:
		present = fmt.Sprintf(presenceTests[f.Form], name)
	}
	if f.Conditional() {
		return fmt.Sprintf("%s || v.requires(%q)", present, f.Key)
	}
	return present
}

// WrittenKey returns the key as MessagePack, in a string literal.
func (f field) WrittenKey() string {
	const fixedString = 0xa0
	return fmt.Sprintf(`"\x%x%s"`, fixedString+len(f.Key), f.Key)
}

// HoldsSlices reports whether an assignment of s would share memory.
func (s *wireStruct) HoldsSlices() bool { return len(s.Slices()) > 0 }

// Slices returns the path of each slice that s holds, outside lists.
func (s *wireStruct) Slices() (paths []string) {
	for _, f := range s.Fields {
		if f.IsSlice() {
			paths = append(paths, f.Name)
		} else if f.Struct != nil {
			for _, path := range f.Struct.Slices() {
				paths = append(paths, f.Name+"."+path)
			}
		}
	}
	return paths
}

// Keys returns the keys, separated by spaces.
func (s *wireStruct) Keys() string {
	var keys []string
	for _, f := range s.Fields {
		keys = append(keys, f.Key)
	}
	return strings.Join(keys, " ")
}

// Reused returns s and the structs within it that cannot be copied by assignment.
func (s *wireStruct) Reused() []*wireStruct {
	found := []*wireStruct{s}
	for _, f := range s.Fields {
		if f.Struct != nil && f.Struct.HoldsSlices() {
			found = append(found, f.Struct.Reused()...)
		}
	}
	slices.SortFunc(found, func(a, b *wireStruct) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(found, func(a, b *wireStruct) bool { return a.Name == b.Name })
}
