package arena

import (
	"fmt"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/protocol"
)

// flagScene has the blue flag at x = 2.5 and the red one at x = 17.5, with a player of each team away from both.
func flagScene(t *testing.T) (s scene, blue, red *player) {
	s = newScene(t, Options{Mode: CaptureTheFlag}, "B..................R", "..b..............r..", "....................")
	return s, s.bot(Blue, at(6, 1.5), 0), s.bot(Red, at(12, 1.5), 0)
}

// visit puts p at x for one tick, and returns what everybody was told of flags and zones.
func (s scene) visit(p *player, x float64) string {
	p.Pos = at(x, 1.5)
	s.Step()
	var told []string
	for _, e := range append(s.events(p, eventFlag), s.events(p, eventZone)...) {
		told = append(told, fmt.Sprint(e.Team, " ", e.What))
	}
	return strings.Join(told, ", ")
}

// objective returns one as p is sent it.
func (s scene) objective(p *player, kind protocol.Kind, team string) protocol.Entity {
	s.t.Helper()
	for _, e := range s.view(p).Seen {
		if e.Kind == kind && (e.Team == team || kind == protocol.KindZone) {
			return e
		}
	}
	s.t.Fatalf("no %s %s was sent", team, kind)
	return protocol.Entity{}
}

func TestAFlagIsTakenCarriedAndCaptured(t *testing.T) {
	s, blue, red := flagScene(t)
	want(t, "just out of touch", s.visit(blue, 16.55), "")
	want(t, "touching", s.visit(blue, 16.65), "red taken")
	want(t, "just outside the base", s.visit(blue, 4.05), "")
	carried := s.objective(red, protocol.KindFlag, Red) // which faces away
	want(t, "carrier", carried.Carrier, blue.ID)
	want(t, "position", carried.Pos, blue.Pos)
	want(t, "home", carried.Home, protocol.Some(at(17.5, 1.5)))

	want(t, "in the base", s.visit(blue, 3.95), "red captured")
	want(t, "scores", s.Round().Scores, [2]int{1, 0})
	want(t, "stats", s.Stats(blue.ID), Stats{FlagsTaken: 1, Captures: 1})
	want(t, "position afterwards", s.objective(red, protocol.KindFlag, Red).Pos, at(17.5, 1.5))
	want(t, "on its own flag at home", s.visit(blue, 2.5), "")
}

func TestACaptureWaitsForTheTeamsOwnFlag(t *testing.T) {
	s, blue, red := flagScene(t)
	s.visit(blue, 17.5)
	s.visit(red, 2.5)
	s.visit(red, 10)
	want(t, "at home without its flag", s.visit(blue, 2.5), "")
	s.hurt(red, fullHealth, 0, blue.ID)
	want(t, "the thief's death", s.visit(blue, 2.5), "blue dropped")
	want(t, "scores after a kill", s.Round().Scores, [2]int{})
	want(t, "touching its flag", s.visit(blue, 10), "blue returned")
	want(t, "at home with it", s.visit(blue, 2.5), "red captured")
	want(t, "returns", s.Stats(blue.ID).Returns, 1)
}

func TestALeaversFlagCanBeTakenOnOrGoesHomeInTime(t *testing.T) {
	s, blue, red := flagScene(t)
	mate := s.bot(Blue, at(5, 0.5), 0)
	s.visit(blue, 17.5)
	s.visit(blue, 9)
	s.Leave(blue.ID)
	want(t, "a team-mate in its place", s.visit(mate, 9), "red dropped, red taken")
	s.Leave(mate.ID)
	s.run(flagReturnTicks)
	want(t, "where it lies", s.objective(red, protocol.KindFlag, Red).Pos, at(9, 1.5))
	want(t, "after 20 s", s.visit(red, 12), "red returned")
}

func TestThreeCapturesEndARoundAndTheNextStartsAfresh(t *testing.T) {
	s, blue, red := flagScene(t)
	for range 3 {
		s.visit(blue, 17.5)
		s.visit(blue, 2.5)
	}
	want(t, "round", s.Round(), Round{Number: 1, Phase: protocol.PhaseWait, Scores: [2]int{3, 0}, Winner: Blue})
	want(t, "mode", s.events(red, eventRound)[0].Data["mode"], any("ctf"))
	want(t, "a touch in the break", s.visit(blue, 17.5), "")

	s.run(breakTicks)
	s.visit(blue, 17.5)
	s.run(flagRoundSeconds*TickRate + breakTicks)
	want(t, "round", s.Round().Number, 3)
	want(t, "the carrier of the round before", s.objective(red, protocol.KindFlag, Red).Carrier, 0)
}

func TestAZoneIsTakenContestedAndLost(t *testing.T) {
	s := newScene(t, Options{Mode: Zones}, "B..................R", "..........z.........", "....................")
	blue, red := s.bot(Blue, at(8.45, 1.5), 0), s.bot(Red, at(18, 1.5), 0)
	stand := func(p *player, x float64, ticks int) string {
		p.Pos = at(x, 1.5)
		s.run(ticks)
		zone := s.objective(p, protocol.KindZone, "")
		return fmt.Sprintf("%q %.2f %v", zone.Team, zone.Progress, zone.Data["taker"])
	}
	want(t, "just outside", stand(blue, 8.45, 30), `"" 0.00 <nil>`)
	want(t, "inside", stand(blue, 8.55, 30), `"" 0.50 blue`)
	want(t, "contested", stand(red, 12, 100), `"" 0.50 blue`)
	want(t, "red alone first undoes blue's progress", stand(blue, 2, 45), `"" 0.25 red`)
	want(t, "left empty", stand(red, 18, 15), `"" 0.00 <nil>`)
	want(t, "a tick short", stand(blue, 10, captureTicks-1), `"" 0.98 blue`)
	want(t, "the last tick", s.visit(blue, 10), "blue captured")
	want(t, "captures", s.Stats(blue.ID).Captures, 1)

	before := s.Round().Scores[0]
	want(t, "held while empty", stand(blue, 2, 10*TickRate), `"blue" 0.00 <nil>`)
	want(t, "points in 10 s", s.Round().Scores[0]-before, 10)
	blue.Pos = at(10, 1.5)
	s.hurt(blue, fullHealth, 0, red.ID)
	want(t, "over a dead holder", stand(red, 12, captureTicks), `"red" 0.00 <nil>`)
	s.run(pointsPerZone * TickRate)
	want(t, "winner", s.Round().Winner, Red)
	want(t, "the winner's points", s.Round().Scores[1], pointsPerZone)
	want(t, "in the next round", stand(red, 18, breakTicks), `"" 0.00 <nil>`)
}

func TestADeathmatchHasNoObjectives(t *testing.T) {
	s := newScene(t, Options{}, "B.b.z.r.R")
	p := s.human(Blue, at(6.5, 0.5))
	s.Step()
	want(t, "entities", len(s.view(p).Seen), 0)
	want(t, "id", p.ID, 1)
	want(t, "keys of x-round", len(s.events(p, eventRound)[0].Data), 6)
}

func TestSignalsAndSquadOrdersReachOnlyTheTeamsOtherBots(t *testing.T) {
	for _, c := range []struct {
		options Options
		passed  bool
	}{
		{Options{}, false},
		{Options{Signals: protocol.Some(true)}, true},
		{Options{Mode: Zones}, true},
		{Options{Mode: CaptureTheFlag, Signals: protocol.Some(false)}, false},
	} {
		s := newScene(t, c.options, open(20, 3)...)
		sender, mate, enemy := s.bot(Blue, at(1, 1), 0), s.bot(Blue, at(3, 1), 0), s.bot(Red, at(5, 1), 0)
		human := s.human(Blue, at(7, 1))
		for range maxMessages + 1 {
			s.send(sender, protocol.Command{Signal: protocol.Data{"foe": 3.0}})
		}
		s.Order(human.ID, &protocol.Order{Order: protocol.OrderDefend})
		s.Step()
		count := func(eventType protocol.EventType) (counts [5]int) {
			for i, p := range []*player{sender, mate, enemy, human, {}} { // the last is a spectator
				counts[i] = len(s.events(p, eventType))
			}
			return counts
		}
		want(t, "the rule", s.Welcome(mate.ID).Rules.Signals, c.passed)
		want(t, "orders", count(protocol.EventOrder), [5]int{1, 1})
		if !c.passed {
			want(t, "signals", count(protocol.EventSignal), [5]int{})
			continue
		}
		want(t, "signals", count(protocol.EventSignal), [5]int{0, maxMessages})
		signal := s.events(mate, protocol.EventSignal)[0]
		want(t, "sender", signal.From, sender.ID)
		want(t, "data", signal.Data["foe"], any(3.0))
	}
}
