package playtest

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// pinSpacing is the least distance between two pins, as a share of the map's
// longer side. The style sheet keeps a pin smaller than that.
const pinSpacing = 0.06

// spreadPins returns where to draw the pin of each place, on a map of some size.
// One that would cover an earlier pin moves to the nearest free spot, which is
// off the map only if that is too narrow.
func spreadPins(places []grid.Vec, size grid.Vec) (pins []grid.Vec) {
	const directions, ringsOnMap = 12, 12
	spacing := pinSpacing * max(size.X, size.Y)
	for _, place := range places {
		for try := 0; ; try++ {
			ring := (try + directions - 1) / directions
			pin := place.Add(grid.Heading(2 * math.Pi * float64(try) / directions).Scale(float64(ring) * spacing / 2))
			onMap := pin.X >= 0 && pin.Y >= 0 && pin.X <= size.X && pin.Y <= size.Y
			covers := slices.ContainsFunc(pins, func(other grid.Vec) bool { return other.Dist(pin) < spacing })
			if !covers && (onMap || ring > ringsOnMap) {
				pins = append(pins, pin)
				break
			}
		}
	}
	return pins
}
