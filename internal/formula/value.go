package formula

import (
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/formula/tree"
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
	n, ok := Number(value)
	switch {
	case !ok:
		return ""
	case n >= 0 && n < 100 && n == float64(int(n)):
		return strconv.Itoa(int(n)) // allocates nothing, and teams are often such numbers
	}
	return string(AppendNumber(make([]byte, 0, 32), n))
}

// AppendNumber appends n as [Text] spells it.
func AppendNumber(to []byte, n float64) []byte {
	if math.Abs(n) < 1e15 && n == math.Trunc(n) {
		return strconv.AppendInt(to, int64(n), 10) // quicker, and a zero loses its sign
	}
	return strconv.AppendFloat(to, n, 'f', -1, 64)
}

// IsScalar reports whether value is a string, a number or a boolean.
func IsScalar(value any) bool {
	switch value.(type) {
	case string, bool, float64, int:
		return true
	}
	return false
}

// Texts returns all the texts in a value, however deep.
func Texts(value any) (texts []string) {
	if text, ok := value.(string); ok {
		return []string{text}
	}
	for _, item := range Items(value) {
		texts = append(texts, Texts(item)...)
	}
	return texts
}

// Len counts the characters of text or the items of a collection. For anything else it is 0.
func Len(value any) int {
	switch value := value.(type) {
	case string:
		return utf8.RuneCountInString(value)
	case map[string]any:
		return len(value)
	}
	_, values := entries(value)
	return len(values)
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
	if o, ok := value.(tree.Object); ok && (o.Shape().Kind == tree.Array || o.Shape().Kind == tree.Set) {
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

// Items goes through a list or a map, leaving out nil. A struct of the state is
// its own only item. A message's map goes by the order of its keys.
func Items(value any) iter.Seq2[Key, any] {
	return func(yield func(Key, any) bool) { walk(value, yield) }
}

func walk(value any, yield func(Key, any) bool) {
	if record, ok := value.(map[string]any); ok {
		keys := make([]string, 0, 64) // on the stack, for a map that fits
		for key := range record {
			keys = append(keys, key)
		}
		slices.Sort(keys)
		for i, key := range keys {
			if item := record[key]; item != nil && !yield(Key{Name: key, Index: i, Named: true}, item) {
				return
			}
		}
		return
	}
	if o, ok := value.(tree.Object); ok && o.Shape().Kind == tree.Struct {
		yield(Key{}, value)
		return
	}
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

func entries(value any) (keys []string, values []any) {
	switch from := value.(type) {
	case []any:
		return nil, from
	case tree.Object:
		if from.Shape().Kind == tree.Struct {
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

// Parts returns a struct's assigned fields, a map's entries, or a list's items with no keys.
func Parts(value any) (keys []string, values []any) {
	o, ok := value.(tree.Object)
	if !ok || o.Shape().Kind != tree.Struct {
		return entries(value)
	}
	for i, field := range o.Values() {
		if field != nil {
			keys, values = append(keys, o.Shape().Fields[i].Name), append(values, field)
		}
	}
	return keys, values
}
