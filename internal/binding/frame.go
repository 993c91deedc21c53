package binding

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

var axes = map[string]grid.Vec{"+x": {X: 1}, "+y": {Y: 1}, "-x": {X: -1}, "-y": {Y: -1}}

// frame converts between a game's units and axes and the protocol's.
type frame struct {
	metre         float64  // game units
	down          float64  // 1 if the game's y runs down, else -1
	corner        grid.Vec // the game's point for the map's top left corner
	fullTurn      float64
	zero, towards grid.Vec // the game's directions at no turn and at a quarter turn
}

func newFrame(u units) frame {
	f := frame{metre: u.Metre, down: 1, zero: axes[u.Zero], towards: axes[u.Towards]}
	f.fullTurn = map[string]float64{"radians": 2 * math.Pi, "degrees": 360, "turns": 1}[u.Angle]
	if u.Y == "up" {
		f.down = -1
	}
	if u.Towards == "" {
		f.towards = f.zero.Right()
	}
	return f
}

// flip converts a direction, either way.
func (f *frame) flip(v grid.Vec) grid.Vec { return grid.Vec{X: v.X, Y: v.Y * f.down} }

func (f *frame) vectorIn(game grid.Vec) grid.Vec { return f.flip(game).Scale(1 / f.metre) }

func (f *frame) pointIn(game grid.Vec) grid.Vec { return f.vectorIn(game.Sub(f.corner)) }

func (f *frame) pointOut(p grid.Vec) grid.Vec { return f.flip(p).Scale(f.metre).Add(f.corner) }

func (f *frame) angleIn(game float64) float64 {
	x, y := f.DirectionOf(game)
	return f.flip(grid.Vec{X: x, Y: y}).Angle()
}

func (f *frame) angleOut(angle float64) float64 {
	v := f.flip(grid.Heading(angle))
	return f.AngleOf(v.X, v.Y)
}

// turnOut returns the shortest turn between two of the protocol's angles, as the game measures it.
func (f *frame) turnOut(from, to float64) float64 {
	return math.Remainder(f.angleOut(to)-f.angleOut(from), f.fullTurn)
}

// AngleOf returns the game's angle of a direction in its axes, within half a turn of 0.
func (f *frame) AngleOf(x, y float64) float64 {
	v := grid.Vec{X: x, Y: y}
	const steps = 1e9 // so that a right angle is 90, and not a hair less
	return math.Round(math.Atan2(v.Dot(f.towards), v.Dot(f.zero))/(2*math.Pi)*f.fullTurn*steps) / steps
}

// DirectionOf returns the unit vector, in the game's axes, at one of its angles.
func (f *frame) DirectionOf(angle float64) (x, y float64) {
	turned := grid.Heading(angle / f.fullTurn * 2 * math.Pi)
	v := f.zero.Scale(turned.X).Add(f.towards.Scale(turned.Y))
	return v.X, v.Y
}

// FullTurn returns a whole turn in the game's unit.
func (f *frame) FullTurn() float64 { return f.fullTurn }
