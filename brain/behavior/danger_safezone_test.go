package behavior_test

import (
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// safeZone adds one that hurts whoever is outside it by 5 a second.
func safeZone(s *stage, pos grid.Vec, radius float64) *actor {
	zone := s.add(protocol.Entity{Kind: protocol.KindSafeZone, Pos: pos, Radius: radius})
	s.laws = append(s.laws, func() {
		for _, a := range s.actors {
			if a.mind != nil && a.dist(zone) > zone.Radius {
				a.HP.Value -= 5.0 / tickRate
				a.events = append(a.events, protocol.Event{Type: protocol.EventHit, Damage: 5.0 / tickRate})
			}
		}
	})
	return zone
}

func TestSoldierKeepsAheadOfAShrinkingSafeZone(t *testing.T) {
	atEachDelay(t, field(60, 60, [4]int{20, 22, 2, 14}, [4]int{34, 20, 8, 2}, [4]int{40, 30, 2, 8}), func(s *stage) {
		zone := safeZone(s, at(30, 30), 28)
		bot := s.bot("soldier", at(12.5, 40.5))
		s.human("red", at(4.5, 45.5)).HP.Value = 5000 // left behind by the zone
		s.run(35, func() {
			share := min(s.now()/30, 1)
			zone.Pos, zone.Radius = at(30+18*share, 30-16*share), 28-25*share
		})
		s.need(bot.HP.Value >= 95, "it has %v health left", bot.HP.Value)
	})
}

func TestSoldierRunsForASafeZoneThatIsFarOff(t *testing.T) {
	s := newStage(t, field(80, 20, [4]int{68, 6, 6, 8})...) // the zone's centre is in the block
	zone := safeZone(s, at(71, 10), 8)
	bot := s.bot("soldier", at(4.5, 10.5))
	s.human("red", at(10.5, 4.5)).HP.Value = 5000
	s.until(13, "the zone", func() bool { return bot.dist(zone) < zone.Radius })
}

func TestNoPlaceOutsideTheSafeZoneIsChosen(t *testing.T) {
	s := newStage(t, field(60, 30)...)
	safeZone(s, at(20, 15), 14)
	healthPack(s, at(37.5, 15.5))
	healthPack(s, at(10.5, 15.5))
	wood(s, at(36.5, 12.5))
	wood(s, at(10.5, 12.5))
	withReferee(s).flag("red", at(50.5, 15.5))
	soldier, worker := s.bot("soldier", at(30.5, 15.5)), s.bot("worker", at(30.5, 12.5))
	soldier.HP.Value = 30
	s.run(10)
	s.need(soldier.HP.Value == 80, "the soldier has %v health", soldier.HP.Value)
	s.need(worker.HP.Value == 100 && worker.held("wood") > 0, "the worker has %v health and %v wood", worker.HP.Value, worker.held("wood"))
}

func TestAnOrderTakesABotOutOfTheSafeZone(t *testing.T) {
	s := newStage(t, field(60, 30)...)
	zone := safeZone(s, at(20, 15), 14)
	bot := s.bot("soldier", at(20.5, 15.5))
	sendTo(bot, at(45.5, 15.5))
	s.until(6, "the place", func() bool { return bot.Pos.Dist(at(45.5, 15.5)) < 1 })
	s.until(4, "coming back", func() bool { return bot.dist(zone) < zone.Radius })
	health := bot.HP.Value
	s.run(8)
	s.need(bot.HP.Value >= health-1, "it went out again")
}
