package match

import (
	"math/rand/v2"
	"testing"

	"github.com/squadmate/squadmate/grid"
)

func stuckTicksOf(life []stuckSample) int {
	var stuck stuckDetector
	total := 0
	for _, m := range life {
		total += stuck.add(m.pos, m.triedToMove)
	}
	return total
}

func TestWhatCountsAsStuck(t *testing.T) {
	for _, c := range []struct {
		name        string
		ticks, want int
		at          func(tick int) stuckSample
	}{
		{"pushing for under 2 s", 39, 0, func(int) stuckSample { return stuckSample{triedToMove: true} }},
		{"pushing for 5 s", 100, 100, func(int) stuckSample { return stuckSample{triedToMove: true} }},
		{"standing", 100, 0, func(int) stuckSample { return stuckSample{} }},
		{"asking in half the ticks", 100, 0, func(i int) stuckSample { return stuckSample{triedToMove: i%2 == 0} }},
		{"dithering", 100, 100, func(i int) stuckSample { return stuckSample{grid.Vec{X: 0.4 * float64(i%2)}, true} }},
		{"strafing out and back", 100, 0, func(i int) stuckSample { return stuckSample{grid.Vec{X: 0.6 * float64(i/10%2)}, true} }},
		{"creeping", 100, 0, func(i int) stuckSample { return stuckSample{grid.Vec{X: 0.015 * float64(i)}, true} }},
	} {
		life := make([]stuckSample, c.ticks)
		for i := range life {
			life[i] = c.at(i)
		}
		if got := stuckTicksOf(life); got != c.want {
			t.Errorf("%s: %d ticks, want %d", c.name, got, c.want)
		}
	}
}

func TestStuckTimeEqualsTheUnionOfStuckWindows(t *testing.T) {
	random, total := rand.New(rand.NewPCG(1, 2)), 0
	for range 200 {
		life, stride, keenness := make([]stuckSample, 300), 0.2*random.Float64(), 0.3+0.7*random.Float64()
		for i := 1; i < len(life); i++ {
			life[i] = stuckSample{life[i-1].pos.Add(grid.Heading(7 * random.Float64()).Scale(stride)), random.Float64() < keenness}
		}
		stuck := map[int]bool{}
		for start := 0; start+stuckTicks <= len(life); start++ {
			tries, furthest := 0, 0.0
			for _, m := range life[start : start+stuckTicks] {
				if furthest = max(furthest, m.pos.Dist(life[start].pos)); m.triedToMove {
					tries++
				}
			}
			for i := 0; life[start].triedToMove && tries > stuckTicks/2 && furthest < 0.5 && i < stuckTicks; i++ {
				stuck[start+i] = true
			}
		}
		if got := stuckTicksOf(life); got != len(stuck) {
			t.Fatalf("got %d ticks, want %d", got, len(stuck))
		}
		total += len(stuck)
	}
	if total == 0 {
		t.Error("no walk was ever stuck")
	}
}
