package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// belief is a tally of evidence for and against something about a server.
type belief int8

const believed = 3

func (b *belief) note(evidence bool) {
	if evidence {
		*b = min(*b+2, 8)
	} else {
		*b = max(*b-1, 0)
	}
}

func (b *belief) assume() { *b = max(*b, believed) }

func (b *belief) holds() bool { return *b >= believed }

// quirks is what has been learned of the way a server carries out moves.
type quirks struct {
	eightWay  belief // it rounds directions to a multiple of 45°
	fullSpeed belief // it ignores a move's length
	slides    belief // a blocked step goes on along an axis
	pushesOut belief // a blocked step is made, and the body pushed out of the wall
	agedAt    float64
}

// age weakens the beliefs every ten seconds. Moves made to suit a belief can
// never refute it, so a wrong one would otherwise stay for ever.
func (q *quirks) age(now float64) {
	if math.Abs(now-q.agedAt) >= 10 {
		q.eightWay.note(false)
		q.fullSpeed.note(false)
		q.agedAt = now
	}
}

// apply returns the move as the server will carry it out.
func (q *quirks) apply(move grid.Vec) grid.Vec {
	if q.eightWay.holds() {
		move = nearestOfEight(move).Scale(move.Len())
	}
	if q.fullSpeed.holds() {
		move = move.Unit()
	}
	return move
}

// learn compares a move with the one that was made, both as shares of full speed.
func (q *quirks) learn(asked, moved grid.Vec) {
	const same = 0.999 // the cosine of 2.5°
	if !(asked.Len() > 0.01 && moved.Len() > 0.01) {
		return
	}
	wanted := asked.Unit()
	actual := moved.Unit()
	rounded := nearestOfEight(asked)
	if wanted.Dot(actual) < 0.9 {
		return // the effect of another command
	}
	if wanted.Dot(rounded) < same {
		// A slide along a wall changes the direction too, but loses length.
		slid := math.Abs(moved.Len()-asked.Dot(actual)) < math.Abs(moved.Len()-asked.Len())
		if actual.Dot(wanted) > same || !slid {
			q.eightWay.note(actual.Dot(rounded) > same && actual.Dot(wanted) < same)
		}
	}
	if asked.Len() < 0.85 {
		q.fullSpeed.note(math.Abs(moved.Len()-1) < speedSlack)
	}
}

// learnWithInertia asks which of the velocities that a move may stand for the
// body has, or is changing towards.
func (q *quirks) learnWithInertia(s sample, stride float64) {
	change := s.after.Sub(s.before).Unit()
	fits := func(way grid.Vec, speed float64) bool {
		gap := way.Scale(speed).Sub(s.after)
		return gap.Len() < stride/1000 || gap.Unit().Dot(change) > 0.9995
	}
	way, rounded, speed := s.asked.Unit(), nearestOfEight(s.asked), s.asked.Len()
	if speed < stride/100 {
		return
	}
	plain, eight, full, both := fits(way, speed), fits(rounded, speed), fits(way, stride), fits(rounded, stride)
	if (eight || both) != (plain || full) {
		q.eightWay.note(eight || both)
	}
	if (full || both) != (plain || eight) {
		q.fullSpeed.note(full || both)
	}
}

// assumeEightWay falls back on steps from node to node, which suit every server
// that moves a body at once.
func (t *Tracker) assumeEightWay() {
	if t.model.agile() {
		t.model.quirks.eightWay.assume()
	}
}

// learnFromWall compares a step from p into a known wall with the way that the
// body went.
func (t *Tracker) learnFromWall(p, step, moved grid.Vec) {
	end, tolerance := p.Add(moved), t.model.stride/20
	if moved.Dist(step) < tolerance {
		return // the map is wrong
	}
	slid := t.graph.slide(p, step)
	pushed := t.graph.pushOut(p.Add(step))
	if slid.Dist(p) > tolerance {
		t.model.quirks.slides.note(moved.Len() > tolerance)
	}
	if pushed.Dist(slid) > tolerance && pushed.Dist(p) > tolerance {
		t.model.quirks.pushesOut.note(end.Dist(pushed) < min(end.Dist(slid), end.Dist(p)))
	}
}

// nearestOfEight returns the unit vector of the direction nearest to v's.
func nearestOfEight(v grid.Vec) grid.Vec {
	const tangent = math.Sqrt2 - 1 // of 22.5°
	var actual grid.Vec
	if math.Abs(v.X) > tangent*math.Abs(v.Y) {
		actual.X = math.Copysign(1, v.X)
	}
	if math.Abs(v.Y) > tangent*math.Abs(v.X) {
		actual.Y = math.Copysign(1, v.Y)
	}
	return actual.Unit()
}
