package nav_test

import (
	"math"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/nav"
)

func scenario(t testing.TB, name string) (*grid.Map, []navtest.Trip) {
	t.Helper()
	if testing.Short() {
		t.Skip("the maps are large")
	}
	m, trips, err := navtest.LoadScenario(sharedtest.Path(t, "data", "movingai", name+".map"))
	if err != nil {
		t.Fatal(err)
	}
	return m, trips
}

func TestScenariosHaveThePublishedLengths(t *testing.T) {
	for _, name := range []string{
		"bg512/AR0011SR", "dao/arena", "dao/brc202d", "dao/den312d", "dao/den520d", "dao/lak203d",
		"mazes/maze512-8-0", "random/random512-20-0", "rooms/16room_000", "sc1/Aftershock", "street/Berlin_0_256",
	} {
		t.Run(name, func(t *testing.T) {
			m, trips := scenario(t, name)
			g := nav.NewGraph(m, 0.4)
			for _, trip := range navtest.Sample(trips, sharedtest.Size(40, len(trips))) {
				path := g.Find(nav.Query{From: m.Centre(trip.From), To: m.Centre(trip.To)})
				want := nav.Found
				if trip.Length == 0 && trip.From != trip.To {
					want = nav.NoPath
				}
				if path.Outcome != want || math.Abs(path.Cost-trip.Length) > 0.0051+1e-6*trip.Length {
					t.Fatalf("%+v: %v with length %v", trip, path.Outcome, path.Cost)
				}
			}
		})
	}
}

// slowCosts returns the cost from a cell to each that it is joined to, by
// Dijkstra's algorithm with a plain list.
func slowCosts(m *grid.Map, from grid.Cell, weight func(grid.Cell) float64) map[grid.Cell]float64 {
	costs, open := map[grid.Cell]float64{from: 0}, []grid.Cell{from}
	walkable := func(x, y int) bool { return !m.At(grid.Cell{X: x, Y: y}).StopsBodies() }
	for len(open) > 0 {
		least := 0
		for i := range open {
			if costs[open[i]] < costs[open[least]] {
				least = i
			}
		}
		c := open[least]
		open = slices.Delete(open, least, least+1)
		for i := range 9 {
			next := grid.Cell{X: c.X + i%3 - 1, Y: c.Y + i/3 - 1}
			if !walkable(next.X, next.Y) || !walkable(next.X, c.Y) || !walkable(c.X, next.Y) {
				continue
			}
			cost := costs[c] + m.Centre(c).Dist(m.Centre(next))*(weight(c)+weight(next))/2
			old, met := costs[next]
			if !met {
				open = append(open, next)
			}
			if !met || cost < old {
				costs[next] = cost
			}
		}
	}
	return costs
}

func checkWalkable(t *testing.T, m *grid.Map, radius float64, points []grid.Vec) {
	t.Helper()
	for i := 1; i < len(points); i++ {
		leg := points[i].Sub(points[i-1])
		for share, stride := 0.0, radius/4/leg.Len(); share < 1; share += stride {
			if p := points[i-1].Add(leg.Scale(share)); !m.Fits(p, radius-1e-6) {
				t.Fatalf("a body of radius %v does not fit at %v, on the path %v", radius, p, points)
			}
		}
	}
}

func TestCostsEqualASlowDijkstra(t *testing.T) {
	for seed := range sharedtest.Size(60, 1500) {
		random := seeded(seed)
		cell := []float64{1, 0.5, 2.5}[seed%3]
		// Long thin maps take scans over more than one word.
		width, height := 4+random.IntN(30), 4+random.IntN(30)
		if seed%5 == 0 {
			width, height = []int{150, 5}[seed%2], []int{5, 150}[seed%2]
		}
		m := navtest.Noise(random, width, height, cell, random.Float64()*random.Float64()*0.5).Fork()
		g := nav.NewGraph(m, 0.4*cell)
		for range seed % 4 * 15 {
			c := grid.Cell{X: random.IntN(width), Y: random.IntN(height)}
			m.Set(c, []grid.Terrain{grid.Empty, grid.Solid, grid.Low, grid.Foliage}[random.IntN(4)])
			g.Update([]grid.Cell{c})
		}
		if !slices.ContainsFunc(m.Rows(), func(row string) bool { return slices.Contains([]byte(row), '.') }) {
			continue
		}
		danger, from := navtest.Threats(random, m, 4, 0.5), navtest.OpenCell(random, m)
		for _, caution := range []float64{0, 0.05, 8} {
			want := slowCosts(m, from, func(c grid.Cell) float64 { return 1 + caution*danger.Danger(c) })
			for range 12 {
				to := navtest.OpenCell(random, m)
				q := nav.Query{From: m.Centre(from), To: m.Centre(to), Caution: caution, Danger: danger}
				cost, joined := want[to]
				if joined && !g.Reachable(q.From, q.To, 0) {
					t.Fatalf("seed %d: %v is said to be out of reach from %v", seed, to, from)
				}
				path := g.Find(q)
				if (path.Outcome == nav.Found) != joined || math.Abs(path.Cost-cost) > 1e-6*cost || g.Reachable(q.From, q.To, 0) != joined {
					t.Fatalf("seed %d, caution %v, %v to %v: %v at cost %v, want %v", seed, caution, from, to, path.Outcome, path.Cost, cost)
				}
				checkWalkable(t, m, 0.4*cell, path.Points)
			}
		}
	}
}

func TestASlicedSearchKeepsItsBudgetAndItsAnswer(t *testing.T) {
	random := seeded(1)
	m := navtest.Rooms(random, 65, 8)
	g, danger := nav.NewGraph(m, 0.4), navtest.Threats(random, m, 6, 0.3)
	trip := func() nav.Query {
		return nav.Query{From: m.Centre(navtest.OpenCell(random, m)), To: m.Centre(navtest.OpenCell(random, m)), Caution: 5, Danger: danger}
	}
	var s nav.Search
	partials := 0
	for range 20 {
		q := trip()
		want := g.Find(q)
		s.Start(g, q)
		for spent := 0; s.Run(100) == nav.Partial; partials++ {
			if spent += 100; s.Nodes() != spent {
				t.Fatalf("%d nodes expanded on a budget of %d", s.Nodes(), spent)
			}
			if path := s.Path(); path.Outcome != nav.Partial || path.Points[0] != q.From {
				t.Fatalf("the partial path is %+v", path)
			}
			checkWalkable(t, m, 0.4, s.Path().Points)
			g.Find(trip()) // takes other memory from the pool, and gives it back
		}
		if got := s.Path(); got.Outcome != want.Outcome || !slices.Equal(got.Points, want.Points) {
			t.Fatalf("in slices: %+v\nat once: %+v", got, want)
		}
	}
	if partials < 20 {
		t.Errorf("only %d slices ran out of budget", partials)
	}
}

func TestTheLeastBadRouteIsTaken(t *testing.T) {
	m, p := drawn(t, `
		.....
		S###G
		.....`)
	danger := nav.DangerFunc(func(c grid.Cell) float64 { return []float64{2, 0, 1}[c.Y] })
	path := nav.NewGraph(m, 0.4).Find(nav.Query{From: p['S'], To: p['G'], Caution: 4, Danger: danger})
	if want := 6 + 4*5.0; path.Cost != want || path.Points[1].Y < 2 {
		t.Errorf("got %+v, want the lower route at cost %v", path, want)
	}
}

func TestDangerThatIsNoSensibleNumberDoesNoHarm(t *testing.T) {
	m, p := drawn(t, "S...G")
	for danger, want := range map[float64]float64{math.NaN(): 4, -3: 4, math.Inf(1): 4 * 256} {
		q := nav.Query{From: p['S'], To: p['G'], Caution: 1, Danger: nav.DangerFunc(func(grid.Cell) float64 { return danger })}
		if path := nav.NewGraph(m, 0.4).Find(q); path.Cost != want {
			t.Errorf("danger %v: cost %v, want %v", danger, path.Cost, want)
		}
	}
}

func TestABodyPassesEveryGapThatItFits(t *testing.T) {
	for gap := 1; gap <= 7; gap++ {
		m := navtest.Draw(30, 20, 0.5, func(x, y int) bool { return x >= 13 && x <= 16 && (y < 6 || y >= 6+gap) })
		for _, spare := range []float64{0.2, 0, -0.01} {
			radius := float64(gap)*0.25 - spare
			path := nav.NewGraph(m, radius).Find(nav.Query{From: at(2.5, 7), To: at(12.5, 7)})
			if (path.Outcome == nav.Found) != (spare >= 0) {
				t.Errorf("a gap of %d cells and radius %v: %v", gap, radius, path.Outcome)
			}
			checkWalkable(t, m, radius, path.Points)
		}
	}
}

func TestAnUpdatedGraphEqualsANewOne(t *testing.T) {
	for seed := range sharedtest.Size(30, 300) {
		random := seeded(seed)
		m, radius := navtest.Noise(random, 30, 24, 1, 0.02).Fork(), 0.2+2.6*random.Float64()
		g := nav.NewGraph(m, radius)
		for i := range 40 {
			c := grid.Cell{X: random.IntN(30), Y: random.IntN(24)}
			for range 200 * (i % 2) { // look for a wall to remove
				if m.At(c) == grid.Empty {
					c = grid.Cell{X: random.IntN(30), Y: random.IntN(24)}
				}
			}
			m.Set(c, []grid.Terrain{grid.Solid, grid.Empty}[i%2])
			g.Update([]grid.Cell{c, {X: -5, Y: 99}})
		}
		copied, _ := grid.FromRows(m.Rows(), 1)
		for _, other := range []*nav.Graph{nav.NewGraph(copied, radius), nav.NewGraph(m.Fork(), radius)} {
			for range 10 {
				q := nav.Query{From: m.Centre(navtest.OpenCell(random, m)), To: m.Centre(navtest.OpenCell(random, m))}
				if got, want := g.Find(q), other.Find(q); got.Outcome != want.Outcome || !slices.Equal(got.Points, want.Points) {
					t.Fatalf("seed %d: got %+v, want %+v", seed, got, want)
				}
			}
		}
	}
}

func TestAwkwardEnds(t *testing.T) {
	m, p := drawn(t, `
		###########
		#S....#####
		#.....#####
		#.....~I###
		#.....#####
		###########`)
	g, nan := nav.NewGraph(m, 0.4), math.NaN()
	for name, c := range map[string]struct {
		query nav.Query
		gap   float64 // between the end and the goal; -1 for no path
	}{
		"start on the goal":             {nav.Query{From: p['S'], To: p['S']}, 0},
		"start in a wall":               {nav.Query{From: at(0.7, 2.5), To: at(4.2, 3.3)}, 0},
		"start too near a wall":         {nav.Query{From: at(1.1, 1.1), To: at(4.2, 3.3)}, 0},
		"start off the map":             {nav.Query{From: at(-3, 2), To: at(4.2, 3.3)}, 0},
		"goal too near a wall":          {nav.Query{From: p['S'], To: at(5.9, 2.5)}, 0.3},
		"goal in a corner":              {nav.Query{From: p['S'], To: at(5.9, 4.9)}, 0.3 * math.Sqrt2},
		"goal in a wall":                {nav.Query{From: p['S'], To: at(6.5, 1.5)}, -1},
		"goal in a wall, within reach":  {nav.Query{From: p['S'], To: at(6.5, 1.5), Within: 1}, 0.9},
		"island out of reach":           {nav.Query{From: p['S'], To: p['I'], Within: 1.8}, -1},
		"island within reach":           {nav.Query{From: p['S'], To: p['I'], Within: 1.95}, 1.9},
		"goal far off the map":          {nav.Query{From: p['S'], To: at(1e300, -1e300), Within: 5}, -1},
		"goal that is not a number":     {nav.Query{From: p['S'], To: at(nan, 2), Within: 5}, -1},
		"start that is not a number":    {nav.Query{From: at(nan, nan), To: p['S']}, -1},
		"distance that is not a number": {nav.Query{From: p['S'], To: p['I'], Within: nan}, -1},
	} {
		path, gap := g.Find(c.query), -1.0
		if path.Outcome == nav.Found {
			gap = path.Points[len(path.Points)-1].Dist(c.query.To)
		}
		if math.Abs(gap-c.gap) > 0.01 || g.Reachable(c.query.From, c.query.To, c.query.Within) != (c.gap >= 0) {
			t.Errorf("%s: the path %+v ends %v from the goal, want %v", name, path, gap, c.gap)
		}
	}
}

func TestAGoalCutOffByAClosedDoorIsApproachedFromOutside(t *testing.T) {
	base, p := drawn(t, `
		S....###
		.....DG#
		.....###`)
	m := base.Fork()
	g := nav.NewGraph(m, 0.4)
	m.Set(m.CellAt(p['D']), grid.Solid)
	g.Update([]grid.Cell{m.CellAt(p['D'])})
	if path := g.Find(nav.Query{From: p['S'], To: p['G'], Within: 2}); path.Outcome != nav.Found {
		t.Errorf("within 2 m: %v", path.Outcome)
	}
	var s nav.Search
	s.Start(g, nav.Query{From: p['S'], To: p['G']})
	if outcome := s.Run(0); outcome != nav.NoPath {
		t.Errorf("the second search needs nodes to know that the door is shut: %v", outcome)
	}
}

func TestASearchEndsWhileTheMapChangesUnderIt(t *testing.T) {
	for seed := range sharedtest.Size(30, 600) {
		random := seeded(seed)
		m := navtest.Noise(random, 40, 30, 1, 0.3).Fork()
		g, danger := nav.NewGraph(m, 0.4), navtest.Threats(random, m, 5, 0.3)
		from, to := navtest.OpenCell(random, m), navtest.OpenCell(random, m)
		q := nav.Query{From: m.Centre(from), To: m.Centre(to), Caution: 5, Danger: danger}
		var s nav.Search
		s.Start(g, q)
		for slice := 0; s.Run(10) == nav.Partial; slice++ {
			if c := (grid.Cell{X: random.IntN(40), Y: random.IntN(30)}); slice < 100 && c != from && c != to {
				m.Set(c, []grid.Terrain{grid.Empty, grid.Solid}[random.IntN(2)])
				g.Update([]grid.Cell{c})
			}
			if s.Path(); slice > 2000 {
				t.Fatalf("seed %d: the search does not end", seed)
			}
		}
		_, joined := slowCosts(m, from, func(grid.Cell) float64 { return 1 })[to]
		if joined && s.Path().Outcome != nav.Found || (g.Find(q).Outcome == nav.Found) != joined {
			t.Fatalf("seed %d: %v, and then %v; joined: %v", seed, s.Path().Outcome, g.Find(q).Outcome, joined)
		}
	}
}

func TestGraphsShareTheirBitsWhileTheirBodiesFitTheSamePlaces(t *testing.T) {
	base, p := drawn(t, "S.DEG")
	m, other := base.Fork(), nav.NewGraph(base, 0.25)
	g := nav.NewGraph(m, 0.4)
	for i, change := range []struct {
		place  rune
		fill   grid.Terrain
		shares bool
	}{
		{'D', grid.Foliage, true}, {'D', grid.Solid, false}, {'E', grid.Low, false}, {'D', grid.Empty, false},
		{'E', grid.Empty, true}, {'E', grid.Solid, false},
	} {
		cell, q := m.CellAt(p[change.place]), nav.Query{From: p['S'], To: p['G']}
		m.Set(cell, change.fill)
		g.Update([]grid.Cell{cell})
		if found := g.Find(q).Outcome == nav.Found; found != change.shares || g.SharesBitsWith(other) != change.shares || other.Find(q).Cost != 4 {
			t.Errorf("after change %d: found %v, shares %v", i, found, g.SharesBitsWith(other))
		}
	}
}
