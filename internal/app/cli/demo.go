package cli

import (
	"context"
	"errors"
	"fmt"
	"net"

	"golang.org/x/sync/errgroup"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/arena/server"
	"github.com/squadmate/squadmate/internal/load/fleet"
)

const demoBots = "8"

type demoCommand struct{}

// Help adds to the command's own help.
func (*demoCommand) Help() string {
	return "Each person who joins gets a medic as a companion, and can try the other modes. BOT_COUNT defaults to " + demoBots + ", and BOT_HTTP_ADDR, " +
		"which serves the inspector, to a free port on loopback. The bots always join " +
		"this arena, with its token, so the settings for reaching another server do not apply."
}

// demo is an arena and the fleet that plays in it.
type demo struct {
	listener net.Listener
	arena    *server.Server
	console  *console
	run      *launch.Run

	inspector    net.Listener // BOT_HTTP_ADDR
	inspectorURL string       // empty if that serves no inspector
}

func (*demoCommand) run(ctx context.Context, in *invocation) error {
	outliveReaders()
	var d demo
	if err := d.prepare(in); err != nil {
		for _, listener := range []net.Listener{d.listener, d.inspector} {
			if listener != nil {
				listener.Close()
			}
		}
		return badInput(err)
	}
	fmt.Fprintf(in.Stdout, "Watch or play at %s\n", launch.DescribeAddress(d.listener))
	if d.inspectorURL != "" {
		fmt.Fprintf(in.Stdout, "Inspect the bots at %s\n", launch.DescribeAddress(d.inspector))
	}

	// The arena outlasts the bots, so that they leave and are not dropped.
	serving, stopArena := context.WithCancel(context.WithoutCancel(ctx))
	arena, playing := errgroup.WithContext(ctx)
	arena.Go(func() error { return d.arena.Serve(serving, d.listener) })
	result, err := d.run.Play(playing)
	stopArena()
	return in.conclude(result, errors.Join(err, arena.Wait()))
}

func (d *demo) prepare(in *invocation) error {
	var arena config.Arena
	var bots config.Bots
	var logging config.Logging
	defaults := config.Environment{"BOT_DEFAULT_COUNT": demoBots, "BOT_HTTP_ADDR": launch.AnyLoopbackPort}
	problems := []error{in.env.Over(defaults).Parse(&arena, &bots, &logging)}
	d.console = in.newConsole(logging)

	bots.ServerURL, bots.Token, bots.TokenFile, bots.Game = config.ServerURL{}, arena.Token, "", ""
	var err error
	if arena.Addr != "" {
		if d.listener, err = launch.Listen("ARENA_ADDR", arena.Addr); err == nil {
			err = bots.ServerURL.UnmarshalText([]byte(socketURL(launch.PageURL(d.listener))))
		}
		problems = append(problems, err)
	}
	if bots.HTTPAddr != "" {
		d.inspector, err = launch.Listen("BOT_HTTP_ADDR", bots.HTTPAddr)
		problems = append(problems, err)
		d.inspectorURL = launch.InspectorURL(d.inspector, bots.InspectorToken())
	}
	plan, err := launch.Prepare(bots, launch.Additions{Parts: in.Additions.Parts}, d.console.log)
	problems = append(problems, err)

	options := arenaOptions(&arena, d.console.log)
	options.InspectorURL = d.inspectorURL
	if in.env["ARENA_SEATS"] == "" {
		options.Seats = demoSeats(bots.Size())
	}
	options.OnPerson = func(seated context.Context, person server.Person) {
		d.run.Fleet.Accompany(seated, fleet.Person(person))
	}
	rooms := &sideRooms{homes: homeRooms(bots.Room, bots.Size(), options.Seats), rooms: map[string]*sideRoom{}}
	rooms.populate = func(visited context.Context, room string) {
		d.run.Fleet.Populate(visited, room, min(bots.Size(), maxSideRoomBots))
	}
	options.OnVisitor = rooms.visit
	options.OtherModes = true
	d.arena, err = server.New(options)
	if err = errors.Join(append(problems, config.Blame("ARENA_MAP", err))...); err != nil {
		return err
	}
	d.console.log.Info("the arena is open", "address", d.listener.Addr().String(), "seed", options.Seed)
	d.run, err = plan.Start(launch.StartOptions{OnStatus: d.console.showFleet, Print: in.printResult, Demo: true, Listener: d.inspector})
	return err
}

// demoSeats returns the size of a room that holds the bots, and a companion for
// each seat that is kept for people.
func demoSeats(bots int) int {
	seats := server.DefaultSeats
	for seats < server.MaxSeats && server.BotSeats(seats) < bots+seats-server.BotSeats(seats) {
		seats++
	}
	return seats
}
