package protocol

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/squadmate/squadmate/grid"
)

// Welcome admits a client to a world. A second one starts a new world.
type Welcome struct {
	Version  int      `wire:"version,required" limit:"countRange"`
	ID       ID       `wire:"id,required" limit:"idRange"` // 0 for a spectator
	Team     string   `wire:"team"`
	Room     string   `wire:"room"`
	TickRate float64  `wire:"tick_rate,required" limit:"tickRateRange"` // ticks a second
	Resume   string   `wire:"resume" limit:"maxToken"`                  // a secret that gets this body back, in a later Hello
	Map      WorldMap `wire:"map,required"`
	Rules    Rules    `wire:"rules"` // decoding fills absent keys from DefaultRules
}

func (w *Welcome) setDefaults() { w.Rules = DefaultRules() }

func (w *Welcome) validate() *FormatError {
	if cell := cmp.Or(w.Map.Cell, 1); w.Rules.Radius > maxRadiusInCells*cell {
		return problem("is %v, with cells of %v; the limit is %d cells, and both are in metres",
			w.Rules.Radius, cell, maxRadiusInCells).under("rules.radius")
	}
	return nil
}

// WorldMap is what everyone knows of a world from the start.
type WorldMap struct {
	Width     int       `wire:"width,required" limit:"mapSideRange"`  // cells
	Height    int       `wire:"height,required" limit:"mapSideRange"` // cells
	Cell      float64   `wire:"cell" limit:"cellSizeRange"`           // metres; decoding makes an absent size 1
	Terrain   *grid.Map `wire:"rows"`                                 // shared and never changed; nil if the bot must learn it
	Landmarks []Entity  `wire:"landmarks"`                            // known without being seen
}

func (m *WorldMap) setDefaults() { m.Cell = 1 }

// Phase says whether a round is being played.
type Phase string

// The phases. An empty phase means PhasePlay.
const (
	PhasePlay Phase = "play"
	PhaseWait Phase = "wait"
)

// Perception is what a client is told in one tick.
type Perception struct {
	Tick   int64    `wire:"tick,required" limit:"idRange"`
	Ack    int64    `wire:"ack,required" limit:"idRange"` // tick of the last command applied; 0 before the first
	Self   Self     `wire:"self"`                         // absent, with ID 0, for a spectator
	Seen   []Entity `wire:"seen"`
	Rays   []Ray    `wire:"rays"`
	Events []Event  `wire:"events"`
	Phase  Phase    `wire:"phase"`
}

// CopyFrom makes p a copy of other that stays valid when other's memory is
// reused. It reuses p's own.
func (p *Perception) CopyFrom(other *Perception) { copyPerception(p, other) }

// Merge is [Perception.CopyFrom], except that p keeps its own events, ahead of
// those of newer. It is how a perception is skipped with nothing lost.
func (p *Perception) Merge(newer *Perception) {
	events := appendCopies(p.Events, newer.Events, copyEvent)
	withoutEvents := *newer
	withoutEvents.Events = nil
	p.CopyFrom(&withoutEvents)
	p.Events = events
}

// Self is a player's own body.
type Self struct {
	Entity
	Items     Quantities `wire:"items"`                         // how many it holds of each
	Cooldown  float64    `wire:"cooldown" limit:"secondsRange"` // until it may act again; with abilities, use the first
	Cooldowns Quantities `wire:"cooldowns"`                     // until each ability is ready, reloading included
	Loaded    Quantities `wire:"loaded"`                        // rounds in each ability's magazine
}

func (s *Self) absent() bool { return s.ID == 0 }

// Ray is a reading of an obstacle sensor, from the body's centre.
type Ray struct {
	Angle    float64 // in the world, whatever the body faces
	Distance float64
	Hit      grid.Terrain // 0 if nothing is within Distance
}

// Roster lists a room's players.
type Roster struct {
	Players []Player `wire:"players,required"`
	Seats   int      `wire:"seats" limit:"countRange"` // how many the room holds; 0 if the game does not say
}

// Player is an entry of a roster.
type Player struct {
	ID      ID     `wire:"id,required" limit:"idRange"`
	Name    string `wire:"name,required"`
	Kind    Role   `wire:"kind,required"`
	Team    string `wire:"team"`
	Partner ID     `wire:"partner" limit:"idRange"` // of a bot, its last Command.Pair

	Assignment Assignment `wire:"assignment"` // of a bot, its last Command.Assignment; zero if that was withdrawn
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
	Code       ErrorCode `wire:"code,required"`
	Message    string    `wire:"message,always" limit:"MaxText"`
	RetryAfter float64   `wire:"retry_after" limit:"secondsRange"` // the least wait before joining again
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
