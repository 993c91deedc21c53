package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

const (
	// checkInterval is how often, in seconds, a route is checked for new danger
	// and opened cells.
	checkInterval = 0.2
	// reviewInterval is how often, in seconds, a route that danger has shaped is
	// compared with a fresh one. After a long search it is longer.
	reviewInterval = 2.0
	// reviewNodes is how many nodes a second such reviews may cost.
	reviewNodes = 4000
	// goalDrift is how far a goal may move, as a share of the way left, before
	// the route is planned again.
	goalDrift = 0.15
)

// plan is the search under way, and what the route was planned for.
type plan struct {
	search    Search
	searching bool
	reviewing bool // the result has to beat the route to replace it
	spare     []grid.Vec

	goal         grid.Vec
	within       float64
	eightWay     bool
	toll         float64 // the least that the rest of the route has cost since it was planned
	avoidsDanger bool    // danger may have made the route longer

	wallsAdded, nodesOpened int // the graph's counts, as last taken in
	checkAt, reviewAt       float64
}

func (p *plan) stopSearch() {
	p.search.Stop()
	p.searching = false
}

// updateRoute plans when there is no good route, and spends the tick's budget.
func (n *Navigator) updateRoute() {
	p, g := &n.plan, n.graph
	if p.wallsAdded != g.wallsAdded {
		p.wallsAdded = g.wallsAdded
		if n.route.exists() && !n.route.open(g, n.tracker.next.pos) {
			n.route.drop()
		}
	}
	if p.searching && p.search.query.To.Dist(n.goal.Pos) > max(n.sameSpotDistance(), goalDrift*n.tracker.next.pos.Dist(n.goal.Pos)) {
		p.stopSearch()
	}
	if n.wait.active && !n.stillWaiting() {
		n.wait.active = false
		n.route.drop()
	}
	switch {
	case p.searching, n.wait.active:
	case !n.route.exists() || n.outdated():
		n.startSearch(false)
	case n.dueForReview():
		n.startSearch(true)
	}
	if p.searching {
		n.runSearch()
	}
}

// outdated reports whether the route no longer leads to the goal.
func (n *Navigator) outdated() bool {
	p := &n.plan
	drift, remaining := p.goal.Dist(n.goal.Pos), n.Remaining()
	// However long the old way, a goal that is nearer to the body than to the old one is a new goal.
	if !(drift <= max(n.sameSpotDistance(), min(remaining/2, n.tracker.next.pos.Dist(n.goal.Pos)))) {
		n.route.drop() // not worth following while the search runs
		return true
	}
	fallsShort := n.goal.Within < p.within && n.route.end().Dist(p.goal) > n.goal.Within
	return drift > goalDrift*remaining || fallsShort || p.eightWay != n.tracker.model.quirks.eightWay.holds()
}

// dueForReview reports whether a better route may have appeared.
func (n *Navigator) dueForReview() bool {
	p, now := &n.plan, n.tracker.now()
	if now < p.checkAt {
		return false
	}
	p.checkAt = now + checkInterval
	toll := n.graph.tollAlong(n.costs.tolls(), n.tracker.next.pos, n.route.ahead())
	worse := toll > 1.2*p.toll+n.graph.radius/2
	p.toll = min(p.toll, toll)
	return worse || p.nodesOpened != n.graph.nodesOpened || now >= p.reviewAt && (p.avoidsDanger || toll > 0)
}

func (n *Navigator) startSearch(review bool) {
	p := &n.plan
	from := n.tracker.next.pos
	to := n.goal.Pos
	t := n.costs.tolls()
	p.reviewing, p.nodesOpened = review, n.graph.nodesOpened
	direct := from.Dist(to) < maxShortcut*n.graph.terrain.CellSize() && !n.tracker.model.quirks.eightWay.holds() &&
		n.graph.clearWithMargin(from, to) && n.graph.toll(t, from, to) == 0
	if direct {
		n.adoptRoute(append(p.spare[:0], from, to), to, n.goal.Within)
		p.avoidsDanger = p.avoidsDanger && review
		return
	}
	p.search.Start(n.graph, Query{From: from, To: to, Within: n.goal.Within, Caution: t.caution, Danger: t.danger})
	p.searching = true
}

func (n *Navigator) runSearch() {
	p, s := &n.plan, &n.plan.search
	before := s.Nodes()
	outcome := s.Run(n.budget - n.spent)
	n.spent += s.Nodes() - before
	if outcome == Partial {
		return
	}
	p.searching = false
	cost := s.path.Cost
	if outcome == NoPath {
		cost = math.Inf(1)
	}
	if n.planWait(s.query, cost) {
		return
	}
	if outcome == NoPath {
		n.fail(Unreachable, ReasonNoWay)
		return
	}
	points := p.spare[:0]
	if n.tracker.model.quirks.eightWay.holds() { // the path's own directions are the ones to walk
		points = append(points, s.path.Points...)
	} else {
		points = n.graph.smooth(points, s.path.Points, n.costs.tolls())
	}
	adopted := n.adoptRoute(points, s.query.To, s.query.Within)
	p.avoidsDanger = s.metDanger || p.avoidsDanger && !adopted
	p.reviewAt += float64(s.Nodes()) / reviewNodes
	if before > 0 && !n.route.open(n.graph, n.tracker.next.pos) { // the map changed under the search
		n.route.drop()
	}
}

// adoptRoute makes points the route, unless a review finds them no clear gain.
func (n *Navigator) adoptRoute(points []grid.Vec, goal grid.Vec, within float64) (adopted bool) {
	p, t := &n.plan, n.tracker
	p.spare = points
	p.checkAt = t.now() + checkInterval
	p.reviewAt = t.now() + reviewInterval
	toll := n.graph.tollAlong(n.costs.tolls(), points[0], points[1:])
	if p.reviewing && n.route.exists() {
		p.toll = n.graph.tollAlong(n.costs.tolls(), t.next.pos, n.route.ahead())
		if !n.clearlyBetter(lengthAlong(t.next.pos, points), toll) {
			return false
		}
	}
	p.spare, p.toll = n.route.points, toll
	p.goal = goal
	p.within = within
	p.eightWay = t.model.quirks.eightWay.holds()
	n.route.restart(points)
	n.progress.remaining = n.Remaining()
	n.progress.furthest.known = false
	if n.failure.status == Unreachable {
		n.failure = failure{}
	}
	return true
}

// clearlyBetter compares a path with the route. It must halve the toll, or save
// a tenth of the cost; on a long route, half a second and a tenth of the toll.
func (n *Navigator) clearlyBetter(length, toll float64) bool {
	old := n.Remaining() + n.plan.toll
	saving := old - length - toll
	margin := min(old/10, n.tracker.motion.Speed/2+n.plan.toll/10)
	return saving > max(margin, n.graph.radius) || saving > 0 && toll < n.plan.toll/2
}
