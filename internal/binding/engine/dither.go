package engine

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// dither fits moves to a game that takes only some. It carries over what each
// choice got wrong, so that a run of them adds up to the move that was wanted.
type dither struct{ carried grid.Vec }

// next returns the move to send, in one of the styles of the key "movement".
func (d *dither) next(style string, wanted grid.Vec) grid.Vec {
	if style == "analog" || wanted == (grid.Vec{}) {
		d.carried = grid.Vec{}
		return wanted
	}
	due := wanted.Add(d.carried)
	var sent, travel grid.Vec
	switch length := due.Len(); {
	case style == "axes":
		sent = grid.Vec{X: press(due.X), Y: press(due.Y)}
		travel = sent
	case length < 0.5:
	case style == "direction":
		sent = due.Unit()
		travel = sent
	default:
		sector := math.Pi / 4
		if style == "four_way" {
			sector = math.Pi / 2
		}
		travel = grid.Heading(math.Round(due.Angle()/sector) * sector)
		sent = grid.Vec{X: press(travel.X), Y: press(travel.Y)}
	}
	d.carried = due.Sub(travel).Limit(1)
	return sent
}

// press returns the nearest of -1, 0 and 1.
func press(share float64) float64 {
	if math.Abs(share) < 0.5 {
		return 0
	}
	return math.Copysign(1, share)
}
