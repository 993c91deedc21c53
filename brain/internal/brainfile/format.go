// Package brainfile is the format of brain files: their keys, and how a file is
// merged with those that it extends and with its schemes' plans. It does not
// check that the names in a file mean anything; package brain does.
package brainfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/internal/formula"
)

// version is the newest format of brain file that this build reads.
const version = 1

// File is a brain file with everything that it extends merged in.
type File struct {
	Pos        yamlfile.Pos `yaml:",pos"`
	Version    int
	About      string
	Extends    Word
	Pair       string `oneof:"off auto"`
	Orders     []Word
	Tuning     Tuning
	Phrases    map[string][]Word
	Schemes    Section[Scheme]
	Sets       Section[Set]
	Conditions Section[Condition]
	Actions    Section[Action]
	Start      []Word
	Planners   Section[Planner]
	Machines   Section[Machine]
}

// Scheme is an entry under `schemes`.
type Scheme struct {
	On       *bool
	Common   []Word
	Requires Section[[]Word]
	Settings *yamlfile.Node `yaml:",rest"`
}

// Set is an entry under `sets`. An empty list lets anything in.
type Set struct {
	Kind, Class, Item, Team []Word
	Within                  float64 `min:"0"` // metres; 0 is any distance
	Where, Score            *formula.Formula
}

// Condition is an entry under `conditions`.
type Condition struct {
	Use                 Word
	Test, Measure       *formula.Formula
	Below, Above, Until *float64
	Constant            *bool
	All, Any            []Word
}

// Action is an entry under `actions`.
type Action struct {
	Use        Word
	Parameters *yamlfile.Node `yaml:",rest"`
}

// Planner is an entry under `planners`.
type Planner struct {
	Goals    Section[Goal]
	Actions  Section[Step]
	Fallback []Word
}

// Goal is an entry under a planner's `goals`.
type Goal struct {
	Priority   float64
	When, Want []Word
	Scheme     Word
}

// Step is an entry under a planner's `actions`.
type Step struct {
	Do, Needs, Gives []Word
	Cost             float64 `above:"0" max:"1000000"`
	RetryAfter       float64 `min:"0"`
	Scheme           Word
}

// SetDefaults implements yamlfile.Defaulter.
func (s *Step) SetDefaults() { *s = Step{Cost: 1, RetryAfter: 1} }

// Machine is an entry under `machines`.
type Machine struct {
	Start  Word
	States Section[State]
}

// State is an entry under a machine's `states`.
type State struct {
	Enter, Do, Exit []Word
	Transitions     []Transition
}

// Transition is an item of a state's `transitions`.
type Transition struct {
	Pos        yamlfile.Pos `yaml:",pos"`
	If         []Word
	After      float64 `min:"0"`
	Then, Else Word
	Do         []Word
}

// HasThreshold reports whether the condition compares a measure with a number.
func (e Condition) HasThreshold() bool {
	return e.Below != nil || e.Above != nil || e.Until != nil
}

// Parts returns the other conditions that this one is made of.
func (e Condition) Parts() []Word {
	switch {
	case e.Constant != nil || e.Test != nil || e.HasThreshold():
		return nil
	case e.Use.Given():
		return []Word{e.Use}
	}
	return slices.Concat(e.All, e.Any)
}

// TasksOf returns a planner action's `do`, which defaults to its key.
func TasksOf(step Named[Step]) []Word {
	if len(step.Value.Do) == 0 {
		return []Word{step.Name}
	}
	return step.Value.Do
}

// Tasks returns every mention of a task in the state and its transitions.
func (s State) Tasks() []Word {
	mentions := slices.Concat(s.Enter, s.Do, s.Exit)
	for _, t := range s.Transitions {
		mentions = append(mentions, t.Do...)
	}
	return mentions
}

// Reason returns the transition's `if` and `after` in words.
func (t Transition) Reason() string {
	parts := Facts(t.If)
	if t.After > 0 {
		parts = append(parts, fmt.Sprintf("after %v s", t.After))
	}
	if len(parts) == 0 {
		return "always"
	}
	return strings.Join(parts, " and ")
}

// WholeBrain stands for `start` among the names of planners and machines.
const WholeBrain = "the brain"

// TasksIn returns every mention of a task in the planner or machine of that name.
func (f *File) TasksIn(name string) (mentions []Word) {
	if name == WholeBrain {
		return f.Start
	}
	if planner := f.Planners.Find(name); planner != nil {
		for _, step := range planner.Value.Actions {
			mentions = append(mentions, TasksOf(step)...)
		}
		return append(mentions, planner.Value.Fallback...)
	}
	if machine := f.Machines.Find(name); machine != nil {
		for _, state := range machine.Value.States {
			mentions = append(mentions, state.Value.Tasks()...)
		}
	}
	return mentions
}

// Nested returns those of tasks that are planners or machines.
func (f *File) Nested(tasks []Word) (names []string) {
	for _, name := range Texts(tasks) {
		if (f.Planners.Find(name) != nil || f.Machines.Find(name) != nil) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
