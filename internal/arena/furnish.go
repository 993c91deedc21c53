package arena

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// Placing things on a map that has none. Distances are metres of walking.
const (
	baseDistance  = 44 // between the bases, at most, so that teams meet on a map of any size
	fieldSamples  = 8  // places tried as the middle of the field
	enoughCover   = 0.3
	baseClearance = 1.2
	spawnsWanted  = 8
	spawnSpread   = 8
	spacing       = 1.9 // in a straight line, between two placed things
	placingLuck   = 2
	twinTolerance = 1
)

// furnishing asks for one thing in each team's half, or, at a share of a half,
// for one that is as far from both.
type furnishing struct {
	kind   protocol.Kind
	item   string
	share  float64 // of the way from a team's base to the other
	detour float64 // added to the distance from both
	owned  bool
}

var furnishings = []furnishing{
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

type furnisher struct {
	*Level
	ground   *ground
	random   *rand.Rand
	fromBase [2]walk
	length   float64 // from base to base
}

// furnish adds spawns, and each kind of thing of which the map has none.
func (l *Level) furnish(seed uint64) error {
	f := furnisher{Level: l, ground: newGround(l.terrain), random: rand.New(rand.NewPCG(seed, 1))}
	if !slices.Contains(f.ground.open, true) {
		return fmt.Errorf("the map has no cell with room for a body %g m wide", 2*bodyRadius)
	}
	f.findBases()
	for side := range Teams {
		f.addSpawns(side)
	}
	own := l.things
	for _, wanted := range furnishings {
		has := func(e protocol.Entity) bool {
			return e.Kind == wanted.kind && (e.Kind != protocol.KindPickup || e.Item == wanted.item)
		}
		if !slices.ContainsFunc(own, has) {
			f.place(wanted)
		}
	}
	return nil
}

// findBases gives each team that has no spawn its first, and measures from both.
func (f *furnisher) findBases() {
	var field *walk
	if len(f.spawns[0])+len(f.spawns[1]) == 0 {
		field = f.chooseField()
		f.spawns[0] = []grid.Vec{f.furthest(*field, field)}
	}
	for side := range Teams {
		if len(f.spawns[side]) == 0 {
			fromOther := f.ground.walkFrom(f.ground.nearest(f.spawns[1-side][0]), baseDistance)
			f.spawns[side] = []grid.Vec{f.furthest(fromOther, field)}
		}
	}
	bases := [2]int{f.ground.nearest(f.spawns[0][0]), f.ground.nearest(f.spawns[1][0])}
	for side, base := range bases {
		f.fromBase[side] = f.ground.walkFrom(base, math.Inf(1))
	}
	f.length = f.fromBase[0].metres(bases[1])
}

// chooseField returns the best of a few parts of the largest region: one with room, and cover.
func (f *furnisher) chooseField() *walk {
	region := f.ground.largestRegion()
	var best walk
	bestRating := -1.0
	for range fieldSamples {
		field := f.ground.walkFrom(region[f.random.IntN(len(region))], baseDistance/2)
		covered := 0.0
		for _, cell := range field.cells {
			if !f.terrain.Fits(f.ground.centre(cell), baseClearance) {
				covered++
			}
		}
		// Cover counts up to a share of the field; past that, only more room does.
		if rating := min(covered, enoughCover*float64(len(field.cells))) + float64(len(field.cells))/100; rating > bestRating {
			best, bestRating = field, rating
		}
	}
	return &best
}

// furthest returns the end of a walk, inside the field if there is one. It
// gives up as much as a quarter of the way for a place with room round it.
func (f *furnisher) furthest(w walk, field *walk) grid.Vec {
	end := -1
	for _, cell := range slices.Backward(w.cells) {
		if field != nil && field.costs[cell] == 0 {
			continue
		}
		if end < 0 {
			end = cell
		}
		if w.metres(cell) < 0.75*w.metres(end) {
			break
		}
		if f.terrain.Fits(f.ground.centre(cell), baseClearance) {
			return f.ground.centre(cell)
		}
	}
	return f.ground.centre(end)
}

func (f *furnisher) addSpawns(side int) {
	for _, cell := range f.fromBase[side].cells {
		own, other := f.fromBase[side].metres(cell), f.fromBase[1-side].metres(cell)
		if len(f.spawns[side]) >= spawnsWanted || own > spawnSpread {
			return
		}
		if pos := f.ground.centre(cell); own < other && f.vacant(pos) {
			f.spawns[side] = append(f.spawns[side], pos)
		}
	}
}

func (f *furnisher) vacant(pos grid.Vec) bool {
	near := func(spawn grid.Vec) bool { return within(pos, spawn, spacing) }
	return !slices.ContainsFunc(f.spawns[0], near) && !slices.ContainsFunc(f.spawns[1], near) &&
		!slices.ContainsFunc(f.things, func(e protocol.Entity) bool { return within(pos, e.Pos, spacing+e.Radius) })
}

// place puts a thing in one half, and its twin at the same distances from the
// other base. Where one half has no such place, it tries nearer the main route.
func (f *furnisher) place(wanted furnishing) {
	length := f.length
	apart := math.IsInf(length, 1) // the map's own spawns are in different regions
	if apart {
		length = baseDistance
	}
	for detour := wanted.detour; ; detour-- {
		side := f.random.IntN(len(Teams))
		cell := f.bestCell(side, wanted.share*length+detour, (1-wanted.share)*length+detour, placingLuck)
		f.put(wanted, side, cell)
		if wanted.share == 0.5 && !apart {
			return
		}
		own := f.fromBase[side].metres(cell)
		twin := f.bestCell(1-side, own, f.fromBase[1-side].metres(cell), 0)
		if detour <= 0 || math.Abs(f.fromBase[1-side].metres(twin)-own) <= twinTolerance {
			f.put(wanted, 1-side, twin)
			return
		}
		f.things = f.things[:len(f.things)-1]
	}
}

func (f *furnisher) put(wanted furnishing, side, cell int) {
	thing := newThing(wanted.kind, wanted.item)
	thing.Pos = f.ground.centre(cell)
	if wanted.owned {
		thing.Team = Teams[side]
	}
	f.things = append(f.things, thing)
}

// bestCell returns the cell whose distances from a team's base and from the
// other come nearest to those asked for, and above all their difference.
func (f *furnisher) bestCell(side int, own, other, luck float64) (best int) {
	const crowded = 1000
	least := math.Inf(1)
	for _, cell := range f.fromBase[side].cells {
		ownError, otherError := f.fromBase[side].metres(cell)-own, f.fromBase[1-side].metres(cell)-other
		if ownError > least {
			break
		}
		if !finite(otherError) {
			otherError = ownError
		}
		miss := math.Abs(ownError) + 3*math.Abs(ownError-otherError) + f.random.Float64()*luck
		if miss < least && !f.vacant(f.ground.centre(cell)) {
			miss += crowded
		}
		if miss < least {
			best, least = cell, miss
		}
	}
	return best
}
