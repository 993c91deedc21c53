package goap

// Table holds one agent's condition values. All its planners and machines
// share it, so each condition is asked at most once a tick, and only if
// somebody needs it. A Table is not safe for concurrent use.
type Table[C any] struct {
	conditions *Conditions[C]
	asked      []bool
	values     []bool
	replaced   []func(C) bool // nil until the first Replace
}

// NewTable returns a table for one agent.
func (s *Conditions[C]) NewTable() *Table[C] {
	return &Table[C]{conditions: s, asked: make([]bool, len(s.list)), values: make([]bool, len(s.list))}
}

// Forget begins a new tick: every condition will be asked afresh.
func (t *Table[C]) Forget() { clear(t.asked) }

// Track asks the conditions that have hysteresis, which would otherwise miss a
// threshold crossed while nobody needed them. [Planner.Step] calls it; call it
// yourself in ticks when no planner runs.
func (t *Table[C]) Track(c C) {
	for _, i := range t.conditions.latched {
		t.value(c, i)
	}
}

// Holds reports whether a fact is true in this tick.
func (t *Table[C]) Holds(c C, f Fact) bool { return t.value(c, f.condition) != f.negated }

// HoldsAll reports whether all facts are true. It asks them in order and stops
// at the first that is not.
func (t *Table[C]) HoldsAll(c C, facts []Fact) bool { return t.firstFalse(c, facts) < 0 }

// Peek is like Holds but asks nothing: known is false if nobody has needed the
// condition in this tick.
func (t *Table[C]) Peek(f Fact) (holds, known bool) {
	known = t.asked[f.condition]
	return known && t.values[f.condition] != f.negated, known
}

// Replace makes test the evaluator of a fact's condition, for this agent and
// from now on. A nil test brings back the original.
func (t *Table[C]) Replace(f Fact, test func(C) bool) {
	if t.replaced == nil {
		t.replaced = make([]func(C) bool, len(t.values))
	}
	t.replaced[f.condition] = test
	t.values[f.condition] = false
	t.Expire(f)
}

// Expire makes the table ask a fact's condition again within this tick.
func (t *Table[C]) Expire(f Fact) {
	t.asked[f.condition] = false
	for i := range t.conditions.list {
		if len(t.conditions.list[i].parts) > 0 && !t.isReplaced(int32(i)) {
			t.asked[i] = false
		}
	}
}

func (t *Table[C]) isReplaced(i int32) bool { return t.replaced != nil && t.replaced[i] != nil }

func (t *Table[C]) firstFalse(c C, facts []Fact) int {
	for i, f := range facts {
		if !t.Holds(c, f) {
			return i
		}
	}
	return -1
}

func (t *Table[C]) value(c C, i int32) bool {
	if !t.asked[i] {
		// Marked first, so that an evaluator that asks for its own condition
		// gets the last value and not a stack overflow.
		t.asked[i] = true
		t.values[i] = t.evaluate(c, i)
	}
	return t.values[i]
}

func (t *Table[C]) evaluate(c C, i int32) bool {
	if t.isReplaced(i) {
		return t.replaced[i](c)
	}
	condition := &t.conditions.list[i]
	limit := condition.limit
	if t.values[i] {
		limit = condition.until
	}
	switch condition.kind {
	case tested:
		return condition.test(c)
	case below:
		return condition.measure(c) < limit
	case above:
		return condition.measure(c) > limit
	case allOf:
		return t.HoldsAll(c, condition.parts)
	case anyOf:
		for _, part := range condition.parts {
			if t.Holds(c, part) {
				return true
			}
		}
	}
	return condition.value
}
