package main

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// steer repeats a command every tick, and returns how many frames the fire key was held.
func (s scene) steer(p *pilot, command protocol.Command, frames int) (firing int) {
	for frame := range frames {
		if frame%framesPerTick == 0 {
			p.follow(&command)
		}
		s.held = p.keys(s.self, s.energy)
		if s.held&keyFire != 0 {
			firing++
		}
		s.step()
	}
	return firing
}

func TestTheShipTakesTheHeadingAndSpeedThatAreCommanded(t *testing.T) {
	for _, heading := range []float64{-3, -1.5, 0, 0.7, 2} {
		for _, throttle := range []float64{0.8, 0.5, 0, -1} {
			s := newScene(t)
			s.self.vel = grid.Vec{X: predator.topSpeed}
			move := grid.Heading(heading).Scale(throttle)
			want(t, "frames of fire", s.steer(new(pilot), protocol.Command{Move: move, Face: protocol.Some(heading)}, 4*frameRate), 0)
			self := s.view().Self
			wantAbout(t, "heading's error", grid.Turn(heading, self.Facing.Value), 0, 0.04)
			wantAt(t, "velocity", self.Vel.Value.Scale(1/rules().Speed), move.X, move.Y, 0.1)
			want(t, "turning keys at the end", s.held&(keyLeft|keyRight), 0)
		}
	}
}

func TestSpareEnergyBoostsTheShipButLeavesItAShot(t *testing.T) {
	for carrying, wanted := range map[bool]float64{false: 6, true: 300.0 / 64} {
		s, p := newScene(t), new(pilot)
		s.self.carrying = carrying
		s.self.vel = grid.Vec{Y: -carrierSpeed}
		const seconds = 15
		for range seconds * frameRate / framesPerTick {
			s.steer(p, protocol.Command{Move: grid.Vec{Y: -1}}, framesPerTick)
			want(t, "cooldown", s.view().Self.Cooldown, 0)
		}
		wantAbout(t, "mean speed", (128-s.self.pos.Y)/seconds, wanted, 0.1)
	}
}

func TestAShotWaitsForTheTurn(t *testing.T) {
	s, p := newScene(t), new(pilot)
	turn := protocol.Command{Face: protocol.Some(0.13 - math.Pi/2)}
	attack := turn
	attack.Act.Do = protocol.DoAttack
	want(t, "in the two frames of the turn", s.steer(p, attack, 2), 0)
	want(t, "after them", s.steer(p, turn, frameRate), 4)
}

func TestAnOldCommandLapses(t *testing.T) {
	s, p := newScene(t), new(pilot)
	p.follow(&protocol.Command{Move: grid.Vec{Y: -1}})
	for range frameRate {
		want(t, "within a second", p.keys(s.self, 0), keyThrust)
	}
	want(t, "after it", p.keys(s.self, 0), 0)
}
