package record

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/protocol"
)

const maxBytesAMinute = 400_000

func TestAllStockBrainsReplayExactly(t *testing.T) {
	ticks := sharedtest.Size(600, 12000)
	for _, rough := range []bool{false, true} {
		dir := t.TempDir()
		recorder := must(NewRecorder(Options{Dir: dir}))
		bots := testGame{stockBrains, ticks, rough}.play(recorder)
		if err := recorder.Close(); err != nil {
			t.Fatal(err)
		}
		for i, name := range stockBrains {
			t.Run(fmt.Sprintf("%s rough=%v", name, rough), func(t *testing.T) {
				r := must(Open(must(filepath.Glob(filepath.Join(dir, "*-"+name+Extension)))[0]))
				checkReplay(t, r, bots[i].given)
				skipped := slices.ContainsFunc(bots[i].given, func(t Tick) bool { return t.Batch.Skipped > 0 })
				if learned := bots[i].given[0].Batch.Welcome.Map.Terrain == nil; rough && (r.Worlds != 2 || !skipped || !learned) {
					t.Errorf("the game was not rough: %d worlds, skipped %v, learned %v", r.Worlds, skipped, learned)
				}
			})
		}
	}
}

func checkReplay(t *testing.T, r *Recording, given []Tick) {
	got := ticksOf(r)
	if r.Cut || r.Stopped != "" || len(got) != len(given) {
		t.Fatalf("got %d of %d ticks; cut %v, stopped %q", len(got), len(given), r.Cut, r.Stopped)
	}
	if difference := must(r.Compare(t.Context(), r.NewMind(must(r.Brain(behavior.Registry(), "")), nil))); difference != nil {
		t.Errorf("after %d ticks: recorded %+v, replayed %+v", difference.Agreed, difference.Recorded.Command, difference.Replayed)
	}
	for i := 0; i < len(got); i += 97 {
		if diff := cmp.Diff(given[i], got[i], exactly); diff != "" {
			t.Fatalf("tick %d:\n%s", i, diff)
		}
	}
	if !slices.ContainsFunc(got, func(t Tick) bool { return t.Command.Move != grid.Vec{} }) {
		t.Error("the bot never moved, so its replay shows little")
	}
	file := must(os.ReadFile(r.Path))
	if perMinute := len(file) * 60 * arena.TickRate / len(got); perMinute > maxBytesAMinute {
		t.Errorf("%d bytes a minute", perMinute)
	}
	if got[0].Batch.Welcome.Resume != "" {
		t.Error("the resume key was recorded")
	}
}

func TestTheResumeKeyLeavesNoTrace(t *testing.T) {
	fileWith := func(key string) []byte {
		file, _ := fileOf("{}", []Tick{{Batch: protocol.Batch{Welcome: &protocol.Welcome{Resume: key}}}})
		return file
	}
	if !bytes.Equal(fileWith("secret"), fileWith("")) {
		t.Error("the file depends on the key")
	}
}

func TestCompareFindsTheFirstDifference(t *testing.T) {
	ticks := make([]Tick, 6)
	for i := range ticks {
		ticks[i].Batch.Perception.Tick, ticks[i].Command.Tick = int64(10+i), int64(10+i)
	}
	ticks[4].Command.Say.Text, ticks[5].Command.Say.Text = "first", "second"
	file, _ := fileOf("{}", ticks)
	r := must(parse(file))
	if d := must(r.Compare(t.Context(), idle)); d == nil || d.Agreed != 4 || d.Recorded.Command.Say.Text != "first" || d.Replayed.Command.Tick != 14 {
		t.Errorf("got %+v", d)
	}
	if d := must(r.Compare(t.Context(), mindFunc(func(*protocol.Batch) protocol.Command { panic("boom") }))); d == nil || d.Replayed.Panic != "boom" {
		t.Errorf("got %+v", d)
	}
}

// crowd is a minute of a server that rounds nothing and sends everything: 8
// players who change course in every tick, 40 things that lie still, and 8 rays.
func crowd() []Tick {
	const rate = 20
	random := rand.New(rand.NewPCG(1, 2))
	world := make([]protocol.Entity, 48)
	for i := range world {
		world[i] = protocol.Entity{ID: protocol.ID(i + 1), Kind: protocol.KindPickup, Pos: grid.Vec{X: 40 * random.Float64(), Y: 40 * random.Float64()}}
	}
	ticks := make([]Tick, 60*rate)
	ticks[0].Batch.Welcome = &protocol.Welcome{TickRate: rate}
	for n := range ticks {
		for i := range 8 {
			e := &world[i]
			e.Kind, e.Facing = protocol.KindPlayer, protocol.Some(e.Facing.Value+0.2*random.NormFloat64())
			to := e.Pos.Add(grid.Vec{X: math.Cos(e.Facing.Value), Y: math.Sin(e.Facing.Value)}.Scale(5.0 / rate))
			e.Pos, e.Vel = to, protocol.Some(to.Sub(e.Pos).Scale(rate))
		}
		p := &ticks[n].Batch.Perception
		p.Tick, p.Ack, p.Self.Entity, p.Seen = int64(n+1), int64(n), world[0], slices.Clone(world[1:])
		for i := range 8 {
			p.Rays = append(p.Rays, protocol.Ray{Angle: p.Self.Facing.Value + math.Pi*float64(i)/4, Distance: 10 * random.Float64(), Hit: grid.Solid})
		}
		ticks[n].Command = protocol.Command{Tick: p.Tick, Move: p.Self.Vel.Value.Scale(0.2), Face: p.Self.Facing}
	}
	return ticks
}

// player feeds a writer the same ticks over and over, with no mind to pay for.
func player(writer *Writer, ticks []Tick) (step func()) {
	n := -1
	mind := writer.Wrap(mindFunc(func(*protocol.Batch) protocol.Command { return ticks[n].Command }))
	return func() {
		n = (n + 1) % len(ticks)
		mind.Think(&ticks[n].Batch)
	}
}

func TestACrowdInFullPrecisionStaysCompact(t *testing.T) {
	d, ticks := &disk{}, crowd()
	recorder := d.recorder(Options{}, maxWaitingBytes)
	step := player(recorder.Start(Header{}), ticks)
	// Only a closed block allocates, once in several ticks, and the average is rounded down.
	allocations := testing.AllocsPerRun(len(ticks)-1, step)
	if err := recorder.Close(); err != nil || len(d.contents()) > maxBytesAMinute || allocations > 0 {
		t.Errorf("a minute took %d bytes, and a tick %v allocations: %v", len(d.contents()), allocations, err)
	}
}

// BenchmarkRecording measures all that a bot pays, from coding a tick to writing the file.
func BenchmarkRecording(b *testing.B) {
	for _, game := range []struct {
		name  string
		ticks func() []Tick
	}{
		{"arena", func() []Tick { return testGame{slices.Repeat(stockBrains[:1], 8), 2400, false}.play(nil)[0].given }},
		{"arena with rays", func() []Tick { return testGame{slices.Repeat(stockBrains[:1], 8), 2400, true}.play(nil)[0].given }},
		{"crowd", crowd},
	} {
		b.Run(game.name, func(b *testing.B) {
			recorder := must(NewRecorder(Options{Dir: b.TempDir(), MaxBytes: math.MaxInt64}))
			writer := recorder.Start(Header{})
			step := player(writer, game.ticks())
			for b.Loop() {
				step()
			}
			if err := recorder.Close(); err != nil || writer.cause != nil {
				b.Fatal(err, writer.cause)
			}
			b.ReportMetric(float64(writer.size)/float64(b.N)*60*arena.TickRate/1000, "KB/min")
		})
	}
}
