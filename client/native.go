package client

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/gorilla/websocket"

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
}

// NewNative checks the options; it does not connect. No error, here or later,
// repeats a secret from them.
func NewNative(options NativeOptions) (*Native, error) {
	endpoint, err := socket.NewEndpoint(options.URL)
	if err != nil {
		return nil, err
	}
	if err := socket.CheckHeader(options.Header); err != nil {
		return nil, err
	}
	return &Native{endpoint: endpoint, codec: options.Codec, options: socket.Options{
		Header: options.Header.Clone(), TLS: options.TLS, MaxFrame: protocol.MaxServerFrame,
	}}, nil
}

// String returns the server's address without its secrets.
func (g *Native) String() string { return g.endpoint.String() }

// Join connects and says hello.
func (g *Native) Join(ctx context.Context, hello protocol.Hello) (Conn, error) {
	ws, err := g.endpoint.Dial(ctx, g.options)
	if err != nil {
		return nil, err
	}
	conn := &nativeConn{ws: ws, codec: g.codec, token: hello.Token}
	defer context.AfterFunc(ctx, func() { _ = ws.Close() })()
	if err := conn.send(&hello); err != nil {
		_ = ws.Close()
		return nil, fmt.Errorf("say hello: %w", err)
	}
	return conn, nil
}

// decoders serve all connections, so that one that waits holds no perception.
var decoders = sync.Pool{New: func() any { return new(protocol.Decoder) }}

type nativeConn struct {
	ws      *socket.Conn
	codec   protocol.Codec
	token   string
	decoder *protocol.Decoder // borrowed, for the message last received
	encoder protocol.Encoder
	frame   []byte // the last one sent
}

func (c *nativeConn) Receive() (protocol.Message, error) {
	for {
		if c.decoder != nil {
			decoders.Put(c.decoder)
			c.decoder = nil
		}
		frame, isText, err := c.ws.Read()
		if err != nil {
			return nil, err
		}
		c.decoder = decoders.Get().(*protocol.Decoder)
		codec := protocol.MessagePack
		if isText {
			codec = protocol.JSON
		}
		message, err := c.decoder.FromServer(codec, frame)
		if err != nil {
			// Code 1000 would give up the body that the next connection resumes.
			_ = c.ws.CloseWith(websocket.CloseInvalidFramePayloadData)
			return nil, err
		}
		if refusal, ok := message.(*protocol.Error); ok {
			refusal.Message = withoutSecret(refusal.Message, c.token)
			return nil, refusal
		}
		if message != nil {
			return message, nil
		}
	}
}

// withoutSecret hides a token that a server repeats. A very short one is left,
// since it would match ordinary words.
func withoutSecret(text, token string) string {
	if len(token) < 4 {
		return text
	}
	return strings.ReplaceAll(text, token, "[token]")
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
