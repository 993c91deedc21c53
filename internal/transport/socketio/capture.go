package socketio

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/payload"
)

// maxNamespaces is how many a capture lists.
const maxNamespaces = 64

// Capture is the [transport.Capture] of a Socket.IO connection. It also takes
// the Engine.IO packets of HTTP long-polling, one at a time.
type Capture struct {
	namespace      string
	client, server parser
	answers        answers

	engineID   string
	session    string
	auth       any
	namespaces []string
}

// NewCapture returns a decoder of the namespace in settings, or of all if that is "".
func NewCapture(settings transport.SocketIO) *Capture {
	return &Capture{namespace: settings.Namespace, client: parser{SocketIO: settings}, server: parser{SocketIO: settings}}
}

// AckOf returns the type under which a capture has the server's acknowledgement of an event.
func AckOf(eventName string) string { return eventName + ":ack" }

// Frame gives the client's acknowledgements as messages with an Ack and no Type.
func (c *Capture) Frame(data []byte, isText, sent bool, receiver transport.Receiver) error {
	if greeting, ok := bytes.CutPrefix(data, []byte{engineOpen}); ok && isText {
		entries, _ := payload.JSON(greeting).Parts()
		c.engineID, _ = entry[string](entries, "sid")
	}
	from := &c.server
	if sent {
		from = &c.client
	}
	read, err := from.read(data, isText)
	if read == nil {
		return err
	}
	if !slices.Contains(c.namespaces, read.namespace) && len(c.namespaces) < maxNamespaces {
		c.namespaces = append(c.namespaces, read.namespace)
	}
	switch {
	case c.namespace != "" && read.namespace != c.namespace:
	case sent:
		c.takeSent(read, receiver)
	case read.kind == connect && (read.socketID() != "" || c.engineID != ""):
		c.session = cmp.Or(read.socketID(), oldSocketID(read.namespace, c.engineID))
	default:
		c.answers.deliver(read, receiver)
	}
	return nil
}

func (c *Capture) takeSent(read *packet, receiver transport.Receiver) {
	switch read.kind {
	case connect:
		c.auth, _ = payload.Decode(read.data)
	case ack:
		read.deliverAck(receiver, transport.Message{Ack: read.ack})
	case event:
		name, args, err := read.event()
		if err != nil {
			receiver.Unreadable(unnamed, err)
			return
		}
		message := transport.Message{Type: name}
		if read.ack > 0 {
			message.AnswerAs = AckOf(name)
			c.answers.await(read.ack, message.AnswerAs)
		}
		read.deliver(receiver, message, args)
	default:
	}
}

// Info has the socket's id as Session, once the server has accepted the connection.
func (c *Capture) Info() transport.Info { return transport.Info{Session: c.session} }

// Auth returns what the client connected with, or nil.
func (c *Capture) Auth() any { return c.auth }

// Namespaces lists those that any packet has named.
func (c *Capture) Namespaces() []string { return c.namespaces }
