package nav

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// DefaultBudget is the number of nodes that a navigator may expand in a tick.
const DefaultBudget = 30000

// Options are the settings of a [Navigator].
type Options struct {
	Seed   uint64 // for waits and retries
	Budget int    // nodes a tick; DefaultBudget if not above 0
}

// Goal is where a [Navigator] should take the body. Any part of it may change
// from tick to tick.
type Goal struct {
	Pos grid.Vec
	// Within is the arrival distance. It does not reach through a solid cell,
	// unless there is no other way to meet it.
	Within float64
	Pace   float64 // a share of full speed; 1 if not above 0
	// Caution and Danger are as in a [Query]. A search may keep Danger for some ticks.
	Caution float64
	Danger  Danger
}

// Status says how a trip stands.
type Status uint8

// The statuses. After the last two, the same goal is tried again at growing
// intervals, and as soon as a cell opens.
const (
	Moving      Status = iota // also while waiting for another body, or for a door
	Searching                 // there is no route yet
	Arrived                   // the server has the body at the goal
	Unreachable               // the map shows no way
	GaveUp                    // the map shows a way, but the body does not get along it
)

// String returns the status in lower-case words.
func (s Status) String() string {
	names := [...]string{Moving: "moving", Searching: "searching", Arrived: "arrived", Unreachable: "unreachable", GaveUp: "gave up"}
	if int(s) < len(names) {
		return names[s]
	}
	return fmt.Sprintf("Status(%d)", s)
}

// Reason says why a trip is held up or has failed, in words for a log.
// Later releases may add reasons.
type Reason string

// The reasons.
const (
	ReasonNoWay     Reason = "no way leads there"
	ReasonBlocked   Reason = "another body is in the way"
	ReasonOccupied  Reason = "another body stands on the goal"
	ReasonGivingWay Reason = "giving way"
	ReasonShut      Reason = "waiting for the way to open"
	ReasonSetBack   Reason = "something keeps moving the body back"
	ReasonStuck     Reason = "moves have no effect"
)

// Step is a navigator's answer for one tick.
type Step struct {
	Move grid.Vec // a share of full speed, at most 1 long; see [Tracker.Compensate]
	// Face is the angle that a body which cannot strafe must turn to, if Turns is set.
	Face   float64
	Turns  bool
	Status Status
	Reason Reason // empty while all is well
	// Stuck is set on the one tick when the body is first found to be stuck,
	// and not again until it has made progress.
	Stuck bool
}

// Navigator takes a body to a goal, one move a tick.
type Navigator struct {
	tracker *Tracker
	graph   *Graph
	budget  int
	random  rand.PCG

	goal        Goal
	goalMovedAt float64  // 0 for never
	lastTick    int64    // of the last call of Go
	lastMove    grid.Vec // its answer
	spent       int      // nodes expanded in that tick
	resting     bool     // it has arrived, and the goal has not changed since
	side        float64  // on which to pass other bodies: 1 right, -1 left

	route    route
	plan     plan
	failure  failure
	progress progress
	detour   detour
	wait     wait
	costs    costs
}

// NewNavigator returns a navigator for the body that t tracks.
func NewNavigator(t *Tracker, options Options) *Navigator {
	n := &Navigator{tracker: t, graph: t.graph, budget: options.Budget, side: 1}
	if n.budget <= 0 {
		n.budget = DefaultBudget
	}
	n.random.Seed(options.Seed, 0)
	n.costs.graph = t.graph
	return n
}

// Go returns this tick's move towards goal. Call it after [Tracker.Observe].
// The caller may send another move; that does not count as being stuck.
func (n *Navigator) Go(goal Goal) Step {
	n.setGoal(goal)
	step := n.decide()
	n.lastMove = step.Move
	return step
}

func (n *Navigator) decide() Step {
	t := n.tracker
	if pos, rest := t.Pos(), t.model.restPoint(t.next); n.reached(rest) && (rest == pos || n.graph.mayStep(pos, rest)) {
		n.Idle()
		n.resting = n.reached(t.last.Pos)
		if n.resting {
			n.progress.stalls = 0
			return Step{Status: Arrived}
		}
		return Step{Status: Moving} // the last moves are under way, or the body is braking
	}
	n.resting = false
	if step, failed := n.standingFailure(); failed {
		return step
	}
	if n.detour.active {
		if step, active := n.followDetour(); active {
			return step
		}
	}
	return n.followRoute()
}

// followRoute plans as far as is needed, and walks.
func (n *Navigator) followRoute() Step {
	if n.checkSetback() {
		return n.giveUp(ReasonSetBack)
	}
	n.updateRoute()
	if step, waiting := n.waitStep(); waiting {
		return step
	}
	next, onRoute := n.courseAlong(&n.route)
	if !onRoute && n.route.exists() {
		n.route.drop()
		n.updateRoute()
		next, onRoute = n.courseAlong(&n.route)
	}
	switch now := n.tracker.now(); {
	case !onRoute && n.plan.searching:
		n.progress.restart(now)
		return Step{Status: Searching}
	case !onRoute && n.failure.status != Moving && now < n.failure.retryAt:
		return Step{Status: n.failure.status, Reason: n.failure.reason}
	}
	return n.walk(next)
}

// Idle stands in for Go on a tick with no goal. It gives back the memory of an
// unfinished search, and keeps the route in case the goal returns.
func (n *Navigator) Idle() {
	n.plan.stopSearch()
	n.detour.active = false
	n.progress.interrupt(n.tracker.now())
}

// Reset forgets the route and every failure, as after a respawn or a new order.
// It still avoids the spots that have set the body back.
func (n *Navigator) Reset() {
	n.Idle()
	n.route.drop()
	n.failure = failure{}
	n.progress = progress{}
	n.costs.penalties = slices.DeleteFunc(n.costs.penalties, func(spot penalty) bool { return spot.setbacks == 0 })
}

// Path returns the turns ahead and the end of the route. The slice is the
// navigator's: it must not be changed, and is valid until the next Go.
func (n *Navigator) Path() []grid.Vec { return n.route.ahead() }

// Remaining returns the length of the route from [Tracker.Pos]; 0 if there is none.
func (n *Navigator) Remaining() float64 { return n.route.remaining(n.tracker.next.pos) }

// LookAhead returns the point some metres along the route, or [Tracker.Pos] if
// there is none.
func (n *Navigator) LookAhead(metres float64) grid.Vec {
	return n.route.pointAfter(n.tracker.next.pos, metres)
}

// setGoal takes in the goal of a tick.
func (n *Navigator) setGoal(goal Goal) {
	t := n.tracker
	if !(goal.Pace > 0) || goal.Pace > 1 || t.model.quirks.fullSpeed.holds() {
		goal.Pace = 1
	}
	if !(goal.Within > 0) {
		goal.Within = 0
	}
	if t.last.Tick < n.lastTick { // the game has restarted, so all stored times are wrong
		n.Reset()
		n.goalMovedAt = 0
		n.costs.penalties = nil
	}
	interrupted := float64(t.last.Tick-n.lastTick) > 3*t.gap+t.motion.TickRate/4
	if interrupted || t.last.Immobile {
		n.Idle()
	}
	if t.last.Tick != n.lastTick {
		n.lastTick, n.spent = t.last.Tick, 0
		if t.lastMove().Dot(n.lastMove) < 0.7*n.lastMove.Dot(n.lastMove) { // the caller sent another move, such as a dodge
			n.progress.interrupt(t.now())
		}
	}
	if goal.Pos.Dist(n.goal.Pos) > n.sameSpotDistance() { // another trip, not a goal that moves
		n.progress.stalls, n.detour.active = 0, false
		n.progress.interrupt(t.now())
	} else if goal.Pos != n.goal.Pos {
		n.goalMovedAt = t.now()
	}
	n.resting = n.resting && goal.Pos == n.goal.Pos && goal.Within == n.goal.Within
	n.goal = goal
	n.costs.update(goal, t.now())
	n.progress.trackBlocker(t)
}

// sameSpotDistance returns the distance within which two places count as the same spot.
func (n *Navigator) sameSpotDistance() float64 {
	return max(5*n.graph.radius, 2*n.tracker.reach())
}

// reached reports whether a body at p has arrived.
func (n *Navigator) reached(p grid.Vec) bool {
	goal, precision := n.goal, n.tracker.precision()
	if n.resting { // a server may repeat the last move, which is no reason to turn back
		precision += n.tracker.reach()
	}
	near := p.Dist(goal.Pos) <= max(goal.Within, precision)
	if near && n.graph.terrain.ClearShot(p, goal.Pos) {
		return true
	}
	if !n.route.exists() || n.wait.active || n.plan.goal.Dist(goal.Pos) > precision || goal.Within < n.plan.within {
		return false
	}
	end := n.route.end()
	if near && !n.graph.terrain.ClearShot(end, goal.Pos) {
		return true
	}
	return p.Dist(end) <= precision && end.Dist(goal.Pos) > goal.Within-precision/8
}

// stepLength returns how far the body should go with the next command.
func (n *Navigator) stepLength() float64 { return n.tracker.reach() * n.goal.Pace }

// walk steps along a course, and checks that the body makes progress.
func (n *Navigator) walk(c course) Step {
	t := n.tracker
	metres := min(n.Remaining()-n.goal.Within, c.target.Dist(t.next.pos)+2*n.graph.radius)
	// Going round a body that stands on the goal would be going round in circles.
	step, blocker, blocked := n.stepAlong(c, metres, func(b Body) bool { return !n.onGoal(b) })
	if blocked {
		n.progress.noteBlocker(blocker, t.now())
		if step.Move == (grid.Vec{}) {
			step.Reason = ReasonBlocked
		}
	}
	return n.checkProgress(step)
}

// onGoal reports whether b covers every place that counts as arrival.
func (n *Navigator) onGoal(b Body) bool {
	return b.Pos.Dist(n.goal.Pos)+n.goal.Within < n.graph.radius+b.Radius
}

// randomShare returns a number from 0 up to 1. The position goes into it, so that
// two bodies with one seed do not act in step.
func (n *Navigator) randomShare() float64 {
	pos := n.tracker.last.Pos
	n.random.Seed(n.random.Uint64()^math.Float64bits(pos.X), math.Float64bits(pos.Y))
	return float64(n.random.Uint64()>>11) / (1 << 53)
}
