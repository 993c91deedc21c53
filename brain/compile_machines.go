package brain

import (
	"slices"

	"github.com/squadmate/squadmate/brain/fsm"
	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/brain/internal/brainfile"
	"github.com/squadmate/squadmate/brain/task"
)

// maxStates is how many states one machine may have.
const maxStates = 256

var (
	specialTargets = []string{fsm.Remain, fsm.Finish, fsm.Fail}
	outcomeWords   = map[string]task.Status{brainfile.IfDone: task.Done, brainfile.IfFailed: task.Failed}
)

// splitIf separates the words done and failed in a transition's `if` from its facts.
func splitIf(t brainfile.Transition) (outcomes, facts []brainfile.Word) {
	for _, w := range t.If {
		if _, isOutcome := outcomeWords[w.Text]; isOutcome {
			outcomes = append(outcomes, w)
		} else {
			facts = append(facts, w)
		}
	}
	return outcomes, facts
}

func (c *compiler) checkMachines() {
	for _, machine := range c.file.Machines {
		m := machine.Value
		switch {
		case len(m.States) == 0:
			c.errs.Addf(machine.Name.Pos, "machine %s has no states", machine.Name.Text)
		case len(m.States) > maxStates:
			c.errs.Addf(m.States[maxStates].Name.Pos, "machine %s has more than the limit of %d states", machine.Name.Text, maxStates)
			continue
		case m.Start.Given() && m.States.Find(m.Start.Text) == nil:
			c.unknown("state", m.Start, m.States.Names())
		}
		targets := slices.Concat(m.States.Names(), specialTargets)
		for _, state := range m.States {
			if err := brainfile.CheckName(state.Name.Text, specialTargets...); err != nil {
				c.errs.Addf(state.Name.Pos, "%w", err)
			}
			c.checkTasks(state.Value.Tasks())
			for _, t := range state.Value.Transitions {
				c.checkTransition(state, t, targets)
			}
		}
	}
}

func (c *compiler) checkTransition(state brainfile.Named[brainfile.State], t brainfile.Transition, targets []string) {
	outcomes, facts := splitIf(t)
	c.checkFacts(facts)
	for _, target := range []brainfile.Word{t.Then, t.Else} {
		if target.Given() && !slices.Contains(targets, target.Text) {
			c.unknown("state", target, targets)
		}
	}
	switch {
	case len(outcomes) > 1:
		c.errs.Addf(outcomes[1].Pos, "an action ends as either done or failed; write a transition for each")
	case len(outcomes) > 0 && len(state.Value.Do) == 0:
		c.errs.Addf(outcomes[0].Pos, `state %s has no "do", so it is never %s`, state.Name.Text, outcomes[0].Text)
	case !t.Then.Given() && !t.Else.Given() && len(t.Do) == 0:
		c.errs.Addf(t.Pos, `this transition leads nowhere; give it "then"`)
	}
}

func (c *compiler) buildMachines() {
	for _, machine := range c.file.Machines {
		name := machine.Name.Text
		def, err := fsm.New(fsm.Config[*Bot]{
			Name: name, Start: machine.Value.Start.Text, States: mapped(machine.Value.States, c.buildState),
			Now: (*Bot).Now, OnChange: func(b *Bot, change fsm.Change) { noteStateChange(b, name, change) },
		})
		if err != nil {
			c.errs.Addf(machine.Name.Pos, "%w", err)
			continue
		}
		for _, state := range def.Unreachable() {
			c.errs.Addf(machine.Value.States.Find(state).Name.Pos,
				"state %s cannot be reached: no transition of machine %s that can fire leads to it%s", state, name, machine.Value.States.HintAt(brainfile.Word{Text: state}))
		}
		c.makers[name] = func(b *Bot) Task {
			made := def.NewMachine()
			b.decider.machines = append(b.decider.machines, instance[*fsm.Machine[*Bot]]{name, made})
			return made
		}
	}
}

func (c *compiler) buildState(entry brainfile.Named[brainfile.State]) fsm.State[*Bot] {
	s := entry.Value
	return fsm.State[*Bot]{
		Name: entry.Name.Text, Enter: c.together(s.Enter), Do: c.together(s.Do), Exit: c.together(s.Exit),
		Transitions: mapped(s.Transitions, c.buildTransition),
	}
}

func (c *compiler) buildTransition(t brainfile.Transition) fsm.Transition[*Bot] {
	built := fsm.Transition[*Bot]{After: t.After, Then: t.Then.Text, Else: t.Else.Text, Do: c.together(t.Do), Reason: t.Reason()}
	outcomes, words := splitIf(t)
	if len(outcomes) > 0 {
		built.On = outcomeWords[outcomes[0].Text]
	}
	facts := mapped(brainfile.Facts(words), func(text string) goap.Fact {
		fact, _ := c.conditions.Fact(text)
		return fact
	})
	if len(facts) > 0 {
		built.If = func(b *Bot) bool { return b.decider.table.HoldsAll(b, facts) }
	}
	return built
}

func noteStateChange(b *Bot, machine string, change fsm.Change) {
	if change.To != "" { // whatever stops a machine has made its own note
		b.noteOf(machine, NoteState, change.To, change.Reason)
	}
}
