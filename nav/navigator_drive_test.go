package nav_test

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/nav"
)

var (
	sliding   = nav.Motion{Acceleration: 5}
	ship      = nav.Motion{TurnRate: math.Pi / 2, StrafeLoss: 1, ReverseLoss: 1}
	heavyShip = nav.Motion{TurnRate: math.Pi / 2, StrafeLoss: 1, ReverseLoss: 1, Acceleration: 5}
)

// driveTrips fails unless every trip ends at its goal, with no bump, in at most
// limit times the ideal time of an agile body plus 3 s. It returns the knocks.
func driveTrips(t *testing.T, m *grid.Map, s server, count int, limit float64) (knocks int) {
	t.Helper()
	random, worst := seeded(count), 0.0
	for range count {
		w := newWorld(m, s)
		from, to, ideal := randomTrip(random, w)
		b := w.add(from).goTo(to, w.radius)
		b.facing = 2 * math.Pi * random.Float64()
		if !w.until(limit*ideal+3, b.arrived) || len(b.bumps) > 0 {
			t.Errorf("%.2f to %.2f, ideally %.1f s: after %.1f s it is at %.2f, %v %q; bumps %v", from, to, ideal, w.now(), b.pos, b.step.Status, b.step.Reason, b.bumps)
		}
		worst = max(worst, (w.now()-3)/ideal)
		knocks += b.knocks
	}
	t.Logf("the worst of %d trips took %.2f times the ideal time plus 3 s; %d knocks", count, worst, knocks)
	return knocks
}

func TestSlidingBodiesAndShipsOnMovingAIMaps(t *testing.T) {
	for _, name := range []string{"dao/den312d", "dao/brc202d", "street/Berlin_0_256", "rooms/16room_000", "random/random512-20-0"} {
		for kind, motion := range map[string]nav.Motion{"sliding": sliding, "ship": ship, "sliding ship": heavyShip} {
			t.Run(name+"/"+kind, func(t *testing.T) {
				m, _ := scenario(t, name)
				driveTrips(t, m, server{motion: motion, delay: 2}, sharedtest.Size(3, 200), 1.5)
			})
		}
	}
}

func TestDrivingOnAnyServer(t *testing.T) {
	for name, c := range map[string]struct {
		server
		limit float64
		exact bool // no wall may be knocked
	}{
		"sliding":             {server{motion: sliding, delay: 4}, 1.5, true},
		"barely any grip":     {server{motion: nav.Motion{Acceleration: 1.2}}, 3, false},
		"weak brakes":         {server{motion: nav.Motion{Acceleration: 8, Braking: 2}, delay: 2}, 3, true},
		"strong brakes":       {server{motion: nav.Motion{Acceleration: 3, Braking: 12}, delay: 2}, 1.5, true},
		"only braking slides": {server{motion: nav.Motion{Braking: 4}, delay: 2}, 1.5, true},
		"slow sideways":       {server{motion: nav.Motion{TurnRate: 4, StrafeLoss: 0.4, ReverseLoss: 0.5}, delay: 2}, 1.5, true},
		"ship":                {server{motion: ship, delay: 4}, 1.5, true},
		"sliding ship":        {server{motion: heavyShip, delay: 4}, 1.5, true},
		"car":                 {server{motion: nav.Motion{TurnRate: 2, StrafeLoss: 1, ReverseLoss: 0.5, Acceleration: 4, Braking: 9}}, 1.5, true},
		"every third tick":    {server{motion: sliding, rate: 60, every: 3, delay: 7}, 1.5, false},
		"skipped ticks":       {server{motion: sliding, skips: 0.2, delay: 2}, 1.5, false},
		"jitter":              {server{motion: sliding, delay: 2, jitter: 2}, 1.5, false},
		"ship, jitter":        {server{motion: heavyShip, delay: 2, jitter: 2}, 1.5, false},
		"no acks":             {server{motion: sliding, noAcks: true, delay: 3}, 1.5, false},
		"rounded positions":   {server{motion: sliding, rounding: 0.01, delay: 2}, 1.5, false},
		"keys":                {server{motion: sliding, eightWay: true, fullSpeed: true, delay: 2}, 3, false},
		"undeclared":          {server{motion: sliding, undeclared: true, delay: 2}, 1.5, false},
		"undeclared, no acks": {server{motion: sliding, undeclared: true, noAcks: true, delay: 2}, 1.5, false},
		"undeclared, rounded": {server{motion: sliding, undeclared: true, rounding: 0.001, delay: 2}, 1.5, false},
		"undeclared brakes":   {server{motion: nav.Motion{Acceleration: 8, Braking: 2}, undeclared: true, delay: 2}, 3, false},
		"undeclared ship":     {server{motion: ship, undeclared: true, delay: 2}, 2.5, false},
		"undeclared heavy":    {server{motion: heavyShip, undeclared: true, delay: 2}, 3, false},
		"ship with an engine": {server{motion: nav.Motion{TurnRate: 4, StrafeLoss: 1, Acceleration: 8}, engine: true}, 1.5, false},
		"friction":            {server{friction: 0.1, delay: 2}, 1.5, false},
	} {
		t.Run(name, func(t *testing.T) {
			m := navtest.Noise(seeded(3), 40, 40, 1, 0.12)
			if knocks := driveTrips(t, m, c.server, sharedtest.Size(12, 200), c.limit); c.exact && knocks > 0 {
				t.Errorf("%d knocks", knocks)
			}
		})
	}
}

// eachBody runs a test on bodies that are not agile.
func eachBody(t *testing.T, test func(t *testing.T, s server)) {
	t.Helper()
	for name, motion := range map[string]nav.Motion{"sliding": sliding, "ship": ship, "sliding ship": heavyShip} {
		t.Run(name, func(t *testing.T) { test(t, server{motion: motion, delay: 2}) })
	}
}

func TestABodyBrakesBeforeItsGoalAndStaysThere(t *testing.T) {
	for name, s := range map[string]server{
		"sliding":       {motion: nav.Motion{Acceleration: 3}},
		"weak brakes":   {motion: nav.Motion{Acceleration: 8, Braking: 2}},
		"strong brakes": {motion: nav.Motion{Acceleration: 3, Braking: 12}},
		"sliding ship":  {motion: heavyShip},
		"undeclared":    {motion: nav.Motion{Acceleration: 3}, undeclared: true},
		"friction":      {friction: 0.1},
	} {
		s.delay = 3
		w := newWorld(field(50, 30), s)
		b := w.add(at(8.5, 8.5)).goTo(at(32.5, 15.5), 0.5)
		w.mustArrive(t, 8.5)
		if w.until(5, func() bool { return b.pos.Dist(b.goal.Pos) > 0.8 }) || b.vel.Len() > 0.01 {
			t.Errorf("%s: it went on to %.2f at %.2f", name, b.pos, b.vel)
		}
	}
}

func TestIceIsNoWallAndGripIsLearnedAgainBeyondIt(t *testing.T) {
	for _, grip := range []float64{1, 3} {
		for _, s := range []server{{}, {delay: 3}, {delay: 2, motion: nav.Motion{Acceleration: 20}}} {
			w, random := newWorld(field(60, 60), s), seeded(1)
			w.ice = func(p grid.Vec) float64 {
				if p.Dist(at(30, 30)) < 10 {
					return grip
				}
				return 0
			}
			b := w.add(at(30, 30))
			for range sharedtest.Size(10, 200) {
				b.goTo(at(12+36*random.Float64(), 12+36*random.Float64()), 0.5)
				w.mustArrive(t, 40)
			}
			b.goTo(at(2, 2), 0.5)
			w.mustArrive(t, 40)
			b.goTo(at(22, 2), 0.5)
			if !w.until(4.5, b.arrived) || len(b.bumps) > 0 || len(b.stuckAt) > 0 {
				t.Errorf("grip %v, delay %d: at %.2f, with bumps %v and stuck events at %.1f", grip, s.delay, b.pos, b.bumps, b.stuckAt)
			}
		}
	}
}

func TestABodyThatIsNotAgileLearnsAWallByBumping(t *testing.T) {
	eachBody(t, func(t *testing.T, s server) {
		w := newWorld(navtest.Draw(24, 16, 1, func(x, y int) bool { return x == 12 && y >= 4 && y < 12 }), s)
		b := w.addKnowing(field(24, 16).Fork(), at(4.5, 8.5), nav.Options{}).goTo(at(20.5, 8.5), 1)
		w.mustArrive(t, 15)
		for _, cell := range b.bumps {
			if !w.terrain.At(cell).StopsBodies() {
				t.Errorf("a false bump at %v, among %v", cell, b.bumps)
			}
		}
	})
}

func TestBodiesThatAreNotAgilePassEachOther(t *testing.T) {
	eachBody(t, func(t *testing.T, s server) {
		w := newWorld(field(30, 21), s)
		b := w.add(at(2.5, 10.5)).goTo(at(27.5, 10.5), 0.5)
		w.add(at(12.5, 10.5))
		if w.mustArrive(t, 8); b.knocks > 0 {
			t.Errorf("%d knocks into a body that stands", b.knocks)
		}

		w = newWorld(field(30, 21), s)
		b = w.add(at(2.5, 10.5)).goTo(at(27.5, 10.5), 0.5)
		w.add(at(27.5, 10.5)).goTo(at(2.5, 10.5), 0.5).facing = math.Pi
		if w.mustArrive(t, 9); b.knocks > 0 {
			t.Errorf("%d knocks into an oncoming body", b.knocks)
		}

		m, p := drawn(t, "############# #B.........C# ######.###### #############")
		w = newWorld(m, s)
		w.add(p['B']).goTo(p['C'], 0.3)
		w.add(p['C']).goTo(p['B'], 0.3).facing = math.Pi
		w.mustArrive(t, 40)

		crossing(s, 1).mustArrive(t, 12)
	})
}

func TestSteerLeavesRoomToStop(t *testing.T) {
	eachBody(t, func(t *testing.T, s server) {
		w := newWorld(navtest.Noise(seeded(2), 20, 20, 1, 0.05), s)
		start, _ := nav.NewGraph(w.terrain, 0.4).NearestFit(at(10, 10))
		b, wish, walked := w.add(start), grid.Vec{}, 0.0
		b.script = func() grid.Vec {
			if w.tick%40 == 1 {
				wish = grid.Heading(7 * w.random.Float64())
			}
			walked += b.vel.Len() / w.rate
			return b.tracker.Steer(wish)
		}
		if w.run(100); b.knocks > 0 || walked < 100 {
			t.Errorf("%d knocks in %.0f m", b.knocks, walked)
		}
	})
}

func TestASteadyTickOfDrivingDoesNotAllocate(t *testing.T) {
	w := newWorld(navtest.Rooms(seeded(1), 129, 16), server{motion: heavyShip, delay: 3})
	b := w.add(at(4.5, 4.5)).goTo(at(120.5, 120.5), 0)
	w.run(2)
	if allocations := testing.AllocsPerRun(1, func() { w.run(10) }); allocations > 2 || b.step.Status != nav.Moving {
		t.Errorf("%v allocations in 200 ticks, %v", allocations, b.step.Status)
	}
}

// Friction never quite ends a drift, so a body that waited for that would wait for ever.
func TestABodyWithFrictionTurnsBackWithoutWaitingToStop(t *testing.T) {
	for name, s := range map[string]server{
		"ship": {motion: nav.Motion{TurnRate: 4, StrafeLoss: 1, Acceleration: 5, Braking: 40}, friction: 0.16},
		"keys": {friction: 0.1, fullSpeed: true},
	} {
		w, random := newWorld(field(80, 40), s), seeded(1)
		b := w.add(at(40, 20))
		worst := 0.0
		for trip := range 30 {
			b.goTo(at(float64(15+trip%2*50), 5+30*random.Float64()), 0.2)
			start := w.now()
			w.until(10, func() bool { return b.vel.Dot(b.goal.Pos.Sub(b.pos).Unit()) > w.speed/2 })
			worst = max(worst, w.now()-start)
			w.until(4+8*random.Float64(), b.arrived)
		}
		if worst > 1.5 {
			t.Errorf("%s: it took %.1f s to get under way", name, worst)
		}
	}
}
