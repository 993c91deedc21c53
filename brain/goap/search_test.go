package goap_test

import (
	"container/heap"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/internal/plantest"
	"github.com/squadmate/squadmate/internal/sharedtest"
)

type reached struct {
	world uint64
	cost  float64
}

type cheapestFirst []reached

func (q cheapestFirst) Len() int           { return len(q) }
func (q cheapestFirst) Less(i, j int) bool { return q[i].cost < q[j].cost }
func (q cheapestFirst) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *cheapestFirst) Push(r any)        { *q = append(*q, r.(reached)) }
func (q *cheapestFirst) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// forwardCost is the reference: it tries every reachable world, cheapest first.
func forwardCost(p goap.Problem) (float64, bool) {
	best := map[uint64]float64{p.Start: 0}
	for queue := (cheapestFirst{{p.Start, 0}}); len(queue) > 0; {
		at := heap.Pop(&queue).(reached)
		if at.cost > best[at.world] {
			continue
		}
		if p.Goal.HoldsIn(at.world) {
			return at.cost, true
		}
		for i, op := range p.Operators {
			if p.Skip>>i&1 != 0 || !op.Needs.HoldsIn(at.world) {
				continue
			}
			next := reached{op.Gives.Apply(at.world), at.cost + op.Cost}
			if cost, seen := best[next.world]; !seen || next.cost < cost {
				best[next.world] = next.cost
				heap.Push(&queue, next)
			}
		}
	}
	return 0, false
}

func checkPlan(t *testing.T, p goap.Problem, result goap.Result, wantCost float64) {
	t.Helper()
	if err := plantest.Check(p, result.Plan, wantCost); err != nil || result.Outcome != goap.Found || result.Cost != wantCost {
		t.Fatalf("%+v: got %+v; want cost %v: %v", p, result, wantCost, err)
	}
}

func randomProblem(r *rand.Rand) goap.Problem {
	conditions := r.Perm(goap.MaxConditions)[:2+r.IntN(8)]
	state := func(facts int) (s goap.State) {
		for range facts {
			s = plantest.WithFact(s, 1<<conditions[r.IntN(len(conditions))], r.IntN(2) == 0)
		}
		return s
	}
	p := goap.Problem{Start: r.Uint64(), Goal: state(1 + r.IntN(5)), Skip: r.Uint64() & r.Uint64() & r.Uint64()}
	for range 1 + r.IntN(1+r.IntN(goap.MaxActions)) {
		p.Operators = append(p.Operators, goap.Operator{Needs: state(r.IntN(4)), Gives: state(1 + r.IntN(3)), Cost: float64(1+r.IntN(20)) / 4})
	}
	return p
}

func TestRandomProblemsAgreeWithExhaustiveSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	long, unreachable := 0, 0
	for range 15000 {
		p := randomProblem(r)
		p.MaxNodes = 1 << 20
		result := goap.Search(p, nil)
		if cost, reachable := forwardCost(p); reachable {
			checkPlan(t, p, result, cost)
		} else if unreachable++; result.Outcome != goap.Unreachable {
			t.Fatalf("%+v: got %+v for a goal out of reach", p, result)
		}
		if len(result.Plan) > 3 {
			long++
		}
		// So low a limit brings in the pruning of large searches at once.
		p.MaxNodes = 1 + r.IntN(30)
		if tight := goap.Search(p, nil); tight.Outcome != goap.OverLimit && (tight.Outcome != result.Outcome || tight.Cost != result.Cost) {
			t.Fatalf("%+v: got %+v, but %+v with no limit", p, tight, result)
		}
	}
	if long < 200 || unreachable < 200 {
		t.Errorf("the problems are too easy: %d long plans, %d out of reach", long, unreachable)
	}
}

// switches is a problem whose n independent steps can come in any order.
func switches(n int) goap.Problem {
	p := goap.Problem{Goal: goap.State{True: 1<<n - 1}}
	for i := range n {
		p.Operators = append(p.Operators, goap.Operator{Gives: goap.State{True: 1 << i}, Cost: 1})
	}
	return p
}

func TestSearchStopsAtItsNodeLimit(t *testing.T) {
	for limit, want := range map[int]int{0: goap.DefaultMaxNodes, 1: 1, 100: 100} {
		p := switches(40)
		p.MaxNodes = limit
		if got := goap.Search(p, nil); got.Outcome != goap.OverLimit || got.Nodes != want || len(got.Plan) > 0 {
			t.Errorf("limit %d: got %+v, want to be over it with %d nodes", limit, got, want)
		}
	}
	checkPlan(t, switches(12), goap.Search(switches(12), nil), 12)
}

func TestAGoalOfTwoFactsThatExcludeEachOtherIsCheapToRefuse(t *testing.T) {
	const here, there = 1 << 62, 1 << 63
	p := switches(40)
	p.Goal.True |= here | there
	p.Operators = append(p.Operators,
		goap.Operator{Gives: goap.State{True: here, False: there}, Cost: 1}, goap.Operator{Gives: goap.State{True: there, False: here}, Cost: 1})
	if got := goap.Search(p, nil); got.Outcome != goap.Unreachable || got.Nodes > 100 {
		t.Errorf("got %+v", got)
	}
	if got := goap.Search(goap.Problem{Goal: goap.State{True: here, False: here}}, nil); got.Outcome != goap.Unreachable {
		t.Errorf("for a contradiction, got %+v", got)
	}
}

func TestSearchRefusesTooManyOperators(t *testing.T) {
	p := switches(1)
	p.Operators = slices.Repeat(p.Operators, goap.MaxActions+1)
	if got := goap.Search(p, nil); got.Outcome != goap.OverLimit {
		t.Errorf("got %+v", got)
	}
}

func sharedProblems(t testing.TB) (problems []goap.Problem, costs []float64) {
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
		checkPlan(t, p, goap.Search(p, nil), costs[i])
	}
}

func BenchmarkThirtyActionProblems(b *testing.B) {
	problems, _ := sharedProblems(b)
	buffer := make([]int, 32)
	b.ReportAllocs()
	for b.Loop() {
		for _, p := range problems {
			goap.Search(p, buffer)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(problems)), "µs/plan")
}
