// Package squadmate runs game bots that join a multiplayer game as network
// clients.
package squadmate

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/squadmate/squadmate/internal/cli"
)

// Options are a program's own additions. The zero value adds nothing.
type Options struct{}

// Main runs the command line and exits: with 0 if all went well, 1 if the run
// failed, and 2 for a bad setting or file. The first SIGINT or SIGTERM ends the
// run politely, and a second one ends the process.
func Main(Options) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Run(ctx, cli.Process{
		Args: os.Args[1:], Environ: os.Environ(), Stdout: os.Stdout, Stderr: os.Stderr, Setenv: os.Setenv,
	}))
}
