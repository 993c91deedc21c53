package plansearch

import "math/bits"

// pairs says which facts might ever hold together, starting from one world.
// It may allow a pair that never occurs, but never rules out one that can.
// A backward search needs this: it would otherwise go on planning to be in
// two places at once.
type pairs struct {
	reached State
	with    [2][MaxConditions]State // by a fact's value and bit, the facts that can hold together with it
}

// find fills in the pairs for the operators whose bits are set in usable.
func (t *pairs) find(p *Problem, usable uint64) {
	mentioned := p.Goal.Mask()
	for i := range p.Operators {
		mentioned |= p.Operators[i].Needs.Mask()
	}
	*t = pairs{reached: State{p.Start & mentioned, ^p.Start & mentioned}}
	t.join(t.reached, t.reached)
	var last [MaxActions]State // what could hold after each operator, when it was last tried
	for grew := true; grew; {
		grew = false
		for m := usable; m != 0; m &= m - 1 {
			i := bits.TrailingZeros64(m)
			op := &p.Operators[i]
			before := t.compatible(op.Needs)
			if !before.Includes(op.Needs) {
				continue
			}
			if fresh := before.Without(op.Gives.Opposite()).Union(op.Gives).Without(last[i]); fresh != (State{}) {
				t.join(op.Gives, fresh)
				t.join(fresh, op.Gives)
				t.reached = t.reached.Union(op.Gives)
				last[i] = last[i].Union(fresh)
				grew = true
			}
		}
	}
}

// join records that others can hold together with each of facts.
func (t *pairs) join(facts, others State) {
	for value, m := range [2]uint64{facts.False, facts.True} {
		for ; m != 0; m &= m - 1 {
			with := &t.with[value][bits.TrailingZeros64(m)]
			*with = with.Union(others)
		}
	}
}

// compatible returns the facts that can hold together with every one of facts.
func (t *pairs) compatible(facts State) State {
	common := t.reached
	for value, m := range [2]uint64{facts.False, facts.True} {
		for ; m != 0; m &= m - 1 {
			with := t.with[value][bits.TrailingZeros64(m)]
			common = State{common.True & with.True, common.False & with.False}
		}
	}
	return common
}
