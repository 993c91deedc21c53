package match

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/load/mix"
	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// script is a mind that fills in its answer to a perception.
type script func(*protocol.Perception) protocol.Command

func (s script) Think(batch *protocol.Batch) protocol.Command {
	command := s(&batch.Perception)
	command.Tick = batch.Perception.Tick
	return command
}

func (s script) team() Team {
	return Team{Players: []Player{{Name: "script", NewMind: func(uint64, func(brain.Note)) client.Mind { return s }}}}
}

var (
	stand script = func(*protocol.Perception) protocol.Command { return protocol.Command{} }
	north script = func(*protocol.Perception) protocol.Command { return protocol.Command{Move: grid.Vec{Y: -1}} }
	shoot script = func(p *protocol.Perception) protocol.Command {
		for _, e := range p.Seen {
			if e.Kind == protocol.KindPlayer && e.HostileTo(p.Self.Team) {
				face := protocol.Optional[float64]{Value: e.Pos.Sub(p.Self.Pos).Angle(), Present: true}
				return protocol.Command{Face: face, Act: protocol.Act{Do: protocol.DoAttack}}
			}
		}
		return protocol.Command{Face: protocol.Optional[float64]{Value: p.Self.Facing.Value + 1, Present: true}}
	}
)

// duel is one a side in a small, open room.
func duel(t testing.TB, blue, red script) Options {
	t.Helper()
	m, err := mapfile.Parse("room.txt", `legend: {B: spawn team=blue, R: spawn team=red}
map:
############
#..........#
#..........#
#.B......R.#
#..........#
############`)
	if err != nil {
		t.Fatal(err)
	}
	level, err := arena.NewLevel(m, 1)
	if err != nil {
		t.Fatal(err)
	}
	return Options{Blue: blue.team(), Red: red.team(), Size: 1, Rounds: 1, Levels: []Level{{m, level}}}
}

func stock(t testing.TB, blue, red string) Options {
	t.Helper()
	skill, err := brain.LoadSkill("normal")
	levels, levelsErr := LoadLevels(1)
	if err := errors.Join(err, levelsErr); err != nil {
		t.Fatal(err)
	}
	load := func(text string) Team {
		var brains mix.Mix
		if err := brains.UnmarshalText([]byte(text)); err != nil {
			t.Fatal(err)
		}
		team, err := LoadTeam(behavior.Registry(), brains, skill)
		if err != nil {
			t.Fatal(err)
		}
		return team
	}
	return Options{Blue: load(blue), Red: load(red), Size: 4, Rounds: 3, Levels: levels, Seed: 1}
}

func mustRun(t testing.TB, options Options) Result {
	t.Helper()
	result, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestOneSeedGivesOneResultOnAnyNumberOfCores(t *testing.T) {
	options := stock(t, "soldier:3,medic:1", "hunter")
	options.Arena.RoundSeconds, options.Delay, options.Workers = 10, 2, 1
	options.Levels = append(options.Levels[:1], duel(t, stand, stand).Levels...)
	want := mustRun(t, options)
	if want.Blue.Shots == 0 || want.Red.Shots == 0 {
		t.Fatalf("nobody fought:\n%s", want)
	}
	options.Workers, options.Observe = 3, func(Round) Observer { return func(*Tick) {} }
	if diff := cmp.Diff(want, mustRun(t, options)); diff != "" {
		t.Error(diff)
	}
	options.Seed++
	if other := mustRun(t, options); other.Blue.Counts == want.Blue.Counts {
		t.Error("another seed gave the same counts")
	}
}

func TestSidesSwapMapsTakeTurnsAndMixesAreDealt(t *testing.T) {
	options := stock(t, "soldier:3,medic:1", "hunter")
	options.Rounds, options.Arena.RoundSeconds = 6, 0.1
	got, players := make([]string, 6), make([]map[string]int, 6)
	options.Observe = func(round Round) Observer {
		return func(tick *Tick) {
			players[round.Index] = map[string]int{}
			for _, participant := range tick.Participants {
				if participant.Team == Blue {
					got[round.Index] = round.Level.Map.Name + " " + participant.Input.Perception.Self.Team
					players[round.Index][participant.Player]++
				}
			}
		}
	}
	mustRun(t, options)
	want := []string{"crossing blue", "foundry red", "grove blue", "crossing red", "foundry blue", "grove red"}
	if diff := cmp.Diff(want, got) + cmp.Diff(map[string]int{"soldier": 3, "medic": 1}, players[1]); diff != "" {
		t.Error(diff)
	}
}

func TestWinsAndCountsFollowTheTeamNotTheSide(t *testing.T) {
	options := duel(t, stand, shoot)
	options.Rounds, options.Arena.ScoreLimit = 4, 2
	got := mustRun(t, options)
	if got.Red.Wins != 4 || got.Blue.Wins != 0 || got.Draws != 0 || got.Maps[0] != (MapResult{Name: "room", RedWins: 4}) {
		t.Errorf("wins:\n%s", got)
	}
	if got.Red.Kills != 8 || got.Red.Score != 8 || got.Blue.Deaths != 8 || got.Blue.Shots != 0 ||
		got.Red.Hits == 0 || got.Red.Accuracy != float64(got.Red.Hits)/float64(got.Red.Shots) {
		t.Errorf("counts: %+v", got)
	}
}

func TestARoundEndsAtFifteenKillsOrTwoMinutes(t *testing.T) {
	if got := mustRun(t, duel(t, stand, stand)); got.Draws != 1 || got.Blue.Wins+got.Red.Wins != 0 || got.Seconds != 120 {
		t.Errorf("with no kills: %+v", got)
	}
	options := duel(t, shoot, stand)
	options.Blue.Players[0].Kit = &arena.Kit{Ammo: 1000, MaxAmmo: 1000}
	if got := mustRun(t, options); got.Blue.Kills != 15 || got.Seconds >= 120 {
		t.Errorf("with a sitting target: %+v", got)
	}
}

func TestDelayHoldsCommandsBackAndTheAckSaysSo(t *testing.T) {
	for _, delay := range []int64{0, 1, 3, MaxDelay} {
		options := duel(t, north, stand)
		options.Delay, options.Arena.RoundSeconds = int(delay), 2
		var start grid.Vec
		var firstMoved int64
		options.Observe = func(Round) Observer {
			return func(tick *Tick) {
				p := &tick.Participants[0].Input.Perception
				if want := max(p.Tick-1-delay, 0); p.Ack != want {
					t.Errorf("delay %d: the ack at tick %d is %d, want %d", delay, p.Tick, p.Ack, want)
				}
				if p.Tick == 1 {
					start = p.Self.Pos
				} else if firstMoved == 0 && p.Self.Pos != start {
					firstMoved = p.Tick
				}
			}
		}
		if mustRun(t, options); firstMoved != 2+delay {
			t.Errorf("delay %d: the answer to tick 1 showed at tick %d", delay, firstMoved)
		}
	}
}

func TestPushingAtAWallIsStuckAndStandingIsNot(t *testing.T) {
	options := duel(t, north, stand)
	options.Rounds, options.Arena.RoundSeconds = 2, 10
	if got := mustRun(t, options); got.Blue.StuckShare < 0.9 || got.Blue.StuckShare >= 1 || got.Red.StuckShare != 0 {
		t.Errorf("got\n%s", got)
	}
}

func TestMindsGetWhatTheWireCarries(t *testing.T) {
	options := stock(t, "soldier", "hunter")
	options.Rounds, options.Size, options.Arena.RoundSeconds = 1, 2, 12
	options.Levels = duel(t, stand, stand).Levels
	var encoder protocol.Encoder
	var decoder protocol.Decoder
	encode := func(m protocol.Message) []byte {
		frame, err := encoder.Append(nil, protocol.MessagePack, m)
		if err != nil {
			t.Error(err)
		}
		return frame
	}
	overWire := func(m protocol.Message) protocol.Message {
		decoded, err := decoder.FromServer(protocol.MessagePack, encode(m))
		if err != nil {
			t.Error(err)
		}
		return decoded
	}
	want := mustRun(t, options)
	direct := options.Blue.Players[0].NewMind
	options.Blue.Players[0].NewMind = func(seed uint64, onNote func(brain.Note)) client.Mind {
		return wiredMind{direct(seed, onNote), overWire}
	}
	if diff := cmp.Diff(want, mustRun(t, options)); diff != "" || want.Blue.Shots == 0 {
		t.Errorf("%d shots; through the codec the match differs by %s", want.Blue.Shots, diff)
	}
}

type wiredMind struct {
	client.Mind
	carry func(protocol.Message) protocol.Message
}

func (w wiredMind) Think(batch *protocol.Batch) protocol.Command {
	var carried protocol.Batch
	if batch.Welcome != nil {
		carried.Welcome = w.carry(batch.Welcome).(*protocol.Welcome)
	}
	if batch.Roster != nil {
		carried.Roster = w.carry(batch.Roster).(*protocol.Roster)
	}
	carried.Perception.CopyFrom(w.carry(&batch.Perception).(*protocol.Perception))
	return w.Mind.Think(&carried)
}

func TestAnInterruptedMatchKeepsItsFinishedRounds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := duel(t, stand, stand)
	options.Rounds, options.Workers, options.Arena.RoundSeconds = 100, 1, 1
	options.OnRound = func(round RoundResult) {
		if round.Index == 2 {
			cancel()
		}
	}
	if got, err := Run(ctx, options); !errors.Is(err, context.Canceled) || got.Rounds != 3 || got.Draws != 3 {
		t.Errorf("got %d rounds and %v", got.Rounds, err)
	}
}

func TestPanicsAreReported(t *testing.T) {
	options := duel(t, stand, stand)
	options.Rounds, options.Arena.RoundSeconds = 2, 1
	options.Red.Players[0].NewMind = func(_ uint64, onNote func(brain.Note)) client.Mind {
		return script(func(p *protocol.Perception) protocol.Command {
			if p.Tick <= 3 {
				onNote(brain.Note{Kind: brain.NotePanic, Subject: "dance", Reason: "no floor\x1b"})
			}
			return protocol.Command{}
		})
	}
	if got, want := mustRun(t, options).String(), `panic in script, dance (count 6, first in round 1): no floor\x1b`; !strings.Contains(got, want) {
		t.Errorf("no %s in\n%s", want, got)
	}
	_, err := Run(t.Context(), duel(t, stand, func(*protocol.Perception) protocol.Command { panic("broken") }))
	if err == nil || !strings.HasPrefix(err.Error(), "round 1 of seed 0: panic: broken") {
		t.Errorf("a mind that panics gives %v", err)
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	options := duel(t, north, stand)
	options.Size, options.Delay, options.Observe = 4, 3, func(Round) Observer { return func(*Tick) {} }
	runningRound := options.startRound(0)
	hundredTicks := func() {
		for range 100 {
			runningRound.step()
		}
	}
	if got := testing.AllocsPerRun(5, hundredTicks); got != 0 {
		t.Errorf("100 ticks allocate %v times", got)
	}
}

func TestWilsonInterval(t *testing.T) {
	for _, c := range []struct {
		wins, rounds int
		low, high    float64
	}{{81, 263, 0.2553, 0.3662}, {0, 20, 0, 0.1611}, {1, 29, 0.0061, 0.1718}, {20, 20, 0.8389, 1}, {0, 0, 0, 1}} {
		if got := wilson(c.wins, c.rounds); math.Abs(got[0]-c.low) > 1e-4 || math.Abs(got[1]-c.high) > 1e-4 {
			t.Errorf("%d of %d gives %v", c.wins, c.rounds, got)
		}
	}
}

func BenchmarkSoldiers(b *testing.B) {
	options, seconds := stock(b, "soldier", "soldier"), 0.0
	options.Workers = 1
	b.ReportAllocs()
	for b.Loop() {
		options.Seed++
		seconds += mustRun(b, options).Seconds
	}
	b.ReportMetric(seconds/b.Elapsed().Seconds(), "x-real-time")
}
