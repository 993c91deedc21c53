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

// expandBySteps queues the neighbours of n to which it offers a better way.
func (s *Search) expandBySteps(n node, r *record) {
	parent := pack(n)
	for moves := stepMoves[r.link.arrival()][s.graph.rows.around(n.X, n.Y)]; moves != 0; moves &= moves - 1 {
		d := direction(bits.TrailingZeros8(moves))
		next := d.from(n, 1)
		other := s.work.at(next)
		if other.weight == 0 {
			other.cost, other.weight = math.Inf(1), s.weight(next)
		}
		cost := r.cost + stepLengths[d&1]*(float64(r.weight)+float64(other.weight))/2
		if cost < other.cost-costTolerance {
			other.cost, other.link = cost, newLink(parent, d)
			s.enqueue(next, cost)
		}
	}
}

func (s *Search) weight(n node) float32 { return float32(1 + s.tolls.at(n)) }
