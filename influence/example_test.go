package influence_test

import (
	"fmt"
	"log"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
)

func courtyard() *grid.Map {
	terrain, err := grid.FromRows([]string{
		"....#.....",
		"....#.....",
		"....#.....",
		"..........",
	}, 1)
	if err != nil {
		log.Fatal(err)
	}
	return terrain
}

// Influence goes round a wall, not through it.
func ExampleLayer() {
	terrain := courtyard()
	layer := influence.NewLayer(terrain)
	layer.Set(1, grid.Vec{X: 2.5, Y: 0.5}, influence.Profile{Strength: 9, Radius: 9})
	layer.Update(1000)
	for y := range terrain.Height() {
		for x := range terrain.Width() {
			fmt.Print(layer.At(grid.Cell{X: x, Y: y}) / influence.Unit)
		}
		fmt.Println()
	}
	// Output:
	// 7898000000
	// 6787011000
	// 6676022100
	// 5565432100
}

func ExampleField_Cover() {
	field, enemy := influence.NewField(courtyard(), influence.DefaultOptions()), grid.Vec{X: 9.5, Y: 3.5}
	field.Hostile.Set(7, enemy, influence.Profile{Strength: 1, Radius: 6, Range: 15})
	field.Update(0, nil)
	fmt.Println(field.Cover(influence.Query{From: grid.Vec{X: 2.5, Y: 3.5}, Radius: 0.4}, enemy))
	// Output: {3.5 2.5} true
}
