package nav_test

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/nav"
)

func field(width, height int) *grid.Map {
	return navtest.Draw(width, height, 1, func(int, int) bool { return false })
}

// wander returns a script that takes a new random move now and then.
func wander(w *world) func() grid.Vec {
	var move grid.Vec
	return func() grid.Vec {
		if w.random.IntN(6) == 0 || move == (grid.Vec{}) {
			move = grid.Heading(7 * w.random.Float64()).Scale(0.3 + 0.7*w.random.Float64())
		}
		return move
	}
}

func TestThePredictionIsWhereTheNextCommandTakesEffect(t *testing.T) {
	for _, s := range []server{
		{}, {delay: 1}, {delay: 6}, {delay: 4, sticky: true}, {delay: 5, every: 3, rate: 60}, {delay: 3, skips: 0.3},
		{delay: 4, noAcks: true}, {delay: 2, earlyAcks: true}, {delay: 3, eightWay: true}, {delay: 3, eightWay: true, fullSpeed: true},
	} {
		w := newWorld(field(200, 200), s)
		b := w.add(at(100, 100))
		b.script = wander(w)
		if s.every > 1 || s.skips > 0 || s.eightWay || s.noAcks || s.earlyAcks {
			w.run(3) // these have to be learned
		}
		predicted, checked, observed := map[int64]grid.Vec{}, 0, false
		b.sense = func() { observed = true }
		for range 200 {
			if p, ok := predicted[w.tick+1]; ok && len(b.underWay) > 0 && b.underWay[0].due == w.tick+1 {
				if checked++; p.Dist(b.pos) > 1e-9 {
					t.Fatalf("%+v, tick %d: predicted %v, got %v", s, w.tick, p, b.pos)
				}
			}
			before := b.pos
			observed = false
			if w.advance(); observed {
				predicted[w.tick+int64(s.delay)] = b.tracker.Pos()
			}
			if s.delay == 0 && b.tracker.Pos() == before {
				checked++
			}
		}
		if want := float64(s.delay) / w.rate; checked < 50 || b.tracker.Delay() != want {
			t.Errorf("%+v: %d predictions checked; the delay is %v, want %v", s, checked, b.tracker.Delay(), want)
		}
	}
}

func TestFacingIsPredictedAtTheTurnRateBeforeAnyAck(t *testing.T) {
	tracker := nav.NewTracker(nav.NewGraph(field(9, 9), 0.4), nav.Motion{Speed: 5, TurnRate: 2, TickRate: 20})
	for i, want := range []float64{3, 3.1, 3.2, 3.2, 3.25, 3.25} {
		tracker.Observe(nav.Observation{Tick: 500 + int64(i), Pos: at(4, 4), Facing: 3})
		if got := tracker.Facing(); math.Abs(grid.Turn(got, want)) > 1e-9 {
			t.Errorf("with %d commands under way it faces %v, want %v", i, got, want)
		}
		tracker.Sent(nav.Command{Face: 3.25 - 2*math.Pi, Turns: i != 2})
	}
}

func TestNothingButAHiddenWallIsABump(t *testing.T) {
	for _, s := range []server{
		{}, {delay: 6}, {delay: 6, sticky: true}, {delay: 1, jitter: 3}, {delay: 2, skips: 0.4}, {rate: 60, every: 3, delay: 8},
		{delay: 2, eightWay: true}, {delay: 2, eightWay: true, fullSpeed: true},
	} {
		w := newWorld(navtest.Draw(10, 10, 1, func(x, y int) bool { return x%4 == 3 && y%4 == 3 }), s)
		for i := range 5 {
			w.add(at(0.5+float64(2*i), 5.5)).script = wander(w)
		}
		w.run(float64(sharedtest.Size(30, 300)))
		for _, b := range w.bots {
			if len(b.bumps) > 0 || b.blocked == 0 {
				t.Errorf("%+v: bumps at %v in %d blocked steps", s, b.bumps, b.blocked)
			}
		}
	}
}

func TestASlowedOrFrozenBodyHasMetNoWall(t *testing.T) {
	for name, c := range map[string]struct {
		step     float64
		immobile bool
		bumps    bool
	}{"slowed": {step: 0.06}, "frozen": {immobile: true}, "stopped": {bumps: true}} {
		tracker, bumped := nav.NewTracker(nav.NewGraph(field(30, 9), 0.4), nav.Motion{Speed: 5}), false
		for tick := range int64(40) {
			tracker.Observe(nav.Observation{Tick: tick + 1, Ack: tick, Pos: at(4.5+c.step*float64(tick), 4.5), Immobile: c.immobile})
			_, ok := tracker.Bump()
			bumped = bumped || ok
			tracker.Sent(nav.Command{Move: at(1, 0)})
		}
		if bumped != c.bumps {
			t.Errorf("%s: bump %v", name, bumped)
		}
	}
}

func TestABumpNamesTheWallAlsoWhileSliding(t *testing.T) {
	m := navtest.Draw(20, 40, 1, func(x, _ int) bool { return x == 10 })
	for _, s := range []server{{}, {delay: 6}, {sticky: true, delay: 2}, {radius: 1.2}, {rate: 60, every: 3}} {
		for degrees := -70.0; degrees <= 70; degrees += 10 {
			w := newWorld(m, s)
			b := w.addKnowing(field(20, 40).Fork(), at(8.3, 20.3), nav.Options{})
			b.script = func() grid.Vec { return grid.Heading(degrees * math.Pi / 180) }
			// A dead stop on a slant does not show along which axis the wall is.
			if !w.until(2, func() bool { return len(b.bumps) > 0 }) || b.bumps[0].X != 10 && (!s.sticky || math.Abs(degrees) < 45) {
				t.Errorf("%+v at %v°: bumps %v, want one in column 10", s, degrees, b.bumps)
			}
		}
	}
}

func TestSteerKeepsAWishOutOfWallsAndBodies(t *testing.T) {
	for _, s := range []server{{sticky: true}, {sticky: true, delay: 5}} {
		w := newWorld(navtest.Noise(seeded(2), 12, 12, 1, 0.2), s)
		g := nav.NewGraph(w.terrain, 0.4)
		for i := range 6 {
			p, _ := g.NearestFit(at(1.5+2*float64(i), 6.5))
			w.add(p)
		}
		b, wish, walked := w.bots[2], wander(w), 0.0
		b.script = func() grid.Vec {
			wished := wish()
			move := b.tracker.Steer(wished)
			if move.Dot(wished) < 0 || move.Len() > wished.Len()+1e-9 {
				t.Fatalf("the wish %v became %v", wished, move)
			}
			walked += move.Len() / wished.Len()
			return move
		}
		if w.run(50); b.blocked > 0 || walked < 800 {
			t.Errorf("%+v: of 1,000 steps %d were blocked and %v made", s, b.blocked, walked)
		}
	}
}
