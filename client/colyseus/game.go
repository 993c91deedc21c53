package colyseus

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"sync"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/binding"
	"github.com/squadmate/squadmate/internal/transport/colyseus/room"
	"github.com/squadmate/squadmate/protocol"
)

// Limits on what a Game remembers.
const (
	maxKnownRooms = 1024
	maxWarnings   = 256
)

// Options say how to reach a game's server.
type Options struct {
	// URL is the base address that the game's own client connects to. It starts
	// with ws://, wss://, http:// or https://, or is a bare host:port.
	URL    string
	Header http.Header // added to matchmaking and to the upgrade request
	TLS    *tls.Config // nil trusts the system's authorities
	// Logger hears once of each expression whose value could not be used. The
	// default is [slog.Default].
	Logger *slog.Logger
}

// Game is the [client.Game] of a Colyseus server. The bots that share one know
// each other as bots, and see each other's partners in their rosters. It comes
// from [NewGame], and is safe for concurrent use.
//
// A Hello's Room is a room's id, and its Token is sent as a bearer token.
type Game struct {
	binding *binding.Binding
	server  *room.Server
	logger  *slog.Logger
	crew    binding.Crew

	mu      sync.Mutex
	matched []string // the rooms that matchmaking chose, newest last
	warned  map[string]bool
}

// NewGame checks the options, and that b is [Binding.Playable]; it does not
// connect. No error, here or later, repeats a secret from the options.
func NewGame(b *Binding, options Options) (*Game, error) {
	if err := b.Playable(); err != nil {
		return nil, err
	}
	return newGame(b, options)
}

func newGame(b *Binding, options Options) (*Game, error) {
	server, err := room.NewServer(room.Options{
		URL: options.URL, Header: options.Header, TLS: options.TLS,
		Version: b.file.MinorVersion(), PublicAddress: b.file.Join.PublicAddress,
	})
	if err != nil {
		return nil, err
	}
	return &Game{binding: b.file, server: server, logger: cmp.Or(options.Logger, slog.Default()), warned: map[string]bool{}}, nil
}

// String returns the server's address without its secrets.
func (g *Game) String() string { return g.server.String() }

// Join takes a seat, or takes back the one that hello resumes. A mistake in the
// binding is a final refusal, from here or from the connection. The connection
// is also a [client.Meter] and a [client.Pinger].
func (g *Game) Join(ctx context.Context, hello protocol.Hello) (client.Conn, error) {
	r, err := g.enter(ctx, &hello)
	if err != nil {
		return nil, err
	}
	misfit := g.checkState(r)
	c := newConn(g, r, hello, false, g.warn)
	c.start()
	if misfit != nil {
		_ = c.Close()
		return nil, mistake(misfit, hello.Token)
	}
	return c, nil
}

func (g *Game) checkState(r *room.Room) error {
	if r.State == nil {
		return g.binding.CheckState(nil)
	}
	return g.binding.CheckState(r.State.Root().Shape())
}

func (g *Game) enter(ctx context.Context, hello *protocol.Hello) (*room.Room, error) {
	if hello.Resume != "" {
		// Whatever stands in the way, a new seat is the next thing to try.
		if r, err := g.server.Rejoin(ctx, hello.Resume, hello.Token); err == nil {
			return r, nil
		}
	}
	options, err := g.binding.JoinOptions(hello)
	if err != nil {
		return nil, mistake(err, hello.Token)
	}
	if hello.Room != "" {
		r, err := g.server.Join(ctx, room.Request{Method: "joinById", Target: hello.Room, Options: options, Token: hello.Token})
		// A room ends with its last player. One that matchmaking chose was nobody's wish.
		if refusal, ok := errors.AsType[*room.Refusal](err); !ok || refusal.Reason() != room.ReasonNoRoom || !g.wasMatched(hello.Room) {
			return r, g.explainJoin(err, hello)
		}
	}
	join := g.binding.Join
	r, err := g.server.Join(ctx, room.Request{Method: join.Method, Target: join.Room, Options: options, Token: hello.Token})
	if err == nil && !g.wasMatched(r.ID) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.matched = append(g.matched[max(len(g.matched)+1-maxKnownRooms, 0):], r.ID)
	}
	return r, g.explainJoin(err, hello)
}

func (g *Game) wasMatched(roomID string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Contains(g.matched, roomID)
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
