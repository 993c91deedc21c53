// Package colyseus lets bots play a game whose server runs Colyseus 0.14 to
// 0.18, with no change to that server. A [Binding], written in YAML, says what
// the game's state means and which messages move a player; docs/bindings.md
// describes the file.
package colyseus

import "github.com/squadmate/squadmate/internal/binding"

// Binding describes a game, and comes from [Load] or [Parse]. It never changes,
// and may be shared.
type Binding struct{ file *binding.Binding }

// Load reads the built-in binding with that name, or else the file at that
// path. Its errors give file, line and column. The names of the state's fields
// are checked later, against the server.
func Load(nameOrPath string) (*Binding, error) { return wrap(binding.Load(nameOrPath)) }

// Parse is [Load] for text, which errors call name.
func Parse(name, text string) (*Binding, error) { return wrap(binding.Parse(name, text)) }

func wrap(file *binding.Binding, err error) (*Binding, error) {
	if err != nil {
		return nil, err
	}
	return &Binding{file}, nil
}

// Playable returns an error that says what is missing, if b is enough only for [Watch].
func (b *Binding) Playable() error { return b.file.Playable() }

// Summary says in a line what b joins, sees and sends. The wording may change.
func (b *Binding) Summary() string { return b.file.Summary() }
