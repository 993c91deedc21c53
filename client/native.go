package client

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

// NativeOptions say how to reach a server that speaks the protocol.
type NativeOptions struct {
	// URL starts with ws://, wss://, http:// or https://, or is a bare
	// host:port. With no path, /ws is tried and then /. A user and password
	// in it are sent as basic authentication.
	URL    string
	Codec  protocol.Codec
	Header http.Header // added to the upgrade request
	// TLS may be nil, to trust the system's authorities. On Linux those
	// include SSL_CERT_FILE and SSL_CERT_DIR.
	TLS *tls.Config
}

// Native is the [Game] of a server that speaks the protocol over WebSocket.
// It goes through the proxy in HTTP_PROXY (ws) or HTTPS_PROXY (wss), pings a
// quiet server, and gives up a connection after 15 s of silence.
type Native struct {
	endpoint *socket.Endpoint
	codec    protocol.Codec
	options  socket.Options
	server   *transport.Server // to ask what else it speaks
	reached  atomic.Bool       // a socket has opened
}

// NewNative checks the options; it does not connect. No error, here or later,
// repeats a secret from them.
func NewNative(options NativeOptions) (*Native, error) {
	endpoint, err := socket.NewEndpoint(options.URL)
	if err != nil {
		return nil, err
	}
	server, err := transport.NewServer(transport.Options{URL: options.URL, Header: options.Header, TLS: options.TLS})
	if err != nil {
		return nil, err
	}
	return &Native{endpoint: endpoint, codec: options.Codec, server: server, options: socket.Options{
		Header: options.Header.Clone(), TLS: options.TLS, MaxFrame: protocol.MaxServerFrame,
	}}, nil
}

// String returns the server's address without its secrets.
func (g *Native) String() string { return g.endpoint.String() }

// Join connects and says hello.
func (g *Native) Join(ctx context.Context, hello protocol.Hello) (Conn, error) {
	ws, err := g.endpoint.Dial(ctx, g.options)
	if err != nil {
		if !g.reached.Load() && g.server.IsSocketIO(ctx, transport.Request{}, err) {
			return nil, otherTransport(transport.ErrSocketIO)
		}
		return nil, err
	}
	g.reached.Store(true)
	conn := &nativeConn{ws: ws, codec: g.codec, server: g.server, token: hello.Token, oldResume: hello.Resume}
	defer context.AfterFunc(ctx, func() { _ = ws.Close() })()
	if err := conn.send(&hello); err != nil {
		_ = ws.Close()
		return nil, fmt.Errorf("say hello: %w", err)
	}
	return conn, nil
}

func otherTransport(finding error) error {
	return &protocol.Error{Code: protocol.CodeBadRequest, Message: finding.Error()}
}

// decoders serve all connections, so that one that waits holds no perception.
var decoders = sync.Pool{New: func() any { return new(protocol.Decoder) }}

type nativeConn struct {
	ws      *socket.Conn
	codec   protocol.Codec
	server  *transport.Server
	decoder *protocol.Decoder // borrowed, for the message last received
	encoder protocol.Encoder
	frame   []byte // the last one sent

	// A server may repeat these in an error.
	token, oldResume, resume string
}

func (c *nativeConn) Receive() (protocol.Message, error) {
	for {
		if c.decoder != nil {
			decoders.Put(c.decoder)
			c.decoder = nil
		}
		frame, isText, err := c.ws.Read()
		if err != nil {
			transport.RedactClose(err, c.secrets())
			return nil, err
		}
		c.decoder = decoders.Get().(*protocol.Decoder)
		codec := protocol.MessagePack
		if isText {
			codec = protocol.JSON
		}
		message, err := c.decoder.FromServer(codec, frame)
		if err != nil {
			other := transport.Identify(frame, isText)
			// Code 1000 would give up the body that the next connection resumes.
			_ = c.ws.CloseWith(websocket.CloseInvalidFramePayloadData)
			if other != nil {
				return nil, otherTransport(other)
			}
			return nil, err
		}
		switch message := message.(type) {
		case nil:
			continue
		case *protocol.Error:
			message.Message = transport.Redact(message.Message, c.secrets()...)
			return nil, message
		case *protocol.Welcome:
			c.resume = message.Resume
		}
		return message, nil
	}
}

// secrets lists what the server knows of the bot and no error may repeat.
func (c *nativeConn) secrets() []string {
	target, _ := c.server.Target(transport.Request{}) // NewNative has checked the address
	return append(target.Secrets(), c.token, c.oldResume, c.resume)
}

func (c *nativeConn) Send(command *protocol.Command) error { return c.send(command) }

func (c *nativeConn) send(message protocol.Message) (err error) {
	if c.frame, err = c.encoder.Append(c.frame[:0], c.codec, message); err != nil {
		return err
	}
	return c.ws.Write(c.frame, c.codec == protocol.JSON)
}

func (c *nativeConn) Close() error { return c.ws.Close() }

func (c *nativeConn) Traffic() (received, sent int64) { return c.ws.Traffic() }
