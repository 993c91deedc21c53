package influence

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/squadmate/squadmate/grid"
)

func TestManyChangedCellsRedrawEverySourceThatTheyReachAndNoFarOne(t *testing.T) {
	for seed := range uint64(4) {
		r := rand.New(rand.NewPCG(seed, 1))
		m, _ := grid.New(grid.MaxSide, 70, 1)
		layer, fresh := NewLayer(m), NewLayer(m)
		left := []int{0, grid.MaxSide - 100}[seed%2]
		somewhere := func() grid.Cell { return cell(left+r.IntN(100), r.IntN(70)) }
		const sources = 40
		for id := range int64(sources) {
			pos := m.Centre(somewhere())
			layer.Set(-id, pos, rifleman)
			fresh.Set(-id, pos, rifleman)
		}
		layer.Set(1, at(1000, 30), rifleman)
		layer.Update(math.MaxInt)
		changed := []grid.Cell{cell(-1, 5), cell(5, 9999)}
		for range 2 * fewCells {
			changed = append(changed, somewhere())
			m.Set(changed[len(changed)-1], grid.Solid)
		}
		layer.CellsChanged(changed)
		if layer.Pending() > sources {
			t.Errorf("seed %d: the far source is redrawn", seed)
		}
		layer.Update(math.MaxInt)
		fresh.Update(math.MaxInt)
		for i := range 100 * 70 {
			if c := cell(left+i%100, i/100); layer.At(c) != fresh.At(c) {
				t.Fatalf("seed %d: %v has %d, and should have %d", seed, c, layer.At(c), fresh.At(c))
			}
		}
	}
}
