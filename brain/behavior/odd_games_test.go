package behavior_test

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// extremes are games at the limits of what the protocol lets a server say.
var extremes = map[string]func(s *stage){
	"least rules": func(s *stage) {
		s.rules = protocol.Rules{Radius: 0.001, Speed: 0.001, TurnRate: 0.001, FOV: 0.001, VerticalFOV: 0.001, Sight: 0.001, Actions: s.rules.Actions}
	},
	"greatest rules": func(s *stage) {
		s.rules = protocol.Rules{
			Radius: 64, Speed: 1e4, TurnRate: 1e9, FOV: 6.3, VerticalFOV: 6.3, Sight: 1e4, Reach: 1e4, Carry: 1e9, FriendlyFire: true,
			Actions: s.rules.Actions, Weapon: protocol.Weapon{Range: 1e4, Cooldown: 3600, Speed: 1e6, Spread: 6.3},
		}
	},
	"no weapon": func(s *stage) { s.rules.Weapon, s.rules.Reach, s.rules.Carry = protocol.Weapon{}, 0, 0 },
	"one cell":  func(s *stage) { s.terrain = newStage(s.t, ".").terrain },
	"all wall":  func(s *stage) { s.terrain = newStage(s.t, field(12, 12, [4]int{0, 0, 12, 12})...).terrain },
	"vast threats": func(s *stage) {
		s.landmark(protocol.Entity{Kind: protocol.KindHazard, Pos: at(9, 9), Radius: 1e4})
		s.landmark(protocol.Entity{Kind: protocol.KindTurret, Pos: at(9, 2), Range: 1e4, HP: protocol.Some(1e9)})
		s.add(protocol.Entity{Kind: protocol.KindProjectile, Pos: at(6, 5), Vel: protocol.Some(at(-1e6, 0))})
	},
	"one spot": func(s *stage) {
		for _, kind := range []protocol.Kind{protocol.KindMonster, protocol.KindTurret, protocol.KindHazard, protocol.KindProjectile, protocol.KindWaypoint} {
			s.add(protocol.Entity{Kind: kind, Pos: at(5.5, 5.5)})
		}
	},
}

func TestEveryBrainGivesValidCommandsInExtremeGames(t *testing.T) {
	for game, arrange := range extremes {
		t.Run(game, func(t *testing.T) {
			s := newStage(t, field(12, 12)...)
			arrange(s)
			worksite(s)
			s.landmark(protocol.Entity{Kind: protocol.KindCampfire, Pos: at(5.5, 5.5)})
			friend, enemy := s.human("blue", at(3.5, 5.5)), s.human("red", at(8.5, 5.5))
			enemy.HP, friend.HP.Value = protocol.Optional[float64]{}, 20
			var bots []*actor
			for _, name := range configs.Brains.Names() {
				bots = append(bots, s.bot(name, at(5.5, 5.5)))
			}
			for _, order := range []protocol.OrderWord{"goto", "hold", "attack", "camp", "patrol", "gather", "build", "follow", "dismiss"} {
				for _, bot := range bots {
					bot.Items.Set("medkit", 1)
					bot.order(friend, protocol.Event{Order: order, Pos: protocol.Some(at(-1e6, 1e6))})
				}
				s.run(0.5)
			}
			for _, bot := range bots {
				for _, c := range bot.commands {
					s.need(c.Move.Len() <= 1+1e-9 && math.Abs(c.Face.Value) < 100, "the command %+v", c)
				}
			}
		})
	}
}

func TestBotTurnsItsEyesInAGameThatReportsNoFacing(t *testing.T) {
	atEachDelay(t, field(30, 20), func(s *stage) {
		s.withholdsFacing = true
		bot, enemy := s.bot("soldier", at(15.5, 10.5)), s.human("red", at(8.5, 10.5))
		bot.order(nil, protocol.Event{Order: "hold"})
		s.until(15, "defeating the enemy behind it", func() bool { return !enemy.Alive() })
	})
}

func TestBotsFightInAGameWithoutTeamsOrHealth(t *testing.T) {
	for _, name := range []string{"soldier", "hunter", "sentry"} {
		s := newStage(t, field(20, 20)...)
		bot := s.bot(name, at(5.5, 10.5))
		bot.Team, bot.welcome.Team, bot.HP = "", "", protocol.Optional[float64]{}
		s.human("", at(12.5, 10.5)).HP = protocol.Optional[float64]{}
		s.until(3, name+"'s first shot", func() bool { return bot.tried("attack") > 0 })
	}
}

func TestSlowHunterIsNotTakenForStuck(t *testing.T) {
	s := newStage(t, field(40, 40)...)
	s.rules.Speed = 0.5
	bot := s.bot("hunter", at(20.5, 20.5))
	s.run(5)
	s.need(bot.noted(brain.NoteState, "back_out") == 0, "it backed out of open ground")
}

func TestNobodyPlansToHealInAGameWithoutHeal(t *testing.T) {
	for _, name := range []string{"soldier", "medic"} {
		s := newStage(t, field(20, 20)...)
		s.rules.Actions = []protocol.Verb{"attack"}
		s.add(protocol.Entity{Kind: protocol.KindPickup, Item: "medkit", Pos: at(12.5, 5.5)})
		bot := s.bot(name, at(5.5, 5.5))
		bot.HP.Value = 20
		s.run(3)
		s.need(bot.noted(brain.NoteAction, "fetch_medkit") == 0, "%s went for a medkit that it cannot use", name)
	}
}

func TestEveryHazardIsLeft(t *testing.T) {
	for name, hazard := range map[string]protocol.Entity{
		"neutral":  {Neutral: true},
		"its own":  {Team: "blue"},
		"drifting": {Vel: protocol.Some(grid.Vec{X: 0.1})},
	} {
		s := newStage(t, field(30, 20)...)
		bot := s.bot("soldier", at(14.5, 10.5))
		bot.order(nil, protocol.Event{Order: "hold"})
		hazard.Kind, hazard.Pos, hazard.Radius = protocol.KindHazard, at(15.5, 10.5), 3
		fire := s.add(hazard)
		s.until(3, "leaving a hazard that is "+name, func() bool { return bot.dist(fire) > 3.4 })
	}
}

// A recording holds a map's cells, so which copy of them a game hands over must decide nothing.
func TestAnOrderOutlastsAReconnectToAnEqualMap(t *testing.T) {
	for blocks, want := range []protocol.OrderWord{"hold", ""} {
		s := newStage(t, field(10, 10)...)
		bot := s.bot("soldier", at(5.5, 5.5))
		bot.order(nil, protocol.Event{Order: "hold"})
		s.step()
		s.terrain = newStage(t, field(10, 10, [4]int{0, 0, blocks, blocks})...).terrain
		s.admit(bot)
		s.step()
		s.need(bot.mind.Bot().Order().Word == want, "with %d cells changed its order is %q", blocks, bot.mind.Bot().Order().Word)
	}
}

func TestAClassWithNoStrengthIsNotFelt(t *testing.T) {
	for class, felt := range map[string]bool{"sheep": false, "wolf": true} {
		s := newStage(t, field(20, 10)...)
		bot := s.bot("{version: 1, start: wait, tuning: {sources: {classes: {monster/sheep: {strength: 0}}}}}", at(5.5, 5.5))
		s.add(protocol.Entity{Kind: protocol.KindMonster, Class: class, Pos: at(9.5, 5.5)})
		s.step()
		s.need(bot.mind.Bot().Influence().Calm() != felt, "a %s is felt: %v", class, !felt)
	}
}

func TestBotsFightInAGameThatCountsTicksFrom1970(t *testing.T) {
	atEachDelay(t, field(30, 20, [4]int{14, 0, 2, 15}), func(s *stage) {
		s.tick = 1_800_000_000 * tickRate
		s.bot("soldier", at(5.5, 5.5))
		enemy := s.human("red", at(25.5, 5.5))
		s.until(40, "finding and defeating the enemy", func() bool { return !enemy.Alive() })
	})
}
