package goap_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/brain/task"
)

func soldier() config {
	return config{
		Goals: []goap.Goal{
			goal("kill", 10, "enemy", "not enemy"), goal("survive", 50, "hurt", "not hurt"), goal("escape", 99, "", "not threat"),
		},
		Actions: []action{
			act("shoot", "loaded", "not enemy", 1), act("reload", "", "loaded", 1), act("stab", "", "not enemy", 5),
			act("heal", "medkit", "not hurt", 1), act("dodge", "", "not threat", 1),
		},
		Fallback: fallback("roam"),
	}
}

func TestHealthAtTheThresholdChangesTheGoalOnce(t *testing.T) {
	a := newAgent(t, soldier())
	a.facts = map[string]bool{"enemy": true, "loaded": true, "medkit": true}
	a.expect("+shoot shoot")
	for i := range 200 {
		a.health = []float64{29, 31}[i%2]
		a.tick()
	}
	a.facts["threat"] = true
	a.expect("-heal +dodge dodge")
	a.facts["threat"], a.health = false, 59
	a.expect("-dodge +heal heal")
	a.health = 60
	a.expect("-heal +shoot shoot")
	a.expectEvents(goap.GoalChosen,
		"kill: enemy, so it wants not enemy", "survive: hurt, so it wants not hurt", "escape: wants not threat",
		"survive: escape is met", "kill: survive no longer applies")
}

func TestWithNoPlanItFallsBackSaysWhyOnceAndStopsSearching(t *testing.T) {
	a := newAgent(t, soldier())
	a.health = 10
	a.expect("+roam roam")
	for i := range 100 {
		a.facts["loaded"] = i%2 == 0 // nothing to do with healing
		a.expect("roam")
	}
	if searches := a.planner.Searches(); searches != 1 {
		t.Errorf("%d searches, want 1", searches)
	}
	a.facts["medkit"] = true
	a.expect("-roam +heal heal")
	a.expectEvents(goap.NoPlan, "survive: heal needs medkit, which no action can bring about")
	a.expectEvents(goap.ActionStarted, "roam: survive is out of reach", "heal: for survive")
}

func TestAPlanRestoresWhatItsOwnStepsUndo(t *testing.T) {
	a := newAgent(t, config{
		Goals:   []goap.Goal{goal("cover", 1, "", "loaded, suppressed")},
		Actions: []action{act("reload", "", "loaded", 1), act("suppress", "loaded", "suppressed, not loaded", 1)},
	})
	a.expect("+reload reload")
	if plan := a.planner.Report().Plan; !slices.Equal(plan, list("reload, suppress, reload")) {
		t.Errorf("got plan %v", plan)
	}
}

func TestTheRunningActionSurvivesAReplan(t *testing.T) {
	a := newAgent(t, config{
		Goals:   []goap.Goal{goal("low", 1, "", "a"), goal("high", 2, "enemy", "b")},
		Actions: []action{act("both", "", "a, b", 1)},
	})
	a.expect("+both both")
	a.facts["enemy"] = true
	a.expect("both")
	a.expectEvents(goap.GoalChosen, "low: wants a", "high: enemy, so it wants b")
}

func TestAnEquallyCheapPlanDoesNotOustTheCurrentOne(t *testing.T) {
	a := newAgent(t, config{
		Goals:   []goap.Goal{goal("g", 1, "", "a")},
		Actions: []action{act("first", "b", "a", 1), act("second", "", "a", 1), act("cheap", "c", "a", 0.5)},
	})
	a.expect("+second second")
	a.facts["b"] = true
	a.expect("second")
	a.facts["c"] = true
	a.expect("-second +cheap cheap")
}

func TestTheNextActionRunsInTheTickThatEndsTheLast(t *testing.T) {
	a := newAgent(t, soldier())
	a.facts["enemy"] = true
	a.expect("+reload reload")
	a.results["reload"] = task.Done
	a.expect("reload -reload +shoot shoot")
	a.facts["loaded"] = true
	a.expect("shoot")
	a.results["shoot"] = task.Done
	a.expect("shoot -shoot +roam roam")
}

func TestAFailedActionIsSetAsideForAWhile(t *testing.T) {
	a := newAgent(t, soldier())
	a.facts = map[string]bool{"enemy": true, "loaded": true}
	a.results["shoot"] = task.Failed
	a.expect("+shoot shoot -shoot +stab stab")
	a.results["shoot"] = task.Running
	for range 19 {
		a.expect("stab")
	}
	a.expect("-stab +shoot shoot")
	a.expectEvents(goap.ActionFailed, "shoot: it failed")
}

func TestResetAndAClockThatGoesBackBothEndTheWait(t *testing.T) {
	for name, forgive := range map[string]func(*agent){
		"reset": func(a *agent) { a.planner.Reset() }, "new clock": func(a *agent) { a.ticks = -10 },
	} {
		t.Run(name, func(t *testing.T) {
			a := newAgent(t, soldier())
			a.facts["threat"], a.results["dodge"] = true, task.Failed
			a.expect("+dodge dodge -dodge +roam roam")
			a.expectEvents(goap.NoPlan, "escape: not threat is unmet, and dodge, which gives it, has just failed")
			a.results["dodge"] = task.Running
			forgive(a)
			a.expect("-roam +dodge dodge")
		})
	}
}

func TestWithNoRetryTimeAnActionIsTriedOnceATick(t *testing.T) {
	c := soldier()
	c.Actions[4].RetryAfter = 0
	a := newAgent(t, c)
	a.facts["threat"], a.results["dodge"] = true, task.Failed
	a.expect("+dodge dodge -dodge +roam roam")
	a.expect("-roam +dodge dodge -dodge +roam roam")
}

func TestAnActionThatFinishesWithoutEffectCannotStarveTheOthers(t *testing.T) {
	a := newAgent(t, soldier())
	a.facts["threat"], a.results["dodge"] = true, task.Done
	for range 4 {
		a.tick()
	}
	a.expect("roam")
	a.expectEvents(goap.ActionFailed, "dodge: it keeps finishing without its effects")
}

func TestAnEndlessGoalRestartsItsActionAtOnce(t *testing.T) {
	a := newAgent(t, config{Goals: []goap.Goal{goal("patrol", 1, "", "never")}, Actions: []action{act("lap", "", "never", 1)}})
	a.expect("+lap lap")
	a.results["lap"] = task.Done
	a.expect("lap -lap +lap lap -lap")
	for range 10 {
		a.expect("+lap lap -lap")
	}
	a.expectEvents(goap.ActionStarted, "lap: for patrol")
}

func TestOneStepRunsABoundedNumberOfActions(t *testing.T) {
	c := config{Goals: []goap.Goal{goal("g", 1, "", "a")}}
	for i := range 20 {
		c.Actions = append(c.Actions, act(fmt.Sprint("try", i), "", "a", 1))
	}
	a := newAgent(t, c)
	for _, try := range c.Actions {
		a.results[try.Name] = task.Failed
	}
	if status := a.tick(); status != task.Running || len(a.calls) != 8*3 {
		t.Fatalf("got status %v after %v", status, a.calls)
	}
	a.tick()
	if status := a.tick(); status != task.Failed {
		t.Errorf("got status %v once all have failed", status)
	}
}

func TestTheFallbackIsRestartedWithoutAnIdleTick(t *testing.T) {
	a := newAgent(t, soldier())
	a.expect("+roam roam")
	a.results["roam"] = task.Failed
	if status := a.expect("roam -roam +roam roam -roam"); status != task.Running {
		t.Errorf("got status %v", status)
	}
	a.expect("+roam roam -roam")
	a.expectEvents(goap.ActionStarted, "roam: there is no goal to pursue")
}

func TestWithoutAFallbackThePlannerEnds(t *testing.T) {
	c := soldier()
	c.Fallback = nil
	a := newAgent(t, c)
	if status := a.expect(""); status != task.Done {
		t.Errorf("with nothing to want: %v", status)
	}
	a.health = 10
	if status := a.expect(""); status != task.Failed {
		t.Errorf("with a goal out of reach: %v", status)
	}
}

func TestANestedPlannerSharesTheTableAndIsStoppedWithItsParent(t *testing.T) {
	inner := soldier()
	inner.Fallback = nil
	combat := define(t, inner)
	a := newAgent(t, config{
		Goals: []goap.Goal{goal("fight", 1, "", "not enemy")},
		Actions: []action{{
			Name: "combat", Gives: list("not enemy"), New: func(a *agent) task.Task[*agent] { return combat.NewPlanner(a.table) },
		}},
		Fallback: fallback("idle"),
	})
	a.facts = map[string]bool{"enemy": true, "loaded": true}
	a.expect("+shoot shoot")
	a.planner.Stop(a)
	a.planner.Stop(a)
	if got := strings.Join(a.calls, " "); got != "+shoot shoot -shoot" {
		t.Fatalf("got calls %q", got)
	}
	a.results["shoot"] = task.Done
	a.expect("+shoot shoot -shoot +idle idle")
}

func TestExtraPreconditionsArePlannedForOnlyWhileTheyApply(t *testing.T) {
	shoot, draw := act("shoot", "", "not enemy", 1), act("draw", "", "b", 1)
	shoot.Extra, draw.When = []goap.Requirement{{While: "a", Needs: list("b")}}, list("c")
	a := newAgent(t, config{Goals: []goap.Goal{goal("kill", 1, "", "not enemy")}, Actions: []action{shoot, draw, act("get_c", "", "c", 1)}})
	a.facts["enemy"] = true
	a.expect("+shoot shoot")
	a.facts["a"] = true
	a.expect("-shoot")
	a.expectEvents(goap.NoPlan, "kill: b is unmet, and draw, which gives it, is unavailable")
	a.facts["c"] = true
	a.expect("+draw draw")
	a.facts["a"] = false
	a.expect("-draw +shoot shoot")
}

func TestTheUnmetConditionIsNamed(t *testing.T) {
	for reason, c := range map[string]config{
		"a is unmet, and no action gives it":              {Actions: []action{act("x", "", "b", 1)}},
		"y needs medkit, which no action can bring about": {Actions: []action{act("x", "c", "a, b", 1), act("y", "medkit", "c", 1)}},
		"y needs a, which no action can bring about":      {Actions: []action{act("x", "c", "a, b", 1), act("y", "a", "c", 1)}},
		"a is unmet, and every way to it undoes something else that is needed": {
			Actions: []action{act("x", "", "a, not b", 1), act("y", "", "b, not a", 1)},
		},
		"a is unmet, and the search for it reached its node limit": {
			Actions: []action{act("x", "", "a", 1), act("y", "", "b", 1)}, MaxNodes: 2,
		},
	} {
		c.Goals = []goap.Goal{goal("g", 1, "", "a, b")}
		a := newAgent(t, c)
		a.tick()
		if got := a.planner.Report().Goals[0].Reason; got != reason && got != strings.Replace(reason, "a is", "b is", 1) {
			t.Errorf("got %q, want %q", got, reason)
		}
	}
}

func TestReportSaysWhyBetterGoalsArePassedOver(t *testing.T) {
	c := soldier()
	c.Goals = append(c.Goals, goal("rest", 70, "not enemy", "a"), goal("loot", 1, "", "b"))
	a := newAgent(t, c)
	a.facts["a"] = true
	a.tick() // reaches the last goal, which must not show how it stood then
	a.health, a.facts["enemy"] = 10, true
	a.tick()
	clear(a.asked)
	want := goap.Report{
		Goal: "kill", Plan: list("reload, shoot"), Action: "reload",
		Goals: []goap.GoalReport{
			{Name: "escape", Priority: 99, Status: goap.Met},
			{Name: "rest", Priority: 70, Status: goap.Irrelevant, Reason: "it applies only when not enemy"},
			{Name: "survive", Priority: 50, Status: goap.OutOfReach, Reason: "heal needs medkit, which no action can bring about"},
			{Name: "kill", Priority: 10, Status: goap.Pursued},
			{Name: "loot", Priority: 1, Status: goap.Waiting},
		},
	}
	if diff := cmp.Diff(want, a.planner.Report()); diff != "" || len(a.asked) > 0 {
		t.Errorf("asked %v; difference:\n%s", a.asked, diff)
	}
}

func TestFaultyDescriptionsAreRefused(t *testing.T) {
	for want, c := range map[string]config{
		`action "x": unknown condition "zz"`: {Actions: []action{act("x", "not zz", "a", 1)}},
		`goal "g": unknown condition "zz"`:   {Goals: []goap.Goal{goal("g", 1, "zz", "a")}},
		"wants nothing":                      {Goals: []goap.Goal{goal("g", 1, "a", "")}},
		"both true and false":                {Actions: []action{act("x", "", "a, not a", 1)}},
		"negative":                           {Actions: []action{act("x", "", "a", -1)}},
		"no task":                            {Actions: []action{{Name: "x"}}},
		"the limit is 64":                    {Actions: slices.Repeat([]action{act("x", "", "a", 1)}, 65)},
	} {
		c.Conditions, c.Now = conditions, func(*agent) float64 { return 0 }
		if _, err := goap.New(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
