package nav

import (
	"slices"

	"github.com/squadmate/squadmate/grid"
)

const (
	// A walk has stalled when it makes no progress for some seconds on top of the delay.
	stallAtBody, stallAtNothing = 0.25, 0.7
	// progressTime is the seconds of walking that count as progress.
	progressTime = 0.1
	// patience is the least time, in seconds, that another body gets to give way.
	patience = 1.2
	// maxStalls is the number of stalls, with no real gain between, that ends a trip.
	maxStalls = 7
	// stallMemory is how long, in seconds, a stall counts against a trip.
	stallMemory = 30.0
	// stuckEventGap is the seconds without a stall after which being stuck is a new event.
	stuckEventGap = 3.0
)

// progress watches whether the body advances along its route.
type progress struct {
	remaining float64 // of the route, a tick ago
	gained    float64 // metres along the route since the watch began
	since     float64
	checkedAt float64
	allowance float64 // the most seconds that the body has needed to turn round since then
	furthest  furthest
	waitUntil float64 // for another body to give way; 0 if not waiting

	pushedUntil float64

	blocker   Body
	blockedAt float64 // when blocker was last in the way; 0 for never
	seenAt    float64
	movedAt   float64 // when blocker was last seen to move; 0 for never

	stalls       int
	firstStallAt float64
	stalledAt    float64 // the last time
	nearest      float64 // the least that remained of the route at a stall
	reported     bool    // the stuck event for these stalls has been sent

	bumped [8]grid.Cell // the last cells bumped into
	bumps  int
}

func (p *progress) restart(now float64) {
	p.since = now
	p.gained, p.allowance, p.waitUntil = 0, 0, 0
}

// interrupt restarts the watch when something other than the route moves the body.
func (p *progress) interrupt(now float64) {
	p.restart(now)
	p.furthest.known = false
}

// noteBlocker notes a body that is in the way.
func (p *progress) noteBlocker(b Body, now float64) {
	if b.ID != p.blocker.ID {
		p.movedAt = 0
	}
	p.blocker, p.blockedAt = b, now
}

// trackBlocker keeps up with the body that was last in the way.
func (p *progress) trackBlocker(t *Tracker) {
	for _, b := range t.last.Bodies {
		if b.ID == p.blocker.ID {
			p.blocker = b
			p.seenAt = t.now()
			if t.moving(b) {
				p.movedAt = t.now()
			}
		}
	}
}

// checkProgress returns step if the body makes progress, and otherwise a step that
// deals with the stall.
func (n *Navigator) checkProgress(step Step) Step {
	p := &n.progress
	t := n.tracker
	now := n.tracker.now()
	remaining := n.Remaining()
	if p.checkedAt >= p.since { // otherwise the body has been elsewhere
		p.gained += p.remaining - remaining
	}
	p.remaining, p.checkedAt = remaining, now
	if p.since == 0 || p.gained > progressTime*t.motion.Speed*n.goal.Pace {
		p.restart(now)
	}
	if remaining < p.nearest-n.sameSpotDistance() || now > p.stalledAt+stallMemory {
		p.stalls = 0
		p.reported = p.reported && now < p.stalledAt+stuckEventGap
	}
	if cell, ok := t.Bump(); ok {
		return n.bumpedInto(cell, step)
	}
	p.allowance = max(p.allowance, t.ReversalTime())
	stalled := now - p.since - t.Delay() - t.period() - p.allowance
	switch atBody := p.blockedAt > 0 && now-p.blockedAt < stallAtBody+t.period(); {
	case atBody && stalled > stallAtBody && now >= p.waitUntil:
		return n.stalledAtBody()
	case !atBody && stalled > stallAtNothing+t.unknownTurnTime():
		return n.stalledAtNothing(step.Move)
	}
	return step
}

// countStall counts a stall, and reports whether the trip is over.
func (n *Navigator) countStall() bool {
	p := &n.progress
	if p.stalls == 0 || n.Remaining() < p.nearest {
		p.nearest = n.Remaining()
	}
	if p.stalls == 0 {
		p.firstStallAt = n.tracker.now()
	}
	p.stalls++
	p.stalledAt = n.tracker.now()
	p.restart(p.stalledAt)
	return p.stalls >= maxStalls
}

// takeStuckEvent reports whether the stuck event is due, which it is only once.
func (p *progress) takeStuckEvent() bool {
	due := !p.reported
	p.reported = true
	return due
}

func (n *Navigator) giveUp(reason Reason) Step {
	n.fail(GaveUp, reason)
	return Step{Status: GaveUp, Reason: reason, Stuck: reason != ReasonOccupied && n.progress.takeStuckEvent()}
}

// bumpedInto handles a wall that the tracker has found. Learning a map is no
// stall, but meeting the same cell again is.
func (n *Navigator) bumpedInto(cell grid.Cell, step Step) Step {
	p := &n.progress
	if slices.Contains(p.bumped[:min(p.bumps, len(p.bumped))], cell) {
		return n.stalledAtNothing(n.graph.terrain.Centre(cell).Sub(n.tracker.last.Pos))
	}
	p.bumped[p.bumps%len(p.bumped)] = cell
	p.bumps++
	if p.stalls == 0 {
		p.nearest = n.Remaining()
	}
	p.stalledAt = n.tracker.now()
	p.restart(p.stalledAt)
	step.Reason = ReasonStuck
	step.Stuck = p.takeStuckEvent()
	return step
}

// stalledAtNothing penalises the spot ahead, backs off, and then plans again.
func (n *Navigator) stalledAtNothing(heading grid.Vec) Step {
	if n.countStall() {
		return n.giveUp(ReasonStuck)
	}
	t, radius := n.tracker, n.graph.radius
	ahead := t.last.Pos.Add(heading.Unit().Scale(radius + max(radius, n.graph.terrain.CellSize()/2)))
	n.costs.penalise(ahead, 1.5*radius, n.worthwhileDetour(), t.now())
	t.assumeEightWay()
	n.backOff(Body{Pos: t.next.pos.Add(heading.Unit().Scale(radius))})
	return Step{Reason: ReasonStuck, Stuck: n.progress.takeStuckEvent()}
}

// worthwhileDetour returns the metres that getting round a spot is worth. It
// grows with every stall.
func (n *Navigator) worthwhileDetour() float64 {
	return 2 * n.tracker.motion.Speed * float64(n.progress.stalls*n.progress.stalls)
}

// stalledAtBody goes round bodies that stand, and settles who gives way to
// one that wants to pass.
func (n *Navigator) stalledAtBody() Step {
	p := &n.progress
	t := n.tracker
	now := n.tracker.now()
	blockerMoves := p.movedAt > 0 && now-p.movedAt < 2*patience+2*t.Delay()
	if chasing := n.goalMovedAt > 0 && now-n.goalMovedAt < 2*patience; chasing && n.onGoal(p.blocker) {
		p.restart(now)
		return Step{Reason: ReasonOccupied}
	}
	waited := p.waitUntil > 0
	if (blockerMoves || p.stalls%2 == 1) && !waited && !n.shouldGiveWay(p.blocker) {
		p.waitUntil = now + patience*(1+n.randomShare()) + 2*t.Delay()
		return Step{Reason: ReasonBlocked}
	}
	crowd := n.goal.Within + 3*(n.graph.radius+p.blocker.Radius)
	if !blockerMoves && p.stalls > 0 && n.Remaining() < crowd && p.blocker.Pos.Dist(n.goal.Pos) < t.next.pos.Dist(n.goal.Pos) {
		return n.giveUp(ReasonOccupied)
	}
	if p.stalls > maxStalls/2 {
		t.assumeEightWay()
	}
	goRound := !blockerMoves && !waited && p.stalls%2 == 0
	if n.countStall() && now >= p.firstStallAt+longestClosure {
		return n.giveUp(ReasonBlocked)
	}
	if goRound {
		n.penaliseStandingBodies()
		n.route.drop()
		return Step{Reason: ReasonBlocked}
	}
	n.giveWay(p.blocker)
	return Step{Reason: ReasonGivingWay, Stuck: p.stalls > maxStalls/2 && p.takeStuckEvent()}
}

func (n *Navigator) penaliseStandingBodies() {
	t := n.tracker
	for _, b := range t.last.Bodies {
		if b.ID == n.progress.blocker.ID || !t.moving(b) && b.Pos.Dist(t.next.pos) < 2*n.sameSpotDistance() {
			n.costs.penalise(b.Pos, n.graph.radius+b.Radius, n.worthwhileDetour(), t.now())
		}
	}
}
