// Package binding turns a game's state and messages into perceptions, and a
// bot's commands into the game's messages, as a YAML file describes. It has no
// socket and no clock of its own.
package binding

import (
	"cmp"
	"fmt"
	"maps"
	"math"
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
	file
	frame   frame
	rules   protocol.Rules
	orders  map[string]protocol.OrderWord // by the word typed, in lower case
	told    map[protocol.EventType]bool   // events that messages give, so none is inferred
	read    formula.Names                 // the variables that any formula reads
	hasData bool
	root    *yamlfile.Node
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
	b := &Binding{file: file{
		Join: joining{Method: "joinOrCreate"}, TickRate: 20, Movement: "analog",
		Units: units{Metre: 1, Y: "down", Angle: "radians", Zero: "+x"},
	}}
	if err := yamlfile.Decode(root, &b.file); err != nil {
		return nil, err
	}
	b.frame, b.root, b.hasData = newFrame(b.Units), root, b.givesData()
	b.rules = b.Rules.inMetres(b.Units.Metre)
	var errs yamlfile.Errors
	b.validate(&errs)
	b.read = formula.Names{}
	errs.Add(b.checkFormulas(nil, func(f expr) error {
		defer b.read.Add(f)
		return f.Compile(text)
	}))
	if err := errs.Err(); err != nil {
		return nil, err
	}
	return b, nil
}

func (r *rules) inMetres(metre float64) protocol.Rules {
	const degree = math.Pi / 180
	d := protocol.DefaultRules()
	return protocol.Rules{
		Radius: cmp.Or(r.Radius/metre, d.Radius), Speed: cmp.Or(r.Speed/metre, d.Speed),
		TurnRate: cmp.Or(r.TurnRate*degree, d.TurnRate),
		FOV:      cmp.Or(r.FOV*degree, d.FOV), VerticalFOV: cmp.Or(r.VerticalFOV*degree, d.VerticalFOV),
		Sight: cmp.Or(r.Sight/metre, d.Sight), Reach: cmp.Or(r.Reach/metre, d.Reach), Carry: cmp.Or(r.Carry, d.Carry),
		FriendlyFire: r.FriendlyFire, Actions: d.Actions,
		Weapon: protocol.Weapon{
			Range: cmp.Or(r.Weapon.Range/metre, d.Weapon.Range), Cooldown: cmp.Or(r.Weapon.Cooldown, d.Weapon.Cooldown),
			Damage: cmp.Or(r.Weapon.Damage, d.Weapon.Damage), Speed: r.Weapon.Speed / metre, Spread: r.Weapon.Spread * degree,
		},
	}
}

// MinorVersion returns 14 for Colyseus 0.14, and so on.
func (b *Binding) MinorVersion() int {
	minor, _ := strconv.Atoi(strings.TrimPrefix(b.Colyseus, "0."))
	return minor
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
func (b *Binding) Period() time.Duration { return seconds(1 / b.TickRate) }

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
		sent[formula.Text(s.Message.value)] = true
	}
	list := func(names map[string]bool) string {
		return cmp.Or(strings.Join(slices.Sorted(maps.Keys(names)), ", "), "nothing")
	}
	latency := "ping time"
	if b.HasAck() {
		latency = "ack"
	}
	return textfile.Printable(fmt.Sprintf("Colyseus %s, room type %q; sees %s; sends %s; latency by %s",
		b.Colyseus, b.Join.Room, list(kinds), list(sent), latency))
}

// JoinOptions returns what matchmaking is told about a bot.
func (b *Binding) JoinOptions(hello *protocol.Hello) (map[string]any, error) {
	m := formula.NewMachine(&b.frame, b.read)
	setIdentity(m, hello)
	value, err := m.Eval(b.Join.Options)
	if err != nil || value == nil {
		return map[string]any{}, err
	}
	copied, err := formula.Plain(value)
	if err != nil {
		return nil, b.Join.Options.Errorf("%w", err)
	}
	options, ok := copied.(map[string]any)
	if !ok {
		return nil, b.Join.Options.Errorf("options must be keys and values")
	}
	return options, nil
}

func setIdentity(m *formula.Machine, hello *protocol.Hello) {
	m.Set("name", hello.Name)
	m.Set("team", hello.Team)
	m.Set("token", hello.Token)
	m.Set("pi", math.Pi)
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
