package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/protocol"
)

// rethinkSpan is how many seconds an answer of the influence layers is acted on.
const rethinkSpan = 1

type strafe struct {
	noStop
	Near  float64 `help:"Share of the weapon's range inside which it backs off" min:"0" max:"1"`
	Far   float64 `help:"Share of the weapon's range beyond which it closes in" min:"0" max:"1"`
	Every float64 `help:"Seconds, on average, between changes of side" above:"0"`
	Drift float64 `help:"How much longer it keeps to the side on which its team has more control" min:"0"`
	Press float64 `help:"Share of the range by which it closes in when the odds are good, and keeps off when they are bad" min:"0" max:"1"`

	side, until float64
	cramped     bool // there is no room to either side, so for this leg it does not sidestep
}

func (s *strafe) Start(b *brain.Bot) {
	if b.Now() >= s.until || s.side == 0 {
		s.side, s.until = eitherSide(b), never
	}
}

func (s *strafe) Step(b *brain.Bot) task.Status {
	const stride, longStride = 0.1, 0.3 // seconds: to go on with a leg, and to begin one
	enemy := target(b)
	if enemy == nil {
		return task.Done
	}
	to := enemy.Pos.Sub(b.Pos())
	var onward grid.Vec
	switch share := to.Len()/weaponRange(b) + s.Press*advantage(b); {
	case share < s.Near:
		onward = to.Unit().Scale(-1)
	case share > s.Far:
		onward = to.Unit()
	}
	across := to.Unit().Right()
	sidestep := func(seconds float64) bool {
		side := across.Scale(s.side)
		return stepKeepingAim(b, side.Add(onward).Unit(), seconds, enemy.Pos) || stepKeepingAim(b, side, seconds, enemy.Pos)
	}
	if b.Now() >= s.until || !s.cramped && !sidestep(stride) {
		s.side = -s.side
		s.until = b.Now() + s.Every*between(b, 0.3, 1.7)*(1+min(max(s.Drift*controlGain(b, across.Scale(s.side)), -0.5), 0.5))
		if s.cramped = !sidestep(longStride); s.cramped {
			s.side = -s.side
			s.cramped = !sidestep(longStride)
		}
	}
	if s.cramped {
		stepKeepingAim(b, onward, stride, enemy.Pos)
	}
	faceTowards(b, enemy.Pos)
	return task.Running
}

// advantage is 1 at two to one or better, -1 at one to two or worse, and 0
// when the odds are even or unknown.
func advantage(b *brain.Bot) float64 {
	if against := odds(b); against > 0 {
		return min(max(-math.Log2(against), -1), 1)
	}
	return 0
}

// controlGain returns how much more control the team has a little way in a
// direction than in the opposite one.
func controlGain(b *brain.Bot, direction grid.Vec) float64 {
	const probe = 3 // metres
	terrain, field := b.World().Map(), b.Influence()
	ahead, behind := b.Pos().Add(direction.Scale(probe)), b.Pos().Sub(direction.Scale(probe))
	return float64(field.Control(terrain.CellAt(ahead))-field.Control(terrain.CellAt(behind))) / influence.Unit
}

// stepKeepingAim moves in a direction if some seconds of that are free, enter
// no hazard and leave the enemy in view.
func stepKeepingAim(b *brain.Bot, direction grid.Vec, seconds float64, enemy grid.Vec) bool {
	end := b.Pos().Add(direction.Scale(b.Rules().Speed * max(seconds, b.TickSpan())))
	if !b.Graph().Clear(b.Pos(), end) || entersHazard(b, end) || !b.World().Map().Sees(end, enemy) {
		return false
	}
	b.Move(direction)
	return true
}

func entersHazard(b *brain.Bot, p grid.Vec) bool {
	hazard := b.Influence().Hazard
	return strengthAt(b, hazard, p) > strengthAt(b, hazard, b.Pos()) || inHazard(b, p) && !inHazard(b, b.Pos())
}

type chase struct {
	noStart
	noStop
	Within float64 `help:"Metres from the target at which it stops" min:"0"`
	Daring float64 `help:"From 0, the safest path, to 1, the shortest" min:"0" max:"1"`
}

func (c *chase) Step(b *brain.Bot) task.Status {
	enemy := target(b)
	if enemy == nil {
		return task.Done
	}
	within := max(c.Within, b.Rules().Radius+radiusOf(b, enemy))
	status := progress(b.GoTo(brain.Trip{To: enemy.Pos, Within: within, Daring: c.Daring}))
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
	if b.Now() >= f.until {
		enemies := threats(b)
		attack, found := b.Influence().Weakest(around(b, f.Within), f.Distance*weaponRange(b), enemies...)
		if !found {
			return task.Failed
		}
		f.place, f.watched, f.until = attack.From, enemies[attack.Target], b.Now()+rethinkSpan
	}
	faceTowards(b, f.watched)
	if progress(b.GoTo(brain.Trip{To: f.place, Within: b.Rules().Radius, Daring: f.Daring})) != task.Running {
		return task.Failed // it is there, and yet has no shot
	}
	return task.Running
}

type search struct {
	noStart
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
		course := enemy.Velocity.Scale(s.Foresight)
		free, _ := b.World().Map().Cast(place, place.Add(course), grid.Terrain.StopsBodies)
		place = place.Add(course.Limit(max(free-b.Rules().Radius, 0)))
	}
	status := task.Failed
	if !inHazard(b, place) || enemy.Fixed() {
		status = progress(b.GoTo(brain.Trip{To: place, Within: 4 * b.Rules().Radius, Daring: s.Daring}))
	}
	if b.Pos().Dist(place) < weaponRange(b) {
		faceTowards(b, place)
	}
	if status != task.Running && !enemy.Visible {
		b.World().MarkChecked(enemy.ID)
		return task.Done
	}
	return status
}

// huntAsOrdered runs only while the bot knows of no enemy: an order names a
// target, but does not show where it is.
type huntAsOrdered struct {
	noStop
	Patience float64 `help:"Seconds of looking after which it gives up" min:"0"`

	until     float64
	triedHint bool
	anywhere  roam
}

func (h *huntAsOrdered) Start(b *brain.Bot) {
	h.until, h.triedHint = b.Now()+h.Patience, false
	h.anywhere = roam{Range: 40, Rethink: 10}
	h.anywhere.Start(b)
}

func (h *huntAsOrdered) Step(b *brain.Bot) task.Status {
	order := b.Order()
	if order.Word != protocol.OrderAttack {
		return task.Done
	}
	if b.Now() > h.until {
		b.AbandonOrder("target_lost")
		return task.Failed
	}
	if order.Pos.Present && !h.triedHint {
		h.triedHint = progress(b.GoTo(brain.Trip{To: order.Pos.Value, Within: 5 * b.Rules().Radius})) != task.Running
		return task.Running
	}
	return h.anywhere.Step(b)
}
