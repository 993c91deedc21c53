// Package yamlfile reads the project's YAML files strictly. [Parse] gives a
// tree whose nodes know their place, [Merge] lays one tree over another, and
// [Decode] fills a struct. Every error reads "file:line:column: cause".
package yamlfile

import (
	"math"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
)

// Pos is a place in a file.
type Pos = textfile.Pos

// Kind is the shape of a [Node].
type Kind uint8

// The shapes of a node.
const (
	Null Kind = iota // nothing, null or ~
	Scalar
	List
	Map
)

// Node is one value in a file. Trees share nodes, so never change one.
// A nil *Node reads as a null with no place.
type Node struct {
	Kind    Kind
	Pos     Pos
	Text    string  // of a scalar, as written but without quotes and escapes
	Quoted  bool    // the scalar is text, whatever it looks like
	Items   []*Node // of a list
	Entries []Entry // of a map, in file order
}

// Entry is a key and its value.
type Entry struct {
	Key   string
	Pos   Pos // of the key
	Value *Node
}

// IsNull reports whether n is nil or null.
func (n *Node) IsNull() bool { return n == nil || n.Kind == Null }

// Get returns the value of key, or nil if n is no map or lacks it.
func (n *Node) Get(key string) *Node {
	if i := n.index(key); i >= 0 {
		return n.Entries[i].Value
	}
	return nil
}

func (n *Node) index(key string) int {
	if n != nil {
		for i, entry := range n.Entries {
			if entry.Key == key {
				return i
			}
		}
	}
	return -1
}

// Keys returns the keys of a map in file order.
func (n *Node) Keys() []string {
	if n == nil {
		return nil
	}
	keys := make([]string, len(n.Entries))
	for i, entry := range n.Entries {
		keys[i] = entry.Key
	}
	return keys
}

// AsList returns a list's items. Null is an empty list, and anything else a list of one.
func (n *Node) AsList() []*Node {
	switch {
	case n.IsNull():
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// Errorf returns an error at n.
func (n *Node) Errorf(format string, args ...any) error { return n.place().Errorf(format, args...) }

func (n *Node) place() Pos {
	if n == nil {
		return Pos{}
	}
	return n.Pos
}

// Value returns n as nil, bool, int, float64, string, []any or map[string]any.
// Since there is no target type, only true and false are booleans.
func (n *Node) Value() any {
	switch {
	case n.IsNull():
		return nil
	case n.Kind == List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Value()
		}
		return items
	case n.Kind == Map:
		entries := make(map[string]any, len(n.Entries))
		for _, entry := range n.Entries {
			entries[entry.Key] = entry.Value.Value()
		}
		return entries
	case n.Quoted, n.Text != strings.TrimSpace(n.Text):
		return n.Text
	}
	if word := strings.ToLower(n.Text); word == "true" || word == "false" {
		return word == "true"
	}
	if whole, err := strconv.Atoi(n.Text); err == nil {
		return whole
	}
	if number, ok := parseNumber(n.Text); ok {
		return number
	}
	return n.Text
}

// Describe says what n is, for the end of a sentence such as "must be a number, not ...".
func (n *Node) Describe() string {
	switch {
	case n.IsNull():
		return "nothing"
	case n.Kind == List:
		return "a list"
	case n.Kind == Map:
		return "keys and values"
	}
	return textfile.Quote(n.Text)
}

func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}
