package nav_test

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/nav"
)

func TestAMapThatIsNoForkMayChange(t *testing.T) {
	m, p := drawn(t, "S.D.G")
	older, door := nav.NewGraph(m, 0.4), m.CellAt(p['D'])
	for _, c := range []struct {
		fill grid.Terrain
		want nav.Outcome
	}{{grid.Solid, nav.NoPath}, {grid.Empty, nav.Found}} {
		m.Set(door, c.fill)
		older.Update([]grid.Cell{door})
		for name, g := range map[string]*nav.Graph{"updated": older, "new": nav.NewGraph(m, 0.4)} {
			if got := g.Find(nav.Query{From: p['S'], To: p['G']}).Outcome; got != c.want {
				t.Errorf("with the door %v, the %s graph says %v", c.fill, name, got)
			}
		}
	}
}

func TestAStoppedSearchIsOver(t *testing.T) {
	var s nav.Search
	s.Start(nav.NewGraph(yard(), 0.4), nav.Query{From: at(0.5, 1.5), To: at(6.5, 1.5)})
	s.Run(1)
	if s.Stop(); s.Run(100) != nav.NoPath || len(s.Path().Points) > 0 {
		t.Errorf("got %+v", s.Path())
	}
}

func TestAPartialPathBeginsAtTheStartEvenIfADoorHasShut(t *testing.T) {
	base, p := drawn(t, `
		S..#.
		...DG
		...#.`)
	m := base.Fork()
	m.Set(m.CellAt(p['D']), grid.Solid)
	for budget := 0; ; budget++ {
		var s nav.Search
		s.Start(nav.NewGraph(m, 0.4), nav.Query{From: p['S'], To: p['G']})
		if s.Run(budget) == nav.NoPath {
			break
		}
		if path := s.Path(); path.Outcome != nav.Partial || len(path.Points) == 0 || path.Points[0] != p['S'] {
			t.Fatalf("after %d nodes: %+v", budget, path)
		}
	}
}

func TestAServerWhoseTicksStartAgainDelaysNoRetry(t *testing.T) {
	w := newWorld(field(20, 20), server{delay: 2})
	w.tick = 100000
	b := w.add(at(5.5, 5.5)).goTo(at(15.5, 5.5), 1)
	b.onBump, b.sense = func(grid.Cell) {}, func() { b.pos = at(5.5, 5.5) }
	if !w.until(20, b.failed) {
		t.Fatalf("got %+v", b.step)
	}
	w.tick, b.sense, b.underWay, b.held = 0, nil, nil, order{}
	w.mustArrive(t, 6)
}

func TestValuesWithNoNamePrint(t *testing.T) {
	if got := nav.Outcome(9).String() + " " + nav.Status(9).String(); got != "Outcome(9) Status(9)" {
		t.Errorf("got %q", got)
	}
}

// A server may say anything. Whatever it says, the answer is a move that can be sent.
func TestWildNumbersNeverMakeAWildMove(t *testing.T) {
	wild := []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300, -1e300, 1e9, 1e-300, 0, -1}
	for seed := range sharedtest.Size(300, 10000) {
		random := seeded(seed)
		number := func(usual float64) float64 {
			if random.IntN(12) == 0 {
				return wild[random.IntN(len(wild))]
			}
			return usual
		}
		vec := func(usual grid.Vec) grid.Vec { return at(number(usual.X), number(usual.Y)) }
		m := navtest.Rooms(random, 17, 8)
		motion, radius := nav.Motion{Speed: number(5), TurnRate: number(6), TickRate: number(20)}, number(0.4)
		tracker := nav.NewTracker(nav.NewGraph(m, radius), motion)
		navigator, pos := nav.NewNavigator(tracker, nav.Options{}), at(4.5, 4.5)
		for tick := range int64(60) {
			other := nav.Body{Pos: vec(at(5.5, 5)), Vel: vec(at(0, 1)), Radius: number(0.4)}
			o := nav.Observation{Tick: tick, Ack: tick - 2, Pos: vec(pos), Facing: number(0), Bodies: []nav.Body{other}}
			if random.IntN(20) == 0 {
				o.Tick, o.Ack = int64(random.Uint64())>>random.IntN(64), int64(random.Uint64())>>random.IntN(64)
			}
			tracker.Observe(o)
			step := navigator.Go(nav.Goal{Pos: vec(at(12.5, 12.5)), Within: number(1), Pace: number(1), Caution: number(1), Danger: nav.DangerFunc(func(grid.Cell) float64 { return number(0) })})
			for _, move := range []grid.Vec{step.Move, tracker.Steer(vec(at(1, 0)))} {
				if !(move.Len() <= 1+1e-9) {
					t.Fatalf("seed %d: the move %v, with %+v and radius %v after %+v", seed, move, motion, radius, o)
				}
			}
			tracker.Sent(nav.Command{Move: vec(step.Move), Face: number(0), Turns: true})
			pos = pos.Add(step.Move.Scale(0.25))
		}
	}
}
