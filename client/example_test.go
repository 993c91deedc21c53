package client_test

import (
	"context"
	"fmt"
	"log"
	"net"
	"sync"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// corridor is a game in this process that moves on whenever it gets a command,
// and ends when the player has walked three metres.
type corridor struct{ end func() }

func (g corridor) Join(context.Context, protocol.Hello) (client.Conn, error) {
	c := &corridorConn{end: g.end, messages: make(chan protocol.Message, 2), closed: make(chan struct{})}
	c.messages <- &protocol.Welcome{ID: 1, TickRate: 1, Map: protocol.WorldMap{Width: 10, Height: 1}}
	c.tell(1)
	return c, nil
}

type corridorConn struct {
	end      func()
	pos      grid.Vec
	messages chan protocol.Message
	closed   chan struct{}
	closing  sync.Once
}

func (c *corridorConn) tell(tick int64) {
	c.messages <- &protocol.Perception{Tick: tick, Self: protocol.Self{Entity: protocol.Entity{ID: 1, Kind: protocol.KindPlayer, Pos: c.pos}}}
}

func (c *corridorConn) Receive() (protocol.Message, error) {
	select {
	case message := <-c.messages:
		return message, nil
	case <-c.closed:
		return nil, net.ErrClosed
	}
}

func (c *corridorConn) Send(command *protocol.Command) error {
	if c.pos = c.pos.Add(command.Move); c.pos.X < 3 {
		c.tell(command.Tick + 1)
	} else {
		c.end()
	}
	return nil
}

func (c *corridorConn) Close() error {
	c.closing.Do(func() { close(c.closed) })
	return nil
}

// eastward is the simplest of minds. Package brain makes real ones.
type eastward struct{}

func (eastward) Think(batch *protocol.Batch) protocol.Command {
	fmt.Println("tick", batch.Perception.Tick, "at", batch.Perception.Self.Pos.X)
	return protocol.Command{Move: grid.Vec{X: 1}}
}

// A Game of one's own, and a Mind to play it. For a server that speaks the
// protocol, [client.NewNative] is the Game.
func ExampleRun() {
	ctx, cancel := context.WithCancel(context.Background())
	err := client.Run(ctx, client.Options{Game: corridor{end: cancel}, Mind: eastward{}, Hello: protocol.Hello{Name: "Ada"}})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// tick 1 at 0
	// tick 2 at 1
	// tick 3 at 2
}
