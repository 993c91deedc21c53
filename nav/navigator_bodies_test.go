package nav_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/nav"
)

func TestItWalksRoundBodiesInTheOpen(t *testing.T) {
	eachDelay(t, func(t *testing.T, s server) {
		for name, c := range map[string]struct {
			others  func(w *world)
			seconds float64
		}{
			"standing": {func(w *world) { w.add(at(10.5, 10.5)) }, 4},
			"oncoming": {func(w *world) { w.add(at(18.5, 10.5)).goTo(at(2.5, 10.5), 0.2) }, 4.3},
			"crossing": {func(w *world) { w.add(at(10.5, 2.5)).goTo(at(10.5, 18.5), 0.2) }, 4.8},
			"blind":    {func(w *world) { w.add(at(18.5, 10.5)).script = func() grid.Vec { return at(-1, 0) } }, 4.3},
			"slow":     {func(w *world) { w.add(at(4.5, 10.5)).script = func() grid.Vec { return at(0.3, 0) } }, 4.3},
			"a cup": {func(w *world) {
				for i := -3.0; i <= 3; i++ {
					w.add(at(8.5, 10.5).Add(grid.Heading(i * 0.45).Scale(2)))
				}
			}, 8},
		} {
			t.Run(name, func(t *testing.T) {
				w := newWorld(field(21, 21), s)
				w.add(at(2.5, 10.5)).goTo(at(18.5, 10.5), 0.2)
				c.others(w)
				w.mustArrive(t, c.seconds)
			})
		}
	})
}

func TestABodyThatNeverYields(t *testing.T) {
	eachDelay(t, func(t *testing.T, s server) {
		t.Run("walks at it", func(t *testing.T) {
			for _, text := range []string{
				"############## #.B.........C# ###.########## ##############",
				"############## #.B.........C# #####.######## ##############",
			} {
				m, p := drawn(t, text)
				w := newWorld(m, s)
				w.add(p['B']).goTo(p['C'], 0.3)
				w.add(p['C']).script = func() grid.Vec { return at(-0.8, 0) }
				w.mustArrive(t, 12)
			}
		})
		t.Run("stands in one of two doors", func(t *testing.T) {
			m, p := drawn(t, falseDoor)
			w := newWorld(m, s)
			w.add(p['B']).goTo(p['G'], 0.3)
			w.add(p['D'])
			w.mustArrive(t, 5)
		})
		t.Run("stands in the only door", func(t *testing.T) {
			m, p := drawn(t, "...#...... .B.D.....G ...#......")
			w := newWorld(m, s)
			b, other := w.add(p['B']).goTo(p['G'], 0.3), w.add(p['D'])
			if !w.until(30, b.failed) || b.step.Reason != nav.ReasonBlocked || len(b.stuckAt) != 1 {
				t.Fatalf("got %+v and stuck events at %v", b.step, b.stuckAt)
			}
			other.pos = at(5.5, 0.5)
			w.mustArrive(t, 5)
		})
		t.Run("stands on the goal", func(t *testing.T) {
			w := newWorld(field(12, 12), s)
			b := w.add(at(1.5, 5.5)).goTo(at(8.5, 5.5), 0.3)
			w.add(b.goal.Pos)
			if !w.until(5, b.failed) || b.step.Reason != nav.ReasonOccupied || len(b.stuckAt) > 0 || b.pos.Dist(b.goal.Pos) > 2 {
				t.Fatalf("got %+v at %v, and stuck events at %v", b.step, b.pos, b.stuckAt)
			}
		})
	})
}

// crossing returns twelve bots in a ring, each bound for the opposite side.
func crossing(s server, seed uint64) *world {
	w := newWorld(field(20, 20), s)
	for i := range 12 {
		out := grid.Heading(float64(i)*math.Pi/6 + float64(seed)).Scale(7)
		w.addKnowing(w.terrain.Fork(), at(10, 10).Add(out), nav.Options{Seed: seed}).goTo(at(10, 10).Sub(out), 0.5)
	}
	return w
}

func TestACrowdCrosses(t *testing.T) {
	eachDelay(t, func(t *testing.T, s server) {
		worst := 0.0
		for seed := range uint64(sharedtest.Size(3, 100)) {
			w := crossing(s, seed)
			w.mustArrive(t, 15)
			worst = max(worst, w.now())
		}
		t.Logf("the slowest crossing took %.1f s", worst)
	})
}

func TestTwoTeamsPassThroughOneDoor(t *testing.T) {
	m, _ := drawn(t, `
		.......#.......
		.......#.......
		.......#.......
		...............
		.......#.......
		.......#.......
		.......#.......`)
	eachDelay(t, func(t *testing.T, s server) {
		worst, sum, runs := 0.0, 0.0, sharedtest.Size(3, 100)
		for seed := range uint64(runs) {
			w := newWorld(m, s)
			for i := range 8 {
				from := at(0.5+14*float64(i%2), 0.5+float64(i/2*2))
				w.addKnowing(m.Fork(), from, nav.Options{Seed: 8*seed + uint64(i)}).goTo(at(15-from.X, from.Y), 0.5)
				w.run(0.2 * w.random.Float64() * float64(seed%3))
			}
			w.mustArrive(t, 90)
			worst, sum = max(worst, w.now()), sum+w.now()
		}
		t.Logf("it took %.1f s on average, and at most %.1f s", sum/float64(runs), worst)
	})
}

// traffic is what came of keeping eight bots on random trips.
type traffic struct {
	trips, failures, stuck, bumps int
	longest                       float64 // seconds
}

func runTraffic(w *world, seconds float64) (result traffic) {
	m, random := w.terrain, seeded(1)
	home, _, _ := randomTrip(random, w)
	g, began := nav.NewGraph(m, w.radius), map[*bot]float64{}
	somewhere := func() grid.Vec {
		for {
			if p := m.Centre(navtest.OpenCell(random, m)); g.Reachable(home, p, 0) && w.free(&bot{pos: at(-9, -9)}, p) {
				return p
			}
		}
	}
	for seed := range uint64(8) {
		w.addKnowing(m.Fork(), somewhere(), nav.Options{Seed: seed}).goTo(somewhere(), 1)
	}
	for w.now() < seconds {
		w.advance()
		for _, b := range w.bots {
			if result.longest = max(result.longest, w.now()-began[b]); b.failed() {
				result.failures++
			}
			if b.arrived() || b.failed() {
				result.trips, began[b] = result.trips+1, w.now()
				b.goTo(somewhere(), 1)
			}
		}
	}
	for _, b := range w.bots {
		result.stuck, result.bumps = result.stuck+len(b.stuckAt), result.bumps+len(b.bumps)
	}
	return result
}

func TestEveryTripEndsInTraffic(t *testing.T) {
	for name, m := range map[string]*grid.Map{
		"rooms": navtest.Rooms(seeded(1), 25, 6), "noise": navtest.Noise(seeded(1), 20, 20, 1, 0.27), "cave": navtest.Cave(seeded(3), 32),
	} {
		for _, s := range []server{{}, {delay: 4, sticky: true}, {delay: 2, jitter: 2}, {radius: 0.5, delay: 1}, {eightWay: true, fullSpeed: true, delay: 2}} {
			got := runTraffic(newWorld(m, s), float64(sharedtest.Size(20, 600)))
			if got.trips < 8 || got.failures > 1+got.trips/25 || got.longest > 90 || got.bumps > 0 {
				t.Errorf("%s, %+v: %+v", name, s, got)
			}
		}
	}
}

func TestAChaserPressesOnItsQuarryAndDoesNotCircle(t *testing.T) {
	eachDelay(t, func(t *testing.T, s server) {
		w := newWorld(field(30, 12), s)
		chaser, quarry := w.add(at(1.5, 5.5)), w.add(at(6.5, 5.5))
		quarry.script = func() grid.Vec { return at(0.02, 0) }
		chaser.sense = func() { chaser.goTo(quarry.pos, 0) }
		w.run(2)
		if w.until(15, func() bool { return chaser.failed() || chaser.pos.Dist(quarry.pos.Sub(at(1, 0))) > 0.3 }) {
			t.Errorf("the chaser is at %v and its quarry at %v: %+v", chaser.pos, quarry.pos, chaser.step)
		}
	})
}

func TestSwervingInACrowdDoesNotTwitch(t *testing.T) {
	w, twitches := crossing(server{}, 1), 0
	last := make([]grid.Vec, len(w.bots))
	w.until(15, func() bool {
		for i, b := range w.bots {
			if b.step.Reason == "" && b.step.Move.Dot(last[i]) < -0.8 {
				twitches++
			}
			last[i] = b.step.Move
		}
		return w.allArrived()
	})
	if twitches > len(w.bots)/2 {
		t.Errorf("%d moves undid the one before", twitches)
	}
}

func TestBodiesPassWhateverTheCellSize(t *testing.T) {
	// The corridor is 12 m long. At a width of 1 m it has an alcove.
	for _, c := range []struct{ cell, width float64 }{{0.1, 1}, {0.25, 1}, {0.5, 1}, {0.5, 2}, {1, 2}, {2, 2}, {3, 3}} {
		m := navtest.Draw(int(12/c.cell), int(max(2, c.width)/c.cell), c.cell, func(x, y int) bool {
			p := at(float64(x)+0.5, float64(y)+0.5).Scale(c.cell)
			return p.Y > c.width && math.Floor(p.X) != 4
		})
		for _, delay := range []int{0, 2, 5} {
			t.Run(fmt.Sprintf("%+v, delay %d", c, delay), func(t *testing.T) {
				w, left, right := newWorld(m, server{delay: delay}), at(1, c.width/2), at(11, c.width/2)
				w.add(left).goTo(right, 0.3)
				w.add(right).goTo(left, 0.3)
				w.mustArrive(t, 10)

				w = newWorld(m, server{delay: delay}) // nose to nose
				w.add(at(6.6, c.width/2)).goTo(right, 0.3)
				w.add(at(7.4, c.width/2)).goTo(left, 0.3)
				w.mustArrive(t, 10)
			})
		}
	}
}
