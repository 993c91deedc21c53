package main

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// The game has centimetres with y up, and compass degrees.
// Bots have metres with y down, and radians from the x axis.
const (
	centimetres = 100 // in a metre
	frameRate   = 20
)

// rules are the game's constants in the bots' units.
func rules() protocol.Rules {
	r := protocol.DefaultRules()
	r.Radius = 0.4
	r.Speed = 4
	r.TurnRate = math.Pi * frameRate // any turn takes one frame
	r.Weapon = protocol.Weapon{Range: 10, Cooldown: 0.5, Damage: 25}
	return r
}

func toPoint(x, y, fieldHeight float64) grid.Vec {
	return grid.Vec{X: x / centimetres, Y: (fieldHeight - y) / centimetres}
}

// toCells rounds up to cells of a metre, so that the whole field is on the map.
func toCells(length float64) int { return int(math.Ceil(length / centimetres)) }

func toAngle(compass float64) float64 { return (compass - 90) * math.Pi / 180 }

func toCompass(angle float64) int {
	return (int(math.Round(grid.Turn(0, angle)*180/math.Pi)) + 90 + 360) % 360
}
