package brain

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/squadmate/squadmate/brain/internal/brainfile"
	"github.com/squadmate/squadmate/brain/internal/params"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
)

// Task is work that a bot does over one or more ticks.
type Task = task.Task[*Bot]

// Condition is a question that brain files can ask about a bot. Exactly one of
// Test and Measure is set. A decision asks it at most once a tick, and perhaps
// not at all, so it should change nothing.
type Condition struct {
	Name, Doc string
	// Test answers yes or no. A brain file can use it by its name.
	Test func(*Bot) bool
	// Measure gives a number. A brain file makes a condition of it by giving a
	// threshold under `conditions`. NaN is neither above nor below anything.
	Measure func(*Bot) float64
}

// Action is something that brain files can make a bot do.
type Action struct {
	Name, Doc string
	// New returns a fresh task; each bot has one for each place where its brain
	// uses the action. If the task is a pointer to a struct, its exported fields
	// with a yaml or help tag are the action's parameters and hold their
	// defaults. The tags min, above, max and oneof limit them. All bots share a
	// parameter that is a slice or a map, so never change its contents.
	New func() Task
}

// Scheme is a plug-in that a brain file lists under `schemes`, and that can be
// switched on and off while the bot runs. While it is off or not listed, its
// conditions are false and its actions unavailable.
type Scheme struct {
	Name, Doc  string
	Conditions []Condition
	Actions    []Action
	// New, if set, returns a pointer to a fresh struct: one bot's [Storage].
	// Its tagged fields are the scheme's settings, as with [Action.New].
	// It may be an [EventHandler], [OrderHandler], [DeathHandler] or
	// [TickHandler]. These are called in that order while the scheme is on,
	// before the bot decides; of two schemes, first the one registered first.
	New func() any
	// Plan, if set, is part of a brain file. Any file that lists the
	// scheme extends it, and its goals and actions belong to the scheme.
	Plan string
}

// Parts are things to add to a [Registry].
type Parts struct {
	Conditions []Condition
	Actions    []Action
	Schemes    []Scheme
}

// Registry holds the conditions, actions and schemes that brain files can name.
// Add must not run at the same time as any other method; the others may.
type Registry struct {
	conditions []owned[Condition]
	actions    []owned[Action]
	schemes    []registeredScheme
}

// owned is a part and the index of its scheme, or noScheme.
type owned[T any] struct {
	part   T
	scheme int
}

const noScheme = -1

type registeredScheme struct {
	Scheme
	storageType reflect.Type
	plan        *yamlfile.Node
}

// NewRegistry returns an empty registry.
func NewRegistry() *Registry { return &Registry{} }

// Add registers parts. If any is faulty or its name is taken, it adds none.
func (r *Registry) Add(parts Parts) error {
	// Clipped, so that appending never writes where a Definition still reads.
	next := Registry{slices.Clip(r.conditions), slices.Clip(r.actions), slices.Clip(r.schemes)}
	problems := next.addOwned(parts.Conditions, parts.Actions, noScheme)
	for _, s := range parts.Schemes {
		if err := next.addScheme(s); err != nil {
			problems = append(problems, fmt.Errorf("scheme %q: %w", s.Name, err))
		}
		problems = append(problems, next.addOwned(s.Conditions, s.Actions, len(next.schemes)-1)...)
	}
	if len(problems) == 0 {
		*r = next
	}
	return errors.Join(problems...)
}

var errNameTaken = errors.New("the name is already registered")

func (r *Registry) addOwned(conditions []Condition, actions []Action, scheme int) (problems []error) {
	for _, c := range conditions {
		if err := r.checkCondition(c); err != nil {
			problems = append(problems, fmt.Errorf("condition %q: %w", c.Name, err))
		}
		r.conditions = append(r.conditions, owned[Condition]{c, scheme})
	}
	for _, a := range actions {
		if err := r.checkAction(a); err != nil {
			problems = append(problems, fmt.Errorf("action %q: %w", a.Name, err))
		}
		r.actions = append(r.actions, owned[Action]{a, scheme})
	}
	return problems
}

func (r *Registry) checkCondition(c Condition) error {
	switch {
	case r.conditionIndex(c.Name) >= 0:
		return errNameTaken
	case (c.Test == nil) == (c.Measure == nil):
		return errors.New("it needs one evaluator: set either Test or Measure")
	}
	return brainfile.CheckName(c.Name, brainfile.ReservedConditions...)
}

func (r *Registry) checkAction(a Action) error {
	switch {
	case r.actionIndex(a.Name) >= 0:
		return errNameTaken
	case a.New == nil || a.New() == nil:
		return errors.New("it has no task: New must return one")
	}
	if err := params.CheckNames(a.New(), "use"); err != nil {
		return err
	}
	return brainfile.CheckName(a.Name)
}

func (r *Registry) addScheme(s Scheme) error {
	if r.schemeIndex(s.Name) >= 0 {
		return errNameTaken
	}
	if err := brainfile.CheckName(s.Name); err != nil {
		return err
	}
	added := registeredScheme{Scheme: s}
	if s.New != nil {
		storage := s.New()
		if !params.Struct(storage).IsValid() {
			return fmt.Errorf("its New must return a pointer to a struct, not %T", storage)
		}
		if err := params.CheckNames(storage, "on", "common", "requires"); err != nil {
			return err
		}
		added.storageType = reflect.TypeOf(storage)
		if i := slices.IndexFunc(r.schemes, func(o registeredScheme) bool { return o.storageType == added.storageType }); i >= 0 {
			return fmt.Errorf("scheme %q also stores a %T; storage is found by its type, so each needs its own", r.schemes[i].Name, storage)
		}
	}
	var err error
	added.plan, err = brainfile.ParsePlan(s.Name, s.Plan)
	r.schemes = append(r.schemes, added)
	return err
}

func (r *Registry) conditionIndex(name string) int {
	return slices.IndexFunc(r.conditions, func(c owned[Condition]) bool { return c.part.Name == name })
}

func (r *Registry) actionIndex(name string) int {
	return slices.IndexFunc(r.actions, func(a owned[Action]) bool { return a.part.Name == name })
}

func (r *Registry) schemeIndex(name string) int {
	return slices.IndexFunc(r.schemes, func(s registeredScheme) bool { return s.Name == name })
}

func (r *Registry) actionNames() []string {
	return mapped(r.actions, func(a owned[Action]) string { return a.part.Name })
}

func (r *Registry) schemeNames() []string {
	return mapped(r.schemes, func(s registeredScheme) string { return s.Name })
}

func mapped[T, U any](items []T, convert func(T) U) []U {
	var out []U
	for _, item := range items {
		out = append(out, convert(item))
	}
	return out
}
