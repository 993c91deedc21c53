package nav_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/nav"
)

var (
	doorCell           = grid.Cell{X: 20, Y: 7}
	westRoom, eastRoom = at(4.5, 7.5), at(35.5, 7.5) // 6.2 s apart
)

// twoRooms has a passage at doorCell, as long as some cells to either side, and
// a second one in another row, if that is on the map.
func twoRooms(s server, length, otherRow int) *world {
	return newWorld(navtest.Draw(40, 70, 1, func(x, y int) bool {
		return max(x-doorCell.X, doorCell.X-x) <= length && y != doorCell.Y && y != otherRow
	}).Fork(), s)
}

// mustNeverFail plays until b arrives, which must be within some seconds.
func mustNeverFail(t *testing.T, w *world, b *bot, seconds float64) {
	t.Helper()
	if !w.until(seconds, func() bool { return b.arrived() || b.failed() }) || b.failed() {
		t.Fatalf("after %.1f s it is at %.2f: %v %q", w.now(), b.pos, b.step.Status, b.step.Reason)
	}
}

func TestItWaitsForADoorOnlyWhileThatIsLikelyToBeQuicker(t *testing.T) {
	const never = 1000
	for name, c := range map[string]struct {
		otherRow        int
		from, to, limit float64 // seconds: the door is shut between the first two
	}{
		"the only door":                   {-1, 1, 5, 8.6},
		"shut before the trip begins":     {-1, 0, 5, 8.6},
		"shut for 9 s":                    {-1, 1, 10, 13.6},
		"a long way round":                {65, 2.5, 4.5, 8.1},
		"a short way round":               {10, 2.5, never, 7.5},
		"shut for good, a long way round": {65, 2.5, never, 38},
	} {
		t.Run(name, func(t *testing.T) {
			eachDelay(t, func(t *testing.T, s server) {
				w := twoRooms(s, 0, c.otherRow)
				b := w.add(westRoom).goTo(eastRoom, 0.5)
				b.sense = func() {
					fill := grid.Empty
					if w.now() >= c.from && w.now() < c.to {
						fill = grid.Solid
					}
					w.setDoor(doorCell, fill)
				}
				if mustNeverFail(t, w, b, c.limit+2*float64(s.delay)/w.rate); len(b.stuckAt) > 0 || b.blocked > 0 {
					t.Errorf("stuck events at %v, and %d blocked steps", b.stuckAt, b.blocked)
				}
			})
		})
	}
}

func TestADoorThatStaysShutEndsTheTrip(t *testing.T) {
	eachBody(t, func(t *testing.T, s server) {
		w := twoRooms(s, 0, -1)
		b := w.add(westRoom).goTo(eastRoom, 0.5)
		w.setDoor(doorCell, grid.Solid)
		if w.until(9.5, b.failed) || b.step.Reason != nav.ReasonShut || b.pos.X < 19 || b.knocks > 0 {
			t.Fatalf("it should wait at the door, but is at %.2f after %d knocks: %+v", b.pos, b.knocks, b.step)
		}
		if !w.until(1, b.failed) || b.step.Status != nav.Unreachable {
			t.Fatalf("got %+v", b.step)
		}
		w.setDoor(doorCell, grid.Empty)
		w.mustArrive(t, 5.5)
	})
}

func TestADoorElsewhereDelaysNoRefusal(t *testing.T) {
	w := twoRooms(server{}, 0, -1)
	b := w.add(westRoom).goTo(at(20.5, 30.5), 0)
	w.setDoor(doorCell, grid.Solid)
	if !w.until(0.1, b.failed) {
		t.Errorf("got %+v for a goal in a wall", b.step)
	}
}

func TestAStunInAPassageOnlyDelaysATrip(t *testing.T) {
	for _, seconds := range []float64{0.15, 0.5, 3} {
		for _, told := range []bool{false, true} {
			for _, s := range []server{{}, {delay: 4, sticky: true}, {motion: sliding, delay: 2}, {motion: ship, delay: 2}} {
				for _, otherRow := range []int{-1, 65} {
					t.Run(fmt.Sprintf("%v s, told %v, other row %d, %+v", seconds, told, otherRow, s.motion), func(t *testing.T) {
						w := twoRooms(s, 8, otherRow)
						b := w.add(westRoom).goTo(eastRoom, 0.5)
						w.until(5, func() bool { return b.pos.X > 18 })
						b.frozen, b.stunned = true, told
						if w.until(seconds, b.failed) {
							t.Fatalf("got %+v", b.step)
						}
						b.frozen, b.stunned = false, false
						if mustNeverFail(t, w, b, 5.5); told && len(b.bumps) > 0 {
							t.Errorf("bumps at %v", b.bumps)
						}
					})
				}
			}
		}
	}
}

func TestAHiddenDoorIsTriedAgainUntilItOpensOrProvesAWall(t *testing.T) {
	eachDelay(t, func(t *testing.T, s server) {
		for _, opens := range []bool{true, false} {
			w := twoRooms(s, 2, -1)
			b := w.add(westRoom).goTo(eastRoom, 0.5)
			w.terrain.Set(doorCell, grid.Solid)
			if w.until(8, b.failed) {
				t.Fatalf("got %+v after %.1f s", b.step, w.now())
			}
			if opens {
				w.terrain.Set(doorCell, grid.Empty)
				mustNeverFail(t, w, b, 4)
			} else if !w.until(7, b.failed) || b.step.Status != nav.Unreachable {
				t.Errorf("got %+v after %.1f s", b.step, w.now())
			}
		}
	})
}

func TestABodyInTheOnlyDoorwayIsWaitedFor(t *testing.T) {
	eachDelay(t, func(t *testing.T, s server) {
		for _, seconds := range []float64{2, 5, 9.5} {
			w := twoRooms(s, 0, -1)
			b, other := w.add(at(17.5, 7.5)).goTo(eastRoom, 0.5), w.add(w.terrain.Centre(doorCell))
			if w.until(seconds, b.failed) {
				t.Fatalf("got %+v after %.1f s", b.step, w.now())
			}
			other.pos = at(30, 30)
			mustNeverFail(t, w, b, 6)
		}
	})
}

func TestItLearnsWhatKeepsUndoingItsProgress(t *testing.T) {
	pad := func(p grid.Vec) bool { return p.Dist(at(20.5, 7.5)) < 2 }
	strip := func(p grid.Vec) bool { return math.Abs(p.X-20.5) < 1 && p.Y < 14 }
	for name, c := range map[string]struct {
		trap   func(grid.Vec) bool
		metres float64 // that it takes the body back in a tick
		ticks  int
		most   int // times that the body may be caught
	}{
		"a pad that teleports":   {pad, 14, 1, 2},
		"a strip that teleports": {strip, 14, 1, 5},
		"a pad that knocks back": {pad, 3, 1, 3},
		"a pad that pushes":      {pad, 0.6, 10, 3},
		"a strip that pushes":    {strip, 0.6, 10, 5},
	} {
		for _, s := range []server{{}, {delay: 4}, {delay: 2, motion: sliding}} {
			t.Run(fmt.Sprintf("%s, %+v", name, s.delay), func(t *testing.T) {
				w := newWorld(field(40, 20), s)
				b, caught, left := w.add(westRoom).goTo(eastRoom, 0.5), 0, 0
				b.sense = func() {
					if left == 0 && c.trap(b.pos) {
						caught, left = caught+1, c.ticks
					}
					if left > 0 {
						b.pos.X, left = b.pos.X-c.metres, left-1
					}
				}
				before := 0
				for range 4 {
					before, b.pos, b.vel = caught, westRoom, grid.Vec{}
					b.navigator.Reset()
					mustNeverFail(t, w, b, 25)
				}
				if caught > c.most || caught > before {
					t.Errorf("it was caught %d times in four trips, %d of them in the last", caught, caught-before)
				}
			})
		}
	}
}

func TestItGivesUpOnTheOnlyWayIfThatAlwaysSendsItBack(t *testing.T) {
	w := twoRooms(server{delay: 2}, 2, -1)
	b := w.add(westRoom).goTo(eastRoom, 0.5)
	b.sense = func() {
		if b.pos.X > 20 {
			b.pos = westRoom
		}
	}
	if !w.until(30, b.failed) || b.step.Reason != nav.ReasonSetBack {
		t.Errorf("got %+v", b.step)
	}
}
