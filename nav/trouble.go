package nav

import (
	"slices"

	"github.com/squadmate/squadmate/grid"
)

const (
	// A walk has stalled when it makes no headway for some seconds on top of the delay.
	stallAtBody, stallAtNothing = 0.25, 0.7
	// headwayTime is the seconds of walking that count as headway.
	headwayTime = 0.1
	// patience is the least time, in seconds, that another body gets to give way.
	patience = 1.2
	// maxStrikes is the number of stalls, with no real gain between, that ends a trip.
	maxStrikes = 7
	// strikeTime is how long, in seconds, a strike is held against a trip.
	strikeTime = 30.0
	// calmTime is the seconds without trouble after which being stuck is a new event.
	calmTime = 3.0
)

// trouble watches whether the body gets along its route.
type trouble struct {
	remaining float64 // of the route, a tick ago
	gained    float64 // metres along the route since the watch began
	since     float64
	watchedAt float64
	waitUntil float64 // for another body to give way; 0 if not waiting

	blocker Body
	metAt   float64 // when blocker was last in the way; 0 for never
	seenAt  float64
	movedAt float64 // when blocker was last seen to move; 0 for never

	strikes  int
	struckAt float64
	nearest  float64 // the least that remained of the route at a strike
	reported bool    // the stuck event of these strikes

	bumped [8]grid.Cell // the last cells bumped into
	bumps  int
}

func (w *trouble) restartWatch(now float64) { w.gained, w.since, w.waitUntil = 0, now, 0 }

// meet notes a body that is in the way.
func (w *trouble) meet(b Body, now float64) {
	if b.ID != w.blocker.ID {
		w.movedAt = 0
	}
	w.blocker, w.metAt = b, now
}

// follow keeps up with the body that was last in the way.
func (w *trouble) follow(t *Tracker) {
	for _, b := range t.last.Bodies {
		if b.ID == w.blocker.ID {
			if w.blocker, w.seenAt = b, t.now(); t.moving(b) {
				w.movedAt = t.now()
			}
		}
	}
}

// watch returns step if the body is getting on, and otherwise acts.
func (n *Navigator) watch(step Step) Step {
	w, t, now, remaining := &n.trouble, n.tracker, n.tracker.now(), n.Remaining()
	if w.watchedAt >= w.since { // otherwise the body has been elsewhere
		w.gained += w.remaining - remaining
	}
	w.remaining, w.watchedAt = remaining, now
	if w.since == 0 || w.gained > headwayTime*t.motion.Speed*n.goal.Pace {
		w.restartWatch(now)
	}
	if remaining < w.nearest-n.nearby() || now > w.struckAt+strikeTime {
		w.strikes, w.reported = 0, w.reported && now < w.struckAt+calmTime
	}
	if cell, ok := t.Bump(); ok {
		return n.bumpedInto(cell, step)
	}
	stalled := now - w.since - t.Delay() - t.period()
	switch atBody := w.metAt > 0 && now-w.metAt < stallAtBody+t.period(); {
	case atBody && stalled > stallAtBody && now >= w.waitUntil:
		return n.stalledAtBody()
	case !atBody && stalled > stallAtNothing:
		return n.stalledAtNothing(step.Move)
	}
	return step
}

// strike counts a stall, and reports whether the trip is over.
func (n *Navigator) strike() bool {
	w := &n.trouble
	if w.strikes == 0 || n.Remaining() < w.nearest {
		w.nearest = n.Remaining()
	}
	w.strikes, w.struckAt = w.strikes+1, n.tracker.now()
	w.restartWatch(w.struckAt)
	return w.strikes >= maxStrikes
}

// report reports whether the stuck event is due, which it is only once.
func (w *trouble) report() bool {
	due := !w.reported
	w.reported = true
	return due
}

func (n *Navigator) giveUp(reason Reason) Step {
	n.fail(GaveUp, reason)
	return Step{Status: GaveUp, Reason: reason, Stuck: reason != ReasonOccupied && n.trouble.report()}
}

// bumpedInto handles a wall that the tracker has found. Learning a map is no
// strike, but meeting the same cell again is.
func (n *Navigator) bumpedInto(cell grid.Cell, step Step) Step {
	w := &n.trouble
	if slices.Contains(w.bumped[:min(w.bumps, len(w.bumped))], cell) {
		return n.stalledAtNothing(n.graph.terrain.Centre(cell).Sub(n.tracker.last.Pos))
	}
	w.bumped[w.bumps%len(w.bumped)] = cell
	w.bumps++
	if w.strikes == 0 {
		w.nearest = n.Remaining()
	}
	w.struckAt = n.tracker.now()
	w.restartWatch(w.struckAt)
	step.Reason, step.Stuck = ReasonStuck, w.report()
	return step
}

// stalledAtNothing marks the spot ahead, backs off, and then plans again.
func (n *Navigator) stalledAtNothing(heading grid.Vec) Step {
	if n.strike() {
		return n.giveUp(ReasonStuck)
	}
	t, radius := n.tracker, n.graph.radius
	ahead := t.last.Pos.Add(heading.Unit().Scale(radius + max(radius, n.graph.terrain.CellSize()/2)))
	n.costs.mark(ahead, 1.5*radius, n.worthwhileDetour(), t.now())
	t.gait.eightWay.assume() // steps from node to node suit every server
	n.backOff(Body{Pos: t.pos.Add(heading.Unit().Scale(radius))})
	return Step{Reason: ReasonStuck, Stuck: n.trouble.report()}
}

// worthwhileDetour returns the metres that getting round a spot is worth. It
// grows with every strike.
func (n *Navigator) worthwhileDetour() float64 {
	return 2 * n.tracker.motion.Speed * float64(n.trouble.strikes*n.trouble.strikes)
}

// stalledAtBody goes round bodies that stand, and settles who gives way to
// one that wants to pass.
func (n *Navigator) stalledAtBody() Step {
	w, t, now := &n.trouble, n.tracker, n.tracker.now()
	lively := w.movedAt > 0 && now-w.movedAt < 2*patience+2*t.Delay()
	if chasing := n.goalMovedAt > 0 && now-n.goalMovedAt < 2*patience; chasing && n.onGoal(w.blocker) {
		w.restartWatch(now)
		return Step{Reason: ReasonOccupied}
	}
	waited := w.waitUntil > 0
	if (lively || w.strikes%2 == 1) && !waited && !n.shouldGiveWay(w.blocker) {
		w.waitUntil = now + patience*(1+n.chance()) + 2*t.Delay()
		return Step{Reason: ReasonBlocked}
	}
	crowd := n.goal.Within + 3*(n.graph.radius+w.blocker.Radius)
	if !lively && w.strikes > 0 && n.Remaining() < crowd && w.blocker.Pos.Dist(n.goal.Pos) < t.pos.Dist(n.goal.Pos) {
		return n.giveUp(ReasonOccupied)
	}
	if w.strikes > maxStrikes/2 {
		t.gait.eightWay.assume()
	}
	goRound := !lively && !waited && w.strikes%2 == 0
	if n.strike() {
		return n.giveUp(ReasonBlocked)
	}
	if goRound {
		n.markStandingBodies()
		n.route.drop()
		return Step{Reason: ReasonBlocked}
	}
	n.giveWay(w.blocker)
	return Step{Reason: ReasonGivingWay, Stuck: w.strikes > maxStrikes/2 && w.report()}
}

func (n *Navigator) markStandingBodies() {
	t := n.tracker
	for _, b := range t.last.Bodies {
		if b.ID == n.trouble.blocker.ID || !t.moving(b) && b.Pos.Dist(t.pos) < 2*n.nearby() {
			n.costs.mark(b.Pos, n.graph.radius+b.Radius, n.worthwhileDetour(), t.now())
		}
	}
}
