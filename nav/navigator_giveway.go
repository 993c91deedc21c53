package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// detour is a short walk away from the route, and a wait at its end.
type detour struct {
	active bool
	reason Reason
	route  route
	until  float64 // when it ends at the latest
	wait   float64 // the seconds to stay at the end while no body in the way moves
	waitAt float64 // when that wait began; 0 while walking
}

// shouldGiveWay decides which of two bodies that block each other makes room:
// the one that has clearly less far to go for it, or else the western one, so
// that a crowd at a door agrees. Each works out the same answer from the two
// positions, and they need neither messages nor different seeds.
func (n *Navigator) shouldGiveWay(other Body) bool {
	own := Body{Pos: n.tracker.last.Pos, Radius: n.graph.radius}
	mine, theirs := n.graph.distanceToPassingPlace(own, other), n.graph.distanceToPassingPlace(other, own)
	if math.Abs(mine-theirs) > n.sameSpotDistance() {
		return mine < theirs
	}
	const slant = 0.618 // no corridor runs across this direction
	return own.Pos.X+slant*own.Pos.Y < other.Pos.X+slant*other.Pos.Y
}

// giveWay walks to where other can pass. If there is no such place it backs
// off and keeps right, which may let other reach one or squeeze by.
func (n *Navigator) giveWay(other Body) {
	r := n.graph.retreatFrom(other, Body{Pos: n.tracker.next.pos, Radius: n.graph.radius})
	defer r.release()
	wait := (0.25+n.randomShare()/2)*patience + 2*n.tracker.Delay()
	end, ok := r.passingPlace()
	if !ok {
		end = r.furthestWithin(n.backOffLength())
	}
	points := r.appendPath(n.detour.route.points[:0], end)
	if last := points[len(points)-1]; !ok {
		// A corridor may have room for two although its nodes are all in the middle.
		right := nearestOfEight(other.Pos.Sub(last)).Right()
		if side := n.graph.advance(last, last.Add(right.Scale(r.gap))); side.Dist(last) >= r.gap/2 {
			points = append(points, side)
		}
	}
	n.startDetour(points, ReasonGivingWay, wait)
}

// backOff walks a little way from an obstacle.
func (n *Navigator) backOff(obstacle Body) {
	r := n.graph.retreatFrom(obstacle, Body{Pos: n.tracker.next.pos, Radius: n.graph.radius})
	defer r.release()
	n.startDetour(r.appendPath(n.detour.route.points[:0], r.furthestWithin(n.backOffLength())), ReasonStuck, 0)
}

func (n *Navigator) backOffLength() float64 {
	return (3+2*n.randomShare())*n.graph.radius + n.stepLength()
}

func (n *Navigator) startDetour(points []grid.Vec, reason Reason, wait float64) {
	d, t := &n.detour, n.tracker
	d.route.restart(points)
	d.active = true
	d.reason = reason
	d.wait = wait
	d.waitAt = 0
	d.until = t.now() + 1.5*d.route.remaining(t.next.pos)/max(t.motion.Speed*n.goal.Pace, minRadius) + stallAtBody + t.ReversalTime()
	if reason == ReasonGivingWay {
		d.until += 3*patience + 4*wait
	}
}

// followDetour returns the detour's next step, or false when it is over.
func (n *Navigator) followDetour() (Step, bool) {
	d := &n.detour
	t := n.tracker
	now := n.tracker.now()
	inWay, moving := n.traffic()
	next, onRoute := n.courseAlong(&d.route)
	step, _, _ := n.stepAlong(next, next.target.Dist(t.next.pos), func(Body) bool { return true })
	exact := t.model.agile() && !t.model.quirks.fullSpeed.holds()
	if rest := d.route.remaining(t.next.pos); rest < contactTolerance || !exact && rest <= t.precision() {
		step = Step{}
	}
	if step != (Step{}) {
		d.waitAt = 0
	} else if d.waitAt == 0 || moving {
		d.waitAt = now
	}
	// A body that is out of sight, as it may be behind one's back, has not passed.
	passed := d.reason == ReasonGivingWay && !inWay && n.progress.seenAt == now
	if onRoute && !passed && now < d.until && (d.waitAt == 0 || now < d.waitAt+d.wait) {
		step.Reason = d.reason
		return step, true
	}
	d.active = false
	n.route.drop()
	n.progress.restart(now)
	return Step{}, false
}

// traffic reports whether a body is on the way back from the detour or on the
// route just beyond, and whether such a body is coming nearer.
func (n *Navigator) traffic() (inWay, moving bool) {
	t, d := n.tracker, &n.detour
	walked := d.route.points[:d.route.next]
	for _, b := range t.last.Bodies {
		gap := 0.95 * (n.graph.radius + b.Radius)
		on := n.route.passesWithin(walked[0], 2*n.sameSpotDistance(), b.Pos, gap)
		for i, from := range walked {
			to := t.next.pos
			if i+1 < len(walked) {
				to = walked[i+1]
			}
			on = on || b.Pos.Dist(b.Pos.NearestOn(from, to)) < gap
		}
		if d.waitAt > 0 && t.moving(b) && b.Vel.Dot(n.route.pointAfter(walked[0], n.sameSpotDistance()).Sub(walked[0])) > 0 && b.Vel.Dot(b.Pos.Sub(t.next.pos)) > 0 {
			continue // it leads the way
		}
		inWay = inWay || on
		moving = moving || on && t.moving(b)
	}
	return inWay, moving
}
