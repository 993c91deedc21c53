package arena

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/grid/mapfile"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/protocol"
)

// checkFairness compares the teams' walks to the objectives, measured from each objective to every spawn.
func checkFairness(t *testing.T, m *mapfile.Map, seed uint64, tolerance float64) {
	t.Helper()
	level, err := NewLevel(m, seed)
	if err != nil {
		t.Fatal(err)
	}
	walkable := newWalkable(m.Terrain)
	for _, mode := range []Mode{CaptureTheFlag, Zones} {
		objectives, err := level.objectivesOf(mode)
		if err != nil {
			t.Fatal(err)
		}
		objectives = slices.DeleteFunc(slices.Clone(objectives), func(e protocol.Entity) bool { return e.Kind == protocol.KindFlag })
		var walks [2][]float64
		for i, o := range objectives {
			distances := walkable.distancesFrom(walkable.nearest(o.Pos), math.Inf(1))
			for side, spawns := range level.spawns {
				walk := 0.0
				for _, spawn := range spawns {
					walk += distances.metres(walkable.nearest(spawn)) / float64(len(spawns))
				}
				walks[side] = append(walks[side], walk)
			}
			want(t, "a body fits", m.Terrain.Fits(o.Pos, bodyRadius), true)
			for _, other := range objectives[:i] {
				want(t, "overlap", within(o.Pos, other.Pos, o.Radius+other.Radius), false)
			}
			for _, f := range level.fixtures {
				if (f.Kind == protocol.KindTurret || f.Kind == protocol.KindHazard) && within(o.Pos, f.Pos, max(f.Range, f.Radius)+1) {
					t.Errorf("the %s at %v is in reach of the %s at %v", o.Kind, o.Pos, f.Kind, f.Pos)
				}
			}
		}
		if mode == CaptureTheFlag && !(walks[0][0] < walks[0][1]/2) {
			t.Errorf("seed %d: blue walks %.1f m to the two flags", seed, walks[0])
		}
		slices.Sort(walks[0])
		slices.Sort(walks[1])
		if !slices.EqualFunc(walks[0], walks[1], func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
			t.Errorf("seed %d, %s: the teams walk %.1f m", seed, mode, walks)
		}
	}
}

func TestTheMapsThatShipHaveFairObjectives(t *testing.T) {
	for _, name := range Maps {
		t.Run(name, func(t *testing.T) {
			m, err := mapfile.Load(name)
			if err != nil {
				t.Fatal(err)
			}
			checkFairness(t, m, 1, 1e-9)
			m.Objects = slices.DeleteFunc(m.Objects, func(o mapfile.Object) bool { return protocol.Kind(o.Name).IsObjective() })
			checkFairness(t, m, 1, 1.5)
		})
	}
}

func TestAnyMapGetsFairObjectives(t *testing.T) {
	checkFairness(t, cave(t, 60, 1, 1), 1, 1.5)
	checkFairness(t, cave(t, 80, 0.5, 2), 2, 1.5)
	m, err := mapfile.Load(sharedtest.Path(t, "data", "movingai/dao/den312d.map"))
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(5) {
		checkFairness(t, m, seed, 1.5)
	}
}

func TestOddMapsStillPlayEveryMode(t *testing.T) {
	for _, rows := range [][]string{{"."}, {"s"}, {"R..."}, {"B.#.R"}, {"B#B.R"}, {"#.#", "#.#"}} {
		level, err := NewLevel(parse(t, rows...), 1)
		if err != nil {
			t.Fatal(err)
		}
		for _, mode := range []Mode{CaptureTheFlag, Zones} {
			g := New(level, Options{Mode: mode})
			g.Join(Entrant{})
			g.Step()
			want(t, fmt.Sprint(rows, " has ", mode), len(g.objectives) >= 2, true)
			for _, o := range g.objectives {
				want(t, fmt.Sprint(rows, " has room for a ", o.Kind), level.terrain.Fits(o.Pos, bodyRadius), true)
			}
		}
	}
}

func TestAMapsOwnZoneIsKept(t *testing.T) {
	m := parse(t, "#....")
	m.Objects = []mapfile.Object{{Name: "zone", Properties: map[string]string{"team": "Red", "radius": "1.5"}, Pos: at(0.9, 0.5)}}
	level, _ := NewLevel(m, 1)
	zones, err := level.zones()
	if err != nil || len(zones) != 1 || zones[0].Pos != (grid.Vec{X: 1.5, Y: 0.5}) || zones[0].Team != Red || zones[0].Radius != 1.5 {
		t.Errorf("got %+v, %v", zones, err)
	}
}

func TestBadObjectivesAreRefusedOnlyInTheirMode(t *testing.T) {
	for _, c := range []struct {
		mode           Mode
		objects, cause string
	}{
		{CaptureTheFlag, "flag x=1 y=1", "bad.txt:3:5: flag: it has no team"},
		{CaptureTheFlag, "flag team=red x=1 y=1", "bad.txt:3:5: flag: blue has none"},
		{CaptureTheFlag, "flag team=red x=1 y=1;flag team=red x=2 y=1", "bad.txt:4:5: flag: red already has one, at bad.txt:3"},
		{Zones, "zone x=7.5 y=1", "bad.txt:3:5: zone: it is in a wall"},
		{Zones, "zone radius=-1 x=1 y=1", `its radius is "-1"`},
		{Zones, strings.Repeat("zone x=1 y=1;", maxZones) + "zone x=1 y=1", "bad.txt:19:5: the limit is 16 zones"},
		{"tag", "zone x=1 y=1", `the mode is "tag"`},
	} {
		m, err := mapfile.Parse("bad.txt", "version: 1\nobjects:\n  - "+strings.ReplaceAll(c.objects, ";", "\n  - ")+"\nmap:\n...######\n...######\n")
		if err != nil {
			t.Fatal(err)
		}
		level, err := NewLevel(m, 1)
		if err != nil || level.Check(Deathmatch) != nil {
			t.Fatalf("%s: no deathmatch: %v", c.objects, err)
		}
		if err := level.Check(c.mode); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: got %v", c.objects, err)
		}
	}
}
