package nav

import (
	"math"
	"math/bits"
)

// This file finds safest paths by A*. A step lies half in each of two cells,
// so it costs its length times the mean of their weights.

// stepMoves leaves out the parent and the nodes one straight step from it,
// which the parent always reaches more cheaply.
var stepMoves = newMoveTable(func(arrival, next direction, _ uint) bool {
	return next != arrival.turned(3) && next != arrival.turned(4) && next != arrival.turned(5)
})

const (
	// allNine is a neighbourhood in which every bit is set.
	allNine = 1<<9 - 1
	// maxRun is how many nodes in a line are expanded without queuing them.
	maxRun = 8
)

// expandBySteps queues the neighbours of n to which it offers a better way.
// Where no cell round n is dangerous, those that jump point search would try
// are enough. If that leaves only the one straight ahead, it is expanded in turn.
func (s *Search) expandBySteps(n node, r *record, limit int) {
	work, arrival := s.work, r.link.arrival()
	for limit = min(limit, s.nodes+maxRun); ; s.nodes++ {
		around := s.bits.rows.around(n.X, n.Y)
		if work.safe.around(n.X, n.Y) != allNine {
			s.relax(n, r, stepMoves[arrival][around])
			return
		}
		moves, next := jumpMoves[arrival][around], arrival.from(n, 1)
		straightOn := arrival != nowhere && !arrival.diagonal() && moves == 1<<arrival
		if !straightOn || s.nodes == limit || next == s.goal.node {
			s.relax(n, r, moves)
			return
		}
		ahead, cost := work.find(next), r.cost+1
		if cost >= ahead.cost-costTolerance {
			return
		}
		ahead.cost = cost
		ahead.link = newLink(pack(n), arrival) | expanded
		n, r = next, ahead
	}
}

// relax tries the steps from n that moves has a bit for.
func (s *Search) relax(n node, r *record, moves uint8) {
	for ; moves != 0; moves &= moves - 1 {
		d := direction(bits.TrailingZeros8(moves))
		next := d.from(n, 1)
		other := s.work.find(next)
		if other == nil {
			other = s.weighPage(next)
		}
		cost := r.cost + halfStepLengths[d&1]*(float64(r.weight)+float64(other.weight))
		if cost < other.cost-costTolerance {
			other.cost = cost
			other.link = newLink(pack(n), d)
			s.enqueue(next, cost)
		}
	}
}

// unvisitedPage is a page of safe nodes to which no way is known.
var unvisitedPage = func() (p page) {
	for i := range p {
		p[i] = record{cost: math.Inf(1), weight: 1}
	}
	return p
}()

// weighPage makes the page that holds n, with the weights of its open nodes,
// and returns the record of n.
func (s *Search) weighPage(n node) *record {
	p := s.work.addPage(n)
	*p = unvisitedPage
	left, top := n.X&^pageMask, n.Y&^pageMask
	for row := range min(pageSide, s.graph.terrain.Height()-top) {
		safe, index := uint8(0xff), s.bits.rows.byteOf(left, top+row)
		for open := s.bits.rows.data[index]; open != 0; open &= open - 1 {
			column := bits.TrailingZeros8(open) & pageMask
			if toll := s.tolls.at(node{X: left + column, Y: top + row}); toll > 0 {
				p[row<<pageShift|column].weight = float32(1 + toll)
				safe &^= 1 << column
			}
		}
		s.work.safe.data[index] = safe
	}
	return s.work.find(n)
}
