package plansearch_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/internal/plansearch"
	"github.com/squadmate/squadmate/internal/testkit/plantest"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
)

func checkPlan(t *testing.T, p plansearch.Problem, result plansearch.Result, wantCost float64) {
	t.Helper()
	if err := plantest.Check(p, result.Plan, wantCost); err != nil || result.Outcome != plansearch.Found || result.Cost != wantCost {
		t.Fatalf("%+v: got %+v; want cost %v: %v", p, result, wantCost, err)
	}
}

func randomProblem(r *rand.Rand) plansearch.Problem {
	conditions := r.Perm(plansearch.MaxConditions)[:2+r.IntN(8)]
	state := func(facts int) (s plansearch.State) {
		for range facts {
			s = plantest.WithFact(s, 1<<conditions[r.IntN(len(conditions))], r.IntN(2) == 0)
		}
		return s
	}
	p := plansearch.Problem{Start: r.Uint64(), Goal: state(1 + r.IntN(5)), Skip: r.Uint64() & r.Uint64() & r.Uint64()}
	for range 1 + r.IntN(1+r.IntN(plansearch.MaxActions)) {
		p.Operators = append(p.Operators, plansearch.Operator{Needs: state(r.IntN(4)), Gives: state(1 + r.IntN(3)), Cost: float64(1+r.IntN(20)) / 4})
	}
	return p
}

func TestRandomProblemsAgreeWithExhaustiveSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	long, unreachable := 0, 0
	for range 15000 {
		p := randomProblem(r)
		p.MaxNodes = 1 << 20
		result := plansearch.Search(p, nil)
		if cost, reachable := plantest.LeastCost(p); reachable {
			checkPlan(t, p, result, cost)
		} else if unreachable++; result.Outcome != plansearch.Unreachable {
			t.Fatalf("%+v: got %+v for a goal out of reach", p, result)
		}
		if len(result.Plan) > 3 {
			long++
		}
		// So low a limit brings in the pruning of large searches at once.
		p.MaxNodes = 1 + r.IntN(30)
		if tight := plansearch.Search(p, nil); tight.Outcome != plansearch.OverLimit && (tight.Outcome != result.Outcome || tight.Cost != result.Cost) {
			t.Fatalf("%+v: got %+v, but %+v with no limit", p, tight, result)
		}
	}
	if long < 200 || unreachable < 200 {
		t.Errorf("the problems are too easy: %d long plans, %d out of reach", long, unreachable)
	}
}

// switches is a problem whose n independent steps can come in any order.
func switches(n int) plansearch.Problem {
	p := plansearch.Problem{Goal: plansearch.State{True: 1<<n - 1}}
	for i := range n {
		p.Operators = append(p.Operators, plansearch.Operator{Gives: plansearch.State{True: 1 << i}, Cost: 1})
	}
	return p
}

func TestSearchStopsAtItsNodeLimit(t *testing.T) {
	for limit, want := range map[int]int{0: plansearch.DefaultMaxNodes, 1: 1, 100: 100} {
		p := switches(40)
		p.MaxNodes = limit
		if got := plansearch.Search(p, nil); got.Outcome != plansearch.OverLimit || got.Nodes != want || len(got.Plan) > 0 {
			t.Errorf("limit %d: got %+v, want to be over it with %d nodes", limit, got, want)
		}
	}
	checkPlan(t, switches(12), plansearch.Search(switches(12), nil), 12)
}

func TestAGoalOfTwoFactsThatExcludeEachOtherIsCheapToRefuse(t *testing.T) {
	const here, there = 1 << 62, 1 << 63
	p := switches(40)
	p.Goal.True |= here | there
	p.Operators = append(p.Operators,
		plansearch.Operator{Gives: plansearch.State{True: here, False: there}, Cost: 1}, plansearch.Operator{Gives: plansearch.State{True: there, False: here}, Cost: 1})
	if got := plansearch.Search(p, nil); got.Outcome != plansearch.Unreachable || got.Nodes > 100 {
		t.Errorf("got %+v", got)
	}
	if got := plansearch.Search(plansearch.Problem{Goal: plansearch.State{True: here, False: here}}, nil); got.Outcome != plansearch.Unreachable {
		t.Errorf("for a contradiction, got %+v", got)
	}
}

func TestSearchRefusesTooManyOperators(t *testing.T) {
	p := switches(1)
	p.Operators = slices.Repeat(p.Operators, plansearch.MaxActions+1)
	if got := plansearch.Search(p, nil); got.Outcome != plansearch.OverLimit {
		t.Errorf("got %+v", got)
	}
}

func sharedProblems(t testing.TB) (problems []plansearch.Problem, costs []float64) {
	t.Helper()
	problems, costs, err := plantest.Read(sharedtest.Path(t, "data", "goap", "thirty-actions.json"))
	if err != nil {
		t.Fatal(err)
	}
	return problems, costs
}

func TestThirtyActionProblemsAtTheirStatedCost(t *testing.T) {
	problems, costs := sharedProblems(t)
	if len(problems) != 500 {
		t.Fatalf("got %d problems", len(problems))
	}
	for i, p := range problems {
		checkPlan(t, p, plansearch.Search(p, nil), costs[i])
	}
}

func BenchmarkThirtyActionProblems(b *testing.B) {
	problems, _ := sharedProblems(b)
	buffer := make([]int, 32)
	b.ReportAllocs()
	for b.Loop() {
		for _, p := range problems {
			plansearch.Search(p, buffer)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(problems)), "µs/plan")
}
