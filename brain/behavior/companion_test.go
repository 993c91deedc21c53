package behavior_test

import (
	"math"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// recruit seats a soldier with some medkits and has it follow human.
func recruit(s *stage, human *actor, pos grid.Vec, medkits float64) *actor {
	s.t.Helper()
	bot := s.bot("soldier", pos)
	bot.give("medkit", medkits)
	bot.order(human, protocol.Event{Order: "follow"})
	s.until(1, "pairing", func() bool { return bot.told("accept") == 1 && bot.partner == human.ID })
	return bot
}

func TestFollowerStopsShortAndStaysStill(t *testing.T) {
	for delay := range 7 {
		s := newStage(t, field(40, 20)...)
		s.delay = delay
		human := s.human("blue", at(10.5, 10.5))
		bot := recruit(s, human, at(7.5, 10.5), 0)
		noContact := func() { s.need(bot.dist(human) > 1.5, "delay %d: it came within %.1f m", delay, bot.dist(human)) }
		s.run(5, func() { s.walk(human, at(20.5, 10.5)) }, noContact)
		s.need(bot.dist(human) >= 2 && bot.dist(human) <= 4, "delay %d: it rests %.1f m away", delay, bot.dist(human))
		rest := bot.Pos
		for _, x := range []float64{21, 20, 20.5} {
			s.run(1, func() { s.walk(human, at(x, 10.5)) })
		}
		s.need(bot.Pos.Dist(rest) < 0.05, "delay %d: it fidgets", delay)
	}
}

func TestFollowerStepsOutOfTheWay(t *testing.T) {
	atEachDelay(t, field(40, 20), func(s *stage) {
		human := s.human("blue", at(20.5, 10.5))
		bot := recruit(s, human, at(17.5, 10.5), 0)
		took := s.until(5, "the human's walk", func() bool {
			s.need(bot.dist(human) > 2*s.rules.Radius+0.1, "they collided")
			return s.walk(human, at(10.5, 10.5))
		})
		s.need(took < 2.7, "the walk took %v s", took)
	})
}

func TestCompanionsDoNotBunch(t *testing.T) {
	s := newStage(t, field(50, 30)...)
	human := s.human("blue", at(10.5, 15.5))
	var bots []*actor
	for i := range 3 {
		bots = append(bots, recruit(s, human, at(7.5-float64(i), 15.5), 0))
	}
	s.run(10, func() { s.walk(human, at(35.5, 15.5)) })
	for i, a := range bots {
		s.need(a.dist(human) >= 2 && a.dist(human) <= 5, "one rests %.1f m away", a.dist(human))
		s.need(a.dist(bots[(i+1)%3]) > 1.3, "two stand %.1f m apart", a.dist(bots[(i+1)%3]))
	}
}

func TestLeashPullsACompanionOutOfAFight(t *testing.T) {
	s := newStage(t, field(90, 20)...)
	human := s.human("blue", at(50.5, 10.5))
	bot := recruit(s, human, at(53.5, 10.5), 0)
	enemy := s.human("red", at(65.5, 10.5))
	enemy.HP.Value, enemy.MaxHP = 1e6, 1e6
	s.until(10, "the leash running out", func() bool { s.walk(human, at(5.5, 10.5)); return bot.dist(human) > 20 })
	human.Vel.Value = grid.Vec{}
	s.until(4, "coming back", func() bool { return bot.dist(human) <= 10.3 })
}

func TestMedicWalksRoundAWallBeforeItHeals(t *testing.T) {
	atEachDelay(t, []string{
		"#####",
		"#B#H#",
		"#...#",
		"#####",
	}, func(s *stage) {
		s.rules.Reach = 2.5
		human := s.human("blue", s.marks['H'])
		bot := recruit(s, human, s.marks['B'], 3)
		human.HP.Value = 45
		s.run(5)
		s.need(human.HP.Value == 100 && bot.tried("heal") == 1, "health %v after %d tries", human.HP.Value, bot.tried("heal"))
	})
}

func TestMedicCatchesAWalkingPartner(t *testing.T) {
	atEachDelay(t, field(80, 10), func(s *stage) {
		human := s.human("blue", at(6.5, 5.5))
		recruit(s, human, at(3.5, 5.5), 1)
		human.HP.Value = 30
		s.until(6, "healing", func() bool { s.walk(human, at(78, 5.5)); return human.HP.Value > 30 })
	})
}

func TestOutOfMedkitsIsSaidOnce(t *testing.T) {
	s := newStage(t, field(20, 20)...)
	human := s.human("blue", at(10.5, 10.5))
	bot := recruit(s, human, at(7.5, 10.5), 0)
	s.run(10, func() { human.HP.Value = 30 + 30*float64(s.tick/40%2) })
	s.need(bot.told("notice") == 1, "%d notices", bot.told("notice"))
}

func threeHealers(s *stage) (human *actor, bots []*actor) {
	human = s.human("blue", at(30.5, 15.5))
	for i := range 3 {
		bot := recruit(s, human, at(20.5-float64(i), 12.5+3*float64(i)), 1)
		bot.order(human, protocol.Event{Order: "hold"})
		bots = append(bots, bot)
	}
	s.run(1)
	return human, bots
}

func TestOnlyTheNearestCompanionHeals(t *testing.T) {
	s := newStage(t, field(50, 30)...)
	human, bots := threeHealers(s)
	human.HP.Value = 20
	s.run(15)
	went := slices.DeleteFunc(slices.Clone(bots), func(a *actor) bool { return a.noted(brain.NoteGoal, "save_partner") == 0 })
	s.need(human.HP.Value == 80 && len(went) == 1, "health %v; %d went", human.HP.Value, len(went))
}

func TestTheNextCompanionStepsInWhenTheNearestFails(t *testing.T) {
	s := newStage(t, field(50, 30)...)
	human, bots := threeHealers(s)
	slices.MinFunc(bots, func(a, b *actor) int { return int(100 * (a.dist(human) - b.dist(human))) }).Items.Set("medkit", 0)
	human.HP.Value = 20
	s.run(20)
	s.need(human.HP.Value == 80, "health %v", human.HP.Value)
}

func TestNobodyRunsToCertainDeath(t *testing.T) {
	s := newStage(t, field(50, 30)...)
	s.rules.Weapon.Damage, s.rules.Weapon.Range, s.rules.FOV = 100, 6, 2*math.Pi
	human, bots := threeHealers(s)
	enemy := s.human("red", at(32.5, 15.5))
	s.step()
	human.HP.Value = 20
	s.run(20)
	for _, bot := range bots {
		s.need(bot.noted(brain.NoteGoal, "save_partner") == 0, "one ran into the enemy's fire")
	}
	s.hurt(enemy, 100, human)
	s.until(5, "healing once it is safe", func() bool { return human.HP.Value > 20 })
}

func partnersOf(bots []*actor) (ids []protocol.ID) {
	for _, bot := range bots {
		if bot.partner != 0 {
			ids = append(ids, bot.partner)
		}
	}
	slices.Sort(ids)
	return ids
}

func TestFiveMedicsSettleOnThreeHumans(t *testing.T) {
	for seed := range uint64(12) {
		s := newStage(t, field(40, 30)...)
		s.seed, s.delay = seed, int(seed%7)
		var humans []protocol.ID
		var bots []*actor
		for i := range 3 {
			humans = append(humans, s.human("blue", at(10.5*float64(i+1), 20.5)).ID)
		}
		s.human("red", at(1, 1)).HP.Value = 0
		for i := range 5 {
			bots = append(bots, s.bot("medic", at(6.5*float64(i+1), 5.5)))
		}
		s.run(5)
		s.run(3, func() { s.need(slices.Equal(partnersOf(bots), humans), "seed %d: partners %v", seed, partnersOf(bots)) })
	}
}

func TestPairingIsWithTheName(t *testing.T) {
	s := newStage(t, field(40, 30)...)
	spare := s.bot("medic", at(30.5, 5.5)) // the lower id, which would win a double claim
	human := s.human("blue", at(10.5, 10.5))
	bot := recruit(s, human, at(7.5, 10.5), 0)

	s.remove(human)
	s.run(8)
	again := s.human("blue", at(30.5, 25.5))
	again.name = human.name
	s.run(5)
	s.need(bot.partner == again.ID && spare.partner == 0, "after the human's rejoin: %d and %d", bot.partner, spare.partner)

	s.remove(bot)
	s.run(5)
	s.actors = append(s.actors, bot)
	s.admit(bot)
	s.run(5)
	s.need(bot.partner == again.ID && spare.partner == 0, "after the bot's rejoin: %d and %d", bot.partner, spare.partner)

	again.Team, again.HP.Value = "red", 0
	s.run(10.5)
	again.Team = "blue"
	s.run(0.5)
	s.need(bot.partner == 0, "the pairing outlasted 10 s on the other side")
}

func TestPairedBotObeysOnlyItsPartnerAndTheGame(t *testing.T) {
	s := newStage(t, field(20, 20)...)
	human, other := s.human("blue", at(10.5, 10.5)), s.human("blue", at(12.5, 10.5))
	bot := recruit(s, human, at(7.5, 10.5), 0)
	bot.order(other, protocol.Event{Order: "follow"})
	bot.order(nil, protocol.Event{Order: "hold"})
	s.run(1)
	s.need(bot.told("refuse") == 1 && bot.told("accept") == 2 && bot.partner == human.ID, "wrong answers, or a new partner")
}

func TestDismissedMedicDoesNotClaimAgain(t *testing.T) {
	s := newStage(t, field(20, 20)...)
	human, bot := s.human("blue", at(10.5, 10.5)), s.bot("medic", at(5.5, 5.5))
	s.until(3, "a claim", func() bool { return bot.partner == human.ID })
	bot.order(human, protocol.Event{Order: "dismiss"})
	s.run(15)
	s.need(bot.partner == 0, "it came back")
	bot.order(human, protocol.Event{Order: "follow"})
	s.until(1, "pairing by order", func() bool { return bot.partner == human.ID })
}

func TestBotWaitsForTheNamedPlayer(t *testing.T) {
	s := newStage(t, field(20, 20)...)
	s.human("blue", at(10.5, 10.5))
	bot := s.bot("medic", at(5.5, 5.5), func(o *brain.MindOptions) { o.Pair = "Ada" })
	s.run(3)
	s.need(bot.partner == 0, "it took somebody else")
	ada := s.human("blue", at(15.5, 15.5))
	ada.name = "Ada"
	s.until(1, "pairing", func() bool { return bot.partner == ada.ID })
}

func TestMedicKeepsItsLastMedkitForItsPartner(t *testing.T) {
	s := newStage(t, field(20, 20)...)
	human, bot := s.human("blue", at(10.5, 10.5)), s.bot("medic", at(5.5, 5.5))
	bot.give("medkit", 1)
	s.until(3, "a claim", func() bool { return bot.partner == human.ID })
	bot.HP.Value = 20
	s.run(2)
	s.need(bot.held("medkit") == 1, "it used the medkit itself")
	human.HP.Value = 0
	s.until(1, "looking after itself", func() bool { return bot.HP.Value > 20 })
}
