// Package payload turns JSON, MessagePack and separated text into plain values:
// nil, bool, float64, string, []any and map[string]any. A [Value] is built only
// on demand, so a message that nobody wants, or the unread part of a large one,
// takes no memory.
package payload

import (
	"fmt"
	"slices"
)

// Limits on what is built of one frame.
const (
	MaxValues = 1 << 20 // a list of bytes has one for each byte
	MaxDepth  = 16
)

var errTooLarge = fmt.Errorf("it has more than the limit of %d values or %d levels", MaxValues, MaxDepth)

// Kind says whether a [Value] has parts.
type Kind uint8

// The kinds.
const (
	Invalid Kind = iota // building it gives the reason
	Scalar
	List
	Map
)

// Value is a value that is still encoded. It owns its memory.
type Value interface {
	Kind() Kind
	// Parts returns the items of a List or the entries of a Map, in their order
	// on the wire. Other kinds have none.
	Parts() ([]Part, error)

	build(b *Builder, depth int) (any, error)
}

// Part is an item of a list, or with its Key an entry of a map.
type Part struct {
	Key string
	Value
}

// Find returns the entry with a key, or nil.
func Find(entries []Part, key string) Value {
	if i := slices.IndexFunc(entries, func(entry Part) bool { return entry.Key == key }); i >= 0 {
		return entries[i].Value
	}
	return nil
}

// Decode builds all of a value. A nil value gives nil.
func Decode(value Value) (any, error) { return new(Builder).Build(value, nil) }

// Builder builds the values of one frame, within the limits that they share.
// The zero value is ready.
type Builder struct {
	built int
}

// Build returns a plain value. If fields is not nil and the value is a map, it
// has only those keys. Bytes become a list of numbers, and a date milliseconds
// since 1970. Undefined and unknown extensions are nil, as is a nil value.
func (b *Builder) Build(value Value, fields []string) (any, error) {
	if value == nil {
		return nil, nil
	}
	if fields == nil || value.Kind() != Map {
		return value.build(b, 0)
	}
	entries, err := value.Parts()
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(entry Part) bool { return !slices.Contains(fields, entry.Key) })
	return Join(Map, entries).build(b, 0)
}

// Bytes returns data as a list of numbers.
func (b *Builder) Bytes(data []byte) (any, error) {
	if err := b.count(len(data), 0); err != nil {
		return nil, err
	}
	list := make([]any, len(data))
	for i, n := range data {
		list[i] = byteValues[n]
	}
	return list, nil
}

// byteValues spares an allocation for each byte.
var byteValues = func() (values [256]any) {
	for i := range values {
		values[i] = float64(i)
	}
	return values
}()

func (b *Builder) count(values, depth int) error {
	b.built += values
	if b.built > MaxValues || depth > MaxDepth {
		return errTooLarge
	}
	return nil
}

// Join returns the List or Map that has these parts.
func Join(kind Kind, parts []Part) Value { return joined{kind, parts} }

type joined struct {
	kind  Kind
	parts []Part
}

func (j joined) Kind() Kind { return j.kind }

func (j joined) Parts() ([]Part, error) { return slices.Clone(j.parts), nil }

func (j joined) build(b *Builder, depth int) (any, error) {
	whole := newCollection(j.kind)
	for _, part := range j.parts {
		value, err := part.build(b, depth+1)
		if err != nil {
			return nil, err
		}
		whole.add(part.Key, value)
	}
	return whole.value(), b.count(1, depth)
}

// leaf is a scalar that is already built, or the reason why a value is invalid.
type leaf struct {
	scalar any
	err    error
}

func (l leaf) Kind() Kind {
	if l.err != nil {
		return Invalid
	}
	return Scalar
}

func (l leaf) Parts() ([]Part, error) { return nil, l.err }

func (l leaf) build(b *Builder, depth int) (any, error) {
	if l.err != nil {
		return nil, l.err
	}
	return l.scalar, b.count(1, depth)
}

// collection is a list or a map being built. It grows only by what is really
// there, whatever length a header claims.
type collection struct {
	items   []any
	entries map[string]any
}

func newCollection(kind Kind) collection {
	if kind == Map {
		return collection{entries: map[string]any{}}
	}
	return collection{items: []any{}}
}

func (c *collection) add(key string, value any) {
	if c.entries != nil {
		c.entries[key] = value
	} else {
		c.items = append(c.items, value)
	}
}

func (c *collection) value() any {
	if c.entries != nil {
		return c.entries
	}
	return c.items
}
