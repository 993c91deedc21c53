package binding

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"net/http"
	"sync"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/binding/live"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// maxWarnings is how many different problems a Game logs.
const maxWarnings = 256

// Options say how to reach a game's server.
type Options struct {
	// URL is the base address that the game's own client connects to. It starts
	// with ws://, wss://, http:// or https://, or is a bare host:port.
	URL    string
	Header http.Header // added to every HTTP request, the upgrade included
	TLS    *tls.Config // nil trusts the system's authorities
	// Logger hears once of each expression whose value could not be used. The
	// default is [slog.Default].
	Logger *slog.Logger
}

func (o Options) newGame(b *Binding) (*live.Game, error) {
	return live.NewGame(b.file, transport.Options{URL: o.URL, Header: o.Header, TLS: o.TLS})
}

// Game is the [client.Game] of a binding. The bots that share one know each
// other as bots, and see each other's partners in their rosters. It comes from
// [NewGame], and is safe for concurrent use.
type Game struct {
	binding *Binding
	live    *live.Game
	logger  *slog.Logger

	mu     sync.Mutex
	warned map[string]bool
}

var (
	_ client.Meter  = (*live.Conn)(nil)
	_ client.Pinger = (*live.Conn)(nil)
)

// NewGame checks the options, and that b is [Binding.Playable]; it does not
// connect. No error, here or later, repeats a secret from the options.
func NewGame(b *Binding, options Options) (*Game, error) {
	if err := b.Playable(); err != nil {
		return nil, err
	}
	game, err := options.newGame(b)
	if err != nil {
		return nil, err
	}
	return &Game{binding: b, live: game, logger: cmp.Or(options.Logger, slog.Default()), warned: map[string]bool{}}, nil
}

// String returns the server's address without its secrets.
func (g *Game) String() string { return g.live.String() }

// Figures names the game's own figures, which the binding gives to a load test.
func (g *Game) Figures() []string {
	var names []string
	for _, figure := range g.binding.file.Figures {
		names = append(names, figure.Name)
	}
	return names
}

// CountsAllPlayers reports whether rosters count the people who are out of a bot's view.
func (g *Game) CountsAllPlayers() bool {
	return !g.binding.file.LimitedView || g.binding.file.PlayerCount != nil
}

// Join connects a bot, in the place that hello resumes if the game still holds
// it. A mistake in the binding is a final refusal, from here or from the
// connection. The connection is also a [client.Meter] and a [client.Pinger].
func (g *Game) Join(ctx context.Context, hello protocol.Hello) (client.Conn, error) {
	conn, err := g.live.Join(ctx, hello, live.Listener{Warning: g.warn})
	if err != nil {
		return nil, err
	}
	return conn, nil
}

// warn logs a problem once, however many bots meet it.
func (g *Game) warn(problem string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.warned[problem] && len(g.warned) < maxWarnings {
		g.warned[problem] = true
		g.logger.Warn("the binding passed over a value", "problem", problem)
	}
}
