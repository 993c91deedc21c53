package perception_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// castRays returns 16 rays of 10 cells, rounded to a thousandth as a server might.
func castRays(truth *grid.Map, from grid.Vec, facing float64) []protocol.Ray {
	rays := make([]protocol.Ray, 16)
	for i := range rays {
		angle := facing + float64(i)*math.Pi/8
		distance, hit := truth.Cast(from, from.Add(grid.Heading(angle).Scale(10*truth.CellSize())), grid.Terrain.StopsBodies)
		rays[i] = protocol.Ray{Angle: math.Round(angle*1000) / 1000, Distance: math.Round(distance*1000) / 1000, Hit: hit}
	}
	return rays
}

func (s *scene) expectRow(t *testing.T, when, want string) {
	t.Helper()
	if got := s.Map().Rows()[0]; got != want {
		t.Errorf("%s: the map is %s, want %s", when, got, want)
	}
}

func TestRaysTeachOnlyTheTruth(t *testing.T) {
	for seed := range uint64(12) {
		r, size := rand.New(rand.NewPCG(seed, 2)), []float64{0.5, 1, 3}[seed%3]
		truth, _ := grid.New(24, 24, size)
		for range 90 {
			truth.Set(cell(r.IntN(24), r.IntN(24)), []grid.Terrain{grid.Solid, grid.Low}[r.IntN(2)])
		}
		welcome := &protocol.Welcome{TickRate: tickRate, Rules: protocol.DefaultRules(), Map: protocol.WorldMap{Width: 24, Height: 24, Cell: size}}
		s := newScene(t, welcome, perception.Options{}, at(0, 0))
		mirror := s.Map().Fork()
		for range 300 {
			pos, facing := at(r.Float64(), r.Float64()).Scale(24*size), 7*r.Float64()
			if r.IntN(2) == 0 {
				pos, facing = truth.Centre(truth.CellAt(pos)), 0 // straight through corners
			}
			if !truth.Fits(pos, 0.4*size) {
				continue
			}
			s.body().Pos, s.Rays = pos, castRays(truth, pos, facing)
			s.step()
			for _, c := range s.Changed() {
				if mirror.Set(c, s.Map().At(c)); s.Map().At(c) != truth.At(c) {
					t.Fatalf("seed %d: from %v, %v is learned as %v", seed, pos, c, s.Map().At(c))
				}
			}
		}
		known := 0
		for i := range 24 * 24 {
			if c := cell(i%24, i/24); s.Known(c) {
				if known++; mirror.At(c) != truth.At(c) {
					t.Fatalf("seed %d: %v is known, but wrongly or without being listed as changed", seed, c)
				}
			}
		}
		if known < 24*24*9/10 {
			t.Errorf("seed %d: only %d cells are known", seed, known)
		}
	}
}

func TestRaysNoticeADoor(t *testing.T) {
	for _, welcome := range []*protocol.Welcome{welcomeTo(t, "......"), withoutMap(welcomeTo(t, "......"))} {
		s := newScene(t, welcome, perception.Options{}, at(0.5, 0.5))
		s.Rays = []protocol.Ray{{Distance: 2.5, Hit: grid.Solid}}
		if s.run(30); s.sees(enemy(2, at(5, 0.5))) || len(s.Changed()) > 0 {
			t.Errorf("it sees through a shut door, or the door flickers: %v", s.Changed())
		}
		s.expectRow(t, "shut", "...#..")
		s.Rays = []protocol.Ray{{Distance: 4.5, Hit: grid.Low}}
		s.step()
		s.expectRow(t, "open", ".....~")
	}
}

func TestCellEventsChangeOnlyThisBotsMap(t *testing.T) {
	welcome := welcomeTo(t, "..#..")
	s := newScene(t, welcome, perception.Options{}, at(0.5, 0.5))
	s.Events = []protocol.Event{{Type: protocol.EventCells, Changes: []protocol.CellChange{
		{Cell: cell(2, 0), Terrain: grid.Empty}, {Cell: cell(1, 0), Terrain: grid.Empty}, {Cell: cell(-9, 99), Terrain: grid.Empty},
	}}}
	if !s.sees(enemy(2, at(4.5, 0.5))) || !slices.Equal(s.Changed(), []grid.Cell{cell(2, 0)}) || welcome.Map.Terrain.Rows()[0] != "..#.." {
		t.Errorf("changed %v; the shared map is %v", s.Changed(), welcome.Map.Terrain.Rows())
	}
}

func TestBumpsLapseAndRepeatsLastLonger(t *testing.T) {
	s := newScene(t, welcomeTo(t, "..,.#"), perception.Options{BumpSpan: 1}, at(0.5, 0.5))
	if s.step(); s.Bump(cell(0, 0)) || s.Bump(cell(4, 0)) || s.Bump(cell(9, 9)) {
		t.Error("a bump into its own cell, a wall or the outside changes the map")
	}
	for _, span := range []float64{1, 2, 4, 8, 8} {
		if !s.Bump(cell(2, 0)) || !slices.Contains(s.Changed(), cell(2, 0)) {
			t.Fatal("the bump is not listed at once")
		}
		if s.step(); !slices.Contains(s.Changed(), cell(2, 0)) {
			t.Error("the bump is not listed in the next tick")
		}
		start := s.Now()
		for s.step(); len(s.Changed()) == 0 && s.Now() < 99; {
			s.step()
		}
		if lasted := s.Now() - start; math.Abs(lasted-span) > 0.11 {
			t.Errorf("it lasted %v s, want %v", lasted, span)
		}
		s.expectRow(t, "lapsed", "..,.#")
	}
}

func TestEvidenceOverrulesABump(t *testing.T) {
	s := newScene(t, withoutMap(welcomeTo(t, ".....")), perception.Options{}, at(0.5, 0.5))
	s.step()
	if s.Bump(cell(2, 0)); s.sees(enemy(2, at(4.5, 0.5))) {
		t.Error("it sees through a wall that it has met")
	}
	if !s.sees(enemy(2, at(2.5, 0.5))) {
		t.Error("it does not see the body that it bumped into")
	}
	s.expectRow(t, "with a body in it", ".....")

	s.Rays = []protocol.Ray{{Distance: 4}}
	s.Bump(cell(1, 0))
	s.step()
	s.expectRow(t, "after a ray", ".....")
	s.Bump(cell(1, 0))
	s.step()
	s.expectRow(t, "bumped again despite the ray", ".#...")

	s.Rays = nil
	s.Events = []protocol.Event{{Type: protocol.EventCells, Changes: []protocol.CellChange{{Cell: cell(1, 0), Terrain: grid.Low}}}}
	s.run(50)
	s.expectRow(t, "long after the server's word", ".~...")
}

func TestABumpShutsNoObjectiveOnTheServersMap(t *testing.T) {
	flag := protocol.Entity{ID: 2, Kind: protocol.KindFlag, Pos: at(4.5, 0.5), Home: protocol.Some(at(2.5, 0.5))}
	for want, welcome := range map[string]*protocol.Welcome{
		".~,..": welcomeTo(t, "..,.."),
		".##..": withoutMap(welcomeTo(t, "..,..")),
	} {
		s := newScene(t, welcome, perception.Options{}, at(0.5, 0.5))
		s.step(flag)
		s.Bump(cell(1, 0))
		s.Bump(cell(2, 0))
		s.expectRow(t, "after two bumps", want)
	}
}

func TestBumpsAreBounded(t *testing.T) {
	s := inField(t)
	s.step()
	for i := range 1000 {
		s.Bump(cell(i%60, i/60))
	}
	if n := len(slices.Collect(s.Map().Changes())); n != 256 || s.Map().At(cell(999%60, 999/60)) != grid.Low {
		t.Errorf("%d bumps stand", n)
	}
}

func TestItWarnsOnceThatItSeesThroughWalls(t *testing.T) {
	given, behind := welcomeTo(t, open(60, 40)...), enemy(2, at(10, 20))
	for _, c := range []struct {
		name    string
		welcome *protocol.Welcome
		rays    []protocol.Ray
		seen    protocol.Entity
		want    int
	}{
		{"told everything but the walls", withoutMap(given), nil, behind, 1},
		{"with a map", given, nil, behind, 0},
		{"with rays", withoutMap(given), []protocol.Ray{{Distance: 1}}, behind, 0},
		{"told only what is in view", withoutMap(given), nil, enemy(2, at(30, 20)), 0},
	} {
		s, warnings := newScene(t, c.welcome, perception.Options{}, at(20.5, 20.5)), 0
		s.Rays = c.rays
		for range 10 {
			if s.step(c.seen); s.Warning() != "" {
				warnings++
			}
		}
		if warnings != c.want {
			t.Errorf("%s: %d warnings", c.name, warnings)
		}
	}
}
