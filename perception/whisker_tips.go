package perception

import "github.com/squadmate/squadmate/grid"

// WhiskerTips returns where the whiskers are in the given pose, in the order of
// [World.Whiskers]. The result is the caller's own.
func (w *World) WhiskerTips(pos grid.Vec, facing float64) []grid.Vec {
	tips := make([]grid.Vec, len(w.options.Whiskers))
	for i, whisker := range w.options.Whiskers {
		tips[i] = whisker.At(pos, facing)
	}
	return tips
}
