package nav

import (
	"fmt"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// Query asks for a path.
type Query struct {
	From, To grid.Vec
	// Within lets the path end up to this far from a To that the body cannot
	// get to. A To that is only too near a wall needs none.
	Within float64
	// A metre costs 1 + Caution × Danger, and at most 256. With Caution 0 or
	// no Danger, the path is the shortest.
	Caution float64
	Danger  Danger
}

// Outcome says how a search stands.
type Outcome uint8

// The outcomes of a search.
const (
	NoPath  Outcome = iota // the goal is unreachable, or the search was stopped
	Partial                // the budget ran out, and the search can go on
	Found                  // the path is the cheapest there is
)

// String returns "unreachable", "partial" or "found".
func (o Outcome) String() string {
	if names := [...]string{NoPath: "unreachable", Partial: "partial", Found: "found"}; int(o) < len(names) {
		return names[o]
	}
	return fmt.Sprintf("Outcome(%d)", o)
}

// Path is the result of a search.
type Path struct {
	Outcome Outcome
	// Points are the start, the turns and the end, not yet smoothed. A partial
	// path ends as near to the goal as the search has come. With NoPath there are none.
	Points []grid.Vec
	Cost   float64 // in metres, tolls for danger included
}

// Find returns the cheapest path, however long the search takes.
func (g *Graph) Find(q Query) Path {
	var s Search
	s.Start(g, q)
	s.Run(math.MaxInt)
	return s.Path()
}

// costTolerance keeps rounding from making one of two equal ways look better.
const costTolerance = 1e-9

type phase uint8

const (
	idle      phase = iota
	jumping         // for the shortest path, which is the safest too if it meets no danger
	stepping        // for the safest path
	enclosing       // there is no path: marking the start's side, so that the regions know
)

// Search is a path search that can be spread over ticks. The zero value is
// ready to start, and one value serves for any number of searches. It must not
// be copied while one is under way.
//
// An unfinished search holds pooled memory, about 20 bytes for each cell near
// those that it has expanded. If the map changes meanwhile, check the path with
// [Graph.Clear].
type Search struct {
	graph *Graph
	query Query
	tolls tolls
	start node
	goal  destination

	phase      phase
	work       *scratch
	bits       *nodeBits // borrowed during Run
	best       float64   // the cost of the best way to the goal so far, in cells
	closest    node      // the expanded node nearest to the goal
	closestGap float64
	nodes      int
	changes    int  // the graph's count when the ends were chosen
	metDanger  bool // on the shortest path
	path       Path
}

// Start begins a search, and drops any that was under way. A goal in another
// region ends it at once.
func (s *Search) Start(g *Graph, q Query) {
	s.graph = g
	s.query = q
	s.tolls = tolls{q.Danger, q.Caution}
	s.nodes = 0
	s.path = Path{Points: s.path.Points[:0]}
	s.metDanger = false
	s.chooseEnds()
}

// Run expands at most budget more nodes, and says how the search then stands.
func (s *Search) Run(budget int) Outcome {
	if s.phase != idle {
		s.bits = s.graph.borrowBits()
		defer s.graph.returnBits(s.bits)
	}
	for limit := s.nodes + min(budget, math.MaxInt-s.nodes); s.phase != idle; {
		switch {
		case s.nodes >= limit:
			return Partial
		case s.phase == enclosing:
			s.enclose()
		case !s.expand(limit):
			s.endPhase()
		}
	}
	return s.path.Outcome
}

// Nodes returns the number of nodes expanded since Start.
func (s *Search) Nodes() int { return s.nodes }

// Path returns the result so far. Its points are valid until s is next used.
func (s *Search) Path() Path {
	if s.phase != idle {
		s.trace(s.closest, s.graph.place(s.closest))
	}
	return s.path
}

// Stop ends a search that is under way with [NoPath], and gives back its memory.
// A search that has ended keeps its result.
func (s *Search) Stop() {
	if s.phase != idle {
		s.end(NoPath)
	}
}

func (s *Search) end(outcome Outcome) {
	s.path.Outcome = outcome
	if outcome == NoPath {
		s.path.Points = s.path.Points[:0]
		s.path.Cost = 0
	}
	if s.work != nil {
		scratchPool.Put(s.work)
	}
	s.work, s.phase = nil, idle
}

func (s *Search) chooseEnds() {
	var ok bool
	s.start, ok = s.graph.startNode(s.query.From)
	if ok {
		s.goal, ok = s.graph.chooseDestination(s.start, s.query.To, s.query.Within)
	}
	if !ok {
		s.end(NoPath)
		return
	}
	if s.work == nil {
		s.work = scratchPool.Get().(*scratch)
	}
	s.path.Outcome = Partial
	s.changes = s.graph.changes()
	s.begin(jumping)
}

func (s *Search) begin(p phase) {
	s.work.reset(s.graph.terrain)
	s.phase = p
	s.best = math.Inf(1)
	s.closest = s.start
	s.closestGap = octile(s.start, s.goal.node)
	s.work.floor = s.closestGap
	weight := float32(1)
	if p == stepping {
		s.work.safe.reset(s.graph.terrain.Width(), s.graph.terrain.Height())
		weight = s.weighPage(s.start).weight
	}
	*s.work.at(s.start) = record{weight: weight, link: newLink(pack(s.start), nowhere)}
	s.enqueue(s.start, 0)
}

func (s *Search) enqueue(n node, cost float64) {
	if n == s.goal.node {
		s.best = cost
		return
	}
	s.work.push(pack(n), cost+octile(n, s.goal.node))
}

// expand works through the queue until the count of nodes reaches limit. It
// returns false if nothing that is queued can improve on the best way.
func (s *Search) expand(limit int) bool {
	for s.nodes < limit {
		next, ok := s.work.pop(s.best)
		if !ok {
			return false
		}
		n := next.node()
		r, gap := s.work.find(n), octile(n, s.goal.node)
		if r.link&expanded != 0 || r.cost+gap >= s.best-costTolerance {
			continue
		}
		r.link |= expanded
		s.nodes++
		if gap < s.closestGap {
			s.closest, s.closestGap = n, gap
		}
		if s.phase == jumping {
			s.expandByJumps(n, r)
		} else {
			s.expandBySteps(n, r, limit)
		}
	}
	return true
}

func (s *Search) endPhase() {
	g := s.graph
	if math.IsInf(s.best, 1) {
		s.phase = enclosing
		s.work.seeds = append(s.work.seeds, pack(s.start))
		s.work.filled.reset(g.terrain.Width(), g.terrain.Height())
		return
	}
	if toll := s.trace(s.goal.node, s.goal.end); toll > 0 && s.phase == jumping {
		s.metDanger = true
		s.begin(stepping)
		return
	}
	s.end(Found)
}

// enclose does one node's worth of marking what the start is joined to. When
// that is done the ends are chosen again, since a place within the arrival
// distance may still be reachable.
func (s *Search) enclose() {
	g := s.graph
	s.nodes++
	if s.work.spread(&s.bits.rows, &s.work.filled, func(node) {}) {
		return
	}
	if s.changes == g.changes() { // otherwise the marks may be out of date
		g.links.enclosure = newEnclosure(&s.work.filled)
	}
	s.chooseEnds()
}

// trace makes the path that leads through last to end, and returns its toll.
func (s *Search) trace(last node, end grid.Vec) (toll float64) {
	s.work.nodes = append(s.work.nodes[:0], last)
	corners := s.work.nodes
	for n, heading := last, nowhere; n != s.start; {
		via := s.work.at(n).link
		parent, arrival := via.parent(), via.arrival()
		if arrival == heading {
			corners = corners[:len(corners)-1] // n is no turn
		}
		heading = arrival
		across, down := abs(n.X-parent.X), abs(n.Y-parent.Y)
		if across != down && min(across, down) > 0 { // a jump: first diagonal, then straight
			corners = append(corners, arrival.from(n, -abs(across-down)))
			heading = nowhere
		}
		corners = append(corners, parent)
		n = parent
	}
	s.work.nodes = corners

	points := s.path.Points[:0]
	points = append(points, s.query.From)
	for _, n := range slices.Backward(corners) {
		points = append(points, s.graph.place(n))
	}
	points = slices.Compact(append(points, end))
	toll = s.graph.tollAlong(s.tolls, points[0], points[1:])
	s.path.Points = points
	s.path.Cost = lengthAlong(points[0], points[1:]) + toll
	return toll
}
