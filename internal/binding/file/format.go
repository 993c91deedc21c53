package file

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// Expr is a key whose value is computed. The pages that docs/bindings.md lists explain every key.
type Expr = *formula.Formula

// Format is a binding as it is written. Lengths are in the game's units.
type Format struct {
	Version   int
	Colyseus  string              `oneof:"0.14 0.15 0.16 0.17 0.18"`
	SocketIO  *transport.SocketIO `yaml:"socketio"`
	WebSocket *transport.Plain    `yaml:"websocket"`
	Name      *NameRule
	Login     []LoginStep
	Join      Join
	Rejoin    *Rejoin

	TickRate   float64 `min:"1" max:"120"`
	MaxSilence Silence
	Units      Units
	World      *World
	Rules      Rules

	Seats       Expr
	Playing     Expr
	LimitedView bool
	PlayerCount Expr
	Self        Self
	Players     []Players
	Entities    []Entities
	Figures     NamedExprs

	Receive  []Handler
	Movement string `oneof:"analog direction keys axes four_way"`
	Send     []Sender
	Orders   map[string]string
	Pos      yamlfile.Pos `yaml:",pos"`
}

// Silence is how long a game may leave a moving bot without news. Zero is for ever.
type Silence time.Duration

// UnmarshalNode reads seconds, or "off".
func (s *Silence) UnmarshalNode(n *yamlfile.Node) error {
	if n.IsNull() {
		return nil
	}
	seconds, err := strconv.ParseFloat(n.Text, 64)
	if n.Text != "off" && (err != nil || !(seconds >= 0.1 && seconds <= 3600)) {
		return n.Errorf(`max_silence must be from 0.1 to 3600 seconds, or "off", not %s`, n.Describe())
	}
	*s = Silence(seconds * float64(time.Second))
	return nil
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
	Width, Height Expr
	X, Y          Expr
	Cell          float64 `above:"0"`
	Name          Expr
	Walls         []Walls
	Tiles         *Tiles
	Pos           yamlfile.Pos `yaml:",pos"`
}

// Tiles is a map of square tiles: a list of rows, or with Across one flat list.
type Tiles struct {
	From                Expr `yaml:"from,required"`
	Size                Expr `yaml:"size,required"`
	Across              Expr
	Columns             bool // the lists are columns
	Solid, Low, Foliage Expr
}

// Source picks items from the state.
type Source struct {
	From  Expr `yaml:"from,required"`
	Where Expr
	X     Expr `yaml:"x,required"`
	Y     Expr `yaml:"y,required"`
}

// Walls is a group of rectangles or of circles.
type Walls struct {
	Source        Source `yaml:",inline"`
	Width, Height Expr
	Radius        Expr
	Terrain       string `oneof:"solid low foliage"`
}

// Self is what only the bot's own player has.
type Self struct {
	ID        Expr `yaml:"id"`
	Items     NamedExprs
	Cooldown  Expr
	Cooldowns NamedExprs
	Loaded    NamedExprs
	Ack       Expr
	Delay     *float64 `min:"0" max:"1"`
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
	Traits        Traits `yaml:",inline"`
	Name          Expr
	Bot           Expr
	Kills, Deaths Expr // counters
}

// Entities is a group of entities of one kind.
type Entities struct {
	Kind   *yamlfile.Node `yaml:"kind,required"`
	Traits Traits         `yaml:",inline"`
	Owner  Expr
	Range  Expr
	Item   Expr
	Amount Expr

	Home     *Point // of a flag
	Carrier  Expr
	Progress Expr // of a zone
}

// Point is a place in the game's units.
type Point struct {
	X Expr `yaml:"x,required"`
	Y Expr `yaml:"y,required"`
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
