package main

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/internal/tools/match"
	"github.com/squadmate/squadmate/protocol"
)

const (
	fewInView, crowdFactor = 10, 10
	fieldSide              = 96 // metres
)

func crowdGrowth(s settings) (section, error) {
	soldier, err := stockPlayer("soldier")
	if err != nil {
		return section{}, err
	}
	ticks := s.workSize(1200, 60)
	few, fewErr := recordCrowd(soldier, fewInView, ticks)
	many, manyErr := recordCrowd(soldier, fewInView*crowdFactor, ticks)
	if err := errors.Join(fewErr, manyErr); err != nil {
		return section{}, err
	}
	spent := timeJobs(s, func() { fewErr = errors.Join(fewErr, few.replay()) }, func() { manyErr = errors.Join(manyErr, many.replay()) })
	growth := ratio(spent[1], spent[0])
	r := row{
		work: fmt.Sprintf("A tick with %d entities in view", fewInView*crowdFactor), ours: duration(spent[1] / time.Duration(ticks)),
		peer: fmt.Sprintf("with %d", fewInView), theirs: duration(spent[0] / time.Duration(ticks)), result: times(growth) + " the cost",
	}
	return section{
		rows: []row{r.withTarget("at most "+times(crowdFactor), growth <= crowdFactor)},
		notes: []string{"Entities in view: a soldier fights in the open with running players before it, half of them enemies. " +
			"Decoding and thinking are timed. The socket is left out, since its fixed cost would flatter the ratio."},
	}, errors.Join(fewErr, manyErr)
}

// crowdRecording is what one bot was sent, and what it answered.
type crowdRecording struct {
	player   match.Player
	welcome  *protocol.Welcome
	frames   [][]byte
	commands []protocol.Command
}

// recordCrowd lets a bot walk and turn as it likes, and keeps a crowd in its view.
func recordCrowd(player match.Player, inView, ticks int) (*crowdRecording, error) {
	rules := arena.Rules()
	field := navtest.Draw(fieldSide, fieldSide, 1, func(int, int) bool { return false })
	f := &crowdRecording{player: player, welcome: &protocol.Welcome{
		Version: protocol.Version, ID: 1, Team: arena.Blue, TickRate: arena.TickRate, Rules: rules,
		Map: protocol.WorldMap{Width: fieldSide, Height: fieldSide, Cell: 1, Terrain: field},
	}}
	mind := player.NewMind(1, func(brain.Note) {}).(*brain.Mind)
	batch := protocol.Batch{Welcome: f.welcome}
	shots, sighted := 0, 0
	p := &batch.Perception
	p.Self.Entity = runner(1, arena.Blue, grid.Vec{X: fieldSide / 2, Y: fieldSide / 2}, 0)
	p.Seen = make([]protocol.Entity, inView)
	var encoder protocol.Encoder
	for range ticks {
		p.Tick, p.Ack = p.Tick+1, p.Tick
		placeCrowd(p)
		frame, err := encoder.Append(nil, protocol.MessagePack, p)
		if err != nil {
			return nil, err
		}
		command := mind.Think(&batch)
		f.frames = append(f.frames, frame)
		f.commands = append(f.commands, command)
		batch.Welcome = nil
		if command.Act.Do == protocol.DoAttack {
			shots++
		}
		for _, m := range mind.Bot().World().Memories() {
			if m.Visible {
				sighted++
			}
		}
		if next := p.Self.Pos.Add(command.Move.Limit(1).Scale(rules.Speed / arena.TickRate)); field.Fits(next, crowdDepth) {
			p.Self.Pos = next
		}
		facing := &p.Self.Facing.Value
		*facing = grid.TurnTowards(*facing, command.Face.Or(*facing), rules.TurnRate/arena.TickRate)
	}
	if seen := float64(sighted) / float64(ticks); shots == 0 || seen < 0.9*float64(inView) {
		return nil, fmt.Errorf("the %s saw %.1f of %d entities and fired %d shots, which is no fight in a crowd", player.Name, seen, inView, shots)
	}
	return f, nil
}

// The crowd runs in circles of 1 m, whose centres are 8 to 14 m to the east.
const crowdNear, crowdFar, circleRadius, crowdDepth = 8, 14, 1, crowdFar + circleRadius

func placeCrowd(p *protocol.Perception) {
	const goldenAngle, spread, radiansPerTick = 2.399963, 0.15, 0.2
	bearings := [2]float64{0.3, -0.3} // the friends keep out of the line of fire
	for i := range p.Seen {
		bearing := bearings[i%2] + spread*math.Sin(goldenAngle*float64(i))
		distance := crowdNear + (crowdFar-crowdNear)*(float64(i)+0.5)/float64(len(p.Seen))
		phase := float64(i) + radiansPerTick*float64(p.Tick)
		pos := p.Self.Pos.Add(grid.Heading(bearing).Scale(distance)).Add(grid.Heading(phase).Scale(circleRadius))
		p.Seen[i] = runner(protocol.ID(i+2), arena.Teams[i%2], pos, math.Remainder(phase+math.Pi/2, 2*math.Pi))
	}
}

func runner(id protocol.ID, team string, pos grid.Vec, facing float64) protocol.Entity {
	return protocol.Entity{
		ID: id, Kind: protocol.KindPlayer, Team: team, Pos: pos,
		Facing: protocol.Some(facing), HP: protocol.Some(100.0), MaxHP: 100,
	}
}

// replay decodes the frames for a new mind, which must move as the first did.
func (f *crowdRecording) replay() error {
	mind := f.player.NewMind(1, func(brain.Note) {})
	batch := protocol.Batch{Welcome: f.welcome}
	var decoder protocol.Decoder
	for i, frame := range f.frames {
		message, err := decoder.FromServer(protocol.MessagePack, frame)
		if err != nil {
			return err
		}
		batch.Perception = *message.(*protocol.Perception)
		if got, want := mind.Think(&batch), f.commands[i]; got.Move != want.Move || got.Face != want.Face {
			return fmt.Errorf("in tick %d the replay answers %+v, and the first run %+v", i+1, got, want)
		}
		batch.Welcome = nil
	}
	return nil
}
