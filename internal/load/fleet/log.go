package fleet

import (
	"log/slog"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/load/report"
)

const (
	// A failure that goes on is summed up this often, and one that has not been
	// seen for this long is news again.
	digestInterval = time.Minute

	maxWarnings = 200
)

// briefLog keeps the log short. It writes the first of each kind of failure and
// counts the rest, so that an outage costs a few lines however many bots it hits.
type briefLog struct {
	log *slog.Logger

	mu       sync.Mutex
	lastSeen map[failureKind]time.Time
	repeats  struct{ joins, connections report.Causes }
	digested time.Time
	failing  bool // a failure has been logged since all was last well
	warned   map[string]bool
}

// failureKind is what makes two failures the same. Causes are few, which bounds the kinds.
type failureKind struct {
	lost  bool // a connection, as opposed to an attempt to join
	cause string
}

func newBriefLog(log *slog.Logger) *briefLog {
	return &briefLog{log: log, lastSeen: map[failureKind]time.Time{}, warned: map[string]bool{}}
}

func (l *briefLog) failure(kind failureKind, bot, detail string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	message, repeats := "cannot join; retrying", &l.repeats.joins
	if kind.lost {
		message, repeats = "lost the connection; rejoining", &l.repeats.connections
	}
	last, seen := l.lastSeen[kind]
	l.lastSeen[kind] = now
	if seen && now.Sub(last) < digestInterval {
		repeats.Count(kind.cause, 1)
		l.log.Debug(message, "bot", bot, "cause", kind.cause, "error", detail)
		return
	}
	if !l.failing {
		l.failing, l.digested = true, now
	}
	l.log.Warn(message, "bot", bot, "cause", kind.cause, "error", detail)
}

// review is called every second. It sums up the repeats, and says when all bots play again.
func (l *briefLog) review(playing, wanted int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	recovered := l.failing && playing == wanted && playing > 0
	repeated := len(l.repeats.joins)+len(l.repeats.connections) > 0
	if !recovered && (!repeated || time.Since(l.digested) < digestInterval) {
		return
	}
	attributes := []any{"playing", playing, "of", wanted}
	if repeated {
		attributes = append(attributes, "more_failed_joins", l.repeats.joins.String(), "more_disconnects", l.repeats.connections.String())
	}
	l.failing = playing < wanted
	if l.failing {
		l.log.Warn("still retrying", attributes...)
	} else {
		l.log.Info("all bots are playing", attributes...)
	}
	l.repeats.joins, l.repeats.connections = nil, nil
	l.digested = time.Now()
}

// first reports whether key is new. After maxWarnings keys, none is.
func (l *briefLog) first(key string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.warned[key] || len(l.warned) >= maxWarnings {
		return false
	}
	l.warned[key] = true
	return true
}

func (l *briefLog) warnOnce(message string) {
	if l.first(message) {
		l.log.Warn(message)
	}
}
