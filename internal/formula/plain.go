package formula

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/squadmate/squadmate/internal/formula/tree"
)

// Limits of a value that [Plain] copies.
const (
	maxPlainValues = 1 << 16
	maxPlainDepth  = 16
)

// Plain returns a copy of value made of nil, bool, finite float64, UTF-8
// strings, []byte, []any and map[string]any.
func Plain(value any) (any, error) { return PlainUpTo(value, maxPlainValues) }

// PlainUpTo is [Plain] with another limit on the number of values.
func PlainUpTo(value any, limit int) (any, error) {
	left := limit
	copied, err := plain(value, &left, 0)
	if errors.Is(err, errTooLarge) {
		return nil, fmt.Errorf("the value has more than %d parts or %d levels", limit, maxPlainDepth)
	}
	return copied, err
}

var errTooLarge = errors.New("too large")

func plain(value any, left *int, depth int) (_ any, err error) {
	*left--
	if *left < 0 || depth > maxPlainDepth {
		return nil, errTooLarge
	}
	if _, isBytes := value.([]byte); isBytes || value == nil || IsScalar(value) {
		return plainScalar(value)
	}
	if list, isList := asList(value); isList {
		copies := make([]any, len(list))
		for i := 0; i < len(list) && err == nil; i++ {
			copies[i], err = plain(list[i], left, depth+1)
		}
		return copies, err
	}
	copies := copyOfFields(value)
	for key, item := range copies {
		if copies[key], err = plain(item, left, depth+1); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

func plainScalar(value any) (any, error) {
	switch scalar := value.(type) {
	case int:
		return float64(scalar), nil
	case float64:
		if math.IsNaN(scalar) || math.IsInf(scalar, 0) {
			return nil, fmt.Errorf("%v is not a finite number", scalar)
		}
	case string:
		if !utf8.ValidString(scalar) {
			return strings.ToValidUTF8(scalar, ""), nil
		}
	}
	return value, nil
}

// copyOfFields returns a new map of the same values as a map or a struct has.
func copyOfFields(value any) map[string]any {
	if record, ok := value.(map[string]any); ok && record != nil {
		return maps.Clone(record)
	}
	keys, values := Parts(value)
	record := make(map[string]any, len(keys))
	for i, key := range keys {
		record[key] = values[i]
	}
	return record
}

// IsCopy reports whether copied is what [Plain] would return for value. It
// allocates only for objects of the state.
func IsCopy(copied, value any) bool {
	switch value := value.(type) {
	case tree.Object:
		fresh, err := Plain(value)
		return err == nil && IsCopy(copied, fresh)
	case []any:
		list, ok := copied.([]any)
		return ok && slices.EqualFunc(list, value, IsCopy)
	case map[string]any:
		record, ok := copied.(map[string]any)
		return ok && maps.EqualFunc(record, value, IsCopy)
	case []byte:
		data, ok := copied.([]byte)
		return ok && bytes.Equal(data, value)
	case string:
		return copied == any(strings.ToValidUTF8(value, ""))
	}
	return equal(copied, value)
}
