// Airmash is the whole bot command line for capture the flag in Airmash, and the
// model for a game with a binary protocol. README.md says how to run it.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/squadmate/squadmate"
	"github.com/squadmate/squadmate/client"
)

func main() {
	squadmate.Main(squadmate.Options{Game: func(server squadmate.Server) (client.Game, error) {
		return newGame(server, os.Getenv("AIRMASH_MOUNTAINS"))
	}})
}

// newGame takes the path of the list of mountains, or "" for none.
func newGame(server squadmate.Server, mountains string) (client.Game, error) {
	if server.URL.Scheme != "ws" && server.URL.Scheme != "wss" {
		return nil, errors.New("BOT_SERVER_URL must be a WebSocket address, as in ws://127.0.0.1:3501/")
	}
	if mountains == "" {
		return game{server: server}, nil
	}
	terrain, err := loadMountains(mountains)
	if err != nil {
		return nil, fmt.Errorf("AIRMASH_MOUNTAINS: %w", err)
	}
	return game{server: server, terrain: terrain}, nil
}
