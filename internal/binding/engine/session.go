// Package engine turns a game's state and messages into perceptions, and a
// bot's commands into the game's messages, as a binding describes. It has no
// socket and no clock of its own.
package engine

import (
	"math"
	"strings"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/internal/formula/tree"
	"github.com/squadmate/squadmate/internal/prefetch"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// How long a session waits after its first tick.
const (
	bodyWait  = 2 * time.Second  // for its body, so that the welcome can name a team
	worldWait = 10 * time.Second // for its id and the world's size
)

// Options say which bot has joined which room.
type Options struct {
	Hello     protocol.Hello
	Index     int            // the bot's number
	Random    func() float64 // from 0 up to 1; may be nil
	Login     map[string]any // the replies of its login, by name
	InLobby   bool           // the room only gives out a seat in another
	Room      string
	SessionID string
	LocalBots *LocalBots
	Warn      func(error)                      // hears once of each formula that could not be used
	Lenient   bool                             // a mistake in the binding is only a warning
	Figure    func(name string, value float64) // hears of each change to a figure; may be nil
}

// Session is one bot's view of one room. It is not safe for concurrent use.
type Session struct {
	binding     *file.Binding
	options     Options
	eval        evaluator
	coordinates *coordinates

	state     tree.Object
	id        protocol.ID
	now       time.Time // of the call in progress
	began     time.Time
	welcomed  bool
	world     worldKey
	wallsCame []bool // for each group of walls

	scene            scene
	playing          bool
	roster           rosterKeeper
	inbox            inbox
	controls         controls
	acks             ackTracker
	silence          silence
	figures          []protocol.Optional[float64] // as last reported
	rejoining        bool
	attackerSearches int // in this tick

	*workspace // nil while released
	messages   []protocol.Message
	inputs     []transport.Message
	arguments  []any            // of inputs
	encoder    protocol.Encoder // of dropOversizedData
	encoded    []byte
}

// workspace is the memory that a session needs only for a tick.
type workspace struct {
	previous   scene
	perception protocol.Perception
}

// workspaces serve all sessions, so that one that waits holds none, and the one
// in use is in the processor's cache.
var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// NewSession returns a session, which counts among the local bots until [Session.Leave].
func NewSession(b *file.Binding, options Options) *Session {
	s := &Session{binding: b, options: options, coordinates: newCoordinates(b.Units), id: playerID(options.SessionID)}
	s.eval = evaluator{Machine: NewMachine(b, &options), lenient: options.Lenient, warn: options.Warn, warned: map[any]bool{}}
	s.inbox.kept = newStore()
	s.inbox.watched = map[*file.Handler]*watchedItems{}
	s.controls.senders = make([]senderState, len(b.Send))
	s.controls.acts = newActs(&b.MetricRules)
	s.acks.delay = b.Period() / 2
	if b.Self.Delay != nil {
		s.acks.delay = seconds(*b.Self.Delay)
	}
	s.options.Hello.Name = b.Name.Fit(options.Hello.Name)
	s.roster.partial = b.LimitedView || b.PlayerCount != nil
	if b.World != nil {
		s.wallsCame = make([]bool, len(b.World.Walls))
	}
	s.figures = make([]protocol.Optional[float64], len(b.Figures))
	s.eval.Set("session", options.SessionID)
	s.eval.Set("kept", s.inbox.kept.values)
	s.eval.Set("playing", false)
	s.eval.Set("alive", false)
	options.LocalBots.add(s.botKey(), s)
	if options.InLobby {
		s.wakeOnceSenders()
	}
	return s
}

// NewMachine returns a machine with the variables that are known before joining.
func NewMachine(b *file.Binding, options *Options) *formula.Machine {
	m := formula.NewMachine(newCoordinates(b.Units), b.Variables)
	m.Random = options.Random
	m.UnassignedIsNil = b.LimitedView
	m.Set("name", b.Name.Fit(options.Hello.Name))
	m.Set("team", options.Hello.Team)
	m.Set("token", options.Hello.Token)
	m.Set("room", options.Hello.Room)
	m.Set("index", float64(options.Index))
	m.Set("login", options.Login)
	m.Set("pi", math.Pi)
	return m
}

func (s *Session) botKey() botKey { return botKey{s.options.Room, s.id} }

// Leave ends the session's pairing.
func (s *Session) Leave(now time.Time) { s.options.LocalBots.remove(s.botKey(), s, now) }

// SetState gives the root of the room's state, after each patch.
func (s *Session) SetState(root tree.Object) {
	s.silence = silence{}
	s.state = root
	s.eval.Set("state", root)
}

// State returns what [Session.SetState] last gave, or nil.
func (s *Session) State() tree.Object { return s.state }

// SetPing gives the time of a round trip to the server.
func (s *Session) SetPing(roundTrip time.Duration) { s.acks.roundTrip = roundTrip }

// begin starts the work of a tick, a message or a round of inputs.
func (s *Session) begin(now time.Time) {
	s.eval.Allow(maxItemsVisited)
	s.now = now
	s.eval.SetNumber("now", float64(now.UnixMilli()))
}

// Perceive returns what the bot is told in a tick: perhaps a Welcome and a
// Roster, then a Perception; or nothing, while the state lacks what a Welcome
// needs. The slice and the Perception last until the next call, or [Session.Release].
// An error is a mistake in the binding. After nothing, call [Session.Inputs].
func (s *Session) Perceive(tick int64, now time.Time) ([]protocol.Message, error) {
	s.prefetch()
	if s.began.IsZero() {
		s.began = now
	}
	if s.workspace == nil {
		s.workspace = workspaces.Get().(*workspace)
	}
	s.messages = s.messages[:0]
	s.begin(now)
	s.inbox.kept.dropExpired(now)
	if !s.welcomed {
		s.wakeOnceSenders()
	}
	world, ready := s.measureWorld(now)
	if !ready || !s.identify(now) {
		return nil, s.eval.err
	}
	wasPlaying := s.playing
	s.playing = s.eval.truth(s.binding.Playing, true)
	s.eval.Set("playing", s.playing)
	s.readScene()
	if !s.expectBody(now) {
		return nil, s.eval.err
	}
	if !s.welcomed || world != s.world {
		s.messages = append(s.messages, s.welcome(world))
		s.welcomed = true
		s.world = world
		s.roster.sent = nil
		wasPlaying = false
	}
	if roster := s.changedRoster(); roster != nil {
		s.messages = append(s.messages, roster)
	}
	if s.playing != wasPlaying || s.scene.self.Alive() != s.previous.self.Alive() {
		s.controls.repeatHeld()
	}
	s.fillPerception(tick, now, wasPlaying && s.playing)
	s.reportFigures()
	s.countSilence(now)
	s.messages = append(s.messages, &s.perception)
	return s.messages, s.eval.err
}

// prefetch asks for the memory that a tick and its inputs are sure to use.
func (s *Session) prefetch() {
	for i := range s.scene.bodies[:min(len(s.scene.bodies), usualBodies)] {
		prefetch.Value(&s.scene.bodies[i])
	}
	prefetch.Value(s.eval.Machine)
	prefetch.Value(s.coordinates)
	prefetch.Slice(s.roster.read)
	prefetch.Slice(s.roster.next)
	prefetch.Slice(s.controls.senders)
	prefetch.Slice(s.controls.abilities)
	prefetch.Slice(s.acks.inFlight)
}

// Release lets other sessions use the memory of the last Perception. It may run
// beside any method but [Session.Perceive].
func (s *Session) Release() {
	if s.workspace != nil {
		clear(s.messages)
		workspaces.Put(s.workspace)
		s.workspace = nil
	}
}

// Welcomed reports whether the bot has been given a world.
func (s *Session) Welcomed() bool { return s.welcomed }

// Rejoining reports whether the last perception was the one after which the bot leaves and joins again.
func (s *Session) Rejoining() bool { return s.rejoining }

// identify finds the bot's own id, and reports whether there is one yet.
func (s *Session) identify(now time.Time) bool {
	f := s.binding.Self.ID
	if f == nil {
		return true
	}
	id := s.player(f)
	if id == 0 {
		s.giveUpAfterWait(f, "the bot's id", now)
		return s.welcomed
	}
	if id != s.id {
		s.Leave(now)
		s.id = id
		s.roster.own = protocol.Player{}
		s.welcomed = false
		s.options.LocalBots.add(s.botKey(), s)
	}
	return true
}

func (s *Session) giveUpAfterWait(f file.Expr, what string, now time.Time) {
	if !s.welcomed && now.Sub(s.began) > worldWait {
		s.eval.fail(f, f.Errorf("%s is still not known after %v", what, worldWait))
	}
}

// expectBody reports whether to go on: the bot has a body, or has waited for one.
func (s *Session) expectBody(now time.Time) bool {
	if s.scene.hasBody || len(s.binding.Players) == 0 {
		s.eval.warned[s] = true
		return true
	}
	if now.Sub(s.began) > worldWait && !s.eval.warned[s] {
		var ids []string
		for i := range min(s.scene.players, 8) {
			ids = append(ids, textfile.Quote(s.scene.bodies[i].key.String()))
		}
		s.eval.warnOnce(s, s.binding.Players[0].Traits.Source.From.Errorf(
			`no player has had the bot's id for %v; its session is %q and the ids are [%s]; check "id" here and under "self"`,
			worldWait, s.options.SessionID, strings.Join(ids, ", ")))
	}
	return s.welcomed || now.Sub(s.began) >= bodyWait
}

func (s *Session) fillPerception(tick int64, now time.Time, midRound bool) {
	p := &s.perception
	p.Tick = tick
	p.Phase = protocol.PhaseWait
	s.rejoining = s.binding.Rejoin != nil && s.eval.truth(s.binding.Rejoin.When, false)
	if s.playing && !s.rejoining {
		p.Phase = protocol.PhasePlay
	}
	p.Self.CopyFrom(&s.scene.self.Entity)
	p.Self.Items = p.Self.Items[:0]
	p.Self.Loaded = p.Self.Loaded[:0]
	s.fillCooldowns(&p.Self, now)
	var applied protocol.Optional[float64]
	if s.scene.hasBody {
		p.Self.Items = s.eval.quantities(p.Self.Items, s.binding.Self.Items)
		p.Self.Loaded = s.eval.quantities(p.Self.Loaded, s.binding.Self.Loaded)
		applied = s.eval.number(s.binding.Self.Ack)
	}
	p.Ack = s.acks.advance(applied, now)

	p.Seen = p.Seen[:0]
	for i := range s.scene.bodies {
		if body := &s.scene.bodies[i]; body.ID != s.id {
			p.Seen = extend(p.Seen)
			p.Seen[len(p.Seen)-1].CopyFrom(&body.Entity)
		}
	}
	s.readAdded()
	p.Events = s.takeEvents(p.Events[:0])
	if midRound {
		p.Events = s.inferEvents(p.Events)
	}
	p.Events = p.Events[:min(len(p.Events), maxEntries)]
	s.dropOversizedData(p)
}

// extend lengthens list by one, keeping the memory of what was there before.
func extend[T any](list []T) []T {
	if len(list) < cap(list) {
		return list[:len(list)+1]
	}
	var zero T
	return append(list, zero)
}
