package fsm_test

import (
	"fmt"
	"log"

	"github.com/squadmate/squadmate/brain/fsm"
	"github.com/squadmate/squadmate/brain/task"
)

type guard struct {
	clock    float64
	distance int // to the intruder
}

func Example() {
	chase := func(*guard) task.Task[*guard] {
		return task.Func[*guard](func(g *guard) task.Status {
			if g.distance--; g.distance == 0 {
				return task.Done
			}
			return task.Running
		})
	}
	definition, err := fsm.New(fsm.Config[*guard]{
		States: []fsm.State[*guard]{
			{Name: "watch", Transitions: []fsm.Transition[*guard]{
				{If: func(g *guard) bool { return g.distance < 5 }, Then: "chase", Reason: "an intruder is near"},
			}},
			{Name: "chase", Do: chase, Transitions: []fsm.Transition[*guard]{
				{On: task.Done, Then: fsm.Finish, Reason: "caught"},
				{After: 10, Then: fsm.Fail, Reason: "out of breath"},
			}},
		},
		Now:      func(g *guard) float64 { return g.clock },
		OnChange: func(g *guard, c fsm.Change) { fmt.Printf("%v s: %s (%s)\n", g.clock, c.To, c.Reason) },
	})
	if err != nil {
		log.Fatal(err)
	}

	g, machine := &guard{distance: 3}, definition.NewMachine()
	machine.Start(g)
	for machine.Step(g) == task.Running {
		g.clock++
	}
	machine.Stop(g)
	// Output:
	// 0 s: watch (start)
	// 0 s: chase (an intruder is near)
	// 2 s: finish (caught)
}
