package influence

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/squadmate/squadmate/grid"
)

func fieldWith(m *grid.Map, muted bool, hostiles ...grid.Vec) *Field {
	options := DefaultOptions()
	options.Muted, options.Budget = muted, math.MaxInt
	f := NewField(m, options)
	for i, pos := range hostiles {
		f.Hostile.Set(int64(i), pos, rifleman)
	}
	f.Update(0, nil)
	return f
}

func TestDerivedLayersAndMuting(t *testing.T) {
	for muted, want := range map[bool][3]int{false: {2 * Unit, 4 * Unit, 4 * Unit}, true: {}} {
		f, c := fieldWith(openMap(9, 9, 1), muted, at(4, 4)), cell(4, 4)
		f.Friendly.Set(1, at(4, 4), Profile{Strength: 3})
		f.Hazard.Set(1, at(4, 4), Profile{Strength: 2})
		f.Hurt(at(4, 4), 1)
		f.Update(0, nil)
		if got := [3]int{f.Control(c), f.Tension(c), f.Danger(c)}; got != want || f.Calm() != muted {
			t.Errorf("muted %v: control, tension and danger are %v", muted, got)
		}
	}
}

func TestHarmAddsUpAndFades(t *testing.T) {
	f := fieldWith(openMap(200, 9, 1), false)
	for range 5 {
		f.Hurt(at(4, 4), 0.5)
	}
	for _, c := range [][2]float64{{0, 2}, {10, 1}, {15, 0.5}, {20, 0}} {
		if f.Update(c[0], nil); f.Harm.At(cell(4, 4)) != int(c[1]*Unit) {
			t.Errorf("after %v s harm is %d", c[0], f.Harm.At(cell(4, 4)))
		}
	}
	for i := range 20 {
		f.Hurt(at(float64(10*i), 4), float64(i+1)/20)
	}
	if f.Update(20, nil); f.Harm.At(cell(110, 4)) != 0 || f.Harm.At(cell(120, 4)) == 0 {
		t.Error("the eight strongest places of harm should remain")
	}
}

func TestNoLayerStarvesAnother(t *testing.T) {
	f := NewField(openMap(40, 40, 1), Options{Budget: 1})
	f.Friendly.Set(1, at(5, 5), rifleman)
	for tick := range 2 {
		f.Hostile.Set(1, at(float64(tick), 5), rifleman)
		f.Update(0, nil)
	}
	if f.Friendly.Empty() || f.Hostile.Pending() != 1 {
		t.Error("two ticks of one stamp each should serve each layer once")
	}
}

func TestTrendShowsWhereTheEnemyIsHeading(t *testing.T) {
	f, q := fieldWith(openMap(60, 20, 1), false), Query{From: at(30, 10), Radius: 0.4, Within: 30}
	x := 10.0
	for tick := range 200 {
		if tick < 100 {
			x += 0.25
		}
		f.Hostile.Set(1, at(x, 10), rifleman)
		if f.Update(float64(tick)/20, nil); tick != 99 {
			continue
		}
		if pos, ok := f.Massing(q); !ok || pos.X < x-1 || f.Trend(cell(40, 10)) <= 0 || f.Trend(cell(20, 10)) >= 0 {
			t.Errorf("with the enemy at %v and heading right, it masses at %v (%v)", x, pos, ok)
		}
	}
	if pos, ok := f.Massing(q); ok {
		t.Errorf("an enemy at rest masses at %v", pos)
	}
}

func TestSafestLeadsAway(t *testing.T) {
	for _, muted := range []bool{false, true} {
		threat := at(16.5, 0.5)
		f := fieldWith(openMap(40, 1, 1), muted, threat)
		if pos, ok := f.Safest(Query{From: at(14.5, 0.5), Radius: 0.4}, threat); !ok || pos.X > 5 {
			t.Errorf("muted %v: it falls back to %v", muted, pos)
		}
	}
}

func TestSafestPrefersFriendsAndAvoidsHazards(t *testing.T) {
	f, q := fieldWith(openMap(41, 1, 1), false), Query{From: at(20.5, 0.5), Radius: 0.4}
	if pos, _ := f.Safest(q); pos != q.From {
		t.Errorf("at peace it goes to %v", pos)
	}
	f.Friendly.Set(1, at(30, 0), rifleman)
	f.Friendly.Set(2, at(9, 0), rifleman)
	f.Hurt(q.From, 1)
	f.Update(0, nil)
	if pos, _ := f.Safest(q); pos != at(30.5, 0.5) {
		t.Errorf("it goes to %v, not to the nearer friend", pos)
	}
	f.Hazard.Set(1, at(24, 0), Profile{Strength: 5, Radius: 1, Falloff: Constant})
	f.Update(0, nil)
	if pos, _ := f.Safest(q); pos != at(9.5, 0.5) {
		t.Errorf("it goes to %v, with fire on the way to the nearer friend", pos)
	}
}

func TestCover(t *testing.T) {
	m, threat := textMap(t,
		"...............",
		"....#..........",
		"....#....,.....",
		".........,..~..",
		".........,..~..",
		"....#..........",
		"....#..........",
		"...............",
	), at(14.5, 4)
	q := Query{From: at(3.5, 3.5), Radius: 0.4}
	for _, muted := range []bool{false, true} {
		if pos, ok := fieldWith(m, muted, threat).Cover(q, threat); !ok || pos != at(3.5, 2.5) {
			t.Errorf("muted %v: cover is at %v (%v)", muted, pos, ok)
		}
	}
	f := fieldWith(m, false, threat)
	f.Hurt(at(3.5, 1.5), 1)
	f.Update(0, nil)
	if pos, _ := f.Cover(q, threat); pos.Y < 5 {
		t.Errorf("cover is at %v, beside where it was hurt", pos)
	}
	if pos, ok := f.Cover(Query{From: at(7.5, 3.5), Radius: 0.4, Within: 2}, threat); ok {
		t.Errorf("foliage and water give cover at %v", pos)
	}
	if pos, _ := f.Cover(Query{From: at(7.5, 5.5), Radius: 0.4}, at(4.5, 5.5)); m.ClearShot(pos, at(5.5, 5.5)) {
		t.Errorf("from a threat placed in a wall, cover is at %v", pos)
	}
}

func TestWeakest(t *testing.T) {
	m, q := openMap(50, 40, 1), Query{From: at(10.5, 20.5), Radius: 0.4, Within: 25}
	targets := []grid.Vec{at(24.5, 20.5), at(24.5, 22.5), at(24.5, 24.5), at(24.5, 12.5)}
	attack, ok := fieldWith(m, false, targets...).Weakest(q, 8, targets...)
	if !ok || attack.Target != 3 || attack.From.Y > 13 || attack.From.Dist(targets[3]) > 8 {
		t.Errorf("%+v is not the outer flank of the straggler", attack)
	}
	if attack, _ = fieldWith(m, true, targets...).Weakest(q, 8, targets...); attack != (Attack{0, at(16.5, 20.5)}) {
		t.Errorf("muted, %+v is not the nearest shot", attack)
	}
	if attack, ok = fieldWith(textMap(t, "..#.."), false).Weakest(Query{From: at(0.5, 0.5)}, 8, at(4.5, 0.5)); ok {
		t.Errorf("%+v attacks through a wall", attack)
	}
}

func TestAWideBodyTakesOnlyGapsThatFit(t *testing.T) {
	for wall, want := range map[string]bool{"###.####": false, "###..###": true} {
		f, crossed := fieldWith(textMap(t, "........", "........", wall, "........", "........"), false), false
		f.walk(Query{From: at(1, 1), Radius: 0.9}, func(p place) bool { crossed = crossed || p.pos.Y > 3; return true })
		if crossed != want {
			t.Errorf("%s: crossed is %v", wall, crossed)
		}
	}
}

func TestEveryPlaceFitsAndCanBeWalkedTo(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 4))
		m := randomMap(r, 24, 24)
		q := Query{From: at(r.Float64(), r.Float64()).Scale(24 * m.CellSize()), Radius: 0.1 + r.Float64(), Within: 1 + 12*r.Float64()}
		if !m.Fits(q.From, q.Radius) {
			continue
		}
		walks := slowDistances(m.CellAt(q.From), func(c grid.Cell) bool { return !m.At(c).StopsBodies() })
		var places []grid.Vec
		fieldWith(m, false).walk(q, func(p place) bool {
			_, connected := walks[p.cell]
			if !connected || !m.Fits(p.pos, q.Radius) || p.walk > q.Within+m.CellSize()/5 {
				t.Fatalf("seed %d: %+v offers %+v", seed, q, p)
			}
			places = append(places, p.pos)
			return true
		})
		want := 0
		for _, cells := range walks {
			if math.Round(cells*5) <= math.Round(q.Within/m.CellSize()*5) {
				want++
			}
		}
		if 2*q.Radius <= m.CellSize() && len(places) != want {
			t.Fatalf("seed %d: %d places, want %d", seed, len(places), want)
		}
	}
}
