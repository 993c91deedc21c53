// Package binding lets bots play a game with no change to its server and no
// adapter in Go. A [Binding], written in YAML, says how to join, what the game's
// state and messages mean, and which messages move a player; docs/bindings.md
// describes the file.
package binding

import "github.com/squadmate/squadmate/internal/binding/file"

// Binding describes a game, and comes from [Load] or [Parse]. It never changes,
// and may be shared.
type Binding struct{ file *file.Binding }

// Load reads the built-in binding with that name, or else the file at that
// path. Its errors give file, line and column. The names of the state's fields
// are checked later, against the server.
func Load(nameOrPath string) (*Binding, error) { return wrap(file.Load(nameOrPath)) }

// Parse is [Load] for text, which errors call name.
func Parse(name, text string) (*Binding, error) { return wrap(file.Parse(name, text)) }

func wrap(parsed *file.Binding, err error) (*Binding, error) {
	if err != nil {
		return nil, err
	}
	return &Binding{parsed}, nil
}

// Playable returns an error that says what is missing, if b is enough only for [Watch].
func (b *Binding) Playable() error { return b.file.Playable() }

// Summary says in a line what b joins, sees and sends. The wording may change.
func (b *Binding) Summary() string { return b.file.Summary() }
