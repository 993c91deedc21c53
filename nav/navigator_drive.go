package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// This file follows a route with a body that is not agile. The body always
// drives to a target on the route as if to stop there, and the target moves on
// as far as the model shows that the body would meet no wall. So it brakes for
// a corner as much as the room there demands, and no more.

// leadChanges are the radii by which moving the target is tried, in order.
var leadChanges = [...]float64{16, 6, 2, 0.75, 0, -1, -3, -8}

// turnPaces are the shares of its pace at which a ship's turns are tried.
var turnPaces = [...]float64{1, 0.5, 0.25, 0}

// courseAlong returns the course that follows r. It returns false if the body
// has lost the route.
func (n *Navigator) courseAlong(r *route) (course, bool) {
	t, pace := n.tracker, n.goal.Pace
	if !r.exists() {
		return course{target: t.next.pos}, false
	}
	if !t.model.agile() {
		if found, ok := n.advanceTarget(r); ok {
			return found, true
		}
	}
	aim, onRoute := r.aim(t, n.stepLength())
	// A ship cannot edge sideways onto its route, and many ignore a faint throttle. It grazes the corner instead.
	if pos, radius := t.next.pos, n.graph.radius; onRoute && !t.model.canStrafe() && aim.Dist(pos) < radius/4 {
		aim = r.pointAfter(pos, radius)
	}
	return course{target: aim, pace: pace}, onRoute
}

// advanceTarget finds the course to the furthest point of r that the body can
// drive to. It returns false if there is none.
func (n *Navigator) advanceTarget(r *route) (course, bool) {
	t, radius := n.tracker, n.graph.radius
	r.catchUp(t)
	pos, remaining := t.next.pos, r.remaining(t.next.pos)
	longest := t.model.slide() + 8*radius + 2*t.reach()
	if pos.Dist(pos.NearestOn(r.points[r.next-1], r.points[r.next])) > longest {
		return course{}, false
	}
	lastLead, lastTarget := remaining-r.pastTarget, r.target
	if math.IsInf(r.pastTarget, 1) {
		lastTarget = t.model.stopPoint(t.next)
		lastLead = pos.Dist(lastTarget)
	}
	tried := pos
	for _, change := range leadChanges {
		lead := min(max(lastLead+change*radius, radius/2), longest, remaining)
		target := r.pointAfter(pos, lead)
		if change == 0 && lastTarget.Dist(pos) > t.precision() { // the course that was safe a tick ago
			lead, target = lastLead, lastTarget
		}
		if target == tried || change > 0 && n.cutsIntoDanger(r, lead) {
			continue
		}
		tried = target
		if c, ok := n.courseTo(target); ok {
			r.target, r.pastTarget = target, remaining-lead
			return c, true
		}
	}
	r.pastTarget = math.Inf(1)
	return course{}, false
}

// cutsIntoDanger reports whether going straight to the point some metres along
// r meets more danger than following r there.
func (n *Navigator) cutsIntoDanger(r *route, metres float64) bool {
	tolls, from := n.costs.tolls(), n.tracker.next.pos
	if tolls.none() || metres <= from.Dist(r.points[r.next]) {
		return false
	}
	extra := n.graph.toll(tolls, from, r.pointAfter(from, metres))
	for _, turn := range r.ahead() {
		if extra <= 0 || metres <= 0 {
			break
		}
		extra -= n.graph.toll(tolls, from, from.Add(turn.Sub(from).Limit(metres)))
		metres -= from.Dist(turn)
		from = turn
	}
	return extra > contactTolerance
}

// courseTo returns the course to target with the fastest turn that meets no
// wall. If all do, it returns the slowest, and false.
func (n *Navigator) courseTo(target grid.Vec) (c course, ok bool) {
	for _, share := range turnPaces {
		c = course{target: target, pace: n.goal.Pace, turnPace: share * n.goal.Pace}
		ok = n.tracker.missesWalls(c)
		if ok || n.tracker.model.canStrafe() {
			break
		}
	}
	return c, ok
}

// stepAlong returns this tick's step on a course, round the bodies that its
// next metres would run into. It returns the body in the way, if any.
func (n *Navigator) stepAlong(c course, metres float64, mayGoRound func(Body) bool) (step Step, blocker Body, blocked bool) {
	t := n.tracker
	straight := t.stepTowards(c.target, n.stepLength())
	bent, blocker, blocked := t.avoid(straight, metres, &n.side)
	if blocked && !mayGoRound(blocker) {
		bent = t.unlessItHits(straight)
	}
	if t.model.agile() {
		return Step{Move: legalMove(bent.Scale(1 / t.reach()))}, blocker, blocked
	}
	if pos := t.next.pos; blocked {
		room := pos.Dist(t.predictBody(blocker)) - 1.1*n.graph.radius - blocker.Radius
		if bent != straight {
			room = max(pos.Dist(blocker.Pos), pos.Dist(t.model.stopPoint(t.next))+t.reach())
		}
		c, _ = n.courseTo(n.graph.advance(pos, pos.Add(bent.Unit().Scale(max(room, 0)))))
	}
	command := t.drive(t.next, c)
	return Step{Move: command.Move, Face: command.Face, Turns: command.Turns}, blocker, blocked
}
