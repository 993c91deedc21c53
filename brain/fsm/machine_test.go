package fsm_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/brain/fsm"
	"github.com/squadmate/squadmate/brain/task"
)

type agent struct {
	t       *testing.T
	clock   float64
	facts   map[string]bool
	results map[string]task.Status // what each action's Step returns
	calls   []string               // "+a" for Start, "a" for Step, "-a" for Stop
	machine *fsm.Machine[*agent]
}

type (
	state       = fsm.State[*agent]
	transitions = []fsm.Transition[*agent]
)

type logged string

func (l logged) Start(a *agent) { a.calls = append(a.calls, "+"+string(l)) }
func (l logged) Stop(a *agent)  { a.calls = append(a.calls, "-"+string(l)) }
func (l logged) Step(a *agent) task.Status {
	a.calls = append(a.calls, string(l))
	return a.results[string(l)]
}

func do(name string) fsm.Action[*agent] {
	return func(*agent) task.Task[*agent] { return logged(name) }
}

func is(fact string) func(*agent) bool { return func(a *agent) bool { return a.facts[fact] } }

// doing is a state that runs the action of its own name.
func doing(name string, t transitions) state { return state{Name: name, Do: do(name), Transitions: t} }

func define(t *testing.T, states ...state) *fsm.Definition[*agent] {
	t.Helper()
	def, err := fsm.New(fsm.Config[*agent]{Name: "m", States: states, Now: func(a *agent) float64 { return a.clock }})
	if err != nil {
		t.Fatal(err)
	}
	return def
}

func start(t *testing.T, def *fsm.Definition[*agent]) *agent {
	a := &agent{t: t, facts: map[string]bool{}, results: map[string]task.Status{}, machine: def.NewMachine()}
	a.machine.Start(a)
	return a
}

func (a *agent) called(want string) {
	a.t.Helper()
	if got := strings.Join(a.calls, " "); got != want {
		a.t.Fatalf("at %v s: got calls %q, want %q", a.clock, got, want)
	}
	a.calls = nil
}

// expect runs a tick and compares the calls made since the last comparison.
func (a *agent) expect(calls string) task.Status {
	a.t.Helper()
	a.clock += 0.1
	status := a.machine.Step(a)
	a.called(calls)
	return status
}

func TestActionsRunInOrderAroundAChange(t *testing.T) {
	a := start(t, define(t,
		state{Name: "a", Enter: do("in"), Do: do("a"), Exit: do("out"), Transitions: transitions{{If: is("x"), Then: "b", Do: do("via")}}},
		state{Name: "b", Enter: do("hello"), Do: do("b"), Exit: do("bye")},
	))
	a.called("+in in -in")
	a.expect("+a a")
	a.expect("a")
	a.facts["x"] = true
	a.expect("-a +out out -out +via via -via +hello hello -hello +b b")
	a.machine.Stop(a)
	a.machine.Stop(a)
	a.called("-b +bye bye -bye")
	a.machine.Start(a)
	a.called("+in in -in")
}

func TestTrueWithRemainDoesNotFallThroughToElse(t *testing.T) {
	a := start(t, define(t,
		doing("a", transitions{{If: is("x"), Then: fsm.Remain, Else: "b", Do: do("note")}, {If: is("y"), Then: "c"}}),
		doing("b", nil), doing("c", transitions{{Then: "a"}}),
	))
	a.facts["x"] = true
	a.expect("+note note -note +a a")
	a.facts["y"] = true
	a.expect("+note note -note -a +c c")
	a.facts["x"] = false
	a.expect("-c +a a")
	a.expect("-a +note note -note +b b")
}

func TestTheFirstTransitionWinsAndOnlyOneFiresATick(t *testing.T) {
	a := start(t, define(t,
		doing("a", transitions{{If: is("no"), Then: "c"}, {Then: "b"}, {Then: "c"}}),
		doing("b", transitions{{On: task.Done, Then: "c"}}), doing("c", transitions{{Then: "a"}}),
	))
	a.results["b"] = task.Done
	a.expect("+b b -b")
	a.expect("+c c")
	a.expect("-c +a a")
}

func TestTheEndOfAnActionIsActedOnInTheSameTick(t *testing.T) {
	for status, next := range map[task.Status]string{task.Done: "good", task.Failed: "bad"} {
		a := start(t, define(t,
			doing("a", transitions{{On: task.Done, Then: "good"}, {On: task.Failed, Then: "bad"}}), doing("good", nil), doing("bad", nil),
		))
		a.expect("+a a")
		a.results["a"] = status
		a.expect("a -a +" + next + " " + next)
	}
}

func TestAnActionThatEndsUnnoticedStartsAgain(t *testing.T) {
	a := start(t, define(t, doing("a", transitions{{On: task.Done, If: is("x"), Then: fsm.Finish}})))
	a.results["a"] = task.Done
	a.expect("+a a -a")
	a.results["a"], a.facts["x"] = task.Running, true
	a.expect("+a a")
}

func TestAfterCountsFromEachEntry(t *testing.T) {
	a := start(t, define(t, doing("a", transitions{{After: 0.3, Then: "a"}})))
	a.expect("+a a")
	for range 50 {
		a.expect("a")
		a.expect("-a +a a")
		a.expect("a")
	}
}

func TestAMachineIsAStateOfAnotherAndCanEnd(t *testing.T) {
	walk := define(t, state{Name: "step", Do: do("step"), Exit: do("halt"), Transitions: transitions{
		{If: is("there"), Then: fsm.Finish}, {If: is("stuck"), Then: fsm.Fail},
	}})
	work := define(t,
		state{Name: "go", Do: func(*agent) task.Task[*agent] { return walk.NewMachine() }, Transitions: transitions{
			{On: task.Done, Then: "dig"}, {On: task.Failed, Then: fsm.Fail},
		}},
		doing("dig", transitions{{On: task.Done, Then: fsm.Finish}}),
	)
	lucky, unlucky := start(t, work), start(t, work)
	lucky.expect("+step step")
	unlucky.expect("+step step")
	lucky.facts["there"], unlucky.facts["stuck"] = true, true
	lucky.expect("-step +halt halt -halt +dig dig")
	lucky.results["dig"] = task.Done
	if done, failed := lucky.expect("dig -dig"), unlucky.expect("-step +halt halt -halt"); done != task.Done || failed != task.Failed {
		t.Errorf("got statuses %v and %v", done, failed)
	}
	lucky.machine.Stop(lucky)
	lucky.called("")
}

func TestTheListenerHearsEachChangeAndItsReason(t *testing.T) {
	var heard []fsm.Change
	def, err := fsm.New(fsm.Config[*agent]{
		Name: "m", OnChange: func(_ *agent, c fsm.Change) { heard = append(heard, c) },
		States: []state{
			doing("a", transitions{{If: is("x"), Else: "b", Reason: "x"}}), doing("b", transitions{{Then: fsm.Finish, Reason: "bored"}}),
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	a := start(t, def)
	a.expect("+b b")
	a.expect("-b")
	a.machine.Stop(a)
	a.machine.Start(a)
	a.machine.Stop(a)
	want := []fsm.Change{{"m", "", "a", "start"}, {"m", "a", "b", "not (x)"}, {"m", "b", "finish", "bored"}, {"m", "", "a", "start"}, {"m", "a", "", "stopped"}}
	if diff := cmp.Diff(want, heard); diff != "" {
		t.Error(diff)
	}
}

func TestUnreachableStates(t *testing.T) {
	def := define(t,
		doing("a", transitions{{If: is("x"), Then: "b", Else: "c"}, {Then: "after_both_ways"}}),
		doing("b", transitions{{Then: "a", Else: "else_of_always"}, {Then: "after_always"}}),
		doing("c", transitions{{If: is("x"), Else: "a"}, {After: 1, Then: "d"}}), doing("d", nil),
		doing("after_both_ways", nil), doing("else_of_always", nil), doing("after_always", nil),
		doing("island", transitions{{Then: "island"}}),
	)
	if got := def.Unreachable(); !slices.Equal(got, []string{"after_both_ways", "else_of_always", "after_always", "island"}) {
		t.Errorf("got %v", got)
	}
}

func TestFaultyDescriptionsAreRefused(t *testing.T) {
	for want, c := range map[string]fsm.Config[*agent]{
		"no states":          {},
		"used twice":         {States: []state{{Name: "a"}, {Name: "a"}}},
		"reserved":           {States: []state{{Name: fsm.Finish}}},
		"unknown start":      {Start: fsm.Fail, States: []state{{Name: "a"}}},
		`unknown target "b"`: {States: []state{doing("a", transitions{{Else: "b"}})}},
		"Now is not set":     {States: []state{doing("a", transitions{{After: 1}})}},
		"After of -1":        {States: []state{doing("a", transitions{{After: -1}})}},
		"Do is not set":      {States: []state{{Name: "a", Transitions: transitions{{On: task.Done}}}}},
	} {
		if _, err := fsm.New(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
