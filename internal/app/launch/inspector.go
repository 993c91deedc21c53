package launch

import (
	"context"
	"errors"
	"log/slog"
	"net"

	"github.com/squadmate/squadmate/internal/app/config"
	"github.com/squadmate/squadmate/internal/tools/inspect"
)

// AnyLoopbackPort stands in for BOT_HTTP_ADDR in the commands that always serve the inspector.
const AnyLoopbackPort = "127.0.0.1:0"

var errInspectorNeedsToken = errors.New("BOT_HTTP_ADDR is not a loopback address, so the inspector needs BOT_HTTP_TOKEN")

// InspectorURL returns where a browser on this machine finds the inspector that
// a listener serves, or "" if it serves none.
func InspectorURL(listener net.Listener, token config.Secret) string {
	if listener == nil || !inspect.NewAccess(listener.Addr(), string(token)).Possible() {
		return ""
	}
	return PageURL(listener)
}

// mountInspector serves the inspector on a run's listener. If nobody may use it,
// it only says why, and the bots are left untapped.
func (r *Run) mountInspector() {
	var live inspect.Live
	access := inspect.NewAccess(r.listener.Addr(), string(r.plan.settings.InspectorToken()))
	r.mux.Handle("GET /", live.Handler(access))
	if !access.Possible() {
		r.plan.log.Info("the inspector is off", "reason", errInspectorNeedsToken)
		return
	}
	r.plan.log.Info("serving the inspector", "url", DescribeAddress(r.listener))
	r.plan.Attach(func(bot Bot) Tap {
		probe := live.Add(bot.Name, bot.Brain, bot.Mind)
		return Tap{Wrap: probe.Wrap, OnNote: probe.Note, Close: probe.Close}
	})
}

// InspectRecording serves the inspector of a recording at BOT_HTTP_ADDR until ctx
// ends, and tells ready its URL. An error is the fault of the settings or the recording.
func InspectRecording(ctx context.Context, recording inspect.Recording, settings *config.Bots, log *slog.Logger, ready func(url string)) error {
	listener, err := Listen("BOT_HTTP_ADDR", settings.HTTPAddr)
	if err != nil {
		return err
	}
	defer listener.Close()
	access := inspect.NewAccess(listener.Addr(), string(settings.InspectorToken()))
	if !access.Possible() {
		return errInspectorNeedsToken
	}
	replay, err := inspect.NewReplay(ctx, recording)
	if errors.Is(err, context.Canceled) {
		return nil
	} else if err != nil {
		return err
	}
	defer replay.Close()
	defer serve(listener, replay.Handler(access), log)()
	ready(DescribeAddress(listener))
	<-ctx.Done()
	return nil
}
