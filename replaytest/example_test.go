package replaytest_test

import (
	"fmt"
	"log"

	"github.com/squadmate/squadmate/replaytest"
)

// At tick 168 of this recording, a player of the other team gives the bot an order.
func ExampleAt() {
	moment, err := replaytest.At("testdata/duel.rec", 168, replaytest.Options{Brain: "soldier"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("answer:", moment.Command.Say.Intent)
	fmt.Println("health:", moment.Bot.Self().HP.Value)
	// Output:
	// answer: refuse
	// health: 100
}
