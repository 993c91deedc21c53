package main

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// playUntilKicked answers every perception with a command, and returns the teams that the bot was welcomed to.
// The script fails the test by returning false, and passes it by returning true.
func playUntilKicked(t *testing.T, hello protocol.Hello, command protocol.Command, script func(*websocket.Conn) bool) (teams string) {
	server := serve(t, func(socket *websocket.Conn) {
		_ = socket.SetReadDeadline(time.Now().Add(ioTimeout))
		if script(socket) {
			tell(socket, packet(8, u8(7)))
			await(socket, nil)
		}
	})
	c, err := game{server: server}.Join(t.Context(), hello)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	for {
		message, err := c.Receive()
		if refusal, ok := errors.AsType[*protocol.Error](err); ok && refusal.Code == protocol.CodeKicked {
			return teams
		}
		switch m := message.(type) {
		case nil:
			t.Fatalf("the server did not get what it waited for: %v", err)
		case *protocol.Welcome:
			teams += m.Team + " "
		case *protocol.Perception:
			_ = c.Send(&command)
		}
	}
}

func TestABotLogsInAnswersPingsAndPressesKeys(t *testing.T) {
	command := protocol.Command{Move: grid.Vec{Y: -0.8}, Face: protocol.Some(-math.Pi / 2)}
	hello := protocol.Hello{Name: "nineteen-characterséé"}
	teams := playUntilKicked(t, hello, command, func(socket *websocket.Conn) bool {
		if !await(socket, packet(0, u8(5), "nineteen-characters", "none", u16(1375), u16(1375), "UN")) {
			return false
		}
		tell(socket, login(2))
		flying := await(socket, packet(5)) && await(socket, packet(10, u32(1), u8(1), u8(1)))
		tell(socket, packet(5, u32(0), u32(77)))
		answered := await(socket, packet(6, u32(77)))
		return flying && answered
	})
	want(t, "teams", teams, "blue ")
}

func TestABotSwitchesToTheTeamThatItWants(t *testing.T) {
	command := protocol.Command{Act: protocol.Act{Do: protocol.DoAttack}}
	teams := playUntilKicked(t, protocol.Hello{Name: "Ash", Team: "red"}, command, func(socket *websocket.Conn) bool {
		tell(socket, login(2))
		asked := await(socket, packet(11, "spectate", "-3"))
		tell(socket, packet(17, u16(me), u16(0), point{}))
		asked = asked && await(socket, packet(11, "switch", ""))
		tell(socket, packet(22, u16(1), u16(me), u16(2)), packet(15, u16(me), fine{}, rotation(0), u8(0)))
		return asked && await(socket, packet(10, u32(1), u8(5), u8(1))) // its first key: it was idle until now
	})
	want(t, "teams", teams, "blue red ")
}

func TestCloseEndsAWaitingReceive(t *testing.T) {
	c, err := game{server: serve(t, func(socket *websocket.Conn) { await(socket, nil) })}.Join(t.Context(), protocol.Hello{Name: "Ash"})
	if err != nil {
		t.Fatal(err)
	}
	go c.Close()
	if message, err := c.Receive(); err == nil {
		t.Errorf("got %v", message)
	}
}

func TestMountainsBecomeTerrain(t *testing.T) {
	load := func(text string) (client.Game, error) {
		path := filepath.Join(t.TempDir(), "m.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return newGame(serve(t, nil), path)
	}
	loaded, err := load("\ufeff[[640, -64, 128],\r\n [-16384, 0, 64]]")
	if err != nil {
		t.Fatal(err)
	}
	terrain := loaded.(game).terrain
	for x, wanted := range map[float64]grid.Terrain{263.9: grid.Empty, 264.1: grid.Solid, 267.9: grid.Solid, 268.1: grid.Empty} {
		want(t, "terrain", terrain.At(terrain.CellAt(grid.Vec{X: x, Y: 127})), wanted)
	}
	for text, cause := range map[string]string{
		"[[1, 2, 3], [1, 2]]": "m.json: mountain 2 is [1 2]",
		"[[1, 2, 1e9]]":       "with a radius up to 1024",
		"[[1e300, 2, 3]]":     "must be [x, y, radius] on the map",
		"export const":        "m.json must be a JSON list",
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestTheRunnerMakesForTheFlagAndHoldsItsFire(t *testing.T) {
	runner, err := behavior.Registry().Load("runner.yaml")
	if err != nil {
		t.Fatal(err)
	}
	s, p := newScene(t), new(pilot)
	s.get(shipPacket(enemy, 0, fine{900, -64}, 0, velocity{}))
	terrain, _ := grid.New(mapWidth, mapHeight, 1)
	mind := brain.NewMind(runner, brain.MindOptions{})
	batch := protocol.Batch{Welcome: s.welcome(terrain), Roster: s.roster()}
	nearest := math.Inf(1)
	for range 30 * frameRate / framesPerTick {
		ack := batch.Perception.Tick
		s.perceive(&batch.Perception)
		batch.Perception.Ack = ack
		want(t, "frames of fire", s.steer(p, mind.Think(&batch), framesPerTick), 0)
		batch.Welcome, batch.Roster = nil, nil
		nearest = min(nearest, s.self.pos.Dist(red.home()))
	}
	wantAbout(t, "metres from the flag, 135 m off, within 30 s", nearest, 0, 1)
}
