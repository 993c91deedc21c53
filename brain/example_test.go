package brain_test

import (
	"fmt"
	"log"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// A condition and an action in Go, joined by a brain file. No connection is
// needed: a mind answers whatever batches it is given.
func Example() {
	home := grid.Vec{X: 0.5, Y: 0.5}
	registry := brain.NewRegistry()
	err := registry.Add(brain.Parts{
		Conditions: []brain.Condition{{
			Name: "at_home", Doc: "The bot is within a metre of home.",
			Test: func(b *brain.Bot) bool { return b.Pos().Dist(home) < 1 },
		}},
		Actions: []brain.Action{{
			Name: "go_home", Doc: "Walks home.",
			New: func() brain.Task {
				return task.Func[*brain.Bot](func(b *brain.Bot) task.Status {
					b.GoTo(brain.Trip{To: home})
					return task.Running
				})
			},
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	homebody, err := registry.Parse("homebody.yaml", []byte(`
version: 1
planners:
  main:
    goals:
      rest: {want: at_home}
    actions:
      go_home: {gives: at_home}
`))
	if err != nil {
		log.Fatal(err)
	}

	mind := brain.NewMind(homebody, brain.MindOptions{OnNote: func(n brain.Note) { fmt.Println(n.Kind, n.Subject) }})
	command := mind.Think(&protocol.Batch{
		Welcome:    &protocol.Welcome{ID: 1, TickRate: 20, Rules: protocol.DefaultRules(), Map: protocol.WorldMap{Width: 10, Height: 1}},
		Perception: protocol.Perception{Tick: 1, Self: protocol.Self{Entity: protocol.Entity{ID: 1, Pos: grid.Vec{X: 8.5, Y: 0.5}}}},
	})
	fmt.Printf("move %.0f\n", command.Move.X)
	// Output:
	// goal rest
	// action go_home
	// move -1
}
