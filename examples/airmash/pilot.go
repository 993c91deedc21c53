package main

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	commandFrames = frameRate         // for which a command is followed if no other comes
	fullThrottle  = 0.9               // from this share of top speed on, thrust stays on
	boostAngle    = 0.3               // radians off course, beyond which the ship does not boost
	boostReserve  = shotEnergy + 0.05 // the energy at which a boost ends
	speedSlack    = 0.06              // the share of top speed by which the ship may miss the wanted speed
)

// pilot turns commands into keys. It works frame by frame, since a ship turns 11° in one of the bot's ticks.
type pilot struct {
	move    grid.Vec
	face    protocol.Optional[float64]
	age     int // frames since the command
	trigger int // frames for which an attack is still wanted
}

func (p *pilot) follow(command *protocol.Command) {
	p.move = command.Move.Limit(1)
	p.face = command.Face
	p.age = 0
	if command.Act.Do == protocol.DoAttack && p.trigger <= framesPerTick {
		p.trigger = 2 * framesPerTick
	}
}

// keys returns what to hold during the next frame.
func (p *pilot) keys(s *ship, energy float64) keys {
	p.age++
	if p.age > commandFrames {
		return 0
	}
	turn := p.turn(s)
	held := turn | p.throttle(s)
	if p.boosts(s, energy) {
		held |= keyBoost
	}
	// A shot follows the turn, but waits no more than a tick for it.
	if p.trigger > 0 && (turn == 0 || p.trigger <= framesPerTick) {
		held |= keyFire
	}
	p.trigger = max(0, p.trigger-1)
	return held
}

func (p *pilot) turn(s *ship) keys {
	gap := grid.Turn(s.facing, p.face.Or(s.facing))
	switch {
	case math.Abs(gap) <= 0.6*s.turn: // a little over half a frame's turn, so that the keys do not alternate
		return 0
	case gap > 0:
		return keyRight
	}
	return keyLeft
}

// throttle brings the speed along the nose to that of the move.
func (p *pilot) throttle(s *ship) keys {
	nose := grid.Heading(s.facing)
	wanted := p.move.Dot(nose)
	gap := wanted - s.vel.Dot(nose)/s.topSpeed
	switch {
	case wanted >= fullThrottle:
		return keyThrust
	case wanted <= -fullThrottle:
		return keyReverse
	case gap > speedSlack:
		return keyThrust
	case gap < -speedSlack:
		return keyReverse
	}
	return 0
}

// boosts spends spare energy while the ship flies straight at full throttle: from a full bar
// down to what a shot needs. A carrier gains nothing by it.
func (p *pilot) boosts(s *ship, energy float64) bool {
	straight := p.move.Dot(grid.Heading(s.facing)) >= fullThrottle && math.Abs(grid.Turn(s.facing, p.face.Or(s.facing))) < boostAngle
	spare := energy >= 1 || s.boosting && energy > boostReserve
	return straight && spare && !s.carrying && p.trigger == 0
}
