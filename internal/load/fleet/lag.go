package fleet

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/squadmate/squadmate/internal/load/report"
)

const lagInterval = 50 * time.Millisecond

// lagWatch measures how late the process wakes from short sleeps. A process that
// is short of a processor reads its sockets late and in bunches, which would
// otherwise pass for a slow server.
type lagWatch struct {
	began time.Time

	// Both are times since began.
	due           atomic.Int64 // the end of the present sleep; 0 before the first
	strainedUntil atomic.Int64
}

func (w *lagWatch) run(ctx context.Context, into *shard) {
	timer := time.NewTimer(lagInterval)
	defer timer.Stop()
	for {
		due := time.Since(w.began) + lagInterval
		w.due.Store(int64(due))
		timer.Reset(lagInterval)
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
		}
		late := min(time.Since(w.began)-due, time.Hour)
		w.noteWait(late)
		into.update(func(t *report.Tally) {
			// A long freeze stands for all the sleeps that it swallowed.
			t.Lag.Record(late)
			for late > lagInterval {
				late -= lagInterval
				t.Lag.Record(late)
			}
		})
	}
}

// noteWait takes how long some work has just waited for its turn. Bots tell it
// too, because the scheduler lets a timer's goroutine jump their queue.
func (w *lagWatch) noteWait(wait time.Duration) {
	if wait > lagInterval/2 {
		w.strainedUntil.Store(int64(time.Since(w.began) + min(wait, time.Second)))
	}
}

// strained reports whether the process is late now, or is catching up.
func (w *lagWatch) strained(now time.Time) bool {
	elapsed, due := int64(now.Sub(w.began)), w.due.Load()
	return due > 0 && elapsed > due+int64(lagInterval/2) || elapsed < w.strainedUntil.Load()
}
