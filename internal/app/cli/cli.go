// Package cli is the command line. commands.go lists the commands, and each has
// a file of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/alecthomas/kong"

	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/load/report"
)

const description = "Game bots that join a multiplayer game as network clients. With no command, it runs bots."

// Process is all that the command line is given.
type Process struct {
	Args           []string // without the program's name
	Environ        []string // NAME=value
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Additions      launch.Additions

	// Setenv, if not nil, is given the variables of an env file that Go's own
	// libraries read, such as HTTPS_PROXY.
	Setenv func(name, value string) error
}

type globalFlags struct {
	EnvFile []string `help:"Read settings from a file of NAME=value lines. The environment wins over it." placeholder:"FILE" sep:"none"`
}

// Run runs a command line until it is done or ctx ends, and returns its exit status.
func Run(ctx context.Context, process Process) int {
	err := execute(ctx, process)
	if err == nil {
		return exitFine
	}
	if !errors.Is(err, errFailed) {
		fmt.Fprintln(process.Stderr, report.Unmark(textfile.Printable(err.Error())))
	}
	if user := os.Getuid(); user >= 0 && errors.Is(err, fs.ErrPermission) {
		fmt.Fprintf(process.Stderr, "This process runs as user %d. In Compose, SQUADMATE_USER sets another.\n", user)
	}
	if _, bad := errors.AsType[inputError](err); bad {
		return exitBadInput
	}
	return exitFailed
}

func execute(ctx context.Context, process Process) error {
	var flags globalFlags
	helped := false
	options := []kong.Option{
		kong.Name("bot"), kong.Description(description),
		kong.Writers(process.Stdout, process.Stderr),
		kong.Help(printHelp), kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.Exit(func(int) { helped = true }),
	}
	runners := map[string]runner{}
	for _, c := range commands() {
		var tags []string
		if c.name == defaultCommand {
			tags = append(tags, `default:"1"`)
		}
		runners[c.name] = c.runner
		options = append(options, kong.DynamicCommand(c.name, c.help, "", c.runner, tags...))
	}
	parser, err := kong.New(&flags, options...)
	if err != nil {
		return err
	}
	parsed, err := parser.Parse(withAliases(process.Args))
	if helped {
		return nil
	}
	if err != nil {
		return badInput(usageError(err))
	}
	in, err := newInvocation(process, flags.EnvFile)
	if err != nil {
		return badInput(err)
	}
	defer func() { in.console.flush() }()
	return runners[parsed.Selected().Name].run(ctx, in)
}
