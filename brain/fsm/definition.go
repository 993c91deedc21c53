// Package fsm is a state machine for any kind of agent.
//
// [New] checks a description and returns a [Definition], which is immutable
// and serves any number of agents. Each agent has a [Machine] with only its
// running state. A Machine is a [task.Task], so it can be a state of another
// machine or an action of a planner.
//
// Nothing here reads a clock or a source of randomness: the same answers from
// the decisions and actions give the same changes of state.
package fsm

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/squadmate/squadmate/brain/task"
)

// Targets of a transition that are not states.
const (
	Remain = "remain" // stay, and go on to the next transition; so does ""
	Finish = "finish" // end the machine as Done
	Fail   = "fail"   // end the machine as Failed
)

// Action makes an agent's own task, when that agent first needs it.
type Action[C any] func(C) task.Task[C]

// State is one state of a machine. Every field but Name is optional.
type State[C any] struct {
	Name string
	// Enter and Exit run for one step each. Exit also runs when the machine is
	// stopped from outside.
	Enter, Exit Action[C]
	// Do is stepped every tick. If it ends and no transition leaves, it starts
	// again on the next tick.
	Do Action[C]
	// Transitions are tried in order; the first that leaves wins.
	Transitions []Transition[C]
}

// Transition is a decision and where it leads. The decision is true when On,
// After and If all agree; one that is not set agrees.
type Transition[C any] struct {
	On    task.Status // Done or Failed: the state's Do has just ended that way
	After float64     // the state has lasted this long, on the clock of [Config.Now]
	If    func(C) bool
	// Then is the target when the decision is true, and Else when it is false.
	Then, Else string
	// Do runs for one step when the transition leaves, between the old state's
	// Exit and the new one's Enter, and when the decision is true but remains.
	Do Action[C]
	// Reason is the decision in words, for [Config.OnChange].
	Reason string
}

// Change is a change of state. From is empty when the machine starts. To is
// Finish or Fail when it ends, and empty when it is stopped from outside.
type Change struct{ Machine, From, To, Reason string }

// Config describes a machine.
type Config[C any] struct {
	Name   string
	Start  string // the first of States if empty
	States []State[C]
	// Now returns the agent's time. Only After needs it.
	Now func(C) float64
	// OnChange, if set, hears of every change in every agent's machine, after
	// the old state's Exit and before the new one's Enter.
	OnChange func(C, Change)
}

// Definition is a checked machine. It is immutable and may be shared.
type Definition[C any] struct {
	name     string
	start    int
	states   []state[C]
	actions  []Action[C] // every action of every state and transition
	now      func(C) float64
	onChange func(C, Change)
}

// Special values in place of the index of a state or an action.
const (
	none = -1 - iota
	finished
	failed
)

type state[C any] struct {
	name            string
	enter, do, exit int
	transitions     []transition[C]
}

type transition[C any] struct {
	on                     task.Status
	after                  float64
	test                   func(C) bool
	then, otherwise, do    int
	thenReason, elseReason string
}

// New checks a description and returns its definition.
func New[C any](config Config[C]) (*Definition[C], error) {
	d := &Definition[C]{name: config.Name, now: config.Now, onChange: config.OnChange}
	if err := d.compile(config); err != nil {
		return nil, fmt.Errorf("fsm: machine %q: %w", config.Name, err)
	}
	return d, nil
}

func (d *Definition[C]) compile(config Config[C]) error {
	if len(config.States) == 0 {
		return errors.New("it has no states")
	}
	targets := map[string]int{"": none, Remain: none, Finish: finished, Fail: failed}
	for i, s := range config.States {
		if _, taken := targets[s.Name]; taken {
			return fmt.Errorf("the state name %q is reserved or used twice", s.Name)
		}
		targets[s.Name] = i
	}
	var known bool
	if d.start, known = targets[cmp.Or(config.Start, config.States[0].Name)]; !known || d.start < 0 {
		return fmt.Errorf("unknown start state %q", config.Start)
	}
	for _, s := range config.States {
		compiled := state[C]{name: s.Name, enter: d.add(s.Enter), do: d.add(s.Do), exit: d.add(s.Exit)}
		for _, t := range s.Transitions {
			if err := d.check(s, t, targets); err != nil {
				return fmt.Errorf("state %q: %w", s.Name, err)
			}
			reason := cmp.Or(t.Reason, "its decision holds")
			compiled.transitions = append(compiled.transitions, transition[C]{
				on: t.On, after: t.After, test: t.If, then: targets[t.Then], otherwise: targets[t.Else], do: d.add(t.Do),
				thenReason: reason, elseReason: "not (" + reason + ")",
			})
		}
		d.states = append(d.states, compiled)
	}
	return nil
}

func (d *Definition[C]) check(s State[C], t Transition[C], targets map[string]int) error {
	for _, target := range []string{t.Then, t.Else} {
		if _, known := targets[target]; !known {
			return fmt.Errorf("unknown target %q", target)
		}
	}
	switch {
	case !(t.After >= 0):
		return fmt.Errorf("a transition has an After of %v; it must be 0 or more", t.After)
	case t.After > 0 && d.now == nil:
		return errors.New("a transition has After, but Now is not set")
	case t.On != task.Running && s.Do == nil:
		return errors.New("a transition waits for Do to end, but Do is not set")
	}
	return nil
}

func (d *Definition[C]) add(a Action[C]) int {
	if a == nil {
		return none
	}
	d.actions = append(d.actions, a)
	return len(d.actions) - 1
}

// Unreachable lists the states that no chain of transitions leads to.
func (d *Definition[C]) Unreachable() []string {
	seen := make([]bool, len(d.states))
	for queue := []int{d.start}; len(queue) > 0; queue = queue[1:] {
		if at := queue[0]; at >= 0 && !seen[at] {
			seen[at] = true
			queue = append(queue, d.states[at].targets()...)
		}
	}
	var names []string
	for i, s := range d.states {
		if !seen[i] {
			names = append(names, s.name)
		}
	}
	return names
}

// targets leaves out what follows a transition that always leaves.
func (s *state[C]) targets() (targets []int) {
	for _, t := range s.transitions {
		always := t.on == task.Running && t.after <= 0 && t.test == nil
		targets = append(targets, t.then)
		if !always {
			targets = append(targets, t.otherwise)
		}
		if t.then != none && (always || t.otherwise != none) {
			break
		}
	}
	return targets
}

func (d *Definition[C]) nameOf(state int) string {
	switch state {
	case none:
		return ""
	case finished:
		return Finish
	case failed:
		return Fail
	}
	return d.states[state].name
}
