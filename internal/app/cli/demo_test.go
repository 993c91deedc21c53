package cli

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/arena/server"
	"github.com/squadmate/squadmate/protocol"
)

// visitDemo joins as a person or a spectator, for at most half a minute.
func visitDemo(t *testing.T, address string, hello protocol.Hello) client.Conn {
	t.Helper()
	game, err := client.NewNative(client.NativeOptions{URL: address})
	if err != nil {
		t.Fatal(err)
	}
	hello.Version, hello.Token = protocol.Version, "s3cret"
	conn, err := game.Join(t.Context(), hello)
	if err != nil {
		t.Fatal(err)
	}
	visit, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	context.AfterFunc(visit, func() { conn.Close() })
	t.Cleanup(cancel)
	return conn
}

func awaitRoster(t *testing.T, conn client.Conn, what string, done func([]protocol.Player) bool) {
	t.Helper()
	for {
		message, err := conn.Receive()
		if err != nil {
			t.Fatalf("waiting for %s: %v", what, err)
		}
		if roster, ok := message.(*protocol.Roster); ok && done(roster.Players) {
			return
		}
	}
}

func fourASide(players []protocol.Player) bool {
	red := 0
	for _, player := range players {
		if player.Team == "red" {
			red++
		}
	}
	return len(players) == 8 && red == 4
}

func TestTheDemoGivesAPersonACompanionWhileTheyStay(t *testing.T) {
	t.Parallel()
	demo := startBot(t, []string{"ARENA_ADDR=127.0.0.1:0", "ARENA_TOKEN=s3cret"}, "demo")
	address := demo.await(t, pageAddress)
	spectator := visitDemo(t, address, protocol.Hello{Name: "eye", Kind: protocol.RoleSpectator})
	awaitRoster(t, spectator, "four a side", fourASide)

	person := visitDemo(t, address, protocol.Hello{Name: "Kim", Kind: protocol.RoleHuman, Team: "red"})
	awaitRoster(t, spectator, "Kim's companion", func(players []protocol.Player) bool {
		kim := slices.IndexFunc(players, func(p protocol.Player) bool { return p.Name == "Kim" })
		return kim >= 0 && slices.ContainsFunc(players, func(p protocol.Player) bool {
			return p.Name == "Doc-Ash" && p.Team == "red" && p.Partner == players[kim].ID
		})
	})
	person.Close()
	awaitRoster(t, spectator, "the companion to leave", fourASide)
	demo.stop().expect(t, 0, "9 bots", "disconnects   0", "PASSED")
}

func TestTheDemosRoomHoldsItsBots(t *testing.T) {
	for _, bots := range []int{2, 8, 20} {
		seats := demoSeats(bots)
		if people := seats - server.BotSeats(seats); server.BotSeats(seats) < bots+people || bots <= 8 && seats != server.DefaultSeats {
			t.Errorf("%d bots and %d companions get %d seats", bots, people, seats)
		}
	}
	if seats := demoSeats(1000); seats != server.MaxSeats {
		t.Errorf("1000 bots get rooms of %d", seats)
	}
}
