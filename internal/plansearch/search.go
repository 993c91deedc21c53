// Package plansearch finds the cheapest plan over conditions held as bits. It
// is the search inside package goap.
package plansearch

import (
	"math"
	"math/bits"
	"sync"
)

// The limits of one [Problem].
const (
	MaxConditions = 64
	MaxActions    = 64
	// DefaultMaxNodes is how many states a search may hold unless told otherwise.
	DefaultMaxNodes = 8192
)

// Operator is an action as the search sees it. Cost must be above zero.
type Operator struct {
	Needs, Gives State
	Cost         float64
}

// Problem is one question for [Search].
type Problem struct {
	Start     uint64 // the conditions that are true now
	Goal      State
	Operators []Operator // at most MaxActions
	Skip      uint64     // a bit for each operator that must not be used
	MaxNodes  int        // 0 means DefaultMaxNodes
}

// Outcome says how a search ended.
type Outcome uint8

// The outcomes.
const (
	Found Outcome = iota
	Unreachable
	OverLimit // more than MaxNodes states, or more than MaxActions operators
)

// Result is the answer to a [Problem].
type Result struct {
	Outcome Outcome
	Plan    []int // indexes into Operators, first step first
	Cost    float64
	Nodes   int // states that the search held
}

// Search finds the cheapest plan. It writes the plan over buffer, which may be
// nil, and allocates nothing once that and its pooled scratch are big enough.
// It is safe for concurrent use.
//
// It is A* from the goal backwards, so it looks only at operators that give
// something still needed. The estimate is h-max: the cost of the costliest
// needed fact if no operator undid anything. That is never too high. A search
// that is not over quickly also drops states that need two facts which cannot
// hold together.
func Search(p Problem, buffer []int) Result {
	result := Result{Plan: buffer[:0]}
	switch {
	case len(p.Operators) > MaxActions:
		result.Outcome = OverLimit
		return result
	case p.Goal.Contradictory():
		result.Outcome = Unreachable
		return result
	case p.Goal.HoldsIn(p.Start):
		return result
	}
	if p.MaxNodes <= 0 {
		p.MaxNodes = DefaultMaxNodes
	}
	s := searches.Get().(*search)
	defer searches.Put(s)
	s.relax(&p)
	first, outcome := s.run(&p, min(p.MaxNodes, quickNodes))
	if outcome == OverLimit {
		first, outcome = s.runWithPairs(&p)
	}
	result.Outcome, result.Nodes = outcome, len(s.nodes)
	if result.Outcome == Found {
		result.Cost = s.nodes[first].cost
		for at := first; at != 0; at = s.nodes[at].next {
			result.Plan = append(result.Plan, int(s.nodes[at].operator))
		}
	}
	return result
}

// quickNodes is the size above which it is worth computing [pairs] to prune a search.
const quickNodes = 48

var searches = sync.Pool{New: func() any { return new(search) }}

// search is the scratch memory of one search.
type search struct {
	frontier
	pairs      pairs
	usable     uint64            // operators whose needs can each be met
	compatible [MaxActions]State // what can hold together with an operator's needs
	start      uint64
	flipCost   [MaxConditions]float64   // least cost of making a condition differ from the start
	givers     [2][MaxConditions]uint64 // usable operators that make a condition false [0] or true [1]
}

// relax fills in flipCost and givers, as if no operator undid anything.
func (s *search) relax(p *Problem) {
	s.start = p.Start
	for i := range s.flipCost {
		s.flipCost[i] = math.Inf(1)
	}
	var usable, flipped uint64
	for changed := true; changed; {
		changed = false
		for i := range p.Operators {
			op := &p.Operators[i]
			if p.Skip>>i&1 != 0 || op.Needs.UnmetIn(s.start).Mask()&^flipped != 0 || op.Needs.Contradictory() {
				continue
			}
			usable |= 1 << i
			cost := s.estimate(op.Needs) + op.Cost
			for m := op.Gives.UnmetIn(s.start).Mask(); m != 0; m &= m - 1 {
				if bit := bits.TrailingZeros64(m); cost < s.flipCost[bit] && op.Cost > 0 {
					s.flipCost[bit] = cost
					changed = true
					flipped |= 1 << bit
				}
			}
		}
	}
	s.usable = usable
	s.givers = [2][MaxConditions]uint64{}
	for ; usable != 0; usable &= usable - 1 {
		i := bits.TrailingZeros64(usable)
		s.compatible[i] = State{math.MaxUint64, math.MaxUint64}
		for value, m := range [2]uint64{p.Operators[i].Gives.False, p.Operators[i].Gives.True} {
			for ; m != 0; m &= m - 1 {
				s.givers[value][bits.TrailingZeros64(m)] |= 1 << i
			}
		}
	}
}

func (s *search) estimate(needs State) float64 {
	highest := 0.0
	for m := needs.UnmetIn(s.start).Mask(); m != 0; m &= m - 1 {
		if cost := s.flipCost[bits.TrailingZeros64(m)]; cost > highest {
			highest = cost
		}
	}
	return highest
}

// lastSteps returns the operators that give part of needs and undo none of it.
func (s *search) lastSteps(needs State) uint64 {
	var give, undo uint64
	for value, m := range [2]uint64{needs.False, needs.True} {
		for ; m != 0; m &= m - 1 {
			bit := bits.TrailingZeros64(m)
			give |= s.givers[value][bit]
			undo |= s.givers[1-value][bit]
		}
	}
	return give &^ undo
}

func (s *search) runWithPairs(p *Problem) (int32, Outcome) {
	s.pairs.find(p, s.usable)
	if !s.pairs.compatible(p.Goal).Includes(p.Goal) {
		return 0, Unreachable
	}
	for i := range p.Operators {
		s.compatible[i] = s.pairs.compatible(p.Operators[i].Needs)
	}
	return s.run(p, p.MaxNodes)
}

// run returns the node of the plan's first step.
func (s *search) run(p *Problem, maxNodes int) (int32, Outcome) {
	s.reset()
	estimate := s.estimate(p.Goal)
	if math.IsInf(estimate, 1) {
		return 0, Unreachable
	}
	s.push(node{needs: p.Goal}, estimate)
	for {
		at, ok := s.pop()
		if !ok {
			return 0, Unreachable
		}
		needs, cost := s.nodes[at].needs, s.nodes[at].cost
		if needs.HoldsIn(s.start) {
			return at, Found
		}
		for m := s.lastSteps(needs); m != 0; m &= m - 1 {
			i := bits.TrailingZeros64(m)
			op := &p.Operators[i]
			before := needs.Without(op.Gives).Union(op.Needs)
			if before.Contradictory() || before.Includes(needs) || !s.compatible[i].Includes(before) {
				continue
			}
			if len(s.nodes) >= maxNodes {
				return 0, OverLimit
			}
			s.push(node{needs: before, cost: cost + op.Cost, next: at, operator: uint8(i)}, s.estimate(before))
		}
	}
}
