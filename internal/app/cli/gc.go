package cli

import (
	"os"
	"runtime/debug"
)

// Bots keep what they hold and make little garbage, so collections are rare. Go's
// default, which lets the heap double between two, would only double a large
// fleet's memory.
const (
	largeFleet          = 200 // bots
	largeFleetGCPercent = 20
)

// tightenCollector sets the garbage collector for a number of bots, unless GOGC
// does. It returns how to undo that.
func tightenCollector(bots int) (undo func()) {
	if bots < largeFleet || os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(largeFleetGCPercent)
	return func() { debug.SetGCPercent(before) }
}
