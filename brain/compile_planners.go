package brain

import (
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/brain/internal/brainfile"
)

// maxGoals is how many goals one planner may have.
const maxGoals = 64

// namesOfStep returns the names by which a scheme's `requires` can mean a planner action.
func (c *compiler) namesOfStep(step brainfile.Named[brainfile.Step]) []string {
	return []string{step.Name.Text, brainfile.TasksOf(step)[0].Text}
}

func (c *compiler) checkPlanners() {
	for _, planner := range c.file.Planners {
		p := planner.Value
		switch {
		case len(p.Goals) == 0 && len(p.Fallback) == 0:
			c.errs.Addf(planner.Name.Pos, "planner %s has neither goals nor a fallback%s", planner.Name.Text, c.file.Planners.HintAt(planner.Name))
			continue
		case len(p.Goals) > maxGoals:
			c.errs.Addf(p.Goals[maxGoals].Name.Pos, "planner %s has more than the limit of %d goals", planner.Name.Text, maxGoals)
			continue
		case len(p.Actions) > goap.MaxActions:
			c.errs.Addf(p.Actions[goap.MaxActions].Name.Pos, "planner %s has more than the limit of %d actions; move some to a nested one", planner.Name.Text, goap.MaxActions)
			continue
		}
		faults := len(c.errs)
		for _, step := range p.Actions {
			c.checkStep(step, p.Actions)
		}
		for _, goal := range p.Goals {
			c.checkFacts(goal.Value.When)
			c.checkFacts(goal.Value.Want)
			c.checkScheme(goal.Value.Scheme)
		}
		// A mistyped fact would otherwise be reported again as out of reach.
		if len(c.errs) == faults {
			for _, goal := range p.Goals {
				c.checkReachable(planner, goal)
			}
		}
		c.checkTasks(p.Fallback)
	}
}

func (c *compiler) checkStep(step brainfile.Named[brainfile.Step], siblings brainfile.Section[brainfile.Step]) {
	if len(step.Value.Gives) == 0 {
		c.errs.Addf(step.Name.Pos, `action %s has no "gives", so no plan would ever use it%s`, step.Name.Text, siblings.HintAt(step.Name))
		return
	}
	c.checkTasks(brainfile.TasksOf(step))
	c.checkFacts(step.Value.Needs)
	c.checkFacts(step.Value.Gives)
	c.checkScheme(step.Value.Scheme)
}

// checkReachable checks that a goal can be pursued: that it can be relevant while
// unmet, and that for each want some action gives it without needing it.
func (c *compiler) checkReachable(planner brainfile.Named[brainfile.Planner], goal brainfile.Named[brainfile.Goal]) {
	when, wants := brainfile.Facts(goal.Value.When), brainfile.Facts(goal.Value.Want)
	if len(wants) == 0 {
		c.errs.Addf(goal.Name.Pos, `goal %s has no "want"%s`, goal.Name.Text, planner.Value.Goals.HintAt(goal.Name))
		return
	}
	if !slices.ContainsFunc(wants, func(want string) bool { return !slices.Contains(when, want) }) {
		c.errs.Addf(goal.Name.Pos, `goal %s wants only what its "when" already requires, so it would never be pursued`, goal.Name.Text)
		return
	}
	for i, want := range wants {
		gives := func(step brainfile.Named[brainfile.Step]) bool {
			return slices.Contains(brainfile.Facts(step.Value.Gives), want) && !slices.Contains(brainfile.Facts(step.Value.Needs), want)
		}
		if !slices.Contains(when, want) && !slices.ContainsFunc(planner.Value.Actions, gives) {
			c.errs.Addf(goal.Value.Want[i].Pos, "goal %s cannot be reached: no action of planner %s brings about %q", goal.Name.Text, planner.Name.Text, want)
		}
	}
}

func (c *compiler) buildPlanners() {
	for _, planner := range c.file.Planners {
		config := goap.Config[*Bot]{
			Name: planner.Name.Text, Conditions: c.conditions, Now: (*Bot).Now,
			OnEvent: func(b *Bot, e goap.Event) { notePlannerEvent(b, planner.Name.Text, e) },
			Goals:   mapped(planner.Value.Goals, buildGoal), Actions: mapped(planner.Value.Actions, c.buildStep),
		}
		if fallback := planner.Value.Fallback; len(fallback) > 0 {
			config.Fallback = &goap.Action[*Bot]{Name: fallback[0].Text, New: c.together(fallback)}
		}
		def, err := goap.New(config)
		if err != nil {
			c.errs.Addf(planner.Name.Pos, "%s", strings.TrimPrefix(err.Error(), "goap: "))
			continue
		}
		name := config.Name
		c.makers[name] = func(b *Bot) Task {
			made := def.NewPlanner(b.decider.table)
			b.decider.planners = append(b.decider.planners, instance[*goap.Planner[*Bot]]{name, made})
			return made
		}
	}
}

func buildGoal(entry brainfile.Named[brainfile.Goal]) goap.Goal {
	g := entry.Value
	goal := goap.Goal{Name: entry.Name.Text, Priority: g.Priority, When: brainfile.Facts(g.When), Want: brainfile.Facts(g.Want)}
	if g.Scheme.Given() {
		goal.While = schemeFact(g.Scheme.Text)
	}
	return goal
}

func (c *compiler) buildStep(step brainfile.Named[brainfile.Step]) goap.Action[*Bot] {
	s, tasks := step.Value, brainfile.TasksOf(step)
	action := goap.Action[*Bot]{
		Name: step.Name.Text, Needs: brainfile.Facts(s.Needs), Gives: brainfile.Facts(s.Gives),
		Cost: s.Cost, RetryAfter: s.RetryAfter, New: c.together(tasks),
	}
	owner := s.Scheme.Text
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
		var needs []brainfile.Word
		if scheme.Name.Text != owner {
			needs = slices.Clone(scheme.Value.Common)
		}
		for _, required := range scheme.Value.Requires {
			if slices.Contains(c.namesOfStep(step), required.Name.Text) {
				needs = append(needs, required.Value...)
			}
		}
		for _, need := range brainfile.Facts(needs) {
			action.Extra = append(action.Extra, goap.Requirement{While: schemeFact(scheme.Name.Text), Needs: []string{need}})
		}
	}
	return action
}

// schemeOfFirstAction returns the scheme of the first of tasks that is neither
// a planner nor a machine, or "".
func (c *compiler) schemeOfFirstAction(tasks []brainfile.Word) string {
	i := slices.IndexFunc(tasks, func(t brainfile.Word) bool { return c.actions[t.Text] != nil })
	if i < 0 || c.actions[tasks[i].Text].scheme == noScheme {
		return ""
	}
	return c.registry.schemes[c.actions[tasks[i].Text].scheme].Name
}

func notePlannerEvent(b *Bot, planner string, e goap.Event) {
	switch e.Kind {
	case goap.GoalChosen:
		b.noteOf(planner, NoteGoal, e.Name, e.Reason)
	case goap.ActionStarted, goap.ActionFailed:
		b.noteOf(planner, NoteAction, e.Name, e.Reason)
	case goap.NoPlan:
		b.noteOf(planner, NoteNoPlan, e.Name, e.Reason)
	}
}
