package goap

import (
	"math/bits"
	"slices"

	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/internal/plansearch"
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

// goalState is how a goal stood when it was last considered. It is small,
// since most goals are passed over every tick and never searched for.
type goalState struct {
	last      *answer  // nil until the first search
	told      obstacle // the one that the listener last heard of
	falseWhen uint16   // index into the goal's when, if Irrelevant
	status    GoalStatus
}

// answer is the result of a goal's search, and what that depended on.
type answer struct {
	world, resting uint64
	plan           []uint8  // indexes of actions
	obstacle       obstacle // zero if there is a plan
	short          [4]uint8 // the memory of most plans
}

// decide picks a goal and returns the action to run for it and why. With none
// to run, status is what a planner without a fallback reports.
func (p *Planner[C]) decide(c C, now float64) (next int, reason string, status task.Status) {
	resting := p.resting(now)
	chosen, status, reason := none, task.Done, "there is no goal to pursue"
	for i := 0; i < len(p.goals) && chosen == none; i++ {
		state := &p.goals[i]
		switch state.status = p.consider(c, i, resting); state.status {
		case Pursued:
			chosen = i
		case OutOfReach:
			if status != task.Failed {
				status, reason = task.Failed, p.def.goals[i].left[OutOfReach]
			}
			if state.told != state.last.obstacle && p.def.onEvent != nil {
				state.told = state.last.obstacle
				p.tell(c, NoPlan, p.def.goals[i].name, p.def.describe(state.told))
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
	return int(p.goals[chosen].last.plan[0]), g.serves, task.Running
}

func (p *Planner[C]) consider(c C, i int, resting uint64) GoalStatus {
	g, state := &p.def.goals[i], &p.goals[i]
	for j, f := range g.when {
		if !p.holds(c, f) {
			state.falseWhen = uint16(j)
			return Irrelevant
		}
	}
	if g.state.HoldsIn(p.read(c, g.state.Mask())) {
		return Met
	}
	world := p.read(c, g.reads)
	resting &= g.actions
	if last := state.last; last == nil || last.world != world || last.resting != resting {
		p.search(i, world, resting)
	}
	if state.last.obstacle != (obstacle{}) {
		return OutOfReach
	}
	return Pursued
}

// holds is Table.Holds, with the effects of actions finished in this Step.
func (p *Planner[C]) holds(c C, f Fact) bool {
	if p.assumed != (factSet{}) {
		if bit := slices.Index(p.def.bits, f.condition); bit >= 0 {
			return (p.read(c, 1<<bit) != 0) != f.negated
		}
	}
	return p.table.Holds(c, f)
}

// read returns those of the conditions in mask that are true.
func (p *Planner[C]) read(c C, mask uint64) (world uint64) {
	for m := mask &^ p.assumed.Mask(); m != 0; m &= m - 1 {
		if bit := bits.TrailingZeros64(m); p.table.value(c, p.def.bits[bit]) {
			world |= 1 << bit
		}
	}
	return world | p.assumed.True&mask
}

func (p *Planner[C]) search(i int, world, resting uint64) {
	g, last := &p.def.goals[i], p.goals[i].last
	if last == nil {
		last = new(answer)
		last.plan, p.goals[i].last = last.short[:0], last
	}
	last.world, last.resting = world, resting
	var buffer [MaxActions]plansearch.Operator
	operators, absent := p.def.operators(world, &buffer)
	problem := plansearch.Problem{
		Start: world, Goal: g.state, Operators: operators,
		Skip: absent | resting | ^g.actions, MaxNodes: p.def.maxNodes,
	}
	p.searches++
	var steps [16]int
	result := plansearch.Search(problem, steps[:])
	if result.Outcome != plansearch.Found {
		last.plan, last.obstacle = last.plan[:0], findObstacle(&problem, result.Outcome, resting)
		return
	}
	last.obstacle = obstacle{}
	// What is left of the old plan wins a tie, so that the agent does not swap
	// between equally good plans.
	for done := range last.plan {
		if rest := last.plan[done:]; i == p.goal && solves(rest, &problem, result.Cost) {
			last.plan = append(last.plan[:0], rest...)
			return
		}
	}
	last.plan = last.plan[:0]
	for _, step := range result.Plan {
		last.plan = append(last.plan, uint8(step))
	}
}

// solves reports whether plan reaches the goal of p for no more than budget.
func solves(plan []uint8, p *plansearch.Problem, budget float64) bool {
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
