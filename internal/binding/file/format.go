package file

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/protocol"
)

// Expr is a key whose value is computed. docs/bindings.md explains every key.
type Expr = *formula.Formula

// Format is a binding as it is written. Lengths are in the game's units.
type Format struct {
	Version  int
	Colyseus string     `yaml:"colyseus,required" oneof:"0.14 0.15 0.16 0.17 0.18"`
	Join     Join       `yaml:"join,required"`
	TickRate float64    `min:"1" max:"120"`
	Units    Units      `yaml:"units"`
	World    *World     `yaml:"world"`
	Rules    Rules      `yaml:"rules"`
	Seats    Expr       `yaml:"seats"`
	Playing  Expr       `yaml:"playing"`
	Self     Self       `yaml:"self"`
	Players  []Players  `yaml:"players"`
	Entities []Entities `yaml:"entities"`
	Receive  []Handler  `yaml:"receive"`
	Movement string     `oneof:"analog direction keys axes four_way"`
	Send     []Sender   `yaml:"send"`
	Orders   map[string]string
	Pos      yamlfile.Pos `yaml:",pos"`
}

// Join says how to get into the game.
type Join struct {
	Room          string `yaml:"room,required"`
	Method        string `oneof:"joinOrCreate join create"`
	Options       Expr
	PublicAddress bool
}

// Units says how the game measures space.
type Units struct {
	Metre   float64      `above:"0"`
	Y       string       `oneof:"down up"`
	Angle   string       `oneof:"radians degrees turns"`
	Zero    string       `oneof:"+x +y -x -y"`
	Towards string       `oneof:"+x +y -x -y"`
	Pos     yamlfile.Pos `yaml:",pos"`
}

// World gives the size of the map, and its walls.
type World struct {
	Width  Expr `yaml:"width,required"`
	Height Expr `yaml:"height,required"`
	X, Y   Expr
	Cell   float64 `above:"0"`
	Name   Expr
	Walls  []Walls
}

// Source picks items from the state.
type Source struct {
	From  Expr `yaml:"from,required"`
	Where Expr
	X     Expr `yaml:"x,required"`
	Y     Expr `yaml:"y,required"`
}

// Walls is a group of obstacles.
type Walls struct {
	Source  Source `yaml:",inline"`
	Width   Expr   `yaml:"width,required"`
	Height  Expr   `yaml:"height,required"`
	Terrain string `oneof:"solid low foliage"`
}

// Rules has zero for what the binding leaves to the protocol's defaults.
type Rules struct {
	Radius       float64 `above:"0"`
	Speed        float64 `above:"0"`
	TurnRate     float64 `above:"0"`
	FOV          float64 `yaml:"fov" above:"0" max:"360"`
	VerticalFOV  float64 `yaml:"vertical_fov" above:"0" max:"180"`
	Sight        float64 `above:"0"`
	Reach        float64 `above:"0"`
	Carry        float64 `above:"0"`
	FriendlyFire bool
	Actions      *yamlfile.Node // an empty list is not the same as none
	Weapon       Weapon
}

// Weapon is [protocol.Weapon] in the game's units.
type Weapon struct {
	Range    float64 `above:"0"`
	Cooldown float64 `above:"0" max:"3600"`
	Damage   float64 `above:"0"`
	Speed    float64 `min:"0"`
	Spread   float64 `min:"0" max:"360"`
}

// Self is what only the bot's own player has.
type Self struct {
	ID       Expr `yaml:"id"`
	Items    NamedExprs
	Cooldown Expr
	Ack      Expr
	Delay    *float64 `min:"0" max:"1"`
}

// Traits are the keys that players and other entities share.
type Traits struct {
	Source  Source `yaml:",inline"`
	ID      Expr   `yaml:"id"`
	Z       Expr
	Facing  Expr
	VX      Expr `yaml:"vx"`
	VY      Expr `yaml:"vy"`
	Speed   Expr
	Team    Expr
	Class   Expr
	Neutral Expr
	HP      Expr `yaml:"hp"`
	MaxHP   Expr `yaml:"max_hp"`
	Alive   Expr
	Killer  Expr
	Radius  Expr
	Effects NamedExprs
	Data    NamedExprs
}

// Players is a group of players.
type Players struct {
	Traits Traits `yaml:",inline"`
	Name   Expr
	Bot    Expr
}

// Entities is a group of entities of one kind.
type Entities struct {
	Kind   *yamlfile.Node `yaml:"kind,required"`
	Traits Traits         `yaml:",inline"`
	Owner  Expr
	Range  Expr
	Item   Expr
	Amount Expr
}

// Handler says what a message, or a new item of a collection, means.
type Handler struct {
	Message MessageType
	Added   Expr
	Each    Expr
	When    Expr
	Keep    *Keep
	Drop    *Drop
	Chat    *Chat
	Event   *Event
	Pos     yamlfile.Pos `yaml:",pos"`
}

// Keep stores a value from a message.
type Keep struct {
	In    string `yaml:"in,required"`
	Key   Expr
	Value Expr
}

// Drop removes what a [Keep] stored.
type Drop struct {
	In  *yamlfile.Node `yaml:"in,required"`
	Key Expr
}

// Chat reads a line of chat from a message.
type Chat struct {
	From Expr `yaml:"from,required"`
	Text Expr `yaml:"text,required"`
}

// Event reads an event from a message.
type Event struct {
	Type   *yamlfile.Node `yaml:"type,required"`
	From   Expr
	ID     Expr `yaml:"id"`
	By     Expr
	X, Y   Expr
	Damage Expr
	What   Expr
	Data   NamedExprs
}

// The modes of a sender.
const (
	ModeHeld    = "held"
	ModeStepped = "stepped"
	ModeOnce    = "once"
	ModeAct     = "act"
	ModeSay     = "say"
)

// Sender says when a message goes to the game, and what is in it.
type Sender struct {
	Message MessageType `yaml:"message,required"`
	Mode    string      `yaml:"mode,required" oneof:"held stepped once act say"`
	When    Expr
	Payload Expr
	Rate    float64 `min:"0.001" max:"120"`
	Stamp   Expr
	Pos     yamlfile.Pos `yaml:",pos"`
}

// NamedExprs is a map of names to formulas, in the order of the names.
type NamedExprs []NamedExpr

// NamedExpr is an entry of [NamedExprs].
type NamedExpr struct {
	Name  string
	Value Expr
}

// UnmarshalNode refuses a name over the protocol's limit.
func (list *NamedExprs) UnmarshalNode(n *yamlfile.Node) error {
	if n.Kind != yamlfile.Map {
		return n.Errorf("this must be names with their values, such as {ammo: self.rounds}, not %s", n.Describe())
	}
	var byName map[string]Expr
	if err := yamlfile.Decode(n, &byName); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if len(name) > protocol.MaxName {
			return n.Get(name).Errorf("the name of this value has %d bytes; the limit is %d", len(name), protocol.MaxName)
		}
		*list = append(*list, NamedExpr{name, byName[name]})
	}
	return nil
}

// maxTypeBytes keeps message types well short of a length that breaks servers.
const maxTypeBytes = 128

// MessageType holds a string or a float64, or nil if it was not given.
type MessageType struct{ Value any }

// UnmarshalNode reads a number as a number unless it is in quotes.
func (t *MessageType) UnmarshalNode(n *yamlfile.Node) error {
	if n.Kind != yamlfile.Scalar || len(n.Text) > maxTypeBytes {
		return n.Errorf("a message type must be a number or a word of at most %d bytes, not %s", maxTypeBytes, n.Describe())
	}
	t.Value = n.Text
	digits, base := n.Text, 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	if number, err := strconv.ParseInt(digits, base, 33); err == nil && !n.Quoted {
		t.Value = float64(number)
	}
	return nil
}
