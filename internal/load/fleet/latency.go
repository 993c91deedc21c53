package fleet

import (
	"slices"
	"time"

	"github.com/squadmate/squadmate/internal/load/report"
)

// maxPending bounds the entries of one bot's unanswered inputs. Beyond it,
// neighbours are joined, which moves a wait by about 2% at most.
const maxPending = 128

// inputClock keeps the inputs of a player who sends one at every tick of the
// game's rate. A bot answers only the ticks that come, so the clock makes up an
// input for each that does not.
type inputClock struct {
	period    time.Duration
	due       time.Time // of the next tick; zero while the server owes none
	nextInput time.Time // keeps a burst of ticks from giving more than one input a period
	lastSent  int64     // the tick of the bot's last command
	pending   []pendingInputs
}

// pendingInputs are answered by an ack of their tick or a later one.
type pendingInputs struct {
	report.Inputs
	tick int64
}

// catchUp makes an input for each tick that is a whole period late, and returns how many.
func (c *inputClock) catchUp(now time.Time) (missing int64) {
	if c.due.IsZero() || now.Sub(c.due) < c.period {
		return 0
	}
	missing = int64(now.Sub(c.due) / c.period)
	last := c.due.Add(time.Duration(missing-1) * c.period)
	c.add(pendingInputs{report.Inputs{First: c.due, Last: last, Count: missing}, c.lastSent})
	c.due = last.Add(c.period)
	return missing
}

// ticked takes a tick of play. An early one earns no credit, and the delays of
// late ones add up.
func (c *inputClock) ticked(now time.Time) {
	if c.due.IsZero() || now.Before(c.due) {
		c.due = now
	}
	c.due = c.due.Add(c.period)
}

// takeTurn reports whether the player sends an input now.
func (c *inputClock) takeTurn(now time.Time) bool {
	if now.Before(c.nextInput) {
		return false
	}
	if earliest := now.Add(-c.period / 2); c.nextInput.Before(earliest) {
		c.nextInput = earliest
	}
	c.nextInput = c.nextInput.Add(c.period)
	return true
}

// sent takes a command of the bot.
func (c *inputClock) sent(tick int64, now time.Time) {
	c.lastSent = tick
	if c.takeTurn(now) {
		c.add(pendingInputs{report.Inputs{First: now, Last: now, Count: 1}, tick})
	}
}

func (c *inputClock) add(inputs pendingInputs) {
	if len(c.pending) == maxPending {
		c.joinSmallestPair()
	}
	c.pending = append(c.pending, inputs)
}

func (c *inputClock) joinSmallestPair() {
	size := func(i int) int64 { return c.pending[i].Count + c.pending[i+1].Count }
	smallest := 0
	for i := range len(c.pending) - 1 {
		if size(i) < size(smallest) {
			smallest = i
		}
	}
	later := &c.pending[smallest+1]
	later.First, later.Count = c.pending[smallest].First, size(smallest)
	c.pending = slices.Delete(c.pending, smallest, smallest+1)
}

// acknowledge hands over the inputs that an ack covers, and forgets them.
func (c *inputClock) acknowledge(ack int64, answered func(report.Inputs)) {
	covered := 0
	for covered < len(c.pending) && c.pending[covered].tick <= ack {
		answered(c.pending[covered].Inputs)
		covered++
	}
	c.pending = slices.Delete(c.pending, 0, covered)
}

// overdue yields the inputs that have waited a period or more. A newer one has
// had no chance of an answer.
func (c *inputClock) overdue(now time.Time, yield func(report.Inputs)) {
	for _, inputs := range c.pending {
		if now.Sub(inputs.First) >= c.period {
			yield(inputs.Inputs)
		}
	}
}

// longestWait returns the age of the oldest input that has had no answer.
func (c *inputClock) longestWait(now time.Time) time.Duration {
	if len(c.pending) == 0 {
		return 0
	}
	return now.Sub(c.pending[0].First)
}

// pause forgets all that the server owes.
func (c *inputClock) pause() { *c = inputClock{period: c.period, pending: c.pending[:0]} }
