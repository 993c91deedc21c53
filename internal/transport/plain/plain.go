// Package plain is the transport of a game that has a WebSocket and a framing of its own.
package plain

import (
	"context"
	"fmt"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/socket"
)

// Dialer is the [transport.Dialer] of a plain WebSocket.
type Dialer struct {
	settings transport.Plain
	server   *transport.Server
}

// NewDialer checks the options; it does not connect.
func NewDialer(options transport.Options, settings transport.Plain) (*Dialer, error) {
	server, err := transport.NewServer(options)
	if err != nil {
		return nil, err
	}
	return &Dialer{settings: settings, server: server}, nil
}

// String returns the server's address without its secrets.
func (d *Dialer) String() string { return d.server.String() }

// Dial opens the socket. Whatever else the game wants is for the binding to send.
func (d *Dialer) Dial(ctx context.Context, request transport.Request) (transport.Conn, error) {
	target, err := d.server.Target(request)
	if err != nil {
		return nil, transport.Blame(err, "join")
	}
	if target.URL.Path == "" || target.URL.Path == "/" {
		target.URL.Path = d.settings.Path
	}
	if d.settings.Protocol != "" {
		target.DefaultHeader("Sec-WebSocket-Protocol", d.settings.Protocol)
	}
	ws, err := d.server.Dial(ctx, target)
	if err == nil {
		return &conn{Dialer: d, request: request, target: target, socket: ws}, nil
	}
	if d.server.IsSocketIO(ctx, request, err) {
		return nil, transport.Blame(fmt.Errorf("%s: %w", d, transport.ErrSocketIO), "websocket")
	}
	return nil, err
}

type conn struct {
	*Dialer
	request transport.Request
	target  transport.Target
	socket  *socket.Conn

	// These are the reader's.
	frame   []byte
	isText  bool
	greeted bool // a frame has come
}

func (c *conn) Info() transport.Info { return transport.Info{Socket: c.socket} }

func (c *conn) Next() (err error) {
	c.frame, c.isText, err = c.socket.Read()
	if err != nil {
		return c.explainEnd(err)
	}
	if c.greeted {
		return nil
	}
	c.greeted = true
	if other := transport.Identify(c.frame, c.isText); other != nil {
		return transport.Blame(other, "websocket")
	}
	return nil
}

func (c *conn) explainEnd(err error) error {
	if !c.greeted && c.server.IsColyseus(context.Background(), c.request, err) {
		return transport.Blame(transport.ErrColyseus, "websocket")
	}
	return transport.ExplainClose(err, append(c.target.Secrets(), c.request.Token))
}

func (c *conn) Decode(receiver transport.Receiver) error {
	decode(c.settings, c.frame, c.isText, receiver)
	return nil
}

func (c *conn) Send(message transport.Message) error {
	frame, isText, err := encode(outgoing(c.settings), message)
	if err != nil {
		return transport.Blame(fmt.Errorf("message %v: %w", message.Type, err), "send")
	}
	return c.socket.Write(frame, isText)
}

func (c *conn) Leave(<-chan struct{}) { _ = c.socket.Close() }

func (c *conn) Drop() { _ = c.socket.CloseWith(websocket.CloseGoingAway) }

// outgoing returns the settings of the frames that a client sends.
func outgoing(settings transport.Plain) transport.Plain {
	if settings.Outgoing != nil {
		settings.Framing = *settings.Outgoing
	}
	return settings
}

// Capture is the [transport.Capture] of a plain WebSocket.
type Capture struct {
	settings transport.Plain
}

// NewCapture returns a decoder of recorded frames.
func NewCapture(settings transport.Plain) *Capture { return &Capture{settings: settings} }

// Frame never fails: the receiver hears of a frame that cannot be read.
func (c *Capture) Frame(data []byte, isText, sent bool, receiver transport.Receiver) error {
	settings := c.settings
	if sent {
		settings = outgoing(settings)
	}
	decode(settings, data, isText, receiver)
	return nil
}

// Info is empty, since a plain WebSocket has no room, session or state.
func (c *Capture) Info() transport.Info { return transport.Info{} }
