// Package colyseus lets bots play a game whose server runs Colyseus 0.14 to
// 0.18. It only calls package [binding], which new programs should use.
package colyseus

import (
	"context"
	"crypto/tls"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/client/binding"
	"github.com/squadmate/squadmate/protocol"
)

// Binding is a [binding.Binding].
type Binding struct{ binding *binding.Binding }

// Load is [binding.Load].
func Load(nameOrPath string) (*Binding, error) { return wrap(binding.Load(nameOrPath)) }

// Parse is [binding.Parse].
func Parse(name, text string) (*Binding, error) { return wrap(binding.Parse(name, text)) }

func wrap(b *binding.Binding, err error) (*Binding, error) {
	if err != nil {
		return nil, err
	}
	return &Binding{b}, nil
}

// Playable is [binding.Binding.Playable].
func (b *Binding) Playable() error { return b.binding.Playable() }

// Summary is [binding.Binding.Summary].
func (b *Binding) Summary() string { return b.binding.Summary() }

// Options are [binding.Options].
type Options struct {
	URL    string
	Header http.Header
	TLS    *tls.Config
	Logger *slog.Logger
}

// Game is a [binding.Game]. A Hello's Room is a room's id, and its Token is sent
// as a bearer token.
type Game struct{ game *binding.Game }

// NewGame is [binding.NewGame].
func NewGame(b *Binding, options Options) (*Game, error) {
	game, err := binding.NewGame(b.binding, binding.Options(options))
	if err != nil {
		return nil, err
	}
	return &Game{game}, nil
}

// String is [binding.Game.String].
func (g *Game) String() string { return g.game.String() }

// Join is [binding.Game.Join].
func (g *Game) Join(ctx context.Context, hello protocol.Hello) (client.Conn, error) {
	return g.game.Join(ctx, hello)
}

// WatchOptions are [binding.WatchOptions].
type WatchOptions struct {
	Options
	Hello protocol.Hello
	Every time.Duration
	Items int
	Once  bool
}

// Watch is [binding.Watch].
func Watch(ctx context.Context, b *Binding, out io.Writer, options WatchOptions) error {
	return binding.Watch(ctx, b.binding, out, binding.WatchOptions{
		Options: binding.Options(options.Options), Hello: options.Hello, Every: options.Every, Items: options.Items, Once: options.Once,
	})
}
