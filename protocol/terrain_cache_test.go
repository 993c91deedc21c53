package protocol_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func welcomeFrame(t *testing.T, rows []string, cell float64) []byte {
	t.Helper()
	terrain, err := grid.FromRows(rows, cell)
	if err != nil {
		t.Fatal(err)
	}
	world := protocol.WorldMap{Width: terrain.Width(), Height: terrain.Height(), Cell: cell, Terrain: terrain}
	frame, err := new(protocol.Encoder).Append(nil, protocol.MessagePack, &protocol.Welcome{Version: 1, ID: 1, TickRate: 20, Map: world})
	if err != nil {
		t.Fatal(err)
	}
	return frame
}

func terrainIn(t *testing.T, frame []byte) *grid.Map {
	t.Helper()
	message, err := new(protocol.Decoder).FromServer(protocol.MessagePack, frame)
	if err != nil {
		t.Fatal(err)
	}
	return message.(*protocol.Welcome).Map.Terrain
}

func TestMapsThatAreNearlyAlikeAreKeptApart(t *testing.T) {
	var held []*grid.Map
	for range 2 {
		for _, rows := range [][]string{{"..", ".."}, {"..", ".#"}, {"..", "..", ".."}, {"...", "..."}, {".."}, {".", "."}} {
			for _, cell := range []float64{1, 2} {
				got := terrainIn(t, welcomeFrame(t, rows, cell))
				if !slices.Equal(got.Rows(), rows) || got.CellSize() != cell {
					t.Errorf("%v with cells of %v m came as %v with %v", rows, cell, got.Rows(), got.CellSize())
				}
				held = append(held, got)
			}
		}
	}
	if !slices.Equal(held[:len(held)/2], held[len(held)/2:]) {
		t.Error("equal maps are not shared")
	}
}

func TestAMapThatCameBeforeIsNotCopiedAgain(t *testing.T) {
	frame := welcomeFrame(t, slices.Repeat([]string{strings.Repeat(".#", 512)}, 256), 1)
	first := terrainIn(t, frame)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	second := terrainIn(t, frame)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; first != second || allocated > uint64(len(frame))/4 {
		t.Errorf("%d bytes were allocated for a frame of %d", allocated, len(frame))
	}
}
