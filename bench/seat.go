package main

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/protocol"
)

// seat is a mind and what it is sent, with no game: its body stays where it is.
type seat struct {
	mind  *brain.Mind
	batch protocol.Batch
}

func welcomeTo(terrain *grid.Map) *protocol.Welcome {
	return &protocol.Welcome{
		Version: protocol.Version, ID: 1, Team: arena.Blue, TickRate: arena.TickRate, Rules: arena.Rules(),
		Map: protocol.WorldMap{Width: terrain.Width(), Height: terrain.Height(), Cell: terrain.CellSize(), Terrain: terrain},
	}
}

func newSeat(brainName string, welcome *protocol.Welcome, pos grid.Vec) (*seat, error) {
	player, err := stockPlayer(brainName)
	if err != nil {
		return nil, err
	}
	s := &seat{mind: player.NewMind(1, func(brain.Note) {}).(*brain.Mind)}
	s.batch.Welcome = welcome
	s.batch.Perception.Self.Entity = runner(welcome.ID, welcome.Team, pos, 0)
	return s, nil
}

// think plays the next tick.
func (s *seat) think(events ...protocol.Event) protocol.Command {
	p := &s.batch.Perception
	p.Ack = p.Tick
	p.Tick++
	p.Events = events
	command := s.mind.Think(&s.batch)
	s.batch.Welcome, s.batch.Roster = nil, nil
	return command
}

func goTo(pos grid.Vec) protocol.Event {
	return protocol.Event{Type: protocol.EventOrder, Order: protocol.OrderGoto, Pos: protocol.Some(pos)}
}
