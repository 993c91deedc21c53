package goap

import (
	"fmt"
	"strings"
)

type conditionKind uint8

const (
	tested conditionKind = iota
	constant
	below
	above
	allOf
	anyOf
)

// Condition is a named boolean about a context C. Make one with [Test],
// [Constant], [Below], [Above], [All] or [Any].
type Condition[C any] struct {
	name         string
	kind         conditionKind
	value        bool
	test         func(C) bool
	measure      func(C) float64
	limit, until float64
	partNames    []string
	parts        []Fact
}

// Test returns a condition that asks test.
func Test[C any](name string, test func(C) bool) Condition[C] {
	return Condition[C]{name: name, kind: tested, test: test}
}

// Constant returns a condition that always has the same value. As the want of
// a goal, a false one keeps the planner at that goal for good.
func Constant[C any](name string, value bool) Condition[C] {
	return Condition[C]{name: name, kind: constant, value: value}
}

// Below returns a condition that turns true when measure falls under limit and
// stays true while it is under until. With until equal to limit there is no
// hysteresis. A measure of NaN makes it false.
func Below[C any](name string, measure func(C) float64, limit, until float64) Condition[C] {
	return Condition[C]{name: name, kind: below, measure: measure, limit: limit, until: until}
}

// Above is the mirror image of [Below].
func Above[C any](name string, measure func(C) float64, limit, until float64) Condition[C] {
	return Condition[C]{name: name, kind: above, measure: measure, limit: limit, until: until}
}

// All returns a condition that is true when every one of facts holds. The
// planner does not look inside it: an action must give it by its own name.
func All[C any](name string, facts ...string) Condition[C] {
	return Condition[C]{name: name, kind: allOf, partNames: facts}
}

// Any is like [All], but one fact is enough.
func Any[C any](name string, facts ...string) Condition[C] {
	return Condition[C]{name: name, kind: anyOf, partNames: facts}
}

func (c *Condition[C]) validate() error {
	switch {
	case c.name == "" || strings.HasPrefix(c.name, negation):
		return fmt.Errorf("goap: %q cannot name a condition", c.name)
	case c.kind == tested && c.test == nil, (c.kind == below || c.kind == above) && c.measure == nil:
		return fmt.Errorf("goap: condition %q has no evaluator", c.name)
	case c.kind == below && !(c.until >= c.limit), c.kind == above && !(c.until <= c.limit):
		return fmt.Errorf("goap: condition %q: until (%v) is on the wrong side of the limit (%v)", c.name, c.until, c.limit)
	}
	return nil
}

const negation = "not "

// Fact is a condition or its negation, as found by [Conditions.Fact]. It means
// something only to the tables of that set.
type Fact struct {
	condition int32
	negated   bool
}

// Conditions is an immutable set of conditions.
type Conditions[C any] struct {
	list           []Condition[C]
	index          map[string]int32
	withHysteresis []int32
}

// NewConditions checks a list of conditions and makes a set of them.
func NewConditions[C any](list ...Condition[C]) (*Conditions[C], error) {
	s := &Conditions[C]{list: append([]Condition[C](nil), list...), index: make(map[string]int32, len(list))}
	for i := range s.list {
		c := &s.list[i]
		if err := c.validate(); err != nil {
			return nil, err
		}
		if _, taken := s.index[c.name]; taken {
			return nil, fmt.Errorf("goap: two conditions are named %q", c.name)
		}
		s.index[c.name] = int32(i)
		if c.limit != c.until {
			s.withHysteresis = append(s.withHysteresis, int32(i))
		}
	}
	for i := range s.list {
		c := &s.list[i]
		var err error
		if c.parts, err = s.facts(c.partNames); err != nil {
			return nil, fmt.Errorf("goap: condition %q: %w", c.name, err)
		}
	}
	if err := s.checkCycles(); err != nil {
		return nil, err
	}
	return s, nil
}

// Fact looks up "name" or "not name".
func (s *Conditions[C]) Fact(text string) (Fact, bool) {
	name, negated := strings.CutPrefix(text, negation)
	i, ok := s.index[name]
	return Fact{i, negated}, ok
}

func (s *Conditions[C]) facts(texts []string) ([]Fact, error) {
	facts := make([]Fact, len(texts))
	for i, text := range texts {
		var ok bool
		if facts[i], ok = s.Fact(text); !ok {
			return nil, fmt.Errorf("unknown condition %q", strings.TrimPrefix(text, negation))
		}
	}
	return facts, nil
}

func (s *Conditions[C]) text(f Fact) string {
	if f.negated {
		return negation + s.list[f.condition].name
	}
	return s.list[f.condition].name
}

func (s *Conditions[C]) checkCycles() error {
	entered, cleared := make([]bool, len(s.list)), make([]bool, len(s.list))
	var visit func(i int32) error
	visit = func(i int32) error {
		if cleared[i] {
			return nil
		}
		if entered[i] {
			return fmt.Errorf("goap: condition %q depends on itself", s.list[i].name)
		}
		entered[i] = true
		for _, part := range s.list[i].parts {
			if err := visit(part.condition); err != nil {
				return err
			}
		}
		cleared[i] = true
		return nil
	}
	for i := range s.list {
		if err := visit(int32(i)); err != nil {
			return err
		}
	}
	return nil
}
