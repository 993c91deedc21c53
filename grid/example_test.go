package grid_test

import (
	"fmt"
	"log"

	"github.com/squadmate/squadmate/grid"
)

// Foliage hides a target but does not shield it. A fork changes without touching the shared map.
func Example() {
	shared, err := grid.FromRows([]string{"..,.."}, 1)
	if err != nil {
		log.Fatal(err)
	}
	a, b := grid.Vec{X: 0.5, Y: 0.5}, grid.Vec{X: 4.5, Y: 0.5}
	own := shared.Fork()
	own.Set(grid.Cell{X: 2}, grid.Empty)
	fmt.Println(shared.Sees(a, b), shared.ClearShot(a, b), own.Sees(a, b))
	// Output: false true true
}
