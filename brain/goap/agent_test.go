package goap_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/brain/task"
)

const tickSeconds = 0.05

// agent is a world of named facts, with a log of what its planner did.
type agent struct {
	t       *testing.T
	ticks   int
	health  float64
	facts   map[string]bool
	asked   map[string]int
	results map[string]task.Status // what each action's Step returns
	calls   []string               // "+a" for Start, "a" for Step, "-a" for Stop
	events  []goap.Event
	table   *goap.Table[*agent]
	planner *goap.Planner[*agent]
}

type (
	action = goap.Action[*agent]
	config = goap.Config[*agent]
)

type logged string

func (l logged) Start(a *agent) { a.calls = append(a.calls, "+"+string(l)) }
func (l logged) Stop(a *agent)  { a.calls = append(a.calls, "-"+string(l)) }
func (l logged) Step(a *agent) task.Status {
	a.calls = append(a.calls, string(l))
	return a.results[string(l)]
}

func list(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, ", ")
}

func act(name, needs, gives string, cost float64) action {
	return action{
		Name: name, Needs: list(needs), Gives: list(gives), Cost: cost, RetryAfter: 1,
		New: func(*agent) task.Task[*agent] { return logged(name) },
	}
}

func goal(name string, priority float64, when, want string) goap.Goal {
	return goap.Goal{Name: name, Priority: priority, When: list(when), Want: list(want)}
}

func fallback(name string) *action { return new(act(name, "", "", 0)) }

var conditions = func() *goap.Conditions[*agent] {
	all := []goap.Condition[*agent]{
		goap.Below("hurt", func(a *agent) float64 { return a.health }, 30, 60),
		goap.Above("fit", func(a *agent) float64 { return a.health }, 90, 70),
		goap.Constant[*agent]("never", false),
		goap.All[*agent]("both", "a", "not b"),
		goap.Any[*agent]("either", "a", "b"),
	}
	for _, name := range list("a, b, c, enemy, threat, medkit, loaded, suppressed") {
		all = append(all, goap.Test(name, func(a *agent) bool {
			a.asked[name]++
			return a.facts[name]
		}))
	}
	set, err := goap.NewConditions(all...)
	if err != nil {
		panic(err)
	}
	return set
}()

func define(t *testing.T, c config) *goap.Definition[*agent] {
	t.Helper()
	c.Conditions = conditions
	c.Now = func(a *agent) float64 { return float64(a.ticks) * tickSeconds }
	c.OnEvent = func(a *agent, e goap.Event) { a.events = append(a.events, e) }
	def, err := goap.New(c)
	if err != nil {
		t.Fatal(err)
	}
	return def
}

func newAgent(t *testing.T, c config) *agent {
	t.Helper()
	a := &agent{
		t: t, health: 100, table: conditions.NewTable(),
		facts: map[string]bool{}, asked: map[string]int{}, results: map[string]task.Status{},
	}
	a.planner = define(t, c).NewPlanner(a.table)
	return a
}

func (a *agent) tick() task.Status {
	a.t.Helper()
	a.ticks++
	a.calls = nil
	clear(a.asked)
	a.table.Forget()
	status := a.planner.Step(a)
	for name, times := range a.asked {
		if times > 1 {
			a.t.Fatalf("tick %d: %s was asked %d times", a.ticks, name, times)
		}
	}
	return status
}

// expect runs a tick and compares the calls made in it.
func (a *agent) expect(calls string) task.Status {
	a.t.Helper()
	status := a.tick()
	if got := strings.Join(a.calls, " "); got != calls {
		a.t.Fatalf("tick %d: got calls %q, want %q", a.ticks, got, calls)
	}
	return status
}

func (a *agent) expectEvents(kind goap.EventKind, want ...string) {
	a.t.Helper()
	var got []string
	for _, e := range a.events {
		if e.Kind == kind {
			got = append(got, e.Name+": "+e.Reason)
		}
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		a.t.Fatalf("got events %q, want %q", got, want)
	}
}

func (a *agent) holds(text string) bool {
	fact, ok := conditions.Fact(text)
	if !ok {
		a.t.Fatalf("no fact %q", text)
	}
	return a.table.Holds(a, fact)
}
