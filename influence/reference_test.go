package influence

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/squadmate/squadmate/grid"
)

func textMap(t testing.TB, rows ...string) *grid.Map {
	t.Helper()
	m, err := grid.FromRows(rows, 1)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func openMap(width, height int, cellSize float64) *grid.Map {
	m, err := grid.New(width, height, cellSize)
	if err != nil {
		panic(err)
	}
	return m
}

func randomTerrain(r *rand.Rand) grid.Terrain {
	return []grid.Terrain{grid.Solid, grid.Solid, grid.Solid, grid.Low, grid.Foliage, grid.Empty}[r.IntN(6)]
}

func randomCell(r *rand.Rand, m *grid.Map) grid.Cell {
	return grid.Cell{X: r.IntN(m.Width()), Y: r.IntN(m.Height())}
}

func randomMap(r *rand.Rand, width, height int) *grid.Map {
	m := openMap(width, height, []float64{0.5, 1, 2}[r.IntN(3)])
	for range r.IntN(width*height/2 + 1) {
		m.Set(randomCell(r, m), randomTerrain(r))
	}
	return m
}

func randomProfile(r *rand.Rand, cellSize float64) Profile {
	p := Profile{
		Strength: 0.1 + 3*r.Float64(), Radius: float64(r.IntN(26)) / 2 * cellSize,
		Falloff: Falloff(r.IntN(4)), Flat: float64(r.IntN(6)) * cellSize,
	}
	if r.IntN(2) == 0 {
		p.Range, p.RangeShare = float64(1+r.IntN(14))*cellSize, float64(r.IntN(3))/2
	}
	return p
}

func eachCell(m *grid.Map, visit func(grid.Cell)) {
	for y := range m.Height() {
		for x := range m.Width() {
			visit(grid.Cell{X: x, Y: y})
		}
	}
}

// slowDistances relaxes edges until nothing changes. Distances are in cells.
func slowDistances(start grid.Cell, open func(grid.Cell) bool) map[grid.Cell]float64 {
	steps := map[grid.Cell]int{start: 0}
	passable := func(x, y int) bool { return open(grid.Cell{X: x, Y: y}) || grid.Cell{X: x, Y: y} == start }
	for queue := []grid.Cell{start}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for n := range 9 {
			to, cost := grid.Cell{X: from.X + n%3 - 1, Y: from.Y + n/3 - 1}, 5
			if to.X != from.X && to.Y != from.Y {
				cost = 7
			}
			if !passable(to.X, to.Y) || !passable(from.X, to.Y) || !passable(to.X, from.Y) {
				continue
			}
			if old, ok := steps[to]; !ok || steps[from]+cost < old {
				steps[to], queue = steps[from]+cost, append(queue, to)
			}
		}
	}
	cells := map[grid.Cell]float64{}
	for c, n := range steps {
		cells[c] = float64(n) / 5
	}
	return cells
}

// slowStamp follows the documentation of Profile, in floating point. Values are strengths.
func slowStamp(terrain *grid.Map, at grid.Cell, p Profile) map[grid.Cell]float64 {
	m, size := terrain.Fork(), terrain.CellSize()
	m.Set(at, grid.Empty)
	values := map[grid.Cell]float64{}
	radius := math.Round(p.Radius/size*5) / 5 * size
	for c, cells := range slowDistances(at, func(c grid.Cell) bool { return !m.At(c).StopsBodies() }) {
		switch d := cells * size; {
		case d > radius+1e-9:
		case d == 0 || p.Falloff == Constant || p.Falloff == Plateau && d <= p.Flat+1e-9:
			values[c] = p.Strength
		case p.Falloff == Quadratic:
			values[c] = p.Strength * (1 - d*d/radius/radius)
		case p.Falloff == Plateau:
			values[c] = p.Strength * (radius - d) / (radius - p.Flat)
		default:
			values[c] = p.Strength * (1 - d/radius)
		}
	}
	share := p.RangeShare
	if share == 0 {
		share = 1
	}
	eachCell(m, func(c grid.Cell) {
		gap := math.Hypot(max(math.Abs(float64(c.X-at.X))-1, 0), max(math.Abs(float64(c.Y-at.Y))-1, 0)) * size
		if p.Range > 0 && gap <= p.Range+1e-9 && m.ClearShot(m.Centre(at), m.Centre(c)) {
			values[c] = max(values[c], p.Strength*share)
		}
	})
	return values
}

func TestStampEqualsSlowReference(t *testing.T) {
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 1))
		m := randomMap(r, 1+r.IntN(30), 1+r.IntN(30))
		at, profile := randomCell(r, m), randomProfile(r, m.CellSize())
		layer := NewLayer(m)
		layer.Set(1, m.Centre(at), profile)
		layer.Update(1)
		want := slowStamp(m, at, profile)
		eachCell(m, func(c grid.Cell) {
			got := float64(layer.At(c)) / Unit
			if math.Abs(got-want[c]) > profile.Strength/fullShare+2.0/Unit || (got == 0) != (want[c] < 1e-9) {
				t.Fatalf("seed %d: %+v at %v gives %v in %v, want %v", seed, profile, at, got, c, want[c])
			}
		})
	}
}

func TestFloodEqualsSlowReference(t *testing.T) {
	var w window
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 2))
		m := randomMap(r, 5+r.IntN(30), 5+r.IntN(30))
		at, limit := randomCell(r, m), r.IntN(150)
		want := slowDistances(at, func(c grid.Cell) bool { return !m.At(c).StopsBodies() })
		w.load(m, at, limit/straightStep)
		w.flood(limit)
		for i, got := range w.distance {
			c := grid.Cell{X: at.X + i%w.side - w.reach - 1, Y: at.Y + i/w.side - w.reach - 1}
			cells, reached := want[c]
			steps := int(math.Round(cells * straightStep))
			if reached = reached && steps <= limit; reached && int(got) != steps || !reached && int(got) <= limit {
				t.Fatalf("seed %d: %v is %d steps from %v, want %d (within the limit: %v)", seed, c, got, at, steps, reached)
			}
		}
	}
}
