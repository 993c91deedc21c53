package match

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/arena"
)

// A body is stuck through any stuckTicks in a row that begin with asking to
// move, in most of which it asks, and in which it is never stuckDistance from
// where it began.
const (
	stuckTicks    = int(2 * arena.TickRate)
	stuckDistance = 0.5 // metres
)

// stuckWatch follows one life of a body.
type stuckWatch struct {
	recent  [stuckTicks]moment // by tick modulo stuckTicks
	ticks   int
	asks    int // among recent
	counted int // the tick up to which stuck time has been reported
}

type moment struct {
	pos   grid.Vec
	asked bool
}

// add takes the next tick, and returns how many ticks it shows to have been
// stuck, leaving out those reported before.
func (w *stuckWatch) add(pos grid.Vec, asked bool) int {
	slot := &w.recent[w.ticks%stuckTicks]
	if slot.asked {
		w.asks--
	}
	if asked {
		w.asks++
	}
	*slot = moment{pos, asked}
	w.ticks++

	first := w.recent[w.ticks%stuckTicks]
	if w.ticks < stuckTicks || !first.asked || 2*w.asks <= stuckTicks || pos.Dist(first.pos) >= stuckDistance {
		return 0
	}
	for i := range w.recent {
		if w.recent[i].pos.Dist(first.pos) >= stuckDistance {
			return 0
		}
	}
	found := min(w.ticks-w.counted, stuckTicks)
	w.counted = w.ticks
	return found
}
