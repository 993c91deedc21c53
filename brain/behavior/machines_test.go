package behavior_test

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func TestHunterFeelsItsWayPastAFence(t *testing.T) {
	atEachDelay(t, field(40, 24), func(s *stage) {
		for y := 10; y < 14; y++ {
			s.terrain.Set(grid.Cell{X: 12, Y: y}, grid.Low)
		}
		s.rules.FOV, s.rules.Weapon.Range = 2*math.Pi, 3
		s.bot("hunter", at(5.5, 12.2))
		enemy := s.human("red", at(19.5, 12.2))
		s.until(10, "a hit", func() bool { return enemy.HP.Value < 100 })
	})
}

func TestHunterGetsOutOfADeadEnd(t *testing.T) {
	atEachDelay(t, []string{
		"..........#########",
		"..........#########",
		"............B.....#",
		"..................#",
		"..........#########",
	}, func(s *stage) {
		bot := s.bot("hunter", s.marks['B'])
		s.until(15, "leaving", func() bool { return bot.Pos.X < 9 })
	})
}

func TestSentryGoesBackToItsPatrolUnlessSetNeverToGiveUp(t *testing.T) {
	for file, patrols := range map[string]int{
		"sentry": 2,
		"{extends: sentry, conditions: {gives_up: {constant: false}}}": 1,
	} {
		s := newStage(t, field(40, 40)...)
		bot := s.bot(file, at(5.5, 20.5))
		s.run(0.5)
		enemy := s.human("red", bot.Pos.Add(grid.Heading(bot.Facing.Value).Scale(4)))
		s.until(3, "a hit", func() bool { return enemy.HP.Value < 100 })
		s.remove(enemy)
		s.run(10)
		s.need(bot.noted(brain.NoteState, "search") == 1, "%s: it did not search", file)
		s.need(bot.noted(brain.NoteState, "patrol") == patrols, "%s: it began %d patrols", file, bot.noted(brain.NoteState, "patrol"))
	}
}

func TestGhostChasesEvadesAndChasesAgain(t *testing.T) {
	atEachDelay(t, field(60, 60), func(s *stage) {
		bot, prey := s.bot("ghost", at(18.5, 30.5)), s.human("red", at(30.5, 30.5))
		s.until(4, "the chase", func() bool { return bot.dist(prey) < 1.5 })
		prey.Effects.Set("power", 10)
		s.until(3, "evading", func() bool { return bot.dist(prey) > 8 })
		prey.Effects = protocol.Quantities{}
		s.until(4, "the second chase", func() bool { return bot.dist(prey) < 1.5 })
		s.need(bot.tried("attack") == 0, "a ghost fired")
	})
}
