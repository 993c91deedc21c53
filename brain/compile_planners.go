package brain

import (
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/goap"
)

// maxGoals is how many goals one planner may have.
const maxGoals = 64

// tasksOfStep returns a planner action's `do`, which defaults to its key.
func tasksOfStep(step named[stepEntry]) []word {
	if len(step.value.Do) == 0 {
		return []word{step.name}
	}
	return step.value.Do
}

// namesOfStep returns the names by which a scheme's `requires` can mean a planner action.
func (c *compiler) namesOfStep(step named[stepEntry]) []string {
	return []string{step.name.text, tasksOfStep(step)[0].text}
}

func (c *compiler) checkPlanners() {
	for _, planner := range c.file.Planners {
		p := planner.value
		switch {
		case len(p.Goals) == 0 && len(p.Fallback) == 0:
			c.errs.Addf(planner.name.pos, "planner %s has neither goals nor a fallback%s", planner.name.text, c.file.Planners.hintAt(planner.name))
			continue
		case len(p.Goals) > maxGoals:
			c.errs.Addf(p.Goals[maxGoals].name.pos, "planner %s has more than the limit of %d goals", planner.name.text, maxGoals)
			continue
		case len(p.Actions) > goap.MaxActions:
			c.errs.Addf(p.Actions[goap.MaxActions].name.pos, "planner %s has more than the limit of %d actions; move some to a nested one", planner.name.text, goap.MaxActions)
			continue
		}
		faults := len(c.errs)
		for _, step := range p.Actions {
			c.checkStep(step, p.Actions)
		}
		for _, goal := range p.Goals {
			c.checkFacts(goal.value.When)
			c.checkFacts(goal.value.Want)
			c.checkScheme(goal.value.Scheme)
		}
		// A mistyped fact would otherwise be reported again as out of reach.
		if len(c.errs) == faults {
			for _, goal := range p.Goals {
				c.checkReach(planner, goal)
			}
		}
		c.checkTasks(p.Fallback)
	}
}

func (c *compiler) checkStep(step named[stepEntry], siblings section[stepEntry]) {
	if len(step.value.Gives) == 0 {
		c.errs.Addf(step.name.pos, `action %s has no "gives", so no plan would ever use it%s`, step.name.text, siblings.hintAt(step.name))
		return
	}
	c.checkTasks(tasksOfStep(step))
	c.checkFacts(step.value.Needs)
	c.checkFacts(step.value.Gives)
	c.checkScheme(step.value.Scheme)
}

// checkReach checks that a goal can be pursued: that it can be relevant while
// unmet, and that for each want some action gives it without needing it.
func (c *compiler) checkReach(planner named[plannerEntry], goal named[goalEntry]) {
	when, wants := factsOf(goal.value.When), factsOf(goal.value.Want)
	if len(wants) == 0 {
		c.errs.Addf(goal.name.pos, `goal %s has no "want"%s`, goal.name.text, planner.value.Goals.hintAt(goal.name))
		return
	}
	if !slices.ContainsFunc(wants, func(want string) bool { return !slices.Contains(when, want) }) {
		c.errs.Addf(goal.name.pos, `goal %s wants only what its "when" already requires, so it would never be pursued`, goal.name.text)
		return
	}
	for i, want := range wants {
		gives := func(step named[stepEntry]) bool {
			return slices.Contains(factsOf(step.value.Gives), want) && !slices.Contains(factsOf(step.value.Needs), want)
		}
		if !slices.Contains(when, want) && !slices.ContainsFunc(planner.value.Actions, gives) {
			c.errs.Addf(goal.value.Want[i].pos, "goal %s cannot be reached: no action of planner %s brings about %q", goal.name.text, planner.name.text, want)
		}
	}
}

func (c *compiler) buildPlanners() {
	for _, planner := range c.file.Planners {
		config := goap.Config[*Bot]{
			Name: planner.name.text, Conditions: c.conditions, Now: (*Bot).Now, OnEvent: notePlannerEvent,
			Goals: mapped(planner.value.Goals, buildGoal), Actions: mapped(planner.value.Actions, c.buildStep),
		}
		if fallback := planner.value.Fallback; len(fallback) > 0 {
			config.Fallback = &goap.Action[*Bot]{Name: fallback[0].text, New: c.together(fallback)}
		}
		def, err := goap.New(config)
		if err != nil {
			c.errs.Addf(planner.name.pos, "%s", strings.TrimPrefix(err.Error(), "goap: "))
			continue
		}
		name := config.Name
		c.makers[name] = func(b *Bot) Task {
			made := def.NewPlanner(b.decider.table)
			b.decider.planners = append(b.decider.planners, live[*goap.Planner[*Bot]]{name, made})
			return made
		}
	}
}

func buildGoal(entry named[goalEntry]) goap.Goal {
	g := entry.value
	goal := goap.Goal{Name: entry.name.text, Priority: g.Priority, When: factsOf(g.When), Want: factsOf(g.Want)}
	if g.Scheme.given() {
		goal.While = schemeFact(g.Scheme.text)
	}
	return goal
}

func (c *compiler) buildStep(step named[stepEntry]) goap.Action[*Bot] {
	s, tasks := step.value, tasksOfStep(step)
	action := goap.Action[*Bot]{
		Name: step.name.text, Needs: factsOf(s.Needs), Gives: factsOf(s.Gives),
		Cost: s.Cost, RetryAfter: s.RetryAfter, New: c.together(tasks),
	}
	owner := s.Scheme.text
	if owner == "" {
		owner = c.schemeOfFirstAction(tasks)
	}
	// The first task decides the status, so its scheme must be on as well.
	for _, scheme := range []string{owner, c.schemeOfFirstAction(tasks[:1])} {
		if scheme != "" {
			action.When = append(action.When, schemeFact(scheme))
		}
	}
	for _, scheme := range c.file.Schemes {
		var needs []word
		if scheme.name.text != owner {
			needs = slices.Clone(scheme.value.Common)
		}
		for _, required := range scheme.value.Requires {
			if slices.Contains(c.namesOfStep(step), required.name.text) {
				needs = append(needs, required.value...)
			}
		}
		for _, need := range factsOf(needs) {
			action.Extra = append(action.Extra, goap.Requirement{While: schemeFact(scheme.name.text), Needs: []string{need}})
		}
	}
	return action
}

// schemeOfFirstAction returns the scheme of the first of tasks that is neither
// a planner nor a machine, or "".
func (c *compiler) schemeOfFirstAction(tasks []word) string {
	i := slices.IndexFunc(tasks, func(t word) bool { return c.actions[t.text] != nil })
	if i < 0 || c.actions[tasks[i].text].scheme == noScheme {
		return ""
	}
	return c.registry.schemes[c.actions[tasks[i].text].scheme].Name
}

func notePlannerEvent(b *Bot, e goap.Event) {
	switch e.Kind {
	case goap.GoalChosen:
		b.note(NoteGoal, e.Name, e.Reason)
	case goap.ActionStarted, goap.ActionFailed:
		b.note(NoteAction, e.Name, e.Reason)
	case goap.NoPlan:
		b.note(NoteNoPlan, e.Name, e.Reason)
	}
}
