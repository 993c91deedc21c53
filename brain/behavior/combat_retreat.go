package behavior

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
)

// refuge is a place that a bot retreats to, chosen anew now and then.
type refuge struct {
	noStop
	place grid.Vec
	until float64
}

func (r *refuge) Start(*brain.Bot) { r.until = never }

// keep goes to the place that find gives, facing the enemy.
func (r *refuge) keep(b *brain.Bot, find func() (grid.Vec, bool)) task.Status {
	if b.Now() >= r.until {
		var found bool
		if r.place, found = find(); !found || inHazard(b, r.place) {
			return task.Failed
		}
		r.until = b.Now() + rethinkInterval
	}
	if enemies := threats(b); len(enemies) > 0 {
		faceTowards(b, enemies[0])
	}
	if tripStatus(b.GoTo(brain.Trip{To: r.place, Within: b.Rules().Radius / 2})) == task.Failed {
		return task.Failed
	}
	return task.Running
}

type takeCover struct {
	refuge
	Within float64 `help:"Metres that it may walk" above:"0"`
}

func (t *takeCover) Step(b *brain.Bot) task.Status {
	return t.keep(b, func() (grid.Vec, bool) {
		place, found := b.Influence().Cover(around(b, t.Within), threats(b)...)
		return place, found && !teamTactics(b).isTaken(b, place)
	})
}

type fallBack struct {
	refuge
	Within float64 `help:"Metres that it may walk" above:"0"`
}

func (f *fallBack) Step(b *brain.Bot) task.Status {
	return f.keep(b, func() (grid.Vec, bool) {
		ground := around(b, f.Within)
		if waitsToScore(b) { // or one retreat after another would drive it from its base
			ground.From = ownJob(b).place(b)
		}
		return b.Influence().Safest(ground, threats(b)...)
	})
}
