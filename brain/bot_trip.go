package brain

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/nav"
)

// Trip says where [Bot.GoTo] should take the body.
type Trip struct {
	To     grid.Vec
	Within float64 // metres from To that count as arrival
	Pace   float64 // a share of full speed; 0 means all of it
	Daring float64 // from 0, which keeps the brain's caution, to 1, which takes the shortest path
}

// GoTo moves one tick along the safest path, and says how the trip stands.
// Call it in every tick; the trip may change from one to the next.
func (b *Bot) GoTo(trip Trip) nav.Status {
	y := &b.body
	if !finite(trip.To.X, trip.To.Y, trip.Within, trip.Pace, trip.Daring) {
		return nav.Unreachable
	}
	goal := nav.Goal{Pos: trip.To, Within: trip.Within, Pace: trip.Pace, Caution: b.def.tuning.Caution * (1 - trip.Daring)}
	if goal.Caution > 0 && !b.field.Calm() {
		goal.Danger = (*pathDanger)(b.field)
	}
	step := y.navigator.Go(goal)
	y.wish.move = step.Move
	y.wish.navigated, y.wish.onRoute = true, true
	if step.Stuck {
		b.note(NoteStuck, "stuck", string(step.Reason))
	}
	if step.Status != y.tripStatus && (step.Status == nav.Unreachable || step.Status == nav.GaveUp) {
		b.note(NotePath, step.Status.String(), string(step.Reason))
	}
	y.tripStatus = step.Status
	return step.Status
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
