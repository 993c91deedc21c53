package brain

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// parameters are the values that a brain file gives to the tagged fields of an
// action's task or a scheme's storage. The zero value changes nothing.
type parameters struct {
	from   reflect.Value
	fields [][]int
}

// decodeParameters merges nodes and reads them onto defaults. The keys in
// siblings are valid beside the parameters, and serve only for hints.
func decodeParameters(owner string, defaults any, siblings []string, nodes ...*yamlfile.Node) (parameters, error) {
	var errs yamlfile.Errors
	keys := parameterKeys(defaults)
	given := mapOf()
	for _, node := range nodes {
		given = yamlfile.Merge(given, node)
	}
	for _, entry := range given.Entries {
		if !slices.Contains(keys, entry.Key) {
			errs.Addf(entry.Pos, "%s has no setting %s%s", owner, textfile.Quote(entry.Key), suggest.Hint(entry.Key, slices.Concat(keys, siblings)))
		}
	}
	if len(errs) > 0 || len(given.Entries) == 0 {
		return parameters{}, errs.Err()
	}
	errs.Add(yamlfile.Decode(given, defaults))
	from := structOf(defaults)
	return parameters{from, mapped(taggedFields(from.Type()), func(f reflect.StructField) []int { return f.Index })}, errs.Err()
}

// copyTo sets the parameters of target, which is of the type that they were read onto.
func (p parameters) copyTo(target any) {
	for _, index := range p.fields {
		structOf(target).FieldByIndex(index).Set(p.from.FieldByIndex(index))
	}
}

// structOf returns the struct that v points to, or the zero Value.
func structOf(v any) reflect.Value {
	if pointer := reflect.ValueOf(v); pointer.Kind() == reflect.Pointer && pointer.Elem().Kind() == reflect.Struct {
		return pointer.Elem()
	}
	return reflect.Value{}
}

// taggedFields returns the fields that are parameters, those of embedded structs too.
func taggedFields(t reflect.Type) (fields []reflect.StructField) {
	for field := range t.Fields() {
		key, hasKey := field.Tag.Lookup("yaml")
		switch {
		case key == "-":
		case field.Type.Kind() == reflect.Struct && (field.Anonymous && !hasKey || key == ",inline"):
			for _, inner := range taggedFields(field.Type) {
				inner.Index = slices.Concat(field.Index, inner.Index)
				fields = append(fields, inner)
			}
		case field.IsExported() && (hasKey || field.Tag.Get("help") != ""):
			fields = append(fields, field)
		}
	}
	return fields
}

// describeParameters lists the parameters of a task or storage, with its values as the defaults.
func describeParameters(defaults any) []yamlfile.Field {
	from := structOf(defaults)
	if !from.IsValid() {
		return nil
	}
	var described []yamlfile.Field
	for _, field := range taggedFields(from.Type()) {
		described = append(described, describeField(field, from.FieldByIndex(field.Index))...)
	}
	return described
}

// describeField is yamlfile.Fields for one field of a struct.
func describeField(field reflect.StructField, value reflect.Value) []yamlfile.Field {
	alone := reflect.New(reflect.StructOf([]reflect.StructField{{Name: field.Name, Type: field.Type, Tag: field.Tag}}))
	alone.Elem().Field(0).Set(value)
	return yamlfile.Fields(alone.Interface())
}

func parameterKeys(defaults any) []string {
	return slices.Compact(mapped(describeParameters(defaults), func(f yamlfile.Field) string {
		key, _, _ := strings.Cut(f.Name, ".")
		return key
	}))
}

func checkParameterNames(defaults any, reserved ...string) error {
	var problems []error
	for _, key := range parameterKeys(defaults) {
		if slices.Contains(reserved, key) {
			problems = append(problems, fmt.Errorf("the key %q has its own meaning in a brain file; rename that field's yaml tag", key))
		}
	}
	return cmp.Or(problems...)
}

func mapOf(entries ...yamlfile.Entry) *yamlfile.Node {
	node := &yamlfile.Node{Kind: yamlfile.Map, Entries: entries}
	if len(entries) > 0 {
		node.Pos = entries[0].Pos
	}
	return node
}
