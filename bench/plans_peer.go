package main

import (
	"math"

	"github.com/squadmate/squadmate/internal/plansearch"
)

// forwardSearch is a plain uniform-cost search from the start, with no
// estimate and no pruning. It keeps its memory between problems.
type forwardSearch struct {
	best costTable
	heap []reached // binary, cheapest first; container/heap would allocate
}

type reached struct {
	world uint64
	cost  float64
}

// solve returns the cost of the cheapest plan. It does not build the plan.
func (f *forwardSearch) solve(p plansearch.Problem) (cost float64, found bool) {
	f.best.clear()
	*f.best.at(p.Start) = 0
	f.heap = append(f.heap[:0], reached{world: p.Start})
	for len(f.heap) > 0 {
		at := f.pop()
		if p.Goal.HoldsIn(at.world) {
			return at.cost, true
		}
		if at.cost > *f.best.at(at.world) {
			continue
		}
		for i := range p.Operators {
			op := &p.Operators[i]
			if !op.Needs.HoldsIn(at.world) || op.Gives.HoldsIn(at.world) {
				continue
			}
			next := reached{op.Gives.Apply(at.world), at.cost + op.Cost}
			if best := f.best.at(next.world); next.cost < *best {
				*best = next.cost
				f.push(next)
			}
		}
	}
	return 0, false
}

func (f *forwardSearch) push(r reached) {
	at := len(f.heap)
	f.heap = append(f.heap, r)
	for ; at > 0 && r.cost < f.heap[(at-1)/2].cost; at = (at - 1) / 2 {
		f.heap[at] = f.heap[(at-1)/2]
	}
	f.heap[at] = r
}

func (f *forwardSearch) pop() reached {
	size := len(f.heap) - 1
	first := f.heap[0]
	last := f.heap[size]
	at := 0
	for child := 1; child < size; child = 2*at + 1 {
		if child+1 < size && f.heap[child+1].cost < f.heap[child].cost {
			child++
		}
		if last.cost <= f.heap[child].cost {
			break
		}
		f.heap[at] = f.heap[child]
		at = child
	}
	f.heap[at] = last
	f.heap = f.heap[:size]
	return first
}

// costTable is a hash table with open addressing, which is much quicker than
// Go's map. It is emptied by beginning a new generation.
type costTable struct {
	slots            []costSlot // a power of two
	generation, used int
}

type costSlot struct {
	reached
	generation int
}

func (t *costTable) clear() { t.generation, t.used = t.generation+1, 0 }

// at returns a pointer to a world's cost, which is infinite at first. It is valid until the next call.
func (t *costTable) at(world uint64) *float64 {
	const golden = 0x9e3779b97f4a7c15
	if 2*t.used >= len(t.slots) {
		t.grow()
	}
	for i := int(world * golden >> 40); ; i++ {
		slot := &t.slots[i&(len(t.slots)-1)]
		if slot.generation != t.generation {
			*slot = costSlot{reached{world, math.Inf(1)}, t.generation}
			t.used++
		}
		if slot.world == world {
			return &slot.cost
		}
	}
}

func (t *costTable) grow() {
	old := t.slots
	t.slots = make([]costSlot, max(2*len(old), 256))
	t.used = 0
	for _, slot := range old {
		if slot.generation == t.generation {
			*t.at(slot.world) = slot.cost
		}
	}
}
