package main

import (
	"bufio"
	"errors"
	"math"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/examples/adapter/internal/toygame"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) {
	if os.Getenv("TEST_RUN_MAIN") != "" {
		main()
	}
	goleak.VerifyTestMain(m)
}

func startGame(t *testing.T) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var serving sync.WaitGroup
	t.Cleanup(serving.Wait)
	serving.Go(func() { toygame.Serve(t.Context(), listener) })
	return listener.Addr().String()
}

func TestBotsFightThroughTheCommandLine(t *testing.T) {
	program := exec.CommandContext(t.Context(), os.Args[0])
	program.Env = []string{
		"TEST_RUN_MAIN=1", "BOT_SERVER_URL=tcp://" + startGame(t), "BOT_COUNT=6", "BOT_SKILL=expert", "BOT_SEED=1", "BOT_DURATION=5s",
		"BOT_THRESHOLDS=joins>5,deaths>0,disconnects<1,latency_p50<2s",
	}
	if output, err := program.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheBodyMovesAndFacesAsCommandedInTheBotsUnits(t *testing.T) {
	conn, err := game{startGame(t)}.Join(t.Context(), protocol.Hello{Name: "ann"})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	move := grid.Vec{X: -0.6, Y: -0.8}
	if err := conn.Send(&protocol.Command{Tick: 1, Move: move, Face: protocol.Some(2.0)}); err != nil {
		t.Fatal(err)
	}
	var bodies []protocol.Entity
	for len(bodies) < 6 {
		message, err := conn.Receive()
		if err != nil {
			t.Fatal(err)
		}
		if p, ok := message.(*protocol.Perception); ok && p.Ack == 1 {
			bodies = append(bodies, p.Self.Entity)
		}
	}
	velocity, facing := bodies[5].Pos.Sub(bodies[0].Pos).Scale(frameRate/5), bodies[5].Facing.Value
	if velocity.Dist(move.Scale(rules().Speed)) > 0.1 || math.Abs(grid.Turn(facing, 2)) > 0.01 {
		t.Errorf("it moves at %v and faces %v", velocity, facing)
	}
}

func TestAnAddressOfAnotherKindOfServerIsRefused(t *testing.T) {
	program := exec.CommandContext(t.Context(), os.Args[0])
	program.Env = []string{"TEST_RUN_MAIN=1", "BOT_SERVER_URL=ws://" + startGame(t), "BOT_DURATION=1s"}
	if output, err := program.CombinedOutput(); err == nil || !strings.Contains(string(output), "must be tcp://HOST:PORT") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheMapCoversTheWholeField(t *testing.T) {
	message, err := new(conn).readField("1 2050 1200")
	if err != nil {
		t.Fatal(err)
	}
	if world := message.(*protocol.Welcome).Map; world.Width != 21 || world.Height != 12 {
		t.Errorf("got %+v", world)
	}
}

func FuzzLinesGiveAMessageOrAnError(f *testing.F) {
	f.Add("FIELD 1 2000 1200\nUNIT 1 0 600 300 90 100\nFRAME 1 0\nUNIT x\n")
	f.Fuzz(func(t *testing.T, lines string) {
		near, far := net.Pipe()
		defer near.Close()
		defer far.Close()
		c := &conn{tcp: near, lines: bufio.NewScanner(strings.NewReader(lines))}
		for message, err := c.Receive(); err == nil; message, err = c.Receive() {
			if message == nil {
				t.Fatal("neither a message nor an error")
			}
		}
	})
}

func TestAFullGameIsARefusalThatIsRetried(t *testing.T) {
	near, far := net.Pipe()
	defer far.Close()
	_, err := (&conn{tcp: near, lines: bufio.NewScanner(strings.NewReader("FULL\n"))}).Receive()
	if refusal, ok := errors.AsType[*protocol.Error](err); !ok || refusal.Final() || refusal.Code != protocol.CodeFull {
		t.Errorf("got %v", err)
	}
}
