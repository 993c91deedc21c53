package grid

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"weak"
)

func TestBadMapsAreRefused(t *testing.T) {
	for want, rows := range map[string][]string{
		"no rows": nil, "row 2 has 1 cells": {"..", "."}, "row 1, column 2": {".é"}, "limit": {strings.Repeat(".", MaxSide+1)},
	} {
		if _, err := FromRows(rows, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, size := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		if _, err := New(1, 1, size); err == nil {
			t.Errorf("a cell size of %v is accepted", size)
		}
	}
}

func TestReadRowAgreesWithAt(t *testing.T) {
	m, row := randomMap(rand.New(rand.NewPCG(1, 3)), 37, 20), make([]Terrain, 45)
	for i := range 100 * 22 {
		start := Cell{i%100 - 50, i/100 - 1}
		m.ReadRow(row, start)
		for x, got := range row {
			if got != m.At(Cell{start.X + x, start.Y}) {
				t.Fatalf("from %v, cell %d is %v", start, x, got)
			}
		}
	}
}

func TestForksAreIndependentAndKnowTheirChanges(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 4))
		base := randomMap(r, 40, 35)
		anywhere := func() Cell { return Cell{r.IntN(44) - 2, r.IntN(39) - 2} }
		before, first := base.Rows(), base.Fork()
		first.Set(anywhere(), Low)
		firstRows, fork := first.Rows(), first.Fork()
		if !slices.Equal(fork.Rows(), firstRows) || fork.Base() != base {
			t.Fatalf("seed %d: a fork of a fork differs from it", seed)
		}
		for range r.IntN(6) {
			fork.Set(anywhere(), Terrain(".#"[r.IntN(2)]))
		}
		if !slices.Equal(base.Rows(), before) || !slices.Equal(first.Rows(), firstRows) {
			t.Fatalf("seed %d: a change shows in another map", seed)
		}
		changes, lo, hi, within := slices.Collect(fork.Changes()), anywhere(), anywhere(), false
		for i := range 40 * 35 {
			c := Cell{i % 40, i / 40}
			differs := fork.At(c) != base.At(c)
			if within = within || differs && c.X >= lo.X && c.X <= hi.X && c.Y >= lo.Y && c.Y <= hi.Y; differs != slices.Contains(changes, c) {
				t.Fatalf("seed %d: the changes %v are wrong about %v", seed, changes, c)
			}
		}
		if fork.ChangedWithin(lo, hi) != within {
			t.Fatalf("seed %d: changed from %v to %v should be %v", seed, lo, hi, within)
		}
	}
}

func TestInternSharesEqualMapsAndFreesUnusedOnes(t *testing.T) {
	first := Intern(textMap(t, ".#", "~,"))
	larger, _ := FromRows(first.Rows(), 2)
	if Intern(textMap(t, ".#", "~,")) != first || Intern(textMap(t, ".#", "~.")) == first || Intern(larger) == first {
		t.Error("maps must be shared exactly when they are equal")
	}
	held := weak.Make(first)
	if runtime.GC(); held.Value() != nil {
		t.Error("an interned map is never freed")
	}
	if again := textMap(t, ".#", "~,"); Intern(again) != again {
		t.Error("a freed map cannot be interned again")
	}
}

func TestDerivedIsBuiltOnceForEachKey(t *testing.T) {
	type key int
	base := textMap(t, "..")
	var builds atomic.Int32
	var bots sync.WaitGroup
	for i := range 8 {
		bots.Go(func() {
			if from := Derived(base.Fork(), key(i%2), func(m *Map) *Map { builds.Add(1); return m }); from != base {
				t.Error("it was not built from the base")
			}
		})
	}
	if bots.Wait(); builds.Load() != 2 {
		t.Errorf("%d builds for two keys", builds.Load())
	}
}

func TestAnInternedForkIsItsOwnBase(t *testing.T) {
	fork := textMap(t, "~~~", "...").Fork()
	fork.Set(Cell{}, Solid)
	shared := Intern(fork)
	if shared.Base() != shared || Intern(textMap(t, "#~~", "...")) != shared {
		t.Errorf("%v has the base %v", shared.Rows(), shared.Base().Rows())
	}
}

func TestDerivedIsBuiltAgainAfterAChange(t *testing.T) {
	type key struct{}
	m := textMap(t, "..")
	for _, want := range []string{"..", "#.", "~."} {
		m.Set(Cell{}, Terrain(want[0]))
		if got := Derived(m, key{}, (*Map).Rows)[0]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
