package nav

import "github.com/squadmate/squadmate/grid"

// Retries of a failed goal come after firstRetry seconds, doubling up to
// lastRetry, plus a random jitter of up to half.
const firstRetry, lastRetry = 1.0, 16.0

// failure is the last goal that could not be reached.
type failure struct {
	status      Status // Moving if there is none
	reason      Reason
	goal        grid.Vec
	within      float64
	from        grid.Vec
	at, wait    float64 // seconds
	retryAt     float64
	nodesOpened int
}

func (n *Navigator) fail(status Status, reason Reason) {
	now, wait := n.tracker.now(), firstRetry
	if f := &n.failure; f.status != Moving && f.goal.Dist(n.goal.Pos) < n.sameSpotDistance() {
		wait = min(2*f.wait, lastRetry)
	}
	n.failure = failure{
		status: status, reason: reason, goal: n.goal.Pos, within: n.goal.Within, from: n.tracker.last.Pos,
		at: now, wait: wait, retryAt: now + wait*(1+n.randomShare()/2), nodesOpened: n.plan.nodesOpened,
	}
	n.Idle()
	n.route.drop()
	n.progress.stalls = 0
}

// standingFailure returns the last failure, unless it is time to try again.
func (n *Navigator) standingFailure() (Step, bool) {
	f, now := &n.failure, n.tracker.now()
	if f.status == Moving || now >= f.retryAt {
		return Step{}, false
	}
	// Another goal is tried at once, and the same one soon after anything changes.
	shift := f.goal.Dist(n.goal.Pos)
	changed := shift > n.graph.radius || n.goal.Within > f.within || f.nodesOpened != n.graph.nodesOpened ||
		f.from.Dist(n.tracker.last.Pos) > n.sameSpotDistance()
	sameTrip := shift <= n.graph.radius || shift <= n.sameSpotDistance() && f.status == GaveUp
	if !sameTrip || changed && now >= f.at+checkInterval {
		f.retryAt = now
		return Step{}, false
	}
	return Step{Status: f.status, Reason: f.reason}, true
}
