package goap_test

import (
	"fmt"
	"log"

	"github.com/squadmate/squadmate/brain/goap"
	"github.com/squadmate/squadmate/brain/task"
)

type cook struct{ clock, food, belly float64 }

// doing is an action that makes a change and goes on until the planner moves on.
func doing(change func(*cook)) func(*cook) task.Task[*cook] {
	return func(*cook) task.Task[*cook] {
		return task.Func[*cook](func(c *cook) task.Status {
			change(c)
			return task.Running
		})
	}
}

func Example() {
	conditions, err := goap.NewConditions(
		goap.Below("hungry", func(c *cook) float64 { return c.belly }, 1, 2),
		goap.Test("has_food", func(c *cook) bool { return c.food > 0 }),
	)
	if err != nil {
		log.Fatal(err)
	}
	definition, err := goap.New(goap.Config[*cook]{
		Conditions: conditions,
		Goals:      []goap.Goal{{Name: "be_fed", Want: []string{"not hungry"}}},
		Actions: []goap.Action[*cook]{
			{Name: "shop", Gives: []string{"has_food"}, New: doing(func(c *cook) { c.food += 3 })},
			{Name: "eat", Needs: []string{"has_food"}, Gives: []string{"not hungry"}, New: doing(func(c *cook) { c.food--; c.belly++ })},
		},
		Fallback: &goap.Action[*cook]{Name: "nap", New: doing(func(*cook) {})},
		Now:      func(c *cook) float64 { return c.clock },
		OnEvent:  func(c *cook, e goap.Event) { fmt.Printf("%v s: %s (%s)\n", c.clock, e.Name, e.Reason) },
	})
	if err != nil {
		log.Fatal(err)
	}

	c, table := &cook{}, conditions.NewTable()
	planner := definition.NewPlanner(table)
	for ; c.clock < 5; c.clock++ {
		table.Forget()
		planner.Step(c)
	}
	planner.Stop(c)
	// Output:
	// 0 s: be_fed (wants not hungry)
	// 0 s: shop (for be_fed)
	// 1 s: eat (for be_fed)
	// 3 s: nap (there is no goal to pursue)
}
