package goap

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/internal/plansearch"
)

// The limits of one planner.
const (
	MaxConditions = 64 // that its actions name and its goals want
	MaxActions    = 64
)

// factSet has a bit for each of a planner's conditions that is true, and each that is false.
type factSet = plansearch.State

// Goal is something that an agent may want.
type Goal struct {
	Name     string
	Priority float64  // the highest goes first; among equals, the first listed
	When     []string // facts that make the goal relevant
	Want     []string // facts to bring about; while all hold, the goal is passed over
	// While is one more fact that must hold, such as a feature being switched
	// on. It is asked first, and is not given as a reason for the choice.
	While string
}

// Action is something that an agent can do.
type Action[C any] struct {
	Name  string
	Needs []string // preconditions, which other actions may bring about
	Gives []string // effects
	Cost  float64  // 0 means 1
	// When lists facts without which the action does not exist. The planner
	// does not try to bring them about.
	When []string
	// Extra lists preconditions that apply only some of the time.
	Extra []Requirement
	// RetryAfter is how long the action is set aside after it fails, on the
	// clock of [Config.Now]. With 0 it may run again on the next tick.
	RetryAfter float64
	// New makes an agent's own task, when that agent first runs the action.
	New func(C) task.Task[C]
}

// Requirement adds preconditions to an action while a fact holds.
type Requirement struct {
	While string
	Needs []string
}

// Config describes a planner.
type Config[C any] struct {
	Name       string
	Conditions *Conditions[C]
	Goals      []Goal
	Actions    []Action[C]
	// Fallback, if set, runs while there is no goal to pursue, and is started
	// again whenever it ends. Only its Name and New are used.
	Fallback *Action[C]
	// Now returns the agent's time. It must advance from tick to tick.
	Now func(C) float64
	// OnEvent, if set, hears of every decision.
	OnEvent func(C, Event)
	// MaxNodes bounds each search; 0 means 8,192 states. A goal that needs
	// more is out of reach.
	MaxNodes int
}

// Definition is a checked planner. It is immutable and may be shared.
type Definition[C any] struct {
	name       string
	conditions *Conditions[C]
	bits       []int32 // the condition behind each bit of a factSet
	constants  uint64
	goals      []goal      // most important first
	actions    []action[C] // the fallback, if any, comes last
	plannable  int         // how many of actions are not the fallback
	now        func(C) float64
	onEvent    func(C, Event)
	maxNodes   int
}

type goal struct {
	name     string
	priority float64
	when     []Fact
	state    factSet // want, as bits
	reads    uint64  // conditions that can change its plan
	actions  uint64  // actions that can be in its plan
	// Reasons are made once so that a decision allocates nothing.
	whyChosen, whyActing string
	whyLeft              [goalStatuses]string
}

type action[C any] struct {
	plansearch.Operator
	name       string
	when       factSet
	extra      []requirement
	retryAfter float64
	newTask    func(C) task.Task[C]
}

type requirement struct{ while, needs factSet }

// New checks a description and returns its definition.
func New[C any](config Config[C]) (*Definition[C], error) {
	d := &Definition[C]{
		name: config.Name, conditions: config.Conditions, plannable: len(config.Actions),
		now: config.Now, onEvent: config.OnEvent, maxNodes: config.MaxNodes,
	}
	if err := d.compile(config); err != nil {
		return nil, fmt.Errorf("goap: planner %q: %w", config.Name, err)
	}
	return d, nil
}

func (d *Definition[C]) compile(config Config[C]) error {
	if d.conditions == nil || d.now == nil {
		return errors.New("both Conditions and Now must be set")
	}
	if len(config.Actions) > MaxActions {
		return fmt.Errorf("%d actions; the limit is %d", len(config.Actions), MaxActions)
	}
	for _, a := range config.Actions {
		if err := d.addAction(a); err != nil {
			return fmt.Errorf("action %q: %w", a.Name, err)
		}
	}
	if f := config.Fallback; f != nil {
		if err := d.addAction(Action[C]{Name: f.Name, New: f.New}); err != nil {
			return fmt.Errorf("fallback: %w", err)
		}
	}
	for _, g := range config.Goals {
		if err := d.addGoal(g); err != nil {
			return fmt.Errorf("goal %q: %w", g.Name, err)
		}
	}
	slices.SortStableFunc(d.goals, func(a, b goal) int { return cmp.Compare(b.priority, a.priority) })
	return nil
}

func (d *Definition[C]) addAction(a Action[C]) error {
	switch {
	case a.New == nil:
		return errors.New("it has no task: set New")
	case !(a.Cost >= 0) || math.IsInf(a.Cost, 1) || !(a.RetryAfter >= 0):
		return errors.New("its Cost must be finite, and neither Cost nor RetryAfter negative")
	}
	var problems []error
	state := func(facts ...string) factSet {
		s, err := d.state(facts)
		problems = append(problems, err)
		return s
	}
	compiled := action[C]{
		Operator: plansearch.Operator{Needs: state(a.Needs...), Gives: state(a.Gives...), Cost: cmp.Or(a.Cost, 1)},
		name:     a.Name, when: state(a.When...), retryAfter: a.RetryAfter, newTask: a.New,
	}
	for _, r := range a.Extra {
		compiled.extra = append(compiled.extra, requirement{state(r.While), state(r.Needs...)})
	}
	d.actions = append(d.actions, compiled)
	return cmp.Or(problems...)
}

func (d *Definition[C]) addGoal(g Goal) error {
	if len(g.Want) == 0 {
		return errors.New("it wants nothing")
	}
	if len(g.When) >= math.MaxUint16 {
		return fmt.Errorf("it has %d facts in When; the limit is %d", len(g.When), math.MaxUint16-1)
	}
	required := g.When
	if g.While != "" {
		required = slices.Concat([]string{g.While}, g.When)
	}
	when, whenErr := d.conditions.facts(required)
	state, stateErr := d.state(g.Want)
	if err := cmp.Or(whenErr, stateErr); err != nil {
		return err
	}
	compiled := goal{
		name: g.Name, priority: g.Priority, when: when, state: state,
		whyChosen: "wants " + strings.Join(g.Want, " and "), whyActing: "for " + g.Name,
	}
	if len(g.When) > 0 {
		compiled.whyChosen = strings.Join(g.When, " and ") + ", so it " + compiled.whyChosen
	}
	compiled.whyLeft[Met] = g.Name + " is met"
	compiled.whyLeft[Irrelevant] = g.Name + " no longer applies"
	compiled.whyLeft[OutOfReach] = g.Name + " is out of reach"
	compiled.reads, compiled.actions = d.relevantTo(state)
	d.goals = append(d.goals, compiled)
	return nil
}

// state turns facts into bits, and gives a bit to each condition that has none.
func (d *Definition[C]) state(texts []string) (factSet, error) {
	facts, err := d.conditions.facts(texts)
	if err != nil {
		return factSet{}, err
	}
	var s factSet
	for _, f := range facts {
		bit := slices.Index(d.bits, f.condition)
		if bit < 0 {
			bit = len(d.bits)
			if bit == MaxConditions {
				return factSet{}, fmt.Errorf("more than %d conditions in one planner; move some actions to a nested one", MaxConditions)
			}
			d.bits = append(d.bits, f.condition)
		}
		if d.conditions.list[f.condition].kind == constant {
			d.constants |= 1 << bit
		}
		if f.negated {
			s.False |= 1 << bit
		} else {
			s.True |= 1 << bit
		}
		if s.Contradictory() {
			return factSet{}, fmt.Errorf("%q is listed as both true and false", d.conditions.list[f.condition].name)
		}
	}
	return s, nil
}

// relevantTo returns the conditions and the actions that can matter to a plan for want.
func (d *Definition[C]) relevantTo(want factSet) (reads, actions uint64) {
	for grew := true; grew; {
		grew = false
		for i := range d.plannable {
			a := &d.actions[i]
			if actions>>i&1 != 0 || !a.Gives.Overlaps(want) {
				continue
			}
			actions |= 1 << i
			grew = true
			want = want.Union(a.Needs)
			reads |= a.when.Mask()
			for _, r := range a.extra {
				want = want.Union(r.needs)
				reads |= r.while.Mask()
			}
		}
	}
	return reads | want.Mask(), actions
}

// operators writes the actions, as they are in world, into buffer. It also
// returns a bit for each that does not exist there.
func (d *Definition[C]) operators(world uint64, buffer *[MaxActions]plansearch.Operator) (operators []plansearch.Operator, absent uint64) {
	for i := range d.plannable {
		a := &d.actions[i]
		buffer[i] = a.Operator
		for _, r := range a.extra {
			if r.while.HoldsIn(world) {
				buffer[i].Needs = buffer[i].Needs.Union(r.needs)
			}
		}
		if !a.when.HoldsIn(world) {
			absent |= 1 << i
		}
	}
	return buffer[:d.plannable], absent
}
