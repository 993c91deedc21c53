package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/squadmate/squadmate/brain/goap"
)

func init() { register(group{name: "plans", order: 40, measure: plans}) }

func plans(s settings) (section, error) {
	const target = 10
	problems, origin, err := loadProblems(s)
	if err != nil {
		return section{}, err
	}
	var forward forwardSearch
	var buffer []int
	for i, p := range problems {
		if err := checkPlan(p, goap.Search(p, nil), &forward); err != nil {
			return section{}, fmt.Errorf("problem %d: %w", i+1, err)
		}
	}
	spent, count := race(s,
		each(problems, func(p goap.Problem) { buffer = goap.Search(p, buffer).Plan }),
		each(problems, func(p goap.Problem) { forward.solve(p) }),
	), time.Duration(len(problems))
	r := against(fmt.Sprintf("A plan, mean of %d problems", count), spent[0]/count, "plain forward search", spent[1]/count)
	return section{
		rows: []row{r.wanting(times(target), ratio(spent[1], spent[0]) >= target)},
		notes: []string{"Plans: " + origin + ". The forward search is uniform-cost, on machine words, and reuses its heap and hash table. " +
			"Each of our plans is carried out, and must reach the goal at the forward search's cost."},
	}, nil
}

func checkPlan(p goap.Problem, result goap.Result, forward *forwardSearch) error {
	world, cost := p.Start, 0.0
	for _, i := range result.Plan {
		if !p.Operators[i].Needs.HoldsIn(world) {
			return fmt.Errorf("action %d of the plan %v is not possible", i, result.Plan)
		}
		world, cost = p.Operators[i].Gives.Apply(world), cost+p.Operators[i].Cost
	}
	want, reachable := forward.solve(p)
	if p.Goal.HoldsIn(world) != reachable || cost != want {
		return fmt.Errorf("the plan %v costs %v (goal reached: %v), and the forward search's %v (%v)",
			result.Plan, cost, p.Goal.HoldsIn(world), want, reachable)
	}
	return nil
}

func loadProblems(s settings) (problems []goap.Problem, origin string, err error) {
	if s.shared == "" {
		return generateProblems(seeded(5), s.unlessBrief(500, 10)), "generated problems with 30 actions", nil
	}
	problems, err = readProblems(filepath.Join(s.shared, "data", "goap", "thirty-actions.json"))
	return problems, "the problems of thirty-actions.json", err
}

func readProblems(path string) (problems []goap.Problem, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Actions []struct {
			Cost        float64
			Pre, Effect map[string]bool
		}
		Problems []struct {
			Start []string `json:"true_at_start"`
			Goal  map[string]bool
		}
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	bits := map[string]uint64{}
	state := func(facts map[string]bool) (s goap.State) {
		for _, name := range slices.Sorted(maps.Keys(facts)) {
			if bits[name] == 0 {
				bits[name] = 1 << len(bits)
			}
			s = withFact(s, bits[name], facts[name])
		}
		return s
	}
	var operators []goap.Operator
	for _, action := range file.Actions {
		operators = append(operators, goap.Operator{Needs: state(action.Pre), Gives: state(action.Effect), Cost: action.Cost})
	}
	for _, given := range file.Problems {
		p := goap.Problem{Goal: state(given.Goal), Operators: operators}
		for _, name := range given.Start {
			p.Start |= bits[name]
		}
		problems = append(problems, p)
	}
	if len(problems) == 0 {
		return nil, fmt.Errorf("%s holds no problems", path)
	}
	return problems, nil
}

func withFact(s goap.State, bit uint64, value bool) goap.State {
	if value {
		return goap.State{True: s.True | bit, False: s.False &^ bit}
	}
	return goap.State{True: s.True &^ bit, False: s.False | bit}
}

// generateProblems returns problems on one random set of actions. Each has a
// plan, and needs one.
func generateProblems(random *rand.Rand, count int) (problems []goap.Problem) {
	const actions, conditions = 30, 16
	state := func(facts int) (s goap.State) {
		for range facts {
			s = withFact(s, 1<<random.IntN(conditions), random.IntN(4) > 0)
		}
		return s
	}
	operators := make([]goap.Operator, actions)
	for i := range operators {
		operators[i] = goap.Operator{Needs: state(1 + random.IntN(2)), Gives: state(1 + random.IntN(2)), Cost: float64(1 + random.IntN(4))}
	}
	var forward forwardSearch
	for len(problems) < count {
		p := goap.Problem{Start: random.Uint64N(1<<conditions) & random.Uint64(), Goal: state(3), Operators: operators}
		if cost, _ := forward.solve(p); cost > 0 {
			problems = append(problems, p)
		}
	}
	return problems
}
