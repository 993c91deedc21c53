package behavior

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// rethinkInterval is how many seconds a bot keeps to a place that it chose from the influence layers.
const rethinkInterval = 1

type chase struct {
	approach
	noStop
	Within float64 `help:"Metres from the target at which it stops; fewer if the weapon needs it" min:"0"`
	Daring float64 `help:"From 0, the safest path, to 1, the shortest" min:"0" max:"1"`
}

func (c *chase) Step(b *brain.Bot) task.Status {
	enemy := target(b)
	if enemy == nil {
		return task.Done
	}
	const closeEnough = 0.6 // of the weapon's range
	within := max(min(c.Within, closeEnough*weaponRange(b)), b.Rules().Radius+radiusOf(b, enemy))
	status := c.step(b, enemy, brain.Trip{To: enemy.Pos, Within: within, Daring: c.Daring})
	if enemy.Visible {
		faceTowards(b, enemy.Pos)
	} else if status != task.Running {
		b.World().MarkChecked(enemy.ID)
	}
	if status == task.Failed {
		return status
	}
	return task.Running
}

type flank struct {
	noStop
	Within   float64 `help:"Metres that it may walk" above:"0"`
	Distance float64 `help:"Share of the weapon's range from which to attack" above:"0" max:"1"`
	Daring   float64 `help:"From 0, the safest path, to 1, the shortest" min:"0" max:"1"`

	place, watched grid.Vec
	until          float64
}

func (f *flank) Start(*brain.Bot) { f.until = never }

func (f *flank) Step(b *brain.Bot) task.Status {
	c := brain.Storage[combat](b)
	c.countChase(b)
	if !b.CanStrafe() && c.lineOfFire {
		return task.Failed // it would arrive with its nose the wrong way
	}
	if b.Now() >= f.until {
		enemies := c.quarry
		attack, found := b.Influence().Weakest(around(b, f.Within), f.Distance*weaponRange(b), enemies...)
		if !found {
			return task.Failed
		}
		f.place, f.watched = attack.From, enemies[attack.Target]
		if place, found := teamTactics(b).flankingPlace(b, f.watched); found {
			f.place = place
		}
		f.until = b.Now() + rethinkInterval
	}
	faceTowards(b, f.watched)
	if tripStatus(b.GoTo(brain.Trip{To: f.place, Within: b.Rules().Radius, Daring: f.Daring})) != task.Running {
		return task.Failed // it is there, and yet has no shot
	}
	return task.Running
}

type search struct {
	approach
	noStop
	Foresight float64 `help:"Seconds for which the target is taken to have kept its course" min:"0"`
	Daring    float64 `help:"From 0, the safest path, to 1, the shortest" min:"0" max:"1"`
}

func (s *search) Step(b *brain.Bot) task.Status {
	enemy := target(b)
	if enemy == nil {
		return task.Done
	}
	place := enemy.Pos
	if !enemy.Visible {
		place = placeAfter(b, enemy, s.Foresight)
	}
	status := s.step(b, enemy, brain.Trip{To: place, Within: min(4*b.Rules().Radius, weaponRange(b)), Daring: s.Daring})
	if b.Pos().Dist(place) < longestRange(b) || s.firingPos.Present {
		faceTowards(b, place)
	}
	if status != task.Running && !enemy.Visible {
		b.World().MarkChecked(enemy.ID)
		return task.Done
	}
	if status == task.Done && s.firingPos.Present {
		return task.Running // it can come no nearer, so it fights from here
	}
	return status
}

// placeAfter returns where m will be if it keeps its course for some seconds, or until a wall.
func placeAfter(b *brain.Bot, m *perception.Memory, seconds float64) grid.Vec {
	course := m.Velocity.Scale(seconds)
	free, _ := b.World().Map().Cast(m.Pos, m.Pos.Add(course), grid.Terrain.StopsBodies)
	return m.Pos.Add(course.Limit(max(free-b.Rules().Radius, 0)))
}

// huntAsOrdered runs while the bot has no enemy to fight: an order names a
// target, but does not show where it is.
type huntAsOrdered struct {
	noStop
	Patience float64 `help:"Seconds without a shot at the target after which it gives up" min:"0"`

	triedHint bool
	anywhere  roam
}

func (h *huntAsOrdered) Start(b *brain.Bot) {
	h.triedHint = false
	h.anywhere = roam{Range: 40, Rethink: 10}
	h.anywhere.Start(b)
}

func (h *huntAsOrdered) Step(b *brain.Bot) task.Status {
	order := b.Order()
	if order.Word != protocol.OrderAttack {
		return task.Done
	}
	if b.Now() > brain.Storage[combat](b).huntedSince.Or(b.Now())+h.Patience {
		b.AbandonOrder("target_lost")
		return task.Failed
	}
	if order.Pos.Present && !h.triedHint {
		h.triedHint = tripStatus(b.GoTo(brain.Trip{To: order.Pos.Value, Within: 5 * b.Rules().Radius})) != task.Running
		return task.Running
	}
	return h.anywhere.Step(b)
}
