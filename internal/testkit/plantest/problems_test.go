package plantest

import (
	"testing"

	"github.com/squadmate/squadmate/internal/plansearch"
)

func TestAPlanThatIsDearShortOrImpossibleIsAnError(t *testing.T) {
	const armed, won = 1, 2
	p := plansearch.Problem{Goal: plansearch.State{True: won}, Operators: []plansearch.Operator{
		{Gives: plansearch.State{True: armed}, Cost: 1},
		{Needs: plansearch.State{True: armed}, Gives: plansearch.State{True: won}, Cost: 1},
		{Gives: plansearch.State{True: won}, Cost: 3},
	}}
	for name, plan := range map[string][]int{"best": {0, 1}, "dear": {2}, "short": {0, 0}, "impossible": {1, 0}} {
		if err := Check(p, plan, 2); (err == nil) != (name == "best") {
			t.Errorf("the %s plan gives %v", name, err)
		}
	}
}
