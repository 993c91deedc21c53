package engine

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
)

var axes = map[string]grid.Vec{"+x": {X: 1}, "+y": {Y: 1}, "-x": {X: -1}, "-y": {Y: -1}}

// coordinates converts between a game's units and axes and the protocol's.
type coordinates struct {
	metre         float64  // game units
	down          float64  // 1 if the game's y runs down, else -1
	corner        grid.Vec // the game's point for the map's top left corner
	fullTurn      float64
	zero, towards grid.Vec // the game's directions at no turn and at a quarter turn
	zeroAngle     float64  // the protocol's angle of zero
	spin          float64  // 1 if the game's angles turn the same way as the protocol's, else -1
}

func newCoordinates(u file.Units) *coordinates {
	c := &coordinates{metre: u.Metre, down: 1, zero: axes[u.Zero], towards: axes[u.Towards]}
	c.fullTurn = map[string]float64{"radians": 2 * math.Pi, "degrees": 360, "turns": 1}[u.Angle]
	if u.Y == "up" {
		c.down = -1
	}
	if u.Towards == "" {
		c.towards = c.zero.Right()
	}
	c.zeroAngle = c.flip(c.zero).Angle()
	c.spin = c.flip(c.zero).Right().Dot(c.flip(c.towards))
	return c
}

// flip converts a direction, either way.
func (c *coordinates) flip(v grid.Vec) grid.Vec { return grid.Vec{X: v.X, Y: v.Y * c.down} }

func (c *coordinates) vectorIn(game grid.Vec) grid.Vec { return c.flip(game).Scale(1 / c.metre) }

func (c *coordinates) pointIn(game grid.Vec) grid.Vec { return c.vectorIn(game.Sub(c.corner)) }

func (c *coordinates) pointOut(p grid.Vec) grid.Vec { return c.flip(p).Scale(c.metre).Add(c.corner) }

func (c *coordinates) angleIn(game float64) float64 {
	return grid.Turn(0, c.zeroAngle+c.spin*game/c.fullTurn*2*math.Pi)
}

func (c *coordinates) angleOut(angle float64) float64 {
	return c.inGameUnits(grid.Turn(0, c.spin*(angle-c.zeroAngle)))
}

// turnOut returns the shortest turn between two of the protocol's angles, as the game measures it.
func (c *coordinates) turnOut(from, to float64) float64 {
	return math.Remainder(c.angleOut(to)-c.angleOut(from), c.fullTurn)
}

// AngleOf returns the game's angle of a direction in its axes, within half a turn of 0.
func (c *coordinates) AngleOf(x, y float64) float64 {
	v := grid.Vec{X: x, Y: y}
	return c.inGameUnits(math.Atan2(v.Dot(c.towards), v.Dot(c.zero)))
}

func (c *coordinates) inGameUnits(radians float64) float64 {
	const steps = 1e9 // so that a right angle is 90, and not a hair less
	return math.Round(radians/(2*math.Pi)*c.fullTurn*steps) / steps
}

// DirectionOf returns the unit vector, in the game's axes, at one of its angles.
func (c *coordinates) DirectionOf(angle float64) (x, y float64) {
	turned := grid.Heading(angle / c.fullTurn * 2 * math.Pi)
	v := c.zero.Scale(turned.X).Add(c.towards.Scale(turned.Y))
	return v.X, v.Y
}

// FullTurn returns a whole turn in the game's unit.
func (c *coordinates) FullTurn() float64 { return c.fullTurn }
