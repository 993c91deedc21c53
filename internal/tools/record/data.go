package record

import (
	"maps"
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

const maxDataDepth = 16

// The types of value in a game's own data.
const (
	typeNil = iota
	typeBool
	typeNumber
	typeText
	typeList
	typeMap
	typeUnknown
)

func (c *coder) gameData(now *protocol.Data, was protocol.Data) {
	if table := c.table(*now, was, 0); len(table) > 0 {
		set(c, now, table)
	}
}

// table codes entries in the order of their keys. It returns nil when writing, or for no entries.
func (c *coder) table(now, was map[string]any, depth int) (table map[string]any) {
	n := c.length(len(now), len(was))
	if n == 0 {
		return nil
	}
	if c.reading {
		table = make(map[string]any, n)
	}
	keys, oldKeys := slices.Sorted(maps.Keys(now)), slices.Sorted(maps.Keys(was))
	for i := 0; i < n && c.err == nil; i++ {
		key := entry(keys, i)
		word(c, &key, entry(oldKeys, i))
		if value := c.value(now[key], was[key], depth+1); c.reading {
			table[key] = value
		}
	}
	return table
}

// value returns what it has read; when writing, the result means nothing.
func (c *coder) value(now, was any, depth int) any {
	if depth > maxDataDepth {
		c.fail("data is nested more than the limit of %d levels", maxDataDepth)
		return nil
	}
	now, kind := classify(now)
	was, oldKind := classify(was)
	if kind == typeUnknown {
		c.fail("data holds a %T, which the protocol does not allow", now)
		return nil
	}
	if c.differs(kind != oldKind) {
		oldKind = c.small(kind, typeMap)
	}
	switch oldKind {
	case typeBool:
		value := as[bool](now)
		c.flag(&value, as[bool](was))
		return value
	case typeNumber:
		value := as[float64](now)
		c.number(&value, as[float64](was))
		return value
	case typeText:
		value := as[string](now)
		c.text(&value, as[string](was))
		return value
	case typeList:
		values, old := as[[]any](now), as[[]any](was)
		set(c, &values, []any{})
		for i, value := range list(c, &values, len(old)) {
			set(c, &values[i], c.value(value, entry(old, i), depth+1))
		}
		return values
	case typeMap:
		if table := c.table(as[map[string]any](now), as[map[string]any](was), depth); table != nil {
			return table
		}
		return map[string]any{}
	}
	return nil
}

// classify returns a value as the wire would carry it, and its type.
func classify(value any) (any, int) {
	switch v := value.(type) {
	case nil:
		return nil, typeNil
	case bool:
		return value, typeBool
	case int:
		return float64(v), typeNumber
	case float64:
		return value, typeNumber
	case string:
		return value, typeText
	case []any:
		return value, typeList
	case protocol.Data:
		return map[string]any(v), typeMap
	case map[string]any:
		return value, typeMap
	}
	return value, typeUnknown
}

// as returns value if it is a T, and else the zero T.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}
