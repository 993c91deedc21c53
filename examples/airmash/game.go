package main

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	ioTimeout      = 15 * time.Second // for which the game may be silent, or leave a packet unread; it pings every 5 s
	maxPacketBytes = 1 << 20
	queuedPackets  = 256 // when the queue is full, reading waits
	frameTime      = time.Second / frameRate
)

// game is a client.Game.
type game struct {
	server  squadmate.Server
	terrain *grid.Map // nil if the mountains are unknown
}

func (g game) Join(ctx context.Context, hello protocol.Hello) (client.Conn, error) {
	if hello.Team != "" && hello.Team != blue.String() && hello.Team != red.String() {
		return nil, &protocol.Error{Code: protocol.CodeBadRequest, Message: fmt.Sprintf("BOT_TEAM is %q; Airmash has blue and red", hello.Team)}
	}
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, TLSClientConfig: g.server.TLS}
	socket, response, err := dialer.DialContext(ctx, g.server.URL.String(), g.server.Header)
	if err != nil {
		return nil, err
	}
	_ = response.Body.Close() // it is empty after an upgrade
	socket.SetReadLimit(maxPacketBytes)
	c := &conn{
		socket: socket, terrain: g.terrain, wantedTeam: hello.Team, world: newWorld(),
		packets: make(chan []byte, queuedPackets), closed: make(chan struct{}), frames: time.NewTicker(frameTime),
	}
	go c.read()
	if err := c.write(loginPacket(hello.Name)); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// conn is a client.Conn. The game sends no snapshots, so Receive runs the world
// on a clock of its own, works the keys, and makes a perception every third frame.
type conn struct {
	socket    *websocket.Conn
	packets   chan []byte // closed by read, once readErr is set
	readErr   error
	frames    *time.Ticker
	closed    chan struct{}
	closeOnce sync.Once

	mu    sync.Mutex // for what Send changes
	pilot pilot
	ack   int64

	// Used only by Receive.
	terrain    *grid.Map
	wantedTeam string
	world      *world
	nextFrame  time.Time // when it is due
	sequence   uint32    // of the last key
	perception protocol.Perception
}

func (c *conn) read() {
	defer close(c.packets)
	for {
		_ = c.socket.SetReadDeadline(time.Now().Add(ioTimeout))
		var packet []byte
		if _, packet, c.readErr = c.socket.ReadMessage(); c.readErr != nil {
			return
		}
		select {
		case c.packets <- packet:
		case <-c.closed:
			c.readErr = websocket.ErrCloseSent
			return
		}
	}
}

func (c *conn) write(packet []byte) error {
	_ = c.socket.SetWriteDeadline(time.Now().Add(ioTimeout))
	return c.socket.WriteMessage(websocket.BinaryMessage, packet)
}

func (c *conn) Receive() (protocol.Message, error) {
	for w := c.world; ; {
		if message := c.nextMessage(); message != nil {
			return message, nil
		}
		var err error
		select {
		case packet, open := <-c.packets:
			if !open {
				return nil, c.readErr
			}
			c.keepTime() // so that a late frame does not move on what the packet reports
			err = w.apply(packet)
		case <-c.frames.C:
			c.keepTime()
			c.control()
		}
		if err = errors.Join(err, c.flush()); err != nil {
			return nil, err
		}
	}
}

// nextMessage returns nil if nothing is due.
func (c *conn) nextMessage() protocol.Message {
	w := c.world
	switch {
	case w.self == nil:
		return nil
	case w.newTeam: // a new welcome makes the bot forget its old side
		w.newTeam = false
		w.newRoster = true
		c.perception.Tick = w.frame / framesPerTick
		return w.welcome(c.terrain)
	case w.newRoster:
		w.newRoster = false
		return w.roster()
	case w.frame/framesPerTick == c.perception.Tick:
		return nil
	}
	w.perceive(&c.perception)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.perception.Ack = c.ack
	if c.onWrongTeam() {
		c.perception.Phase = protocol.PhaseWait
	}
	return &c.perception
}

// keepTime plays the frames that are due, but skips all over a second of them.
func (c *conn) keepTime() {
	now := time.Now()
	if c.world.self == nil {
		c.nextFrame = now
		return
	}
	if oldest := now.Add(-time.Second); c.nextFrame.Before(oldest) {
		c.nextFrame = oldest
	}
	for ; !c.nextFrame.After(now); c.nextFrame = c.nextFrame.Add(frameTime) {
		c.world.step()
		if c.world.frame%frameRate == 0 && c.onWrongTeam() {
			c.askToSwitch()
		}
	}
}

func (c *conn) onWrongTeam() bool {
	return c.wantedTeam != "" && c.wantedTeam != c.world.self.team.String()
}

// askToSwitch takes the next step to the other team. Only a spectator may switch,
// and only a ship that has been idle may spectate, so a step can take several tries.
func (c *conn) askToSwitch() {
	request := commandPacket("switch", "")
	if c.world.self.alive() {
		request = commandPacket("spectate", "-3")
	}
	c.world.replies = append(c.world.replies, request)
}

// control sends the keys that have changed. The server ignores those of a dead ship.
func (c *conn) control() {
	w := c.world
	if w.self == nil || !w.self.alive() {
		return
	}
	var wanted keys
	if !c.onWrongTeam() {
		c.mu.Lock()
		wanted = c.pilot.keys(w.self, w.energy)
		c.mu.Unlock()
	}
	for changed := wanted ^ w.held; changed != 0; changed &= changed - 1 {
		bit := bits.TrailingZeros8(uint8(changed))
		c.sequence++
		w.replies = append(w.replies, keyPacket(c.sequence, byte(bit+1), wanted&(1<<bit) != 0))
	}
	w.held = wanted
}

func (c *conn) flush() error {
	for _, packet := range c.world.replies {
		if err := c.write(packet); err != nil {
			return err
		}
	}
	c.world.replies = c.world.replies[:0]
	return nil
}

// Send only stores the command. The next frame acts on it.
func (c *conn) Send(command *protocol.Command) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pilot.follow(command)
	c.ack = command.Tick
	return nil
}

// PingTime makes conn a client.Pinger: the game echoes no input, so Ack is made up.
func (c *conn) PingTime() (latest time.Duration, noAck bool) {
	return time.Duration(c.world.pingMS) * time.Millisecond, true
}

func (c *conn) Close() (err error) {
	c.closeOnce.Do(func() {
		close(c.closed)
		c.frames.Stop()
		goodbye := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")
		_ = c.socket.WriteControl(websocket.CloseMessage, goodbye, time.Now().Add(time.Second)) // the socket may be gone already
		err = c.socket.Close()
	})
	return err
}
