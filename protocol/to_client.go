package protocol

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/squadmate/squadmate/grid"
)

// Welcome admits a client to a world. A second one starts a new world.
type Welcome struct {
	Version  int
	ID       ID // 0 for a spectator
	Team     string
	Room     string
	TickRate float64 // ticks a second
	Resume   string  // a secret that gets this body back, in a later Hello
	Map      WorldMap
	Rules    Rules // whole: decoding fills absent keys from DefaultRules
}

// WorldMap is what everyone knows of a world from the start.
type WorldMap struct {
	Width, Height int       // cells
	Cell          float64   // metres; decoding makes an absent size 1
	Terrain       *grid.Map // the wire's rows, shared and never changed; nil if the bot must learn them
	Landmarks     []Entity  // known without being seen
}

// Phase says whether a round is being played.
type Phase string

// The phases. An empty phase means PhasePlay.
const (
	PhasePlay Phase = "play"
	PhaseWait Phase = "wait"
)

// Perception is what a client is told in one tick.
type Perception struct {
	Tick   int64
	Ack    int64 // tick of the last command applied; 0 before the first
	Self   Self  // absent, with ID 0, for a spectator
	Seen   []Entity
	Rays   []Ray
	Events []Event
	Phase  Phase
}

// CopyFrom makes p a copy of other that stays valid when other's memory is
// reused. It reuses p's own.
func (p *Perception) CopyFrom(other *Perception) {
	p.Events = p.Events[:0]
	p.Merge(other)
}

// Merge is [Perception.CopyFrom], except that p keeps its own events, ahead of
// those of newer. It is how a perception is skipped with nothing lost.
func (p *Perception) Merge(newer *Perception) {
	p.Tick, p.Ack, p.Phase = newer.Tick, newer.Ack, newer.Phase
	p.Self.CopyFrom(&newer.Self.Entity)
	p.Self.Items, p.Self.Cooldown = append(p.Self.Items[:0], newer.Self.Items...), newer.Self.Cooldown
	p.Rays = append(p.Rays[:0], newer.Rays...)
	p.Seen = resize(p.Seen, len(newer.Seen))
	for i := range p.Seen {
		p.Seen[i].CopyFrom(&newer.Seen[i])
	}
	older := len(p.Events)
	p.Events = resize(p.Events, older+len(newer.Events))
	for i := range newer.Events {
		event := &p.Events[older+i]
		changes := event.Changes[:0]
		changes = append(changes, newer.Events[i].Changes...)
		*event = newer.Events[i]
		event.Changes = changes
	}
}

// Self is a player's own body.
type Self struct {
	Entity
	Items    Quantities // how many it holds of each
	Cooldown float64    // until it may act again
}

// Ray is a reading of an obstacle sensor, from the body's centre.
type Ray struct {
	Angle    float64 // in the world, whatever the body faces
	Distance float64
	Hit      grid.Terrain // 0 if nothing is within Distance
}

// Roster lists a room's players.
type Roster struct {
	Players []Player
	Seats   int // how many the room holds; 0 if the game does not say
}

// Player is an entry of a roster.
type Player struct {
	ID      ID
	Name    string
	Kind    Role
	Team    string
	Partner ID // of a bot, its last Command.Pair
}

// ErrorCode says why a server refuses or drops a client.
type ErrorCode string

// The error codes. A client stops at the first four.
const (
	CodeBadVersion ErrorCode = "bad_version"
	CodeBadToken   ErrorCode = "bad_token"
	CodeBadRequest ErrorCode = "bad_request"
	CodeKicked     ErrorCode = "kicked"
	CodeNameTaken  ErrorCode = "name_taken"
	CodeFull       ErrorCode = "full"
	CodeShutdown   ErrorCode = "shutdown"
)

// Error is a server's last message on a connection. It is also an error.
type Error struct {
	Code       ErrorCode
	Message    string
	RetryAfter float64 // the least wait before joining again
}

// Error returns the code and the server's words, quoted if they could upset a log or a terminal.
func (e *Error) Error() string {
	text := string(e.Code) + ": " + e.Message
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// Final reports whether joining again is pointless.
func (e *Error) Final() bool {
	return e.Code == CodeBadVersion || e.Code == CodeBadToken || e.Code == CodeBadRequest || e.Code == CodeKicked
}
