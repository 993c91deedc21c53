package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// route is a path that is being walked.
type route struct {
	points []grid.Vec
	next   int     // the point that the body is heading for
	beyond float64 // the length of the path after that point

	target     grid.Vec // the point that a body which is not agile drives to
	pastTarget float64  // the length of the path after it; infinity if there is no target
}

// restart begins the walk along points, of which there is at least one.
func (r *route) restart(points []grid.Vec) {
	if len(points) == 1 {
		points = append(points, points[0])
	}
	r.points = points
	r.next = 1
	r.beyond = lengthAlong(points[1], points[2:])
	r.pastTarget = math.Inf(1)
}

func (r *route) drop() {
	r.points = r.points[:0]
	r.next = 0
	r.beyond = 0
}

func (r *route) exists() bool { return len(r.points) > 0 }

func (r *route) ahead() []grid.Vec { return r.points[r.next:] }

func (r *route) end() grid.Vec { return r.points[len(r.points)-1] }

func (r *route) onLastLeg() bool { return r.next == len(r.points)-1 }

func (r *route) remaining(from grid.Vec) float64 {
	if !r.exists() {
		return 0
	}
	return from.Dist(r.points[r.next]) + r.beyond
}

// pointAfter returns the point some metres along the walk from a place.
func (r *route) pointAfter(from grid.Vec, metres float64) grid.Vec {
	for _, p := range r.ahead() {
		leg := p.Sub(from)
		if leg.Len() >= metres {
			return from.Add(leg.Limit(metres))
		}
		from = p
		metres -= leg.Len()
	}
	return from
}

// passesWithin reports whether the next metres of the walk from a place come
// within gap of p.
func (r *route) passesWithin(from grid.Vec, metres float64, p grid.Vec, gap float64) bool {
	for _, to := range r.ahead() {
		if metres <= 0 {
			break
		}
		if p.Dist(p.NearestOn(from, from.Add(to.Sub(from).Limit(metres)))) < gap {
			return true
		}
		metres -= from.Dist(to)
		from = to
	}
	return false
}

// open reports whether no wall stands on what a body at p has still to walk.
func (r *route) open(g *Graph, p grid.Vec) bool {
	from := p.NearestOn(r.points[r.next-1], r.points[r.next])
	for i, to := range r.ahead() {
		if !g.Clear(from, to) && (i > 0 || !r.leadsOutOfWall(g, p)) {
			return false
		}
		from = to
	}
	return true
}

// leadsOutOfWall reports whether the body at p does not fit there, and is on
// the leg that takes it to the nearest node.
func (r *route) leadsOutOfWall(g *Graph, p grid.Vec) bool {
	return r.next == 1 && !g.fits(p) && !g.fits(r.points[0]) && g.fits(r.points[1])
}

// catchUp passes the turns that the body has reached or left behind.
func (r *route) catchUp(t *Tracker) {
	p := t.next.pos
	for !r.onLastLeg() {
		previous := r.points[r.next-1]
		turn := r.points[r.next]
		following := r.points[r.next+1]
		onNext := p.NearestOn(turn, following)
		if p.Dist(turn) > contactTolerance {
			passed := p.Dist(turn) <= t.precision() || onNext != turn && p.Dist(onNext) <= p.Dist(p.NearestOn(previous, turn))
			if !passed || r.pastTarget >= r.beyond && !t.mayHeadFor(onNext.Add(following.Sub(onNext).Limit(t.graph.radius))) {
				return
			}
		}
		r.next++
		r.beyond = max(0, r.beyond-turn.Dist(following))
	}
}

// aim returns the point to which the body should walk straight, given the
// length of its step. It returns false if the body has lost the route.
func (r *route) aim(t *Tracker, step float64) (grid.Vec, bool) {
	r.catchUp(t)
	g := t.graph
	p := t.next.pos
	turn := r.points[r.next]
	if !t.model.quirks.eightWay.holds() && p.Dist(turn) < step && !r.onLastLeg() {
		if round := r.pointAfter(p, step); g.Clear(p, round) {
			return round, true
		}
	}
	foot := p.NearestOn(r.points[r.next-1], turn)
	if p.Dist(foot) > 5*g.radius+2*step {
		return p, false
	}
	furthest := 8*g.radius + 2*step
	if t.model.quirks.fullSpeed.holds() {
		furthest = 3 * step
	}
	// Aiming only a little way ahead leads back to the line that was planned,
	// and keeps this check short.
	for _, lead := range [...]float64{furthest, 2 * step, step / 2} {
		if aim := foot.Add(turn.Sub(foot).Limit(lead)); t.mayHeadFor(aim) {
			return aim, true
		}
	}
	if p.Dist(foot) > contactTolerance/2 && g.Clear(p, foot) {
		return foot, true
	}
	return turn, r.leadsOutOfWall(g, p)
}
