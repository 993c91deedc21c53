package behavior_test

import (
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/protocol"
)

func TestSoldierTurnsFromATargetThatTakesNoDamage(t *testing.T) {
	for name, protect := range map[string]func(*actor){
		"says so":        func(a *actor) { a.Effects.Set(protocol.EffectInvulnerable, 600); a.HP.Value = 100 },
		"never falls":    func(a *actor) { a.HP.Value = 100 },
		"heals too fast": func(a *actor) { a.HP.Value = min(a.HP.Value+2, 100) },
	} {
		t.Run(name, func(t *testing.T) {
			atEachDelay(t, withWater(field(30, 20), 8, 0, 2, 20), func(s *stage) {
				s.bot("soldier", at(5.5, 10.5))
				proof, mortal := s.human("red", at(12.5, 9.5)), s.human("red", at(17.5, 14.5))
				s.laws = append(s.laws, func() { protect(proof) })
				s.until(40, "the other's death", func() bool { return !mortal.Alive() })
			})
		})
	}
}

func TestSoldierKeepsAtATargetThatFallsSlowly(t *testing.T) {
	s := newStage(t, field(30, 20)...)
	bot := s.bot("soldier", at(5.5, 10.5))
	s.tough(at(14.5, 10.5), 1e5)
	s.run(30)
	s.need(bot.done["attack"] >= 55, "%d shots of 60", bot.done["attack"])
}

func TestSoldierHoldsItsFireUntilInvulnerabilityEnds(t *testing.T) {
	atEachDelay(t, field(20, 12), func(s *stage) {
		bot, enemy := s.bot("soldier", at(5.5, 5.5)), s.human("red", at(14.5, 5.5))
		s.laws = append(s.laws, func() { enemy.Effects.Set(protocol.EffectInvulnerable, max(3-s.now(), 0)) })
		s.run(2.9)
		s.need(bot.done["attack"] == 0, "%d wasted shots", bot.done["attack"])
		s.until(4, "a hit", func() bool { return enemy.HP.Value < 100 })
	})
}

func TestOrderToAttackWhatCannotBeHurtEndsInANotice(t *testing.T) {
	s := newStage(t, field(20, 12)...)
	bot, enemy := s.bot("soldier", at(5.5, 5.5)), s.human("red", at(14.5, 5.5))
	s.laws = append(s.laws, func() { enemy.HP.Value = 100 })
	bot.order(nil, protocol.Event{Order: "attack", Target: enemy.ID})
	s.until(30, "the notice", func() bool { return bot.told(protocol.IntentNotice) == 1 })
	s.need(bot.done["attack"] <= 25, "it took %d shots to find out", bot.done["attack"])
}

func TestSoldierAvoidsAnAttackerThatItCannotHurt(t *testing.T) {
	s := newStage(t, field(60, 20)...)
	bot, enemy := s.bot("soldier", at(30.5, 10.5)), s.human("red", at(38.5, 10.5))
	enemy.Effects.Set(protocol.EffectInvulnerable, 600)
	s.step()
	s.hurt(bot, 10, enemy)
	s.until(3, "getting out of range", func() bool { return bot.dist(enemy) > s.rules.Weapon.Range })
}

func TestBeatenSoldierFightsOnWhileItCannotBeHurt(t *testing.T) {
	for name, safeguard := range map[string]func(bot, enemy *actor){
		"it is invulnerable":   func(bot, _ *actor) { bot.Effects.Set(protocol.EffectInvulnerable, 5) },
		"the enemy is stunned": func(_, enemy *actor) { enemy.Effects.Set(protocol.EffectStun, 5) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, field(30, 20, [4]int{8, 12, 1, 4})...)
			s.landmark(protocol.Entity{Kind: protocol.KindPickup, Item: "health", Pos: at(20.5, 18.5)})
			bot, enemy := s.bot("soldier", at(6.5, 10.5)), s.tough(at(17.5, 10.5), 500)
			bot.HP.Value = 20
			safeguard(bot, enemy)
			s.run(3)
			s.need(bot.noted(brain.NoteGoal, "survive")+bot.noted(brain.NoteGoal, "find_aid") == 0, "it fled: %v", bot.notes)
			bot.Effects, enemy.Effects = nil, nil
			s.until(1, "the retreat", func() bool { return bot.noted(brain.NoteGoal, "find_aid") > 0 })
		})
	}
}

func TestBotsShootFromAShore(t *testing.T) {
	for name, rows := range map[string][]string{
		"no way round":     withWater(field(40, 20), 14, 0, 10, 20),
		"a long way round": withWater(field(40, 70), 14, 0, 10, 68),
	} {
		for _, brainName := range []string{"soldier", "sentry"} {
			t.Run(name+" "+brainName, func(t *testing.T) {
				s := newStage(t, rows...)
				s.bot(brainName, at(7.5, 10.5))
				enemy := s.human("red", at(26.5, 10.5))
				s.until(4, "a hit", func() bool { return enemy.HP.Value < 100 })
				s.until(12, "the kill", func() bool { return !enemy.Alive() })
			})
		}
	}
}

func TestEnemyOutOfAllReachDoesNotHoldUpAPatrol(t *testing.T) {
	for name, kit := range map[string]protocol.Ability{"gun": shotgun, "knife": knife} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, withWater(field(60, 20), 0, 7, 60, 8)...)
			s.arm(kit)
			far := s.landmark(protocol.Entity{Kind: protocol.KindWaypoint, Pos: at(55.5, 4.5)})
			s.landmark(protocol.Entity{Kind: protocol.KindWaypoint, Pos: at(4.5, 4.5)})
			bot := s.bot("soldier", at(31.5, 5.5))
			s.human("red", at(40.5, 15.5))
			bot.order(nil, protocol.Event{Order: "patrol"})
			s.until(8, "the waypoint", func() bool { return bot.dist(far) < 2 })
		})
	}
}

func TestSoldierGivesUpOnARunnerThatItCannotCatch(t *testing.T) {
	s := newStage(t, field(200, 9)...)
	s.arm(knife)
	bot, runner := s.bot("soldier", at(5.5, 4.5)), s.human("red", at(12.5, 4.5))
	s.until(25, "giving up", func() bool {
		runner.Pos.X = bot.Pos.X + 7
		return s.now() > 1 && !bot.mind.Bot().Holds("enemy_known")
	})
	s.need(s.now() > 15, "it gave up early")
}

func TestUnarmedSoldierDoesNotWatchAnEnemyForEver(t *testing.T) {
	s := newStage(t, field(22, 10, [4]int{2, 0, 1, 10})...)
	bot := s.bot("soldier", at(3.5, 0.5))
	bot.Items.Set("ammo", 0)
	s.human("red", at(21.5, 5.5))
	s.until(5, "exploring", func() bool { return bot.Pos.Dist(at(3.5, 0.5)) > 3 })
	s.need(bot.noted(brain.NoteGoal, "survive") == 0, "it fled from an enemy that cannot reach it: %v", bot.notes)
}
