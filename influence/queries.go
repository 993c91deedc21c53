package influence

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// MaxThreats is how many threats or targets a question takes into account: the first so many.
const MaxThreats = 8

// choice is the cheapest place so far. Of equals the first, which is the nearest, stays.
type choice struct {
	pos  grid.Vec
	cost float64
}

func noChoice() choice { return choice{cost: math.Inf(1)} }

func (c choice) result() (grid.Vec, bool) { return c.pos, !math.IsInf(c.cost, 1) }

// risk is what every question counts against a place: its danger, now and to
// come, and that of the way there, less the support of friends.
type risk struct{ danger, support float64 }

func (f *Field) riskAt(p place) risk {
	growth := float64(max(f.Trend(p.cell), 0)) / Unit
	support := float64(min(f.Friendly.at(p.cell), Unit)) / Unit
	return risk{float64(f.Danger(p.cell))/Unit + f.options.Anticipation*growth, f.options.Support * support}
}

// atLeast leaves out the way there, which is costly to compute.
func (r risk) atLeast() float64 { return r.danger - r.support }

func (f *Field) withRoute(r risk, p place) float64 {
	return r.danger + f.options.RouteCost*f.exposure(p) - r.support
}

// Safest returns the best place to fall back to: low in danger, reached without
// crossing much, near friends, and far from the threats and out of their fire.
// It may be where the asker stands. It fails if the asker is off the map, or
// the body fits nowhere in reach.
func (f *Field) Safest(q Query, threats ...grid.Vec) (grid.Vec, bool) {
	var room [MaxThreats]grid.Vec
	threats = f.outOfWalls(room[:0], threats, q.From)
	best := noChoice()
	f.walk(q, func(p place) bool {
		risk := f.riskAt(p)
		walking := f.options.StepCost * p.walk
		distance := f.options.Distance * nearest(threats, p.pos)
		if risk.atLeast()+walking-distance >= best.cost {
			return true
		}
		cost := f.withRoute(risk, p) + walking - distance
		if cost < best.cost && !f.sheltered(p.pos, q.Radius, threats) {
			cost += f.options.Shelter
		}
		if cost < best.cost {
			best = choice{p.pos, cost}
		}
		return true
	})
	return best.result()
}

// Cover returns a near place, low in danger, at which no threat has a clear
// shot at the body's middle or either side. It fails if there is none in reach.
func (f *Field) Cover(q Query, threats ...grid.Vec) (grid.Vec, bool) {
	var room [MaxThreats]grid.Vec
	threats = f.outOfWalls(room[:0], threats, q.From)
	best := noChoice()
	f.walk(q, func(p place) bool {
		risk, walking := f.riskAt(p), f.options.CoverCost*p.walk
		if walking+risk.atLeast() < best.cost && f.sheltered(p.pos, q.Radius, threats) {
			if cost := walking + f.withRoute(risk, p); cost < best.cost {
				best = choice{p.pos, cost}
			}
		}
		return walking-f.options.Support < best.cost
	})
	return best.result()
}

// Attack is the enemy's weakest point.
type Attack struct {
	Target int      // which of the targets
	From   grid.Vec // the place to attack it from
}

// Weakest finds the target that the enemy controls least, together with the
// least dangerous place that sees it from within reach metres. For one target of
// a group, that is the flank away from the rest. It fails if no such place can
// be walked to.
func (f *Field) Weakest(q Query, reach float64, targets ...grid.Vec) (Attack, bool) {
	targets = targets[:min(len(targets), MaxThreats)]
	var control [MaxThreats]float64
	for i, target := range targets {
		control[i] = -float64(f.Control(f.terrain.CellAt(target))) / Unit
	}
	best, chosen := noChoice(), 0
	f.walk(q, func(p place) bool {
		var risk risk
		assessed, walking := false, f.options.StepCost*p.walk
		for i, target := range targets {
			if gap := target.Sub(p.pos); gap.Dot(gap) > reach*reach {
				continue
			}
			if !assessed {
				risk = f.riskAt(p)
				assessed = true
			}
			if control[i]+risk.atLeast()+walking >= best.cost || !f.terrain.Sees(p.pos, target) {
				continue
			}
			if cost := control[i] + f.withRoute(risk, p) + walking; cost < best.cost {
				best = choice{p.pos, cost}
				chosen = i
			}
		}
		return true
	})
	from, ok := best.result()
	return Attack{chosen, from}, ok
}

// Massing returns the place where [Field.Trend] is greatest: where the enemy is
// gathering or heading. It fails if hostile influence grows nowhere in reach.
func (f *Field) Massing(q Query) (grid.Vec, bool) {
	if f.Hostile.Empty() {
		return grid.Vec{}, false
	}
	best := noChoice()
	f.walk(q, func(p place) bool {
		if cost := -float64(f.Trend(p.cell)); cost < min(best.cost, 0) {
			best = choice{p.pos, cost}
		}
		return true
	})
	return best.result()
}

// outOfWalls appends the threats to into. One that is in a wall, as a rough
// place may be, is moved out of it towards the asker: else all would seem sheltered.
func (f *Field) outOfWalls(into, threats []grid.Vec, asker grid.Vec) []grid.Vec {
	for _, threat := range threats[:min(len(threats), MaxThreats)] {
		if f.terrain.At(f.terrain.CellAt(threat)) == grid.Solid {
			inWall := threat
			threat = asker
			for cell := range f.terrain.Line(asker, inWall) {
				if f.terrain.At(cell) != grid.Solid {
					threat = f.terrain.Centre(cell)
				}
			}
		}
		into = append(into, threat)
	}
	return into
}

func (f *Field) sheltered(pos grid.Vec, radius float64, threats []grid.Vec) bool {
	for _, threat := range threats {
		if f.terrain.ClearShot(threat, pos) {
			return false
		}
		side := pos.Sub(threat).Unit().Right().Scale(radius)
		if f.terrain.ClearShot(threat, pos.Add(side)) || f.terrain.ClearShot(threat, pos.Sub(side)) {
			return false
		}
	}
	return true
}

// nearest returns the distance from pos to the nearest of points, or 0 if there are none.
func nearest(points []grid.Vec, pos grid.Vec) float64 {
	least := 0.0
	for i, p := range points {
		if gap := p.Sub(pos); i == 0 || gap.Dot(gap) < least {
			least = gap.Dot(gap)
		}
	}
	return math.Sqrt(least)
}
