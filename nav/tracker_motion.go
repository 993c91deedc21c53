package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// Motion is how a game says that it moves a body. A value that is no finite
// number above 0 counts as 0. A [Tracker] corrects all but the two rates by watching.
type Motion struct {
	Speed    float64 // metres a second
	TurnRate float64 // radians a second; 0 turns at once
	TickRate float64 // ticks a second; 0 means 20

	// Acceleration is the m/s² by which the velocity moves straight towards
	// the wanted one; 0 means at once.
	Acceleration float64
	// Braking is the same while the wanted velocity is zero; 0 means Acceleration.
	Braking float64
	// StrafeLoss and ReverseLoss are the shares, from 0 to 1, that the sideways
	// and the backward part of a move lose. For a ship both are 1.
	StrafeLoss, ReverseLoss float64
}

// minStrafe is the least share of a sideways or backward move that is of use.
// A body with less has to point where it goes.
const minStrafe = 0.2

// state is a body at the end of a tick.
type state struct {
	pos    grid.Vec
	vel    grid.Vec // metres a tick
	facing float64
}

// response is how much of the gap to the wanted velocity closes in a tick. A
// motor closes a fixed amount, and friction a fixed share.
type response struct {
	amount float64 // metres a tick, at most
	share  float64
}

var atOnce = response{amount: math.Inf(1), share: 1}

func (r response) closes(gap float64) float64 { return min(r.amount, r.share*gap) }

// stoppingDistance returns the metres that a body slides from a speed in metres a tick.
func (r response) stoppingDistance(speed float64) float64 {
	return max(speed*(speed/r.amount-1)/2, speed*(1-r.share)/r.share)
}

func (r response) stopPoint(s state) grid.Vec {
	if r == atOnce {
		return s.pos
	}
	return s.pos.Add(s.vel.Unit().Scale(r.stoppingDistance(s.vel.Len())))
}

// model is how a body answers a command in the open. Prediction, bump
// detection and steering all go by it. Its unit of time is the tick.
type model struct {
	stride          float64 // metres a tick at full speed
	turn            float64 // radians a tick
	driving         response
	braking         response // while the wanted velocity is zero
	strafe, reverse float64  // shares of those parts of a move that count
	quirks          quirks
}

// newModel takes a motion whose speed and rates are valid.
func newModel(motion Motion) model {
	stride := motion.Speed / motion.TickRate
	respond := func(acceleration float64) response {
		if amount := acceleration / motion.TickRate / motion.TickRate; amount > 0 && amount < 2*stride {
			return response{amount: amount, share: 1}
		}
		return atOnce
	}
	return model{
		stride: stride, turn: motion.TurnRate / motion.TickRate,
		driving: respond(motion.Acceleration),
		braking: respond(positiveOr(motion.Braking, motion.Acceleration)),
		strafe:  1 - min(positiveOr(motion.StrafeLoss, 0), 1),
		reverse: 1 - min(positiveOr(motion.ReverseLoss, 0), 1),
	}
}

func (m *model) hasInertia() bool { return m.driving != atOnce || m.braking != atOnce }

func (m *model) canStrafe() bool { return min(m.strafe, m.reverse) >= minStrafe }

// agile reports whether the body can go any way, or stop, from one tick to the next.
func (m *model) agile() bool { return !m.hasInertia() && m.canStrafe() }

// wanted returns the velocity that a move asks for.
func (m *model) wanted(move grid.Vec, facing float64) grid.Vec {
	return scaleParts(m.quirks.apply(move), facing, m.strafe, m.reverse).Scale(m.stride)
}

// compensate returns the move that asks for the direction of wish, and for as
// much of its length as the body can give. A body that cannot strafe has no such move.
func (m *model) compensate(wish grid.Vec, facing float64) grid.Vec {
	if !m.canStrafe() || m.strafe == 1 && m.reverse == 1 {
		return wish
	}
	return scaleParts(wish, facing, 1/m.strafe, 1/m.reverse).Limit(1)
}

// scaleParts scales the sideways and the backward part of v.
func scaleParts(v grid.Vec, facing, sideways, backward float64) grid.Vec {
	if sideways == 1 && backward == 1 {
		return v
	}
	heading := grid.Heading(facing)
	ahead := v.Dot(heading)
	if ahead < 0 {
		ahead *= backward
	}
	return heading.Scale(ahead).Add(heading.Right().Scale(heading.Cross(v) * sideways))
}

// respondTo returns the response that applies while a velocity is wanted.
func (m *model) respondTo(wanted grid.Vec) *response {
	if wanted.Dot(wanted) < 1e-18*m.stride*m.stride {
		return &m.braking
	}
	return &m.driving
}

// next returns s a tick later.
func (m *model) next(s state, c Command) state {
	if c.Turns {
		s.facing = grid.TurnTowards(s.facing, c.Face, m.turn)
	}
	wanted := m.wanted(c.Move, s.facing)
	if r := m.respondTo(wanted); *r == atOnce {
		s.vel = wanted
	} else {
		gap := wanted.Sub(s.vel)
		s.vel = s.vel.Add(gap.Limit(r.closes(gap.Len())))
	}
	s.pos = s.pos.Add(s.vel)
	return s
}

// restPoint returns where the body comes to rest if it is given no more moves.
func (m *model) restPoint(s state) grid.Vec {
	return m.braking.stopPoint(s)
}

// stopPoint returns the nearest place at which the body can stop. If its brakes
// are weak and it can strafe, it does so by driving against its velocity.
func (m *model) stopPoint(s state) grid.Vec {
	if speed := s.vel.Len(); m.canStrafe() && m.driving.stoppingDistance(speed) < m.braking.stoppingDistance(speed) {
		return m.driving.stopPoint(s)
	}
	return m.restPoint(s)
}

// slide returns the metres that it takes to stop from full speed, by the slower response.
func (m *model) slide() float64 {
	return max(m.driving.stoppingDistance(m.stride), m.braking.stoppingDistance(m.stride))
}

// reversalTicks returns about how long the body may need to turn round at full
// speed and be back where it was; 0 for an agile one.
func (m *model) reversalTicks() float64 {
	if m.agile() {
		return 0
	}
	ticks := 4 * m.slide() / m.stride
	if !m.canStrafe() {
		ticks += math.Pi / m.turn
	}
	return ticks
}
