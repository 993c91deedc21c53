package socket

import (
	"fmt"
	"net"
	"sync/atomic"
	"time"
)

// deadlineSlack is by how much a write's deadline may be off.
const deadlineSlack = 500 * time.Millisecond

// meteredConn counts bytes, and bounds those of the handshake.
type meteredConn struct {
	net.Conn
	received, sent atomic.Int64
	upgraded       bool
	writeDeadline  time.Time // gorilla's lock guards it
}

// SetWriteDeadline lets a deadline stand that is about the same. gorilla sets
// one for every frame, and moving a timer is a good part of a tick's cost.
func (c *meteredConn) SetWriteDeadline(deadline time.Time) error {
	if deadline.Sub(c.writeDeadline).Abs() < deadlineSlack {
		return nil
	}
	c.writeDeadline = deadline
	return c.Conn.SetWriteDeadline(deadline)
}

func (c *meteredConn) Read(p []byte) (int, error) {
	if !c.upgraded && c.received.Load() > maxHandshakeBytes {
		return 0, fmt.Errorf("the answer to the handshake is over the limit of %d KiB", maxHandshakeBytes>>10)
	}
	n, err := c.Conn.Read(p)
	c.received.Add(int64(n))
	return n, err
}

func (c *meteredConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	c.sent.Add(int64(n))
	return n, err
}
