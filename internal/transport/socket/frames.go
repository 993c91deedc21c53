package socket

import (
	"bytes"
	"io"
	"net"
	"sync"
	"time"
)

const (
	// largeFrame is the bytes above which a frame, such as one with a large map,
	// waits for a turn to be read. The rest of it stays in the network meanwhile.
	largeFrame = 128 << 10
	// maxLargeFrames is how many connections of the process have a turn at once.
	maxLargeFrames = 4
	// longestTurn keeps a slow server, or a slow reader, from holding up the
	// others. Its frame is still read, but the next connection goes ahead.
	longestTurn = time.Second
)

// The buffers serve all connections, so that one that waits holds none, and the
// one in use is in the processor's cache.
var (
	smallBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	largeBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	largeTurns   = make(chan struct{}, maxLargeFrames)
)

// frameBuffer is the memory that a connection borrows for one frame.
type frameBuffer struct {
	bytes *bytes.Buffer
	turn  *time.Timer      // ends the turn of a large frame; nil for a small one
	start io.LimitedReader // here, so that a frame allocates none
}

func endTurn() { <-largeTurns }

func (b *frameBuffer) release() {
	switch {
	case b.bytes == nil:
	case b.turn == nil:
		smallBuffers.Put(b.bytes)
	default:
		largeBuffers.Put(b.bytes)
		b.endTurnEarly()
	}
	b.bytes, b.turn = nil, nil
}

func (b *frameBuffer) endTurnEarly() {
	if b.turn != nil && b.turn.Stop() {
		endTurn()
	}
}

// readPayload reads a frame into the connection's buffer.
func (c *Conn) readPayload(payload io.Reader) error {
	b := &c.buffer
	b.bytes = smallBuffers.Get().(*bytes.Buffer)
	b.bytes.Reset()
	// A buffer would double to make sure of the room for one more read.
	b.start = io.LimitedReader{R: payload, N: largeFrame - bytes.MinRead}
	if _, err := b.bytes.ReadFrom(&b.start); err != nil || b.start.N > 0 {
		return err
	}
	if err := c.awaitTurn(); err != nil {
		return err
	}
	start := b.bytes
	b.turn = time.AfterFunc(longestTurn, endTurn)
	b.bytes = largeBuffers.Get().(*bytes.Buffer)
	b.bytes.Reset()
	b.bytes.Write(start.Bytes())
	smallBuffers.Put(start)
	_, err := b.bytes.ReadFrom(payload)
	return err
}

func (c *Conn) awaitTurn() error {
	c.keepAlive.notReading.Store(true)
	defer c.keepAlive.notReading.Store(false)
	select {
	case largeTurns <- struct{}{}:
		return nil
	case <-c.leaving:
		return net.ErrClosed
	}
}
