package fleet

import (
	"context"
	"log/slog"
	"strings"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/internal/load/report"
)

// noted logs a mind's decisions at the debug level. A warning or a panic is
// logged once for the whole fleet, since every bot has the same ones.
func (b *bot) noted(note brain.Note) {
	f, log := b.fleet, b.fleet.options.Logger
	switch note.Kind {
	case brain.NotePanic:
		b.panicked(f.options.Redact(note.Subject + ": " + note.Reason))
		return
	case brain.NoteWarning:
		if f.log.first(note.Subject + note.Reason) {
			log.Warn("a brain warns", "bot", b.identity.Name, "subject", f.options.Redact(note.Subject), "warning", f.options.Redact(note.Reason))
		}
		return
	case brain.NoteStuck:
		b.meter.shard.update(func(t *report.Tally) { t.Play.Stuck++ })
	}
	if log.Enabled(context.Background(), slog.LevelDebug) {
		log.Debug(string(note.Kind), "bot", b.identity.Name, "tick", note.Tick,
			"subject", f.options.Redact(note.Subject), "reason", f.options.Redact(note.Reason))
	}
}

func (b *bot) panicked(message string, attributes ...any) {
	b.meter.shard.update(func(t *report.Tally) { t.Play.Panics++ })
	// Numbers, such as an index that is out of range, do not make it another panic.
	if b.fleet.log.first(strings.Map(dropDigits, message)) {
		b.fleet.options.Logger.With("bot", b.identity.Name, "error", message).Error("panic; repeats are only counted", attributes...)
	}
}

func dropDigits(r rune) rune {
	if '0' <= r && r <= '9' {
		return -1
	}
	return r
}
