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

// gait is what has been learned of the way a server carries out moves.
type gait struct {
	eightWay  belief // it rounds directions to a multiple of 45°
	fullSpeed belief // it ignores a move's length
	slides    belief // a blocked step goes on along an axis
	pushesOut belief // a blocked step is made, and the body pushed out of the wall
	agedAt    float64
}

// age weakens the beliefs every ten seconds. Moves made to suit a belief can
// never refute it, so a wrong one would otherwise stay for ever.
func (g *gait) age(now float64) {
	if math.Abs(now-g.agedAt) >= 10 {
		g.eightWay.note(false)
		g.fullSpeed.note(false)
		g.agedAt = now
	}
}

// apply returns the move as the server will carry it out.
func (g *gait) apply(move grid.Vec) grid.Vec {
	if g.eightWay.holds() {
		move = nearestOfEight(move).Scale(move.Len())
	}
	if g.fullSpeed.holds() {
		move = move.Unit()
	}
	return move
}

// learn compares a move with the one that was made, both as shares of full speed.
func (g *gait) learn(asked, made grid.Vec) {
	const same = 0.999 // the cosine of 2.5°
	if !(asked.Len() > 0.01 && made.Len() > 0.01) {
		return
	}
	wish, way, rounded := asked.Unit(), made.Unit(), nearestOfEight(asked)
	if wish.Dot(way) < 0.9 {
		return // another command's doing
	}
	if wish.Dot(rounded) < same {
		// A slide along a wall changes the direction too, but loses length.
		slid := math.Abs(made.Len()-asked.Dot(way)) < math.Abs(made.Len()-asked.Len())
		if way.Dot(wish) > same || !slid {
			g.eightWay.note(way.Dot(rounded) > same && way.Dot(wish) < same)
		}
	}
	if asked.Len() < 0.85 {
		g.fullSpeed.note(made.Len() > 0.95)
	}
}

// learnFromWall compares a step from p into a known wall with the way that the
// body went.
func (t *Tracker) learnFromWall(p, step, made grid.Vec) {
	end, tolerance := p.Add(made), t.stride/20
	slid, pushed := t.graph.slide(p, step), t.graph.pushOut(p.Add(step))
	if slid.Dist(p) > tolerance {
		t.gait.slides.note(made.Len() > tolerance)
	}
	if pushed.Dist(slid) > tolerance && pushed.Dist(p) > tolerance {
		t.gait.pushesOut.note(end.Dist(pushed) < min(end.Dist(slid), end.Dist(p)))
	}
}

// nearestOfEight returns the unit vector of the direction nearest to v's.
func nearestOfEight(v grid.Vec) grid.Vec {
	const tangent = math.Sqrt2 - 1 // of 22.5°
	var way grid.Vec
	if math.Abs(v.X) > tangent*math.Abs(v.Y) {
		way.X = math.Copysign(1, v.X)
	}
	if math.Abs(v.Y) > tangent*math.Abs(v.X) {
		way.Y = math.Copysign(1, v.Y)
	}
	return way.Unit()
}
