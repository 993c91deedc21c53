package colyseus

import (
	"errors"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/colyseus/room"
)

// Capture is the [transport.Capture] of a seat in a room.
type Capture struct {
	// Reply is the body of matchmaking's reply, or nil. Only it tells 0.16 from
	// 0.17, and gives the room and the session. Set it before the first frame.
	Reply []byte

	version int
	room    *room.Room // nil before the greeting
}

// NewCapture returns a decoder for a version, such as 14 for Colyseus 0.14. With
// 0, it takes the newest that reads the greeting.
func NewCapture(version int) *Capture { return &Capture{version: version} }

// Frame ignores all that comes before the greeting, and the server's error frames.
func (c *Capture) Frame(data []byte, isText, sent bool, receiver transport.Receiver) (err error) {
	if isText || len(data) == 0 || sent && c.room == nil {
		return nil
	}
	if c.room == nil {
		c.room, err = room.Recorded(c.version, data, c.Reply)
		return err
	}
	frame, err := c.room.Parse(data)
	if _, refused := errors.AsType[*room.Refusal](err); refused {
		return nil
	}
	if err != nil {
		return err
	}
	return c.room.Decode(frame, receiver)
}

// Version returns the version in use, which may be 0 before the greeting.
func (c *Capture) Version() int {
	if c.room == nil {
		return c.version
	}
	return c.room.Version
}

// Info is empty before the greeting.
func (c *Capture) Info() transport.Info {
	if c.room == nil {
		return transport.Info{}
	}
	return infoOf(c.room)
}
