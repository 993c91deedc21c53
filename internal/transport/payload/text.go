package payload

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
)

// Text returns the list of the parts between separators. A part that is written
// as JSON writes a number becomes one, so 007 and 0x7 stay text.
func Text(text []byte, separator string) Value {
	if bytes.Count(text, []byte(separator)) >= MaxValues {
		return leaf{err: errTooLarge}
	}
	var parts []Part
	for part := range bytes.SplitSeq(text, []byte(separator)) {
		var scalar any = string(part)
		if number, err := strconv.ParseFloat(string(part), 64); err == nil && json.Valid(part) {
			scalar = number
		}
		parts = append(parts, Part{Value: leaf{scalar: scalar}})
	}
	return Join(List, parts)
}

// EncodeText writes a value, or the items of a list between separators. Strings
// are written as they are, and all else as JSON.
func EncodeText(value any, separator string) ([]byte, error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	parts := make([]string, len(items))
	for i, item := range items {
		if text, isText := item.(string); isText {
			parts[i] = text
			continue
		}
		encoded, err := json.Marshal(item)
		if err != nil {
			return nil, err
		}
		parts[i] = string(encoded)
	}
	return []byte(strings.Join(parts, separator)), nil
}
