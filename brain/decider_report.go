package brain

import (
	"slices"

	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/brain/internal/brainfile"
	"github.com/squadmate/squadmate/protocol"
)

// Decisions is how a bot's brain stood after its last tick. Its names are those
// of the nodes in [Definition.Diagrams].
type Decisions struct {
	Planners   []PlannerState   // the running ones and those under `start`, outer ones first
	Machines   []MachineState   // the running ones, outer ones first
	Conditions []ConditionValue // the file's own, then the registered ones
	Schemes    []string         // those that are on
	Ability    AbilityUse       // the last one used, in any tick; zero if there is none

	Assignment protocol.Assignment // see [Bot.Assignment]
}

// PlannerState is a planner's goals and plan.
type PlannerState struct {
	Name string
	goap.Report
}

// MachineState is the state that a machine is in.
type MachineState struct{ Name, State string }

// ConditionValue is a condition's answer. A condition that no decision needed
// in the last tick was not Asked, and has none.
type ConditionValue struct {
	Name         string
	Asked, Holds bool
}

// Decisions returns a copy of what the bot has decided, and why. It asks no
// condition, so it never changes what the bot does. Call it between ticks, or
// from an action.
func (b *Bot) Decisions() Decisions {
	d := b.decider
	out := Decisions{Ability: b.acts.lastUse, Assignment: b.assignment}
	for _, planner := range d.planners {
		if report := planner.task.Report(); report.Action != "" || slices.Contains(brainfile.Texts(d.def.file.Start), planner.name) {
			out.Planners = append(out.Planners, PlannerState{planner.name, report})
		}
	}
	for _, machine := range d.machines {
		if state := machine.task.State(); state != "" {
			out.Machines = append(out.Machines, MachineState{machine.name, state})
		}
	}
	for _, name := range d.def.conditionNames {
		fact, _ := d.def.conditions.Fact(name)
		holds, asked := d.table.Peek(fact)
		out.Conditions = append(out.Conditions, ConditionValue{Name: name, Asked: asked, Holds: holds})
	}
	out.Schemes = slices.DeleteFunc(d.def.registry.schemeNames(), func(name string) bool {
		return !d.schemeOn[d.def.registry.schemeIndex(name)]
	})
	return out
}
