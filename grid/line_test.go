package grid

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func textMap(t testing.TB, rows ...string) *Map {
	t.Helper()
	m, err := FromRows(rows, 1)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func randomMap(r *rand.Rand, width, height int) *Map {
	m, _ := New(width, height, []float64{0.25, 0.3, 1, 2}[r.IntN(4)])
	for range r.IntN(width*height/3 + 1) {
		m.Set(Cell{r.IntN(width), r.IntN(height)}, Terrain("##~,"[r.IntN(4)]))
	}
	return m
}

func randomPoint(r *rand.Rand, m *Map) Vec {
	return Vec{r.Float64() * float64(m.width), r.Float64() * float64(m.height)}.Scale(m.cellSize)
}

// entry clips the segment to c, and returns the share of it that lies before c.
func entry(m *Map, a, b Vec, c Cell) (share float64, crosses bool) {
	corner, run := Vec{float64(c.X), float64(c.Y)}.Scale(m.cellSize).Sub(a), b.Sub(a)
	x0, x1, y0, y1 := corner.X/run.X, (corner.X+m.cellSize)/run.X, corner.Y/run.Y, (corner.Y+m.cellSize)/run.Y
	share = max(0, min(x0, x1), min(y0, y1))
	return share, share < min(1, max(x0, x1), max(y0, y1))
}

func TestLinesEqualSlowReference(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 1))
		m := randomMap(r, 1+r.IntN(20), 1+r.IntN(20))
		a, b := randomPoint(r, m), randomPoint(r, m)
		crossed, sees, shoots, stop := map[Cell]bool{}, true, true, 1.0
		for i := range m.width * m.height {
			c := Cell{i % m.width, i / m.width}
			if share, crosses := entry(m, a, b, c); crosses {
				crossed[c], shoots = true, shoots && !m.At(c).StopsShots()
				sees = sees && shoots && (!m.At(c).StopsSight() || c == m.CellAt(a) || c == m.CellAt(b))
				if m.At(c).StopsBodies() {
					stop = min(stop, share)
				}
			}
		}
		line := slices.Collect(m.Line(a, b))
		if len(line) != len(crossed) || slices.ContainsFunc(line, func(c Cell) bool { return !crossed[c] }) {
			t.Fatalf("seed %d: the line is %v, want %v", seed, line, crossed)
		}
		if m.Sees(a, b) != sees || m.ClearShot(a, b) != shoots {
			t.Fatalf("seed %d: want sight %v and a shot %v", seed, sees, shoots)
		}
		if got, hit := m.Cast(a, b, Terrain.StopsBodies); math.Abs(got-stop*a.Dist(b)) > 1e-9 || (hit == 0) != (stop == 1) {
			t.Fatalf("seed %d: the cast ends after %v at %q, want %v", seed, got, hit, stop*a.Dist(b))
		}
	}
}

func TestSightIsSymmetricAndAgreesWithACastOnBordersAndCorners(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 2))
		m := randomMap(r, 12, 12)
		awkward := func() Vec { return Vec{float64(r.IntN(27) - 1), float64(r.IntN(27) - 1)}.Scale(m.cellSize / 2) }
		for range 200 {
			a, b := awkward(), awkward()
			if m.Sees(a, b) != m.Sees(b, a) || m.ClearShot(a, b) != m.ClearShot(b, a) {
				t.Fatalf("seed %d: one way only between %v and %v", seed, a, b)
			}
			if _, hit := m.Cast(a, b, Terrain.StopsShots); a.X < b.X && m.ClearShot(a, b) != (hit == 0) {
				t.Fatalf("seed %d: a shot and a cast disagree from %v to %v", seed, a, b)
			}
		}
	}
}

func TestCorners(t *testing.T) {
	for _, c := range []struct {
		top, bottom  string
		sees, shoots bool
	}{{".#", "#.", false, false}, {".#", "..", true, true}, {".,", "#.", false, true}, {".~", "~.", true, true}} {
		for _, mirrored := range []bool{false, true} {
			m, a, b := textMap(t, c.top, c.bottom), Vec{0.5, 0.5}, Vec{1.5, 1.5}
			if mirrored {
				m, a, b = textMap(t, c.bottom, c.top), Vec{0.5, 1.5}, Vec{1.5, 0.5}
			}
			if _, hit := m.Cast(b, a, Terrain.StopsShots); m.Sees(a, b) != c.sees || m.ClearShot(a, b) != c.shoots || (hit == 0) != c.shoots {
				t.Errorf("%v: want sight %v and a shot %v", m.Rows(), c.sees, c.shoots)
			}
		}
	}
}

func TestLinesEndAtTheEdge(t *testing.T) {
	m, from := textMap(t, "...", "..."), Vec{0.5, 0.5}
	for _, to := range []Vec{{1e300, 1}, {math.Inf(-1), 0}, {math.NaN(), math.NaN()}} {
		if _, hit := m.Cast(from, to, Terrain.StopsShots); hit != Solid || m.Sees(from, to) || len(slices.Collect(m.Line(from, to))) > 4 {
			t.Errorf("the line to %v leaves the map", to)
		}
	}
}

func TestFits(t *testing.T) {
	m := textMap(t, "#.~", "...", ".,.")
	for _, c := range []struct {
		centre Vec
		radius float64
		want   bool
	}{
		{Vec{1.5, 0.5}, 0.5, true}, {Vec{1.5, 0.6}, 0.51, false}, {Vec{1.5, 1.5}, 0.7, true}, {Vec{1.5, 1.5}, 0.71, false},
		{Vec{0.3, 2}, 0.4, false}, {Vec{0.5, 0.5}, 0, false},
	} {
		if m.Fits(c.centre, c.radius) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func BenchmarkSees(b *testing.B) {
	m, _ := New(64, 64, 1)
	for i := 0; b.Loop(); i++ {
		m.Sees(Vec{20.3, 20.6}, Vec{30.1, 15.2 + float64(i%11)})
	}
}
