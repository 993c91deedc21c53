package nav

import "github.com/squadmate/squadmate/grid"

// velocityTime is the seconds over which the measured velocity of a body with
// inertia replaces the model's. It evens out rounded positions.
const velocityTime = 0.1

// checkMovement compares the moves that were due since the observation before
// with what the body did, and puts the difference down to one cause: the delay,
// a known obstacle, the model, or a wall that the map does not show.
func (t *Tracker) checkMovement(before Observation) {
	m, earlier := &t.model, t.delay.earlier
	latest := interval{
		from: before.Tick, to: t.last.Tick, byAcks: t.delay.byAcks,
		start: state{pos: before.Pos, vel: t.velocity, facing: before.Facing},
		moved: t.last.Pos.Sub(before.Pos),
	}
	ticks := float64(latest.to - latest.from)
	teleported := !(latest.moved.Len() <= (t.motion.TickRate+ticks)*t.fastestStride())
	if teleported || before.Immobile || t.last.Immobile {
		t.velocity, t.sliding = grid.Vec{}, false
		t.bumps.failures = 0
		return
	}
	expected := t.replay(latest, t.delay.lag)
	atBody := t.nearBody(before.Pos, expected.moved)
	latest.hindered = atBody || !t.graph.mayStep(before.Pos, before.Pos.Add(expected.moved))
	t.updateVelocity(latest, expected)
	s := t.sampleOf(earlier, latest, expected)
	t.sliding = s.sliding(m.stride)
	if t.updateLag(latest) {
		t.bumps.failures = 0
		return
	}
	turned := t.last.Facing != before.Facing
	if !latest.hindered && earlier.to == latest.from {
		t.response.learn(m, s)
		t.learnShares(s, turned)
	}
	if surprise := latest.moved.Dist(expected.moved); !latest.hindered && surprise > ticks*m.stride/100 {
		t.learnSpeed(s, ticks)
	} else {
		t.speed.restart()
	}
	switch {
	case m.strafe < 1 || m.reverse < 1:
	case !t.sliding && !m.hasInertia():
		m.quirks.learn(expected.asked.Scale(1/ticks), latest.moved.Scale(1/ticks/m.stride))
	case !latest.hindered:
		m.quirks.learnWithInertia(s, m.stride)
	}
	mayBeShip := turned && !t.strafe.known
	stoppedByAck := t.delay.lag > 0 && t.replay(latest, 0).asked == grid.Vec{} // the lag is a guess, and may be wrong
	if atBody || stoppedByAck || !latest.hindered && (t.sliding || mayBeShip || m.hasInertia() && s.inconclusive(m.stride)) {
		t.bumps.failures = 0
		return
	}
	t.checkBump(latest, expected.moved)
}

// updateVelocity corrects the velocity that the model expected by the way that the body went.
func (t *Tracker) updateVelocity(latest interval, expected replay) {
	ticks := float64(latest.to - latest.from)
	surprise := latest.moved.Sub(expected.moved).Scale(1 / ticks)
	if t.model.hasInertia() && !latest.hindered && surprise.Len() < t.model.stride*leastGap {
		surprise = surprise.Scale(min(ticks/(velocityTime*t.motion.TickRate), 1))
	}
	t.velocity = expected.vel.Add(surprise).Limit(2 * t.fastestStride()) // a dash is no velocity
}

// sampleOf compares the latest interval with the one before.
func (t *Tracker) sampleOf(earlier, latest interval, expected replay) sample {
	ticks := float64(latest.to - latest.from)
	s := sample{
		asked:  expected.asked.Scale(t.model.stride / ticks),
		wanted: expected.wanted.Scale(1 / ticks),
		after:  latest.moved.Scale(1 / ticks),
		ticks:  ticks,
	}
	if ticksBefore := float64(earlier.to - earlier.from); earlier.to == latest.from && ticksBefore > 0 {
		s.before = earlier.moved.Scale(1 / ticksBefore)
		s.ticks = (ticks + ticksBefore) / 2
	}
	return s
}
