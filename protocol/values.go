package protocol

import (
	"slices"
	"strings"
)

// Version is the version of the protocol that this package speaks.
const Version = 1

// ID names an entity. It is a whole number from 1 to 2^53; 0 is nobody.
type ID int64

// Optional is a value that may be absent, as it is in the zero Optional.
type Optional[T any] struct {
	Value   T
	Present bool
}

// Some returns value as an Optional that is present.
func Some[T any](value T) Optional[T] { return Optional[T]{value, true} }

// Or returns the value, or fallback if it is absent.
func (o Optional[T]) Or(fallback T) T {
	if o.Present {
		return o.Value
	}
	return fallback
}

// Quantity is a number with a name.
type Quantity struct {
	Name  string
	Value float64
}

// Quantities is a small map from names to numbers. It is a list, sorted by
// name, so that it has one order and can be reused without allocating.
type Quantities []Quantity

// Get returns the number for name, and whether there is one.
func (q Quantities) Get(name string) (value float64, ok bool) {
	for _, entry := range q {
		if entry.Name == name {
			return entry.Value, true
		}
	}
	return 0, false
}

// Set gives name a number, keeping the list sorted.
func (q *Quantities) Set(name string, value float64) {
	i, found := slices.BinarySearchFunc(*q, name, func(entry Quantity, name string) int {
		return strings.Compare(entry.Name, name)
	})
	if !found {
		*q = slices.Insert(*q, i, Quantity{Name: name})
	}
	(*q)[i].Value = value
}

// sortAndDeduplicate sorts the entries and keeps the last of each name. For a
// long list in the wrong order, that is far quicker than to Set each.
func (q *Quantities) sortAndDeduplicate() {
	for i := 1; i < len(*q); i++ {
		if (*q)[i-1].Name >= (*q)[i].Name {
			slices.Reverse(*q)
			slices.SortStableFunc(*q, func(a, b Quantity) int { return strings.Compare(a.Name, b.Name) })
			*q = slices.CompactFunc(*q, func(a, b Quantity) bool { return a.Name == b.Name })
			return
		}
	}
}

// Data is a game's own addition to an entity, event, act or order. Its values
// are nil, bool, float64, string, []any and map[string]any. It may be kept,
// and must not be changed: other bots may hold the same map.
type Data map[string]any
