package nav_test

import (
	"math"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/nav"
)

func TestClearAgreesWithSmallSteps(t *testing.T) {
	clears := 0
	for seed := range sharedtest.Size(40, 400) {
		random := seeded(seed)
		m, radius := navtest.Noise(random, 16, 16, 0.7, 0.04), 0.05+random.Float64()
		g := nav.NewGraph(m, radius)
		for i := range 60 {
			a, b := at(random.Float64(), random.Float64()).Scale(11.2), at(random.Float64(), random.Float64()).Scale(11.2)
			if i%4 == 0 {
				b.Y = a.Y
			}
			fits := func(radius float64) bool {
				for share := 0.0; share < 1; share += 0.01 / a.Dist(b) {
					if !m.Fits(a.Add(b.Sub(a).Scale(share)), radius) {
						return false
					}
				}
				return true
			}
			if !m.Fits(a, radius) {
				continue
			}
			if got := g.Clear(a, b); got && !fits(radius) || !got && fits(radius+0.011) {
				t.Fatalf("seed %d: Clear(%v, %v) = %v at radius %v", seed, a, b, got, radius)
			} else if got {
				clears++
			}
		}
	}
	if clears < 100 {
		t.Errorf("only %d walks were clear", clears)
	}
}

func TestABodyTooNearAWallMayLeaveButNotPressOn(t *testing.T) {
	m, _ := drawn(t, "..... .....")
	g, start := nav.NewGraph(m, 0.4), at(1, 0.2)
	for to, want := range map[grid.Vec]bool{at(4, 0.2): true, at(1, 1): true, at(2, 0.1): false} {
		if got := g.Clear(start, to); got != want {
			t.Errorf("Clear to %v = %v", to, got)
		}
	}
}

func TestNotEvenAPointPassesBetweenCellsThatTouch(t *testing.T) {
	m, p := drawn(t, "A# #B")
	if g := nav.NewGraph(m, 0); g.Clear(p['A'], p['B']) || g.Reachable(p['A'], p['B'], 0) {
		t.Error("it passes")
	}
}

func TestNearestFit(t *testing.T) {
	m, _ := drawn(t, "...## ...## ...##")
	g := nav.NewGraph(m, 0.4)
	for p, want := range map[grid.Vec]grid.Vec{at(1.2, 1.3): at(1.2, 1.3), at(2.9, 1.5): at(2.6, 1.5), at(4.5, 1.5): at(2.6, 1.5)} {
		if got, ok := g.NearestFit(p); !ok || got.Dist(want) > 0.01 {
			t.Errorf("NearestFit(%v) = %v, %v; want %v", p, got, ok, want)
		}
	}
	if got, ok := nav.NewGraph(m, math.Inf(1)).NearestFit(at(1, 1)); ok {
		t.Errorf("a body wider than the map fits at %v", got)
	}
}

// exposure sums danger along a path in small steps.
func exposure(m *grid.Map, danger nav.Danger, points []grid.Vec) (length, sum float64) {
	for i := 1; i < len(points); i++ {
		leg := points[i].Sub(points[i-1])
		steps := math.Ceil(leg.Len() * 100)
		for step := 0.5; step < steps; step++ {
			sum += danger.Danger(m.CellAt(points[i-1].Add(leg.Scale(step/steps)))) * leg.Len() / steps
		}
		length += leg.Len()
	}
	return length, sum
}

func TestSmoothingKeepsClearanceAndAddsNoDanger(t *testing.T) {
	rawTurns, smoothTurns := 0, 0
	for seed := range sharedtest.Size(40, 600) {
		random := seeded(seed)
		radius := []float64{0.4, 0.5, 0.1, 1.3, 0.9, 2.4}[seed%6]
		m := navtest.Noise(random, 50, 40, 1, 0.02/(radius*radius+0.1))
		g, danger := nav.NewGraph(m, radius), navtest.Threats(random, m, 6, 0.3)
		for range 5 {
			from, _ := g.NearestFit(at(50*random.Float64(), 40*random.Float64()))
			raw := g.Find(nav.Query{From: from, To: at(50*random.Float64(), 40*random.Float64()), Caution: 4, Danger: danger}).Points
			smooth := g.Smooth(nil, raw, danger)
			if len(raw) > 0 && (smooth[0] != raw[0] || smooth[len(smooth)-1] != raw[len(raw)-1]) {
				t.Fatalf("seed %d: the ends moved: %v, %v", seed, raw, smooth)
			}
			checkWalkable(t, m, radius, raw)
			checkWalkable(t, m, radius, smooth)
			// A body an even number of cells wide walks on cell corners, each of
			// which has the danger of the cell above and to the left.
			if shift := at(0.5, 0.5); int(math.Ceil(2*radius))%2 == 0 {
				for _, points := range [][]grid.Vec{raw, smooth} {
					for i := range points {
						points[i] = points[i].Sub(shift)
					}
				}
			}
			rawLength, rawDanger := exposure(m, danger, raw)
			length, got := exposure(m, danger, smooth)
			if length > rawLength+1e-9 || got > rawDanger*1.005+0.005 {
				t.Fatalf("seed %d: length %v and danger %v, up from %v and %v", seed, length, got, rawLength, rawDanger)
			}
			rawTurns, smoothTurns = rawTurns+len(raw), smoothTurns+len(smooth)
		}
	}
	if smoothTurns > rawTurns*3/4 {
		t.Errorf("smoothing left %d of %d points", smoothTurns, rawTurns)
	}
}
