package behavior_test

import (
	"math"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const soldierWithoutTactics = "{extends: soldier, schemes: {team.tactics: {on: false}}}"

// withAndWithoutTactics returns what a scenario measures of the stock soldier, and of one with the scheme off.
func withAndWithoutTactics(t *testing.T, rows []string, measure func(s *stage, brainFile string) float64) (with, without float64) {
	t.Helper()
	return measure(newStage(t, rows...), "soldier"), measure(newStage(t, rows...), soldierWithoutTactics)
}

func aimAt(enemy, victim *actor) { enemy.Facing.Value = victim.Pos.Sub(enemy.Pos).Angle() }

func TestTeamMatesSpreadRoundTheirTarget(t *testing.T) {
	with, without := withAndWithoutTactics(t, field(40, 40), func(s *stage, brainFile string) (meanAngle float64) {
		a, b := s.bot(brainFile, at(10.5, 19.5)), s.bot(brainFile, at(10.5, 21.5))
		enemy := s.tough(at(20.5, 20.5), 1e4)
		s.run(12, func() {
			meanAngle += math.Abs(grid.Turn(a.Pos.Sub(enemy.Pos).Angle(), b.Pos.Sub(enemy.Pos).Angle())) / (12 * tickRate)
		})
		return meanAngle
	})
	if with < 1 || with <= without {
		t.Errorf("they were %.2f radians apart, and %.2f without tactics", with, without)
	}
}

func TestSoldierThatDrawsTheFireBacksOff(t *testing.T) {
	with, without := withAndWithoutTactics(t, field(40, 40), func(s *stage, brainFile string) (meanDistance float64) {
		bot, mate := s.bot(brainFile, at(11.5, 20.5)), s.human("blue", at(11.5, 23.5))
		a, b := s.tough(at(20.5, 20), 1e4), s.tough(at(20.5, 21), 1e4)
		s.run(8, func() {
			aimAt(a, bot)
			aimAt(b, bot)
			mate.Pos = bot.Pos.Add(bot.Pos.Sub(a.Pos).Unit().Scale(3))
			meanDistance += bot.dist(a) / (8 * tickRate)
		})
		return meanDistance
	})
	if with < without+0.5 {
		t.Errorf("it kept %.1f m off, and %.1f m without tactics", with, without)
	}
}

// fightBesideAMate returns the bot's mean distance from an enemy that aims at
// its team-mate, and its mean angle from that aim.
func fightBesideAMate(s *stage, brainFile string, sendsFacing bool) (distance, angle float64) {
	const seconds = 8
	bot, mate := s.bot(brainFile, at(10.5, 19.5)), s.human("blue", at(10.5, 21.5))
	enemy := s.tough(at(20.5, 20.5), 1e4)
	aimAt(enemy, mate)
	enemy.Facing.Present = sendsFacing
	s.run(seconds, func() {
		distance += bot.dist(enemy) / (seconds * tickRate)
		angle += math.Abs(grid.Turn(enemy.Facing.Value, bot.Pos.Sub(enemy.Pos).Angle())) / (seconds * tickRate)
		s.need(bot.dist(enemy) > 2, "it ran into the enemy")
	})
	return distance, angle
}

func TestSoldierThatNobodyAimsAtClosesInFromTheSide(t *testing.T) {
	distance, angle := fightBesideAMate(newStage(t, field(40, 40)...), "soldier", true)
	usual, _ := fightBesideAMate(newStage(t, field(40, 40)...), soldierWithoutTactics, true)
	if distance > usual-2 || angle < 1 {
		t.Errorf("it was %.1f m off and %.2f radians out of the aim; without tactics, %.1f m off", distance, angle, usual)
	}
	if unsure, _ := fightBesideAMate(newStage(t, field(40, 40)...), "soldier", false); unsure < distance+1 {
		t.Errorf("it was %.1f m off in a game that sends no facings, and %.1f m in one that does", unsure, distance)
	}
}

func TestWoundedSoldierKeepsAFreeShot(t *testing.T) {
	s := newStage(t, field(40, 20)...)
	healthPack(s, at(2.5, 2.5))
	bot, mate := s.bot("soldier", at(16.5, 6.5)), s.human("blue", at(16.5, 16.5))
	enemy := s.tough(at(26.5, 10.5), 1e4)
	bot.HP.Value = 30
	s.run(3, func() { aimAt(enemy, mate) })
	s.need(bot.noted(brain.NoteGoal, "find_aid") == 0, "it left: %v", bot.notes)
	s.until(1, "its leaving", func() bool { aimAt(enemy, bot); return bot.noted(brain.NoteGoal, "team.hand_over") > 0 })
}

func TestWoundedSoldierLeavesTheFightToATeamMate(t *testing.T) {
	for _, mateAt := range []grid.Vec{at(5.5, 7.5), at(55.5, 1.5)} {
		s := newStage(t, field(60, 20, [4]int{8, 12, 1, 4})...)
		s.landmark(protocol.Entity{Kind: protocol.KindPickup, Item: "health", Pos: at(22.5, 3.5)})
		bot, enemy := s.bot("soldier", at(6.5, 10.5)), s.tough(at(17.5, 10.5), 500)
		near := s.human("blue", mateAt).dist(bot) < 14
		bot.HP.Value = 30
		hidden := false
		s.run(1, func() {
			aimAt(enemy, bot)
			hidden = hidden || !s.terrain.ClearShot(bot.Pos, enemy.Pos)
		})
		s.need((bot.noted(brain.NoteGoal, "team.hand_over") > 0) == near && (hidden || !near), "with a mate at %v, hidden %v: %v", mateAt, hidden, bot.notes)
	}
}

func TestSoldierDoesNotTrembleAtTheEdgeOfCover(t *testing.T) {
	for name, health := range map[string]float64{"fit": 60, "wounded": 30} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, field(30, 20, [4]int{10, 0, 1, 9}, [4]int{10, 11, 1, 9})...)
			if name == "wounded" {
				healthPack(s, at(7.5, 18.5))
			}
			bot, enemy := s.bot("soldier", at(8.5, 9.5)), s.tough(at(19.5, 10), 1e4)
			s.human("blue", at(2.5, 2.5))
			var last grid.Vec
			reversals, from := 0, bot.Pos
			s.run(10, func() {
				bot.HP.Value = health
				aimAt(enemy, bot)
				step := bot.Pos.Sub(from)
				if step.Dot(last) < 0 {
					reversals++
				}
				last, from = step, bot.Pos
			})
			s.need(reversals < 50, "it turned back %d times in 10 s", reversals)
		})
	}
}

func TestSoldierLeavesCoverToTheTeamMateWhoIsInIt(t *testing.T) {
	rows := field(30, 20, [4]int{8, 12, 1, 2})
	hide := func(s *stage) *actor {
		bot := s.bot("soldier", at(6.5, 10.5))
		bot.HP.Value = 20
		s.human("red", at(17.5, 10.5))
		return bot
	}
	s := newStage(t, rows...)
	alone := hide(s)
	s.run(1.5)
	cover := alone.Pos

	s = newStage(t, rows...)
	bot, mate := hide(s), s.human("blue", cover)
	s.run(2)
	s.need(bot.dist(mate) > 1.5, "it is %.1f m from the mate at %.1f", bot.dist(mate), cover)
}

func sentSignals(a *actor) (signals []protocol.Command) {
	return slices.DeleteFunc(slices.Clone(a.commands), func(c protocol.Command) bool { return c.Signal == nil })
}

func TestCallOutsComeAfterAHumansDelayAndOnlyWithSignals(t *testing.T) {
	for _, signals := range []bool{true, false} {
		s := newStage(t, field(30, 20)...)
		s.rules.Signals = signals
		bot := s.bot("soldier", at(5.5, 10.5))
		s.tough(at(15.5, 10.5), 1e4)
		s.run(0.85)
		s.need(len(sentSignals(bot)) == 0, "it called out at once")
		s.run(4.15)
		count := len(sentSignals(bot))
		s.need(signals && count == 5 || !signals && count == 0, "%d call-outs in 5 s with signals %v", count, signals)
	}
}

func TestTeamMateComesToACallOut(t *testing.T) {
	s := newStage(t, field(60, 40, [4]int{0, 20, 24, 1})...)
	s.rules.Signals = true
	caller, listener := s.bot("soldier", at(5.5, 10.5)), s.bot("soldier", at(12.5, 22.5))
	enemy := s.tough(at(15.5, 10.5), 1e4)
	caller.order(nil, protocol.Event{Order: "hold"})
	relay := func() bool {
		if signal := caller.commands[len(caller.commands)-1].Signal; signal != nil {
			listener.events = append(listener.events, protocol.Event{Type: protocol.EventSignal, From: caller.ID, Data: signal})
		}
		return listener.mind.Bot().Holds("enemy_known")
	}
	s.until(1.2, "hearing of the enemy", relay)
	heard := listener.mind.Bot().World().Recall(enemy.ID)
	s.need(!heard.Visible && heard.Pos == enemy.Pos, "it knows %+v", heard)
	s.until(8, "its first shot", func() bool { return relay() && listener.tried("attack") > 0 })
}

func TestSignalsThatAreNoCallOutsAreIgnored(t *testing.T) {
	s := newStage(t, field(30, 20)...)
	bot, mate := s.bot("soldier", at(5.5, 10.5)), s.human("blue", at(6.5, 12.5))
	for key, values := range map[string][]any{
		"sighted": {nil, "9", 9.5, -9.0, 1e300, float64(bot.ID), float64(mate.ID)},
		"kind":    {nil, "turret", 1.0}, "team": {"blue"}, "x": {nil, -1.0, 1e300, math.NaN()}, "age": {nil, -1.0, 1e9, math.NaN()},
	} {
		for _, value := range values {
			data := protocol.Data{"sighted": 9.0, "kind": "player", "team": "red", "x": 1.0, "y": 1.0, "age": 1.0}
			data[key] = value
			bot.events = append(bot.events, protocol.Event{Type: protocol.EventSignal, From: mate.ID, Data: data})
		}
	}
	s.run(0.2)
	s.need(len(bot.mind.Bot().World().Memories()) == 1 && !bot.mind.Bot().Holds("enemy_known"), "it believed one")
}

func TestCallOutShortensNoReaction(t *testing.T) {
	s := newStage(t, field(30, 20)...)
	bot := s.bot("soldier", at(5.5, 10.5))
	bot.order(nil, protocol.Event{Order: "hold"})
	s.run(0.5)
	bot.events = append(bot.events, protocol.Event{Type: protocol.EventSignal, From: 7, Data: protocol.Data{
		"sighted": float64(s.lastID + 1), "kind": "player", "team": "red", "x": 15.5, "y": 10.5, "age": 0.2,
	}})
	s.step()
	s.human("red", at(15.5, 10.5))
	took := s.until(1, "a shot", func() bool { return bot.tried("attack") > 0 })
	s.need(took >= 0.4, "it fired after %.2f s", took)
}
