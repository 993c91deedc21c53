package fleet

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/protocol"
)

// failed counts and logs the end of an attempt to join, or of a connection.
func (b *bot) failed(failure client.Failure) {
	f, cause := b.fleet, causeOf(failure)
	var name string
	var waited time.Duration
	f.locked(func() {
		name = b.name
		waited = b.endJoin()
		f.setPlaying(b, false)
		if f.filler != nil && !failure.Joined && f.filler.failed(f.slots.members(), cause == string(protocol.CodeFull)) {
			failure.Final = false // if it stops, another takes its place
		}
	})
	b.meter.shard.update(func(t *report.Tally) {
		switch {
		case failure.Joined:
			t.Disconnects.Count(cause, 1)
		case cause != string(protocol.CodeNameTaken): // a step in choosing a name
			t.JoinFailures.Count(cause, 1)
		}
		if failure.Cause == client.CauseTimeout && waited > 0 {
			t.JoinTime.Record(waited)
		}
	})

	detail := b.describe(failure.Err)
	if hint := f.options.UnreachableHint; hint != "" && cause == string(client.CauseUnreachable) {
		detail += "; " + hint
	}
	if panicked, ok := errors.AsType[*client.PanicError](failure.Err); ok {
		b.panicked(detail, "stack", panicked.Stack)
	}
	switch {
	case failure.Final:
		b.stopForGood(name, cause, detail)
	case cause == string(protocol.CodeNameTaken):
		f.options.Logger.Debug("the name is taken; trying another", "bot", name)
	default:
		f.log.failure(failureKind{failure.Joined, cause}, name, detail)
	}
}

func (b *bot) stopForGood(name, cause, detail string) {
	f, level := b.fleet, slog.LevelDebug
	if f.log.first("stopped " + cause) {
		level = slog.LevelError
	}
	f.options.Logger.Log(context.Background(), level, "stopped for good", "bot", name, "error", detail)
	f.locked(func() {
		if f.failure == "" {
			f.failure = name + " stopped for good: " + detail
		}
		b.stoppedForGood = true
		f.rejections++
	})
}
