package brain

import (
	"cmp"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/nav"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// utmostCaution is the caution of a trip whose usual route is too harmful.
	utmostCaution = 20
	// defaultRisk is the share of its health that a bot is ready to lose on a
	// trip. The rest allows for an error in the forecast.
	defaultRisk = 0.8

	reasonTooHarmful nav.Reason = "every way there would cost too much health"
)

// Trip says where [Bot.GoTo] should take the body.
type Trip struct {
	To     grid.Vec
	Within float64 // metres from To that count as arrival
	Pace   float64 // a share of full speed; 0 means all of it
	Daring float64 // from 0, which keeps the brain's caution, to 1, which takes the shortest path
	Risk   float64 // the share of its present health that the bot may lose to hazards on the way; 0 means 0.8
}

// GoTo moves one tick along the safest path, and says how the trip stands.
// Call it in every tick; the trip may change from one to the next.
//
// It waits for a moving hazard to pass, or steps aside. If fixed hazards and
// turrets would cost more than the trip's Risk, it takes any detour, whatever
// its Daring. If there is none, the place is [nav.Unreachable], unless the
// bot's order names it and the bot has not yet died in a hazard on that order.
// So is a place outside the safe zones that no order names.
func (b *Bot) GoTo(trip Trip) nav.Status {
	if !finite(trip.To.X, trip.To.Y, trip.Within, trip.Pace, trip.Daring, trip.Risk) {
		return nav.Unreachable
	}
	if b.leavesSafeZones(trip) {
		return nav.Unreachable
	}
	w := b.wayTo(trip.To)
	if w.damage > 0 {
		trip.Pace = 0 // no strolling through fire
	}
	step := b.navigate(trip, w)
	if !w.careful && !b.affords(trip, w.damage) {
		w.careful, w.measured = true, false
		b.body.navigator.Reset()
		step = b.navigate(trip, w)
	}
	if step.Status == nav.Moving && !b.accepts(trip, w.damage) {
		step = nav.Step{Status: nav.Unreachable, Reason: reasonTooHarmful}
	}

	y := &b.body
	y.wish.move = step.Move
	y.wish.course = protocol.Optional[float64]{Value: step.Face, Present: step.Turns}
	y.wish.navigated, y.wish.onRoute = true, true
	if step.Status == nav.Moving {
		b.evade(trip, w)
	}
	if step.Stuck {
		b.note(NoteStuck, "stuck", string(step.Reason))
	}
	if step.Status != y.tripStatus && (step.Status == nav.Unreachable || step.Status == nav.GaveUp) {
		b.note(NotePath, step.Status.String(), string(step.Reason))
	}
	y.tripStatus = step.Status
	return step.Status
}

// navigate asks the navigator for this tick's step, and keeps w up to date.
func (b *Bot) navigate(trip Trip, w *way) nav.Step {
	goal := nav.Goal{Pos: trip.To, Within: trip.Within, Pace: trip.Pace, Caution: b.def.tuning.Caution * (1 - trip.Daring)}
	if w.careful {
		goal.Caution = max(goal.Caution, utmostCaution)
	}
	if goal.Caution > 0 && (!b.field.Calm() || b.keepsInSafeZones()) {
		goal.Danger = (*pathDanger)(b)
	}
	step := b.body.navigator.Go(goal)
	switch {
	case step.Status == nav.Arrived:
		*w = way{to: trip.To, time: b.Now()}
	case step.Status == nav.Moving && (!w.measured || b.Now()-w.time >= measureInterval):
		b.measure(w, trip)
	}
	return step
}

// affords reports whether some damage is within a trip's Risk.
func (b *Bot) affords(trip Trip, damage float64) bool {
	health := b.Self().HP
	return !health.Present || damage <= cmp.Or(trip.Risk, defaultRisk)*health.Value
}

// accepts reports whether the bot makes a trip that does some damage.
func (b *Bot) accepts(trip Trip, damage float64) bool {
	return b.affords(trip, damage) || !b.diedInHazard && b.orderNames(trip.To)
}

// orderNames reports whether p is the place, or the target, of the bot's order.
func (b *Bot) orderNames(p grid.Vec) bool {
	target := b.world.Recall(b.order.Target)
	return b.order.Pos == protocol.Some(p) || target != nil && target.Pos == p
}

// Travelling reports whether the bot was on its way somewhere in the last tick.
func (b *Bot) Travelling() bool { return b.body.travelling }

// Route returns the turns and the end of the path that the bot follows in this
// tick, or nil. It is valid until the next call of [Bot.GoTo].
func (b *Bot) Route() []grid.Vec {
	if !b.body.wish.navigated {
		return nil
	}
	return b.body.navigator.Path()
}
