package arena

import (
	"crypto/sha256"
	"math/rand/v2"
	"testing"

	"github.com/squadmate/squadmate/protocol"
)

func TestARoundEndsOnKillsAndTheNextStartsAfresh(t *testing.T) {
	s := newScene(t, Options{ScoreLimit: 2}, "B..a......R.R")
	blue, first, second := s.bot(Blue, at(3.5, 0.5), 0), s.bot(Red, at(6, 0.5), 0), s.bot(Red, at(8, 0.5), 0)
	s.hurt(first, fullHealth, 0, blue.ID)
	s.hurt(second, fullHealth, 0, blue.ID)
	s.Step()
	want(t, "round", s.Round(), Round{Number: 1, Phase: protocol.PhaseWait, Scores: [2]int{2, 0}, Winner: Blue})
	want(t, "phase", s.view(blue).Phase, protocol.PhaseWait)
	want(t, "the winner as told", s.events(blue, eventRound)[0].Data["winner"], any(Blue))
	s.do(blue, protocol.DoAttack, 0)
	want(t, "stats in the break", s.Stats(blue.ID), Stats{Kills: 2})

	s.run(breakTicks - 1)
	want(t, "round", s.Round(), Round{Number: 2, Phase: protocol.PhasePlay})
	want(t, "stats", s.Stats(blue.ID), Stats{})
	want(t, "place", blue.Pos, at(0.5, 0.5))
	want(t, "ammunition", blue.ammo, DefaultKit().Ammo)
	want(t, "the pickup is back", s.sees(blue, 1), true)
}

func TestTheClockEndsARoundForTheHigherScore(t *testing.T) {
	for _, winner := range []string{"", Red} {
		s := newScene(t, Options{}, "B..R")
		if blue := s.bot(Blue, at(0.5, 0.5), 0); winner == Red {
			s.hurt(blue, fullHealth, 0, 0)
		}
		s.run(120*TickRate - 1)
		want(t, "over early", s.Round().Over(), false)
		s.Step()
		want(t, "over", s.Round().Over(), true)
		want(t, "winner", s.Round().Winner, winner)
	}
}

func TestScoresAreSentOnlyOnChange(t *testing.T) {
	s := newScene(t, Options{}, "B..R")
	bot, human := s.bot(Blue, at(0.5, 0.5), 0), s.human(Red, at(3, 0.5))
	told := func() [3]int {
		s.Step()
		return [3]int{len(s.events(bot, eventRound)), len(s.events(bot, eventTally)), len(s.events(human, eventTally))}
	}
	want(t, "after joining", told(), [3]int{1, 0, 1})
	want(t, "with no change", told(), [3]int{})
	s.hurt(bot, fullHealth, 0, human.ID)
	want(t, "after a death", told(), [3]int{1, 0, 1})
	s.Reconnect(0)
	want(t, "for a new spectator", told(), [3]int{1, 0, 1})
}

func TestRespawnsAvoidEnemies(t *testing.T) {
	for seed := range uint64(20) {
		s := newScene(t, Options{Seed: seed}, "B............#.B...R")
		s.bot(Red, at(8, 0.5), 0)
		want(t, "spawn", s.player(s.Join(Entrant{Team: Blue})).Pos, at(15.5, 0.5))
	}
}

func TestPlayersWithNoTeamEvenTheSides(t *testing.T) {
	s := newScene(t, Options{}, "B....R")
	s.Join(Entrant{Team: Red})
	s.Join(Entrant{Team: Red})
	for range 2 {
		want(t, "team", s.Welcome(s.Join(Entrant{})).Team, Blue)
	}
}

func TestNeitherTeamNorJoinOrderWinsARace(t *testing.T) {
	const races = 400
	won := 0
	for seed := range uint64(races) {
		s := newScene(t, Options{Seed: seed}, "B.p.R")
		first, second := s.bot(Blue, at(1.5, 0.5), 0), s.bot(Red, at(3.5, 0.5), 0)
		s.send(first, protocol.Command{Move: at(1, 0)})
		s.walk(second, at(-1, 0), 1)
		if first.poweredUntil > 0 {
			won++
		}
	}
	if won < races*0.4 || won > races*0.6 {
		t.Errorf("the first to join won %d of %d", won, races)
	}
}

// brawl is a game of brawlers on a map that ships.
type brawl struct {
	*Game
	view protocol.Perception
	draw func() float64
}

func newBrawl(t testing.TB, name string, players int, options Options) *brawl {
	t.Helper()
	level, err := LoadLevel(name, options.Seed)
	if err != nil {
		t.Fatal(err)
	}
	b := &brawl{Game: New(level, options), draw: rand.New(rand.NewPCG(5, 6)).Float64}
	for range players {
		b.Join(Entrant{Name: "brawler"})
	}
	return b
}

func (b *brawl) step() {
	b.Step()
	for _, p := range b.players {
		b.Perceive(p.ID, &b.view)
		command := brawler(&b.view, b.draw)
		b.Command(p.ID, &command)
	}
}

func TestOneSeedGivesOneGameThatTheWireCanCarry(t *testing.T) {
	play := func(seed uint64) string {
		b := newBrawl(t, "foundry", 8, Options{Seed: seed, HideMap: true, ScoreLimit: 3})
		hash := sha256.New()
		var encoder protocol.Encoder
		record := func(message protocol.Message) {
			frame, err := encoder.Append(nil, protocol.MessagePack, message)
			if err != nil {
				t.Fatalf("tick %d: %v", b.tick, err)
			}
			hash.Write(frame)
		}
		record(b.Welcome(b.players[0].ID))
		for b.Round().Number == 1 {
			b.step()
			record(&b.view)
			b.Perceive(0, &b.view)
			record(&b.view)
		}
		return string(hash.Sum(nil))
	}
	first := play(1)
	want(t, "the same seed agrees", play(1) == first, true)
	want(t, "another seed agrees", play(2) == first, false)
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	b := newBrawl(t, "foundry", 12, Options{HideMap: true})
	fight := func() {
		for range 500 {
			for _, p := range b.players {
				p.HP.Value, p.ammo = fullHealth, 10 // a death is an event, which may allocate
			}
			b.step()
		}
	}
	fight()
	if allocations := testing.AllocsPerRun(1, fight); allocations > 3 { // a buffer may still meet a new peak
		t.Errorf("%v allocations in 500 ticks", allocations)
	}
	hits := 0
	for _, p := range b.players {
		hits += p.stats.Hits
	}
	if hits == 0 {
		t.Error("there was no fight")
	}
}

func BenchmarkTick(b *testing.B) {
	const players = 8
	for _, name := range Maps {
		b.Run(name, func(b *testing.B) {
			game := newBrawl(b, name, players, Options{})
			b.ReportAllocs()
			for b.Loop() {
				game.step()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/players, "ns/player")
		})
	}
}
