package mapfile_test

import (
	"fmt"
	"log"

	"github.com/squadmate/squadmate/grid/mapfile"
)

func ExampleParse() {
	m, err := mapfile.Parse("yard.txt", `
legend:
  B: spawn team=blue
map:
######
#B.~.#
######`)
	if err != nil {
		log.Fatal(err)
	}
	spawn := m.Objects[0]
	fmt.Println(spawn.Name, spawn.Properties["team"], spawn.Pos)
	fmt.Println(m.Terrain.Rows()[1])
	// Output:
	// spawn blue {1.5 1.5}
	// #..~.#
}
