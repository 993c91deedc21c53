// Package plantest holds what the planner's tests and benchmark have in common:
// a reader of problem files, a slow reference, and a check that a plan works.
package plantest

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/squadmate/squadmate/internal/plansearch"
)

// Read returns the problems in a file such as thirty-actions.json, and the
// least cost that it states for each.
func Read(path string) (problems []plansearch.Problem, costs []float64, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	var file struct {
		Actions []struct {
			Cost        float64
			Pre, Effect map[string]bool
		}
		Problems []struct {
			Start []string `json:"true_at_start"`
			Goal  map[string]bool
			Cost  float64 `json:"optimal_cost"`
		}
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	bits := map[string]uint64{}
	state := func(facts map[string]bool) (s plansearch.State) {
		for _, name := range slices.Sorted(maps.Keys(facts)) {
			if bits[name] == 0 {
				bits[name] = 1 << len(bits)
			}
			s = WithFact(s, bits[name], facts[name])
		}
		return s
	}
	var operators []plansearch.Operator
	for _, action := range file.Actions {
		operators = append(operators, plansearch.Operator{Needs: state(action.Pre), Gives: state(action.Effect), Cost: action.Cost})
	}
	for _, given := range file.Problems {
		p := plansearch.Problem{Goal: state(given.Goal), Operators: operators}
		for _, name := range given.Start {
			p.Start |= bits[name]
		}
		problems = append(problems, p)
		costs = append(costs, given.Cost)
	}
	if len(problems) == 0 {
		return nil, nil, fmt.Errorf("%s holds no problems", path)
	}
	return problems, costs, nil
}

// WithFact returns s with the condition of bit set to value.
func WithFact(s plansearch.State, bit uint64, value bool) plansearch.State {
	if value {
		return plansearch.State{True: s.True | bit, False: s.False &^ bit}
	}
	return plansearch.State{True: s.True &^ bit, False: s.False | bit}
}

// Check carries out a plan, which must reach the goal at exactly wantCost.
func Check(p plansearch.Problem, plan []int, wantCost float64) error {
	world := p.Start
	cost := 0.0
	for _, i := range plan {
		if p.Skip>>i&1 != 0 || !p.Operators[i].Needs.HoldsIn(world) {
			return fmt.Errorf("action %d of the plan %v is not possible", i, plan)
		}
		world = p.Operators[i].Gives.Apply(world)
		cost += p.Operators[i].Cost
	}
	switch {
	case !p.Goal.HoldsIn(world):
		return fmt.Errorf("the plan %v does not reach the goal", plan)
	case cost != wantCost:
		return fmt.Errorf("the plan %v costs %v, and the cheapest %v", plan, cost, wantCost)
	}
	return nil
}
