package payload

import (
	"maps"
	"slices"
)

// Replace returns a copy of a plain value, with a substitute in place of each
// part for which there is one. It visits a map's keys in sorted order.
func Replace(value any, substitute func(part any) (any, bool)) any {
	if other, ok := substitute(value); ok {
		return other
	}
	switch value := value.(type) {
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = Replace(item, substitute)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			entries[key] = Replace(value[key], substitute)
		}
		return entries
	}
	return value
}
