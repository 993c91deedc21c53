package plantest

import (
	"container/heap"

	"github.com/squadmate/squadmate/internal/plansearch"
)

type reached struct {
	world uint64
	cost  float64
}

type cheapestFirst []reached

func (q cheapestFirst) Len() int           { return len(q) }
func (q cheapestFirst) Less(i, j int) bool { return q[i].cost < q[j].cost }
func (q cheapestFirst) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *cheapestFirst) Push(r any)        { *q = append(*q, r.(reached)) }
func (q *cheapestFirst) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// LeastCost is the slow reference: it tries every reachable world, cheapest first.
func LeastCost(p plansearch.Problem) (cost float64, reachable bool) {
	best := map[uint64]float64{p.Start: 0}
	for queue := (cheapestFirst{{p.Start, 0}}); len(queue) > 0; {
		at := heap.Pop(&queue).(reached)
		if at.cost > best[at.world] {
			continue
		}
		if p.Goal.HoldsIn(at.world) {
			return at.cost, true
		}
		for i, op := range p.Operators {
			if p.Skip>>i&1 != 0 || !op.Needs.HoldsIn(at.world) {
				continue
			}
			next := reached{op.Gives.Apply(at.world), at.cost + op.Cost}
			if cost, seen := best[next.world]; !seen || next.cost < cost {
				best[next.world] = next.cost
				heap.Push(&queue, next)
			}
		}
	}
	return 0, false
}
