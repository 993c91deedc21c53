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
	last      *searchResult // nil until the first search
	reported  obstacle      // the one that the listener last heard of
	falseWhen uint16        // index into the goal's when, if Irrelevant
	status    GoalStatus
}

// searchResult is the result of a goal's search, and what that depended on.
type searchResult struct {
	world, setAside uint64
	plan            []uint8  // indexes of actions
	obstacle        obstacle // zero if there is a plan
	short           [4]uint8 // backs plan while it fits, to save an allocation
}

// decide picks a goal and returns the action to run for it and why. With none
// to run, status is what a planner without a fallback reports.
func (p *Planner[C]) decide(c C, now float64) (next int, reason string, status task.Status) {
	setAside := p.stillSetAside(now)
	chosen := none
	status, reason = task.Done, "there is no goal to pursue"
	for i := 0; i < len(p.goals) && chosen == none; i++ {
		state := &p.goals[i]
		state.status = p.consider(c, i, setAside)
		switch state.status {
		case Pursued:
			chosen = i
		case OutOfReach:
			if status != task.Failed {
				status, reason = task.Failed, p.def.goals[i].whyLeft[OutOfReach]
			}
			if state.reported != state.last.obstacle && p.def.onEvent != nil {
				state.reported = state.last.obstacle
				p.emit(c, NoPlan, p.def.goals[i].name, p.def.describe(state.reported))
			}
			continue
		}
		state.reported = obstacle{}
	}
	previous := p.goal
	p.goal = chosen
	if chosen == none {
		return none, reason, status
	}
	g := &p.def.goals[chosen]
	if chosen != previous {
		reason = g.whyChosen
		if previous != none && previous < chosen {
			reason = p.def.goals[previous].whyLeft[p.goals[previous].status]
		}
		p.emit(c, GoalChosen, g.name, reason)
	}
	return int(p.goals[chosen].last.plan[0]), g.whyActing, task.Running
}

func (p *Planner[C]) consider(c C, i int, setAside uint64) GoalStatus {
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
	setAside &= g.actions
	if last := state.last; last == nil || last.world != world || last.setAside != setAside {
		p.search(i, world, setAside)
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

func (p *Planner[C]) search(i int, world, setAside uint64) {
	g, last := &p.def.goals[i], p.goals[i].last
	if last == nil {
		last = new(searchResult)
		last.plan = last.short[:0]
		p.goals[i].last = last
	}
	last.world, last.setAside = world, setAside
	var buffer [MaxActions]plansearch.Operator
	operators, absent := p.def.operators(world, &buffer)
	problem := plansearch.Problem{
		Start: world, Goal: g.state, Operators: operators,
		Skip: absent | setAside | ^g.actions, MaxNodes: p.def.maxNodes,
	}
	p.searches++
	var steps [16]int
	result := plansearch.Search(problem, steps[:])
	if result.Outcome != plansearch.Found {
		last.plan = last.plan[:0]
		last.obstacle = findObstacle(&problem, result.Outcome, setAside)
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
		world = op.Gives.Apply(world)
		cost += op.Cost
	}
	return p.Goal.HoldsIn(world) && cost <= budget*(1+rounding)
}
