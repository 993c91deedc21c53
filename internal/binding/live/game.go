// Package live plays a binding in real time: it joins through the binding's
// transport, and gives the engine its messages and its clock.
package live

import (
	"context"
	"errors"

	"github.com/squadmate/squadmate/internal/binding/engine"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/login"
	"github.com/squadmate/squadmate/internal/transport/trace"
	"github.com/squadmate/squadmate/protocol"
)

// Game is a binding and its server. It is safe for concurrent use.
type Game struct {
	binding   *file.Binding
	dialer    transport.Dialer
	login     *login.Client
	accounts  accounts
	localBots engine.LocalBots
}

// NewGame checks the options; it does not connect.
func NewGame(b *file.Binding, options transport.Options) (*Game, error) {
	options.NoPingTime = b.HasAck()
	dialer, err := newDialer(b, options)
	if err != nil {
		return nil, err
	}
	client, err := login.NewClient(options)
	if err != nil {
		return nil, err
	}
	return &Game{binding: b, dialer: dialer, login: client}, nil
}

// String returns the server's address without its secrets.
func (g *Game) String() string { return g.dialer.String() }

// Listener hears what happens on a connection. Its functions must not block.
type Listener struct {
	// Warning hears once of each value that the binding could not use.
	Warning func(problem string)
	// Lenient makes the binding's mistakes warnings too. Otherwise they are final refusals.
	Lenient bool
	// Joined, if set, is called for each socket before anything is read from it.
	Joined func(transport.Info)
	// Message, if set, gets every message in either direction.
	Message func(outgoing bool, message transport.Message)
}

// Join connects one bot. The context bounds only the joining, and may carry a [trace.Bot].
func (g *Game) Join(ctx context.Context, hello protocol.Hello, listener Listener) (*Conn, error) {
	p := &player{game: g, hello: hello, listener: listener, bot: trace.From(ctx)}
	p.account = g.accounts.open(accountKey{p.bot.Number, hello.Name})
	first, err := p.connect(ctx, nil)
	if err != nil {
		g.accounts.close(p.account)
		return nil, err
	}
	return newConn(p, first), nil
}

// blame makes an error in the binding one that is not retried.
func blame(err error) error {
	return &protocol.Error{Code: protocol.CodeBadRequest, Message: err.Error()}
}

// explain gives an error its place in the binding, if it has one, and takes the secrets out of it.
func (g *Game) explain(err error, secrets []string) error {
	if mistake, ok := errors.AsType[*transport.Mistake](err); ok {
		err = &protocol.Error{Code: mistake.Code, Message: g.binding.PosOf(mistake.Key...).Errorf("%w", mistake.Err).Error()}
	}
	if refusal, ok := errors.AsType[*protocol.Error](err); ok {
		refusal.Message = transport.Redact(refusal.Message, secrets...)
	}
	if text := transport.Redact(err.Error(), secrets...); text != err.Error() {
		return &redactedError{text: text, cause: err}
	}
	return err
}

// redactedError keeps the kind of its cause, but not the text.
type redactedError struct {
	text  string
	cause error
}

func (e *redactedError) Error() string { return e.text }

func (e *redactedError) Unwrap() error { return e.cause }
