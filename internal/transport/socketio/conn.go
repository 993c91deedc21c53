package socketio

import (
	"errors"
	"fmt"
	"time"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/socket"
)

// leaveTimeout is how long a server has to take the packet that says goodbye.
const leaveTimeout = 300 * time.Millisecond

var errDisconnected = errors.New("the game disconnected the bot, as it does for a kick")

// conn is the [transport.Conn] of one namespace.
type conn struct {
	settings transport.SocketIO
	socket   *socket.Conn
	request  transport.Request
	target   transport.Target
	session  string
	answers  answers
	lastAck  int // the sender's

	// These are the reader's.
	parser  parser
	early   []*packet // came before the namespace was connected
	current *packet
}

func (c *conn) Info() transport.Info { return transport.Info{Session: c.session, Socket: c.socket} }

// secrets lists what the server knows of the bot and no error may repeat.
func (c *conn) secrets() []string {
	secrets := append(c.target.Secrets(), c.request.Token)
	for _, value := range c.request.Options {
		if text, isText := value.(string); isText {
			secrets = append(secrets, text)
		}
	}
	return secrets
}

func (c *conn) Next() (err error) {
	if len(c.early) > 0 {
		c.current, c.early = c.early[0], c.early[1:]
		return nil
	}
	for {
		if c.current, err = c.readPacket(); err != nil {
			return transport.ExplainClose(err, c.secrets())
		}
		if c.current.namespace != c.settings.Namespace {
			continue
		}
		if c.current.kind == disconnect {
			return errDisconnected
		}
		return nil
	}
}

// readPacket answers pings until a whole packet of any namespace has come.
func (c *conn) readPacket() (*packet, error) {
	for {
		data, isText, err := c.socket.Read()
		if err != nil {
			return nil, err
		}
		if isText && string(data) == string(engineClose) {
			return nil, errDisconnected
		}
		if isText && string(data) == string(enginePing) {
			_ = c.socket.Write([]byte{enginePong}, true) // the next read tells why, if it fails
		}
		if read, err := c.parser.read(data, isText); read != nil || err != nil {
			return read, err
		}
	}
}

// pingEvery keeps an Engine.IO 3 connection alive, until a write fails.
func (c *conn) pingEvery(interval time.Duration) {
	time.AfterFunc(interval, func() {
		if c.socket.Write([]byte{enginePing}, true) == nil {
			c.pingEvery(interval)
		}
	})
}

func (c *conn) Decode(receiver transport.Receiver) error {
	c.answers.deliver(c.current, receiver)
	c.current = nil
	return nil
}

func (c *conn) Send(message transport.Message) error {
	if message.Ack > 0 {
		return c.send(ack, message.Ack, append([]any{}, message.Args...))
	}
	ackNumber := 0
	if message.AnswerAs != nil {
		c.lastAck++
		ackNumber = c.lastAck
		c.answers.await(ackNumber, message.AnswerAs)
	}
	return c.send(event, ackNumber, append([]any{message.Type}, message.Args...))
}

func (c *conn) send(kind packetKind, ackNumber int, data any) error {
	frames, err := encode(c.settings, kind, ackNumber, data)
	if err != nil {
		return transport.Blame(fmt.Errorf("a payload cannot be written: %w", err), "send")
	}
	for _, frame := range frames {
		if err := c.socket.Write(frame.data, frame.isText); err != nil {
			return err
		}
	}
	return nil
}

func (c *conn) Leave(<-chan struct{}) {
	timeout := time.AfterFunc(leaveTimeout, c.Drop)
	defer timeout.Stop()
	_ = c.send(disconnect, 0, nil)
	_ = c.socket.Close()
}

func (c *conn) Drop() { _ = c.socket.CloseWith(websocket.CloseGoingAway) }
