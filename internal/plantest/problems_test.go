package plantest

import (
	"testing"

	"github.com/squadmate/squadmate/brain/goap"
)

func TestAPlanThatIsDearShortOrImpossibleIsAnError(t *testing.T) {
	const armed, won = 1, 2
	p := goap.Problem{Goal: goap.State{True: won}, Operators: []goap.Operator{
		{Gives: goap.State{True: armed}, Cost: 1},
		{Needs: goap.State{True: armed}, Gives: goap.State{True: won}, Cost: 1},
		{Gives: goap.State{True: won}, Cost: 3},
	}}
	for name, plan := range map[string][]int{"best": {0, 1}, "dear": {2}, "short": {0, 0}, "impossible": {1, 0}} {
		if err := Check(p, plan, 2); (err == nil) != (name == "best") {
			t.Errorf("the %s plan gives %v", name, err)
		}
	}
}
