package configs_test

import (
	"fmt"

	"github.com/squadmate/squadmate/configs"
)

func Example() {
	fmt.Println(configs.Skills.Names())
	file, _, found := configs.Brains.Read("Medic")
	fmt.Println(file, found)
	// Output:
	// [easy expert hard normal]
	// brains/medic.yaml true
}
