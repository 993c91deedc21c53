package nav_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/nav"
)

// eachDelay runs a test on a quick server and on a slow one that does not slide.
func eachDelay(t *testing.T, test func(t *testing.T, s server)) {
	t.Helper()
	for _, s := range []server{{}, {delay: 5, sticky: true}} {
		t.Run(fmt.Sprintf("delay %d", s.delay), func(t *testing.T) { test(t, s) })
	}
}

func disc(m *grid.Map, centre grid.Vec, radius float64, present *bool) nav.Danger {
	return nav.DangerFunc(func(c grid.Cell) float64 {
		if *present && m.Centre(c).Dist(centre) < radius {
			return 1
		}
		return 0
	})
}

func TestItStopsWithoutSwinging(t *testing.T) {
	for _, s := range []server{{}, {delay: 6}, {delay: 3, jitter: 2}, {delay: 4, fullSpeed: true, eightWay: true}} {
		for _, within := range []float64{0, 1} {
			w := newWorld(field(20, 20), s)
			b := w.add(at(2.5, 2.5)).goTo(at(15.2, 9.9), within)
			w.mustArrive(t, 6)
			w.run(0.5)
			rest := b.pos
			if w.until(3, func() bool { return b.pos != rest || !b.arrived() }) || rest.Dist(b.goal.Pos) > max(within, 0.2)+0.25*float64(s.jitter) {
				t.Errorf("%+v, within %v: it came to %v and went on to %v", s, within, rest, b.pos)
			}
		}
	}
}

func TestPaceAndTheViewAlongTheRoute(t *testing.T) {
	m, p := drawn(t, "S... ###. G...")
	w := newWorld(m, server{})
	b := w.add(p['S'])
	b.goal = &nav.Goal{Pos: p['G'], Pace: 0.4}
	w.advance()
	if n := b.navigator; b.step.Move != at(0.4, 0) || n.Remaining() != 8 || n.LookAhead(4) != at(3.5, 1.5) || n.LookAhead(99) != p['G'] ||
		!slices.Equal(n.Path(), []grid.Vec{at(3.5, 0.5), at(3.5, 2.5), p['G']}) {
		t.Errorf("move %v, %v m left along %v, looking at %v", b.step.Move, n.Remaining(), n.Path(), n.LookAhead(4))
	}
	if b.navigator.Reset(); len(b.navigator.Path()) > 0 || b.navigator.Remaining() != 0 || b.navigator.LookAhead(4) != p['S'] {
		t.Error("Reset left a route")
	}
}

func TestArrivalDoesNotReachThroughAWallUnlessItMust(t *testing.T) {
	for text, want := range map[string]func(end grid.Vec) bool{
		"B#H ...": func(end grid.Vec) bool { return end.X >= 1.5 },
		"B#H .##": func(end grid.Vec) bool { return end.X < 1 },
		"B~H ...": func(end grid.Vec) bool { return end == at(0.5, 0.5) },
	} {
		m, p := drawn(t, text)
		w := newWorld(m, server{})
		b := w.add(p['B']).goTo(p['H'], 2.1)
		if w.mustArrive(t, 2); !want(b.pos) {
			t.Errorf("%s: arrived at %v", text, b.pos)
		}
	}
}

func TestAwkwardStartsAndGoals(t *testing.T) {
	m, _ := drawn(t, "######## #..#...# #..#.#.# #....#.# ########")
	for name, c := range map[string]struct {
		from, to grid.Vec
		within   float64
		want     nav.Status
	}{
		"start in a wall":           {at(3.2, 1.5), at(6.5, 3.5), 0, nav.Arrived},
		"start too near a wall":     {at(1.1, 1.1), at(6.5, 3.5), 0, nav.Arrived},
		"goal in a corner":          {at(1.5, 1.5), at(6.95, 3.95), 0, nav.Arrived},
		"goal in a wall, in reach":  {at(1.5, 1.5), at(7.5, 3.5), 1, nav.Arrived},
		"goal in a wall":            {at(1.5, 1.5), at(7.5, 3.5), 0.5, nav.Unreachable},
		"goal that is not a number": {at(1.5, 1.5), at(math.NaN(), 1), 1, nav.Unreachable},
		"goal far off the map":      {at(1.5, 1.5), at(1e200, 1), 1, nav.Unreachable},
	} {
		w := newWorld(m, server{delay: 2, sticky: true})
		b := w.add(c.from).goTo(c.to, c.within)
		if w.run(3); b.step.Status != c.want || len(b.stuckAt) > 0 {
			t.Errorf("%s: %+v at %v, stuck at %v", name, b.step, b.pos, b.stuckAt)
		}
	}
}

func TestItTakesADoorThatOpensAndLeavesOneThatShuts(t *testing.T) {
	eachDelay(t, func(t *testing.T, s server) {
		door := grid.Cell{X: 15, Y: 5}
		w := newWorld(navtest.Draw(30, 40, 1, func(x, y int) bool { return x == 15 && y < 37 }).Fork(), s)
		b := w.add(at(10.5, 3.5)).goTo(at(20.5, 3.5), 1)
		set := func(terrain grid.Terrain) {
			w.terrain.Set(door, terrain)
			b.learn(door, terrain)
		}
		w.run(1)
		set(grid.Empty)
		w.mustArrive(t, 4)
		b.goTo(at(10.5, 3.5), 1)
		w.run(0.2)
		set(grid.Solid)
		if w.mustArrive(t, 15); b.blocked > 0 {
			t.Errorf("%d steps ran into a wall", b.blocked)
		}
	})
}

func TestItNoticesDangerComeAndGo(t *testing.T) {
	eachDelay(t, func(t *testing.T, s server) {
		m, fire, burning := field(400, 24), at(20.5, 12.5), false
		w := newWorld(m, s)
		b := w.add(at(3.5, 12.5))
		b.goal = &nav.Goal{Pos: at(390.5, 12.5), Caution: 4, Danger: disc(m, fire, 5, &burning)}
		w.run(1)
		burning = true
		if w.until(6, func() bool { return b.pos.Dist(fire) < 4 }) || b.pos.X < 28 {
			t.Errorf("it is at %v", b.pos)
		}

		m = navtest.Draw(41, 60, 1, func(x, y int) bool { return x == 20 && y > 2 && y < 57 })
		w = newWorld(m, s)
		b = w.add(at(2.5, 1.5))
		b.goal = &nav.Goal{Pos: at(38.5, 1.5), Caution: 20, Danger: disc(m, at(20.5, 1.5), 5, &burning)}
		w.run(0.5)
		if burning = false; b.navigator.Remaining() < 100 {
			t.Errorf("a route of %v m leads through the fire", b.navigator.Remaining())
		}
		w.mustArrive(t, 12)
	})
}

func TestChasingAndPausingAreCheap(t *testing.T) {
	eachDelay(t, func(t *testing.T, s server) {
		w := newWorld(navtest.Rooms(seeded(1), 65, 8), s)
		from, to, _ := randomTrip(seeded(5), w)
		leader, chaser := w.add(from), w.add(to)
		leader.goal = &nav.Goal{Pos: at(4.5, 60.5), Pace: 0.5}
		searches, ticks, start := 0, 0, from.Dist(to)
		w.until(60, func() bool {
			if ticks++; chaser.goal != nil && chaser.navigator.Spent() > 0 {
				searches++
			}
			if chaser.goTo(leader.pos, 2); ticks%10 == 0 {
				chaser.goal = nil
			}
			return leader.arrived()
		})
		if w.run(1); !leader.arrived() || chaser.pos.Dist(leader.pos) > 2.5 || start < 10 || searches > ticks/8 || len(chaser.stuckAt) > 0 {
			t.Errorf("from %v m to %v m with %d searches in %d ticks; stuck at %v",
				start, chaser.pos.Dist(leader.pos), searches, ticks, chaser.stuckAt)
		}
	})
}

func TestALongSearchSpreadsOverTicksAndIdleFreesIt(t *testing.T) {
	w := newWorld(navtest.Rooms(seeded(1), 65, 8), server{})
	b := w.addKnowing(w.terrain.Fork(), at(4.5, 4.5), nav.Options{Budget: 5}).goTo(at(60.5, 60.5), 0)
	if w.run(0.2); b.step.Status != nav.Searching || !b.navigator.HoldsScratch() {
		t.Fatalf("got %+v", b.step)
	}
	if b.navigator.Idle(); b.navigator.HoldsScratch() {
		t.Error("an idle navigator holds search memory")
	}
	if w.mustArrive(t, 30); b.navigator.HoldsScratch() || len(b.stuckAt) > 0 {
		t.Errorf("holds search memory: %v; stuck at %v", b.navigator.HoldsScratch(), b.stuckAt)
	}
}

func TestItLearnsAWallByBumping(t *testing.T) {
	eachDelay(t, func(t *testing.T, s server) {
		w := newWorld(navtest.Draw(24, 16, 1, func(x, y int) bool { return x == 12 && y >= 4 && y < 12 }), s)
		b := w.addKnowing(field(24, 16).Fork(), at(4.5, 8.5), nav.Options{}).goTo(at(20.5, 8.5), 1)
		if w.mustArrive(t, 15); len(b.stuckAt) != 1 {
			t.Errorf("stuck events at %v, want one", b.stuckAt)
		}
	})
}

func TestItGetsRoundASpotThatNobodyMarks(t *testing.T) {
	eachDelay(t, func(t *testing.T, s server) {
		m, p := drawn(t, falseDoor)
		w := newWorld(m.Fork(), s)
		b := w.add(p['B']).goTo(p['G'], 0.2)
		b.onBump = func(grid.Cell) {}
		w.terrain.Set(m.CellAt(p['D']), grid.Solid)
		if w.mustArrive(t, 7); len(b.stuckAt) != 1 {
			t.Errorf("stuck events at %v, want one", b.stuckAt)
		}
	})
}

func TestItGivesUpWhenMovesHaveNoEffect(t *testing.T) {
	eachDelay(t, func(t *testing.T, s server) {
		w := newWorld(field(20, 20), s)
		b := w.add(at(5.5, 5.5)).goTo(at(15.5, 5.5), 1)
		b.onBump, b.sense = func(grid.Cell) {}, func() { b.pos = at(5.5, 5.5) }
		if !w.until(20, b.failed) || b.step.Status != nav.GaveUp || b.step.Reason != nav.ReasonStuck || len(b.stuckAt) != 1 {
			t.Fatalf("got %+v and stuck events at %v", b.step, b.stuckAt)
		}
		b.sense = nil
		w.mustArrive(t, 6)
	})
}

func TestTheSameSeedMakesTheSameMoves(t *testing.T) {
	moves := func() (moves []grid.Vec) {
		w := crossing(server{delay: 2}, 1)
		w.until(10, func() bool { moves = append(moves, w.bots[0].step.Move); return false })
		return moves
	}
	if !slices.Equal(moves(), moves()) {
		t.Error("two runs differ")
	}
}

func TestASteadyTickDoesNotAllocate(t *testing.T) {
	w := newWorld(navtest.Rooms(seeded(1), 129, 16), server{delay: 3})
	w.add(at(30.5, 4.5))
	b := w.add(at(4.5, 4.5)).goTo(at(120.5, 120.5), 0)
	w.run(2)
	if allocations := testing.AllocsPerRun(1, func() { w.run(10) }); allocations > 2 || b.step.Status != nav.Moving {
		t.Errorf("%v allocations in 200 ticks, %v", allocations, b.step.Status)
	}
}

func TestWalkingOffDuringAPauseIsNotBeingStuck(t *testing.T) {
	w := newWorld(field(30, 12), server{delay: 2})
	b, goal := w.add(at(5.5, 5.5)), &nav.Goal{Pos: at(25.5, 5.5), Pace: 0.2}
	b.goal, b.script = goal, func() grid.Vec { return at(-1, 0) }
	w.run(3)
	b.goal = nil
	w.run(0.4)
	b.goal = goal
	if w.mustArrive(t, 20); len(b.stuckAt) > 0 {
		t.Errorf("stuck events at %v", b.stuckAt)
	}
}

func TestBeingOverruledOrRedirectedIsNotBeingStuck(t *testing.T) {
	w := newWorld(field(30, 12), server{delay: 2})
	b := w.add(at(5.5, 5.5)).goTo(at(25.5, 5.5), 0)
	b.overrule = func() grid.Vec { return grid.Heading(float64(w.tick)) }
	w.run(3)
	b.overrule, b.sense = nil, func() { b.goTo(at(1.5+24*float64(w.tick%2), 5.5), 0) }
	if w.run(3); len(b.stuckAt) > 0 {
		t.Errorf("stuck events at %v", b.stuckAt)
	}
}
