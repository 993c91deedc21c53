package goap_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/internal/plansearch"
	"github.com/squadmate/squadmate/internal/testkit/plantest"
)

var plainFacts = list("a, b, c, enemy, threat, medkit, loaded")

func randomFacts(r *rand.Rand, count int) (facts []string) {
	for _, i := range r.Perm(len(plainFacts))[:count] {
		facts = append(facts, []string{"", "not "}[r.IntN(2)]+plainFacts[i])
	}
	return facts
}

func randomConfig(r *rand.Rand) (c config) {
	for i := range 1 + r.IntN(4) {
		c.Goals = append(c.Goals, goap.Goal{Name: fmt.Sprint("g", i), Priority: float64(-i), When: randomFacts(r, r.IntN(2)), Want: randomFacts(r, 1+r.IntN(3))})
	}
	for i := range 3 + r.IntN(12) {
		a := act(fmt.Sprint("x", i), "", "", float64(1+r.IntN(3)))
		a.Needs, a.Gives, a.When = randomFacts(r, r.IntN(3)), randomFacts(r, 1+r.IntN(2)), randomFacts(r, r.IntN(3)/2)
		if r.IntN(4) == 0 {
			a.Extra = []goap.Requirement{{While: randomFacts(r, 1)[0], Needs: randomFacts(r, 1)}}
		}
		c.Actions = append(c.Actions, a)
	}
	return c
}

func stateOf(facts ...string) (s plansearch.State) {
	for _, fact := range facts {
		if name, negated := strings.CutPrefix(fact, "not "); negated {
			s.False |= 1 << slices.Index(plainFacts, name)
		} else {
			s.True |= 1 << slices.Index(plainFacts, name)
		}
	}
	return s
}

// afresh decides as a planner should, but remembers nothing and tries everything.
func afresh(c config, world uint64) (goal string, p plansearch.Problem, cost float64) {
	p.Start = world
	for i, a := range c.Actions {
		needs := a.Needs
		if len(a.Extra) > 0 && stateOf(a.Extra[0].While).HoldsIn(world) {
			needs = slices.Concat(needs, a.Extra[0].Needs)
		}
		if !stateOf(a.When...).HoldsIn(world) {
			p.Skip |= 1 << i
		}
		p.Operators = append(p.Operators, plansearch.Operator{Needs: stateOf(needs...), Gives: stateOf(a.Gives...), Cost: a.Cost})
	}
	for _, g := range c.Goals {
		p.Goal = stateOf(g.Want...)
		if cost, reachable := plantest.LeastCost(p); reachable && cost > 0 && stateOf(g.When...).HoldsIn(world) {
			return g.Name, p, cost
		}
	}
	return "", p, 0
}

func TestInAChangingWorldEveryDecisionIsTheBestOne(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		c := randomConfig(r)
		a := newAgent(t, c)
		var world uint64
		for range 40 {
			bit := r.IntN(len(plainFacts))
			world ^= 1 << bit
			a.facts[plainFacts[bit]] = world>>bit&1 != 0
			a.tick()

			report := a.planner.Report()
			goal, problem, cost := afresh(c, world)
			if report.Goal != goal {
				t.Fatalf("%+v in world %b: pursues %q, want %q", c, world, report.Goal, goal)
			}
			if goal == "" {
				continue
			}
			var plan []int
			for _, name := range report.Plan {
				plan = append(plan, slices.IndexFunc(c.Actions, func(a action) bool { return a.Name == name }))
			}
			if err := plantest.Check(problem, plan, cost); err != nil {
				t.Fatalf("%+v: %v", problem, err)
			}
			if last := a.calls[len(a.calls)-1]; last != report.Plan[0] {
				t.Fatalf("it runs %s, but its plan is %v", last, report.Plan)
			}
		}
	}
}

func TestTheStatedLimitsAreTheSearchs(t *testing.T) {
	if goap.MaxActions != plansearch.MaxActions || goap.MaxConditions != plansearch.MaxConditions || plansearch.DefaultMaxNodes != 8192 {
		t.Error("goap's constants, or the comment on Config.MaxNodes, are out of date")
	}
}
