package cli

import (
	"context"

	"github.com/squadmate/squadmate/internal/app/config"
)

// runner is a struct with kong's tags for the flags and arguments of a command.
type runner interface {
	// run returns when it is done or soon after ctx ends. An error is printed,
	// and gives exit status 1, or 2 if it comes from badInput.
	run(ctx context.Context, in *invocation) error
}

// command is an entry of the command line.
type command struct {
	name     string
	runner   runner // parsing fills it in
	help     string
	settings []any // the groups of variables that its help lists
}

const defaultCommand = "run"

// commands returns every command, with its flags unset, in the order of the help.
func commands() []command {
	bots, logging, arena := config.Bots{}, config.Logging{}, config.Arena{}
	return []command{
		{defaultCommand, &runCommand{}, "Run bots against BOT_SERVER_URL (the default).", []any{bots, logging}},
		{"demo", &demoCommand{}, "Run the arena and four bots a side, and print where to watch or play.", []any{arena, bots, logging}},
		{"arena", &arenaCommand{}, "Serve the bundled game, without bots.", []any{arena, logging}},
		{"match", &matchCommand{}, "Play brains against each other, as fast as the CPU allows.", nil},
		{"replay", &replayCommand{}, "Run a bot's mind again on a recording, and compare every command.", nil},
		{"check", &checkCommand{}, "Find mistakes in the settings, or in brain, skill, map and binding files.", []any{bots, logging, arena}},
		{"probe", &probeCommand{}, "Join a server that speaks the protocol, and say what is wrong with it.", nil},
		{"draft", &draftCommand{}, "Print a first binding for a game, from a capture of a person playing it.", nil},
		{"watch", &watchCommand{}, "Print a game's state and messages, and what the binding in BOT_GAME makes of them.", []any{bots}},
		{"report", &reportCommand{}, "Merge the reports of several processes, and apply thresholds to the whole.", nil},
		{"show", &showCommand{}, "List the built-in brains, skills, maps and bindings, or print one to start from.", nil},
		{"health", &healthCommand{}, "Ask a running bot or arena whether it is well, for a container's health check.", nil},
		{"version", &versionCommand{}, "Print the version.", nil},
	}
}
