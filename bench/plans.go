package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"time"

	"github.com/squadmate/squadmate/internal/plansearch"
	"github.com/squadmate/squadmate/internal/testkit/plantest"
)

func plans(s settings) (section, error) {
	const target = 10
	problems, origin, err := loadProblems(s)
	if err != nil {
		return section{}, err
	}
	var forward forwardSearch
	var buffer []int
	for i, p := range problems {
		cost, found := forward.solve(p)
		if !found {
			return section{}, fmt.Errorf("problem %d: the forward search finds no plan", i+1)
		}
		if err := plantest.Check(p, plansearch.Search(p, nil).Plan, cost); err != nil {
			return section{}, fmt.Errorf("problem %d: %w", i+1, err)
		}
	}
	spent := timeJobs(s,
		each(problems, func(p plansearch.Problem) { buffer = plansearch.Search(p, buffer).Plan }),
		each(problems, func(p plansearch.Problem) { forward.solve(p) }),
	)
	count := time.Duration(len(problems))
	r := comparisonRow(fmt.Sprintf("A plan, mean of %d problems", count), spent[0]/count, "plain forward search", spent[1]/count)
	return section{
		rows: []row{r.withTarget(times(target), ratio(spent[1], spent[0]) >= target)},
		notes: []string{"Plans: " + origin + ". The forward search is uniform-cost, on machine words, and reuses its heap and hash table. " +
			"Each of our plans is carried out, and must reach the goal at the forward search's cost."},
	}, nil
}

func loadProblems(s settings) (problems []plansearch.Problem, origin string, err error) {
	if s.shared == "" {
		return generateProblems(seeded(5), s.workSize(500, 10)), "generated problems with 30 actions", nil
	}
	problems, _, err = plantest.Read(filepath.Join(s.shared, "data", "goap", "thirty-actions.json"))
	return problems, "the problems of thirty-actions.json", err
}

// generateProblems returns problems on one random set of actions. Each has a
// plan, and needs one.
func generateProblems(random *rand.Rand, count int) (problems []plansearch.Problem) {
	const actions, conditions = 30, 16
	state := func(facts int) (s plansearch.State) {
		for range facts {
			s = plantest.WithFact(s, 1<<random.IntN(conditions), random.IntN(4) > 0)
		}
		return s
	}
	operators := make([]plansearch.Operator, actions)
	for i := range operators {
		operators[i] = plansearch.Operator{Needs: state(1 + random.IntN(2)), Gives: state(1 + random.IntN(2)), Cost: float64(1 + random.IntN(4))}
	}
	var forward forwardSearch
	for len(problems) < count {
		p := plansearch.Problem{Start: random.Uint64N(1<<conditions) & random.Uint64(), Goal: state(3), Operators: operators}
		if cost, found := forward.solve(p); found && cost > 0 {
			problems = append(problems, p)
		}
	}
	return problems
}
