package arena

import (
	"cmp"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// Finding fair places for the objectives that a map lacks. Costs are in metres of walking.
const (
	spawnsSurveyed = 16  // of each team
	shortlisted    = 256 // cells in each half, among which twins are matched
	unfairWeight   = 6   // cost of each metre by which one team walks further than the other
	crampedCost    = 4   // for a place without baseClearance
	spawnCost      = 10  // for a place that covers a spawn
	unfitCost      = 100 // for a place under fire, or one that overlaps another objective
)

// site describes the place that an objective wants.
type site struct {
	share  float64 // of the way from a team's spawns to the other's
	detour float64 // added to the distance from both
	radius float64
}

var (
	flagSite       = site{share: 0.12, detour: 2, radius: baseRadius}
	middleZoneSite = site{share: 0.5, radius: zoneRadius}
	sideZoneSite   = site{share: 0.25, detour: 4, radius: zoneRadius}
)

// survey knows how far each team walks to every cell, on average over its spawns.
type survey struct {
	*Level
	walkable  *walkable
	walk      [2][]float64 // by side and cell; infinite where the team cannot go
	length    float64      // of the shortest way between the teams
	connected bool         // false if there is no such way
	chosen    []grid.Vec
}

// candidate is a cell with the walks to it from one team's spawns and from the other's.
type candidate struct {
	pos        grid.Vec
	own, other float64
	cost       float64
}

func newSurvey(l *Level) *survey {
	s := &survey{Level: l, walkable: newWalkable(l.terrain), length: math.Inf(1)}
	for side := range Teams {
		s.walk[side] = s.meanWalk(l.spawns[side])
	}
	for cell := range s.walkable.open {
		s.length = min(s.length, s.walk[0][cell]+s.walk[1][cell])
	}
	s.connected = finite(s.length)
	if !s.connected {
		s.length = baseDistance
	}
	return s
}

// meanWalk averages over a sample of those spawns that lie in the region of the first.
func (s *survey) meanWalk(spawns []grid.Vec) []float64 {
	mean := make([]float64, len(s.walkable.open))
	count := 0.0
	sample := min(len(spawns), spawnsSurveyed)
	for i := range sample {
		start := s.walkable.nearest(spawns[i*len(spawns)/sample])
		if !finite(mean[start]) {
			continue
		}
		distances := s.walkable.distancesFrom(start, math.Inf(1))
		for cell := range mean {
			mean[cell] += distances.metres(cell)
		}
		count++
	}
	for cell := range mean {
		mean[cell] /= count
	}
	return mean
}

// halfway chooses a place that is equally far from both teams.
func (s *survey) halfway(wanted site) {
	cost := func(c candidate) float64 { return c.cost + unfairWeight*math.Abs(c.own-c.other) }
	best := slices.MinFunc(s.shortlist(0, wanted), func(a, b candidate) int { return cmp.Compare(cost(a), cost(b)) })
	s.chosen = append(s.chosen, best.pos)
}

// twins chooses a place in each team's half. Each team walks as far to its own, and as far to the other, as its enemy does.
func (s *survey) twins(wanted site) (best [2]grid.Vec) {
	least := math.Inf(1)
	reds := s.shortlist(1, wanted)
	for _, blue := range s.shortlist(0, wanted) {
		for _, red := range reds {
			cost := blue.cost + red.cost + unfairWeight*(math.Abs(blue.own-red.own)+math.Abs(blue.other-red.other))
			if within(blue.pos, red.pos, 2*wanted.radius) {
				cost += unfitCost
			}
			if cost < least {
				least = cost
				best = [2]grid.Vec{blue.pos, red.pos}
			}
		}
	}
	s.chosen = append(s.chosen, best[:]...)
	return best
}

// shortlist returns the cells in a team's reach that suit a site best, the best first. There is at least one.
func (s *survey) shortlist(side int, wanted site) (best []candidate) {
	for cell, own := range s.walk[side] {
		if !finite(own) {
			continue
		}
		c := candidate{pos: s.walkable.centre(cell), own: own, other: s.walk[1-side][cell]}
		if !s.connected {
			c.other = s.length - own
		}
		c.cost = math.Abs(c.own-wanted.share*s.length-wanted.detour) + math.Abs(c.other-(1-wanted.share)*s.length-wanted.detour)
		if len(best) == shortlisted && c.cost >= best[shortlisted-1].cost {
			continue
		}
		c.cost += s.drawbacks(c.pos, wanted.radius)
		rank, _ := slices.BinarySearchFunc(best, c.cost, func(c candidate, cost float64) int { return cmp.Compare(c.cost, cost) })
		best = slices.Insert(best, rank, c)
		best = best[:min(len(best), shortlisted)]
	}
	return best
}

// drawbacks returns the cost of what surrounds an objective of that radius at pos.
func (s *survey) drawbacks(pos grid.Vec, radius float64) (cost float64) {
	coversSpawn := func(spawn grid.Vec) bool { return within(pos, spawn, radius+bodyRadius) }
	overlaps := func(other grid.Vec) bool { return within(pos, other, 2*radius+spacing) }
	hurts := func(e protocol.Entity) bool {
		dangerous := e.Kind == protocol.KindHazard || e.Kind == protocol.KindTurret
		return dangerous && within(pos, e.Pos, radius+max(e.Radius, e.Range))
	}
	if !s.terrain.Fits(pos, baseClearance) {
		cost += crampedCost
	}
	if slices.ContainsFunc(s.spawns[0], coversSpawn) || slices.ContainsFunc(s.spawns[1], coversSpawn) {
		cost += spawnCost
	}
	if slices.ContainsFunc(s.chosen, overlaps) || slices.ContainsFunc(s.fixtures, hurts) {
		cost += unfitCost
	}
	return cost
}
