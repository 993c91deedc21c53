package nav_test

import (
	"runtime"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/nav"
)

// fill changes a rectangle of cells, and returns those that were otherwise.
func fill(m *grid.Map, corner grid.Cell, width, height int, t grid.Terrain) (changed []grid.Cell) {
	for i := range width * height {
		if c := (grid.Cell{X: corner.X + i%width, Y: corner.Y + i/width}); m.Set(c, t) {
			changed = append(changed, c)
		}
	}
	return changed
}

func TestBatchesOfChangesLeaveTheNodesThatASlowCheckFinds(t *testing.T) {
	for seed := range sharedtest.Size(12, 200) {
		random := seeded(seed)
		m := navtest.Noise(random, 150, 70, 1, 0.001).Fork()
		g := nav.NewGraph(m, 0.3+12*random.Float64()*random.Float64())
		for round := range 8 {
			var changed []grid.Cell
			for range 1 + round {
				corner := grid.Cell{X: random.IntN(160) - 10, Y: random.IntN(80) - 10}
				terrain := []grid.Terrain{grid.Solid, grid.Empty, grid.Empty}[random.IntN(3)]
				changed = append(changed, fill(m, corner, 1+random.IntN(1+4*round), 1+random.IntN(1+4*round), terrain)...)
			}
			g.Update(changed)
			if n, wrong := g.WrongNode(); wrong {
				t.Fatalf("seed %d, round %d: node %v is wrong", seed, round, n)
			}
			copied, _ := grid.FromRows(m.Rows(), 1)
			q := nav.Query{From: m.Centre(navtest.OpenCell(random, m)), To: m.Centre(navtest.OpenCell(random, m))}
			if got, want := g.Find(q), nav.NewGraph(copied, g.Radius()).Find(q); got.Outcome != want.Outcome || !slices.Equal(got.Points, want.Points) {
				t.Fatalf("seed %d, round %d: got %+v, want %+v", seed, round, got, want)
			}
		}
	}
}

func TestAGradualUpdateCatchesUpAndAStreamOfChangesStarvesNoPlace(t *testing.T) {
	const side = 640
	m := navtest.Draw(side, side, 1, func(_, y int) bool { return y == side-20 }).Fork()
	g := nav.NewGraph(m, 4)
	var busy []grid.Cell // more than one call's work, and all before the door
	for i := range side * side / 2 {
		if c := (grid.Cell{X: i % side, Y: i / side}); c.X%8%7 == 0 && c.Y%8%7 == 0 {
			busy = append(busy, c)
		}
	}
	calls := 1
	g.UpdateGradually(append(fill(m, grid.Cell{X: 100, Y: side - 20}, 12, 1, grid.Empty), busy...))
	for ; !g.Reachable(at(50, 50), at(50, side-10), 0) && calls < 20; calls++ {
		g.UpdateGradually(busy)
	}
	if calls < 3 || calls > 8 {
		t.Errorf("the door opened in call %d", calls)
	}
}

func TestAWideBodyOnAFineGridFindsEndsInAndBesideWalls(t *testing.T) {
	m := navtest.Draw(600, 300, 0.01, func(x, _ int) bool { return x >= 300 && x < 320 })
	g := nav.NewGraph(m, 0.4)
	for _, c := range []struct {
		to     grid.Vec
		within float64
		want   nav.Outcome
	}{
		{at(2.95, 1.5), 0, nav.Found}, {at(3.1, 1.5), 0.6, nav.Found}, {at(3.1, 1.5), 0.45, nav.NoPath}, {at(3.25, 1.5), 0, nav.NoPath},
	} {
		path := g.Find(nav.Query{From: at(1, 1), To: c.to, Within: c.within})
		if path.Outcome != c.want || c.want == nav.Found && path.Points[len(path.Points)-1].X < 2.59 {
			t.Errorf("to within %v of %v: %+v", c.within, c.to, path)
		}
	}
}

func TestGraphsThatDifferTakeTurnsWithoutSeeingEachOthersWalls(t *testing.T) {
	base := navtest.Draw(200, 200, 1, func(x, y int) bool { return x == 100 && y%40 != 20 })
	q := nav.Query{From: at(90.5, 100.5), To: at(110.5, 100.5)}
	var searches [2]nav.Search
	var want [2]float64
	for i, door := range []grid.Cell{{X: 100, Y: 100}, {X: 100, Y: 60}} {
		m := base.Fork()
		m.Set(door, grid.Solid)
		copied, _ := grid.FromRows(m.Rows(), 1)
		want[i] = nav.NewGraph(copied, 0.4).Find(q).Cost
		searches[i].Start(nav.NewGraph(m, 0.4), q)
	}
	for range 1000 {
		searches[0].Run(1)
		searches[1].Run(1)
	}
	if got := [2]float64{searches[0].Path().Cost, searches[1].Path().Cost}; got != want || want[0] == want[1] {
		t.Errorf("the costs are %v, and should be %v", got, want)
	}
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // a pool keeps its memory for one collection
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestADoorThatCutsALargeMapInTwoCostsEachBotLittle(t *testing.T) {
	const side, bots = 1024, 24
	door := grid.Cell{X: side / 2, Y: side / 2}
	base := navtest.Draw(side, side, 1, func(x, y int) bool { return x == door.X && y != door.Y })
	shutIn := func() *nav.Graph {
		m := base.Fork()
		m.Set(door, grid.Solid)
		g := nav.NewGraph(m, 0.4)
		if path := g.Find(nav.Query{From: at(5, 5), To: at(side-5, 5)}); path.Outcome != nav.NoPath || g.Reachable(at(9, 9), at(side-9, 9), 0) {
			t.Fatalf("got %+v", path)
		}
		return g
	}
	graphs := []*nav.Graph{shutIn()} // the first makes what all share
	before := liveBytes()
	for range bots {
		graphs = append(graphs, shutIn())
	}
	if each := (liveBytes() - before) / bots; each > 5000 {
		t.Errorf("%.0f bytes a bot", each)
	}
	runtime.KeepAlive(graphs)
}
