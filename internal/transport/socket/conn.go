package socket

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/protocol"
)

const closeTimeout = time.Second

// ErrSilent ends a connection on which nothing arrives, not even a pong.
var ErrSilent = fmt.Errorf("the server was silent for %d s", giveUpAfterSeconds)

// CloseError is a close frame from the server.
type CloseError struct {
	Code   int
	Reason string
}

// Error returns the code and the server's words.
func (e *CloseError) Error() string {
	if e.Reason == "" {
		return fmt.Sprintf("the server closed the connection with code %d", e.Code)
	}
	return fmt.Sprintf("the server closed the connection with code %d: %q", e.Code, e.Reason)
}

// Conn is an open WebSocket. One goroutine at a time reads; any may write or
// close. Pings are answered only during Read, so keep reading. It must be
// closed, even after an error.
type Conn struct {
	ws        *websocket.Conn
	raw       *meteredConn
	maxFrame  int
	keepAlive keepAlive

	reading chan struct{} // a lock, which lets Close take over from Read
	buffer  frameBuffer   // holds the frame last read
	readErr error         // gorilla panics if a failed connection is read again and again

	writing sync.Mutex
	closing atomic.Bool
	leaving chan struct{} // closed when closing is set
	closed  chan struct{}
}

func newConn(ws *websocket.Conn, raw *meteredConn, options Options) *Conn {
	c := &Conn{ws: ws, raw: raw, maxFrame: cmp.Or(options.MaxFrame, defaultMaxFrame)}
	c.reading, c.closed = make(chan struct{}, 1), make(chan struct{})
	c.leaving = make(chan struct{})
	ws.SetReadLimit(int64(c.maxFrame))
	c.keepAlive.start(ws, raw, options.PingAlways)
	return c
}

// Read waits for a frame, which is valid until the next call. After an error
// every call returns the same one; for a frame over the limit it is a
// *[protocol.FormatError].
func (c *Conn) Read() (frame []byte, isText bool, err error) {
	c.reading <- struct{}{}
	defer func() { <-c.reading }()
	if c.readErr == nil && c.closing.Load() {
		return nil, false, net.ErrClosed
	}
	if c.readErr != nil {
		return nil, false, c.readErr
	}
	c.buffer.release()
	kind, payload, err := c.ws.NextReader()
	if err == nil {
		err = c.readPayload(payload)
	}
	if err != nil {
		c.buffer.release()
		c.readErr = c.explain(err)
		return nil, false, c.readErr
	}
	return c.buffer.bytes.Bytes(), kind == websocket.TextMessage, nil
}

func (c *Conn) explain(err error) error {
	var closed *websocket.CloseError
	switch {
	case c.keepAlive.gaveUp.Load():
		return ErrSilent
	case c.closing.Load():
		return net.ErrClosed
	case errors.Is(err, websocket.ErrReadLimit):
		return &protocol.FormatError{Problem: fmt.Sprintf("is too large; the limit is %d bytes", c.maxFrame)}
	case !errors.As(err, &closed):
		return err
	case closed.Code == websocket.CloseAbnormalClosure:
		return errors.New("the connection ended without a close frame")
	}
	return &CloseError{Code: closed.Code, Reason: closed.Text}
}

// Write sends a frame. It fails if the server takes nothing for 15 s. After an
// error, Read may still give the server's reason.
func (c *Conn) Write(frame []byte, isText bool) error {
	kind := websocket.BinaryMessage
	if isText {
		kind = websocket.TextMessage
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = c.ws.SetWriteDeadline(time.Now().Add(giveUpAfterSeconds * time.Second)) // only stores the time
	return c.ws.WriteMessage(kind, frame)
}

// Close leaves with code 1000; see [Conn.CloseWith].
func (c *Conn) Close() error { return c.CloseWith(websocket.CloseNormalClosure) }

// CloseWith sends a close frame, waits up to a second for the server's, and
// ends any Read or Write. Only the first call counts.
func (c *Conn) CloseWith(code int) error {
	if c.closing.Swap(true) {
		<-c.closed
		return nil
	}
	close(c.leaving)
	defer close(c.closed)
	c.keepAlive.stop()
	impatience := time.AfterFunc(closeTimeout, func() { _ = c.raw.Close() })
	defer impatience.Stop()
	_ = c.ws.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""), time.Now().Add(closeTimeout))

	// Closing with frames unread would reset the connection, and the server
	// might never see the close frame.
	c.reading <- struct{}{}
	defer func() { <-c.reading }()
	c.buffer.endTurnEarly() // the frame itself may still be in use
	for c.readErr == nil {
		if _, _, err := c.ws.NextReader(); err != nil {
			c.readErr = net.ErrClosed
		}
	}
	_ = c.raw.Close()
	return nil
}

// Traffic returns the bytes that have crossed the network, framing and TLS included.
func (c *Conn) Traffic() (received, sent int64) { return c.raw.received.Load(), c.raw.sent.Load() }

// PingTime returns how long the last answered ping took; 0 before the first.
func (c *Conn) PingTime() time.Duration { return time.Duration(c.keepAlive.pingTime.Load()) }
