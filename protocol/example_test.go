package protocol_test

import (
	"fmt"
	"log"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// One tick of a server: it reads a command, and answers with a perception.
func Example() {
	var decoder protocol.Decoder
	message, err := decoder.FromClient(protocol.JSON, []byte(`["command", {"tick": 1, "move": [3, 0]}]`))
	if err != nil {
		log.Fatal(err)
	}
	command := message.(*protocol.Command)

	const metresATick = 0.25
	body := protocol.Entity{ID: 7, Kind: protocol.KindPlayer, Pos: grid.Vec{X: 1.5, Y: 1.5}, HP: protocol.Some(100.0)}
	body.Pos = body.Pos.Add(command.Move.Limit(1).Scale(metresATick))

	var encoder protocol.Encoder
	frame, err := encoder.Append(nil, protocol.JSON, &protocol.Perception{Tick: 2, Ack: command.Tick, Self: protocol.Self{Entity: body}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(frame))
	// Output: ["perception",{"tick":2,"ack":1,"self":{"id":7,"kind":"player","pos":[1.75,1.5],"hp":100}}]
}

func ExampleFormatError() {
	_, err := new(protocol.Decoder).FromClient(protocol.JSON, []byte(`["command", {"tick": 1, "move": [1, 0, 0]}]`))
	fmt.Println(err)
	// Output: command.move has 3 entries; it must be the list [x, y]
}
