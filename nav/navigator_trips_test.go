package nav_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/nav"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// randomTrip returns two places that are joined, and the seconds that the
// shortest path between them takes at full speed.
func randomTrip(random *rand.Rand, w *world) (from, to grid.Vec, ideal float64) {
	m, g := w.terrain, nav.NewGraph(w.terrain, w.radius)
	for {
		from, _ = g.NearestFit(m.Centre(navtest.OpenCell(random, m)))
		to, _ = g.NearestFit(m.Centre(navtest.OpenCell(random, m)))
		if path := g.Find(nav.Query{From: from, To: to}); path.Outcome == nav.Found && from != to {
			return from, to, path.Cost / w.speed
		}
	}
}

// makeTrips fails unless every trip takes at most limit times the ideal time
// plus a second. It returns the steps that the server had to block.
func makeTrips(t *testing.T, m *grid.Map, s server, count int, limit float64) (blocked int) {
	t.Helper()
	random, worst := seeded(count), 0.0
	for range count {
		w := newWorld(m, s)
		overshoot := (float64(s.jitter) + 10*s.skips) * w.speed / w.rate // the server repeats the last move
		from, to, ideal := randomTrip(random, w)
		b := w.add(from).goTo(to, w.radius/2)
		if !w.until(limit*ideal+1, b.arrived) || b.pos.Dist(to) > max(w.radius/2, 1.1*float64(w.every)*w.speed/w.rate)+overshoot {
			t.Fatalf("%v to %v, ideally %.1f s: after %.1f s it is at %v, %v %q", from, to, ideal, w.now(), b.pos, b.step.Status, b.step.Reason)
		}
		worst, blocked = max(worst, (w.now()-1)/ideal), blocked+b.blocked
	}
	t.Logf("the worst of %d trips took %.2f times the ideal time plus 1 s; %d steps were blocked", count, worst, blocked)
	return blocked
}

func TestTripsOnMovingAIMaps(t *testing.T) {
	for name, limit := range map[string]float64{
		"dao/den312d": 1.15, "dao/brc202d": 1.15, "street/Berlin_0_256": 1.15, "rooms/16room_000": 1.15, "random/random512-20-0": 1.25,
	} {
		t.Run(name, func(t *testing.T) {
			m, _ := scenario(t, name)
			blocked := makeTrips(t, m, server{}, sharedtest.Size(6, 200), limit) +
				makeTrips(t, m, server{delay: 4}, sharedtest.Size(6, 200), 1.3)
			if blocked > 0 {
				t.Errorf("%d steps ran into a wall", blocked)
			}
		})
	}
}

func TestTripsOnAnyServer(t *testing.T) {
	for name, c := range map[string]struct {
		server
		cell, limit float64
		exact       bool // no step may be blocked
	}{
		"no sliding":             {server{sticky: true, delay: 6}, 1, 1.15, true},
		"half a cell":            {server{radius: 0.5, sticky: true, delay: 3}, 1, 1.15, true},
		"wide body":              {server{radius: 0.9, sticky: true, delay: 2}, 1, 1.15, true},
		"small cells":            {server{sticky: true, delay: 2}, 0.25, 1.15, true},
		"big cells":              {server{sticky: true, delay: 2}, 4, 1.15, true},
		"pixels":                 {server{radius: 16, speed: 200, rate: 60, delay: 9, sticky: true}, 32, 1.15, true},
		"slow ticks":             {server{rate: 5, delay: 1, sticky: true}, 1, 1.15, true},
		"a step over a cell":     {server{speed: 30, delay: 2, sticky: true}, 1, 1.15, true},
		"every third tick":       {server{rate: 60, every: 3, delay: 7, sticky: true}, 1, 1.15, false},
		"skipped ticks":          {server{skips: 0.2, delay: 2, sticky: true}, 1, 1.15, false},
		"jitter":                 {server{delay: 2, jitter: 2}, 1, 1.5, false},
		"jitter, no sliding":     {server{delay: 2, jitter: 2, sticky: true}, 1, 2, false},
		"jitter, half a cell":    {server{delay: 2, jitter: 1, radius: 0.5}, 1, 3, false},
		"long delay":             {server{delay: 15, sticky: true}, 1, 1.15, true},
		"no acks":                {server{noAcks: true, delay: 1}, 1, 1.15, false},
		"early acks":             {server{earlyAcks: true, delay: 3}, 1, 1.15, false},
		"eight ways":             {server{eightWay: true, delay: 3, sticky: true}, 1, 1.15, false},
		"eight ways, half cell":  {server{eightWay: true, delay: 3, radius: 0.5}, 1, 1.15, false},
		"keys, half a cell":      {server{eightWay: true, fullSpeed: true, pushesOut: true, radius: 0.5, delay: 2}, 1, 1.15, false},
		"keys, jitter":           {server{eightWay: true, fullSpeed: true, pushesOut: true, radius: 0.5, delay: 2, jitter: 1}, 1, 2, false},
		"keys, no sliding":       {server{eightWay: true, fullSpeed: true, sticky: true, delay: 2}, 1, 1.15, false},
		"full speed only":        {server{fullSpeed: true, delay: 3}, 1, 1.15, false},
		"eight ways, full speed": {server{eightWay: true, fullSpeed: true, delay: 3}, 1, 1.25, false},
	} {
		t.Run(name, func(t *testing.T) {
			share := 0.22
			if c.radius > c.cell/2 || c.cell < 0.8 {
				share = 0.02
			}
			m := navtest.Noise(seeded(3), 48, 48, c.cell, share)
			if blocked := makeTrips(t, m, c.server, sharedtest.Size(10, 200), c.limit); c.exact && blocked > 0 {
				t.Errorf("%d steps ran into a wall", blocked)
			}
		})
	}
}

// addExplorer adds a bot that has no map, and learns one from 16 rays of 10 m.
func addExplorer(t *testing.T, w *world, pos grid.Vec) *bot {
	m := w.terrain
	senses, err := perception.New(&protocol.Welcome{
		ID: 1, TickRate: w.rate, Rules: protocol.DefaultRules(),
		Map: protocol.WorldMap{Width: m.Width(), Height: m.Height(), Cell: m.CellSize()},
	}, perception.Options{})
	if err != nil {
		t.Fatal(err)
	}
	b := w.addKnowing(senses.Map(), pos, nav.Options{})
	b.onBump = func(c grid.Cell) { senses.Bump(c) }
	var p protocol.Perception
	b.sense = func() {
		p.Tick, p.Self.Entity, p.Rays = w.tick, protocol.Entity{ID: 1, Kind: protocol.KindPlayer, Pos: b.pos}, p.Rays[:0]
		for i := range 16 {
			angle := b.vel.Angle() + float64(i)*math.Pi/8
			distance, hit := m.Cast(b.pos, b.pos.Add(grid.Heading(angle).Scale(10)), grid.Terrain.StopsBodies)
			p.Rays = append(p.Rays, protocol.Ray{Angle: angle, Distance: distance, Hit: hit})
		}
		senses.Update(&p)
		b.graph.Update(senses.Changed())
	}
	return b
}

// With no map, some trips lead down a long dead end that nothing gives away
// beforehand. So every trip must arrive, and 99 in 100 within the limit.
func TestTripsInCavesWithRaysAndNoMap(t *testing.T) {
	const limit = 3.5
	trips, over, worst := 0, 0, 0.0
	for seed := range sharedtest.Size(3, 12) {
		m, random := navtest.Cave(seeded(seed), 64), seeded(200)
		for i := range sharedtest.Size(10, 200) {
			w := newWorld(m, server{delay: i % 2 * 4})
			from, to, ideal := randomTrip(random, w)
			b := addExplorer(t, w, from).goTo(to, 0.2)
			if !w.until(120, func() bool { return b.arrived() || b.failed() }) || b.failed() {
				t.Fatalf("cave %d, %v to %v: it is at %v, %v", seed, from, to, b.pos, b.step.Status)
			}
			if trips, worst = trips+1, max(worst, (w.now()-1)/ideal); w.now() > limit*ideal+1 {
				over++
			}
		}
	}
	t.Logf("%d of %d trips took over %v times the ideal time plus 1 s; the worst %.2f", over, trips, limit, worst)
	if over*100 > trips {
		t.Fail()
	}
}
