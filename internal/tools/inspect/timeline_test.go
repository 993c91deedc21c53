package inspect

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
)

func TestATimelineAgreesWithAPlainList(t *testing.T) {
	random, book := rand.New(rand.NewPCG(1, 2)), new(internTable)
	line, plain := timeline{texts: book}, []entry{}
	for serial := range 4 * maxInterned {
		note := brain.Note{
			Tick:    []int64{0, int64(serial), math.MaxInt64, math.MinInt64}[random.IntN(4)],
			Kind:    []brain.NoteKind{brain.NoteGoal, brain.NoteAction, noteChat}[random.IntN(3)],
			Owner:   []string{"", "main"}[random.IntN(2)],
			Subject: []string{"", "fight", "Grüße"}[random.IntN(3)],
			Reason:  []string{"", fmt.Sprint(serial), fmt.Sprint(serial), strings.Repeat("x", maxInternedBytes+1)}[random.IntN(4)],
			Pos:     grid.Vec{X: float64(random.IntN(1e7)) / 100, Y: -float64(random.IntN(300)) / 100},
		}
		line.add(note, serial/3)
		plain = slices.Insert(plain, 0, entry{serial, serial / 3, note.Tick, note.Kind, note.Owner, note.Subject, note.Reason, pointOf(note.Pos)})
		plain = plain[:min(len(plain), timelineLength)]
		if serial > 2*timelineLength && serial%timelineLength != 0 {
			continue
		}
		if got := line.newestFirst(); !slices.Equal(got, plain) {
			t.Fatalf("after %d notes: got %+v, want %+v", serial+1, got, plain)
		}
	}
	if len(book.texts) != maxInterned {
		t.Errorf("the book has %d phrases, want it full at %d", len(book.texts), maxInterned)
	}
}

func TestAnUnwatchedSoldierWithAFullTimelineKeepsLittleMemory(t *testing.T) {
	const bots, mostBytes = 200, 1400
	recorded := play("soldier", 600, false)
	var notes []brain.Note
	mind := recorded.NewMind(func(note brain.Note) { notes = append(notes, note) })
	for _, batch := range recorded.Batches {
		mind.Think(batch)
	}
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // pools take two
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	var live Live
	before := heap()
	for range bots {
		probe := live.Add("Birch", recorded.Brain, mind)
		for i := range 3 * timelineLength {
			note := notes[i%len(notes)]
			probe.steps = int(note.Tick)
			probe.Note(note)
		}
	}
	if each := (heap() - before) / bots; each > mostBytes {
		t.Errorf("%d bytes for each bot, want at most %d", each, mostBytes)
	}
	runtime.KeepAlive([]any{&live, recorded, notes})
}
