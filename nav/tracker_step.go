package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// stepTowards returns a step of at most length towards aim, of a kind that the
// game carries out as it stands.
func (t *Tracker) stepTowards(aim grid.Vec, length float64) grid.Vec {
	switch rest := aim.Sub(t.next.pos); {
	case t.model.quirks.fullSpeed.holds():
		return t.fullStep(rest, length)
	case t.model.quirks.eightWay.holds():
		return t.eightWayStep(rest, length)
	default:
		return rest.Limit(length)
	}
}

// eightWayStep splits the way into a diagonal leg and a straight one. The
// shorter goes first, which puts the body back on the line of the path.
func (t *Tracker) eightWayStep(rest grid.Vec, length float64) grid.Vec {
	shorter := min(math.Abs(rest.X), math.Abs(rest.Y))
	diagonal := grid.Vec{X: math.Copysign(shorter, rest.X), Y: math.Copysign(shorter, rest.Y)}
	legs := [...]grid.Vec{diagonal, rest.Sub(diagonal)}
	if first, second := legs[0].Len(), legs[1].Len(); (second < first) != (min(first, second) < length/1000) {
		legs[0], legs[1] = legs[1], legs[0]
	}
	for _, leg := range legs {
		if step := leg.Limit(length); leg.Len() > contactTolerance/2 && t.graph.mayStep(t.next.pos, t.next.pos.Add(step)) {
			return step
		}
	}
	return legs[0].Limit(length) // the server may slide
}

// fullStep returns the whole step that ends nearest to the aim. If none gets
// nearer it goes straight on, and the server may slide.
func (t *Tracker) fullStep(rest grid.Vec, length float64) grid.Vec {
	straight := t.model.quirks.apply(rest).Scale(length)
	best, least := straight, rest.Len()
	for _, eighths := range [...]float64{0, 1, -1} {
		step := turned(straight, eighths*math.Pi/4)
		end := t.againstWalls(t.next.pos, step)
		if gap := end.Sub(t.next.pos).Dist(rest); gap < least-contactTolerance {
			best, least = step, gap
		}
	}
	return best
}

// precision returns how near to a point the body can be sure to stop.
func (t *Tracker) precision() float64 {
	if t.model.quirks.fullSpeed.holds() {
		return 0.75 * t.reach()
	}
	return t.model.stride / 10
}

// mayHeadFor reports whether the body may aim straight at p. A body that makes
// only whole steps cannot line itself up exactly, and is allowed to graze.
func (t *Tracker) mayHeadFor(p grid.Vec) bool {
	g := t.graph
	return g.Clear(t.next.pos, p) || t.model.quirks.fullSpeed.holds() && g.sweep(t.next.pos, p, max(g.radius-t.precision(), g.radius/2))
}

// turned returns v turned to its right by an angle.
func turned(v grid.Vec, angle float64) grid.Vec {
	turn := grid.Heading(angle)
	return v.Scale(turn.X).Add(v.Right().Scale(turn.Y))
}
