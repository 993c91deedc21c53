package formula

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/client/colyseus/internal/schema"
	"github.com/squadmate/squadmate/internal/textfile"
)

// Limits of a value that [Plain] copies.
const (
	maxPlainValues = 1 << 16
	maxPlainDepth  = 16
)

// Number returns value as a float64, if it is a number.
func Number(value any) (float64, bool) {
	switch n := value.(type) {
	case float64:
		return n, true
	case int:
		return float64(n), true
	}
	return 0, false
}

// Text spells a string, a number or a boolean. Anything else is "".
func Text(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case bool:
		return strconv.FormatBool(value)
	}
	if n, ok := Number(value); ok {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return ""
}

// IsScalar reports whether value is a string, a number or a boolean.
func IsScalar(value any) bool {
	switch value.(type) {
	case string, bool, float64, int:
		return true
	}
	return false
}

// Describe names a value in an error.
func Describe(value any) string {
	_, isList := asList(value)
	switch text, isText := value.(string); {
	case value == nil:
		return "nil"
	case isText:
		return "the text " + textfile.Quote(text)
	case IsScalar(value):
		return Text(value)
	case isList:
		return "a list"
	}
	return "an object"
}

func asList(value any) ([]any, bool) {
	if o, ok := value.(*schema.Object); ok && (o.Shape().Kind == schema.Array || o.Shape().Kind == schema.Set) {
		return o.Values(), true
	}
	list, ok := value.([]any)
	return list, ok
}

// Key says where an item is in its collection.
type Key struct {
	Name  string
	Index int
	Named bool // it is in a map
}

// Value returns the name, or else the position.
func (k Key) Value() any {
	if k.Named {
		return k.Name
	}
	return float64(k.Index)
}

// Items goes through a list or a map, leaving out nil. A struct of the state is
// its own only item. A message's map goes by the order of its keys.
func Items(value any) iter.Seq2[Key, any] {
	return func(yield func(Key, any) bool) {
		keys, values := entries(value)
		for i, item := range values {
			key := Key{Index: i}
			if keys != nil {
				key.Name, key.Named = keys[i], true
			}
			if item != nil && !yield(key, item) {
				return
			}
		}
	}
}

func entries(value any) (keys []string, values []any) {
	switch from := value.(type) {
	case []any:
		return nil, from
	case *schema.Object:
		if from.Shape().Kind == schema.Struct {
			return nil, []any{from}
		}
		return from.Keys(), from.Values()
	case map[string]any:
		keys = slices.Sorted(maps.Keys(from))
		for _, key := range keys {
			values = append(values, from[key])
		}
	}
	return keys, values
}

// Plain returns a copy of value made of nil, bool, finite float64, UTF-8
// strings, []any and map[string]any.
func Plain(value any) (any, error) {
	left := maxPlainValues
	return plain(value, &left, 0)
}

func plain(value any, left *int, depth int) (any, error) {
	if *left--; *left < 0 || depth > maxPlainDepth {
		return nil, fmt.Errorf("the value has more than %d parts or %d levels", maxPlainValues, maxPlainDepth)
	}
	if n, ok := Number(value); ok {
		if math.IsNaN(n) || math.IsInf(n, 0) {
			return nil, fmt.Errorf("%v is not a finite number", n)
		}
		return n, nil
	}
	switch value := value.(type) {
	case nil, bool:
		return value, nil
	case string:
		return strings.ToValidUTF8(value, ""), nil
	}
	keys, values := Parts(value)
	copies := make([]any, len(values))
	for i, item := range values {
		var err error
		if copies[i], err = plain(item, left, depth+1); err != nil {
			return nil, err
		}
	}
	if _, isList := asList(value); isList {
		return copies, nil
	}
	record := make(map[string]any, len(keys))
	for i, key := range keys {
		record[key] = copies[i]
	}
	return record, nil
}

// Parts returns a struct's assigned fields, a map's entries, or a list's items with no keys.
func Parts(value any) (keys []string, values []any) {
	o, ok := value.(*schema.Object)
	if !ok || o.Shape().Kind != schema.Struct {
		return entries(value)
	}
	for i, field := range o.Values() {
		if field != nil {
			keys, values = append(keys, o.Shape().Fields[i].Name), append(values, field)
		}
	}
	return keys, values
}
