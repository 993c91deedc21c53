package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/tools/probe"
	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

type probeCommand struct {
	URL string `arg:"" optional:"" help:"The server; the default is BOT_SERVER_URL. BOT_TOKEN, BOT_HEADERS, BOT_CA_FILE, BOT_CODEC, BOT_TEAM and BOT_ROOM apply."`
}

func (c *probeCommand) run(ctx context.Context, in *invocation) error {
	env := in.env
	if c.URL != "" {
		if _, err := socket.ParseURL(c.URL); err != nil {
			return badInput(err)
		}
		env = config.Environment{"BOT_SERVER_URL": c.URL}.Over(env)
	}
	var settings config.Bots
	settingsErr := env.Parse(&settings)
	server, err := launch.LoadServer(&settings)
	if settings.Game != "" {
		err = errors.Join(err, errors.New("BOT_GAME: the probe speaks only the native protocol; bot watch looks at a game through its binding"))
	}
	if err = errors.Join(settingsErr, err); err != nil {
		return badInput(err)
	}
	options := probe.Options{
		URL: server.URL.String(), Socket: socket.Options{Header: server.Header, TLS: server.TLS},
		Team: settings.Team, Room: settings.Room,
	}
	if len(server.Tokens) > 0 {
		options.Token = server.Tokens[0]
	}
	if settings.Codec == protocol.JSON.String() {
		options.Codec = protocol.JSON
	}
	report, err := probe.Run(ctx, options)
	switch {
	case ctx.Err() != nil:
		return fmt.Errorf("the probe was stopped before its verdict: %w", ctx.Err())
	case err != nil:
		return badInput(config.Blame("BOT_SERVER_URL", err))
	}
	if _, err := io.WriteString(in.Stdout, server.Redact(report.String())); err != nil {
		return err
	}
	if report.Faults() > 0 {
		return errFailed
	}
	return nil
}
