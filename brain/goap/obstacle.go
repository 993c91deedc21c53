package goap

import (
	"fmt"
	"math/bits"

	"github.com/squadmate/squadmate/internal/plansearch"
)

type obstacleKind uint8

const (
	nothingGives obstacleKind = iota + 1
	giverSetAside
	giverAbsent
	conflict
	overNodeLimit
)

// obstacle is why a goal has no plan.
type obstacle struct {
	kind    obstacleKind
	bit     uint8 // the unmet condition
	negated bool
	action  int8 // what needs it (nothingGives) or would give it; or none
}

// findObstacle follows an unmet want down through the preconditions of the
// actions that give it, to a fact that nothing usable gives.
func findObstacle(p *plansearch.Problem, outcome plansearch.Outcome, setAside uint64) obstacle {
	reached := factSet{True: p.Start, False: ^p.Start}
	for before := (factSet{}); before != reached; {
		before = reached
		for i, op := range p.Operators {
			if p.Skip>>i&1 == 0 && reached.Includes(op.Needs) {
				reached = reached.Union(op.Gives)
			}
		}
	}
	missing := p.Goal.Without(reached)
	if missing == (factSet{}) {
		o, _ := firstOf(p.Goal.UnmetIn(p.Start))
		o.kind = conflict
		if outcome == plansearch.OverLimit {
			o.kind = overNodeLimit
		}
		return o
	}
	var visited uint64
	neededBy := none
	for {
		o, fact := firstOf(missing)
		o.kind, o.action = nothingGives, int8(neededBy)
		giver := none
		for i, op := range p.Operators {
			switch {
			case !op.Gives.Overlaps(fact) || visited>>i&1 != 0:
			case setAside>>i&1 != 0:
				o.kind, o.action = giverSetAside, int8(i)
				return o
			case p.Skip>>i&1 != 0:
				o.kind, o.action = giverAbsent, int8(i)
			case giver == none:
				giver = i
			}
		}
		if giver == none {
			return o
		}
		visited |= 1 << giver
		neededBy = giver
		missing = p.Operators[giver].Needs.Without(reached)
	}
}

// firstOf picks one fact of s, which must not be empty.
func firstOf(s factSet) (obstacle, factSet) {
	bit := bits.TrailingZeros64(s.Mask())
	if s.True>>bit&1 != 0 {
		return obstacle{bit: uint8(bit), action: none}, factSet{True: 1 << bit}
	}
	return obstacle{bit: uint8(bit), negated: true, action: none}, factSet{False: 1 << bit}
}

func (d *Definition[C]) describe(o obstacle) string {
	fact := d.conditions.text(Fact{d.bits[o.bit], o.negated})
	switch {
	case o.kind == giverSetAside:
		return fmt.Sprintf("%s is unmet, and %s, which gives it, has just failed", fact, d.actions[o.action].name)
	case o.kind == giverAbsent:
		return fmt.Sprintf("%s is unmet, and %s, which gives it, is unavailable", fact, d.actions[o.action].name)
	case o.kind == conflict:
		return fact + " is unmet, and every way to it undoes something else that is needed"
	case o.kind == overNodeLimit:
		return fact + " is unmet, and the search for it reached its node limit"
	case o.action != none:
		return fmt.Sprintf("%s needs %s, which no action can bring about", d.actions[o.action].name, fact)
	}
	return fact + " is unmet, and no action gives it"
}
