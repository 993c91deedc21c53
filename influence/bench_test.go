//go:build !race

package influence

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/squadmate/squadmate/grid"
)

// yard returns an open map with short walls strewn over it.
func yard() *grid.Map {
	m, r := openMap(64, 48, 1), rand.New(rand.NewPCG(1, 1))
	for range 40 {
		c, across := randomCell(r, m), r.IntN(2)
		for n := range 5 {
			m.Set(cell(c.X+n*across, c.Y+n*(1-across)), grid.Solid)
		}
	}
	return m
}

// skirmish returns a tick in which eight sources circle at 5 m/s, and 20 cells of a path are read.
func skirmish(f *Field) func() {
	var ring [320]grid.Vec
	for i := range ring {
		ring[i] = at(32, 24).Add(grid.Heading(2 * math.Pi * float64(i) / float64(len(ring))).Scale(12.7))
	}
	tick := 0
	return func() {
		tick++
		for i := range 8 {
			[]*Layer{f.Friendly, f.Hostile}[i%2].Set(int64(i), ring[(tick+37*i)%len(ring)], rifleman)
		}
		f.Friendly.Sweep()
		f.Hostile.Sweep()
		f.Update(float64(tick)/20, nil)
		for x := range 20 {
			f.Danger(cell(22+x, 24))
		}
	}
}

func askAll(f *Field) {
	q, threat := Query{From: at(32, 24), Radius: 0.4}, at(40, 24)
	f.Safest(q, threat)
	f.Cover(q, threat)
	f.Weakest(q, 10, threat)
	f.Massing(q)
}

// The race detector makes sync.Pool drop things, so this file is built without it.
func TestASteadyTickAllocatesNothing(t *testing.T) {
	for _, m := range []*grid.Map{yard(), yard().Fork()} {
		f := NewField(m, DefaultOptions())
		tick := skirmish(f)
		for range 320 {
			tick()
		}
		if allocs := testing.AllocsPerRun(100, func() { tick(); askAll(f) }); allocs != 0 {
			t.Errorf("%v allocations a tick", allocs)
		}
	}
}

func BenchmarkStamp(b *testing.B) {
	for _, c := range []struct {
		name    string
		terrain *grid.Map
		profile Profile
		read    bool
	}{
		{"drawn", yard(), rifleman, false},
		{"drawn with shots", yard(), Profile{Strength: 1, Radius: 12, Range: 11}, false},
		{"cached", yard().Fork(), rifleman, false},
		{"cached and summed", yard().Fork(), rifleman, true},
	} {
		b.Run(c.name, func(b *testing.B) {
			l := NewLayer(c.terrain)
			for i := 0; b.Loop(); i++ {
				x, y := 12+i%40, 12+i/40%24
				l.Set(1, at(float64(x), float64(y)), c.profile)
				l.Update(1)
				for n := 0; c.read && n < 16; n++ {
					l.at(cell(x-12+n%4*tileSide, y-12+n/4*tileSide))
				}
			}
		})
	}
}

func BenchmarkTick(b *testing.B) {
	b.ReportAllocs()
	for tick := skirmish(NewField(yard().Fork(), DefaultOptions())); b.Loop(); {
		tick()
	}
}

func BenchmarkFourQuestions(b *testing.B) {
	f := fieldWith(yard(), false, at(40, 24), at(42, 30))
	for b.Loop() {
		askAll(f)
	}
}
