package colyseus

import (
	"errors"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/colyseus/room"
)

// conn is the [transport.Conn] of a seat in a room.
type conn struct {
	room  *room.Room
	token string

	// These are the reader's.
	frame       room.Frame
	lastRefusal *room.Refusal // may explain a close that follows
	args        [1]any
}

func (c *conn) Info() transport.Info {
	info := transport.Info{Room: c.room.ID, Session: c.room.Session, Resume: c.room.Resume(), Socket: c.room.Socket}
	if c.room.State != nil {
		info.State = c.room.State.Root().Shape()
	}
	return info
}

func (c *conn) Next() error {
	for {
		frame, err := c.room.Read()
		if refusal, ok := errors.AsType[*room.Refusal](err); ok {
			c.lastRefusal = refusal
			continue
		}
		c.frame = frame
		return explainEnd(err, c.lastRefusal, c.token)
	}
}

func (c *conn) Decode(receiver transport.Receiver) error {
	switch c.frame.Code {
	case room.CodeState, room.CodePatch:
		if err := c.room.Apply(c.frame); err != nil || c.room.State == nil {
			return err
		}
		receiver.State(c.room.State.Root())
	case room.CodeMessage, room.CodeBytes:
		return c.decodeMessage(receiver)
	}
	return nil
}

func (c *conn) decodeMessage(receiver transport.Receiver) error {
	message, err := c.frame.Message()
	if err != nil {
		return err
	}
	if _, wanted := receiver.Wants(message.Type); !wanted {
		return nil
	}
	c.args[0], err = message.Payload()
	if err != nil {
		receiver.Unreadable(message.Type, err)
	} else {
		receiver.Message(transport.Message{Type: message.Type, Args: c.args[:]})
	}
	c.args[0] = nil
	return nil
}

func (c *conn) Send(message transport.Message) error {
	return c.room.Send(message.Type, message.Args...)
}

func (c *conn) Leave(readEnded <-chan struct{}) { c.room.Leave(readEnded) }

func (c *conn) Drop() { c.room.Drop() }
