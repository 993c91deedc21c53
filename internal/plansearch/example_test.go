package plansearch_test

import (
	"fmt"

	"github.com/squadmate/squadmate/internal/plansearch"
)

func ExampleSearch() {
	const loaded, suppressed = 1 << 0, 1 << 1
	names := []string{"reload", "suppress"}
	result := plansearch.Search(plansearch.Problem{
		Goal: plansearch.State{True: loaded | suppressed},
		Operators: []plansearch.Operator{
			{Gives: plansearch.State{True: loaded}, Cost: 1},
			{Needs: plansearch.State{True: loaded}, Gives: plansearch.State{True: suppressed, False: loaded}, Cost: 2},
		},
	}, nil)
	for _, step := range result.Plan {
		fmt.Println(names[step])
	}
	fmt.Println("cost", result.Cost)
	// Output:
	// reload
	// suppress
	// reload
	// cost 4
}
