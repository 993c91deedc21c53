// Package squadmate runs game bots that join a multiplayer game as network
// clients.
//
// [Main] is the whole `bot` command line, with a program's own behaviours or
// game added. [Run] plays a fleet from Go, in a test for example. Both take
// their settings by the names in docs/settings.md.
package squadmate

import (
	"crypto/tls"
	"net/http"
	"net/url"
	"os"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/app/cli"
	"github.com/squadmate/squadmate/internal/app/launch"
)

// Options are a program's own additions. The zero value adds nothing.
type Options struct {
	// Parts are conditions, actions and schemes that brain files can name,
	// beside the stock ones.
	Parts brain.Parts

	// Game, if set, makes the game that the bots play, in place of the native
	// protocol. It is called once, while the settings are checked, and should
	// not connect yet. An error counts as a bad setting. The commands that bring
	// their own game or protocol, such as demo, match and probe, do not use it.
	Game func(Server) (client.Game, error)
}

// Server is how the settings say to reach a game's server. A bot's token, team
// and room come later, in the hello of [client.Game.Join].
type Server struct {
	// URL is BOT_SERVER_URL, with any secrets that it holds. It is never nil.
	// No scheme and http become ws, and https becomes wss; any other is kept.
	URL    *url.URL
	Header http.Header // BOT_HEADERS; never nil
	TLS    *tls.Config // trusts BOT_CA_FILE; nil without one
}

// Main runs the command line and exits: with 0 if all went well, 1 if the run
// failed, and 2 for a bad setting or file. The first SIGINT, SIGTERM or SIGHUP
// ends the run politely, and another, a second or more later, ends the process.
func Main(options Options) {
	os.Exit(cli.Run(untilSignal(), cli.Process{
		Args: os.Args[1:], Environ: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Setenv: os.Setenv,
		Additions: options.additions(),
	}))
}

func (o Options) additions() launch.Additions {
	additions := launch.Additions{Parts: o.Parts}
	if o.Game != nil {
		additions.Game = func(server launch.Server) (client.Game, error) {
			return o.Game(Server{URL: server.URL, Header: server.Header, TLS: server.TLS})
		}
	}
	return additions
}
