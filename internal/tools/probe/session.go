package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const sameCodecFix = "answer in the codec of the hello: MessagePack in binary frames, JSON in text frames"

// errReported ends a session at a fault that is already in the report.
var errReported = errors.New("the server broke the protocol")

// session is the play on one connection. It checks each message as it arrives.
type session struct {
	conn          *connection
	report        *Report
	allowMoreTime func() // raises the session's time limit to longPlayTimeout

	welcome       *protocol.Welcome
	terrain       *grid.Map // with the changes so far; nil without rows
	roster        *protocol.Roster
	first, now    snapshot // of the present world
	perceptions   int
	answered      map[int64]bool // the ticks of the commands sent, in any world
	lastAnswered  int64
	wrongCodec    bool
	wrongAck      bool
	lastMove      grid.Vec
	interruptions int // perceptions in which the body could not act, and new worlds
	fastFall      fastFall
	objectives    []sighting      // of the present world
	signal        *protocol.Event // see noteSignal
	rays          struct{ tried, wrong int }
}

func (s *session) awaitWelcome(ctx context.Context) error {
	timeout := time.After(welcomeTimeout)
	for s.welcome == nil {
		if err := s.take(s.conn.next(ctx, timeout)); err != nil {
			return err
		}
	}
	return nil
}

// perceive waits for the next perception, and makes it s.now.
func (s *session) perceive(ctx context.Context, timeout <-chan time.Time) error {
	for before := s.perceptions; s.perceptions == before; {
		if err := s.take(s.conn.next(ctx, timeout)); err != nil {
			return err
		}
	}
	return nil
}

// answer sends command for s.now and waits for the next perception.
func (s *session) answer(ctx context.Context, command protocol.Command) error {
	command.Tick = s.now.Tick
	s.answered[command.Tick] = true
	s.lastAnswered = command.Tick
	s.lastMove = command.Move
	_ = s.conn.send(&command) // if the connection is lost, the reader knows why
	return s.perceive(ctx, nil)
}

func (s *session) take(f frame) error {
	for _, key := range f.misspelt {
		s.report.fault(Messages, fmt.Sprintf("rename it to %s", key[1]), "the key %q is ignored", key[0])
	}
	if f.err != nil || f.message == nil {
		return f.err
	}
	if f.codec != s.conn.codec {
		s.wrongCodec = true
		s.report.fault(Codecs, sameCodecFix, "a hello in %v is answered in %v", s.conn.codec, f.codec)
	}
	if welcome, ok := f.message.(*protocol.Welcome); ok {
		return s.takeWelcome(welcome)
	}
	if s.welcome == nil {
		return s.stop(Joining, "send nothing to a client before its welcome", "the first message is not a welcome")
	}
	if roster, ok := f.message.(*protocol.Roster); ok {
		s.roster = roster
		return nil
	}
	return s.takePerception(snapshot{f.message.(*protocol.Perception), f.at})
}

func (s *session) stop(topic Topic, fix, format string, args ...any) error {
	s.report.fault(topic, fix, format, args...)
	return errReported
}

func (s *session) takeWelcome(welcome *protocol.Welcome) error {
	switch {
	case welcome.Version != protocol.Version:
		return s.stop(Joining, "send version 1", "welcome.version is %d", welcome.Version)
	case welcome.ID == 0:
		return s.stop(Joining, "count ids from 1", "welcome.id is 0, which means nobody")
	}
	s.welcome = welcome
	s.interruptions++
	s.terrain = nil
	s.first = snapshot{}
	s.objectives = nil
	if welcome.Map.Terrain != nil {
		s.terrain = welcome.Map.Terrain.Fork()
	}
	s.checkKinds(welcome.Map.Landmarks)
	return nil
}

func (s *session) takePerception(m snapshot) error {
	before := s.now
	if s.first.Perception == nil {
		s.first, before = m, snapshot{}
	} else if m.Tick <= s.now.Tick {
		return s.stop(Ticks, "add one to tick at every step; to start again from 0, send a new welcome first",
			"tick went from %d to %d; it must rise", s.now.Tick, m.Tick)
	}
	s.now = m
	s.perceptions++
	switch {
	case m.Self.ID == 0:
		return s.stop(Messages, "put the bot's own body in self", "perception.self is missing")
	case m.Self.ID != s.welcome.ID:
		s.report.fault(Messages, "use one id in both", "self.id is %d, but welcome.id is %d", m.Self.ID, s.welcome.ID)
	}
	if m.Ack != 0 && !s.answered[m.Ack] {
		s.wrongAck = true
		s.report.fault(Ack, "copy ack from the tick key of the last command applied, and send 0 before the first",
			"ack is %d at tick %d, but no command had that tick", m.Ack, m.Tick)
	}
	s.checkKinds(m.Seen)
	s.checkEvents(m.Events)
	if before.Perception != nil {
		s.checkEffects(before)
	}
	s.checkObjectives(before)
	if !m.canAct() {
		s.interruptions++
	}
	if m.Self.Alive() {
		s.checkPlace(m.Self.Pos)
		s.checkRays(m.Self.Pos, m.Rays)
	}
	return nil
}

var (
	knownKinds  = protocol.Kinds()
	knownEvents = []protocol.EventType{
		protocol.EventHit, protocol.EventSound, protocol.EventDied, protocol.EventCells, protocol.EventSaid, protocol.EventOrder,
		protocol.EventSignal,
	}
)

func isUnknown[T ~string](word T, known []T) bool {
	return !slices.Contains(known, word) && !strings.HasPrefix(string(word), "x-")
}

func (s *session) checkKinds(entities []protocol.Entity) {
	for i := range entities {
		if kind := entities[i].Kind; isUnknown(kind, knownKinds) {
			s.report.warn(Messages, fmt.Sprintf("use one of %v, or start your own with x-", knownKinds), "bots pass over entities of the kind %q", kind)
		}
	}
}

func (s *session) checkEvents(events []protocol.Event) {
	for i := range events {
		if kind := events[i].Type; isUnknown(kind, knownEvents) {
			s.report.warn(Messages, fmt.Sprintf("use one of %v, or start your own with x-", knownEvents), "bots pass over events of the type %q", kind)
		}
		if events[i].Type == protocol.EventSignal {
			s.noteSignal(&events[i])
		}
		for _, change := range events[i].Changes {
			if s.terrain != nil {
				s.terrain.Set(change.Cell, change.Terrain)
			}
		}
	}
}

func (s *session) checkPlace(pos grid.Vec) {
	const fix = "send positions in metres from the map's top left corner, with y down; map.cell is a cell's side in the same unit"
	world := s.welcome.Map
	width, height := float64(world.Width)*world.Cell, float64(world.Height)*world.Cell
	if pos.X < 0 || pos.Y < 0 || pos.X > width || pos.Y > height {
		s.report.fault(Units, fix, "the body is at [%.4g, %.4g], outside the map of %g by %g m", pos.X, pos.Y, width, height)
	} else if s.terrain != nil && s.terrain.At(s.terrain.CellAt(pos)).StopsBodies() {
		s.report.fault(Units, fix, "the body is at [%.4g, %.4g], inside a wall of map.rows", pos.X, pos.Y)
	}
}

// checkRays counts the readings that the map contradicts. A few may graze a corner.
func (s *session) checkRays(from grid.Vec, rays []protocol.Ray) {
	if s.terrain == nil {
		return
	}
	tolerance := s.terrain.CellSize() / 4
	for _, ray := range rays {
		beyond := from.Add(grid.Heading(ray.Angle).Scale(ray.Distance + tolerance))
		distance, hit := s.terrain.Cast(from, beyond, grid.Terrain.StopsBodies)
		s.rays.tried++
		if ray.Hit != 0 && hit == 0 || hit != 0 && distance < ray.Distance-tolerance {
			s.rays.wrong++
		}
	}
}
