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
	Version int    `wire:"version,required" limit:"countRange"` // [Version]
	Name    string `wire:"name,conditional"`                    // unique in the room; a spectator needs none
	Kind    Role   `wire:"kind,required"`
	Team    string `wire:"team"`                    // the one that it would like
	Room    string `wire:"room"`                    // the one that it would like
	Token   string `wire:"token" limit:"maxToken"`  // for the game's own authentication
	Resume  string `wire:"resume" limit:"maxToken"` // from an earlier Welcome, to get the same body back
}

func (h *Hello) requires(string) bool { return h.Kind != RoleSpectator }

// Command is a player's answer to a perception.
type Command struct {
	Tick int64             `wire:"tick,required" limit:"idRange"` // of the perception that it answers
	Move grid.Vec          `wire:"move" limit:"velocityRange"`    // a share of the rules' speed, at most 1 long
	Face Optional[float64] `wire:"face" limit:"angleRange"`       // the angle to turn towards
	Act  Act               `wire:"act"`                           // absent if Do is empty
	Say  Say               `wire:"say"`                           // absent if Text is empty
	Pair Optional[ID]      `wire:"pair" limit:"idRange"`          // the human now accompanied; 0 is nobody

	Signal     Data       `wire:"signal"`     // for the team's other bots, if Rules.Signals; at most MaxSignalValues
	Assignment Assignment `wire:"assignment"` // absent unless it has changed
}

func (c *Command) validate() *FormatError {
	if count := countValues(c.Signal); count > MaxSignalValues {
		return problem("has %d values; the limit is %d", count, MaxSignalValues).under("signal")
	}
	return nil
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
	DoReload  Verb = "reload"
	DoDash    Verb = "dash"
)

// Act is tried once, after turning and moving.
type Act struct {
	Do     Verb               `wire:"do,required"`
	With   string             `wire:"with"` // the name of an ability; for DoAttack, empty is the first
	Target ID                 `wire:"target" limit:"idRange"`
	Pos    Optional[grid.Vec] `wire:"pos" limit:"coordinateRange"`
	Data   Data               `wire:"data"`
}

func (a *Act) absent() bool { return a.Do == "" }

// Intent says why something was said.
type Intent string

// The intents. The first two answer an order.
const (
	IntentAccept Intent = "accept"
	IntentRefuse Intent = "refuse"
	IntentNotice Intent = "notice"
	IntentDone   Intent = "done" // an order has been carried out
)

// Say is a line of speech.
type Say struct {
	Text   string `wire:"text,required" limit:"MaxText"`
	To     ID     `wire:"to" limit:"idRange"`
	Intent Intent `wire:"intent"`
}

func (s *Say) absent() bool { return s.Text == "" }

// Assignment is the part that a bot plays in its team, and why.
type Assignment struct {
	Role   string `wire:"role,required"` // such as "attack" or "defend"
	Reason string `wire:"reason" limit:"MaxText"`
}

// Unassigned is the Role with which a [Command] withdraws the last [Assignment].
const Unassigned = "none"

func (a *Assignment) absent() bool { return a.Role == "" }

// OrderWord names an order. A game's own orders start with "x-".
type OrderWord string

// The orders. OrderDefend, and OrderAttack with no target, set a bot's part in the objective.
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
	OrderDefend  OrderWord = "defend"
)

// Order is a human's order to a bot, which gets it as an [EventOrder].
type Order struct {
	To     ID                 `wire:"to,required" limit:"idRange"` // the bot; 0 is every bot of the sender's team
	Order  OrderWord          `wire:"order,required"`
	Pos    Optional[grid.Vec] `wire:"pos" limit:"coordinateRange"`
	Target ID                 `wire:"target" limit:"idRange"`
	Data   Data               `wire:"data"`
}
