package goap

import (
	"math"
	"math/bits"

	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/internal/prefetch"
)

const (
	none = -1
	// maxRounds bounds how many actions one Step may run.
	maxRounds = 8
	// maxFutileRuns is how many ticks in a row an action may be done at once,
	// and yet be needed again, before that counts as a failure. Each such tick
	// restarts whatever runs after it, which therefore gets nowhere.
	maxFutileRuns = 4
)

// EventKind says what an [Event] is about.
type EventKind uint8

// The kinds of event.
const (
	GoalChosen    EventKind = iota // Name is the goal
	ActionStarted                  // Name is the action or the fallback
	ActionFailed                   // Name is the action, which is now set aside
	NoPlan                         // Name is the goal; Reason names the unmet condition
)

// Event is a decision and its reason.
type Event struct {
	Kind                  EventKind
	Planner, Name, Reason string
}

// Planner is one agent's running planner. It is not safe for concurrent use,
// and its actions and listener must not call its Start, Step, Stop or Reset.
//
// Each Step pursues the most important goal that is relevant, not yet met and
// within reach, by the cheapest plan. It searches only when a condition that
// matters to that goal has changed, or an action has failed or may be retried.
// An action that is still the first of the new plan runs on undisturbed.
//
// When an action ends, the next runs in the same Step. Conditions are not asked
// twice, so for the rest of that Step a finished action is taken to have had
// its effects. An action that is meant to go on should stay Running.
type Planner[C any] struct {
	def      *Definition[C]
	table    *Table[C]
	goals    []goalState
	actions  []actionState[C]
	goal     int          // being pursued, or none
	action   int          // last started, or none
	slot     task.Slot[C] // holds the task of action
	failed   uint64       // a bit for each action that is set aside
	assumed  factSet      // the effects of actions that have finished in this Step
	steps    uint32
	searches uint32
}

type actionState[C any] struct {
	task       task.Task[C] // nil until its first run
	failedAt   float64
	futileRuns uint32
	futileStep uint32 // the Step of the last futile run
}

// NewPlanner returns a planner for the agent that owns table, which must come
// from the definition's own Conditions.
func (d *Definition[C]) NewPlanner(table *Table[C]) *Planner[C] {
	if table.conditions != d.conditions {
		panic("goap: the table belongs to other conditions than the planner")
	}
	return &Planner[C]{
		def: d, table: table, goal: none, action: none,
		goals: make([]goalState, len(d.goals)), actions: make([]actionState[C], len(d.actions)),
	}
}

// Start does nothing: the first Step makes the first decision.
func (p *Planner[C]) Start(C) {}

// Step decides and acts. With nothing to pursue it runs the fallback; without
// one it is Done, or Failed if a relevant goal is out of reach.
func (p *Planner[C]) Step(c C) task.Status {
	prefetch.Slice(p.goals)
	p.table.Track(c)
	p.steps++
	p.assumed = factSet{}
	now := p.def.now(c)
	var finished uint64 // actions that began and ended within this Step
	for range maxRounds {
		next, reason, status := p.decide(c, now)
		if next == none {
			return p.fallBack(c, reason, status)
		}
		if finished>>next&1 != 0 {
			break
		}
		fresh := !p.isRunning(next)
		switch p.run(c, next, reason) {
		case task.Running:
			return task.Running
		case task.Failed:
			p.fail(c, next, now, "it failed")
		case task.Done:
			if fresh {
				finished |= 1 << next
			}
			p.finish(c, next, now, fresh)
		}
	}
	return task.Running
}

// Stop stops the running action. Failed actions stay set aside.
func (p *Planner[C]) Stop(c C) {
	p.stopAction(c)
	p.goal = none
}

// Reset lets failed actions be tried again at once, as after a change that no
// condition shows.
func (p *Planner[C]) Reset() {
	p.failed = 0
	for i := range p.actions {
		p.actions[i].futileRuns = 0
	}
}

func (p *Planner[C]) isRunning(action int) bool { return p.action == action && p.slot.Started() }

func (p *Planner[C]) stopAction(c C) {
	p.slot.Stop(c)
	p.action = none
}

func (p *Planner[C]) run(c C, i int, reason string) task.Status {
	if p.action != i {
		p.stopAction(c)
		p.action = i
		p.emit(c, ActionStarted, p.def.actions[i].name, reason)
		a := &p.actions[i]
		if a.task == nil {
			a.task = p.def.actions[i].newTask(c)
		}
		p.slot.Task = a.task
	}
	return p.slot.Step(c)
}

func (p *Planner[C]) fallBack(c C, reason string, status task.Status) task.Status {
	fallback := p.def.plannable
	if fallback == len(p.actions) {
		p.stopAction(c)
		return status
	}
	fresh := !p.isRunning(fallback)
	if p.run(c, fallback, reason) != task.Running && !fresh {
		p.run(c, fallback, reason)
	}
	return task.Running
}

func (p *Planner[C]) finish(c C, i int, now float64, fresh bool) {
	a, gives := &p.actions[i], p.def.actions[i].Gives
	gives = gives.Without(factSet{True: p.def.constants, False: p.def.constants})
	if fresh && gives != (factSet{}) {
		if a.futileStep != p.steps-1 {
			a.futileRuns = 0
		}
		a.futileStep = p.steps
		a.futileRuns++
		if a.futileRuns >= maxFutileRuns && p.def.actions[i].retryAfter > 0 {
			p.fail(c, i, now, "it keeps finishing without its effects")
			return
		}
	}
	p.assumed = p.assumed.Without(gives.Opposite()).Union(gives)
}

func (p *Planner[C]) fail(c C, i int, now float64, reason string) {
	p.failed |= 1 << i
	p.actions[i].failedAt = now
	p.action = none
	p.emit(c, ActionFailed, p.def.actions[i].name, reason)
}

// stillSetAside returns a bit for each action that is still set aside.
func (p *Planner[C]) stillSetAside(now float64) uint64 {
	for m := p.failed; m != 0; m &= m - 1 {
		i := bits.TrailingZeros64(m)
		elapsed := now - p.actions[i].failedAt
		// A clock that has gone back belongs to a new world.
		if !(elapsed >= 0 && elapsed < max(p.def.actions[i].retryAfter, math.SmallestNonzeroFloat64)) {
			p.failed &^= 1 << i
		}
	}
	return p.failed
}

func (p *Planner[C]) emit(c C, kind EventKind, name, reason string) {
	if p.def.onEvent != nil {
		p.def.onEvent(c, Event{Kind: kind, Planner: p.def.name, Name: name, Reason: reason})
	}
}
