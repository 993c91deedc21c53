// Package live plays a binding in real time: it joins through the binding's
// transport, and gives the engine its messages and its clock.
package live

import (
	"context"
	"errors"

	"github.com/squadmate/squadmate/internal/binding/engine"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// Game is a binding and its server. It is safe for concurrent use.
type Game struct {
	binding   *file.Binding
	dialer    transport.Dialer
	localBots engine.LocalBots
}

// NewGame checks the options; it does not connect.
func NewGame(b *file.Binding, options transport.Options) (*Game, error) {
	dialer, err := newDialer(b, options)
	if err != nil {
		return nil, err
	}
	return &Game{binding: b, dialer: dialer}, nil
}

// String returns the server's address without its secrets.
func (g *Game) String() string { return g.dialer.String() }

// Listener hears what happens on a connection. Its functions must not block.
type Listener struct {
	// Warning hears once of each value that the binding could not use.
	Warning func(problem string)
	// Lenient makes the binding's mistakes warnings too. Otherwise they are final refusals.
	Lenient bool
	// Joined, if set, is called before anything is read.
	Joined func(transport.Info)
	// Message, if set, gets every message in either direction.
	Message func(outgoing bool, message transport.Message)
}

// Join connects one bot. The context bounds only the joining.
func (g *Game) Join(ctx context.Context, hello protocol.Hello, listener Listener) (*Conn, error) {
	options, err := engine.JoinOptions(g.binding, &hello)
	if err != nil {
		return nil, finalRefusal(err, hello.Token)
	}
	wire, err := g.dialer.Dial(ctx, transport.Request{Room: hello.Room, Resume: hello.Resume, Token: hello.Token, Options: options})
	if err != nil {
		return nil, g.explain(err, hello.Token)
	}
	c := newConn(g, wire, hello, listener)
	if listener.Joined != nil {
		listener.Joined(c.info)
	}
	missingFields := g.binding.CheckState(c.info.State)
	if missingFields != nil && listener.Lenient {
		c.warn(missingFields)
	}
	c.start()
	if missingFields != nil && !listener.Lenient {
		_ = c.Close()
		return nil, finalRefusal(missingFields, hello.Token)
	}
	return c, nil
}

// finalRefusal turns an error in the binding into one that is not retried.
func finalRefusal(err error, token string) error {
	return &protocol.Error{Code: protocol.CodeBadRequest, Message: transport.Redact(err.Error(), token)}
}

// explain gives a transport's error its place in the binding, if it has one.
func (g *Game) explain(err error, token string) error {
	mistake, ok := errors.AsType[*transport.Mistake](err)
	if !ok {
		return err
	}
	placed := g.binding.PosOf(mistake.Key...).Errorf("%w", mistake.Err)
	return &protocol.Error{Code: mistake.Code, Message: transport.Redact(placed.Error(), token)}
}
