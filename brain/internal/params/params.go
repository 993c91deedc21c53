// Package params reads, copies and describes parameters: the tagged fields of an
// action's task or a scheme's storage, which a brain file can set.
package params

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// Values are the parameters as one brain file sets them. The zero Values change nothing.
type Values struct {
	from   reflect.Value
	fields []reflect.StructField
}

// Decode merges nodes and reads them onto defaults. The keys in
// siblings are valid beside the parameters, and serve only for hints.
func Decode(owner string, defaults any, siblings []string, nodes ...*yamlfile.Node) (Values, error) {
	var errs yamlfile.Errors
	keys := keysOf(defaults)
	given := &yamlfile.Node{Kind: yamlfile.Map}
	for _, node := range nodes {
		given = yamlfile.Merge(given, node)
	}
	for _, entry := range given.Entries {
		if !slices.Contains(keys, entry.Key) {
			errs.Addf(entry.Pos, "%s has no setting %s%s", owner, textfile.Quote(entry.Key), suggest.Hint(entry.Key, slices.Concat(keys, siblings)))
		}
	}
	if len(errs) > 0 || len(given.Entries) == 0 {
		return Values{}, errs.Err()
	}
	errs.Add(yamlfile.Decode(given, defaults))
	from := Struct(defaults)
	return Values{from, Fields(from.Type())}, errs.Err()
}

// CopyTo sets the parameters of target, which is of the type that they were read onto.
func (p Values) CopyTo(target any) {
	for _, field := range p.fields {
		Struct(target).FieldByIndex(field.Index).Set(p.from.FieldByIndex(field.Index))
	}
}

// Struct returns the struct that v points to, or the zero Value.
func Struct(v any) reflect.Value {
	if pointer := reflect.ValueOf(v); pointer.Kind() == reflect.Pointer && pointer.Elem().Kind() == reflect.Struct {
		return pointer.Elem()
	}
	return reflect.Value{}
}

// Fields returns the fields that are parameters, those of embedded structs too.
func Fields(t reflect.Type) (fields []reflect.StructField) {
	for field := range t.Fields() {
		key, hasKey := field.Tag.Lookup("yaml")
		switch {
		case key == "-":
		case field.Type.Kind() == reflect.Struct && (field.Anonymous && !hasKey || key == ",inline"):
			for _, inner := range Fields(field.Type) {
				inner.Index = slices.Concat(field.Index, inner.Index)
				fields = append(fields, inner)
			}
		case field.IsExported() && (hasKey || field.Tag.Get("help") != ""):
			fields = append(fields, field)
		}
	}
	return fields
}

// Describe lists the parameters of a task or storage, with its values as the defaults.
func Describe(defaults any) []yamlfile.Field {
	from := Struct(defaults)
	if !from.IsValid() {
		return nil
	}
	var described []yamlfile.Field
	for _, field := range Fields(from.Type()) {
		described = append(described, DescribeField(field, from.FieldByIndex(field.Index))...)
	}
	return described
}

// DescribeField is yamlfile.Fields for one field of a struct.
func DescribeField(field reflect.StructField, value reflect.Value) []yamlfile.Field {
	alone := reflect.New(reflect.StructOf([]reflect.StructField{{Name: field.Name, Type: field.Type, Tag: field.Tag}}))
	alone.Elem().Field(0).Set(value)
	return yamlfile.Fields(alone.Interface())
}

func keysOf(defaults any) []string {
	var keys []string
	for _, field := range Describe(defaults) {
		key, _, _ := strings.Cut(field.Name, ".")
		keys = append(keys, key)
	}
	return slices.Compact(keys)
}

// CheckNames returns an error if a parameter has one of the reserved names.
func CheckNames(defaults any, reserved ...string) error {
	for _, key := range keysOf(defaults) {
		if slices.Contains(reserved, key) {
			return fmt.Errorf("the key %q has its own meaning in a brain file; rename that field's yaml tag", key)
		}
	}
	return nil
}
