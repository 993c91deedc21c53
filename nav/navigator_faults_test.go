package nav_test

import (
	"fmt"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/nav"
)

const falseDoor = `
	#######
	#B.D.G#
	#.###.#
	#.....#
	#######`

func TestADoorThatRefusesEntryIsMarkedAndAvoided(t *testing.T) {
	for _, delay := range []int{0, 3, 6} {
		for _, putsBack := range []bool{false, true} {
			t.Run(fmt.Sprintf("delay %d, puts back %v", delay, putsBack), func(t *testing.T) {
				m, p := drawn(t, falseDoor)
				door, w := m.CellAt(p['D']), newWorld(m.Fork(), server{delay: delay})
				b := w.add(p['B']).goTo(p['G'], 0.2)
				if putsBack {
					b.sense = func() {
						if m.CellAt(b.pos) == door {
							b.pos = at(2.2, 1.5)
						}
					}
				} else {
					w.terrain.Set(door, grid.Solid)
				}
				if !w.until(2, func() bool { return b.known.At(door) == grid.Solid }) {
					t.Fatalf("the door is not marked after 2 s; bumps: %v", b.bumps)
				}
				w.mustArrive(t, 4)
				if len(b.bumps) != 1 || len(b.stuckAt) != 1 || b.stuckAt[0].Dist(p['D']) > 1.5 {
					t.Errorf("bumps %v and stuck events %v, want one of each at the door", b.bumps, b.stuckAt)
				}
			})
		}
	}
}

func TestTwoBotsSwapEndsOfACorridor(t *testing.T) {
	for name, corridor := range map[string]string{
		"alcove in the middle": "######### #B.....C# ####.#### #########",
		"long":                 "############# #B.........C# ######.###### #############",
		"alcove near one end":  "############ #B........C# ###.######## ############",
		"upright":              "#### #B## #.## #.## #..# #.## #.## #C## ####",
		"bent":                 "####### #B...## ####..# ####.## ####.## ####C## #######",
		"between rooms":        "....#######.... B.............C ....#######....",
		"one door":             "....#.... B.......C ....#....",
	} {
		for _, s := range []server{{}, {delay: 3}, {delay: 6, sticky: true}, {radius: 0.5, delay: 1}, {eightWay: true, delay: 2}, {seesAhead: true, delay: 2}} {
			t.Run(fmt.Sprintf("%s/%+v", name, s), func(t *testing.T) {
				m, p := drawn(t, corridor)
				worst := 0.0
				for seed := range uint64(sharedtest.Size(6, 100)) {
					w := newWorld(m, s)
					w.addKnowing(m.Fork(), p['B'], nav.Options{Seed: seed}).goTo(p['C'], 0.3)
					w.run(float64(seed/2%5) / w.rate)
					w.addKnowing(m.Fork(), p['C'], nav.Options{Seed: seed + seed%2*1000}).goTo(p['B'], 0.3) // every other seed is shared
					if !w.until(10, w.allArrived) {
						t.Fatalf("seed %d: after 10 s they are at %.2f and %.2f", seed, w.bots[0].pos, w.bots[1].pos)
					}
					worst = max(worst, w.now())
				}
				t.Logf("the slowest swap took %.1f s", worst)
			})
		}
	}
}

func TestAnUnreachableGoalIsCheapAndIsReachedOnceOpened(t *testing.T) {
	ring := func(x, y int) bool { return max(x-404, 404-x, y-404, 404-y) == 4 }
	gate, goal := grid.Cell{X: 400, Y: 404}, at(404.5, 404.5)
	for name, base := range map[string]*grid.Map{
		"walled from the start": navtest.Draw(512, 512, 1, ring),
		"gate shut later":       navtest.Draw(512, 512, 1, func(x, y int) bool { return ring(x, y) && (grid.Cell{X: x, Y: y}) != gate }),
	} {
		t.Run(name, func(t *testing.T) {
			const budget = 200
			for i := range sharedtest.Size(2, 50) {
				w := newWorld(base.Fork(), server{})
				b := w.addKnowing(base.Fork(), at(380.5, 380.5+float64(i)), nav.Options{Seed: uint64(i), Budget: budget}).goTo(goal, 1)
				b.learn(gate, grid.Solid)
				nodes := 0
				play := func(seconds float64, done func() bool) bool {
					return w.until(seconds, func() bool {
						if nodes += b.navigator.Spent(); b.navigator.Spent() > budget {
							t.Fatalf("%d nodes in one tick", b.navigator.Spent())
						}
						return done()
					})
				}
				if !play(1, b.failed) || b.step.Status != nav.Unreachable || b.step.Reason != nav.ReasonNoWay {
					t.Fatalf("after a second: %+v", b.step)
				}
				nodes = 0
				retries, last := 0, b.navigator.RetryAt()
				if play(60, func() bool {
					if b.navigator.RetryAt() != last {
						retries, last = retries+1, b.navigator.RetryAt()
					}
					return !b.failed()
				}) || nodes > 0 || retries < 3 || retries > 7 {
					t.Fatalf("a minute of waiting took %d retries and %d nodes: %+v", retries, nodes, b.step)
				}
				w.terrain.Set(gate, grid.Empty)
				b.learn(gate, grid.Empty)
				w.mustArrive(t, 9)
			}
		})
	}
}

func TestShiftingDangerDoesNotMakeABotDither(t *testing.T) {
	m, p := drawn(t, `
		#######
		#.....#
		#B###G#
		#.....#
		#######`)
	w := newWorld(m, server{speed: 0.1})
	b, threatened := w.add(p['B']), -1
	b.goal = &nav.Goal{Pos: p['G'], Caution: 8, Danger: nav.DangerFunc(func(c grid.Cell) float64 {
		switch {
		case c.Y == threatened && c.X == 3:
			return 2
		case c.Y == 1+2*int(w.tick%2):
			return 0.51
		}
		return 0.5
	})}
	changes, row := -1, 0
	countChanges := func() bool {
		for _, turn := range b.navigator.Path() {
			if c := m.CellAt(turn); c.X > 3 && c.Y != 2 && c.Y != row {
				changes, row = changes+1, c.Y
			}
		}
		return b.arrived()
	}
	if w.until(6, countChanges); changes != 0 {
		t.Fatalf("%d changes of side under shifts of 2%%", changes)
	}
	threatened = row
	if !w.until(90, countChanges) || changes != 1 {
		t.Errorf("%d changes of side for a real threat, want 1; %v", changes, b.step.Status)
	}
}
