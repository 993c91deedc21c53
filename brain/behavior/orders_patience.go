package behavior

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
)

// orderPatience is how many seconds an order waits for a way to open, on a map
// that has changed or that the bot is learning.
const orderPatience = 6

// setback is a run of ticks in which the bot could not carry on with something.
type setback struct {
	first, last float64
	begun       bool
}

// lasts counts this tick as part of the setback, and returns its length in seconds.
func (s *setback) lasts(b *brain.Bot) float64 {
	const gap = 2 // seconds without a failure that end a setback
	if !s.begun || b.Now()-s.last > gap {
		s.first, s.begun = b.Now(), true
	}
	s.last = b.Now()
	return s.last - s.first
}

// OnOrder gives a new order the whole of its patience.
func (t *travel) OnOrder(*brain.Bot, brain.Order) string {
	t.setback = setback{}
	return ""
}

// persist turns Failed into Running for as long as what holds up the bot's
// order may pass, as a shut door does. Without an order it changes nothing.
func persist(b *brain.Bot, status task.Status, patience float64) task.Status {
	if status == task.Failed && b.Order().Word != "" && brain.Storage[travel](b).setback.lasts(b) < patienceOnThisMap(b, patience) {
		return task.Running
	}
	return status
}

// patienceOnThisMap shortens a wait for a way to open, on a map that has never changed.
func patienceOnThisMap(b *brain.Bot, seconds float64) float64 {
	const briefPatience = 2.5 // seconds
	terrain := b.World().Map()
	if b.World().Learning() || terrain.ChangedWithin(grid.Cell{}, grid.Cell{X: terrain.Width() - 1, Y: terrain.Height() - 1}) {
		return seconds
	}
	return min(seconds, briefPatience)
}

// abandonUnlessItPasses is called in each tick in which the order cannot go on.
func abandonUnlessItPasses(b *brain.Bot, why string) {
	if persist(b, task.Failed, orderPatience) == task.Failed {
		b.AbandonOrder(why)
	}
}
