package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/arena/server"
	"github.com/squadmate/squadmate/protocol"
)

type arenaCommand struct{}

func (*arenaCommand) run(ctx context.Context, in *invocation) error {
	var settings config.Arena
	var logging config.Logging
	settingsErr := in.env.Parse(&settings, &logging)
	log := in.newConsole(logging).log
	options := arenaOptions(&settings, log)
	arena, err := server.New(options)
	if err = errors.Join(settingsErr, config.Blame("ARENA_MAP", err)); err != nil {
		return badInput(err)
	}
	listener, err := launch.Listen("ARENA_ADDR", settings.Addr)
	if err != nil {
		return badInput(err)
	}
	log.Info("the arena is open", "address", listener.Addr().String(), "seed", options.Seed, "spectators", options.Spectators)
	page := launch.DescribeAddress(listener)
	fmt.Fprintf(in.Stdout, "Watch or play at %s\n", page)
	if page == launch.PageURL(listener) {
		fmt.Fprintf(in.Stdout, "Bots join with BOT_SERVER_URL=%s\n", socketURL(page))
	}
	return arena.Serve(ctx, listener)
}

func arenaOptions(settings *config.Arena, log *slog.Logger) server.Options {
	return server.Options{
		Map: string(settings.Map), Seats: settings.Seats, Token: string(settings.Token),
		Spectators: settings.Spectators.Or(settings.Addr.IsLoopback()), HideMap: !settings.SendMap.Or(true),
		Extras: settings.Extras.Or(false), Mode: arena.Mode(settings.Mode),
		Signals: protocol.Optional[bool]{Value: settings.Signals.Or(false), Present: settings.Signals.IsSet()},
		Seed:    settings.Seed.OrRandom(), Hosts: settings.Hosts, MaxConnections: settings.MaxConnections, Logger: log,
	}
}

// socketURL returns the address of the socket that goes with the arena's page.
func socketURL(page string) string { return "ws" + strings.TrimPrefix(page, "http") + "ws" }
