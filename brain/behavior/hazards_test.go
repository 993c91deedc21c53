package behavior_test

import (
	"math"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// menace is a hazard or a turret that the stage makes hurt.
type menace struct {
	*actor
	exposed int // ticks in which it reached a living bot
}

// endanger makes a hazard or a turret move, and cost bots some health a second.
func endanger(s *stage, a *actor, perSecond float64) *menace {
	m := &menace{actor: a}
	s.laws = append(s.laws, func() {
		if !slices.Contains(s.actors, a) {
			return
		}
		a.Pos = a.Pos.Add(a.Vel.Value.Scale(1.0 / tickRate))
		for _, bot := range s.actors {
			reached := bot.dist(a) < a.Radius || bot.dist(a) < a.Range && s.terrain.ClearShot(a.Pos, bot.Pos)
			if reached && bot.mind != nil && bot.Alive() {
				m.exposed++
				s.hurt(bot, perSecond/tickRate, a)
			}
		}
	})
	return m
}

func fire(s *stage, pos grid.Vec, radius, perSecond float64) *menace {
	return endanger(s, s.landmark(protocol.Entity{Kind: protocol.KindHazard, Pos: pos, Radius: radius}), perSecond)
}

func turret(s *stage, pos grid.Vec, reach, perSecond float64) *menace {
	return endanger(s, s.landmark(protocol.Entity{Kind: protocol.KindTurret, Team: "red", Pos: pos, Range: reach}), perSecond)
}

// respawn brings a bot back to where it is now a second after each death, and returns the count of deaths.
func respawn(s *stage, bot *actor) *int {
	home, deaths, ticksDead := bot.Pos, 0, 0
	s.laws = append(s.laws, func() {
		if bot.Alive() {
			return
		}
		if ticksDead == 0 {
			deaths++
		}
		if ticksDead++; ticksDead == tickRate {
			bot.Pos, bot.HP.Value, ticksDead = home, 100, 0
		}
	})
	return &deaths
}

func healthPack(s *stage, pos grid.Vec) {
	s.landmark(protocol.Entity{Kind: protocol.KindPickup, Item: "health", Pos: pos})
}

func wood(s *stage, pos grid.Vec) *actor {
	return s.landmark(protocol.Entity{Kind: protocol.KindResource, Item: "wood", Pos: pos, Amount: protocol.Some(100.0)})
}

func sendTo(bot *actor, place grid.Vec) {
	bot.order(nil, protocol.Event{Order: "goto", Pos: protocol.Some(place)})
}

// twoRooms has one passage, 5 m wide, whose middle is at (25, 10.5).
var twoRooms = field(50, 21, [4]int{20, 0, 10, 8}, [4]int{20, 13, 10, 8})

func TestHurtBotTakesTheHealthThatItCanGetToSafely(t *testing.T) {
	for name, guard := range map[string]func(*stage) *menace{
		"turret": func(s *stage) *menace { return turret(s, at(25, 8.5), 6, 20) },
		"hazard": func(s *stage) *menace { return fire(s, at(25, 10.5), 4, 20) },
	} {
		for _, health := range []float64{20, 44} { // the way would kill, or only cost too much
			s := newStage(t, twoRooms...)
			danger := guard(s)
			healthPack(s, at(32.5, 10.5))
			healthPack(s, at(0.5, 0.5))
			bot := s.bot("soldier", at(17.5, 10.5))
			bot.HP.Value = health
			s.until(6, "healing", func() bool { return bot.HP.Value > health })
			s.need(danger.exposed == 0, "%s, health %v: %d ticks in danger", name, health, danger.exposed)
		}
	}
}

func TestBotCrossesAHazardForTheOnlyHealthIfItWillSurvive(t *testing.T) {
	for health, crosses := range map[float64]bool{44: true, 15: false} {
		s := newStage(t, twoRooms...)
		danger := fire(s, at(25, 10.5), 2.6, 20)
		healthPack(s, at(29.5, 10.5))
		bot := s.bot("soldier", at(19.5, 10.5))
		bot.HP.Value = health
		s.run(8)
		s.need(bot.Alive() && (bot.HP.Value > health) == crosses && (danger.exposed > 0) == crosses, "health %v became %v", health, bot.HP.Value)
	}
}

func TestTheNearerPickupIsTheOneWithTheShorterWalk(t *testing.T) {
	atEachDelay(t, field(40, 30, [4]int{20, 0, 1, 28}), func(s *stage) {
		healthPack(s, at(22.5, 2.5))
		healthPack(s, at(6.5, 2.5))
		bot := s.bot("soldier", at(18.5, 2.5))
		bot.HP.Value = 30
		s.until(3.5, "healing", func() bool { return bot.HP.Value > 30 })
	})
}

func TestHurtBotDoesNotFetchHealthPastAnEnemy(t *testing.T) {
	s := newStage(t, field(70, 9)...)
	s.rules.Weapon.Range, s.rules.Sight, s.rules.FOV = 5, 30, 2*math.Pi
	s.human("red", at(40.5, 4.5))
	healthPack(s, at(49.5, 4.5))
	healthPack(s, at(5.5, 4.5))
	bot := s.bot("soldier", at(30.5, 4.5))
	bot.HP.Value = 20
	s.until(7, "healing", func() bool { return bot.HP.Value > 20 })
	s.need(bot.Pos.X < 10, "it went past the enemy")
}

func TestNoBrainKeepsDyingInOnePassage(t *testing.T) {
	for _, name := range []string{"soldier", "sentry", "ghost", "worker"} {
		s := newStage(t, twoRooms...)
		fire(s, at(25, 10.5), 4, 2000)
		bot := s.bot(name, at(5.5, 10.5))
		deaths, walked := respawn(s, bot), 0.0
		s.run(90, func() { walked += bot.Vel.Value.Len() / tickRate })
		s.need(*deaths <= 1 && walked > 250, "%s died %d times and walked %.0f m", name, *deaths, walked)
	}
}

func TestBotTurnsBackFromAHazardThatHurtsMoreThanItThought(t *testing.T) {
	atEachDelay(t, twoRooms, func(s *stage) {
		danger := fire(s, at(25, 10.5), 4, 70)
		bot := s.bot("soldier", at(5.5, 10.5))
		s.run(40)
		s.need(danger.exposed > 0 && bot.Alive(), "%d ticks in the hazard left it %v health", danger.exposed, bot.HP.Value)
	})
}

func TestRoamerCrossesAHazardThatProvesMild(t *testing.T) {
	s := newStage(t, twoRooms...)
	fire(s, at(25, 10.5), 4, 1)
	bot := s.bot("soldier", at(5.5, 10.5))
	s.until(30, "the far room", func() bool { return bot.Pos.X > 32 })
}

func TestADaringTripTakesADetourRatherThanDie(t *testing.T) {
	s := newStage(t, field(40, 24)...)
	s.rules.Sight = 40
	danger := fire(s, at(20.5, 12.5), 5, 20)
	prey, bot := s.human("red", at(35.5, 12.5)), s.bot("ghost", at(5.5, 12.5))
	bot.HP.Value = 30
	s.until(9, "catching up", func() bool { return bot.dist(prey) < 2 })
	s.need(danger.exposed == 0, "%d ticks in the hazard", danger.exposed)
}

func TestAnOrderSendsABotThroughAHazard(t *testing.T) {
	s := newStage(t, twoRooms...)
	fire(s, at(25, 10.5), 4, 5)
	bot, goal := s.bot("soldier", at(5.5, 10.5)), at(44.5, 10.5)
	bot.HP.Value = 20 // too little, by its first guess
	sendTo(bot, goal)
	s.until(9, "arrival", func() bool { return bot.Pos.Dist(goal) <= 1 })
}

func TestAnOrderThatHasKilledIsGivenUp(t *testing.T) {
	s := newStage(t, twoRooms...)
	fire(s, at(25, 10.5), 4, 200)
	bot := s.bot("soldier", at(5.5, 10.5))
	deaths := respawn(s, bot)
	for order := 1; order <= 2; order++ {
		sendTo(bot, at(44.5, 10.5))
		s.run(20)
		s.need(*deaths == order && bot.told("notice") == order, "%d deaths and %d notices", *deaths, bot.told("notice"))
	}
}

func TestWorkerChoosesByTheWayAndThePlace(t *testing.T) {
	for name, c := range map[string]struct {
		rows []string
		fire grid.Vec
	}{
		"in a hazard":     {field(50, 21), at(32.5, 10.5)},
		"beyond a hazard": {twoRooms, at(25, 10.5)},
		"round a wall":    {field(50, 60, [4]int{25, 0, 1, 58}), at(45, 45)},
	} {
		s := newStage(t, c.rows...)
		danger := fire(s, c.fire, 4, 20)
		depot := s.landmark(protocol.Entity{Kind: protocol.KindDepot, Pos: at(17.5, 10.5)})
		near := wood(s, at(32.5, 10.5))
		wood(s, at(0.5, 0.5))
		s.bot("worker", at(18.5, 10.5))
		s.until(35, name+": three loads", func() bool { return depot.Amount.Value >= 15 })
		s.need(danger.exposed == 0 && near.Amount.Value == 100, "%s: %d ticks in the hazard", name, danger.exposed)
	}
}

func TestWorkerLeavesAResourceThatCatchesFire(t *testing.T) {
	s := newStage(t, field(40, 20)...)
	depot := s.landmark(protocol.Entity{Kind: protocol.KindDepot, Pos: at(4.5, 10.5)})
	near := wood(s, at(12.5, 10.5))
	wood(s, at(25.5, 10.5))
	bot := s.bot("worker", at(10.5, 10.5))
	s.until(3, "gathering", func() bool { return bot.done["gather"] > 0 })
	danger := fire(s, near.Pos, 3, 20)
	s.until(20, "a load", func() bool { return depot.Amount.Value > 0 })
	s.need(danger.exposed < tickRate, "%d ticks in the hazard", danger.exposed)
}

func TestPatrolSkipsAWaypointInAHazard(t *testing.T) {
	s := newStage(t, field(40, 30)...)
	var waypoints []*actor
	for _, p := range []grid.Vec{at(5.5, 5.5), at(20.5, 25.5), at(35.5, 5.5)} {
		waypoints = append(waypoints, s.landmark(protocol.Entity{Kind: protocol.KindWaypoint, Pos: p}))
	}
	danger := fire(s, waypoints[1].Pos, 2, 20)
	bot := s.bot("sentry", at(6.5, 6.5))
	for _, i := range []int{0, 2, 0} {
		s.until(8, "the next waypoint", func() bool { return bot.dist(waypoints[i]) < 1.5 })
	}
	s.need(danger.exposed == 0, "%d ticks in the hazard", danger.exposed)
}

func TestCoverInAHazardIsNoCover(t *testing.T) {
	s := newStage(t, field(30, 20, [4]int{12, 12, 1, 2})...)
	danger := fire(s, at(10, 13.5), 2.5, 20)
	s.human("red", at(24.5, 10.5)).HP.Value = 100
	bot := s.bot("soldier", at(12.5, 9.5))
	bot.give("ammo", 0)
	s.until(2, "looking for cover", func() bool { return bot.noted(brain.NoteAction, "take_cover") > 0 })
	s.run(4)
	s.need(danger.exposed == 0, "%d ticks in the hazard", danger.exposed)
}

func TestCompanionWaitsOutsideTheHazardThatItsPartnerIsIn(t *testing.T) {
	for name, place := range map[string]func(*stage) *menace{
		"hazard": func(s *stage) *menace { return fire(s, at(28.5, 15.5), 6, 10) },
		"turret": func(s *stage) *menace { return turret(s, at(28.5, 17.5), 9, 10) },
	} {
		for _, brainName := range []string{"soldier", "medic"} {
			s := newStage(t, field(55, 32)...)
			danger := place(s)
			human, bot := s.human("blue", at(8.5, 15.5)), s.bot(brainName, at(5.5, 15.5))
			bot.order(human, protocol.Event{Order: "follow"})
			s.run(10, func() { s.walk(human, at(28.5, 15.5)) })
			waiting := bot.Pos
			s.run(2)
			s.need(bot.dist(human) < 13 && bot.Pos == waiting, "%s, %s: it waits %.1f m off, or fidgets", name, brainName, bot.dist(human))
			s.run(12, func() { s.walk(human, at(48.5, 15.5)) })
			s.need(danger.exposed == 0 && bot.dist(human) < 5, "%s, %s: %d ticks in danger, and %.1f m behind", name, brainName, danger.exposed, bot.dist(human))
		}
	}
}

func TestMedicLearnsNotToHealInALethalHazard(t *testing.T) {
	s := newStage(t, field(40, 20)...)
	fire(s, at(25.5, 10.5), 5, 500)
	human := s.human("blue", at(25.5, 10.5))
	bot := recruit(s, human, at(10.5, 10.5), 5)
	deaths := respawn(s, bot)
	human.HP.Value = 20
	s.run(30)
	s.need(*deaths <= 1, "%d deaths", *deaths)
}

func TestSoldierWithoutAmmoSearchesWhereItHasNotLooked(t *testing.T) {
	for seed := range uint64(4) {
		s := newStage(t, field(40, 24, [4]int{8, 0, 1, 16})...)
		s.seed = seed
		bot := s.bot("soldier", at(14.5, 8.5))
		bot.give("ammo", 0)
		s.human("red", at(24.5, 8.5))
		s.add(protocol.Entity{Kind: protocol.KindPickup, Item: "ammo", Pos: at(3.5, 4.5), Amount: protocol.Some(30.0)})
		s.until(30, "ammunition", func() bool { return bot.held("ammo") > 0 })
	}
}
