// Adapter is the whole bot command line for a game with its own transport and
// units. Start the game, and then four bots:
//
//	go run ./examples/adapter/server
//	BOT_SERVER_URL=tcp://127.0.0.1:7777 BOT_COUNT=4 go run ./examples/adapter
package main

import (
	"errors"

	"github.com/squadmate/squadmate"
	"github.com/squadmate/squadmate/client"
)

func main() {
	squadmate.Main(squadmate.Options{Game: func(server squadmate.Server) (client.Game, error) {
		// The default address is a WebSocket URL, which this game cannot use.
		if server.URL.Scheme != "tcp" || server.URL.Port() == "" {
			return nil, errors.New("BOT_SERVER_URL must be tcp://HOST:PORT, as in tcp://127.0.0.1:7777")
		}
		return game{address: server.URL.Host}, nil
	}})
}
