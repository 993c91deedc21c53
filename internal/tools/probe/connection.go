package probe

import (
	"context"
	"errors"
	"time"

	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

var errTimeout = errors.New("nothing arrived")

// frame is one message from the server, or the end of the connection.
type frame struct {
	message  protocol.Message // nil for an unknown type
	codec    protocol.Codec
	misspelt [][2]string // as sent, and as meant
	at       time.Time
	err      error
}

// connection is a socket to the server. Unlike a bot's, it tells how each frame was written.
type connection struct {
	ws           *socket.Conn
	codec        protocol.Codec
	encoder      protocol.Encoder
	frames       chan frame // closed when the reader ends
	stopWatching func() bool
}

// connect dials and says hello. The connection is closed when ctx ends.
func connect(ctx context.Context, endpoint *socket.Endpoint, options socket.Options, codec protocol.Codec, hello protocol.Hello) (*connection, error) {
	ws, err := endpoint.Dial(ctx, options)
	if err != nil {
		return nil, err
	}
	c := &connection{ws: ws, codec: codec, frames: make(chan frame, 16)}
	c.stopWatching = context.AfterFunc(ctx, func() { _ = ws.Close() })
	go c.read()
	if err := c.send(&hello); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *connection) read() {
	defer close(c.frames)
	for {
		data, isText, err := c.ws.Read()
		f := frame{at: time.Now(), err: err}
		if isText {
			f.codec = protocol.JSON
		}
		if err == nil {
			// A new decoder each time, so that every perception may be kept.
			decoder := protocol.Decoder{OnMisspelt: func(sent, meant string) {
				if len(f.misspelt) < maxFindings {
					f.misspelt = append(f.misspelt, [2]string{sent, meant})
				}
			}}
			f.message, f.err = decoder.FromServer(f.codec, data)
		}
		if refusal, ok := f.message.(*protocol.Error); ok {
			f.err = refusal
		}
		c.frames <- f
		if f.err != nil {
			return
		}
	}
}

// next waits for a frame. Its error is errTimeout once timeout fires, which may be nil.
func (c *connection) next(ctx context.Context, timeout <-chan time.Time) frame {
	select {
	case f, open := <-c.frames:
		if open && ctx.Err() == nil {
			return f
		}
	case <-timeout:
		return frame{err: errTimeout}
	case <-ctx.Done():
	}
	return frame{err: errors.Join(errTimeout, ctx.Err())}
}

func (c *connection) send(message protocol.Message) error {
	data, err := c.encoder.Append(nil, c.codec, message)
	if err != nil {
		return err
	}
	return c.ws.Write(data, c.codec == protocol.JSON)
}

func (c *connection) close() {
	c.stopWatching()
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		for range c.frames { //nolint:revive // The reader must not block.
		}
	}()
	_ = c.ws.Close()
	<-drained
}
