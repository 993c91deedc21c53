package nav

import (
	"math"
	"math/bits"
)

// This file finds shortest paths by jump point search (Harabor and Grastien,
// "Improving Jump Point Search", 2014), with straight jumps made on bitmaps and
// no nodes for the turns between a diagonal and a straight.

// maxDiagonal bounds the work of expanding one node. A longer diagonal goes on
// from a node of its own.
const maxDiagonal = 32

// jumpMoves keeps the natural successors, and those that a wall's end forces.
var jumpMoves = newMoveTable(func(arrival, next direction, around uint) bool {
	if arrival.diagonal() {
		return next == arrival || next == arrival.turned(-1) || next == arrival.turned(1)
	}
	for _, side := range [...]int{-1, 1} {
		if next == arrival.turned(side) || next == arrival.turned(2*side) {
			return !arrival.turned(3 * side).openIn(around)
		}
	}
	return next == arrival
})

// expandByJumps queues the jump points that follow n.
func (s *Search) expandByJumps(n node, r *record) {
	for moves := jumpMoves[r.link.arrival()][s.bits.rows.around(n.X, n.Y)]; moves != 0; moves &= moves - 1 {
		if d := direction(bits.TrailingZeros8(moves)); d.diagonal() {
			s.jumpDiagonally(n, d, r.cost)
		} else {
			s.jumpStraight(pack(n), n, d, r.cost)
		}
	}
}

// jumpStraight queues the first jump point in a straight direction from n,
// which is parent or lies diagonally from it. It reports whether n's neighbour
// in that direction is open.
func (s *Search) jumpStraight(parent packed, n node, d direction, cost float64) bool {
	nodes, goal := s.bits, s.goal.node
	var distance, toGoal int
	var open, inLine bool
	switch d {
	case east:
		distance, open = nodes.rows.scanForward(n.X, n.Y)
		toGoal = goal.X - n.X
		inLine = goal.Y == n.Y
	case west:
		distance, open = nodes.rows.scanBackward(n.X, n.Y)
		toGoal = n.X - goal.X
		inLine = goal.Y == n.Y
	case south:
		distance, open = nodes.columns.scanForward(n.Y, n.X)
		toGoal = goal.Y - n.Y
		inLine = goal.X == n.X
	default:
		distance, open = nodes.columns.scanBackward(n.Y, n.X)
		toGoal = n.Y - goal.Y
		inLine = goal.X == n.X
	}
	if inLine && toGoal > 0 && toGoal < distance {
		distance, open = toGoal, true
	}
	if open {
		s.offer(d.from(n, distance), cost+float64(distance), newLink(parent, d))
	}
	return open || distance > 1
}

// jumpDiagonally walks from origin in direction d, whose first step is legal,
// and jumps straight to either side from every node on the way.
func (s *Search) jumpDiagonally(origin node, d direction, cost float64) {
	parent := pack(origin)
	left := d.turned(-1)
	right := d.turned(1)
	n := d.from(origin, 1)
	for walked := 1; ; walked++ {
		cost += math.Sqrt2
		if n == s.goal.node || walked == maxDiagonal {
			s.offer(n, cost, newLink(parent, d))
			return
		}
		leftOpen, rightOpen := s.jumpStraight(parent, n, left, cost), s.jumpStraight(parent, n, right, cost)
		n = d.from(n, 1)
		if !leftOpen || !rightOpen || !s.bits.rows.has(n.X, n.Y) {
			return
		}
	}
}

// offer queues n if this way to it is the best so far.
func (s *Search) offer(n node, cost float64, via link) {
	if r := s.work.at(n); r.weight == 0 || cost < r.cost-costTolerance {
		*r = record{cost: cost, weight: 1, link: via}
		s.enqueue(n, cost)
	}
}
