package behavior_test

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func boulder(s *stage, pos, velocity grid.Vec, radius float64) *menace {
	return endanger(s, s.add(protocol.Entity{Kind: protocol.KindHazard, Pos: pos, Vel: protocol.Some(velocity), Radius: radius}), 40)
}

func TestTripMissesAHazardThatCrossesIt(t *testing.T) {
	for _, speed := range []float64{1, 3, 5, 8} {
		for _, lead := range []float64{-0.6, 0, 0.6} { // seconds by which the hazard is at the crossing first
			for _, delay := range []int{0, 4} {
				s := newStage(t, field(50, 60)...)
				s.delay, s.rules.FOV, s.rules.Sight = delay, 2*math.Pi, 40
				danger := boulder(s, at(25.5, 30.5-speed*(4-lead)), at(0, speed), 3)
				bot, goal := s.bot("soldier", at(5.5, 30.5)), at(45.5, 30.5)
				sendTo(bot, goal)
				took := s.until(20, "arrival", func() bool { return bot.Pos.Dist(goal) <= 1 })
				if danger.exposed > 0 || took > 10 { // 7.8 s with nothing in the way
					t.Errorf("speed %v, lead %v, delay %d: %d ticks in the hazard, %.1f s", speed, lead, delay, danger.exposed, took)
				}
			}
		}
	}
}

func TestTripMakesNoDetourForAHazardThatWillHaveGone(t *testing.T) {
	s := newStage(t, field(50, 40)...)
	boulder(s, at(22.5, 15.5), at(0, 4), 4)
	bot, goal := s.bot("soldier", at(5.5, 15.5)), at(45.5, 15.5)
	sendTo(bot, goal)
	s.until(8.2, "arrival", func() bool {
		s.need(math.Abs(bot.Pos.Y-15.5) < 2, "it swerved to %.1f", bot.Pos)
		return bot.Pos.Dist(goal) <= 1
	})
}

func TestTripWaitsInACorridorForAHazardToPass(t *testing.T) {
	atEachDelay(t, field(40, 1), func(s *stage) {
		danger := boulder(s, at(18.5, -3), at(0, 1), 2.5)
		bot, goal := s.bot("soldier", at(2.5, 0.5)), at(37.5, 0.5)
		sendTo(bot, goal)
		s.until(13, "arrival", func() bool { return bot.Pos.Dist(goal) <= 1 })
		s.need(danger.exposed == 0, "%d ticks in the hazard", danger.exposed)
	})
}

func TestTripPassesAHazardThatComesHeadOn(t *testing.T) {
	atEachDelay(t, field(60, 20), func(s *stage) {
		s.rules.FOV = 2 * math.Pi
		danger := boulder(s, at(40.5, 10.5), at(-4, 0), 3)
		bot, goal := s.bot("soldier", at(5.5, 10.5)), at(55.5, 10.5)
		sendTo(bot, goal)
		s.until(12, "arrival", func() bool { return bot.Pos.Dist(goal) <= 1 })
		s.need(danger.exposed == 0, "%d ticks in the hazard", danger.exposed)
	})
}

func TestGuardStepsAsideForAHazardAndComesBack(t *testing.T) {
	for name, order := range map[string]protocol.OrderWord{"soldier": "hold", "sentry": "patrol"} {
		for _, speed := range []float64{1.5, 4, 8} {
			s := newStage(t, field(60, 20)...)
			s.rules.FOV, s.rules.Sight = 2*math.Pi, 40
			post := s.landmark(protocol.Entity{Kind: protocol.KindWaypoint, Pos: at(25.5, 10.5)})
			danger := boulder(s, at(28.5+3*speed, 10.5), at(-speed, 0), 3)
			bot := s.bot(name, post.Pos)
			bot.order(nil, protocol.Event{Order: order})
			s.run(12, func() { s.need(bot.dist(post) < 9, "%s, speed %v: it was driven to %.1f", name, speed, bot.Pos) })
			s.need(danger.exposed == 0 && bot.dist(post) < 1, "%s, speed %v: %d ticks in the hazard, and %.1f m off", name, speed, danger.exposed, bot.dist(post))
		}
	}
}
