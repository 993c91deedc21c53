package live

import (
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/binding/engine"
	"github.com/squadmate/squadmate/internal/formula/tree"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// closeReasonTimeout is how long, after a failed send, the reader may take to find out why.
const closeReasonTimeout = time.Second

// Conn is one bot's connection, with the methods of the client package's Conn,
// Meter and Pinger. Its reader keeps the state current and answers pings, and
// its writer sends inputs at the game's pace. Receive makes the ticks.
type Conn struct {
	game     *Game
	wire     transport.Conn
	info     transport.Info
	token    string
	listener Listener

	mu       sync.Mutex // guards the transport's state and the next three
	session  *engine.Session
	pacer    pacer
	hasState bool

	tickDue   chan struct{}
	inputsDue chan struct{}
	timer     *time.Timer        // Receive's
	waiting   []protocol.Message // Receive's

	failure   sync.Once
	failed    chan struct{}
	err       error // set before failed is closed
	readEnded chan struct{}
	workers   sync.WaitGroup
	closing   sync.Once
}

func newConn(g *Game, wire transport.Conn, hello protocol.Hello, listener Listener) *Conn {
	info := wire.Info()
	c := &Conn{
		game: g, wire: wire, info: info, token: hello.Token, listener: listener,
		pacer: pacer{period: g.binding.Period()}, hasState: info.State == nil,
		tickDue: make(chan struct{}, 1), inputsDue: make(chan struct{}, 1), timer: time.NewTimer(0),
		failed: make(chan struct{}), readEnded: make(chan struct{}),
	}
	c.session = engine.NewSession(g.binding, engine.Options{
		Hello: hello, Room: info.Room, SessionID: info.Session, LocalBots: &g.localBots, Lenient: listener.Lenient, Warn: c.warn,
	})
	return c
}

func (c *Conn) warn(err error) { c.listener.Warning(transport.Redact(err.Error(), c.token)) }

func (c *Conn) start() {
	c.workers.Go(func() {
		defer close(c.readEnded)
		c.failWhenDone(c.read)
	})
	c.workers.Go(func() { c.failWhenDone(c.write) })
}

// failWhenDone ends the connection, and not the process, however work ends.
func (c *Conn) failWhenDone(work func() error) {
	defer func() {
		if cause := recover(); cause != nil {
			_ = c.fail(fmt.Errorf("the connection panicked: %v", cause))
		}
	}()
	_ = c.fail(work())
}

// fail records err if it is the first, and returns the first.
func (c *Conn) fail(err error) error {
	c.failure.Do(func() {
		c.err = err
		close(c.failed)
	})
	return c.err
}

func signal(waiter chan<- struct{}) {
	select {
	case waiter <- struct{}{}:
	default:
	}
}

func (c *Conn) read() error {
	for {
		err := c.wire.Next()
		if err == nil {
			err = c.decode()
		}
		if err != nil {
			return c.game.explain(err, c.token)
		}
	}
}

func (c *Conn) decode() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.wire.Decode(receiver{c})
}

// receiver is the connection's [transport.Receiver]. It is called with mu held.
type receiver struct{ *Conn }

func (r receiver) State(root tree.Object) {
	r.session.SetState(root)
	r.hasState = true
	if r.pacer.patched(time.Now()) {
		signal(r.tickDue)
	}
}

func (r receiver) Wants(messageType any) (fields []string, wanted bool) {
	return nil, r.listener.Message != nil || r.game.binding.Handles(messageType)
}

func (r receiver) Message(message transport.Message) {
	if r.listener.Message != nil {
		r.listener.Message(false, message)
	}
	r.session.Receive(message, time.Now())
}

func (r receiver) Unreadable(messageType any, why error) { r.session.Unreadable(messageType, why) }

func (c *Conn) write() error {
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	for {
		select {
		case <-c.failed:
			return nil
		case <-c.inputsDue:
		case <-timer.C:
		}
		inputs, next, err := c.dueInputs()
		if err != nil {
			return finalRefusal(err, c.token)
		}
		timer.Stop()
		if !next.IsZero() {
			timer.Reset(time.Until(next))
		}
		for _, input := range inputs {
			if err := c.sendInput(input); err != nil {
				return err
			}
		}
	}
}

func (c *Conn) dueInputs() ([]transport.Message, time.Time, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	inputs, next, err := c.session.Inputs(time.Now())
	if c.listener.Message != nil {
		for _, input := range inputs {
			c.listener.Message(true, input)
		}
	}
	return inputs, next, err
}

func (c *Conn) sendInput(input transport.Message) error {
	err := c.wire.Send(input)
	if err != nil {
		select {
		case <-c.failed:
		case <-time.After(closeReasonTimeout):
		}
	}
	return err
}

// Receive waits for the next tick, unless the last one left messages.
func (c *Conn) Receive() (protocol.Message, error) {
	for len(c.waiting) == 0 {
		select {
		case <-c.failed:
			return nil, c.err
		case <-c.tickDue:
		case <-c.timer.C:
		}
		if err := c.tick(); err != nil {
			return nil, c.fail(finalRefusal(err, c.token))
		}
	}
	message := c.waiting[0]
	c.waiting = c.waiting[1:]
	if welcome, ok := message.(*protocol.Welcome); ok {
		welcome.Resume = c.info.Resume
	}
	return message, nil
}

func (c *Conn) tick() (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if !c.hasState {
		return nil
	}
	if !now.Before(c.pacer.opens()) {
		c.session.SetPing(c.info.Socket.PingTime())
		c.waiting, err = c.session.Perceive(c.pacer.advance(now), now)
		if len(c.waiting) == 0 {
			signal(c.inputsDue)
		}
	}
	c.timer.Reset(c.pacer.closes().Sub(now))
	return err
}

// Send never waits for the network.
func (c *Conn) Send(command *protocol.Command) error {
	select {
	case <-c.failed:
		return c.err
	default:
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.session.Command(command, time.Now())
	signal(c.inputsDue)
	return nil
}

// Close gives up the bot's place, unless the connection failed and may be resumed.
func (c *Conn) Close() error {
	c.closing.Do(func() {
		err := c.fail(net.ErrClosed)
		refusal, refused := errors.AsType[*protocol.Error](err)
		if errors.Is(err, net.ErrClosed) || refused && refusal.Final() {
			c.wire.Leave(c.readEnded)
		} else {
			c.wire.Drop()
		}
		c.workers.Wait()
		c.WithSession(func(s *engine.Session) { s.Leave(time.Now()) })
	})
	return nil
}

// WithSession calls use while nothing changes the session or the game's state.
func (c *Conn) WithSession(use func(*engine.Session)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	use(c.session)
}

// Info says where the bot has joined.
func (c *Conn) Info() transport.Info { return c.info }

// Traffic counts the socket's bytes, and not those of any HTTP request before it.
func (c *Conn) Traffic() (received, sent int64) { return c.info.Socket.Traffic() }

// PingTime stands for the latency of a game that has no ack.
func (c *Conn) PingTime() (latest time.Duration, noAck bool) {
	return c.info.Socket.PingTime(), !c.game.binding.HasAck()
}
