package arena

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// Placing the spawns and fixtures that a map lacks. Distances are metres of walking.
const (
	baseDistance    = 44  // between the bases, at most, so that teams meet on a map of any size
	playAreaSamples = 8   // cells tried as the centre of the play area
	enoughCover     = 0.3 // the share of a play area's cells, near a wall, above which more is no better
	baseClearance   = 1.2 // free space wanted round a base
	spawnsWanted    = 8
	spawnSpread     = 8   // from a base to its furthest spawn
	spacing         = 1.9 // in a straight line, between two placed objects
	placementJitter = 2
	twinTolerance   = 1 // by which a fixture and its twin may differ in distance from their bases
)

// placement asks for one fixture in each team's half. With a share of 0.5 it
// asks for a single one, equally far from both bases.
type placement struct {
	kind   protocol.Kind
	item   string
	share  float64 // of the way from a team's base to the other
	detour float64 // added to the distance from both
	owned  bool
}

var placements = []placement{
	{kind: protocol.KindPickup, item: protocol.ItemPower, share: 0.5},
	{kind: protocol.KindPickup, item: protocol.ItemAmmo, share: 0.2, detour: 2},
	{kind: protocol.KindPickup, item: protocol.ItemAmmo, share: 0.4, detour: 3},
	{kind: protocol.KindPickup, item: protocol.ItemHealth, share: 0.3, detour: 4},
	{kind: protocol.KindPickup, item: protocol.ItemHealth, share: 0.5, detour: 6},
	{kind: protocol.KindPickup, item: protocol.ItemMedkit, share: 0.15, detour: 3},
	{kind: protocol.KindCampfire, share: 0.1, detour: 3},
	{kind: protocol.KindDepot, share: 0.05, detour: 2, owned: true},
	{kind: protocol.KindSite, share: 0.2, detour: 1, owned: true},
	{kind: protocol.KindResource, item: "wood", share: 0.15, detour: 6},
	{kind: protocol.KindResource, item: "wood", share: 0.3, detour: 7},
	{kind: protocol.KindWaypoint, share: 0.25, detour: 1},
	{kind: protocol.KindWaypoint, share: 0.4, detour: 5},
	{kind: protocol.KindWaypoint, share: 0.5, detour: 1},
}

type placer struct {
	*Level
	walkable *walkable
	random   *rand.Rand
	fromBase [2]distanceMap
	length   float64 // from base to base
}

// placeMissing adds spawns, and each kind of fixture that the map lacks.
func (l *Level) placeMissing(seed uint64) error {
	p := placer{Level: l, walkable: newWalkable(l.terrain), random: rand.New(rand.NewPCG(seed, 1))}
	if !slices.Contains(p.walkable.open, true) {
		return fmt.Errorf("the map has no cell with room for a body %g m wide", 2*bodyRadius)
	}
	p.findBases()
	for side := range Teams {
		p.addSpawns(side)
	}
	fromMap := l.fixtures
	for _, wanted := range placements {
		has := func(e protocol.Entity) bool {
			return e.Kind == wanted.kind && (e.Kind != protocol.KindPickup || e.Item == wanted.item)
		}
		if !slices.ContainsFunc(fromMap, has) {
			p.place(wanted)
		}
	}
	// The ice comes last and is kept apart, so that it changes nothing for a game without it.
	count := len(l.fixtures)
	p.place(placement{kind: kindIce, share: 0.5, detour: 1})
	l.ice = slices.Clone(l.fixtures[count:])
	l.fixtures = l.fixtures[:count]
	return nil
}

// findBases gives a first spawn to each team that has none, and measures the distances from both bases.
func (p *placer) findBases() {
	var area *distanceMap
	if len(p.spawns[0])+len(p.spawns[1]) == 0 {
		area = p.choosePlayArea()
		p.spawns[0] = []grid.Vec{p.furthest(*area, area)}
	}
	for side := range Teams {
		if len(p.spawns[side]) == 0 {
			fromOther := p.walkable.distancesFrom(p.walkable.nearest(p.spawns[1-side][0]), baseDistance)
			p.spawns[side] = []grid.Vec{p.furthest(fromOther, area)}
		}
	}
	bases := [2]int{p.walkable.nearest(p.spawns[0][0]), p.walkable.nearest(p.spawns[1][0])}
	for side, base := range bases {
		p.fromBase[side] = p.walkable.distancesFrom(base, math.Inf(1))
	}
	p.length = p.fromBase[0].metres(bases[1])
}

// choosePlayArea samples a few parts of the largest region, and returns the one with the most cover and room.
func (p *placer) choosePlayArea() *distanceMap {
	region := p.walkable.largestRegion()
	var best distanceMap
	bestScore := -1.0
	for range playAreaSamples {
		area := p.walkable.distancesFrom(region[p.random.IntN(len(region))], baseDistance/2)
		covered := 0.0
		for _, cell := range area.cells {
			if !p.terrain.Fits(p.walkable.centre(cell), baseClearance) {
				covered++
			}
		}
		size := float64(len(area.cells))
		score := min(covered, enoughCover*size) + size/100
		if score > bestScore {
			best, bestScore = area, score
		}
	}
	return &best
}

// furthest returns the most distant place, inside the play area if there is one.
// It accepts a place up to a quarter nearer if that has baseClearance.
func (p *placer) furthest(distances distanceMap, area *distanceMap) grid.Vec {
	end := -1
	for _, cell := range slices.Backward(distances.cells) {
		if area != nil && area.costs[cell] == 0 {
			continue
		}
		if end < 0 {
			end = cell
		}
		if distances.metres(cell) < 0.75*distances.metres(end) {
			break
		}
		if p.terrain.Fits(p.walkable.centre(cell), baseClearance) {
			return p.walkable.centre(cell)
		}
	}
	return p.walkable.centre(end)
}

func (p *placer) addSpawns(side int) {
	for _, cell := range p.fromBase[side].cells {
		own := p.fromBase[side].metres(cell)
		other := p.fromBase[1-side].metres(cell)
		if len(p.spawns[side]) >= spawnsWanted || own > spawnSpread {
			return
		}
		if pos := p.walkable.centre(cell); own < other && p.vacant(pos) {
			p.spawns[side] = append(p.spawns[side], pos)
		}
	}
}

func (p *placer) vacant(pos grid.Vec) bool {
	near := func(spawn grid.Vec) bool { return within(pos, spawn, spacing) }
	return !slices.ContainsFunc(p.spawns[0], near) && !slices.ContainsFunc(p.spawns[1], near) &&
		!slices.ContainsFunc(p.fixtures, func(e protocol.Entity) bool { return within(pos, e.Pos, spacing+e.Radius) })
}

// place puts a fixture in one half, and its twin at the same distances from the
// other base. Where one half has no such place, it tries nearer the main route.
func (p *placer) place(wanted placement) {
	length := p.length
	disconnected := math.IsInf(length, 1) // the map's own spawns are in different regions
	if disconnected {
		length = baseDistance
	}
	for detour := wanted.detour; ; detour-- {
		side := p.random.IntN(len(Teams))
		cell := p.bestCell(side, wanted.share*length+detour, (1-wanted.share)*length+detour, placementJitter)
		p.put(wanted, side, cell)
		if wanted.share == 0.5 && !disconnected {
			return
		}
		own := p.fromBase[side].metres(cell)
		twin := p.bestCell(1-side, own, p.fromBase[1-side].metres(cell), 0)
		if detour <= 0 || math.Abs(p.fromBase[1-side].metres(twin)-own) <= twinTolerance {
			p.put(wanted, 1-side, twin)
			return
		}
		p.fixtures = p.fixtures[:len(p.fixtures)-1]
	}
}

func (p *placer) put(wanted placement, side, cell int) {
	entity := newEntity(wanted.kind, wanted.item)
	if wanted.kind == kindIce {
		entity = protocol.Entity{Kind: kindIce, Radius: iceRadius}
	}
	entity.Pos = p.walkable.centre(cell)
	if wanted.owned {
		entity.Team = Teams[side]
	}
	p.fixtures = append(p.fixtures, entity)
}

// bestCell returns the cell whose distances from a team's base and from the
// other come nearest to those asked for, above all in their difference.
func (p *placer) bestCell(side int, own, other, jitter float64) (best int) {
	const crowdedPenalty = 1000
	least := math.Inf(1)
	for _, cell := range p.fromBase[side].cells {
		ownError := p.fromBase[side].metres(cell) - own
		otherError := p.fromBase[1-side].metres(cell) - other
		if ownError > least {
			break
		}
		if !finite(otherError) {
			otherError = ownError
		}
		cost := math.Abs(ownError) + 3*math.Abs(ownError-otherError) + p.random.Float64()*jitter
		if cost < least && !p.vacant(p.walkable.centre(cell)) {
			cost += crowdedPenalty
		}
		if cost < least {
			best, least = cell, cost
		}
	}
	return best
}
