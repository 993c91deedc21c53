package behavior

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
)

// orderPatience is how many seconds an order waits for a way to open, on a map
// that has changed or that the bot is learning.
const orderPatience = 6

// setback is a run of ticks in which the bot could not carry on with its order.
type setback struct{ first, last float64 }

// OnOrder gives a new order the whole of its patience.
func (t *travel) OnOrder(*brain.Bot, brain.Order) string {
	t.setback.last = never
	return ""
}

// persist turns Failed into Running for as long as what holds up the bot's
// order may pass, as a shut door does. Without an order it changes nothing.
func persist(b *brain.Bot, status task.Status, patience float64) task.Status {
	const (
		briefPatience = 2.5 // seconds, on a map that has never changed
		gap           = 2   // seconds without a failure that end a setback
	)
	if status != task.Failed || b.Order().Word == "" {
		return status
	}
	s := &brain.Storage[travel](b).setback
	if b.Now()-s.last > gap {
		s.first = b.Now()
	}
	s.last = b.Now()
	terrain := b.World().Map()
	if !b.World().Learning() && !terrain.ChangedWithin(grid.Cell{}, grid.Cell{X: terrain.Width() - 1, Y: terrain.Height() - 1}) {
		patience = min(patience, briefPatience)
	}
	if b.Now() < s.first+patience {
		return task.Running
	}
	return task.Failed
}

// abandonUnlessItPasses is called in each tick in which the order cannot go on.
func abandonUnlessItPasses(b *brain.Bot, why string) {
	if persist(b, task.Failed, orderPatience) == task.Failed {
		b.AbandonOrder(why)
	}
}
