package record

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/protocol"
)

func smallFile() (file []byte, ends []int) {
	ticks := make([]Tick, 5)
	for i := range ticks {
		ticks[i].Batch.Perception.Tick, ticks[i].Command.Move.X = int64(i+1), math.Sqrt(float64(i))
	}
	return fileOf(`{"bot":"Rex","from_a_later_release":1}`, ticks)
}

func TestAFileCutAnywhereHoldsTheBlocksBeforeTheCut(t *testing.T) {
	file, ends := smallFile()
	whole := ticksOf(must(parse(file)))
	for length := len(magicName); length < len(file); length++ {
		want, _ := slices.BinarySearch(ends, length+1)
		r, err := parse(file[:length])
		if err != nil || !r.Cut || r.Length != want || !cmp.Equal(whole[:want], ticksOf(r), exactly) {
			t.Fatalf("cut at %d: got %+v, %v; want %d ticks", length, r, err, want)
		}
	}
}

func TestZerosLeftByAPowerCutAreACut(t *testing.T) {
	file, ends := smallFile()
	for _, length := range []int{ends[2], ends[2] + 11} {
		r, err := parse(append(file[:length:length], make([]byte, 4096)...))
		if err != nil || !r.Cut || r.Length != 3 {
			t.Errorf("zeros from %d: got %+v, %v", length, r, err)
		}
	}
}

func TestAnyFlippedBitIsDamage(t *testing.T) {
	file, _ := smallFile()
	for bit := 8 * len(magicName); bit < 8*len(file); bit++ {
		damaged := slices.Clone(file)
		damaged[bit/8] ^= 1 << (bit % 8)
		if _, err := parse(damaged); err == nil || !strings.HasPrefix(err.Error(), "x.rec is damaged") {
			t.Fatalf("bit %d of byte %d: got %v", bit%8, bit/8, err)
		}
	}
}

// framed gives any blocks, each a kind and contents, their right checksums.
func framed(version uint16, blocks ...string) []byte {
	var f framer
	file := f.start(version)
	for _, block := range blocks {
		file = f.block(file, block[0], []byte(block[1:]))
	}
	return file
}

func TestABadFileSaysWhy(t *testing.T) {
	file, ends := smallFile()
	var f framer
	huge := f.checked(f.start(Version), binary.LittleEndian.AppendUint32([]byte{blockHeader}, math.MaxUint32))
	for want, file := range map[string][]byte{
		"is empty":              nil,
		"is not a recording":    []byte("extends: soldier\n"),
		"copied as text":        bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n")),
		"version 3, and this":   framed(Version+1, "H{}"),
		"there is no version 0": framed(0, "H{}"),
		"more after its end":    slices.Concat(file, file),
		"the header is missing": framed(Version, "T"),
		"the header: ":          framed(Version, "H{"),
		"of an unknown kind":    framed(Version, "H{}", "X"),
		"a tick ends too soon":  framed(Version, "H{}", "T\x01"),
		"the limit is 16777216": huge,
		fmt.Sprint("byte ", ends[1], ": its checksum is wrong"): slices.Concat(file[:ends[1]], file[ends[2]:]),
	} {
		if _, err := parse(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Open(t.TempDir()); err == nil || !strings.Contains(err.Error(), "is a folder") {
		t.Errorf("got %v", err)
	}
}

func TestAFileThatChangesAfterOpening(t *testing.T) {
	file, ends := smallFile()
	path := filepath.Join(t.TempDir(), "x.rec")
	save := func(length int) {
		if err := os.WriteFile(path, file[:length], 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save(ends[2])
	r := must(Open(path))
	if save(len(file)); len(ticksOf(r)) != 3 {
		t.Error("a file that grows must keep the length that it was opened with")
	}
	save(ends[0])
	if _, err := r.Compare(t.Context(), mindFunc(func(*protocol.Batch) protocol.Command { return protocol.Command{} })); err == nil {
		t.Error("a file that has shrunk gave no error")
	}
}

func allocatedBy(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// Each entity of the second tick is a copy of one with 4096 effects, for a few bits.
func TestASmallFileCannotAskForMuchMemory(t *testing.T) {
	ticks := make([]Tick, 2)
	ticks[0].Batch.Perception.Seen = []protocol.Entity{{ID: 1, Effects: make(protocol.Quantities, maxList)}}
	var c coder
	c.batch(&ticks[0].Batch)
	c.answer(new(protocol.Command), new(bool))
	whole(&c, new(int), 0) // no welcome
	c.raw(0, 5)            // nor roster, skipped ticks, or news of tick, ack and phase
	c.raw(0, 3)            // the same self
	c.length(maxList, 1)
	c.raw(0, 2)
	for range maxList - 1 {
		c.differs(true)
		c.small(1, 1)
		c.raw(0, 1)
	}
	c.align()
	file := framed(Version, "H{}", "T"+string(c.data))

	var err error
	if spent := allocatedBy(func() { _, err = parse(file) }); spent > 16<<20 || err == nil || !strings.Contains(err.Error(), "limit of 262144 values") {
		t.Errorf("%d bytes of file cost %d of memory, and gave %v", len(file), spent, err)
	}
}

// The files in testdata must never be made again: they stand for those that
// users have kept. The sums cover named fields, so they hold as the protocol grows.
func TestKeptRecordingsOpenAndDecodeWhole(t *testing.T) {
	for name, want := range map[string]string{
		"version1-arena.rec":      "medic medic easy, 329 ticks, 2 worlds, fb5e7ff7fb523029",
		"version1-all-fields.rec": "scrambled  , 40 ticks, 10 worlds, b6bb7183b46bef7a",
	} {
		r := must(Open(filepath.Join("testdata", name)))
		sum := sha256.New()
		fmt.Fprint(sum, r.Header.Source)
		for _, tick := range ticksOf(r) {
			fmt.Fprintln(sum, version1Values(&tick)...)
		}
		got := fmt.Sprintf("%s %s %s, %d ticks, %d worlds, %x", r.Header.Bot, r.Header.Brain, r.Header.Skill.Name, r.Length, r.Worlds, sum.Sum(nil)[:8])
		if got != want || r.Cut {
			t.Errorf("%s (cut: %v): got %s, want %s", name, r.Cut, got, want)
		}
	}
}

func TestAKeptRecordingStillMakesAMindThatPlaysItThrough(t *testing.T) {
	r := must(Open("testdata/version1-arena.rec"))
	want := Header{
		Bot: "medic", Seed: math.MaxUint64 - 1, Pair: "auto", Brain: "medic", Source: r.Header.Source,
		Skill:   Skill{Name: "easy", Reaction: 0.8, FirstAim: 12, SettledAim: 3.5, Settling: 1.2, TurnSpeed: 180},
		Build:   Build{Version: "(devel)", Go: "go1.26.8", Platform: "linux/amd64", Program: "1d6883dd"},
		Started: time.Date(2026, 12, 25, 7, 26, 51, 0, time.UTC),
	}
	if diff := cmp.Diff(want, r.Header); diff != "" {
		t.Error(diff)
	}
	def, err := r.Brain(behavior.Registry(), "")
	if err != nil {
		t.Fatal(err)
	}
	mind := r.NewMind(def, nil)
	for _, tick := range ticksOf(r) {
		if got := mind.Think(&tick.Batch).Tick; got != tick.Command.Tick {
			t.Fatalf("tick %d is answered as %d", tick.Command.Tick, got)
		}
	}
}

func version1Values(t *Tick) (fields []any) {
	add := func(values ...any) { fields = append(fields, values...) }
	p, c := &t.Batch.Perception, &t.Command
	entities := append([]protocol.Entity{p.Self.Entity}, p.Seen...)
	if w := t.Batch.Welcome; w != nil {
		r, g := w.Rules, w.Rules.Weapon
		add(w.Version, w.ID, w.Team, w.Room, w.TickRate, w.Map.Width, w.Map.Height, w.Map.Cell, r.Radius, r.Speed, r.TurnRate, r.FOV,
			r.VerticalFOV, r.Sight, r.Reach, r.Carry, r.FriendlyFire, r.Actions, g.Range, g.Cooldown, g.Damage, g.Speed, g.Spread)
		if entities = append(entities, w.Map.Landmarks...); w.Map.Terrain != nil {
			add(w.Map.Terrain.CellSize(), w.Map.Terrain.Rows())
		}
	}
	if r := t.Batch.Roster; r != nil {
		for _, p := range r.Players {
			add(r.Seats, p.ID, p.Name, p.Kind, p.Team, p.Partner)
		}
	}
	for _, e := range entities {
		add(e.ID, e.Kind, e.Pos, e.Class, e.Team, e.Neutral, e.Z, e.Vel, e.Facing, e.HP, e.MaxHP, e.Radius, e.Range, e.Item, e.Amount, e.Effects, e.Data)
	}
	for _, r := range p.Rays {
		add(r.Angle, r.Distance, r.Hit)
	}
	for _, e := range p.Events {
		add(e.Type, e.From, e.Pos, e.Damage, e.Angle, e.What, e.Team, e.ID, e.By, e.Changes, e.Text, e.Intent, e.Order, e.Target, e.Data)
	}
	add(t.Batch.Skipped, p.Tick, p.Ack, p.Phase, p.Self.Items, p.Self.Cooldown, t.Panicked,
		c.Tick, c.Move, c.Face, c.Act.Do, c.Act.Target, c.Act.Pos, c.Act.Data, c.Say.Text, c.Say.To, c.Say.Intent, c.Pair)
	return fields
}

func FuzzFile(f *testing.F) {
	file, _ := smallFile()
	f.Add(file)
	f.Fuzz(func(t *testing.T, file []byte) {
		if r, err := parse(file); err == nil && len(ticksOf(r)) != r.Length {
			t.Errorf("the length is not %d", r.Length)
		}
	})
}

// FuzzTicks gets past the checksums. Whatever decodes must come back the same when written again.
func FuzzTicks(f *testing.F) {
	for seed := range uint64(8) {
		var c coder
		for _, tick := range scrambledTicks(seed, 3) {
			c.batch(&tick.Batch)
			c.answer(&tick.Command, new(bool))
		}
		f.Add(c.data[:c.at/8])
	}
	f.Fuzz(func(t *testing.T, contents []byte) {
		r, err := parse(framed(Version, "H{}", "T"+string(contents)))
		if err != nil {
			return
		}
		first := ticksOf(r)
		file, _ := fileOf("{}", first)
		second := ticksOf(must(parse(file)))
		if len(first) != len(second) {
			t.Fatalf("%d ticks became %d", len(first), len(second))
		}
		for i := range first {
			if before, after := fmt.Sprint(version1Values(&first[i])), fmt.Sprint(version1Values(&second[i])); before != after {
				t.Fatalf("%s\nbecame\n%s", before, after)
			}
		}
	})
}
