//go:build e2e

package transport_test

import (
	"testing"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/testkit/transporttest"
	"github.com/squadmate/squadmate/internal/testkit/webgame"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/colyseus"
	"github.com/squadmate/squadmate/protocol"
)

func TestE2ESocketIOIsNamedByOtherTransports(t *testing.T) {
	const want = "the server speaks Socket.IO"
	for name, version := range map[string]string{"meadow": "4", "quarry": "3"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			address := webgame.Start(t, name, "DUMMIES=0").Address
			dialer, _ := colyseus.NewDialer(transport.Options{URL: address}, colyseus.Settings{Version: 17, RoomType: "game", Method: "join"})
			transporttest.WantError(t, transporttest.Failure(t, dialer, transport.Request{}), want, true)

			for _, path := range []string{"", "/socket.io/", "/socket.io/?transport=websocket&EIO=" + version} {
				game, _ := client.NewNative(client.NativeOptions{URL: address + path})
				conn, err := game.Join(t.Context(), protocol.Hello{Version: protocol.Version, Kind: protocol.RoleBot, Name: "Bot"})
				if err == nil {
					_, err = conn.Receive()
					_ = conn.Close()
				}
				transporttest.WantError(t, err, want, true)
			}
		})
	}
}
