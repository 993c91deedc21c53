package brain

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/protocol"
)

// brainVersion is the newest format of brain file that this build reads.
const brainVersion = 1

// brainFile is a brain file with everything that it extends merged in.
type brainFile struct {
	Pos        yamlfile.Pos `yaml:",pos"`
	Version    int
	About      string
	Extends    word
	Pair       string `oneof:"off auto"`
	Orders     []word
	Tuning     tuning
	Phrases    map[string][]word
	Schemes    section[schemeEntry]
	Conditions section[conditionEntry]
	Actions    section[actionEntry]
	Start      []word
	Planners   section[plannerEntry]
	Machines   section[machineEntry]
}

type schemeEntry struct {
	On       *bool
	Common   []word
	Requires section[[]word]
	Settings *yamlfile.Node `yaml:",rest"`
}

type conditionEntry struct {
	Use                 word
	Below, Above, Until *float64
	Constant            *bool
	All, Any            []word
}

type actionEntry struct {
	Use        word
	Parameters *yamlfile.Node `yaml:",rest"`
}

type plannerEntry struct {
	Goals    section[goalEntry]
	Actions  section[stepEntry]
	Fallback []word
}

type goalEntry struct {
	Priority   float64
	When, Want []word
	Scheme     word
}

// stepEntry is an action as a planner sees it.
type stepEntry struct {
	Do, Needs, Gives []word
	Cost             float64 `above:"0" max:"1000000"`
	RetryAfter       float64 `min:"0"`
	Scheme           word
}

// SetDefaults implements yamlfile.Defaulter.
func (s *stepEntry) SetDefaults() { s.Cost, s.RetryAfter = 1, 1 }

type machineEntry struct {
	Start  word
	States section[stateEntry]
}

type stateEntry struct {
	Enter, Do, Exit []word
	Transitions     []transitionEntry
}

type transitionEntry struct {
	Pos        yamlfile.Pos `yaml:",pos"`
	If         []word
	After      float64 `min:"0"`
	Then, Else word
	Do         []word
}

// word is a single value that remembers its place. The zero word was not given.
type word struct {
	text string
	pos  yamlfile.Pos
}

// UnmarshalNode implements yamlfile.Unmarshaler.
func (w *word) UnmarshalNode(n *yamlfile.Node) error {
	if n.IsNull() {
		return nil
	}
	if n.Kind != yamlfile.Scalar {
		return fmt.Errorf("a single value belongs here, not %s", n.Describe())
	}
	*w = word{strings.TrimSpace(n.Text), n.Pos}
	return nil
}

func (w word) given() bool { return w != word{} }

func textsOf(words []word) []string { return mapped(words, func(w word) string { return w.text }) }

// maxEntries is how many entries one section may have.
const maxEntries = 512

// section is a map of named entries, in the order of the file.
type section[T any] []named[T]

type named[T any] struct {
	name  word
	value T
}

// UnmarshalNode implements yamlfile.Unmarshaler.
func (s *section[T]) UnmarshalNode(n *yamlfile.Node) error {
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
		if len(errs) >= maxFaults {
			break
		}
		item := named[T]{name: word{entry.Key, entry.Pos}}
		if defaulter, ok := any(&item.value).(yamlfile.Defaulter); ok {
			defaulter.SetDefaults()
		}
		if err := checkName(entry.Key); err != nil {
			errs.Addf(entry.Pos, "%s: %w", textfile.Quote(entry.Key), err)
		} else if entry.Value.IsNull() {
			errs.Add(nothingToRemove(entry, n.Without(entry.Key).Keys()))
		} else {
			errs.Add(yamlfile.DecodeAs(entry.Key, entry.Value, &item.value))
		}
		*s = append(*s, item)
	}
	return errs.Err()
}

// nothingToRemove is the fault of a null that outlived the merge: either a
// mistyped removal, or a bare key that was meant to add something.
func nothingToRemove(entry yamlfile.Entry, others []string) error {
	hint := "; to add it with its defaults, write {}"
	if _, near := suggest.Nearest(entry.Key, others); near {
		hint = suggest.Hint(entry.Key, others)
	}
	return entry.Pos.Errorf("%s has no value, and nothing of that name is inherited for it to remove%s", textfile.Quote(entry.Key), hint)
}

func (s section[T]) find(name string) *named[T] {
	if i := slices.IndexFunc(s, func(n named[T]) bool { return n.name.text == name }); i >= 0 {
		return &s[i]
	}
	return nil
}

// hintAt suggests the entry that name was meant to change, if one is near.
func (s section[T]) hintAt(name word) string {
	others := slices.DeleteFunc(s.names(), func(other string) bool { return other == name.text })
	if nearest, ok := suggest.Nearest(name.text, others); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

func (s section[T]) names() []string {
	return mapped(s, func(n named[T]) string { return n.name.text })
}

// The words of a transition's `if` that ask how the state's action ended.
const (
	ifDone   = "done"
	ifFailed = "failed"
)

var (
	reservedConditions = []string{ifDone, ifFailed, "not"}
	namePattern        = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_-]*$`)
)

func checkName(name string, reserved ...string) error {
	switch {
	case len(name) > protocol.MaxName:
		return fmt.Errorf("a name may have at most %d bytes", protocol.MaxName)
	case !namePattern.MatchString(name):
		return errors.New("a name is one word of letters, digits, _ and -")
	case slices.Contains(reserved, name):
		return fmt.Errorf("the names %s have their own meaning here; choose another", strings.Join(reserved, ", "))
	}
	return nil
}
