// Package server puts the arena on the network: rooms of the game behind a
// WebSocket at /ws, and the page to watch or play at /.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/protocol"
)

// Seats in a room.
const (
	DefaultSeats = 16
	MaxSeats     = 64
)

// DefaultMaxConnections is the default of [Options.MaxConnections].
const DefaultMaxConnections = 4096

// Options sets up a server. The zero value is an open arena with no spectators.
type Options struct {
	Map        string // a name or a file; if empty, rooms take the three maps in turn
	Seats      int    // in each room, DefaultSeats if 0; see BotSeats
	Token      string // that every client must present, if set
	Spectators bool
	HideMap    bool // bots get rays in place of the map
	Extras     bool // see [arena.Options]
	Mode       arena.Mode
	Signals    protocol.Optional[bool] // see [arena.Options]
	Seed       uint64

	// OtherModes lets a hello name a mode as its room, to get one of that mode's numbered rooms.
	OtherModes bool

	// Hosts lists domain names that browsers may use, besides addresses
	// and local names. With a Token any name will do.
	Hosts []string

	// MaxConnections bounds the open sockets; one address may hold half of them.
	MaxConnections int

	// InspectorURL is a link for the page to show, if set.
	InspectorURL string

	// OnPerson is called for each person who takes a seat. The context ends when
	// they give it up, or the server stops. It must not block or call the server.
	OnPerson func(seated context.Context, person Person)

	// OnVisitor is called in the same way for each person, and each spectator who named a room.
	OnVisitor func(seated context.Context, room string)

	Logger *slog.Logger // silent if nil
}

// Person is a human player.
type Person struct{ Name, Team, Room string }

// BotSeats returns how many of a room's seats bots may take. The other quarter is kept for people.
func BotSeats(seats int) int { return max(1, seats-max(1, seats/4)) }

// Server is an arena. It serves once.
type Server struct {
	options Options
	log     *slog.Logger
	lobby   *lobby
	limiter *limiter
}

// New loads the maps. An error is a fault of the options or of a map file.
func New(options Options) (*Server, error) {
	options.Seats = cmp.Or(options.Seats, DefaultSeats)
	options.MaxConnections = cmp.Or(options.MaxConnections, DefaultMaxConnections)
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	if options.Seats < 1 || options.Seats > MaxSeats {
		return nil, fmt.Errorf("a room has 1 to %d seats, not %d", MaxSeats, options.Seats)
	}
	names := arena.Maps
	if options.Map != "" {
		names = []string{options.Map}
	}
	levels := make([]*arena.Level, len(names))
	for i, name := range names {
		var err error
		if levels[i], err = arena.LoadLevel(name, options.Seed); err != nil {
			return nil, err
		}
		if err = levels[i].Check(options.Mode); err != nil {
			return nil, err
		}
	}
	return &Server{
		options: options, log: options.Logger,
		lobby: newLobby(options, levels), limiter: newLimiter(options.MaxConnections),
	}, nil
}

// Serve answers on listener until ctx ends, then tells every client that it is
// shutting down. It closes the listener, and leaves nothing running.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	web := &http.Server{
		Handler:           s.routes(),
		ConnState:         s.limiter.watchHTTP,
		ReadHeaderTimeout: helloTimeout, ReadTimeout: writeTimeout, WriteTimeout: writeTimeout,
		IdleTimeout: time.Minute, MaxHeaderBytes: 32 << 10,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	var closer sync.WaitGroup
	closer.Go(func() {
		<-ctx.Done()
		web.Close()
	})
	err := web.Serve(listener)
	stop()
	closer.Wait()
	s.limiter.shutDown(&protocol.Error{Code: protocol.CodeShutdown, Message: "the arena is shutting down"})
	s.lobby.shutDown()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}
