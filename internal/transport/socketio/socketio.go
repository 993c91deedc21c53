// Package socketio is the transport of Socket.IO 2, 3 and 4: Engine.IO 3 or 4
// over a WebSocket, with the default parser or the MessagePack one.
package socketio

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/payload"
)

// Limits on the handshake that follows the upgrade.
const (
	handshakeTimeout = 10 * time.Second
	maxEarlyPackets  = 16
	minPingInterval  = 50 * time.Millisecond
	maxPingInterval  = time.Minute
)

// Dialer is the [transport.Dialer] of a Socket.IO server.
type Dialer struct {
	settings transport.SocketIO
	server   *transport.Server
	proven   atomic.Bool // a bot has connected, so the settings are right
}

// NewDialer checks the options; it does not connect.
func NewDialer(options transport.Options, settings transport.SocketIO) (*Dialer, error) {
	server, err := transport.NewServer(options)
	if err != nil {
		return nil, err
	}
	settings.Namespace = "/" + strings.TrimPrefix(settings.Namespace, "/")
	return &Dialer{settings: settings, server: server}, nil
}

// String returns the server's address without its secrets.
func (d *Dialer) String() string { return d.server.String() }

// Dial opens the socket and connects to the namespace, with the request's Options as its auth.
func (d *Dialer) Dial(ctx context.Context, request transport.Request) (transport.Conn, error) {
	target, err := d.target(request)
	if err != nil {
		return nil, transport.Blame(err, "join")
	}
	ws, err := d.server.Dial(ctx, target)
	if err != nil {
		return nil, d.explainUpgrade(err)
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	c := &conn{settings: d.settings, socket: ws, request: request, target: target, parser: parser{SocketIO: d.settings}}
	stopWatching := context.AfterFunc(ctx, c.Drop)
	err = c.open()
	if err == nil {
		err = d.explainConnect(c.connect(request.Options))
	} else if d.server.IsColyseus(ctx, request, err) {
		err = transport.Blame(transport.ErrColyseus, "socketio")
	}
	if !stopWatching() {
		err = fmt.Errorf("%s: no answer to Socket.IO's handshake; check the transport, its version and its namespace: %w", d, ctx.Err())
	}
	if err != nil {
		c.Drop()
		return nil, err
	}
	d.proven.Store(true)
	return c, nil
}

// target puts Socket.IO's path below that of the address, unless it is there
// already, as in an address copied from a browser.
func (d *Dialer) target(request transport.Request) (transport.Target, error) {
	target, err := d.server.Target(request)
	if err != nil {
		return target, err
	}
	own := path.Join("/", d.settings.Path)
	base := strings.TrimSuffix(path.Join("/", target.URL.Path), own)
	target.URL.Path = strings.TrimSuffix(path.Join("/", base, own), "/") + "/"
	engine := "4"
	if d.settings.Version == 2 {
		engine = "3"
	}
	target.SetQuery(url.Values{"EIO": {engine}, "transport": {"websocket"}, "sid": nil})
	return target, nil
}

// open reads Engine.IO's first frame.
func (c *conn) open() error {
	data, isText, err := c.socket.Read()
	if err != nil {
		return c.explainOpen(err)
	}
	switch identity := transport.Identify(data, isText); {
	case identity == nil:
		return transport.Blame(errors.New(`the server's first frame is not Socket.IO's; a plain WebSocket needs the key "websocket"`), "socketio")
	case !errors.Is(identity, transport.ErrSocketIO):
		return transport.Blame(identity, "socketio")
	}
	entries, _ := payload.JSON(data[1:]).Parts()
	if c.settings.Version == 2 {
		engineID, _ := entry[string](entries, "sid")
		c.session = oldSocketID(c.settings.Namespace, engineID)
		milliseconds, _ := entry[float64](entries, "pingInterval")
		interval := time.Duration(min(milliseconds, float64(maxPingInterval.Milliseconds()))) * time.Millisecond
		c.pingEvery(max(interval, minPingInterval))
	}
	return nil
}

// oldSocketID returns the id that Socket.IO 2 gives a socket, which it does not send.
func oldSocketID(namespace, engineID string) string {
	if namespace == rootNamespace {
		return engineID
	}
	return namespace + "#" + engineID
}

// connect asks for the namespace, and waits for the answer. Socket.IO 2 connects
// to the root unasked, and to another namespace only if the root accepts.
func (c *conn) connect(auth map[string]any) error {
	isOld := c.settings.Version == 2
	var data any
	if len(auth) > 0 && !isOld {
		data = auth
	}
	if !isOld || c.settings.Namespace != rootNamespace {
		_ = c.send(connect, 0, data) // the next read tells why, if it fails
	}
	for {
		read, err := c.readPacket()
		switch {
		case err != nil:
			transport.RedactClose(err, c.secrets())
			return err
		case read.kind == connectError:
			return refusalIn(read, c.secrets())
		case read.kind == connect && !isOld && read.socketID() == "":
			return wrongVersion("the server is Socket.IO 2")
		case read.namespace != c.settings.Namespace:
		case read.kind == connect:
			if !isOld {
				c.session = read.socketID()
			}
			return nil
		case len(c.early) == maxEarlyPackets:
			return malformed("is one more than the limit of %d before the connection is accepted", maxEarlyPackets)
		default:
			c.early = append(c.early, read)
		}
	}
}

// socketID returns what a connect packet has from Socket.IO 3 on, or "".
func (p *packet) socketID() string {
	if p.data == nil {
		return ""
	}
	entries, _ := p.data.Parts()
	id, _ := entry[string](entries, "sid")
	return id
}
