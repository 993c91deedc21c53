package behavior_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func TestSoldierCapturesAFlagAtItsBaseOrItsFlagsHome(t *testing.T) {
	atEachDelay(t, field(40, 20, [4]int{18, 0, 2, 14}), func(s *stage) {
		r := withReferee(s)
		r.flag("blue", at(4.5, 4.5))
		r.flag("red", at(35.5, 4.5))
		bot := s.bot("soldier", at(6.5, 10.5))
		s.until(18, "a capture at the flag's home", func() bool { return r.score == 1 })
		base := r.base("blue", at(25.5, 15.5))
		s.until(14, "a capture at the base", func() bool { return r.score == 2 })
		s.need(bot.dist(base) < 2.5, "it scored %.1f m from the base", bot.dist(base))
	})
}

func TestRunnersAndCarriersShootWithoutStopping(t *testing.T) {
	s := newStage(t, field(72, 15)...)
	r := withReferee(s)
	r.pitch()
	bystander := s.human("red", at(35.5, 4.5))
	bystander.HP.Value, bystander.MaxHP = 5000, 5000
	bot := s.bot("soldier", at(8.5, 12.5))
	s.until(29, "a capture, after 24 s of walking", func() bool { return r.score == 1 })
	s.need(bot.done["attack"] >= 4, "it fired %d shots", bot.done["attack"])
}

func TestCarrierThatCanScoreRunsStraightPastAnEnemy(t *testing.T) {
	s := newStage(t, field(72, 24)...)
	r := withReferee(s)
	_, theirs := r.pitch()
	bot := s.bot("soldier", at(25.5, 12.5))
	theirs.Carrier = bot.ID
	s.tough(at(7.5, 15.5), 1e4)
	s.until(4.2, "a capture, after 4 s of walking", func() bool { return r.score == 1 })
	s.need(bot.done["attack"] >= 4, "it fired %d shots", bot.done["attack"])
}

func TestAttackerGivesGroundOnlyToAPushInItsOwnHalf(t *testing.T) {
	for name, c := range map[string]struct {
		brainFile   string
		x           float64
		givesGround bool
	}{
		"own half":     {"soldier", 20.5, true},
		"enemy's half": {"soldier", 36.5, false},
		"good odds":    {"{extends: soldier, schemes: {team.objectives: {push_odds: 10}}}", 20.5, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, field(72, 24)...)
			withReferee(s).pitch()
			bot := s.bot(c.brainFile, at(c.x, 12.5))
			raiders := []*actor{s.tough(at(c.x+9, 11.5), 1e4), s.tough(at(c.x+9, 13.5), 1e4)}
			s.run(3, func() {
				for _, raider := range raiders {
					raider.Pos.X -= 3.0 / tickRate
				}
			})
			s.need(c.givesGround == (bot.Pos.X < raiders[0].Pos.X), "it is at %.1f, and the raiders at %.1f", bot.Pos, raiders[0].Pos)
		})
	}
}

func TestSoldierShootsTheThiefFirstAndReturnsTheFlag(t *testing.T) {
	for _, thiefPos := range []grid.Vec{at(20.5, 16.5), at(38.5, 12.5), at(2.5, 2.5)} { // in view, behind a wall, behind the bot
		s := newStage(t, pitchMap...)
		own, _ := withReferee(s).pitch()
		near, thief := s.human("red", at(15.5, 10.5)), s.human("red", thiefPos)
		near.HP.Value, near.MaxHP = 150, 150
		own.Carrier = thief.ID
		s.bot("soldier", at(10.5, 12.5))
		s.until(14, "the thief's death", func() bool { return !thief.Alive() })
		s.need(near.Alive(), "the nearer enemy died first")
		s.until(4, "the flag's return", func() bool { return isHome(own) })
	}
}

func TestRetrieverCutsOffAThiefThatItCannotOutrun(t *testing.T) {
	s := newStage(t, field(72, 60)...)
	own, _ := withReferee(s).pitch()
	thief := s.human("red", at(7.5, 12.5))
	own.Carrier = thief.ID
	bot := s.bot("soldier", at(40.5, 50.5))
	s.run(11, func() { s.move(thief, at(1, 0)) })
	s.need(bot.Pos.X > 50 && thief.HP.Value <= 50, "it is at %.1f, and the thief has %v health", bot.Pos, thief.HP.Value)
}

// bothFlagsTaken gives a bot the enemy's flag 30 m from its base, and an enemy behind a wall the bot's.
func bothFlagsTaken(r *referee) *actor {
	own, theirs := r.pitch()
	bot, thief := r.bot("soldier", at(33.5, 12.5)), r.human("red", at(51.5, 17.5))
	own.Carrier, theirs.Carrier = thief.ID, bot.ID
	return bot
}

func TestBlockedCarrierWaitsAtHomeOnlyWhileItHasHelp(t *testing.T) {
	s := newStage(t, pitchMap...)
	r := withReferee(s)
	bot := bothFlagsTaken(r)
	helper := s.human("blue", at(45.5, 2.5))
	s.run(8)
	s.run(10, func() { s.need(bot.Pos.Dist(at(5.5, 12.5)) <= 2, "it left the base for %.1f", bot.Pos) })
	s.remove(helper)
	s.until(32, "a capture on its own", func() bool { return r.score == 1 })
}

func TestWaitingCarrierKeepsAwayFromARaider(t *testing.T) {
	s := newStage(t, field(72, 30)...)
	bot := bothFlagsTaken(withReferee(s))
	s.human("blue", at(45.5, 2.5))
	s.run(8)
	raider := s.tough(bot.Pos.Add(grid.Heading(bot.Facing.Value).Scale(2)), 1e4)
	s.run(3)
	s.need(bot.dist(raider) > 6 && bot.done["attack"] > 0, "it is %.1f m away, after %d shots", bot.dist(raider), bot.done["attack"])
	s.hurt(raider, 1e4, bot)
	s.until(6, "its return", func() bool { return bot.Pos.Dist(at(5.5, 12.5)) <= 2 })
}

func TestWaitingCarrierIsNotDrivenFromItsBase(t *testing.T) {
	s := newStage(t, field(72, 60)...)
	bot := bothFlagsTaken(withReferee(s))
	s.human("blue", at(45.5, 2.5))
	s.run(8)
	base := at(5.5, 12.5)
	raider := s.tough(bot.Pos.Add(grid.Heading(bot.Facing.Value).Scale(2)), 1e4)
	s.run(20, func() {
		raider.Pos = raider.Pos.Add(bot.Pos.Sub(raider.Pos).Limit(2.0 / tickRate))
		s.need(bot.Pos.Dist(base) < 14.5, "it is %.1f m from its base", bot.Pos.Dist(base))
	})
}

func TestADroppedFlagOutOfReachIsNoFaultOfTheMap(t *testing.T) {
	s := newStage(t, walledOff...)
	withReferee(s).flag("red", at(35.5, 20.5)).Pos = at(3.5, 3.5)
	bot := s.bot("soldier", at(5.5, 15.5))
	s.run(3)
	s.need(bot.noted(brain.NoteWarning, "") == 0 && bot.assignment().Role == "", "its notes are %v", bot.notes)
}

func TestHurtCarrierDoesNotTurnBackForHealth(t *testing.T) {
	s := newStage(t, pitchMap...)
	bot := bothFlagsTaken(withReferee(s))
	s.human("blue", at(45.5, 2.5))
	healthPack(s, at(33.5, 2.5))
	bot.HP.Value = 20
	s.run(6.5)
	s.run(5, func() { s.need(bot.Pos.Dist(at(5.5, 12.5)) <= 2, "it is at %.1f", bot.Pos) })
}

func TestCarrierScoresAtOnceWhereItsFlagNeedNotBeHome(t *testing.T) {
	s := newStage(t, pitchMap...)
	s.rules.FlagMustBeHome = protocol.Some(false)
	r := withReferee(s)
	bothFlagsTaken(r)
	s.until(6.5, "a capture", func() bool { return r.score == 1 })
}

func TestSquadSharesOutLoot(t *testing.T) {
	s := newStage(t, field(50, 40)...)
	r := withReferee(s)
	r.base("red", at(30.5, 20.5))
	r.base("blue", at(5.5, 20.5))
	for _, p := range []grid.Vec{at(20.5, 20.5), at(30.5, 2.5), at(30.5, 38.5)} {
		r.flag("", p)
	}
	s.squad(3, at(5.5, 19))
	s.until(13.5, "three captures, after 12 s of walking for the furthest", func() bool { return r.score == 3 })
}

func TestSoldierCopesWithMoreLootThanItSharesOut(t *testing.T) {
	s := newStage(t, field(60, 40)...)
	r := withReferee(s)
	r.base("blue", at(5.5, 20.5))
	for i := range 300 {
		r.flag("", at(58-1.5*float64(i/10), 2+4*float64(i%10)))
	}
	s.bot("soldier", at(5.5, 20.5))
	s.until(8, "two captures of the nearest", func() bool { return r.score == 2 })
}

func TestSquadSpreadsOverZones(t *testing.T) {
	atEachDelay(t, field(50, 40, [4]int{20, 12, 2, 16}), func(s *stage) {
		r := withReferee(s)
		zones := []*actor{r.zone("", at(12.5, 20.5)), r.zone("red", at(35.5, 5.5)), r.zone("", at(35.5, 35.5))}
		s.squad(3, at(4.5, 19))
		s.until(17, "all zones", func() bool { return !slices.ContainsFunc(zones, func(z *actor) bool { return z.Team != "blue" }) })
	})
}

func TestSoldierFindsWhoContestsAZoneAndThenStaysInIt(t *testing.T) {
	s := newStage(t, field(40, 20, [4]int{30, 8, 1, 3})...) // the zone's centre is in the pillar
	zone := withReferee(s).zone("red", at(30.5, 9.5))
	s.human("red", at(31.5, 9.5))
	bot := s.bot("soldier", at(10.5, 9.5))
	s.until(45, "the zone", func() bool { return zone.Team == "blue" })
	s.run(20, func() {
		bot.events = append(bot.events, protocol.Event{Type: protocol.EventSound, Pos: protocol.Some(at(15, 4)), What: "shot", Team: "red"})
		s.need(bot.dist(zone) <= zone.Radius, "it left the zone for %.1f", bot.Pos)
	})
}

func TestSoldierFightsFromInsideItsZone(t *testing.T) {
	s := newStage(t, field(40, 30)...)
	zone := withReferee(s).zone("blue", at(15.5, 15.5))
	s.human("red", at(20.5, 15.5)).HP.Value = 5000 // nearer than the bot likes
	bot := s.bot("soldier", zone.Pos)
	inside := 0
	s.run(10, func() {
		if bot.dist(zone) <= zone.Radius {
			inside++
		}
	})
	s.need(inside >= 9*tickRate && bot.noted(brain.NoteAction, "strafe") > 0, "it was inside for %d ticks", inside)
}

// walledOff has a closed room in its top left corner, and a solid block in its top right.
var walledOff = field(40, 24, [4]int{0, 8, 9, 1}, [4]int{8, 0, 1, 8}, [4]int{30, 0, 10, 10})

func TestAnObjectiveThatCannotBePlayedIsReportedOnce(t *testing.T) {
	for want, setUp := range map[string]func(r *referee, bot *actor){
		"flag 2 at (35.5, 20.5) has the carrier 999": func(r *referee, _ *actor) { r.flag("blue", at(35.5, 20.5)).Carrier = 999 },
		"flag 2 at (3.5, 3.5) cannot be reached":     func(r *referee, _ *actor) { r.flag("red", at(3.5, 3.5)) },
		"zone 2 at (35.5, 4.5) lies inside a wall":   func(r *referee, _ *actor) { r.zone("", at(35.5, 4.5)) },
		"base 2 at (3.5, 3.5) cannot be reached": func(r *referee, _ *actor) {
			r.base("blue", at(3.5, 3.5))
			r.flag("", at(35.5, 20.5))
		},
		"base 2 at (4.5, 3.5) cannot be reached": func(r *referee, bot *actor) {
			r.base("blue", at(4.5, 3.5))
			r.flag("", bot.Pos).Carrier = bot.ID
		},
	} {
		t.Run(want, func(t *testing.T) {
			s := newStage(t, walledOff...)
			bot := s.bot("soldier", at(5.5, 15.5))
			setUp(withReferee(s), bot)
			enemy := s.human("red", at(22.5, 12.5))
			s.until(10, "a kill", func() bool { return !enemy.Alive() })
			s.run(25)
			warnings := slices.DeleteFunc(slices.Clone(bot.notes), func(n brain.Note) bool { return n.Kind != brain.NoteWarning })
			s.need(len(warnings) == 1 && strings.HasPrefix(warnings[0].Reason, want), "it warned %v", warnings)
			s.need(bot.told("notice") == 1 && bot.noted(brain.NoteRole, "") == 0, "%d notices, and the notes %v", bot.told("notice"), bot.notes)
		})
	}
}

func TestAFlagsHomeOutOfReachIsReportedAtItsOwnPlace(t *testing.T) {
	s := newStage(t, walledOff...)
	bot := s.bot("soldier", at(5.5, 15.5))
	withReferee(s).flag("red", at(3.5, 3.5)).Carrier = s.human("blue", at(22.5, 12.5)).ID
	s.run(1)
	namesHome := func(n brain.Note) bool { return strings.Contains(n.Reason, "at (3.5, 3.5) cannot be reached") }
	s.need(slices.ContainsFunc(bot.notes, namesHome), "its notes are %v", bot.notes)
}

func TestSoldierGoesForAFlagAsSoonAsADoorOpens(t *testing.T) {
	s := newStage(t, doorMap...)
	s.terrain.Set(door, grid.Solid)
	flag := withReferee(s).flag("red", at(25.5, 7.5))
	bot := s.bot("soldier", at(15.5, 7.5))
	s.run(1)
	setDoor(s, grid.Empty)
	s.until(4, "the flag", func() bool { return flag.Carrier == bot.ID })
}

func TestSoldierLeavesAFlagThatTheGameWillNotGiveIt(t *testing.T) {
	s := newStage(t, field(30, 20)...) // with no referee
	flag := s.add(protocol.Entity{Kind: protocol.KindFlag, Team: "red", Pos: at(15.5, 10.5)})
	bot := s.bot("soldier", at(10.5, 10.5))
	s.until(2, "the flag", func() bool { return bot.dist(flag) < 0.9 })
	s.until(5, "leaving it", func() bool { return bot.dist(flag) > 4 })
	s.until(15, "another try", func() bool { return bot.dist(flag) < 0.9 })
}

func TestNobodyPlaysTheObjectiveBetweenRounds(t *testing.T) {
	s := newStage(t, pitchMap...)
	withReferee(s).pitch()
	bot := s.bot("soldier", at(8.5, 12.5))
	for _, phase := range []protocol.Phase{protocol.PhasePlay, protocol.PhaseWait, protocol.PhasePlay} {
		s.phase = phase
		s.step()
		s.need(bot.assignment().Role == "" == (phase == protocol.PhaseWait), "in %s its role is %q", phase, bot.assignment().Role)
	}
}
