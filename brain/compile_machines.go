package brain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/brain/fsm"
	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/brain/task"
)

// maxStates is how many states one machine may have.
const maxStates = 256

var (
	specialTargets = []string{fsm.Remain, fsm.Finish, fsm.Fail}
	outcomeWords   = map[string]task.Status{ifDone: task.Done, ifFailed: task.Failed}
)

// tasks returns every mention of a task in the state and its transitions.
func (s stateEntry) tasks() []word {
	mentions := slices.Concat(s.Enter, s.Do, s.Exit)
	for _, t := range s.Transitions {
		mentions = append(mentions, t.Do...)
	}
	return mentions
}

// decision splits `if` into its done or failed, and its facts.
func (t transitionEntry) decision() (outcomes, facts []word) {
	for _, w := range t.If {
		if _, isOutcome := outcomeWords[w.text]; isOutcome {
			outcomes = append(outcomes, w)
		} else {
			facts = append(facts, w)
		}
	}
	return outcomes, facts
}

// reason returns the decision in words.
func (t transitionEntry) reason() string {
	parts := factsOf(t.If)
	if t.After > 0 {
		parts = append(parts, fmt.Sprintf("after %v s", t.After))
	}
	if len(parts) == 0 {
		return "always"
	}
	return strings.Join(parts, " and ")
}

func (c *compiler) checkMachines() {
	for _, machine := range c.file.Machines {
		m := machine.value
		switch {
		case len(m.States) == 0:
			c.errs.Addf(machine.name.pos, "machine %s has no states", machine.name.text)
		case len(m.States) > maxStates:
			c.errs.Addf(m.States[maxStates].name.pos, "machine %s has more than the limit of %d states", machine.name.text, maxStates)
			continue
		case m.Start.given() && m.States.find(m.Start.text) == nil:
			c.unknown("state", m.Start, m.States.names())
		}
		targets := slices.Concat(m.States.names(), specialTargets)
		for _, state := range m.States {
			if err := checkName(state.name.text, specialTargets...); err != nil {
				c.errs.Addf(state.name.pos, "%w", err)
			}
			c.checkTasks(state.value.tasks())
			for _, t := range state.value.Transitions {
				c.checkTransition(state, t, targets)
			}
		}
	}
}

func (c *compiler) checkTransition(state named[stateEntry], t transitionEntry, targets []string) {
	outcomes, facts := t.decision()
	c.checkFacts(facts)
	for _, target := range []word{t.Then, t.Else} {
		if target.given() && !slices.Contains(targets, target.text) {
			c.unknown("state", target, targets)
		}
	}
	switch {
	case len(outcomes) > 1:
		c.errs.Addf(outcomes[1].pos, "an action ends as either done or failed; write a transition for each")
	case len(outcomes) > 0 && len(state.value.Do) == 0:
		c.errs.Addf(outcomes[0].pos, `state %s has no "do", so it is never %s`, state.name.text, outcomes[0].text)
	case !t.Then.given() && !t.Else.given() && len(t.Do) == 0:
		c.errs.Addf(t.Pos, `this transition leads nowhere; give it "then"`)
	}
}

func (c *compiler) buildMachines() {
	for _, machine := range c.file.Machines {
		name := machine.name.text
		def, err := fsm.New(fsm.Config[*Bot]{
			Name: name, Start: machine.value.Start.text, States: mapped(machine.value.States, c.buildState),
			Now: (*Bot).Now, OnChange: noteStateChange,
		})
		if err != nil {
			c.errs.Addf(machine.name.pos, "%w", err)
			continue
		}
		for _, state := range def.Unreachable() {
			c.errs.Addf(machine.value.States.find(state).name.pos,
				"state %s cannot be reached: no transition of machine %s that can fire leads to it%s", state, name, machine.value.States.hintAt(word{text: state}))
		}
		c.makers[name] = func(b *Bot) Task {
			made := def.NewMachine()
			b.decider.machines = append(b.decider.machines, live[*fsm.Machine[*Bot]]{name, made})
			return made
		}
	}
}

func (c *compiler) buildState(entry named[stateEntry]) fsm.State[*Bot] {
	s := entry.value
	return fsm.State[*Bot]{
		Name: entry.name.text, Enter: c.together(s.Enter), Do: c.together(s.Do), Exit: c.together(s.Exit),
		Transitions: mapped(s.Transitions, c.buildTransition),
	}
}

func (c *compiler) buildTransition(t transitionEntry) fsm.Transition[*Bot] {
	built := fsm.Transition[*Bot]{After: t.After, Then: t.Then.text, Else: t.Else.text, Do: c.together(t.Do), Reason: t.reason()}
	outcomes, words := t.decision()
	if len(outcomes) > 0 {
		built.On = outcomeWords[outcomes[0].text]
	}
	facts := mapped(factsOf(words), func(text string) goap.Fact {
		fact, _ := c.conditions.Fact(text)
		return fact
	})
	if len(facts) > 0 {
		built.If = func(b *Bot) bool { return b.decider.table.HoldsAll(b, facts) }
	}
	return built
}

func noteStateChange(b *Bot, change fsm.Change) {
	if change.To != "" { // whatever stops a machine has made its own note
		b.note(NoteState, change.To, change.Reason)
	}
}
