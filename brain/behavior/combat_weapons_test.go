package behavior_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

var (
	rifle   = protocol.Ability{Name: "rifle", Type: protocol.AbilityShot, Weapon: protocol.Weapon{Range: 18, Cooldown: 0.5, Damage: 10}}
	shotgun = protocol.Ability{Name: "shotgun", Type: protocol.AbilityShot, Weapon: protocol.Weapon{Range: 6, Cooldown: 0.8, Damage: 60}}
	knife   = protocol.Ability{Name: "knife", Type: protocol.AbilityMelee, Weapon: protocol.Weapon{Range: 1.8, Cooldown: 0.5, Damage: 25}, Arc: 1.6}
	grenade = protocol.Ability{
		Name: "grenade", Type: protocol.AbilityBlast, Weapon: protocol.Weapon{Range: 14, Cooldown: 3, Damage: 80}, Radius: 3, Fuse: 1, Ammo: "grenade",
	}
	roll = protocol.Ability{Name: "roll", Type: protocol.AbilityDash, Weapon: protocol.Weapon{Range: 7, Cooldown: 3}}
)

func withMagazine(gun protocol.Ability, ammo string, rounds int, reload float64) protocol.Ability {
	gun.Ammo, gun.Magazine, gun.Reload = ammo, rounds, reload
	return gun
}

// withWater floods a block of rows: column, row, width, height.
func withWater(rows []string, x, y, width, height int) []string {
	for i := y; i < y+height; i++ {
		rows[i] = rows[i][:x] + strings.Repeat("~", width) + rows[i][x+width:]
	}
	return rows
}

// tough adds an enemy with that much health.
func (s *stage) tough(pos grid.Vec, health float64) *actor {
	enemy := s.human("red", pos)
	enemy.HP.Value, enemy.MaxHP = health, health
	return enemy
}

func TestBotsKillWithEachTypeOfWeapon(t *testing.T) {
	endless := grenade
	endless.Ammo = ""
	unknown := protocol.Ability{Name: "hex", Type: "x-spell", Weapon: rifle.Weapon}
	for name, kit := range map[string][]protocol.Ability{
		"melee": {knife}, "blast": {endless}, "short gun": {shotgun}, "magazine": {withMagazine(rifle, "", 3, 1)},
		"instant reload": {withMagazine(rifle, "", 1, 0)}, "a dash first": {roll, shotgun}, "an unknown type first": {unknown, shotgun},
	} {
		for _, brainName := range []string{"soldier", "sentry"} {
			t.Run(name+" "+brainName, func(t *testing.T) {
				s := newStage(t, field(30, 20)...)
				s.delay = 2
				s.arm(kit...)
				bot, enemy := s.bot(brainName, at(5.5, 10.5)), s.human("red", at(16.5, 11.5))
				bot.Items.Set("ammo", 0) // which none of these uses
				s.until(15, "the kill", func() bool { return !enemy.Alive() })
				s.need(bot.HP.Value == 100, "it hurt itself")
			})
		}
	}
}

func TestSoldierGoesRoundAWallToStrike(t *testing.T) {
	atEachDelay(t, field(30, 20, [4]int{15, 0, 1, 13}), func(s *stage) {
		arms := s.arm(knife)
		bot, enemy := s.bot("soldier", at(9.5, 5.5)), s.human("red", at(16.5, 5.5))
		bot.order(nil, protocol.Event{Order: "attack", Target: enemy.ID, Pos: protocol.Some(enemy.Pos)})
		s.until(9, "the kill", func() bool { return !enemy.Alive() })
		s.need(arms.used["knife"] == 4, "%d blows, where 4 kill", arms.used["knife"])
	})
}

func TestSoldierClosesInForAFarStrongerGunOnlyIfItCan(t *testing.T) {
	for name, rows := range map[string][]string{"open": field(30, 20), "moat": withWater(field(30, 20), 9, 0, 8, 20)} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, rows...)
			arms := s.arm(shotgun, rifle)
			s.bot("soldier", at(5.5, 10.5))
			s.tough(at(17.5, 10.5), 2000)
			s.run(8)
			s.need(arms.used["rifle"] >= 10 && (arms.used["shotgun"] >= 6) == (name == "open"), "it used %v", arms.used)
			s.need(name == "open" || arms.used["shotgun"] == 0, "it fired the shotgun from out of range")
		})
	}
}

func TestSoldierUsesOnlyTheAbilitiesThatItsBrainLists(t *testing.T) {
	s := newStage(t, field(30, 20)...)
	arms := s.arm(rifle, shotgun, grenade)
	s.bot("{extends: soldier, schemes: {combat: {abilities: [rifle]}}}", at(5.5, 10.5)).give("grenade", 2)
	s.tough(at(10.5, 10.5), 500)
	s.run(4)
	s.need(len(arms.used) == 1 && arms.used["rifle"] > 0, "it used %v", arms.used)
}

func TestSoldierFiresEveryRoundAndThenDrawsTheKnife(t *testing.T) {
	atEachDelay(t, field(30, 20), func(s *stage) {
		arms := s.arm(withMagazine(shotgun, "shells", 2, 1), knife)
		bot, enemy := s.bot("soldier", at(5.5, 10.5)), s.tough(at(12.5, 10.5), 500)
		bot.give("shells", 3)
		s.until(15, "the kill", func() bool { return !enemy.Alive() })
		s.need(arms.used["shotgun"] == 5 && bot.done["reload"] == 2, "it used %v, with %d reloads", arms.used, bot.done["reload"])
	})
}

func TestSoldierTakesCoverToReloadAndComesBack(t *testing.T) {
	atEachDelay(t, withWater(field(30, 12, [4]int{6, 4, 1, 3}), 9, 0, 3, 12), func(s *stage) {
		arms := s.arm(withMagazine(rifle, "", 4, 4))
		bot, enemy := s.bot("soldier", at(6.5, 8.5)), s.tough(at(17.5, 5.5), 500)
		s.until(5, "a reload", func() bool { return bot.done["reload"] == 1 })
		hidden := 0.0
		s.run(3.5, func() {
			if !s.terrain.ClearShot(enemy.Pos, bot.Pos) {
				hidden += 1.0 / tickRate
			}
		})
		s.need(hidden >= 2, "it was behind cover for %.1f s of the reload", hidden)
		s.until(3, "the next shot", func() bool { return arms.used["rifle"] == 5 })
	})
}

func TestSoldierFightsOnWithAnotherGunDuringAReload(t *testing.T) {
	s := newStage(t, field(30, 20, [4]int{4, 8, 1, 4})...)
	pistol := rifle
	pistol.Name, pistol.Damage = "pistol", 5
	arms := s.arm(withMagazine(rifle, "", 2, 5), pistol)
	bot := s.bot("soldier", at(6.5, 10.5))
	s.tough(at(17.5, 10.5), 500)
	s.until(3, "a reload", func() bool { return bot.done["reload"] == 1 })
	before := arms.used["pistol"]
	s.run(4)
	s.need(arms.used["pistol"]-before >= 6, "%d pistol shots in 4 s", arms.used["pistol"]-before)
}

func TestSoldierTopsUpOnlyInALull(t *testing.T) {
	atEachDelay(t, field(30, 20), func(s *stage) {
		s.arm(withMagazine(rifle, "ammo", 30, 2))
		bot, enemy := s.bot("soldier", at(5.5, 10.5)), s.tough(at(13.5, 10.5), 40)
		bot.give("ammo", 60)
		s.until(6, "the kill", func() bool { return !enemy.Alive() })
		s.need(bot.tried("reload") == 0, "it reloaded in the fight")
		s.run(8)
		s.need(quantity(bot.Loaded, "rifle") == 30 && bot.tried("reload") == 1, "%v after %d reloads", bot.Loaded, bot.tried("reload"))
	})
}

func TestSoldierFetchesAmmunitionOfAnyName(t *testing.T) {
	s := newStage(t, field(60, 20)...)
	gun := rifle
	gun.Ammo = "bolts"
	s.arm(gun)
	bot, enemy := s.bot("soldier", at(5.5, 10.5)), s.human("red", at(18.5, 8.5))
	s.add(protocol.Entity{Kind: protocol.KindPickup, Item: "bolts", Pos: at(22.5, 15.5), Amount: protocol.Some(30.0)})
	s.until(14, "the kill", func() bool { return !enemy.Alive() })
	s.need(bot.noted(brain.NoteGoal, "rearm") > 0, "it did not know bolts for ammunition: %v", bot.notes)
}

func TestBlastsCatchGroupsAndSpareFriends(t *testing.T) {
	for name, friendAt := range map[string]grid.Vec{"behind": at(2.5, 10.5), "among them": at(16.5, 10.5)} {
		t.Run(name, func(t *testing.T) {
			atEachDelay(t, field(30, 21), func(s *stage) {
				s.rules.FriendlyFire = true
				arms := s.arm(rifle, grenade)
				bot, friend := s.bot("soldier", at(5.5, 10.5)), s.human("blue", friendAt)
				bot.give("grenade", 3)
				s.tough(at(15.5, 9.5), 900)
				s.tough(at(15.5, 11.5), 900)
				s.run(12)
				s.need(bot.HP.Value == 100 && friend.HP.Value == 100, "it hurt its own")
				caughtBoth := slices.ContainsFunc(arms.blasts, func(caught []*actor) bool { return len(caught) == 2 })
				s.need(caughtBoth || name != "behind", "no blast caught both: %d throws", arms.used["grenade"])
			})
		})
	}
}

func TestSoldierThrowsPastTheCornerThatAnEnemyDucksBehind(t *testing.T) {
	s := newStage(t, withWater(field(30, 20, [4]int{14, 0, 1, 10}), 8, 0, 3, 20)...)
	arms := s.arm(rifle, grenade)
	bot, enemy := s.bot("soldier", at(5.5, 9.5)), s.tough(at(15.5, 10.9), 500)
	bot.order(nil, protocol.Event{Order: "hold"})
	s.run(2)
	s.until(1, "ducking", func() bool { return s.walk(enemy, at(15.5, 9.4)) })
	bot.give("grenade", 1)
	s.until(2, "a blast", func() bool { return len(arms.blasts) == 1 })
	s.need(slices.Contains(arms.blasts[0], enemy), "it missed")
}

func TestSoldierDashesOutOfABlastAndNotIntoAWall(t *testing.T) {
	atEachDelay(t, field(40, 40, [4]int{17, 0, 1, 40}), func(s *stage) {
		bomb := grenade
		bomb.Radius = 6
		arms := s.arm(rifle, roll)
		bot := s.bot("soldier", at(20.5, 20.5))
		bot.order(nil, protocol.Event{Order: "hold"})
		s.run(0.5)
		arms.light(bomb, at(21, 20.5), bot)
		s.run(1.5)
		s.need(bot.HP.Value == 100 && arms.used["roll"] == 1, "health %v after %d dashes", bot.HP.Value, arms.used["roll"])
	})
}

func TestSoldierDashesToCloseIn(t *testing.T) {
	s := newStage(t, field(30, 20)...)
	arms := s.arm(knife, roll)
	s.bot("soldier", at(3.5, 10.5))
	s.human("red", at(19.5, 10.5))
	s.until(2.2, "a blow, which takes 2.8 s on foot", func() bool { return arms.used["knife"] > 0 })
}

// ownCooldown gives a verb a cooldown of its own, and fails the test if an act comes before its end.
func ownCooldown(s *stage, a *actor, verb protocol.Verb, seconds float64) {
	done := 0
	a.Cooldowns.Set(string(verb), 0)
	s.laws = append(s.laws, func() {
		if a.done[verb] > done {
			s.need(quantity(a.Cooldowns, string(verb)) == 0, "%s came too soon", verb)
			done = a.done[verb]
			a.Cooldowns.Set(string(verb), seconds)
		}
		coolDown(a)
	})
}

func TestSoldierFightsWhileItsHealingCoolsDown(t *testing.T) {
	atEachDelay(t, field(30, 20), func(s *stage) {
		bot, enemy := s.bot("soldier", at(5.5, 10.5)), s.tough(at(15.5, 10.5), 500)
		enemy.MaxHP = 2000 // so that the bot does not feel beaten
		ownCooldown(s, bot, protocol.DoHeal, 5)
		bot.give("medkit", 2)
		bot.HP.Value = 30
		s.until(1, "the first medkit", func() bool { return bot.done["heal"] == 1 })
		bot.HP.Value = 40
		took := s.until(6, "the second", func() bool { return bot.done["heal"] == 2 })
		s.need(took >= 5 && bot.tried("heal") == 2 && enemy.HP.Value < 500, "%d tries in %.1f s; the enemy has %v", bot.tried("heal"), took, enemy.HP.Value)
	})
}

func TestWorkerWaitsOutALongCooldown(t *testing.T) {
	atEachDelay(t, field(20, 10), func(s *stage) {
		s.landmark(protocol.Entity{Kind: protocol.KindResource, Item: "wood", Pos: at(6.5, 5.5), Amount: protocol.Some(50.0)})
		s.landmark(protocol.Entity{Kind: protocol.KindDepot, Team: "blue", Pos: at(16.5, 5.5)})
		bot := s.bot("worker", at(5.5, 5.5))
		ownCooldown(s, bot, protocol.DoGather, 4)
		s.until(18, "a full load", func() bool { return bot.held("wood") == 5 })
		s.need(bot.tried("gather") == 5, "%d tries", bot.tried("gather"))
	})
}
