package cli

import (
	"runtime/debug"
	"testing"
)

func TestOnlyALargeFleetWithoutGOGCTightensTheCollector(t *testing.T) {
	const usual = 120
	defer debug.SetGCPercent(debug.SetGCPercent(usual))
	for _, c := range []struct {
		gogc       string
		bots, want int
	}{{"", largeFleet - 1, usual}, {"", largeFleet, largeFleetGCPercent}, {"120", largeFleet, usual}} {
		t.Setenv("GOGC", c.gogc)
		undo := tightenCollector(c.bots)
		during := debug.SetGCPercent(1000)
		debug.SetGCPercent(during)
		undo()
		if after := debug.SetGCPercent(usual); during != c.want || after != usual {
			t.Errorf("%+v: the percentage is %d, and afterwards %d", c, during, after)
		}
	}
}
