package goap

// Table holds one agent's condition values. All its planners and machines
// share it, so each condition is asked at most once a tick, and only if
// somebody needs it. A Table is not safe for concurrent use.
type Table[C any] struct {
	conditions *Conditions[C]
	pages      []page
	replaced   []func(C) bool // nil until the first Replace
	tracked    bool           // Track has nothing left to ask in this tick
}

// page has a bit for each of 64 conditions. A value outlasts its tick, for hysteresis.
type page struct{ asked, values uint64 }

func (t *Table[C]) place(condition int32) (_ *page, bit uint64) {
	return &t.pages[condition>>6], 1 << (condition & 63)
}

// NewTable returns a table for one agent.
func (s *Conditions[C]) NewTable() *Table[C] {
	return &Table[C]{conditions: s, pages: make([]page, (len(s.list)+63)/64)}
}

// Forget begins a new tick: every condition will be asked afresh.
func (t *Table[C]) Forget() {
	t.tracked = false
	for i := range t.pages {
		t.pages[i].asked = 0
	}
}

// Track asks the conditions that have hysteresis, which would otherwise miss a
// threshold crossed while nobody needed them. [Planner.Step] calls it; call it
// yourself in ticks when no planner runs.
func (t *Table[C]) Track(c C) {
	if t.tracked {
		return
	}
	t.tracked = true
	for _, i := range t.conditions.withHysteresis {
		t.value(c, i)
	}
}

// Holds reports whether a fact is true in this tick.
func (t *Table[C]) Holds(c C, f Fact) bool { return t.value(c, f.condition) != f.negated }

// HoldsAll reports whether all facts are true. It asks them in order and stops
// at the first that is not.
func (t *Table[C]) HoldsAll(c C, facts []Fact) bool {
	for _, f := range facts {
		if !t.Holds(c, f) {
			return false
		}
	}
	return true
}

// Peek is like Holds but asks nothing: known is false if nobody has needed the
// condition in this tick.
func (t *Table[C]) Peek(f Fact) (holds, known bool) {
	page, bit := t.place(f.condition)
	known = page.asked&bit != 0
	return known && (page.values&bit != 0) != f.negated, known
}

// Replace makes test the evaluator of a fact's condition, for this agent and
// from now on. A nil test brings back the original.
func (t *Table[C]) Replace(f Fact, test func(C) bool) {
	if t.replaced == nil {
		t.replaced = make([]func(C) bool, len(t.conditions.list))
	}
	t.replaced[f.condition] = test
	page, bit := t.place(f.condition)
	page.values &^= bit
	t.Expire(f)
}

// Expire makes the table ask a fact's condition again within this tick.
func (t *Table[C]) Expire(f Fact) {
	t.tracked = false
	for i := range int32(len(t.conditions.list)) {
		if i == f.condition || len(t.conditions.list[i].parts) > 0 && !t.isReplaced(i) {
			page, bit := t.place(i)
			page.asked &^= bit
		}
	}
}

func (t *Table[C]) isReplaced(i int32) bool { return t.replaced != nil && t.replaced[i] != nil }

func (t *Table[C]) value(c C, i int32) bool {
	page, bit := t.place(i)
	if page.asked&bit == 0 {
		// Marked first, so that an evaluator that asks for its own condition
		// gets the last value and not a stack overflow.
		page.asked |= bit
		if t.evaluate(c, i, page.values&bit != 0) {
			page.values |= bit
		} else {
			page.values &^= bit
		}
	}
	return page.values&bit != 0
}

func (t *Table[C]) evaluate(c C, i int32, was bool) bool {
	if t.isReplaced(i) {
		return t.replaced[i](c)
	}
	condition := &t.conditions.list[i]
	limit := condition.limit
	if was {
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
