package main

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// keys is a set of held keys. The first four are also the low bits of a ship's
// state on the wire, and a key's code is the number of its bit, from 1.
type keys uint8

const (
	keyThrust keys = 1 << iota
	keyReverse
	keyLeft
	keyRight
	keyFire
	keyBoost

	flightKeys = keyThrust | keyReverse | keyLeft | keyRight
)

// model is how a type of ship flies, in metres, radians and frames.
type model struct {
	class                        string
	turn, thrust, drag, topSpeed float64
}

var predator = model{"predator", 0.065, 0.225 / metre, 0.025, 5.5 / metre}

var models = map[uint8]model{
	1: predator,
	2: {"goliath", 0.04, 0.15 / metre, 0.015, 3.5 / metre},
	3: {"mohawk", 0.07, 0.275 / metre, 0.025, 6.0 / metre},
	4: {"tornado", 0.055, 0.2 / metre, 0.025, 4.5 / metre},
	5: {"prowler", 0.055, 0.2 / metre, 0.025, 4.5 / metre},
}

// ship is a player. The server reports one mostly when its keys change, so every client flies them all in between.
type ship struct {
	model
	id    protocol.ID
	name  string
	team  team
	isBot bool

	pos, vel grid.Vec // metres; metres a frame
	facing   float64
	health   float64 // 0 while dead or watching
	keys     keys
	inView   bool

	boosting, strafing, carrying, shielded, inferno bool
	speedUpgrades                                   uint8

	fix      protocol.Optional[grid.Vec] // its last place on the minimap
	fixFrame int64
}

func (s *ship) alive() bool { return s.health > 0 }

// setState takes the byte that holds a ship's keys and modes.
func (s *ship) setState(bits uint8) {
	s.keys = keys(bits) & flightKeys
	s.boosting = bits&(1<<4) != 0
	s.strafing = bits&(1<<5) != 0
	s.carrying = bits&(1<<7) != 0
}

// hold is for the bot's own ship, whose keys are known before the server reports them.
func (s *ship) hold(held keys) {
	s.keys = held
	s.boosting = held&keyBoost != 0
}

func (s *ship) setUpgrades(bits uint8) {
	s.speedUpgrades = bits & 7
	s.shielded = bits&(1<<3) != 0
	s.inferno = bits&(1<<4) != 0
}

// axis returns 1 or -1 if just one of two opposite keys is held, and otherwise 0.
func (k keys) axis(plus, minus keys) float64 {
	switch k & (plus | minus) {
	case plus:
		return 1
	case minus:
		return -1
	}
	return 0
}

// fly moves the ship on by a frame, as the server does. A bounce off a mountain comes as a packet.
func (s *ship) fly() {
	steering := s.keys.axis(keyRight, keyLeft)
	var push grid.Vec
	if s.strafing {
		push = grid.Heading(s.facing).Right().Scale(steering)
	} else {
		s.facing = grid.Turn(0, s.facing+steering*s.turn)
	}
	push = push.Add(grid.Heading(s.facing).Scale(s.keys.axis(keyThrust, keyReverse))).Unit()
	if s.boosting {
		push = push.Scale(boostFactor)
	}
	before := s.vel
	s.vel = s.vel.Add(push.Scale(s.thrust))
	if limit := s.speedLimit(); s.vel.Len() > limit {
		s.vel = s.vel.Limit(limit)
	} else {
		s.vel = s.vel.Scale(1 - s.drag)
	}
	s.moveBy(before.Add(s.vel).Scale(0.5))
}

func (s *ship) speedLimit() float64 {
	if s.carrying {
		return carrierSpeed
	}
	limit := s.topSpeed * (1 + upgradeFactor*float64(s.speedUpgrades))
	if s.boosting {
		limit *= boostFactor
	}
	if s.inferno {
		limit *= infernoFactor
	}
	return limit
}

// moveBy stops at the edge of the map.
func (s *ship) moveBy(step grid.Vec) {
	const margin = 0.5
	s.pos.X = math.Min(math.Max(s.pos.X+step.X, margin), mapWidth-margin)
	s.pos.Y = math.Min(math.Max(s.pos.Y+step.Y, margin), mapHeight-margin)
}

// locate takes the ship's place on the minimap, which comes every 5 s. Out of view,
// the ship is taken to fly on as it did between the last two.
func (s *ship) locate(fix protocol.Optional[grid.Vec], frame int64) {
	if fix.Present && !s.inView {
		s.pos = fix.Value
		s.vel = grid.Vec{}
		if s.fix.Present && frame > s.fixFrame {
			s.vel = fix.Value.Sub(s.fix.Value).Scale(1 / float64(frame-s.fixFrame)).Limit(s.topSpeed)
		}
	}
	s.fix = fix
	s.fixFrame = frame
}
