// Package transport is the seam between a binding and the wire. A transport
// dials, reads and sends: it gives a stream of messages and, if it has one, a
// state. Each lives in a package below this one.
package transport

import (
	"context"
	"crypto/tls"
	"net/http"
	"net/url"

	"github.com/squadmate/squadmate/internal/formula/tree"
	"github.com/squadmate/squadmate/internal/transport/payload"
	"github.com/squadmate/squadmate/internal/transport/socket"
)

// Options say how to reach a server.
type Options struct {
	URL    string      // as [socket.ParseURL] takes it
	Header http.Header // added to every request
	TLS    *tls.Config // nil trusts the system's authorities

	NoPingTime bool // ping only a quiet server, since nothing needs the time of a round trip
}

// Dialer connects bots to one server. It is safe for concurrent use.
type Dialer interface {
	// Dial takes every step up to an open connection. The context bounds only
	// those steps. A *[protocol.Error] or a *[Mistake], from here or from the
	// connection, says whether to try again.
	Dial(ctx context.Context, request Request) (Conn, error)
	// String returns the server's address without its secrets.
	String() string
}

// Request is what one bot joins with.
type Request struct {
	Room    string // the id of a room, or "" for any
	Resume  string // from the [Info] of the bot's last connection
	Token   string
	Options map[string]any // plain values: Colyseus's join options, or Socket.IO's auth

	URL     string // in place of the dialer's address, or relative to it; may be ""
	Query   url.Values
	Header  http.Header
	Cookies http.CookieJar // the bot's own; may be nil
	Seat    any            // a Colyseus seat reservation that came in a message, or nil
}

// Conn is one bot's connection. One goroutine reads while another sends, and any may end it.
type Conn interface {
	Info() Info
	// Next waits for a frame, and meanwhile answers the transport's own pings.
	Next() error
	// Decode gives the receiver what is in that frame. It never waits, so the
	// caller may hold a lock; only Decode changes the state.
	Decode(Receiver) error
	Send(Message) error
	// Leave gives up the bot's place politely, within about a second. The
	// caller closes readEnded when Next has failed.
	Leave(readEnded <-chan struct{})
	// Drop closes the connection in a way that lets the server hold the bot's place.
	Drop()
}

// Info is what stays the same throughout a connection.
type Info struct {
	Room    string
	Session string       // the server's id for this client
	Resume  string       // for the next [Request]
	State   *tree.Shape  // nil if there is no state
	Socket  *socket.Conn // for its traffic and ping time
}

// Receiver takes in what a server sends.
type Receiver interface {
	// State gives the root of the state, after each change to it.
	State(root tree.Object)
	// Wants reports whether messages of a type are worth decoding. If fields is
	// not nil, only those keys of a payload that is a map are read.
	Wants(messageType any) (fields []string, wanted bool)
	// Message takes a message. It may keep the values in Args, but not the slice.
	// It must not change them, since other bots may have the same.
	Message(Message)
	// Unreadable hears of a payload that could not be decoded. That does not end
	// the connection, since servers relay whatever other players send.
	Unreadable(messageType any, why error)
}

// Message is a message in either direction.
type Message struct {
	Type any   // a string or a float64
	Args []any // plain values: none, the payload, or in Socket.IO several. One that is sent may hold []byte

	// Ack is 1 more than a Socket.IO acknowledgement's id, or 0. On a received
	// message, the server waits for it; a message sent with it is the answer.
	Ack int
	// AnswerAs asks a Socket.IO server to acknowledge, and is the type of the
	// message in which its answer arrives.
	AnswerAs any
	// Bare sends Type as a text frame of a plain WebSocket, and nothing else.
	Bare bool
}

// Payload returns the first argument, or nil.
func (m Message) Payload() any {
	if len(m.Args) == 0 {
		return nil
	}
	return m.Args[0]
}

// Deliver builds the arguments of a message, if the receiver wants its type, and
// hands it over. The messages of one frame share a builder.
func Deliver(receiver Receiver, builder *payload.Builder, message Message, args ...payload.Part) {
	fields, wanted := receiver.Wants(message.Type)
	if !wanted {
		return
	}
	for _, arg := range args {
		value, err := builder.Build(arg.Value, fields)
		if err != nil {
			receiver.Unreadable(message.Type, err)
			return
		}
		message.Args = append(message.Args, value)
		fields = nil // they are those of the first argument
	}
	receiver.Message(message)
}

// Capture decodes the frames of one recorded socket, with no connection.
type Capture interface {
	// Frame takes the next frame in either direction. sent is true of the client's.
	Frame(data []byte, isText, sent bool, receiver Receiver) error
	// Info is what the frames so far have shown. It has no Socket.
	Info() Info
}
