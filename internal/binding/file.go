package binding

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/formula"
)

// expr is a key whose value is computed. docs/bindings.md explains every key.
type expr = *formula.Formula

// file is a binding as it is written. Lengths are in the game's units.
type file struct {
	Version  int
	Colyseus string    `yaml:"colyseus,required" oneof:"0.14 0.15 0.16 0.17 0.18"`
	Join     joining   `yaml:"join,required"`
	TickRate float64   `min:"1" max:"120"`
	Units    units     `yaml:"units"`
	World    *world    `yaml:"world"`
	Rules    rules     `yaml:"rules"`
	Seats    expr      `yaml:"seats"`
	Playing  expr      `yaml:"playing"`
	Self     self      `yaml:"self"`
	Players  []players `yaml:"players"`
	Entities []things  `yaml:"entities"`
	Receive  []handler `yaml:"receive"`
	Movement string    `oneof:"analog direction keys axes four_way"`
	Send     []sender  `yaml:"send"`
	Orders   map[string]string
	Pos      yamlfile.Pos `yaml:",pos"`
}

type joining struct {
	Room          string `yaml:"room,required"`
	Method        string `oneof:"joinOrCreate join create"`
	Options       expr
	PublicAddress bool
}

type units struct {
	Metre   float64      `above:"0"`
	Y       string       `oneof:"down up"`
	Angle   string       `oneof:"radians degrees turns"`
	Zero    string       `oneof:"+x +y -x -y"`
	Towards string       `oneof:"+x +y -x -y"`
	Pos     yamlfile.Pos `yaml:",pos"`
}

type world struct {
	Width  expr `yaml:"width,required"`
	Height expr `yaml:"height,required"`
	X, Y   expr
	Cell   float64 `above:"0"`
	Name   expr
	Walls  []walls
}

// source picks items from the state.
type source struct {
	From  expr `yaml:"from,required"`
	Where expr
	X     expr `yaml:"x,required"`
	Y     expr `yaml:"y,required"`
}

type walls struct {
	Source  source `yaml:",inline"`
	Width   expr   `yaml:"width,required"`
	Height  expr   `yaml:"height,required"`
	Terrain string `oneof:"solid low foliage"`
}

// rules has zero for what the binding leaves to the protocol's defaults.
type rules struct {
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
	Weapon       weapon
}

type weapon struct {
	Range    float64 `above:"0"`
	Cooldown float64 `above:"0" max:"3600"`
	Damage   float64 `above:"0"`
	Speed    float64 `min:"0"`
	Spread   float64 `min:"0" max:"360"`
}

type self struct {
	ID       expr `yaml:"id"`
	Items    namedExprs
	Cooldown expr
	Ack      expr
	Delay    *float64 `min:"0" max:"1"`
}

// traits are the keys that players and other entities share.
type traits struct {
	Source  source `yaml:",inline"`
	ID      expr   `yaml:"id"`
	Z       expr
	Facing  expr
	VX      expr `yaml:"vx"`
	VY      expr `yaml:"vy"`
	Speed   expr
	Team    expr
	Class   expr
	Neutral expr
	HP      expr `yaml:"hp"`
	MaxHP   expr `yaml:"max_hp"`
	Alive   expr
	Killer  expr
	Radius  expr
	Effects namedExprs
	Data    namedExprs
}

type players struct {
	Traits traits `yaml:",inline"`
	Name   expr
	Bot    expr
}

type things struct {
	Kind   *yamlfile.Node `yaml:"kind,required"`
	Traits traits         `yaml:",inline"`
	Owner  expr
	Range  expr
	Item   expr
	Amount expr
}

// handler says what a message, or a new item of a collection, means.
type handler struct {
	Message messageType
	Added   expr
	Each    expr
	When    expr
	Keep    *keeping
	Drop    *dropping
	Chat    *chatting
	Event   *happening
	Pos     yamlfile.Pos `yaml:",pos"`
}

type keeping struct {
	In    string `yaml:"in,required"`
	Key   expr
	Value expr
}

type dropping struct {
	In  *yamlfile.Node `yaml:"in,required"`
	Key expr
}

type chatting struct {
	From expr `yaml:"from,required"`
	Text expr `yaml:"text,required"`
}

type happening struct {
	Type   *yamlfile.Node `yaml:"type,required"`
	From   expr
	ID     expr `yaml:"id"`
	By     expr
	X, Y   expr
	Damage expr
	What   expr
	Data   namedExprs
}

// The modes of a sender.
const (
	modeHeld    = "held"
	modeStepped = "stepped"
	modeOnce    = "once"
	modeAct     = "act"
	modeSay     = "say"
)

// sender says when a message goes to the game, and what is in it.
type sender struct {
	Message messageType `yaml:"message,required"`
	Mode    string      `yaml:"mode,required" oneof:"held stepped once act say"`
	When    expr
	Payload expr
	Rate    float64 `min:"0.001" max:"120"`
	Stamp   expr
	Pos     yamlfile.Pos `yaml:",pos"`
}

// namedExprs is a map of names to formulas, in the order of the names.
type namedExprs []namedExpr

type namedExpr struct {
	name  string
	value expr
}

// UnmarshalNode holds the names to the protocol's limit.
func (list *namedExprs) UnmarshalNode(n *yamlfile.Node) error {
	if n.Kind != yamlfile.Map {
		return n.Errorf("this must be names with their values, such as {ammo: self.rounds}, not %s", n.Describe())
	}
	var byName map[string]expr
	if err := yamlfile.Decode(n, &byName); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if len(name) > maxNameBytes {
			return n.Get(name).Errorf("the name of this value has %d bytes; the limit is %d", len(name), maxNameBytes)
		}
		*list = append(*list, namedExpr{name, byName[name]})
	}
	return nil
}

// maxTypeBytes keeps message types well short of a length that breaks servers.
const maxTypeBytes = 128

// messageType holds a string or a float64, or nil if it was not given.
type messageType struct{ value any }

// UnmarshalNode reads a number as a number unless it is in quotes.
func (t *messageType) UnmarshalNode(n *yamlfile.Node) error {
	if n.Kind != yamlfile.Scalar || len(n.Text) > maxTypeBytes {
		return n.Errorf("a message type must be a number or a word of at most %d bytes, not %s", maxTypeBytes, n.Describe())
	}
	t.value = n.Text
	digits, base := n.Text, 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	if number, err := strconv.ParseInt(digits, base, 33); err == nil && !n.Quoted {
		t.value = float64(number)
	}
	return nil
}
