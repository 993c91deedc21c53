package live

import (
	"cmp"
	"context"
	"net"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/binding/engine"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// rejoinTimeout bounds the joining of another room.
const rejoinTimeout = 30 * time.Second

// Conn is one bot's connection, with the methods of the client package's Conn,
// Meter and Pinger. When the binding rejoins or takes a seat, it moves to a new
// socket; the caller sees only a new Welcome.
type Conn struct {
	player  *player
	ctx     context.Context // ends with Close
	cancel  context.CancelFunc
	closing sync.Once

	mu             sync.Mutex
	link           *link
	received, sent int64 // bytes of the links before it
	err            error // that Receive returned
}

func newConn(p *player, first *link) *Conn {
	c := &Conn{player: p, link: first}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c
}

func (c *Conn) current() (*link, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.link, c.err
}

// Receive waits for the next tick, unless the last one left messages.
func (c *Conn) Receive() (protocol.Message, error) {
	for {
		l, err := c.current()
		if err != nil {
			return nil, err
		}
		message, err := l.receive()
		if err == nil {
			return message, nil
		}
		if next, moves := l.successor(); moves && c.ctx.Err() == nil {
			err = c.move(l, next)
		}
		c.mu.Lock()
		c.err = cmp.Or(c.err, err)
		c.mu.Unlock()
	}
}

// move leaves one link and makes the next.
func (c *Conn) move(old *link, next successor) error {
	old.close()
	select {
	case <-c.ctx.Done():
		return net.ErrClosed
	case <-time.After(next.after):
	}
	ctx, cancel := context.WithTimeout(c.ctx, rejoinTimeout)
	defer cancel()
	c.player.hello.Resume = ""
	l, err := c.player.connect(ctx, next.seat)
	if err != nil {
		return err
	}
	l.continueTicks(old)
	received, sent := old.info.Socket.Traffic()
	c.mu.Lock()
	c.link = l
	c.received += received
	c.sent += sent
	c.mu.Unlock()
	if c.ctx.Err() != nil { // Close may have seen only the old link
		l.close()
	}
	return nil
}

// Send passes on at once the inputs that are due. If that fails, Receive says why.
func (c *Conn) Send(command *protocol.Command) error {
	l, err := c.current()
	if err == nil {
		l.command(command)
		l.sendInputs()
	}
	return cmp.Or(err, c.closed())
}

func (c *Conn) closed() error {
	if c.ctx.Err() != nil {
		return net.ErrClosed
	}
	return nil
}

// Close gives up the bot's place, unless the connection failed and may be resumed.
func (c *Conn) Close() error {
	c.closing.Do(func() {
		c.cancel()
		l, _ := c.current()
		l.close()
		c.player.game.accounts.close(c.player.account)
	})
	return nil
}

// WithSession calls use while nothing changes the session or the game's state.
func (c *Conn) WithSession(use func(*engine.Session)) {
	l, _ := c.current()
	l.mu.Lock()
	defer l.mu.Unlock()
	use(l.session)
}

// Secrets lists the token, and the texts that the login returned.
func (c *Conn) Secrets() []string { return c.player.secrets() }

// Info says where the bot is now.
func (c *Conn) Info() transport.Info {
	l, _ := c.current()
	return l.info
}

// Traffic counts the bytes of sockets, and not those of any HTTP request before them.
func (c *Conn) Traffic() (received, sent int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	received, sent = c.link.info.Socket.Traffic()
	return c.received + received, c.sent + sent
}

// PingTime stands for the latency of a game that has no ack.
func (c *Conn) PingTime() (latest time.Duration, noAck bool) {
	l, _ := c.current()
	return l.info.Socket.PingTime(), !c.player.game.binding.HasAck()
}
