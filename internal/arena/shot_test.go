package arena

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func TestWhatStopsAShot(t *testing.T) {
	for name, c := range map[string]struct {
		row    string
		target float64
		health float64
	}{
		"nothing":      {"....................", 6, 80},
		"water":        {"...~................", 6, 80},
		"foliage":      {"...,................", 6, 80},
		"a wall":       {"...#................", 4.4, 100},
		"out of range": {"....................", 17.6, 100},
	} {
		s := newScene(t, Options{}, c.row, c.row, c.row)
		shooter, mate, target := s.bot(Blue, at(1, 1.5), 0), s.bot(Blue, at(2, 1.5), 0), s.bot(Red, at(c.target, 1.5), 0)
		s.do(shooter, protocol.DoAttack, 0)
		s.run(TickRate)
		want(t, name, target.HP.Value, c.health)
		want(t, name+": the team-mate in the way", mate.HP.Value, fullHealth)
		want(t, name+": shots left", len(s.shots), 0)
	}
}

func TestFiveHitsKillAtTheWeaponsPace(t *testing.T) {
	s := newScene(t, Options{}, "B........R")
	shooter, target := s.bot(Blue, at(1, 0.5), 0), s.bot(Red, at(3, 0.5), 0)
	hits := 0
	for target.Alive() && s.tick < 100 {
		ready, shots := s.view(shooter).Self.Cooldown == 0, shooter.stats.Shots
		s.do(shooter, protocol.DoAttack, 0)
		want(t, "fired exactly when told that it could", shooter.stats.Shots > shots, ready)
		for _, hit := range s.events(target, protocol.EventHit) {
			hits++
			if hit.From != shooter.ID || hit.Damage != shotDamage || math.Abs(grid.Turn(hit.Angle.Value, math.Pi)) > shotSpread {
				t.Errorf("hit %+v", hit)
			}
		}
	}
	want(t, "hits", hits, 5)
	want(t, "ticks", s.tick, 1+4*cooldownTicks+1)
	if died := s.events(shooter, protocol.EventDied); len(died) != 1 || died[0].ID != target.ID || died[0].By != shooter.ID {
		t.Errorf("died %+v", died)
	}
	want(t, "the shooter's stats", s.Stats(shooter.ID), Stats{Kills: 1, Shots: 5, Hits: 5})
	want(t, "scores", s.Round().Scores, [2]int{1, 0})
	want(t, "ammunition", shooter.ammo, DefaultKit().Ammo-5)

	s.run(respawnTicks - 1)
	want(t, "alive too soon", target.Alive(), false)
	s.Step()
	want(t, "health after the respawn", target.HP.Value, fullHealth)
	want(t, "place", target.Pos, at(9.5, 0.5))
}

func TestNoAmmunitionNoShot(t *testing.T) {
	s := newScene(t, Options{}, "B....")
	p := s.player(s.Join(Entrant{Team: Blue, Kit: &Kit{Ammo: 1}}))
	for range 3 * cooldownTicks {
		s.do(p, protocol.DoAttack, 0)
	}
	want(t, "shots", p.stats.Shots, 1)
}

func TestOnlyADistantShotCanBeDodged(t *testing.T) {
	const reactionTicks = 5
	for distance, health := range map[float64]float64{5: 80, 15: 100} {
		s := newScene(t, Options{}, open(20, 9)...)
		shooter, target := s.bot(Blue, at(1, 3), 0), s.bot(Red, at(1+distance, 3), 0)
		s.do(shooter, protocol.DoAttack, 0)
		s.run(reactionTicks)
		s.walk(target, at(0, 1), TickRate)
		want(t, "health", target.HP.Value, health)
	}
}

func TestLeadingByTheStatedRulesHits(t *testing.T) {
	s := newScene(t, Options{}, open(20, 20)...)
	shooter, runner := s.bot(Blue, at(1, 3), 0), s.bot(Red, at(9, 3), 0)
	s.send(runner, protocol.Command{Move: at(0, 1)})
	rules := Rules()
	flight := 1.0/TickRate + 8/rules.Weapon.Speed
	shooter.Facing.Value = at(8, rules.Speed*flight).Angle()
	s.do(shooter, protocol.DoAttack, 0)
	s.run(10)
	want(t, "health", runner.HP.Value, 80)
}

func TestShotsThatLandTogetherBothKill(t *testing.T) {
	s := newScene(t, Options{ScoreLimit: 1}, open(9, 3)...)
	blue, red := s.bot(Blue, at(2, 1.5), 0), s.bot(Red, at(6, 1.5), math.Pi)
	blue.HP.Value, red.HP.Value = 1, 1
	s.send(blue, protocol.Command{Act: protocol.Act{Do: protocol.DoAttack}})
	s.do(red, protocol.DoAttack, 0)
	s.run(5)
	want(t, "round", s.Round(), Round{Number: 1, Phase: protocol.PhaseWait, Scores: [2]int{1, 1}})
}

func TestContactAgreesWithSmallSteps(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	point := func() grid.Vec { return at(random.Float64()*4-2, random.Float64()*4-2) }
	for range 500 {
		offset, step := point(), point()
		slow := 2.0
		for i := 1000; i >= 0; i-- {
			if share := float64(i) / 1000; offset.Add(step.Scale(share)).Len() <= 0.5 {
				slow = share
			}
		}
		if got := timeOfImpact(offset, step, 0.5); (got <= 1 || slow <= 1) && math.Abs(got-slow) > 0.002 {
			t.Fatalf("from %v by %v: got %v, want %v", offset, step, got, slow)
		}
	}
}
