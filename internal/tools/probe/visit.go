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

const answerInKind = "answer in the codec of the hello: MessagePack in binary frames, JSON in text frames"

// errReported ends a visit at a fault that is already in the report.
var errReported = errors.New("the server broke the protocol")

// moment is a perception and when it came.
type moment struct {
	*protocol.Perception
	at time.Time
}

// visit is one connection. It checks each message as it arrives.
type visit struct {
	link   *link
	report *Report

	welcome      *protocol.Welcome
	terrain      *grid.Map // with the changes so far; nil without rows
	roster       *protocol.Roster
	first, now   moment // of the present world
	perceptions  int
	answered     map[int64]bool // the ticks of the commands sent, in any world
	lastAnswered int64
	wrongCodec   bool
	falseAck     bool
	rays         struct{ tried, wrong int }
}

func (v *visit) awaitWelcome(ctx context.Context) error {
	impatient := time.After(welcomeTimeout)
	for v.welcome == nil {
		if err := v.take(v.link.next(ctx, impatient)); err != nil {
			return err
		}
	}
	return nil
}

// perceive waits for the next perception, and makes it v.now.
func (v *visit) perceive(ctx context.Context, impatient <-chan time.Time) error {
	for before := v.perceptions; v.perceptions == before; {
		if err := v.take(v.link.next(ctx, impatient)); err != nil {
			return err
		}
	}
	return nil
}

// answer sends command for v.now and waits for the next perception.
func (v *visit) answer(ctx context.Context, command protocol.Command) error {
	command.Tick = v.now.Tick
	v.answered[command.Tick], v.lastAnswered = true, command.Tick
	_ = v.link.send(&command) // if the connection is lost, the reader knows why
	return v.perceive(ctx, nil)
}

func (v *visit) take(a arrival) error {
	for _, key := range a.misspelt {
		v.report.fault(Messages, fmt.Sprintf("rename it to %s", key[1]), "the key %q is ignored", key[0])
	}
	if a.err != nil || a.message == nil {
		return a.err
	}
	if a.codec != v.link.codec {
		v.wrongCodec = true
		v.report.fault(Codecs, answerInKind, "a hello in %v is answered in %v", v.link.codec, a.codec)
	}
	if welcome, ok := a.message.(*protocol.Welcome); ok {
		return v.takeWelcome(welcome)
	}
	if v.welcome == nil {
		return v.stop(Joining, "send nothing to a client before its welcome", "the first message is not a welcome")
	}
	if roster, ok := a.message.(*protocol.Roster); ok {
		v.roster = roster
		return nil
	}
	return v.takePerception(moment{a.message.(*protocol.Perception), a.at})
}

func (v *visit) stop(topic Topic, fix, format string, args ...any) error {
	v.report.fault(topic, fix, format, args...)
	return errReported
}

func (v *visit) takeWelcome(welcome *protocol.Welcome) error {
	switch {
	case welcome.Version != protocol.Version:
		return v.stop(Joining, "send version 1", "welcome.version is %d", welcome.Version)
	case welcome.ID == 0:
		return v.stop(Joining, "count ids from 1", "welcome.id is 0, which means nobody")
	}
	v.welcome, v.terrain, v.first = welcome, nil, moment{}
	if welcome.Map.Terrain != nil {
		v.terrain = welcome.Map.Terrain.Fork()
	}
	v.checkKinds(welcome.Map.Landmarks)
	return nil
}

func (v *visit) takePerception(m moment) error {
	if v.first.Perception == nil {
		v.first = m
	} else if m.Tick <= v.now.Tick {
		return v.stop(Ticks, "add one to tick at every step; to start again from 0, send a new welcome first",
			"tick went from %d to %d; it must rise", v.now.Tick, m.Tick)
	}
	v.now = m
	v.perceptions++
	switch {
	case m.Self.ID == 0:
		return v.stop(Messages, "put the bot's own body in self", "perception.self is missing")
	case m.Self.ID != v.welcome.ID:
		v.report.fault(Messages, "use one id in both", "self.id is %d, but welcome.id is %d", m.Self.ID, v.welcome.ID)
	}
	if m.Ack != 0 && !v.answered[m.Ack] {
		v.falseAck = true
		v.report.fault(Ack, "copy ack from the tick key of the last command applied, and send 0 before the first",
			"ack is %d at tick %d, but no command had that tick", m.Ack, m.Tick)
	}
	v.checkKinds(m.Seen)
	v.checkEvents(m.Events)
	if m.Self.Alive() {
		v.checkPlace(m.Self.Pos)
		v.checkRays(m.Self.Pos, m.Rays)
	}
	return nil
}

var (
	knownKinds  = protocol.Kinds()
	knownEvents = []protocol.EventType{
		protocol.EventHit, protocol.EventSound, protocol.EventDied, protocol.EventCells, protocol.EventSaid, protocol.EventOrder,
	}
)

func isStray[T ~string](word T, known []T) bool {
	return !slices.Contains(known, word) && !strings.HasPrefix(string(word), "x-")
}

func (v *visit) checkKinds(entities []protocol.Entity) {
	for i := range entities {
		if kind := entities[i].Kind; isStray(kind, knownKinds) {
			v.report.warn(Messages, fmt.Sprintf("use one of %v, or start your own with x-", knownKinds), "bots pass over entities of the kind %q", kind)
		}
	}
}

func (v *visit) checkEvents(events []protocol.Event) {
	for i := range events {
		if kind := events[i].Type; isStray(kind, knownEvents) {
			v.report.warn(Messages, fmt.Sprintf("use one of %v, or start your own with x-", knownEvents), "bots pass over events of the type %q", kind)
		}
		for _, change := range events[i].Changes {
			if v.terrain != nil {
				v.terrain.Set(change.Cell, change.Terrain)
			}
		}
	}
}

func (v *visit) checkPlace(pos grid.Vec) {
	const fix = "send positions in metres from the map's top left corner, with y down; map.cell is a cell's side in the same unit"
	world := v.welcome.Map
	width, height := float64(world.Width)*world.Cell, float64(world.Height)*world.Cell
	if pos.X < 0 || pos.Y < 0 || pos.X > width || pos.Y > height {
		v.report.fault(Units, fix, "the body is at [%.4g, %.4g], outside the map of %g by %g m", pos.X, pos.Y, width, height)
	} else if v.terrain != nil && v.terrain.At(v.terrain.CellAt(pos)).StopsBodies() {
		v.report.fault(Units, fix, "the body is at [%.4g, %.4g], inside a wall of map.rows", pos.X, pos.Y)
	}
}

// checkRays counts the readings that the map contradicts. A few may graze a corner.
func (v *visit) checkRays(from grid.Vec, rays []protocol.Ray) {
	if v.terrain == nil {
		return
	}
	slack := v.terrain.CellSize() / 4
	for _, ray := range rays {
		beyond := from.Add(grid.Heading(ray.Angle).Scale(ray.Distance + slack))
		distance, hit := v.terrain.Cast(from, beyond, grid.Terrain.StopsBodies)
		v.rays.tried++
		if ray.Hit != 0 && hit == 0 || hit != 0 && distance < ray.Distance-slack {
			v.rays.wrong++
		}
	}
}
