package behavior_test

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func withSkill(t testing.TB, name string) func(*brain.MindOptions) {
	return func(o *brain.MindOptions) { o.Skill = skill(t, name) }
}

func TestSoldierDefeatsAVisibleEnemyAndWastesNoActs(t *testing.T) {
	atEachDelay(t, field(30, 20), func(s *stage) {
		bot, enemy := s.bot("soldier", at(5.5, 10.5)), s.human("red", at(15.5, 12.5))
		s.until(12, "ten hits", func() bool { return !enemy.Alive() })
		s.run(1)
		s.need(bot.tried("attack") == bot.done["attack"], "%d attacks sent, %d carried out", bot.tried("attack"), bot.done["attack"])
	})
}

func TestSkillSetsTheTimeFromFirstSightToFirstShot(t *testing.T) {
	for name, want := range map[string]float64{"easy": 0.8, "normal": 0.4, "hard": 0.25, "expert": 0.1} {
		s := newStage(t, field(30, 20)...)
		bot := s.bot("soldier", at(5.5, 10.5), withSkill(t, name))
		bot.order(nil, protocol.Event{Order: "hold"})
		s.human("red", at(15.5, 10.5))
		s.step()
		took := s.until(2, "a shot", func() bool { return bot.tried("attack") > 0 })
		s.need(math.Abs(took-want) < 0.03, "%s fired after %.2f s, want %v", name, took, want)
	}
}

func TestSoldierDoesNotNoticeAnEnemyBehindIt(t *testing.T) {
	s := newStage(t, field(100, 100)...)
	bot, enemy := s.bot("soldier", at(50.5, 50.5)), s.human("red", at(46.5, 50.5))
	s.run(5, func() { enemy.Pos = bot.Pos.Sub(grid.Heading(bot.Facing.Value).Scale(4)) })
	s.need(bot.noted(brain.NoteGoal, "fight") == 0, "it took up the fight")
}

func TestSoldierTurnsOnWhoeverHitsIt(t *testing.T) {
	atEachDelay(t, field(100, 100), func(s *stage) {
		bot := s.bot("soldier", at(50.5, 50.5))
		s.run(2)
		enemy := s.human("red", bot.Pos.Sub(grid.Heading(bot.Facing.Value).Scale(8)))
		s.hurt(bot, 10, enemy)
		s.until(4, "a hit in return", func() bool { return enemy.HP.Value < 100 })
	})
}

func TestSoldierLooksIntoANoiseRoundACorner(t *testing.T) {
	s := newStage(t, field(40, 30, [4]int{15, 0, 1, 12})...)
	bot, enemy := s.bot("soldier", at(10.5, 5.5)), s.human("red", at(20.5, 2.5))
	bot.events = append(bot.events, protocol.Event{Type: protocol.EventSound, What: "shot", Pos: protocol.Some(enemy.Pos)})
	s.until(7, "a hit", func() bool { return enemy.HP.Value < 100 })
}

func TestSoldierSearchesWhereTheEnemyWasLastSeen(t *testing.T) {
	s := newStage(t, field(60, 40, [4]int{24, 21, 1, 12})...)
	bot, enemy := s.bot("soldier", at(5.5, 20.5)), s.human("red", at(24.5, 20.5))
	s.run(0.2)
	s.until(10, "finding it behind the wall", func() bool { s.walk(enemy, at(26.5, 20.5)); return enemy.Pos.X > 26 })
	s.until(10, "finding it behind the wall", func() bool { s.walk(enemy, at(26.5, 27.5)); return enemy.Pos.Y > 27 && bot.Pos.X > 24 })
	hp := enemy.HP.Value
	s.until(4, "another hit", func() bool { return enemy.HP.Value < hp })
}

func TestSoldierLeadsARunner(t *testing.T) {
	rows := field(30, 40)
	for y := range rows {
		rows[y] = rows[y][:9] + "~" + rows[y][10:]
	}
	atEachDelay(t, rows, func(s *stage) {
		bot, enemy := s.bot("soldier", at(5.5, 20.5), withSkill(t, "expert")), s.human("red", at(14.5, 20.5))
		enemy.HP.Value, enemy.MaxHP = 1e6, 1e6
		to := at(14.5, 30.5)
		s.run(20, func() {
			if s.walk(enemy, to) {
				to.Y = 41 - to.Y
			}
		})
		hits, shots := int(1e6-enemy.HP.Value)/10, bot.done["attack"]
		s.need(shots >= 25 && hits*4 >= shots*3, "%d hits from %d shots", hits, shots)
	})
}

func TestSoldierNeverFiresThroughAFriend(t *testing.T) {
	atEachDelay(t, field(30, 20), func(s *stage) {
		s.rules.FriendlyFire = true
		bot, friend, enemy := s.bot("soldier", at(5.5, 10.5)), s.human("blue", at(10.5, 10.5)), s.human("red", at(15.5, 10.5))
		s.run(3, func() { s.walk(friend, bot.Pos.Add(enemy.Pos).Scale(0.5)) })
		friend.Vel.Value = grid.Vec{}
		s.until(20, "ten hits", func() bool { return !enemy.Alive() })
		s.need(friend.HP.Value == 100, "it shot its friend")
	})
}

func TestSoldierDodgesAShot(t *testing.T) {
	atEachDelay(t, field(30, 20), func(s *stage) {
		bot := s.bot("soldier", at(5.5, 10.5))
		bot.order(nil, protocol.Event{Order: "hold"})
		s.run(0.5)
		shot := s.add(protocol.Entity{Kind: protocol.KindProjectile, Team: "red", Pos: at(20.5, 10.5), Vel: protocol.Some(at(-15, 0))})
		s.run(1.5, func() {
			s.need(bot.Pos.Dist(bot.Pos.NearestOn(shot.Pos, shot.Pos.Add(at(0.75, 0)))) > s.rules.Radius, "it was hit")
		})
		s.until(2, "going back to its post", func() bool { return bot.Pos.Dist(at(5.5, 10.5)) <= 0.5 })
	})
}

func TestBeatenSoldierTakesCover(t *testing.T) {
	s := newStage(t, field(30, 20, [4]int{8, 12, 1, 4})...)
	bot, enemy := s.bot("soldier", at(6.5, 10.5)), s.human("red", at(17.5, 10.5))
	bot.HP.Value = 20
	s.until(2, "getting out of the line of fire", func() bool { return !s.terrain.ClearShot(bot.Pos, enemy.Pos) })
}

func TestOutnumberedSoldierFallsBack(t *testing.T) {
	s := newStage(t, field(60, 30)...)
	bot := s.bot("soldier", at(30.5, 15.5))
	for y := range 4 {
		s.human("red", at(38.5, 14.5+float64(y)))
	}
	s.until(3, "falling back", func() bool { return bot.Pos.Dist(at(38.5, 15.5)) > 14 })
}

// Health that hovers round the threshold must not flip the goal to and fro.
func TestRetreatLastsUntilAHigherThreshold(t *testing.T) {
	s := newStage(t, field(30, 20)...)
	bot, enemy := s.bot("soldier", at(6.5, 10.5)), s.human("red", at(14.5, 10.5))
	s.run(2.5, func() { enemy.HP.Value, bot.HP.Value = 100, 44+2*float64(s.tick%2) })
	s.need(bot.noted(brain.NoteGoal, "survive") == 1, "it chose to retreat %d times", bot.noted(brain.NoteGoal, "survive"))
}

func TestHurtSoldierUsesOneMedkit(t *testing.T) {
	atEachDelay(t, field(20, 20), func(s *stage) {
		bot := s.bot("soldier", at(5.5, 5.5))
		bot.give("medkit", 2)
		bot.HP.Value = 30
		s.run(3)
		s.need(bot.HP.Value == 90 && bot.tried("heal") == 1, "health %v after %d tries", bot.HP.Value, bot.tried("heal"))
	})
}

func TestSoldierFetchesWhatItLacks(t *testing.T) {
	for _, item := range []string{"ammo", "health", "medkit", "power", "x-shield"} {
		s := newStage(t, field(60, 60)...)
		bot := s.bot("soldier", at(30.5, 30.5))
		bot.Items.Set("ammo", 3)
		bot.HP.Value = 50
		pickup := s.add(protocol.Entity{Kind: protocol.KindPickup, Item: item, Pos: at(37.5, 34.5)})
		s.until(3, "fetching "+item, func() bool { return bot.dist(pickup) < 0.8 })
	}
}

func TestSoldierLeavesAPickupThatItCannotHave(t *testing.T) {
	s := newStage(t, field(40, 40)...)
	for _, c := range []grid.Cell{{X: 11, Y: 10}, {X: 13, Y: 10}, {X: 12, Y: 9}, {X: 12, Y: 11}} {
		s.terrain.Set(c, grid.Low)
	}
	bot := s.bot("soldier", at(6.5, 10.5))
	s.add(protocol.Entity{Kind: protocol.KindPickup, Item: "power", Pos: at(12.5, 10.5)})
	s.run(10)
	s.need(bot.noted(brain.NoteAction, "fetch_bonus") == 2, "it keeps trying: %v", bot.notes)
}

func TestSoldierLeavesAHazardAndKeepsOut(t *testing.T) {
	atEachDelay(t, field(30, 30), func(s *stage) {
		bot := s.bot("soldier", at(15.5, 15.5))
		bot.order(nil, protocol.Event{Order: "hold"})
		s.run(0.5)
		hazard := s.add(protocol.Entity{Kind: protocol.KindHazard, Pos: at(16.5, 15.5), Radius: 4})
		s.until(2, "getting out", func() bool { return bot.dist(hazard) > 4 })
		s.run(5, func() { s.need(bot.dist(hazard) > 4, "it went back in") })
	})
}

func TestSoldierCrossesAHazardThatIsTheOnlyWay(t *testing.T) {
	s := newStage(t, field(40, 3)...)
	s.landmark(protocol.Entity{Kind: protocol.KindHazard, Pos: at(20, 1.5), Radius: 4})
	bot := s.bot("soldier", at(2.5, 1.5))
	bot.order(nil, protocol.Event{Order: "goto", Pos: protocol.Some(at(37.5, 1.5))})
	s.until(8, "arrival", func() bool { return bot.Pos.X > 36.5 })
}

func TestRoamingSoldierKeepsOutOfATurretsRange(t *testing.T) {
	s := newStage(t, field(40, 40)...)
	turret := s.landmark(protocol.Entity{Kind: protocol.KindTurret, Pos: at(20, 20), Range: 9})
	bot := s.bot("soldier", at(3.5, 3.5))
	quarters := map[[2]bool]bool{}
	s.run(60, func() {
		s.need(bot.dist(turret) > 9, "it came into range")
		quarters[[2]bool{bot.Pos.X > 20, bot.Pos.Y > 20}] = true
	})
	s.need(len(quarters) == 4, "it explored %d quarters of the map", len(quarters))
}

func TestIdleSoldiersMakeForTheFarSideTogether(t *testing.T) {
	s := newStage(t, field(100, 40, [4]int{40, 8, 2, 24})...)
	a, b := s.bot("soldier", at(5.5, 10.5)), s.bot("soldier", at(5.5, 14.5))
	s.until(25, "crossing the map", func() bool { return a.Pos.X > 80 && b.Pos.X > 80 })
}

func TestLoneSoldierDoesNotLookForATeam(t *testing.T) {
	s := newStage(t, field(40, 40)...)
	bot := s.bot("soldier", at(5.5, 10.5))
	s.run(10)
	s.need(bot.noted(brain.NoteNoPlan, "") == 0, "it failed at something: %v", bot.notes)
}

func TestWithoutMaxHPTheMostHealthSeenIsFull(t *testing.T) {
	s := newStage(t, field(20, 20)...)
	bot := s.bot("soldier", at(5.5, 5.5))
	bot.give("medkit", 1)
	bot.HP.Value, bot.MaxHP = 3, 0
	s.run(1)
	s.need(bot.tried("heal") == 0, "it took 3 lives of 3 for a wound")
	bot.HP.Value = 1
	s.until(1, "healing", func() bool { return bot.tried("heal") == 1 })
}
