package influence

import (
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/squadmate/squadmate/grid"
)

var rifleman = Profile{Strength: 1, Radius: 12}

func at(x, y float64) grid.Vec { return grid.Vec{X: x, Y: y} }

func cell(x, y int) grid.Cell { return grid.Cell{X: x, Y: y} }

// unshared returns a copy of m that is no fork, and so has no cache.
func unshared(m *grid.Map) *grid.Map {
	plain, _ := grid.FromRows(m.Rows(), m.CellSize())
	return plain
}

// churn makes random changes to a layer and its map, and compares it with the
// sum of its sources, each drawn afresh in a layer of its own.
func churn(t *testing.T, r *rand.Rand, m *grid.Map) {
	type wanted struct {
		pos     grid.Vec
		profile Profile
	}
	layer, sources := NewLayer(m), map[int64]wanted{}
	profiles := []Profile{rifleman, randomProfile(r, m.CellSize()), randomProfile(r, m.CellSize())}
	for range 150 {
		switch id := r.Int64N(6); r.IntN(7) {
		case 0, 1:
			sources[id] = wanted{m.Centre(randomCell(r, m)), profiles[r.IntN(3)]}
			layer.Set(id, sources[id].pos, sources[id].profile)
		case 2:
			if s, ok := sources[id]; ok {
				s.profile.Strength = 0.1 + r.Float64()
				sources[id] = s
				layer.Set(id, s.pos, s.profile)
			}
		case 3:
			delete(sources, id)
			layer.Remove(id)
		case 4:
			if c := randomCell(r, m); r.IntN(4) == 0 && m.Set(c, randomTerrain(r)) {
				layer.CellsChanged([]grid.Cell{c})
			}
		default:
			layer.Update(r.IntN(1500))
			for range 50 {
				layer.at(randomCell(r, m))
			}
		}
	}
	layer.Update(math.MaxInt)
	var parts []*Layer
	for _, s := range sources {
		part := NewLayer(unshared(m))
		part.Set(0, s.pos, s.profile)
		part.Update(1)
		parts = append(parts, part)
	}
	eachCell(m, func(c grid.Cell) {
		want := 0
		for _, part := range parts {
			want += part.At(c)
		}
		if got := layer.At(c); (got != want || layer.at(c) != want) && !t.Failed() {
			t.Errorf("%v holds %d, and %d in its tile, but %d in a rebuild", c, got, layer.at(c), want)
		}
	})
}

func TestAnySequenceEqualsARebuild(t *testing.T) {
	for seed := range uint64(18) {
		r := rand.New(rand.NewPCG(seed, 3))
		base := randomMap(r, []int{5, 30, 300}[seed%3], 20) // the widest has tiles that share a slot
		churn(t, r, unshared(base))
		var bots sync.WaitGroup
		for bot := range uint64(3) {
			bots.Go(func() { churn(t, rand.New(rand.NewPCG(seed, bot%2)), base.Fork()) })
		}
		if bots.Wait(); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func TestTheQueue(t *testing.T) {
	l := NewLayer(openMap(100, 30, 1))
	for id := range int64(3) {
		l.Set(id, at(1, 1), rifleman)
		l.Set(id, at(15+30*float64(id), 15), rifleman)
	}
	if l.Pending() != 3 || !l.Empty() || l.At(cell(15, 15)) != 0 {
		t.Fatalf("before an update %d wait, and the layer holds %d", l.Pending(), l.At(cell(15, 15)))
	}
	if spent := l.Update(1000); spent != 2*25*25 || l.At(cell(45, 15)) != Unit || l.At(cell(75, 15)) != 0 || l.At(cell(1, 1)) != 0 {
		t.Errorf("an update spent %d and left %d waiting", spent, l.Pending())
	}
	l.Update(1)
	l.Sweep()
	l.Set(1, at(45.9, 15.9), rifleman)
	if l.CellsChanged([]grid.Cell{cell(30, 15)}); l.Pending() != 0 {
		t.Error("a move within a cell, or a change out of reach, queued an update")
	}
	l.Sweep()
	if l.Update(1000); l.At(cell(15, 15)) != 0 || l.At(cell(45, 15)) != Unit {
		t.Error("a sweep must remove just the sources that were not set")
	}
	l.Set(1, at(-5, 0), rifleman)
	if l.Update(1); !l.Empty() {
		t.Error("a source that left the map stays")
	}
}

func TestForksShareStampsOnlyWhereTheyAgree(t *testing.T) {
	base := openMap(60, 30, 1)
	for _, c := range []struct {
		name   string
		wall   grid.Cell
		shared bool
	}{{"first", cell(59, 0), true}, {"changed far away", cell(28, 15), true}, {"changed near by", cell(27, 15), false}} {
		fork := base.Fork()
		fork.Set(c.wall, grid.Solid)
		l := NewLayer(fork)
		l.Set(1, at(15, 15), rifleman)
		if spent := l.Update(1); spent != 25*25 || l.stamps[0].shared != c.shared {
			t.Errorf("%s: spent %d, shared %v", c.name, spent, l.stamps[0].shared)
		}
	}
}

func TestHugeSourcesAreBounded(t *testing.T) {
	l := NewLayer(openMap(400, 3, 0.01).Fork())
	huge := Profile{Strength: 1e9, Radius: math.Inf(1), Falloff: Constant, Range: 1e300}
	for x := range 280 {
		l.Set(int64(x%2), l.terrain.Centre(cell(x, 1)), huge)
		if spent := l.Update(1); spent != 255*255 {
			t.Fatalf("spent %d", spent)
		}
	}
	l.Set(5, at(1, 0), Profile{Strength: math.NaN(), Radius: 1})
	l.Update(1)
	if near, far := l.At(cell(279, 1)), l.At(cell(277-maxReach, 1)); near != math.MaxUint16 || far != 0 {
		t.Errorf("it holds %d at the source and %d out of reach", near, far)
	}
	if !l.cache.full.Load() || l.cache.used > cacheBytes {
		t.Errorf("the cache holds %d bytes", l.cache.used)
	}
}

func TestFalloffNames(t *testing.T) {
	for want := range Plateau + 1 {
		var got Falloff
		text, _ := want.MarshalText()
		if err := got.UnmarshalText([]byte(strings.ToUpper(string(text)))); err != nil || got != want {
			t.Errorf("%s reads as %v: %v", text, got, err)
		}
	}
	if err := new(Falloff).UnmarshalText([]byte("cubic")); err == nil || !strings.Contains(err.Error(), "linear, constant") {
		t.Errorf("an unknown name gives %v", err)
	}
}
