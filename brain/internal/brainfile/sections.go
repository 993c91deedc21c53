package brainfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// Word is a single value that remembers its place. The zero Word was not given.
type Word struct {
	Text string
	Pos  yamlfile.Pos
}

// UnmarshalNode implements yamlfile.Unmarshaler.
func (w *Word) UnmarshalNode(n *yamlfile.Node) error {
	if n.IsNull() {
		return nil
	}
	if n.Kind != yamlfile.Scalar {
		return fmt.Errorf("a single value belongs here, not %s", n.Describe())
	}
	*w = Word{strings.TrimSpace(n.Text), n.Pos}
	return nil
}

// Given reports whether the file has the value.
func (w Word) Given() bool { return w != Word{} }

// Texts returns the text of each word.
func Texts(words []Word) (texts []string) {
	for _, w := range words {
		texts = append(texts, w.Text)
	}
	return texts
}

// MaxFaults is how many faults are reported before the search for more ends.
// Finding the nearest valid name is slow, and nobody reads that far.
const MaxFaults = 100

// maxEntries is how many entries one section may have.
const maxEntries = 512

// Section is a map of named entries, in the order of the file.
type Section[T any] []Named[T]

// Named is an entry of a [Section].
type Named[T any] struct {
	Name  Word
	Value T
}

// UnmarshalNode implements yamlfile.Unmarshaler.
func (s *Section[T]) UnmarshalNode(n *yamlfile.Node) error {
	if n.IsNull() {
		return nil
	}
	if n.Kind != yamlfile.Map {
		return fmt.Errorf("names and their values belong here, as in {name: {}}, not %s", n.Describe())
	}
	var errs yamlfile.Errors
	if len(n.Entries) > maxEntries {
		return n.Entries[maxEntries].Pos.Errorf("there are more than the limit of %d entries here", maxEntries)
	}
	for _, entry := range n.Entries {
		if len(errs) >= MaxFaults {
			break
		}
		item := Named[T]{Name: Word{entry.Key, entry.Pos}}
		if defaulter, ok := any(&item.Value).(yamlfile.Defaulter); ok {
			defaulter.SetDefaults()
		}
		if err := CheckName(entry.Key); err != nil {
			errs.Addf(entry.Pos, "%s: %w", textfile.Quote(entry.Key), err)
		} else if entry.Value.IsNull() {
			errs.Add(nothingToRemove(entry, n.Without(entry.Key).Keys()))
		} else {
			errs.Add(yamlfile.DecodeAs(entry.Key, entry.Value, &item.Value))
		}
		*s = append(*s, item)
	}
	return errs.Err()
}

// nothingToRemove returns the error for a null that is left after the merge:
// either a mistyped removal, or a bare key that was meant to add something.
func nothingToRemove(entry yamlfile.Entry, others []string) error {
	hint := "; to add it with its defaults, write {}"
	if _, near := suggest.Nearest(entry.Key, others); near {
		hint = suggest.Hint(entry.Key, others)
	}
	return entry.Pos.Errorf("%s has no value, and nothing of that name is inherited for it to remove%s", textfile.Quote(entry.Key), hint)
}

// Find returns the entry of that name, or nil.
func (s Section[T]) Find(name string) *Named[T] {
	if i := slices.IndexFunc(s, func(n Named[T]) bool { return n.Name.Text == name }); i >= 0 {
		return &s[i]
	}
	return nil
}

// HintAt suggests the entry that name was meant to change, if one is near.
func (s Section[T]) HintAt(name Word) string {
	others := slices.DeleteFunc(s.Names(), func(other string) bool { return other == name.Text })
	if nearest, ok := suggest.Nearest(name.Text, others); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

// Names returns the name of each entry.
func (s Section[T]) Names() (names []string) {
	for _, entry := range s {
		names = append(names, entry.Name.Text)
	}
	return names
}
