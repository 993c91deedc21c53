package colyseus

import (
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/binding"
	"github.com/squadmate/squadmate/internal/transport/colyseus/room"
	"github.com/squadmate/squadmate/protocol"
)

// conn is one bot's connection. Its reader keeps the state current and answers
// pings, and its writer sends inputs at the game's pace. Receive makes the ticks.
type conn struct {
	game  *Game
	room  *room.Room
	token string
	// overhear, if set, gets every message in either direction, with mu held.
	overhear func(outgoing bool, messageType, payload any)

	mu       sync.Mutex // guards the room's state and the next three
	seat     *binding.Seat
	pacer    pacer
	hasState bool

	patched   chan struct{} // a tick is due
	commanded chan struct{}
	timer     *time.Timer        // Receive's
	waiting   []protocol.Message // Receive's

	failure   sync.Once
	failed    chan struct{}
	err       error // set before failed is closed
	readEnded chan struct{}
	workers   sync.WaitGroup
	closing   sync.Once
}

var (
	_ client.Meter  = (*conn)(nil)
	_ client.Pinger = (*conn)(nil)
)

// newConn tells warn of the values that the binding passes over, and if it is
// lenient of the binding's mistakes too.
func newConn(g *Game, r *room.Room, hello protocol.Hello, lenient bool, warn func(problem string)) *conn {
	return &conn{
		game: g, room: r, token: hello.Token, hasState: r.State == nil,
		pacer: pacer{period: g.binding.Period()}, timer: time.NewTimer(0),
		patched: make(chan struct{}, 1), commanded: make(chan struct{}, 1),
		failed: make(chan struct{}), readEnded: make(chan struct{}),
		seat: g.binding.NewSeat(binding.SeatOptions{
			Hello: hello, Room: r.ID, Session: r.Session, Crew: &g.crew, Lenient: lenient,
			Warn: func(err error) { warn(withoutToken(err.Error(), hello.Token)) },
		}),
	}
}

func (c *conn) start() {
	c.workers.Go(func() {
		defer close(c.readEnded)
		c.guard(c.read)
	})
	c.workers.Go(func() { c.guard(c.write) })
}

// guard ends the connection, and not the process, however work ends.
func (c *conn) guard(work func() error) {
	defer func() {
		if cause := recover(); cause != nil {
			_ = c.fail(fmt.Errorf("the connection panicked: %v", cause))
		}
	}()
	_ = c.fail(work())
}

// fail records err if it is the first, and returns the first.
func (c *conn) fail(err error) error {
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

func (c *conn) read() error {
	var lastWords *room.Refusal
	for {
		frame, err := c.room.Read()
		if refusal, ok := errors.AsType[*room.Refusal](err); ok {
			lastWords = refusal
			continue
		}
		if err == nil {
			err = c.take(frame)
		}
		if err != nil {
			return c.game.explainEnd(err, lastWords, c.token)
		}
	}
}

func (c *conn) take(frame room.Frame) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch frame.Code {
	case room.CodeState, room.CodePatch:
		if err := c.room.Apply(frame); err != nil || c.room.State == nil {
			return err
		}
		c.seat.SetState(c.room.State.Root())
		if c.hasState = true; c.pacer.patched(time.Now()) {
			signal(c.patched)
		}
	case room.CodeMessage, room.CodeBytes:
		return c.takeMessage(frame)
	}
	return nil
}

func (c *conn) takeMessage(frame room.Frame) error {
	message, err := frame.Message()
	if err != nil || c.overhear == nil && !c.game.binding.Handles(message.Type) {
		return err
	}
	payload, err := message.Payload()
	if err != nil {
		// Rooms relay what players send, and no player may cost the bots their seats.
		c.seat.Unreadable(message.Type, err)
		return nil
	}
	if c.overhear != nil {
		c.overhear(false, message.Type, payload)
	}
	c.seat.Receive(message.Type, payload, time.Now())
	return nil
}

func (c *conn) write() error {
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	for {
		select {
		case <-c.failed:
			return nil
		case <-c.commanded:
		case <-timer.C:
		}
		inputs, next, err := c.dueInputs()
		if err != nil {
			return mistake(err, c.token)
		}
		if timer.Stop(); !next.IsZero() {
			timer.Reset(time.Until(next))
		}
		for _, input := range inputs {
			if err := c.sendInput(input); err != nil {
				return err
			}
		}
	}
}

func (c *conn) dueInputs() ([]binding.Input, time.Time, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	inputs, next, err := c.seat.Inputs(time.Now())
	for i := 0; c.overhear != nil && i < len(inputs); i++ {
		c.overhear(true, inputs[i].Type, inputs[i].Payload)
	}
	return inputs, next, err
}

func (c *conn) sendInput(input binding.Input) (err error) {
	if input.HasPayload {
		err = c.room.Send(input.Type, input.Payload)
	} else {
		err = c.room.Send(input.Type)
	}
	if err != nil { // the reader may yet find out why
		select {
		case <-c.failed:
		case <-time.After(time.Second):
		}
	}
	return err
}

// Receive waits for the next tick, unless the last one left messages.
func (c *conn) Receive() (protocol.Message, error) {
	for len(c.waiting) == 0 {
		select {
		case <-c.failed:
			return nil, c.err
		case <-c.patched:
		case <-c.timer.C:
		}
		if err := c.tick(); err != nil {
			return nil, c.fail(mistake(err, c.token))
		}
	}
	message := c.waiting[0]
	c.waiting = c.waiting[1:]
	if welcome, ok := message.(*protocol.Welcome); ok {
		welcome.Resume = c.room.Resume()
	}
	return message, nil
}

func (c *conn) tick() (err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if !c.hasState {
		return nil
	}
	if !now.Before(c.pacer.opens()) {
		c.seat.SetPing(c.room.Socket.PingTime())
		if c.waiting, err = c.seat.Perceive(c.pacer.advance(now), now); len(c.waiting) == 0 {
			signal(c.commanded)
		}
	}
	c.timer.Reset(c.pacer.closes().Sub(now))
	return err
}

// Send never waits for the network.
func (c *conn) Send(command *protocol.Command) error {
	select {
	case <-c.failed:
		return c.err
	default:
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.seat.Command(command, time.Now())
	signal(c.commanded)
	return nil
}

// Close gives up the seat, unless the connection failed and may be resumed.
func (c *conn) Close() error {
	c.closing.Do(func() {
		err := c.fail(net.ErrClosed)
		if refusal, ok := errors.AsType[*protocol.Error](err); errors.Is(err, net.ErrClosed) || ok && refusal.Final() {
			c.room.Leave(c.readEnded)
		} else {
			c.room.Drop()
		}
		c.workers.Wait()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.seat.Leave(time.Now())
	})
	return nil
}

// Traffic counts the socket's bytes, and not matchmaking's.
func (c *conn) Traffic() (received, sent int64) { return c.room.Socket.Traffic() }

// PingTime stands for the latency of a game that has no ack.
func (c *conn) PingTime() (latest time.Duration, noAck bool) {
	return c.room.Socket.PingTime(), !c.game.binding.HasAck()
}
