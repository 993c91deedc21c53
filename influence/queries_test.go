package influence

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/grid"
)

// slowRisks returns the risk of each cell that a small body can walk to, and the
// metres to it. It works out every exposure, nearest first, and skips nothing.
func slowRisks(f *Field, q Query) (risks, metres map[grid.Cell]float64) {
	m, o := f.terrain, f.options
	metres = slowDistances(m.CellAt(q.From), func(c grid.Cell) bool { return !m.At(c).StopsBodies() })
	for c := range metres {
		metres[c] *= m.CellSize()
	}
	walkable := func(x, y int) bool { _, ok := metres[grid.Cell{X: x, Y: y}]; return ok }
	exposures, risks := map[grid.Cell]float64{}, map[grid.Cell]float64{}
	for _, c := range slices.SortedFunc(maps.Keys(metres), func(a, b grid.Cell) int { return cmp.Compare(metres[a], metres[b]) }) {
		if metres[c] > q.Within+1e-9 {
			break
		}
		danger, least := float64(f.Danger(c))/Unit, math.Inf(1)
		for n := range 9 {
			from, step := grid.Cell{X: c.X + n%3 - 1, Y: c.Y + n/3 - 1}, m.CellSize()
			if n%2 == 0 {
				step *= 1.4
			}
			if walkable(from.X, from.Y) && walkable(from.X, c.Y) && walkable(c.X, from.Y) && math.Abs(metres[from]+step-metres[c]) < 1e-9 {
				least = min(least, exposures[from]+danger*step)
			}
		}
		if metres[c] > 0 {
			exposures[c] = least
		}
		growth, support := float64(max(f.Trend(c), 0))/Unit, float64(min(f.Friendly.At(c), Unit))/Unit
		risks[c] = danger + o.Anticipation*growth + o.RouteCost*exposures[c] - o.Support*support
	}
	return risks, metres
}

func TestAnswersAreTheBestOfASlowReference(t *testing.T) {
	never, answered := math.Inf(1), map[string]int{}
	for seed := range uint64(120) {
		r := rand.New(rand.NewPCG(seed, 6))
		m := randomMap(r, 20, 20)
		openPlace := func() grid.Vec {
			c := randomCell(r, m)
			m.Set(c, grid.Empty)
			return m.Centre(c)
		}
		q := Query{From: openPlace(), Radius: 0.2, Within: float64(2+r.IntN(12)) * m.CellSize()}
		enemies, reach := []grid.Vec{openPlace(), openPlace()}, 8.1*m.CellSize()
		o := DefaultOptions()
		o.Budget, o.RouteCost = math.MaxInt, r.Float64()
		f := NewField(m, o)
		for i, layer := range []*Layer{f.Hostile, f.Hostile, f.Hazard, f.Friendly} {
			layer.Set(int64(i), m.Centre(randomCell(r, m)), randomProfile(r, m.CellSize()))
		}
		f.Update(0, nil)
		risks, metres := slowRisks(f, q)

		expectBest := func(question string, answer grid.Vec, found bool, cost func(grid.Cell, grid.Vec) float64) {
			best, got := never, never
			for c, risk := range risks {
				total := risk + cost(c, m.Centre(c))
				if best = min(best, total); found && m.Centre(c) == answer {
					got = total
					answered[question]++
				}
			}
			if got > best+1e-4 || found == (best == never) {
				t.Fatalf("seed %d: %s gives %v (%v) at a cost of %v; the best costs %v", seed, question, answer, found, got, best)
			}
		}
		unless := func(ok bool, penalty float64) float64 { return map[bool]float64{false: penalty}[ok] }
		answer, found := f.Safest(q, enemies...)
		expectBest("Safest", answer, found, func(c grid.Cell, p grid.Vec) float64 {
			return o.StepCost*metres[c] - o.Distance*nearest(enemies, p) + unless(f.sheltered(p, q.Radius, enemies), o.Shelter)
		})
		answer, found = f.Cover(q, enemies...)
		expectBest("Cover", answer, found, func(c grid.Cell, p grid.Vec) float64 {
			return o.CoverCost*metres[c] + unless(f.sheltered(p, q.Radius, enemies), never)
		})
		attack, found := f.Weakest(q, reach, enemies...)
		expectBest("Weakest", attack.From, found, func(c grid.Cell, p grid.Vec) float64 {
			least := never
			for _, e := range enemies {
				least = min(least, unless(p.Dist(e) <= reach && m.Sees(p, e), never)-float64(f.Control(m.CellAt(e)))/Unit)
			}
			return o.StepCost*metres[c] + least
		})
	}
	if min(answered["Safest"], answered["Cover"], answered["Weakest"]) < 40 {
		t.Errorf("too few questions had an answer: %v", answered)
	}
}
