package client

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// WithMap gives terrain to the bots of a game that sends none. Origin is where
// the terrain's top left corner lies in the game; the mind gets every position
// relative to that corner. A world that comes with its own rows is passed on as
// it is. Terrain must not change afterwards.
func WithMap(game Game, terrain *grid.Map, origin grid.Vec) Game {
	return &mappedGame{game: game, terrain: grid.Intern(terrain), origin: origin}
}

type mappedGame struct {
	game    Game
	terrain *grid.Map
	origin  grid.Vec
}

func (g *mappedGame) Join(ctx context.Context, hello protocol.Hello) (Conn, error) {
	conn, err := g.game.Join(ctx, hello)
	if err != nil {
		return nil, err
	}
	return &mappedConn{Conn: conn, terrain: g.terrain, origin: g.origin}, nil
}

type mappedConn struct {
	Conn
	terrain *grid.Map
	origin  grid.Vec
	inUse   atomic.Bool // the present world came without rows

	gameCell   float64 // metres; the game's cells need not be the terrain's
	perception protocol.Perception
	command    protocol.Command
}

func (c *mappedConn) Receive() (protocol.Message, error) {
	message, err := c.Conn.Receive()
	if err != nil {
		return nil, err
	}
	switch m := message.(type) {
	case *protocol.Welcome:
		c.inUse.Store(m.Map.Terrain == nil)
		if m.Map.Terrain == nil {
			return c.mapWelcome(*m), nil
		}
	case *protocol.Perception:
		if c.inUse.Load() {
			return c.mapPerception(m), nil
		}
	}
	return message, nil
}

func (c *mappedConn) mapWelcome(welcome protocol.Welcome) *protocol.Welcome {
	c.gameCell = cmp.Or(welcome.Map.Cell, 1)
	welcome.Map = protocol.WorldMap{
		Width: c.terrain.Width(), Height: c.terrain.Height(), Cell: c.terrain.CellSize(),
		Terrain: c.terrain, Landmarks: slices.Clone(welcome.Map.Landmarks),
	}
	c.shift(welcome.Map.Landmarks)
	return &welcome
}

// mapPerception shifts a copy: an adapter may rely on its own staying as it was.
func (c *mappedConn) mapPerception(original *protocol.Perception) *protocol.Perception {
	p := &c.perception
	p.CopyFrom(original)
	if p.Self.ID != 0 {
		p.Self.Pos = p.Self.Pos.Sub(c.origin)
	}
	c.shift(p.Seen)
	for i := range p.Events {
		event := &p.Events[i]
		if event.Pos.Present {
			event.Pos.Value = event.Pos.Value.Sub(c.origin)
		}
		for j := range event.Changes {
			cell := &event.Changes[j].Cell
			centre := grid.Vec{X: float64(cell.X) + 0.5, Y: float64(cell.Y) + 0.5}.Scale(c.gameCell)
			*cell = c.terrain.CellAt(centre.Sub(c.origin))
		}
	}
	return p
}

func (c *mappedConn) shift(entities []protocol.Entity) {
	for i := range entities {
		entity := &entities[i]
		entity.Pos = entity.Pos.Sub(c.origin)
		if entity.Home.Present {
			entity.Home.Value = entity.Home.Value.Sub(c.origin)
		}
	}
}

func (c *mappedConn) Send(command *protocol.Command) error {
	if !command.Act.Pos.Present || !c.inUse.Load() {
		return c.Conn.Send(command)
	}
	c.command = *command
	c.command.Act.Pos.Value = command.Act.Pos.Value.Add(c.origin)
	return c.Conn.Send(&c.command)
}

func (c *mappedConn) Traffic() (received, sent int64) {
	if meter, ok := c.Conn.(Meter); ok {
		return meter.Traffic()
	}
	return 0, 0
}

func (c *mappedConn) PingTime() (latest time.Duration, noAck bool) { return pingTimeOf(c.Conn) }
