package nav

import (
	"github.com/squadmate/squadmate/grid"
)

const (
	// setbackMemory is how long, in seconds, a spot that set the body back is avoided.
	setbackMemory = 120.0
	// pushTime is the seconds for which a push counts as one setback.
	pushTime = 1.0
)

// furthest is how far along the route the navigator's own moves have got.
type furthest struct {
	known        bool
	remaining    float64  // of the route
	pos, heading grid.Vec // of the body, as the server had it
}

// checkSetback notices that the body was teleported or pushed back along its
// route, and has the next route avoid the spot where that began. Each repeat
// widens the spot and raises its cost. It reports whether the trip is over.
func (n *Navigator) checkSetback() bool {
	t, p := n.tracker, &n.progress
	if !n.route.exists() || t.now() < p.pushedUntil {
		return false
	}
	remaining := n.Remaining()
	if remaining < p.remaining && (!p.furthest.known || remaining < p.furthest.remaining) {
		p.furthest = furthest{known: true, remaining: remaining, pos: t.last.Pos, heading: t.velocity.Unit()}
	}
	lost := remaining - p.furthest.remaining
	if !p.furthest.known || !(lost > n.sameSpotDistance()) {
		return false
	}
	count := 1 + n.costs.setbacksNear(p.furthest.pos, n.sameSpotDistance())
	growth := 1 + float64(min(count, maxStalls))/3
	spot := penalty{radius: growth * n.sameSpotDistance(), until: t.now() + setbackMemory, setbacks: count}
	spot.centre = p.furthest.pos.Add(p.furthest.heading.Scale(n.sameSpotDistance())) // the cause lies ahead
	n.costs.add(spot, float64(count*count)*max(lost, t.motion.Speed))
	n.route.drop()
	p.interrupt(t.now())
	p.pushedUntil = t.now() + pushTime
	return count >= maxStalls
}
