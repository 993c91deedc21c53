package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// This file steers a body that is not agile, by trying commands on the model.

const (
	// settleTime is the seconds in which steering closes a small gap. A shorter
	// time would answer noise.
	settleTime = 0.1
	// trialStep is about the seconds between two checks for walls in a trial.
	trialStep = 0.05
	// maxTrialSteps and maxTrialTicks bound a trial, and each of its steps.
	maxTrialSteps, maxTrialTicks = 160, 8
	// alignedAngle is the radians within which a body points at its target.
	alignedAngle = 1e-3
)

// course is a point to drive to and stop at.
type course struct {
	target   grid.Vec
	pace     float64 // a share of full speed
	turnPace float64 // the same, while a body that cannot strafe is turning
}

// CanStrafe reports whether the body can move other than the way it faces. One
// that cannot, such as a ship, must be turned as [Step] says.
func (t *Tracker) CanStrafe() bool { return t.model.canStrafe() }

// Compensate returns the move to send so that a body which is slower sideways
// or backwards goes the way of wish. Facing is that after the command's turn.
func (t *Tracker) Compensate(wish grid.Vec, facing float64) grid.Vec {
	return t.model.compensate(wish, facing)
}

// Forecast returns where some seconds of one move would take the body from
// [Tracker.Pos], and where it would then come to rest, if nothing is in the way.
// A body that cannot strafe is taken to turn towards the move.
func (t *Tracker) Forecast(move grid.Vec, seconds float64) (end, rest grid.Vec) {
	m, from := &t.model, t.Pos()
	c := Command{Move: m.compensate(move, t.next.facing)}
	if m.agile() {
		end = from.Add(scaleParts(c.Move, t.next.facing, m.strafe, m.reverse).Scale(t.motion.Speed * seconds))
		return end, end
	}
	c.Face, c.Turns = move.Angle(), !m.canStrafe() && move != grid.Vec{}
	s := t.next
	for range wholeTicks(seconds*t.motion.TickRate, maxTrialSteps*maxTrialTicks) {
		s = m.next(s, c)
	}
	return s.pos, m.restPoint(s)
}

// wholeTicks rounds to a number from 1 to most.
func wholeTicks(ticks float64, most int) int {
	if !(ticks > 1) {
		return 1
	}
	return int(min(math.Round(ticks), float64(most)))
}

// drive returns the command that takes a body in state s along a course. It
// steers the point where the body can stop, and so brakes in time.
func (t *Tracker) drive(s state, to course) Command {
	m, ticks := &t.model, math.Round(t.gap)
	gap := to.target.Sub(m.stopPoint(s))
	settle := ticks
	if m.hasInertia() {
		settle = max(ticks, settleTime*t.motion.TickRate)
	}
	wish := legalMove(gap.Scale(1 / (settle * m.stride))).Limit(to.pace)
	if gap.Dot(s.vel) < ticks*s.vel.Dot(s.vel) && t.coastsBest(s.vel.Len(), gap.Len()) {
		wish = grid.Vec{}
	}
	way := to.target.Sub(s.pos)
	if m.canStrafe() || way.Len() < contactTolerance {
		return Command{Move: wish}
	}
	face := way.Angle()
	throttle := max(wish.Dot(way.Unit()), 0)
	switch off := math.Abs(grid.Turn(s.facing, face)) - ticks*m.turn; {
	case off > math.Pi/2:
		throttle = 0
	case off > alignedAngle: // no faster than on a circle that leads to the target
		throttle = min(throttle, to.turnPace, way.Len()*m.turn/(2*math.Sin(off))/m.stride)
	}
	return Command{Move: way.Unit().Scale(throttle), Face: face, Turns: true}
}

// coastsBest reports whether a body that must lose speed does better with no
// move. Friction fades with the speed, so a slow drift is best driven against.
func (t *Tracker) coastsBest(speed, gap float64) bool {
	m := &t.model
	wouldOvershoot := m.quirks.fullSpeed.holds() && gap <= t.precision()+t.gap*speed
	return wouldOvershoot || m.braking.closes(speed) > 1.2*m.driving.closes(m.stride)
}

// missesWalls tries a course on the model, from where the next command takes effect.
func (t *Tracker) missesWalls(to course) bool {
	m, s := &t.model, t.next
	stepTicks := wholeTicks(max(t.gap, trialStep*t.motion.TickRate), maxTrialTicks)
	for range maxTrialSteps {
		if t.headsFor(s, to.target) {
			return t.graph.Clear(s.pos, to.target)
		}
		from, c := s.pos, t.drive(s, to)
		c.Move = m.compensate(c.Move, s.facing)
		for range stepTicks {
			s = m.next(s, c)
		}
		if s.pos != from && !t.graph.Clear(from, s.pos) {
			return false
		}
	}
	return true
}

// headsFor reports whether what is left of the way to target is a straight line.
func (t *Tracker) headsFor(s state, target grid.Vec) bool {
	m, tolerance := &t.model, t.graph.radius/40
	if m.quirks.fullSpeed.holds() || m.quirks.eightWay.holds() {
		tolerance = t.precision()
	}
	for _, rest := range [...]grid.Vec{m.driving.stopPoint(s), m.stopPoint(s)} {
		if rest.Dist(rest.NearestOn(s.pos, target)) > tolerance {
			return false
		}
	}
	way := target.Sub(s.pos)
	return m.canStrafe() || way.Len() < tolerance || math.Abs(grid.Turn(s.facing, way.Angle())) <= m.turn+alignedAngle
}

// mayStopAfter reports whether the body can follow a move for a moment and then
// stop, with no wall and no body in its way.
func (t *Tracker) mayStopAfter(move grid.Vec) bool {
	_, rest := t.Forecast(move, max(t.period(), settleTime))
	seconds := max(t.period(), 2*t.next.pos.Dist(rest)/t.motion.Speed)
	_, hit := t.firstHit(rest.Sub(t.next.pos).Scale(1/seconds), seconds, 0)
	return !hit && t.graph.mayStep(t.next.pos, rest)
}
