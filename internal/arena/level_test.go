package arena

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/configs"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/protocol"
)

func TestTheMapsThatShipAreCompleteAndSymmetric(t *testing.T) {
	for _, name := range Maps {
		t.Run(name, func(t *testing.T) {
			want(t, "is embedded", slices.Contains(configs.Maps.Names(), name), true)
			m, err := mapfile.Load(name)
			if err != nil {
				t.Fatal(err)
			}
			level, err := NewLevel(m, 1)
			if err != nil {
				t.Fatal(err)
			}
			want(t, "objects, with two flags, four zones and none added", len(level.fixtures)+len(level.spawns[0])+len(level.spawns[1])+2+4, len(m.Objects))
			want(t, "has one region", strings.Contains(m.Summary(), "regions: 1;"), true)

			cells := []byte(strings.Join(m.Terrain.Rows(), ""))
			turned := slices.Clone(cells)
			slices.Reverse(turned)
			want(t, "the terrain is symmetric", string(turned) == string(cells), true)
			for _, letter := range "#~," {
				want(t, "has "+string(letter), slices.Contains(cells, byte(letter)), true)
			}
			checkTwins(t, level)
			checkSpawnsAreSafe(t, level)
		})
	}
}

func checkTwins(t *testing.T, level *Level) {
	corner := at(float64(level.terrain.Width()), float64(level.terrain.Height()))
	opposite := map[string]string{Blue: Red, Red: Blue}
	for _, entity := range level.fixtures {
		if !slices.ContainsFunc(level.fixtures, func(twin protocol.Entity) bool {
			twin.ID, twin.Pos, twin.Team = entity.ID, corner.Sub(twin.Pos), opposite[twin.Team]
			if math.Abs(grid.Turn(twin.Facing.Value+math.Pi, entity.Facing.Value)) < 1e-9 {
				twin.Facing = entity.Facing
			} else if twin.Facing.Present {
				return false
			}
			return reflect.DeepEqual(twin, entity)
		}) {
			t.Errorf("the %s at %v has no twin", entity.Kind, entity.Pos)
		}
	}
	for _, spawn := range level.spawns[0] {
		want(t, fmt.Sprint("the spawn at ", spawn, " has a twin"), slices.Contains(level.spawns[1], corner.Sub(spawn)), true)
	}
}

func checkSpawnsAreSafe(t *testing.T, level *Level) {
	for _, spawn := range level.spawns[0] {
		for _, entity := range level.fixtures {
			hostile := entity.Kind == protocol.KindHazard || entity.HostileTo(Blue)
			if hostile && spawn.Dist(entity.Pos) < max(entity.Range, entity.Radius)+2 {
				t.Errorf("the spawn at %v is by a %s", spawn, entity.Kind)
			}
		}
	}
}

// cave returns a bare map of scattered rocks, with a sealed pocket in one corner.
func cave(t *testing.T, side int, cellSize float64, seed uint64) *mapfile.Map {
	terrain, err := grid.New(side, side, cellSize)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for range int(float64(side*side) * cellSize * cellSize / 10) {
		terrain.Set(grid.Cell{X: random.IntN(side), Y: random.IntN(side)}, grid.Solid)
	}
	for i := range 6 {
		terrain.Set(grid.Cell{X: 5, Y: i}, grid.Solid)
		terrain.Set(grid.Cell{X: i, Y: 5}, grid.Solid)
	}
	return &mapfile.Map{Name: "cave", Terrain: terrain}
}

func TestABareMapGetsItsObjectsFairly(t *testing.T) {
	for _, c := range []struct {
		side int
		cell float64
	}{{30, 1}, {160, 1}, {80, 0.5}, {30, 2}} {
		for seed := range uint64(3) {
			t.Run(fmt.Sprint(c, seed), func(t *testing.T) { checkPlacement(t, cave(t, c.side, c.cell, seed), seed) })
		}
	}
}

func TestOtherPeoplesMapsGetTheirObjectsFairly(t *testing.T) {
	for _, path := range []string{"movingai/dao/den312d.map", "tiled/smallville/tilemap.json", "tiled/grid-engine/cloud_city_large.json"} {
		t.Run(path, func(t *testing.T) {
			m, err := mapfile.Load(sharedtest.Path(t, "data", path))
			if err != nil {
				t.Fatal(err)
			}
			for seed := range uint64(5) {
				checkPlacement(t, m, seed)
			}
		})
	}
}

func checkPlacement(t *testing.T, m *mapfile.Map, seed uint64) {
	level, err := NewLevel(m, seed)
	if err != nil {
		t.Fatal(err)
	}
	again, _ := NewLevel(m, seed)
	other, _ := NewLevel(m, seed+100)
	want(t, "the same seed agrees", reflect.DeepEqual(level.fixtures, again.fixtures), true)
	want(t, "another seed agrees", reflect.DeepEqual(level.fixtures, other.fixtures), false)

	walkable := newWalkable(m.Terrain)
	var distances [2]distanceMap
	for side := range Teams {
		distances[side] = walkable.distancesFrom(walkable.nearest(level.spawns[side][0]), math.Inf(1))
		want(t, "cells that the base reaches", len(distances[side].cells), len(walkable.largestRegion()))
		if len(level.spawns[side]) < 4 {
			t.Errorf("only %d spawns", len(level.spawns[side]))
		}
	}
	if apart := distances[0].metres(distances[1].cells[0]); apart < 20 || apart > baseDistance {
		t.Errorf("the bases are %.1f m apart", apart)
	}
	for _, wanted := range placements {
		nearest := [2]float64{math.Inf(1), math.Inf(1)}
		for _, entity := range level.fixtures {
			for side := range Teams {
				if entity.Kind == wanted.kind && entity.Item == wanted.item && m.Terrain.Fits(entity.Pos, bodyRadius) {
					nearest[side] = min(nearest[side], distances[side].metres(walkable.nearest(entity.Pos)))
				}
			}
		}
		if wanted.kind == protocol.KindPickup && !(math.Abs(nearest[0]-nearest[1]) <= 3) || math.IsInf(nearest[0]+nearest[1], 0) {
			t.Errorf("seed %d: the nearest %s %s is %.1f m from the bases", seed, wanted.item, wanted.kind, nearest)
		}
	}
}

func TestThePlayAreaIsWhereTheCoverIs(t *testing.T) {
	m := cave(t, 140, 1, 1)
	for y := range 140 {
		for x := range 70 {
			m.Terrain.Set(grid.Cell{X: x, Y: y}, grid.Empty)
		}
	}
	for seed := range uint64(3) {
		level, err := NewLevel(m, seed)
		if err != nil {
			t.Fatal(err)
		}
		if middle := (level.spawns[0][0].X + level.spawns[1][0].X) / 2; middle < 70 {
			t.Errorf("seed %d: the teams meet in the open half, at x = %v", seed, middle)
		}
	}
}

func TestWalkingDistancesAgreeWithRelaxation(t *testing.T) {
	walkable := newWalkable(cave(t, 24, 1, 7).Terrain)
	start := walkable.nearest(at(12, 12))
	slow := make([]int32, len(walkable.open))
	slow[start] = 1
	for range 100 {
		for cell, cost := range slow {
			walkable.eachNeighbour(cell, func(next int, step int32) {
				if cost > 0 && (slow[next] == 0 || cost+step < slow[next]) {
					slow[next] = cost + step
				}
			})
		}
	}
	want(t, "agree", slices.Equal(walkable.distancesFrom(start, math.Inf(1)).costs, slow), true)
}

func TestAMapKeepsItsOwnObjects(t *testing.T) {
	rows := open(40, 9)
	rows[4] = ".s.s..............a.................s.s."
	level, err := NewLevel(parse(t, rows...), 1)
	if err != nil {
		t.Fatal(err)
	}
	wantNear(t, "one team's own spawns are together", level.spawns[0][0].Dist(level.spawns[0][1]), 2)
	wantNear(t, "and so are the other's", level.spawns[1][0].Dist(level.spawns[1][1]), 2)
	counts := map[string]int{}
	for _, entity := range level.fixtures {
		counts[entity.Item]++
	}
	want(t, "ammunition", counts[protocol.ItemAmmo], 1)
	want(t, "medkits", counts[protocol.ItemMedkit], 2)
}

func TestOddMapsStillPlay(t *testing.T) {
	for _, rows := range [][]string{{"."}, {"s"}, {"R..."}, {"B.#.R"}, {"B....s"}, {"#.#", "#.#"}} {
		level, err := NewLevel(parse(t, rows...), 1)
		if err != nil {
			t.Fatal(err)
		}
		g := New(level, Options{})
		for range 4 {
			want(t, fmt.Sprint(rows, " has room"), level.terrain.Fits(g.player(g.Join(Entrant{})).Pos, bodyRadius), true)
		}
		g.Step()
	}
}

func TestAnObjectInAWallIsMovedOut(t *testing.T) {
	m := parse(t, "#....")
	m.Objects = []mapfile.Object{{Name: "pickup", Properties: map[string]string{"item": " Medkit"}, Pos: at(0.9, 0.5)}, {Name: "x-lamp", Pos: at(99, 99)}}
	level, err := readLevel(m)
	if err != nil || len(level.fixtures) != 1 || level.fixtures[0].Pos != at(1.5, 0.5) || level.fixtures[0].Item != protocol.ItemMedkit {
		t.Errorf("got %+v, %v", level, err)
	}
}

func TestBadMapsAreRefusedByPlaceAndCause(t *testing.T) {
	for object, cause := range map[string]string{
		"spawn team=green x=1 y=1":   `spawn: its team is "green"; use blue, red or none`,
		"pickup item=cake x=1 y=1":   `its item is "cake"; use one of ammo, health, medkit, power`,
		"resource item=ammo x=1 y=1": "must be a material",
		"turret range=far x=1 y=1":   `its range is "far"`,
		"hazard radius=NaN x=1 y=1":  `its radius is "NaN"`,
		"campfire x=7.5 y=1":         "no open ground within 2 m",
	} {
		m, err := mapfile.Parse("bad.txt", "version: 1\nobjects:\n  - "+object+"\nmap:\n...######\n...######\n")
		if err == nil {
			_, err = NewLevel(m, 1)
		}
		if err == nil || !strings.Contains(err.Error(), "bad.txt:3") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", object, err)
		}
	}
	if _, err := NewLevel(parse(t, "~~~", "~~~"), 1); err == nil || !strings.Contains(err.Error(), "no cell with room") {
		t.Errorf("a map of water: got %v", err)
	}
}
