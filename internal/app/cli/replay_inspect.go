package cli

import (
	"context"
	"fmt"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/tools/inspect"
)

// inspectRecording serves the inspector of a recording until ctx ends.
func inspectRecording(ctx context.Context, in *invocation, recording inspect.Recording) error {
	env := in.env.Only("BOT_HTTP_ADDR", "BOT_HTTP_TOKEN", "BOT_LOG_LEVEL", "BOT_LOG_FORMAT").
		Over(config.Environment{"BOT_HTTP_ADDR": launch.AnyLoopbackPort})
	var bots config.Bots
	var logging config.Logging
	if err := env.Parse(&bots, &logging); err != nil {
		return badInput(err)
	}
	return badInput(launch.InspectRecording(ctx, recording, &bots, in.newConsole(logging).log, func(url string) {
		fmt.Fprintf(in.Stdout, "Inspect the recording at %s (Ctrl-C ends it)\n", url)
	}))
}
