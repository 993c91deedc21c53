package main

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// The game has its own unit of length with the origin in the middle, counts time in frames, and has angles
// that start from straight up. Bots have metres from the top left corner, seconds, and angles from the x axis.
const (
	metre         = 64 // units; it makes ships about as large and fast as the bodies that the stock skills expect
	mapWidth      = 512.0
	mapHeight     = 256.0
	frameRate     = 60
	framesPerTick = 3
	viewRange     = 1375 // units to each side, the most that the server allows
)

// The Predator, which is the ship that every player starts in.
const (
	fullHealth    = 100
	healthRegen   = 0.1   // a frame
	energyRegen   = 0.008 // a frame; a full bar is 1
	boostEnergy   = 0.01  // a frame, during which none returns
	shotEnergy    = 0.6
	reloadFrames  = 33
	carrierSpeed  = 5.0 / metre // metres a frame
	boostFactor   = 1.5
	infernoFactor = 0.75
	upgradeFactor = 0.05 // the share of top speed that each upgrade adds
)

// rules are the Predator's figures in the bots' units.
func rules() protocol.Rules {
	r := protocol.DefaultRules()
	r.Radius = 0.5
	r.Speed = predator.topSpeed * frameRate
	r.TurnRate = predator.turn * frameRate
	r.FOV = 2 * math.Pi
	r.Sight = viewRange / metre
	// A missile speeds up from about 5 to 8.4 m/s, and drag makes the ship slower than its engine alone would.
	r.Weapon = protocol.Weapon{Range: 17, Cooldown: shotEnergy / energyRegen / frameRate, Damage: 80, Speed: 7.7}
	r.Motion = protocol.Motion{Acceleration: 8, Strafe: protocol.Some(0.0)}
	r.FlagMustBeHome = protocol.Some(false)
	return r
}

// team is the game's number for a side.
type team uint16

const (
	blue team = 1
	red  team = 2
)

// String returns "" for a player who is on neither side, such as the server's own.
func (t team) String() string {
	switch t {
	case blue:
		return "blue"
	case red:
		return "red"
	}
	return ""
}

// home returns where the team's flag stands.
func (t team) home() grid.Vec {
	if t == blue {
		return toPoint(-9670, -1470)
	}
	return toPoint(8600, -940)
}

func toPoint(x, y float64) grid.Vec {
	return grid.Vec{X: x/metre + mapWidth/2, Y: y/metre + mapHeight/2}
}

func toAngle(rotation float64) float64 { return grid.Turn(0, rotation-math.Pi/2) }
