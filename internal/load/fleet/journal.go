package fleet

import (
	"log/slog"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/load/report"
)

const (
	// A trouble that goes on is summed up this often, and one that has not been
	// seen for this long is news again.
	digestInterval = time.Minute

	maxWarnings = 200
)

// journal keeps the log short. It writes the first of each kind of trouble and
// counts the rest, so that an outage costs a few lines however many bots it hits.
type journal struct {
	log *slog.Logger

	mu       sync.Mutex
	lastSeen map[trouble]time.Time
	repeats  struct{ joins, connections report.Causes }
	digested time.Time
	troubled bool // trouble has been logged since all was last well
	warned   map[string]bool
}

// trouble is a kind of failure. Causes are few, which bounds the journal.
type trouble struct {
	lost  bool // a connection, as opposed to an attempt to join
	cause string
}

func newJournal(log *slog.Logger) *journal {
	return &journal{log: log, lastSeen: map[trouble]time.Time{}, warned: map[string]bool{}}
}

func (j *journal) failure(kind trouble, bot, detail string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	now, message, repeats := time.Now(), "cannot join; retrying", &j.repeats.joins
	if kind.lost {
		message, repeats = "lost the connection; rejoining", &j.repeats.connections
	}
	last, seen := j.lastSeen[kind]
	j.lastSeen[kind] = now
	if seen && now.Sub(last) < digestInterval {
		repeats.Count(kind.cause, 1)
		j.log.Debug(message, "bot", bot, "cause", kind.cause, "error", detail)
		return
	}
	if !j.troubled {
		j.troubled, j.digested = true, now
	}
	j.log.Warn(message, "bot", bot, "cause", kind.cause, "error", detail)
}

// review is called every second. It sums up the repeats, and says when trouble is over.
func (j *journal) review(playing, wanted int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	recovered := j.troubled && playing == wanted && playing > 0
	repeated := len(j.repeats.joins)+len(j.repeats.connections) > 0
	if !recovered && (!repeated || time.Since(j.digested) < digestInterval) {
		return
	}
	attributes := []any{"playing", playing, "of", wanted}
	if repeated {
		attributes = append(attributes, "more_failed_joins", j.repeats.joins.String(), "more_disconnects", j.repeats.connections.String())
	}
	if j.troubled = playing < wanted; j.troubled {
		j.log.Warn("still retrying", attributes...)
	} else {
		j.log.Info("all bots are playing", attributes...)
	}
	j.repeats.joins, j.repeats.connections, j.digested = nil, nil, time.Now()
}

// first reports whether key is new. After maxWarnings keys, none is.
func (j *journal) first(key string) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.warned[key] || len(j.warned) >= maxWarnings {
		return false
	}
	j.warned[key] = true
	return true
}

func (j *journal) warnOnce(message string) {
	if j.first(message) {
		j.log.Warn(message)
	}
}
