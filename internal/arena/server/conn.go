package server

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"github.com/squadmate/squadmate/protocol"
)

// The limits of one connection.
const (
	helloTimeout = 5 * time.Second
	silenceLimit = 15 * time.Second
	pingInterval = 5 * time.Second
	writeTimeout = 10 * time.Second
	closeGrace   = time.Second // to read the last message and answer the close

	// A message counts once, and once more for each KiB. The burst covers the
	// commands that pile up behind a stalled link before it counts as silent.
	messagesPerSecond = 200
	messageBurst      = 400

	maxQueuedFrames = 100      // five seconds of perceptions
	socketBuffer    = 64 << 10 // so that the kernel cannot hide a slow reader for long
	maxKeptBuffer   = 32 << 10
)

var errTooFast = &protocol.Error{
	Code:    protocol.CodeKicked,
	Message: fmt.Sprintf("too many messages; the limit is %d a second, and each KiB counts as one", messagesPerSecond),
}

// conn is one client's socket. One goroutine receives and one runs write.
// Any goroutine may call send or end, which never wait for the client.
type conn struct {
	socket    *websocket.Conn
	rateLimit *rate.Limiter
	decoder   protocol.Decoder
	limited   io.LimitedReader
	frame     bytes.Buffer
	gotHello  bool // from then on silenceLimit applies
	wake      chan struct{}

	mu       sync.Mutex
	codec    protocol.Codec // of the hello
	encoder  protocol.Encoder
	queue    frames
	deadline *time.Timer // set once the connection is ending
	slow     bool
}

// frames holds several frames in one buffer.
type frames struct {
	bytes []byte
	ends  []int // the offset after each frame
}

func newConn(socket *websocket.Conn) *conn {
	c := &conn{socket: socket, rateLimit: rate.NewLimiter(messagesPerSecond, messageBurst), wake: make(chan struct{}, 1)}
	if tcp, ok := socket.NetConn().(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(socketBuffer) // without it a slow reader is only found later
	}
	answerPing := socket.PingHandler()
	socket.SetPongHandler(func(string) error { return c.noteFrame(0) })
	socket.SetPingHandler(func(text string) error {
		if err := c.noteFrame(0); err != nil {
			return err
		}
		return answerPing(text)
	})
	_ = socket.SetReadDeadline(time.Now().Add(helloTimeout)) // if it fails, so does the first read
	return c
}

// noteFrame counts a frame against the rate limit, and extends the read deadline.
func (c *conn) noteFrame(size int) error {
	now := time.Now()
	if !c.rateLimit.AllowN(now, 1+size>>10) {
		return errTooFast
	}
	if !c.gotHello {
		return nil
	}
	return c.socket.SetReadDeadline(now.Add(silenceLimit))
}

// receive returns the next message, or nil for one of an unknown type. A
// *protocol.Error is the client's fault, and should be sent to it.
func (c *conn) receive() (protocol.Message, error) {
	frameType, reader, err := c.socket.NextReader()
	if err != nil {
		return nil, err
	}
	codec := protocol.MessagePack
	if frameType == websocket.TextMessage {
		codec = protocol.JSON
	}
	if !c.gotHello {
		c.mu.Lock()
		c.codec = codec
		c.mu.Unlock()
	}
	c.frame.Reset()
	c.limited = io.LimitedReader{R: reader, N: protocol.MaxClientFrame + 1}
	if _, err := c.frame.ReadFrom(&c.limited); err != nil {
		return nil, err
	}
	if c.frame.Len() > protocol.MaxClientFrame {
		return nil, badRequest("the frame is too long; the limit is %d bytes", protocol.MaxClientFrame)
	}
	message, err := c.decoder.FromClient(codec, c.frame.Bytes())
	if err != nil {
		return nil, badRequest("%v", err)
	}
	c.gotHello = c.gotHello || message != nil
	return message, c.noteFrame(c.frame.Len())
}

// send queues a message without keeping it. A client that has let too many pile up is dropped.
func (c *conn) send(message protocol.Message) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.deadline != nil || c.slow:
		return nil
	case len(c.queue.ends) >= maxQueuedFrames:
		c.slow = true
		c.socket.Close()
		return nil
	}
	return c.enqueue(message)
}

func (c *conn) enqueue(message protocol.Message) (err error) {
	c.queue.bytes, err = c.encoder.Append(c.queue.bytes, c.codec, message)
	if err == nil {
		c.queue.ends = append(c.queue.ends, len(c.queue.bytes))
		c.wakeWriter()
	}
	return err
}

func (c *conn) wakeWriter() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

// end closes the connection within closeGrace, after sending the reason if there is one.
func (c *conn) end(reason *protocol.Error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.deadline != nil {
		return
	}
	if reason != nil {
		_ = c.enqueue(reason) // the close follows either way
	}
	c.deadline = time.AfterFunc(closeGrace, func() { c.socket.Close() })
	c.wakeWriter()
}

// write sends what is queued, and pings, until the connection ends.
func (c *conn) write() {
	pings := time.NewTicker(pingInterval)
	defer pings.Stop()
	var batch frames
	for ending := false; !ending; {
		var err error
		select {
		case now := <-pings.C:
			err = c.socket.WriteControl(websocket.PingMessage, nil, now.Add(writeTimeout))
		case <-c.wake:
			c.mu.Lock()
			batch, c.queue = c.queue, batch
			codec := c.codec
			ending = c.deadline != nil
			c.mu.Unlock()
			err = c.flush(&batch, codec)
		}
		if err != nil {
			c.end(nil) // not Close: the reader may still find the client's close frame waiting
			return
		}
	}
	closeFrame := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")
	_ = c.socket.WriteControl(websocket.CloseMessage, closeFrame, time.Now().Add(closeGrace)) // the client may be gone
}

// flush needs no deadline, which would cost a timer for each frame: while it is
// stalled, either the queue fills or the connection ends, and both close the socket.
func (c *conn) flush(batch *frames, codec protocol.Codec) error {
	frameType := websocket.BinaryMessage
	if codec == protocol.JSON {
		frameType = websocket.TextMessage
	}
	start := 0
	for _, end := range batch.ends {
		if err := c.socket.WriteMessage(frameType, batch.bytes[start:end]); err != nil {
			return err
		}
		start = end
	}
	batch.bytes = batch.bytes[:0]
	batch.ends = batch.ends[:0]
	if cap(batch.bytes) > maxKeptBuffer {
		batch.bytes = nil
	}
	return nil
}

// drain reads until an ended connection closes. Closing on unread data would
// reset it, and the client could lose the last message.
func (c *conn) drain() {
	for {
		if _, _, err := c.socket.NextReader(); err != nil {
			return
		}
	}
}

// close frees an ended connection, and reports whether it was dropped as slow.
func (c *conn) close() (slow bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.deadline.Stop()
	c.socket.Close()
	return c.slow
}
