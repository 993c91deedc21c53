package goap

import (
	"math/bits"
	"slices"

	"github.com/squadmate/squadmate/brain/task"
)

// GoalStatus says how a goal stood at the last decision.
type GoalStatus uint8

// The statuses of a goal.
const (
	Waiting    GoalStatus = iota // not looked at: a more important goal is pursued
	Irrelevant                   // one of its When facts is false
	Met                          // its Want holds already
	OutOfReach                   // there is no plan for it
	Pursued
	goalStatuses
)

// String returns the status in words.
func (s GoalStatus) String() string {
	return [goalStatuses + 1]string{"waiting", "irrelevant", "met", "out of reach", "pursued", "unknown"}[min(s, goalStatuses)]
}

// goalState remembers a goal's last search, and what that search depended on.
type goalState struct {
	world, resting uint64
	plan           []int
	obstacle       obstacle // zero if there is a plan
	told           obstacle // the one that the listener last heard of
	falseWhen      int32    // index into the goal's when, if Irrelevant
	searched       bool
	status         GoalStatus
}

// decide picks a goal and returns the action to run for it and why. With none
// to run, status is what a planner without a fallback reports.
func (p *Planner[C]) decide(c C, now float64) (next int, reason string, status task.Status) {
	resting := p.resting(now)
	chosen, status, reason := none, task.Done, "there is no goal to pursue"
	for i := range p.goals {
		state := &p.goals[i]
		if chosen != none {
			state.status = Waiting
			continue
		}
		switch state.status = p.consider(c, i, resting); state.status {
		case Pursued:
			chosen = i
		case OutOfReach:
			if status != task.Failed {
				status, reason = task.Failed, p.def.goals[i].left[OutOfReach]
			}
			if state.told != state.obstacle && p.def.onEvent != nil {
				state.told = state.obstacle
				p.tell(c, NoPlan, p.def.goals[i].name, p.def.describe(state.obstacle))
			}
			continue
		}
		state.told = obstacle{}
	}
	previous := p.goal
	p.goal = chosen
	if chosen == none {
		return none, reason, status
	}
	g := &p.def.goals[chosen]
	if chosen != previous {
		reason = g.chosen
		if previous != none && previous < chosen {
			reason = p.def.goals[previous].left[p.goals[previous].status]
		}
		p.tell(c, GoalChosen, g.name, reason)
	}
	return p.goals[chosen].plan[0], g.serves, task.Running
}

func (p *Planner[C]) consider(c C, i int, resting uint64) GoalStatus {
	g, state := &p.def.goals[i], &p.goals[i]
	for j, f := range g.when {
		if !p.holds(c, f) {
			state.falseWhen = int32(j)
			return Irrelevant
		}
	}
	if g.state.HoldsIn(p.read(c, g.state.mask())) {
		return Met
	}
	world := p.read(c, g.reads)
	resting &= g.actions
	if !state.searched || state.world != world || state.resting != resting {
		state.searched, state.world, state.resting = true, world, resting
		p.search(i)
	}
	if state.obstacle != (obstacle{}) {
		return OutOfReach
	}
	return Pursued
}

// holds is Table.Holds, with the effects of actions finished in this Step.
func (p *Planner[C]) holds(c C, f Fact) bool {
	if p.assumed != (State{}) {
		if bit := slices.Index(p.def.bits, f.condition); bit >= 0 {
			return (p.read(c, 1<<bit) != 0) != f.negated
		}
	}
	return p.table.Holds(c, f)
}

// read returns those of the conditions in mask that are true.
func (p *Planner[C]) read(c C, mask uint64) (world uint64) {
	for m := mask &^ p.assumed.mask(); m != 0; m &= m - 1 {
		if bit := bits.TrailingZeros64(m); p.table.value(c, p.def.bits[bit]) {
			world |= 1 << bit
		}
	}
	return world | p.assumed.True&mask
}

func (p *Planner[C]) search(i int) {
	g, state := &p.def.goals[i], &p.goals[i]
	var buffer [MaxActions]Operator
	operators, absent := p.def.operators(state.world, &buffer)
	problem := Problem{
		Start: state.world, Goal: g.state, Operators: operators,
		Skip: absent | state.resting | ^g.actions, MaxNodes: p.def.maxNodes,
	}
	p.searches++
	var steps [16]int
	result := Search(problem, steps[:])
	if result.Outcome != Found {
		state.plan, state.obstacle = state.plan[:0], findObstacle(&problem, result.Outcome, state.resting)
		return
	}
	state.obstacle = obstacle{}
	// What is left of the old plan wins a tie, so that the agent does not swap
	// between equally good plans.
	for done := range state.plan {
		if rest := state.plan[done:]; i == p.goal && problem.solvedBy(rest, result.Cost) {
			state.plan = append(state.plan[:0], rest...)
			return
		}
	}
	state.plan = append(state.plan[:0], result.Plan...)
}

// solvedBy reports whether plan reaches the goal for no more than budget.
func (p *Problem) solvedBy(plan []int, budget float64) bool {
	const rounding = 1e-9
	world, cost := p.Start, 0.0
	for _, i := range plan {
		op := &p.Operators[i]
		if p.Skip>>i&1 != 0 || !op.Needs.HoldsIn(world) {
			return false
		}
		world, cost = op.Gives.Apply(world), cost+op.Cost
	}
	return p.Goal.HoldsIn(world) && cost <= budget*(1+rounding)
}
