package binding_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/client/binding"
	"github.com/squadmate/squadmate/protocol"
)

// One soldier plays the tanks demo for a minute.
func Example() {
	tanks, err := binding.Load("tanks")
	if err != nil {
		log.Fatal(err)
	}
	game, err := binding.NewGame(tanks, binding.Options{URL: "127.0.0.1:2567"})
	if err != nil {
		log.Fatal(err)
	}
	soldier, err := behavior.Registry().Load("soldier")
	if err != nil {
		log.Fatal(err)
	}
	skill, err := brain.LoadSkill("normal")
	if err != nil {
		log.Fatal(err)
	}
	mind := brain.NewMind(soldier, brain.MindOptions{Skill: skill, Seed: 1})

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if err := client.Run(ctx, client.Options{Game: game, Mind: mind, Hello: protocol.Hello{Name: "Rover"}}); err != nil {
		log.Print(err)
	}
}

func ExampleParse() {
	parsed, err := binding.Parse("game.yaml", `
version: 1
colyseus: 0.17
join: {room: battle}
world: {width: 40, height: 30}
players: {from: state.players, x: it.x, y: it.y}
send:
  - {message: move, mode: held, payload: move}
`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(parsed.Summary())
	// Output:
	// Colyseus 0.17, room type "battle"; sees player; sends move; latency by ping time
}
