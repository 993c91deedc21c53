package nav_test

import (
	"fmt"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/nav"
)

func yard() *grid.Map {
	m, err := grid.FromRows([]string{
		".......",
		".#####.",
		".#####.",
		".......",
	}, 1)
	if err != nil {
		panic(err)
	}
	return m
}

func ExampleGraph_Find() {
	g := nav.NewGraph(yard(), 0.4)
	query := nav.Query{From: grid.Vec{X: 0.5, Y: 1.5}, To: grid.Vec{X: 6.5, Y: 1.5}}
	fmt.Println("shortest:", g.Find(query))

	query.Caution = 4
	query.Danger = nav.DangerFunc(func(c grid.Cell) float64 {
		if c == (grid.Cell{X: 3, Y: 0}) {
			return 1
		}
		return 0
	})
	fmt.Println("safest:", g.Find(query))
	// Output:
	// shortest: {found [{0.5 1.5} {0.5 0.5} {6.5 0.5} {6.5 1.5}] 8}
	// safest: {found [{0.5 1.5} {0.5 3.5} {6.5 3.5} {6.5 1.5}] 10}
}

func ExampleSearch() {
	var search nav.Search
	search.Start(nav.NewGraph(yard(), 0.4), nav.Query{From: grid.Vec{X: 0.5, Y: 1.5}, To: grid.Vec{X: 6.5, Y: 1.5}})
	for search.Run(2) == nav.Partial {
		fmt.Println("more next tick")
	}
	fmt.Println(search.Path().Outcome, search.Path().Cost)
	// Output:
	// more next tick
	// found 8
}

// A body is steered through a server that applies each command three ticks late.
func ExampleNavigator() {
	const speed, tickRate, delay = 5.0, 20.0, 3
	tracker := nav.NewTracker(nav.NewGraph(yard(), 0.4), nav.Motion{Speed: speed, TickRate: tickRate})
	navigator := nav.NewNavigator(tracker, nav.Options{Seed: 1})
	goal := nav.Goal{Pos: grid.Vec{X: 6.5, Y: 1.5}}

	pos, ack := grid.Vec{X: 0.5, Y: 1.5}, int64(0)
	var sent []grid.Vec
	for tick := int64(1); ; tick++ {
		tracker.Observe(nav.Observation{Tick: tick, Ack: ack, Pos: pos})
		step := navigator.Go(goal)
		tracker.Sent(nav.Command{Move: step.Move})
		if step.Status != nav.Moving {
			fmt.Printf("%v at %.1f, with a delay of %v s\n", step.Status, pos, tracker.Delay())
			break
		}

		if sent = append(sent, step.Move); tick > delay { // the server's part
			pos, ack = pos.Add(sent[ack].Scale(speed/tickRate)), ack+1
		}
	}
	// Output: arrived at {6.5 1.5}, with a delay of 0.15 s
}
