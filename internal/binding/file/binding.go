// Package file reads and checks binding files: the YAML that says what a game's
// state and messages mean, and which messages move a player.
package file

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/protocol"
)

const fileVersion = 1

// Binding is a checked binding file. It never changes.
type Binding struct {
	Format
	MetricRules  protocol.Rules                // Rules in metres and radians, with defaults
	OrderPhrases map[string]protocol.OrderWord // by the words typed, in lower case
	LongestOrder int                           // the most words in one of those
	GivenEvents  map[protocol.EventType]bool   // types that messages give, so that none is inferred
	Variables    formula.Names                 // those that any formula reads
	Routes       map[any]Route                 // by message type
	HasData      bool                          // some entity or event has the key "data"

	root *yamlfile.Node
}

// Load reads a built-in binding or a file.
func Load(nameOrPath string) (*Binding, error) {
	found, err := textfile.Resolve(configs.Games, nameOrPath, "", yamlfile.MaxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(found.Path, found.Text)
}

// Parse reads text, the content of the file called name.
func Parse(name, text string) (*Binding, error) {
	text, err := textfile.Decode(name, []byte(text))
	if err != nil {
		return nil, err
	}
	root, err := yamlfile.Parse(name, text)
	if err != nil {
		return nil, err
	}
	if err := yamlfile.CheckVersion(root, fileVersion); err != nil {
		return nil, err
	}
	expandShortForms(root)
	b := &Binding{root: root, Format: Format{
		Join: Join{Method: "joinOrCreate"}, TickRate: 20, MaxSilence: Silence(time.Second), Movement: "analog",
		Units: Units{Metre: 1, Y: "down", Angle: "radians", Zero: "+x"},
	}}
	if err := yamlfile.Decode(root, &b.Format); err != nil {
		return nil, err
	}
	b.HasData = b.givesData()
	b.MetricRules = b.Rules.inMetres(b.Units.Metre)
	var errs yamlfile.Errors
	b.validate(&errs)
	b.Variables = formula.Names{}
	errs.Add(b.checkFormulas(nil, func(f Expr) error {
		defer b.Variables.Add(f)
		return f.Compile(text)
	}))
	if err := errs.Err(); err != nil {
		return nil, err
	}
	b.findRoutes()
	return b, nil
}

// PosOf returns where the file gives a key, or else the nearest key above it.
func (b *Binding) PosOf(path ...string) textfile.Pos {
	node := b.root
	for _, key := range path {
		node = cmp.Or(node.Get(key), node)
	}
	return node.Pos
}

// Period returns the time between two perceptions.
func (b *Binding) Period() time.Duration { return time.Duration(1 / b.TickRate * float64(time.Second)) }

// HasAck reports whether the game says which input it has applied.
func (b *Binding) HasAck() bool { return b.Self.Ack != nil }

// Playable returns an error if b is enough only to watch a game.
func (b *Binding) Playable() error {
	var missing []string
	for _, key := range []string{"world", "players", "send"} {
		if len(b.root.Get(key).AsList()) == 0 {
			missing = append(missing, strconv.Quote(key))
		}
	}
	if b.WebSocket != nil && b.Self.ID == nil {
		missing = append(missing, `"id" under "self"`)
	}
	if missing == nil {
		return nil
	}
	return b.Pos.Errorf("to be played as well as watched, the binding also needs %s", strings.Join(missing, ", "))
}

// Summary describes b in a line.
func (b *Binding) Summary() string {
	kinds, sent := map[string]bool{}, map[string]bool{}
	for _, group := range b.Entities {
		kinds[group.Kind.Text] = true
	}
	if b.Players != nil {
		kinds[string(protocol.KindPlayer)] = true
	}
	for _, s := range b.Send {
		sent[formula.Text(s.Message.Value)] = true
	}
	list := func(names map[string]bool) string {
		return cmp.Or(strings.Join(slices.Sorted(maps.Keys(names)), ", "), "nothing")
	}
	latency := "ping time"
	if b.HasAck() {
		latency = "ack"
	}
	return textfile.Printable(fmt.Sprintf("%s; sees %s; sends %s; latency by %s", b.describeTransport(), list(kinds), list(sent), latency))
}

// givesData reports whether any entity, event or signal has the key "data".
func (f *Format) givesData() bool {
	return slices.ContainsFunc(f.Players, func(p Players) bool { return p.Traits.Data != nil }) ||
		slices.ContainsFunc(f.Entities, func(t Entities) bool { return t.Traits.Data != nil }) ||
		slices.ContainsFunc(f.Receive, func(h Handler) bool { return h.Signal != nil || h.Event != nil && h.Event.Data != nil })
}
