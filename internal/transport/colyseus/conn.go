package colyseus

import (
	"errors"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/colyseus/room"
)

// conn is the [transport.Conn] of a seat in a room.
type conn struct {
	room   *room.Room
	client *room.Client

	// These are the reader's.
	frame       room.Frame
	lastRefusal *room.Refusal // may explain a close that follows
}

func (c *conn) Info() transport.Info { return infoOf(c.room) }

func infoOf(r *room.Room) transport.Info {
	info := transport.Info{Room: r.ID, Session: r.Session, Resume: r.Resume(), Socket: r.Socket}
	if r.State != nil {
		info.State = r.State.Root().Shape()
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
		if err != nil {
			return explainEnd(err, c.lastRefusal, append(c.client.Secrets(), c.room.Key()))
		}
		c.frame = frame
		return nil
	}
}

func (c *conn) Decode(receiver transport.Receiver) error { return c.room.Decode(c.frame, receiver) }

func (c *conn) Send(message transport.Message) error {
	return c.room.Send(message.Type, message.Args...)
}

func (c *conn) Leave(readEnded <-chan struct{}) { c.room.Leave(readEnded) }

func (c *conn) Drop() { c.room.Drop() }
