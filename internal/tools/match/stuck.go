package match

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/arena"
)

// A body is stuck during a window of stuckTicks if it tries to move in the first
// tick and in most ticks, and stays within stuckDistance of where it began.
const (
	stuckTicks    = int(2 * arena.TickRate)
	stuckDistance = 0.5 // metres
)

// stuckDetector follows one life of a body.
type stuckDetector struct {
	recent  [stuckTicks]stuckSample // by tick modulo stuckTicks
	ticks   int
	tries   int // among recent
	counted int // the tick up to which stuck time has been reported
}

type stuckSample struct {
	pos         grid.Vec
	triedToMove bool
}

// add takes the next tick, and returns the number of stuck ticks that it reveals,
// without those returned before.
func (d *stuckDetector) add(pos grid.Vec, triedToMove bool) int {
	slot := &d.recent[d.ticks%stuckTicks]
	if slot.triedToMove {
		d.tries--
	}
	if triedToMove {
		d.tries++
	}
	*slot = stuckSample{pos, triedToMove}
	d.ticks++

	first := d.recent[d.ticks%stuckTicks]
	if d.ticks < stuckTicks || !first.triedToMove || 2*d.tries <= stuckTicks || pos.Dist(first.pos) >= stuckDistance {
		return 0
	}
	for i := range d.recent {
		if d.recent[i].pos.Dist(first.pos) >= stuckDistance {
			return 0
		}
	}
	found := min(d.ticks-d.counted, stuckTicks)
	d.counted = d.ticks
	return found
}
