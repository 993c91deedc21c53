package protocol

import "github.com/squadmate/squadmate/grid"

// Role is what a client claims to be.
type Role string

// The roles.
const (
	RoleBot       Role = "bot"
	RoleHuman     Role = "human"
	RoleSpectator Role = "spectator"
)

// Hello is a client's first message.
type Hello struct {
	Version int    // [Version]
	Name    string // unique in the room; a spectator needs none
	Kind    Role
	Team    string // a wish
	Room    string // a wish
	Token   string // for the game's own authentication
	Resume  string // from an earlier Welcome, to get the same body back
}

// Command is a player's answer to a perception.
type Command struct {
	Tick int64             // of the perception that it answers
	Move grid.Vec          // a share of the rules' speed, at most 1 long
	Face Optional[float64] // the angle to turn towards
	Act  Act               // absent if Do is empty
	Say  Say               // absent if Text is empty
	Pair Optional[ID]      // the human now accompanied; 0 is nobody
}

// Verb is something that a body can do. A game's own verbs start with "x-".
type Verb string

// The verbs.
const (
	DoAttack  Verb = "attack"
	DoHeal    Verb = "heal"
	DoGather  Verb = "gather"
	DoDeliver Verb = "deliver"
	DoBuild   Verb = "build"
	DoSit     Verb = "sit"
)

// Act is tried once, after turning and moving.
type Act struct {
	Do     Verb
	Target ID
	Pos    Optional[grid.Vec]
	Data   Data
}

// Intent says why something was said.
type Intent string

// The intents. The first two answer an order.
const (
	IntentAccept Intent = "accept"
	IntentRefuse Intent = "refuse"
	IntentNotice Intent = "notice"
)

// Say is a line of speech.
type Say struct {
	Text   string // at most MaxText bytes
	To     ID
	Intent Intent
}

// OrderWord names an order. A game's own orders start with "x-".
type OrderWord string

// The orders.
const (
	OrderFollow  OrderWord = "follow"
	OrderGuard   OrderWord = "guard"
	OrderDismiss OrderWord = "dismiss"
	OrderHold    OrderWord = "hold"
	OrderGoto    OrderWord = "goto"
	OrderAttack  OrderWord = "attack"
	OrderCamp    OrderWord = "camp"
	OrderPatrol  OrderWord = "patrol"
	OrderGather  OrderWord = "gather"
	OrderBuild   OrderWord = "build"
)

// Order is a human's order to a bot, which gets it as an [EventOrder].
type Order struct {
	To     ID // the bot
	Order  OrderWord
	Pos    Optional[grid.Vec]
	Target ID
	Data   Data
}
