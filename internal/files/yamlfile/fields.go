package yamlfile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// Field describes one key of a struct, for generated documentation.
type Field struct {
	Name     string // keys of nested structs are joined by dots
	Type     string // in a user's words, such as "number" or "list of text"
	Default  string // empty for none
	Help     string
	Required bool
	Limits
}

// Limits are a field's min, above, max and oneof tags, as written.
type Limits struct {
	Min, Above, Max string
	OneOf           []string
}

// String says what the limits allow, such as "from 0 to 1". It is empty if there are none.
func (l Limits) String() string {
	if len(l.OneOf) > 0 {
		return "one of " + strings.Join(l.OneOf, ", ")
	}
	if l.Min != "" && l.Max != "" {
		return "from " + l.Min + " to " + l.Max
	}
	var parts []string
	for _, part := range [][2]string{{"at least ", l.Min}, {"above ", l.Above}, {"at most ", l.Max}} {
		if part[1] != "" {
			parts = append(parts, part[0]+part[1])
		}
	}
	return strings.Join(parts, " and ")
}

// Fields lists the keys that [Decode] accepts for a struct, or a pointer to
// one, in declaration order. The struct's values are the defaults.
func Fields(defaults any) []Field {
	value := reflect.Indirect(reflect.ValueOf(defaults))
	if value.Kind() != reflect.Struct {
		return nil
	}
	var fields []Field
	for _, key := range keysOf(value.Type()) {
		inner := value.FieldByIndex(key.index)
		switch {
		case key.role != "":
		case inner.Kind() == reflect.Struct && !decodesItself(inner.Type()):
			for _, nested := range Fields(inner.Interface()) {
				nested.Name = key.Name + "." + nested.Name
				fields = append(fields, nested)
			}
		default:
			key.Type = describeType(inner.Type())
			key.Default = describeDefault(inner)
			fields = append(fields, key.Field)
		}
	}
	return fields
}

// structKey is a field of a struct as a file sees it.
type structKey struct {
	Field
	index []int
	role  string // "pos" or "rest" for a field that is not a key
}

func keysOf(t reflect.Type) []structKey {
	var keys []structKey
	for field := range t.Fields() {
		name, rest, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		options := strings.Split(rest, ",")
		inline := slices.Contains(options, "inline") || field.Anonymous && name == "" && rest == ""
		switch {
		case name == "-":
		case inline && field.Type.Kind() == reflect.Struct:
			for _, key := range keysOf(field.Type) {
				key.index = slices.Concat(field.Index, key.index)
				keys = append(keys, key)
			}
		case !field.IsExported():
		case rest == "pos" || rest == "rest":
			keys = append(keys, structKey{index: field.Index, role: rest})
		default:
			if name == "" {
				name = snakeCase(field.Name)
			}
			keys = append(keys, structKey{index: field.Index, Field: Field{
				Name: name, Help: field.Tag.Get("help"), Required: slices.Contains(options, "required"), Limits: limitsOf(field.Tag),
			}})
		}
	}
	return keys
}

func limitsOf(tag reflect.StructTag) Limits {
	limits := Limits{Min: tag.Get("min"), Above: tag.Get("above"), Max: tag.Get("max")}
	if words := tag.Get("oneof"); words != "" {
		limits.OneOf = strings.FieldsFunc(words, func(r rune) bool { return r == ' ' || r == ',' || r == '|' })
	}
	return limits
}

// snakeCase turns MaxHPShare into max_hp_share.
func snakeCase(name string) string {
	var out []rune
	letters := []rune(name)
	for i, letter := range letters {
		endsAcronym := i+1 < len(letters) && unicode.IsLower(letters[i+1])
		if i > 0 && unicode.IsUpper(letter) && (!unicode.IsUpper(letters[i-1]) || endsAcronym) {
			out = append(out, '_')
		}
		out = append(out, unicode.ToLower(letter))
	}
	return string(out)
}

func describeType(t reflect.Type) string {
	switch {
	case t == durationType:
		return "duration"
	case reflect.PointerTo(t).Implements(textUnmarshalerType):
		return "text"
	case decodesItself(t):
		return "any"
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		return describeType(t.Elem())
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return "list of " + describeType(t.Elem())
	case t.Kind() == reflect.Map:
		return "map of " + describeType(t.Elem())
	case t.Kind() == reflect.Struct:
		return "map"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.String:
		return "text"
	case zero.CanFloat():
		return "number"
	case zero.CanInt(), zero.CanUint():
		return "whole number"
	}
	return "any"
}

func describeDefault(value reflect.Value) string {
	value = reflect.Indirect(value)
	switch {
	case !value.IsValid(), value.Type() == nodeType, value.Kind() == reflect.Interface && value.IsNil():
		return ""
	case value.Kind() == reflect.Map && value.Len() == 0:
		return ""
	case value.Kind() == reflect.Slice, value.Kind() == reflect.Array:
		items := make([]string, value.Len())
		for i := range items {
			items[i] = describeDefault(value.Index(i))
		}
		return strings.Join(items, ", ")
	}
	return fmt.Sprint(value.Interface())
}
