package nav

import (
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// usualClosure is the seconds for which a door is expected to stay shut. One
// that stays so longer is waited for half as long as the way round would take.
const usualClosure = 3.0

// wait is a route that ends at a closure, since waiting there beats going round.
type wait struct {
	active  bool
	pushing bool     // against a bumped closure, to find out when it opens
	heading grid.Vec // of the path through the closure
	limit   float64  // the seconds that the closure may last
}

// planWait makes the route lead to a closure, if waiting for it is likely to be
// quicker than the path that a search has found at some cost.
func (n *Navigator) planWait(q Query, cost float64) bool {
	t, g := n.tracker, n.graph
	usual := usualClosure * t.motion.Speed // in metres, as costs are
	mayHelp := func(c closure) bool {
		centre := g.terrain.Centre(c.cell)
		return q.From.Dist(centre)+centre.Dist(q.To)-q.Within+usual < cost
	}
	if !slices.ContainsFunc(t.closures, mayHelp) {
		return false
	}
	open := t.graphWithoutClosures()
	var search Search
	search.Start(open, q)
	search.Run(n.budget)
	search.Stop()
	n.spent += search.Nodes()
	path := search.Path()
	if path.Outcome != Found {
		return false
	}
	points, heading := g.upToWall(open.smooth(nil, path.Points, n.costs.tolls()))
	stop := points[len(points)-1]
	saving := cost - path.Cost
	if tolls := n.costs.tolls(); !tolls.none() { // to wait in danger is as bad as to walk in it
		saving -= usual * tolls.at(g.nodeAt(stop))
	}
	limit := max(usualClosure, saving/t.motion.Speed/2)
	if shut := t.closureNear(stop); shut == nil || saving <= usual || shut.lasted >= limit {
		return false
	}
	n.plan.reviewing = false
	n.adoptRoute(points, q.To, q.Within)
	n.wait = wait{active: true, heading: heading, limit: limit}
	return true
}

// upToWall cuts a path where the body first meets a wall, and returns its heading there.
func (g *Graph) upToWall(points []grid.Vec) ([]grid.Vec, grid.Vec) {
	for i := 1; i < len(points); i++ {
		if from, to := points[i-1], points[i]; !g.Clear(from, to) {
			return append(points[:i], g.advance(from, to)), to.Sub(from).Unit()
		}
	}
	return points, grid.Vec{}
}

// stillWaiting reports whether the reasons for the wait hold.
func (n *Navigator) stillWaiting() bool {
	if !n.route.exists() || n.plan.nodesOpened != n.graph.nodesOpened || n.plan.goal.Dist(n.goal.Pos) > n.sameSpotDistance() {
		return false
	}
	stop := n.route.end()
	shut := n.tracker.closureNear(stop)
	gotThrough := n.wait.pushing && n.tracker.last.Pos.Dist(stop) > n.closureDepth()
	return shut != nil && shut.lasted < n.wait.limit && !gotThrough
}

// closureDepth returns the metres that take the body through a closure that it touches.
func (n *Navigator) closureDepth() float64 { return 1.5*n.graph.radius + n.graph.terrain.CellSize() }

// waitStep returns the step of a body that has come to the closure, or false
// if it is still on its way.
func (n *Navigator) waitStep() (Step, bool) {
	t, w := n.tracker, &n.wait
	if !w.active {
		return Step{}, false
	}
	stop := n.route.end()
	// A bump shows only the cell, which may begin some way off.
	w.pushing = w.pushing || t.closureNear(stop).bumped && t.last.Pos.Dist(stop) < n.graph.terrain.CellSize()
	if !w.pushing && n.Remaining() > n.graph.radius/2+t.precision() {
		return Step{}, false
	}
	n.progress.interrupt(t.now())
	if !w.pushing {
		return Step{Reason: ReasonShut}, true
	}
	t.ageClosures(t.period(), true)
	beyond := stop.Add(w.heading.Scale(2*n.closureDepth() + t.reach()))
	step, _, _ := n.stepAlong(course{target: beyond, pace: n.goal.Pace}, 0, func(Body) bool { return false })
	step.Reason = ReasonShut
	return step, true
}
