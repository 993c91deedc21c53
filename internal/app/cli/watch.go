package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/squadmate/squadmate/client/binding"
	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/app/launch"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/binding/har"
	"github.com/squadmate/squadmate/internal/binding/watch"
	"github.com/squadmate/squadmate/protocol"
)

type watchCommand struct {
	Every time.Duration `default:"2s" help:"How often to print the state."`
	Items int           `default:"12" help:"How many items of each collection to print."`
	Once  bool          `help:"Print the state once, and leave."`

	HAR    string `name:"har" placeholder:"FILE" help:"Show the binding against a browser's HAR export, with no server."`
	Socket int    `help:"With --har: which of several WebSockets in the file, from 1."`
}

func (c *watchCommand) run(ctx context.Context, in *invocation) error {
	var settings config.Bots
	settingsErr := in.env.Parse(&settings)
	server, serverErr := launch.LoadServer(&settings)
	bound, bindingErr := bindingToWatch(string(settings.Game))
	if err := errors.Join(c.check(), settingsErr, serverErr, config.Blame("BOT_GAME", bindingErr)); err != nil {
		return badInput(err)
	}
	hello := protocol.Hello{Name: cmp.Or(settings.Name, "watcher"), Team: settings.Team, Room: settings.Room}
	if c.HAR != "" {
		return c.replay(ctx, in, string(settings.Game), hello)
	}
	if len(server.Tokens) > 0 {
		hello.Token = server.Tokens[0]
	}
	if settings.Duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, settings.Duration)
		defer cancel()
	}
	err := binding.Watch(ctx, bound, redactingWriter{in.Stdout, server.Redact}, binding.WatchOptions{
		Options: binding.Options{URL: server.URL.String(), Header: server.Header, TLS: server.TLS},
		Hello:   hello, Every: c.Every, Items: c.Items, Once: c.Once,
	})
	if err != nil {
		return errors.New(server.Redact(err.Error()))
	}
	return nil
}

func (c *watchCommand) replay(ctx context.Context, in *invocation, game string, hello protocol.Hello) error {
	bound, err := file.Load(game)
	if err != nil {
		return badInput(err)
	}
	visit, err := har.Open(c.HAR, c.Socket)
	if err != nil {
		return badInput(err)
	}
	return watch.Replay(ctx, bound, visit, in.Stdout, watch.Options{Hello: hello, Every: c.Every, Items: c.Items, Once: c.Once})
}

func (c *watchCommand) check() error {
	switch {
	case c.Every < 50*time.Millisecond:
		return errors.New("--every must be at least 50ms")
	case c.Socket != 0 && c.HAR == "":
		return errors.New("--socket needs --har")
	case c.Items < 1:
		return errors.New("--items must be at least 1")
	}
	return nil
}

func bindingToWatch(nameOrPath string) (*binding.Binding, error) {
	if nameOrPath == "" {
		return nil, errors.New(`name a binding; a file with the line "socketio: 4", or "websocket: json", or the lines "colyseus: 0.17" and "join: {room: ROOM_TYPE}" is enough to start`)
	}
	return binding.Load(nameOrPath)
}

// redactingWriter hides the secrets that a game repeats. Each write must be whole lines.
type redactingWriter struct {
	out    io.Writer
	redact func(string) string
}

func (w redactingWriter) Write(lines []byte) (int, error) {
	_, err := io.WriteString(w.out, w.redact(string(lines)))
	return len(lines), err
}
