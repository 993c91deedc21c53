package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// This file corrects the model by what the body does where nothing hinders it.
// It goes on for as long as the body moves, since grip changes with the ground.

const (
	// samplesToLearn is how many observations in a row must agree to change the
	// kind of a model. Fewer might be a late command.
	samplesToLearn = 3
	// leastGap is the share of full speed below which a gap to the wanted
	// velocity is too small to measure a response by.
	leastGap = 0.15
	// leastPart is the same for the sideways or backward part of a move.
	leastPart = 0.3
	// matchTolerance is the share of full speed within which two velocities are the same.
	matchTolerance = 0.03
)

// sample is one interval between observations. All are means, in metres a tick.
type sample struct {
	asked  grid.Vec // by the moves as they were sent
	wanted grid.Vec // the same, by the model's shares and quirks
	before grid.Vec // the velocity in the interval before
	after  grid.Vec // and in this one
	ticks  float64  // between the middles of the two
}

// response returns the gap between the velocity before and the wanted one, and how much of it closed.
func (s sample) response() (gap, closed float64) {
	way := s.wanted.Sub(s.before)
	return way.Len(), s.after.Sub(s.before).Dot(way.Unit())
}

// sliding reports whether the velocity is on its way to the wanted one. Then
// the body follows the command that it was thought to, and has met no wall.
func (s sample) sliding(stride float64) bool {
	gap, closed := s.response()
	return closed > max(0.85*s.after.Dist(s.before), stride*1e-4) && closed < 0.8*gap
}

// drifts reports whether much of the gap to the wanted velocity lies across it.
func (s sample) drifts() bool {
	const across = 0.4 // of the gap
	return math.Abs(s.wanted.Unit().Cross(s.before)) > across*s.wanted.Dist(s.before)
}

// inconclusive reports whether a body with inertia may have fallen short for a
// reason other than a wall: a move so small that rounding hides it, or a game
// that has only eight directions.
func (s sample) inconclusive(stride float64) bool {
	speed := s.wanted.Len()
	s.wanted = nearestOfEight(s.wanted).Scale(speed)
	return speed < stride*leastGap || s.sliding(stride) || s.after.Dist(s.wanted) < stride/1000
}

// responseLearner measures how the velocity follows the wanted one.
type responseLearner struct {
	driving, braking response // as the game states them
	ownBraking       bool     // braking has been measured, and no longer follows driving
	friction         bool     // a share of the gap closes, not an amount

	streak                int      // samples in a row in which the body slid towards one velocity
	wanted                grid.Vec // in the last of them
	firstGap, firstClosed float64  // in the first of them, a tick
}

// learn takes in a sample.
func (l *responseLearner) learn(m *model, s sample) {
	gap, closed := s.response()
	r := m.respondTo(s.wanted)
	measurable, sliding := gap >= m.stride*leastGap, s.sliding(m.stride)
	if !m.canStrafe() && s.drifts() { // an engine that pushes along the nose says nothing by how a drift fades
		measurable = false
	}
	if !measurable || !sliding || s.wanted.Dist(l.wanted) > gap/4 {
		l.streak = 0
	}
	l.wanted = s.wanted
	switch {
	case !measurable:
	case sliding:
		l.measure(m, r, gap, closed/s.ticks)
	case s.after.Dist(s.wanted) < m.stride*matchTolerance && closed > 2*s.ticks*r.closes(gap):
		l.regainGrip(m, r)
	}
}

// measure fits r to a tick in which part of a gap closed.
func (l *responseLearner) measure(m *model, r *response, gap, closed float64) {
	l.streak++
	if l.streak <= 2 { // the first sample may span two commands
		l.firstGap, l.firstClosed = gap, closed
	}
	if gap < 0.7*l.firstGap {
		l.friction = math.Abs(closed-l.firstClosed*gap/l.firstGap) < math.Abs(closed-l.firstClosed)
	}
	ratio := closed / r.closes(gap)
	if l.streak < samplesToLearn || math.Abs(ratio-1) < 0.02 && l.friction == (r.share < 1) {
		return
	}
	if *r != atOnce && ratio > 0.5 && ratio < 2 { // noise is averaged, and other ground believed at once
		closed = (closed + 2*r.closes(gap)) / 3
	} else if r == &m.driving && *r != atOnce {
		l.ownBraking = false // it was measured on the old ground
	}
	*r = response{amount: closed, share: 1}
	if l.friction {
		*r = response{amount: math.Inf(1), share: closed / gap}
	}
	if r == &m.braking {
		l.ownBraking = true
	} else if !l.ownBraking && l.braking == l.driving {
		m.braking = m.driving
	}
}

// regainGrip handles a velocity that followed far more quickly than r allows.
// The slippery ground is over, or else the game states too little.
func (l *responseLearner) regainGrip(m *model, r *response) {
	before := *r
	m.braking, l.ownBraking = l.braking, false
	if r == &m.driving {
		m.driving = l.driving
	}
	if *r == before {
		*r = atOnce
	}
}

// shareLearner measures how much of the sideways or the backward part of a move counts.
type shareLearner struct {
	stated bool // by the game, or seen to be whole: there is no more to learn
	known  bool
	streak int // samples in a row that gave last
	last   float64
}

// learnShares takes in a sample, and whether the body turned in it.
func (t *Tracker) learnShares(s sample, turned bool) {
	if t.strafe.stated && t.reverse.stated {
		return
	}
	m, heading := &t.model, grid.Heading(t.last.Facing)
	ahead, aside := s.asked.Dot(heading), heading.Cross(s.asked)
	switch {
	case ahead < -leastPart*m.stride:
		share, ok := m.shareAlong(heading, ahead, aside*m.strafe, s)
		t.reverse.vote(&m.reverse, share, ok && (turned || share >= minStrafe))
	case math.Abs(aside) > leastPart*m.stride:
		share, ok := m.shareAlong(heading.Right(), aside, -ahead, s)
		t.strafe.vote(&m.strafe, share, ok && (turned || share >= minStrafe)) // a wall may take one part, but does not turn with the body
	}
}

// shareAlong returns the share of the part asked along an axis that the body
// follows, given the wanted velocity to the axis's right. The wanted velocity is
// the one that the body has or, with inertia, the one that it is changing towards.
func (m *model) shareAlong(axis grid.Vec, asked, wantedRight float64, s sample) (share float64, ok bool) {
	wanted, change := s.after, s.after.Sub(s.before)
	short := wantedRight - axis.Cross(wanted)
	if math.Abs(short) > m.stride*matchTolerance {
		rate := axis.Cross(change.Unit())
		if math.Abs(rate) < leastPart || short*rate < 0 {
			return 0, false
		}
		wanted = wanted.Add(change.Unit().Scale(short / rate))
	}
	share = wanted.Dot(axis) / asked
	stopped := wanted.Len() < minStrafe*math.Abs(asked) // as by a stun
	return share, !stopped && share > -matchTolerance && share < 1+matchTolerance
}

// vote sets value once enough valid samples in a row agree.
func (l *shareLearner) vote(value *float64, share float64, valid bool) {
	share = math.Abs(math.Round(share*20) / 20)
	if !valid || share != l.last {
		l.streak = 0
	}
	if !valid || l.stated {
		return
	}
	l.streak++
	l.last = share
	if l.streak >= samplesToLearn {
		*value = min(share, 1)
		l.known, l.stated = true, share >= 1
	}
}
