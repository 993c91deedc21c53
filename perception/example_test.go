package perception_test

import (
	"fmt"
	"log"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// The server always says where the enemy is. The bot knows only where it last saw it.
func Example() {
	terrain, err := grid.FromRows([]string{
		".......",
		"..###..",
		".......",
	}, 1)
	if err != nil {
		log.Fatal(err)
	}
	welcome := &protocol.Welcome{ID: 1, TickRate: 1, Rules: protocol.DefaultRules(), Map: protocol.WorldMap{Terrain: terrain}}
	world, err := perception.New(welcome, perception.DefaultOptions())
	if err != nil {
		log.Fatal(err)
	}

	self := protocol.Self{Entity: protocol.Entity{ID: 1, Pos: grid.Vec{X: 0.5, Y: 0.5}}}
	for tick, y := range []float64{0.5, 1.5, 2.5} {
		enemy := protocol.Entity{ID: 2, Kind: protocol.KindPlayer, Pos: grid.Vec{X: 6.5, Y: y}}
		world.Update(&protocol.Perception{Tick: int64(tick), Self: self, Seen: []protocol.Entity{enemy}})
		for _, m := range world.Memories() {
			fmt.Println(m.Pos, m.Visible, m.Confidence)
		}
	}
	// Output:
	// {6.5 0.5} true 1
	// {6.5 0.5} false 0.9
	// {6.5 0.5} false 0.8
}
