package record

import (
	"bytes"
	"io"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type mindFunc func(*protocol.Batch) protocol.Command

func (f mindFunc) Think(batch *protocol.Batch) protocol.Command { return f(batch) }

var idle = mindFunc(func(batch *protocol.Batch) protocol.Command { return protocol.Command{Tick: batch.Perception.Tick} })

// exactly compares numbers bit for bit, and takes an empty list for none.
var exactly = cmp.Options{
	cmp.Comparer(func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }),
	cmp.Comparer(func(a, b *grid.Map) bool {
		return a == b || a != nil && b != nil && a.CellSize() == b.CellSize() && cmp.Equal(a.Rows(), b.Rows())
	}),
	cmpopts.EquateEmpty(),
	cmpopts.IgnoreFields(protocol.Welcome{}, "Resume"),
	cmpopts.IgnoreFields(Tick{}, "World"),
}

// fileOf returns a file with a block for each tick, and the length at which each of those ends.
func fileOf(header string, ticks []Tick) (file []byte, ends []int) {
	var f framer
	var c coder
	file = f.block(f.start(Version), blockHeader, []byte(header))
	for i := range ticks {
		c.rewind()
		c.batch(&ticks[i].Batch)
		c.answer(&ticks[i].Command, &ticks[i].Panicked)
		if c.err != nil {
			panic(c.err)
		}
		file = f.block(file, blockTicks, c.data[:c.at/8])
		ends = append(ends, len(file))
	}
	return f.block(file, blockEnd, nil), ends
}

func parse(file []byte) (*Recording, error) {
	return scan("x.rec", func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(file)), nil })
}

func ticksOf(r *Recording) (ticks []Tick) {
	for tick, err := range r.Ticks() {
		ticks = append(ticks, *must(tick, err))
	}
	return ticks
}

var stockBrains = []string{"soldier", "medic", "hunter", "sentry", "worker", "ghost", "forager"}

// testGame is a game in the arena on a simulated clock, with a bot for each brain.
type testGame struct {
	brains []string
	ticks  int
	rough  bool // the map must be learned, ticks are skipped, and the bots reconnect half way
}

type testBot struct {
	id     protocol.ID
	mind   client.Mind
	batch  protocol.Batch
	roster *protocol.Roster
	behind bool
	given  []Tick
}

// play returns what each bot was given and answered. Recorder may be nil.
func (b testGame) play(recorder *Recorder) []*testBot {
	game := arena.New(must(arena.LoadLevel("crossing", 1)), arena.Options{Seed: 1, HideMap: b.rough})
	person := game.Join(arena.Entrant{Name: "Ada", Kind: protocol.RoleHuman, Team: arena.Red})
	registry, skill := behavior.Registry(), must(brain.LoadSkill("easy"))
	var bots []*testBot
	for i, name := range b.brains {
		def, seed := must(registry.Load(name)), math.MaxUint64-uint64(i)
		s := &testBot{id: game.Join(arena.Entrant{Name: name, Team: arena.Teams[i%2]})}
		s.batch.Welcome = game.Welcome(s.id)
		s.batch.Welcome.Resume = "resume-secret"
		s.mind = brain.NewMind(def, brain.MindOptions{Skill: skill, Seed: seed, Pair: "auto"})
		if recorder != nil {
			header := Header{Bot: name, Seed: seed, Skill: Skill(skill), Pair: "auto", Brain: name, Source: string(def.Source())}
			s.mind = recorder.Start(header).Wrap(s.mind)
		}
		bots = append(bots, s)
	}
	for tick := range b.ticks {
		game.Step()
		for i, s := range bots {
			s.step(game, b.rough && (tick+i)%17 < 3)
			if tick == b.ticks/3 {
				game.Order(person, &protocol.Order{To: s.id, Order: protocol.OrderPatrol})
			}
			if b.rough && tick == b.ticks/2 {
				game.Reconnect(s.id)
				s.batch.Welcome, s.roster, s.behind = game.Welcome(s.id), nil, false
			}
		}
	}
	return bots
}

func (s *testBot) step(game *arena.Game, skip bool) {
	var newest protocol.Perception
	game.Perceive(s.id, &newest)
	if s.behind {
		s.batch.Perception.Merge(&newest)
		s.batch.Skipped++
	} else {
		s.batch.Perception.CopyFrom(&newest)
	}
	if roster := game.Roster(); roster != s.roster {
		s.roster, s.batch.Roster = roster, roster
	}
	if s.behind = skip; skip {
		return
	}
	tick := Tick{Batch: protocol.Batch{Welcome: s.batch.Welcome, Roster: s.batch.Roster, Skipped: s.batch.Skipped}}
	tick.Batch.Perception.CopyFrom(&s.batch.Perception)
	tick.Command = s.mind.Think(&s.batch)
	game.Command(s.id, &tick.Command)
	s.given, s.batch = append(s.given, tick), protocol.Batch{Perception: s.batch.Perception}
}
