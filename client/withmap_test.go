package client

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func mapped(conn Conn) (Game, *grid.Map) {
	terrain, _ := grid.FromRows([]string{"...", ".#."}, 1)
	terrain = grid.Intern(terrain)
	game := gameFunc(func(context.Context, protocol.Hello) (Conn, error) { return conn, nil })
	return WithMap(game, terrain, grid.Vec{X: -10, Y: 20}), terrain
}

func TestWithMapShiftsEveryPositionBothWays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inGame, onMap := grid.Vec{X: -8.5, Y: 21.5}, grid.Vec{X: 1.5, Y: 1.5}
		p, batches := newPipe(protocol.Hello{}), make(chan protocol.Batch, 1)
		game, terrain := mapped(p)
		start(t, Options{Game: game, Mind: mindFunc(func(batch *protocol.Batch) protocol.Command {
			batches <- *batch
			return protocol.Command{Act: protocol.Act{Do: "x-throw", Pos: protocol.Some(onMap)}}
		})})
		world, state := welcome(""), perception(1,
			protocol.Event{Type: protocol.EventSound, Pos: protocol.Some(inGame)},
			protocol.Event{Type: protocol.EventCells, Changes: []protocol.CellChange{{Cell: grid.Cell{X: -9, Y: 21}, Terrain: grid.Empty}}})
		world.Map.Landmarks = []protocol.Entity{{ID: 2, Pos: inGame, Home: protocol.Some(inGame)}}
		state.Self.Pos, state.Seen = inGame, world.Map.Landmarks
		p.tell(world, state)

		got := <-batches
		seen := got.Perception
		for i, pos := range []grid.Vec{
			got.Welcome.Map.Landmarks[0].Pos, seen.Self.Pos, seen.Seen[0].Pos, seen.Events[0].Pos.Value, terrain.Centre(seen.Events[1].Changes[0].Cell),
			got.Welcome.Map.Landmarks[0].Home.Value, seen.Seen[0].Home.Value,
		} {
			if pos != onMap {
				t.Errorf("position %d is %v", i, pos)
			}
		}
		if m := got.Welcome.Map; m.Terrain != terrain || m.Width != 3 || m.Height != 2 {
			t.Errorf("the map is %+v", m)
		}
		if sent := (<-p.commands).Act.Pos.Value; sent != inGame || state.Seen[0].Pos != inGame {
			t.Errorf("the game got %v, and its own entity is now at %v", sent, state.Seen[0].Pos)
		}

		world = welcome("")
		world.Map.Terrain, _ = grid.New(4, 4, 1)
		p.tell(world, state)
		if got := <-batches; got.Welcome.Map.Terrain != world.Map.Terrain || got.Perception.Self.Pos != inGame {
			t.Errorf("a world with its own rows became %+v", got)
		}
	})
}

// pingingPipe has no real ack, and counts bytes.
type pingingPipe struct{ *pipe }

func (pingingPipe) PingTime() (time.Duration, bool) { return 30 * time.Millisecond, true }
func (pingingPipe) Traffic() (int64, int64)         { return 100, 20 }

func TestPingTimeAndBytesAreReportedOnceAlsoThroughAMap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPipe(protocol.Hello{})
		game, _ := mapped(pingingPipe{p})
		var got []any
		var bytes [2]int64
		start(t, Options{Game: game, Observer: Observer{
			Latency: func(d time.Duration, kind LatencyKind) { got = append(got, d, kind) },
			Traffic: func(received, sent int64) { bytes[0] += received; bytes[1] += sent },
		}})
		acked := perception(2)
		acked.Ack = 1
		p.tell(welcome(""), perception(1), acked)
		if !slices.Equal(got, []any{30 * time.Millisecond, LatencyPing}) || bytes != [2]int64{100, 20} {
			t.Errorf("got latencies %v and bytes %v", got, bytes)
		}
	})
}
