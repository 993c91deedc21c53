package perception_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

func TestAnEnemyOutOfSightFades(t *testing.T) {
	s := inField(t)
	s.run(1, enemy(2, at(30, 20)))
	s.run(5, enemy(2, at(5, 20)))
	m := s.Recall(2)
	if m.Visible || !m.Hostile || m.Pos != at(30, 20) || m.FirstSeen != 0.05 || m.LastSeen != 1 || m.Confidence != 0.5 || m.Checked {
		t.Errorf("after 5 s: %+v", m)
	}
	s.body().Pos = at(28, 20)
	if s.step(); !m.Checked {
		t.Error("its place, seen empty from 2 m, is not checked")
	}
	if s.run(5); s.Recall(2) != nil {
		t.Error("it is remembered after 10 s")
	}
}

func TestAShortGapDoesNotEndASighting(t *testing.T) {
	s, e := inField(t), enemy(2, at(30, 20))
	s.step(e)
	s.run(0.3)
	s.MarkChecked(2)
	if !s.Recall(2).Checked {
		t.Error("MarkChecked did nothing")
	}
	if s.step(e); s.Recall(2).FirstSeen != 0.05 || s.Recall(2).Checked {
		t.Errorf("after a blink: %+v", s.Recall(2))
	}
	s.run(1)
	if s.step(e); s.Recall(2).FirstSeen != s.Now() {
		t.Errorf("after a second: %+v", s.Recall(2))
	}
}

func TestVelocity(t *testing.T) {
	s, e := inField(t), enemy(2, at(25, 20))
	expect := func(what string, want grid.Vec) {
		t.Helper()
		if got := s.Recall(2).Velocity; got.Dist(want) > 1e-9 {
			t.Errorf("%s: %v, want %v", what, got, want)
		}
	}
	move := func(by grid.Vec) { e.Pos = e.Pos.Add(by); s.step(e) }
	move(at(0, 0))
	expect("at first sight", at(0, 0))
	move(at(0.2, 0))
	expect("after one step", at(4, 0))
	s.Tick += 3
	move(at(0.8, 0))
	expect("over skipped ticks", at(4, 0))
	move(at(9, 3))
	expect("after a teleport", at(0, 0))
	move(at(0, -0.1))
	expect("walking on", at(0, -2))
	s.run(1, e)
	expect("at rest", at(0, 0))
	e.Vel = protocol.Some(at(1, 1))
	move(at(0, 0))
	expect("as the server says", at(1, 1))
}

func TestProjectilesAreFastAndSoonForgotten(t *testing.T) {
	s := inField(t)
	s.step(thing(2, protocol.KindProjectile, at(30, 20)))
	s.step(thing(2, protocol.KindProjectile, at(28, 20)))
	if got := s.Recall(2).Velocity; got.Dist(at(-40, 0)) > 1e-9 {
		t.Errorf("its velocity is %v", got)
	}
	if s.run(0.6); s.Recall(2) != nil {
		t.Error("it is still remembered")
	}
}

func TestFixedThingsStayUntilSeenGone(t *testing.T) {
	s := inField(t)
	s.step(thing(2, protocol.KindPickup, at(30, 20)), thing(3, protocol.KindPickup, at(30, 36)))
	s.face(math.Pi)
	if s.run(60); len(s.ids()) != 2 || s.Recall(2).Confidence != 1 {
		t.Fatalf("with its back turned it knows %v", s.ids())
	}
	s.face(0)
	if s.step(); !slices.Equal(s.ids(), []protocol.ID{3}) {
		t.Fatalf("it knows %v; only the one at the cone's edge is in doubt", s.ids())
	}
	s.body().Pos = at(30.5, 36)
	if s.step(); len(s.ids()) != 0 {
		t.Error("backing over a pickup does not show that it is gone")
	}
}

func TestActiveIsWhatIsSeenMovesOrThreatens(t *testing.T) {
	kinds := []protocol.Kind{protocol.KindPlayer, protocol.KindTurret, protocol.KindHazard, protocol.KindPickup, protocol.KindProjectile}
	teams, r := []string{"", "blue", "red"}, rand.New(rand.NewPCG(1, 1))
	welcome := welcomeTo(t, open(30, 30)...)
	welcome.Map.Landmarks = []protocol.Entity{thing(90, protocol.KindWaypoint, at(3, 3)), thing(91, protocol.KindTurret, at(5, 5))}
	s, resting := newScene(t, welcome, perception.Options{MemoryLimit: 20}, at(15, 15)), 0
	for range 500 {
		want := slices.DeleteFunc(slices.Clone(s.Memories()), func(m *perception.Memory) bool {
			return !m.Visible && m.Fixed() && !m.Hostile && m.Kind != protocol.KindHazard
		})
		byID := func(a, b *perception.Memory) int { return int(a.ID - b.ID) }
		if !slices.Equal(s.Active(), want) || !slices.IsSortedFunc(s.Memories(), byID) {
			t.Fatalf("tick %d: %d of %v are active, and %d should be", s.Tick, len(s.Active()), s.ids(), len(want))
		}
		resting += len(s.Memories()) - len(want)
		var seen []protocol.Entity
		for range 8 {
			id := 2 + r.IntN(40)
			e := thing(protocol.ID(id), kinds[id%len(kinds)], at(30*r.Float64(), 30*r.Float64()))
			e.Team = teams[id%len(teams)]
			seen = append(seen, e)
		}
		s.body().Team, s.Events = teams[1+s.Tick/50%2], []protocol.Event{{Type: protocol.EventDied, ID: protocol.ID(r.IntN(100))}}
		s.face(7 * r.Float64())
		s.step(seen...)
	}
	if resting < 1000 {
		t.Errorf("only %d memories were ever at rest", resting)
	}
}

func TestAnUnmetWallIsNoProofOfAbsence(t *testing.T) {
	s := newScene(t, withoutMap(welcomeTo(t, open(30, 9)...)), perception.Options{}, at(1.5, 4.5))
	s.step(thing(2, protocol.KindPickup, at(9.5, 4.5)))
	if s.step(); s.Recall(2) == nil {
		t.Fatal("forgotten across unknown cells")
	}
	s.Rays = []protocol.Ray{{Distance: 10}}
	if s.step(); s.Recall(2) != nil {
		t.Error("remembered though a ray shows the way clear")
	}
}

func TestLandmarks(t *testing.T) {
	welcome := welcomeTo(t, open(60, 40)...)
	welcome.Map.Landmarks = []protocol.Entity{
		thing(9, protocol.KindTurret, at(2, 2)), thing(4, protocol.KindWaypoint, at(25, 20)), thing(6, protocol.KindResource, at(26, 20)),
	}
	s := newScene(t, welcome, perception.Options{MemoryLimit: 1}, at(20.5, 20.5))
	if !slices.Equal(s.ids(), []protocol.ID{4, 6, 9}) || !s.Recall(9).Hostile || !s.Recall(9).Landmark {
		t.Fatalf("at the start it knows %v", s.ids())
	}
	s.Tick = 1e6
	if s.step(enemy(5, at(30, 20))); !slices.Equal(s.ids(), []protocol.ID{4, 5, 9}) {
		t.Errorf("it knows %v; only the resource is seen gone", s.ids())
	}
}

func TestSidesAndDeaths(t *testing.T) {
	s, mate, foe := inField(t), enemy(2, at(1, 1)), enemy(3, at(30, 20))
	mate.Team = "blue"
	s.step(mate, foe, s.body().Entity)
	if !slices.Equal(s.ids(), []protocol.ID{2, 3}) || !s.Recall(2).Friendly || !s.Recall(2).Visible {
		t.Fatalf("it knows %v", s.ids())
	}
	s.Events = []protocol.Event{{Type: protocol.EventDied, ID: 3}, {Type: protocol.EventDied, ID: 77}}
	if s.step(); s.Recall(3).Alive() || s.Recall(3).Hostile || s.Recall(77) != nil {
		t.Errorf("after its death: %+v", s.Recall(3))
	}
	if s.step(foe); !s.Recall(3).Hostile || s.Recall(3).FirstSeen != s.Now() {
		t.Errorf("after its respawn: %+v", s.Recall(3))
	}
	s.body().Team = "red"
	if s.step(); !s.Recall(2).Hostile || !s.Recall(3).Friendly || s.Team() != "red" {
		t.Error("a change of team does not change sides")
	}
}

func TestNothingOfAPerceptionIsKept(t *testing.T) {
	s, e := inField(t), enemy(2, at(30, 20))
	e.Effects, s.body().Items = protocol.Quantities{{Name: "power", Value: 5}}, protocol.Quantities{{Name: "ammo", Value: 9}}
	s.step(e, e)
	e.Effects[0].Value, s.body().Items[0].Value = 0, 0
	if len(s.ids()) != 1 || s.Recall(2).Effects[0].Value != 5 || s.World.Self().Items[0].Value != 9 {
		t.Errorf("it knows %v: %+v", s.ids(), s.Recall(2))
	}
}

func TestAFullStoreKeepsTheNearestEnemies(t *testing.T) {
	s := newScene(t, welcomeTo(t, open(60, 40)...), perception.Options{MemoryLimit: 2}, at(20.5, 20.5))
	s.step(thing(2, protocol.KindPickup, at(23, 20)), enemy(3, at(35, 20)), enemy(4, at(30, 20)), enemy(5, at(25, 20)))
	if !slices.Equal(s.ids(), []protocol.ID{4, 5}) {
		t.Errorf("it keeps %v", s.ids())
	}
}

func TestALongListInAnyOrderIsRememberedWhole(t *testing.T) {
	s, seen := inField(t), []protocol.Entity(nil)
	for _, n := range rand.New(rand.NewPCG(1, 2)).Perm(250) {
		seen = append(seen, enemy(protocol.ID(n+2), at(25, 20)))
	}
	first, last := seen[0].ID, seen[249].ID
	s.step(append(seen, enemy(first, at(30, 20)), enemy(last, at(30, 20)))...)
	if ids := s.ids(); len(ids) != 250 || !slices.IsSorted(ids) || s.Recall(first).Pos.X != 30 || s.Recall(last).Pos.X != 30 {
		t.Errorf("it knows %v, and has those listed twice at %v and %v", ids, s.Recall(first).Pos, s.Recall(last).Pos)
	}
}

func TestShortLivedEntitiesTakeNoMemory(t *testing.T) {
	s, seen, id := inField(t), make([]protocol.Entity, 100), protocol.ID(2)
	tick := func() {
		for i := range seen {
			seen[i], id = enemy(id, at(25+float64(i)/10, 20)), id+1
		}
		s.step(seen...)
	}
	for range 10 {
		tick()
	}
	if allocs := testing.AllocsPerRun(1000, tick); allocs != 0 || len(s.ids()) != perception.DefaultOptions().MemoryLimit {
		t.Errorf("%v allocations a tick, and %d memories", allocs, len(s.ids()))
	}
}

func TestOldWorldsAreFreed(t *testing.T) {
	var maps []weak.Pointer[grid.Map]
	for i := range 500 {
		s := newScene(t, withoutMap(welcomeTo(t, open(10+i, 7)...)), perception.Options{}, at(1.5, 1.5))
		if s.step(); s.Map().At(cell(2, 1)) != grid.Empty || len(s.ids()) > 0 {
			t.Fatalf("world %d begins with an old wall or target", i)
		}
		s.Bump(cell(2, 1))
		s.step(enemy(2, at(5, 5)))
		maps = append(maps, weak.Make(s.Map().Base()))
	}
	runtime.GC()
	if i := slices.IndexFunc(maps, func(m weak.Pointer[grid.Map]) bool { return m.Value() != nil }); i >= 0 {
		t.Errorf("the map of world %d is still held", i)
	}
}

func TestBadWelcomesAreRefused(t *testing.T) {
	for _, welcome := range []protocol.Welcome{{Map: protocol.WorldMap{Width: 5, Height: 5}}, {TickRate: 20}} {
		if _, err := perception.New(&welcome, perception.Options{}); err == nil {
			t.Errorf("%+v is accepted", welcome)
		}
	}
}

// crowd returns a tick with that many enemies in view, and rays if the map is learned.
func crowd(t testing.TB, enemies int, learning bool) func() {
	welcome := welcomeTo(t, open(60, 40)...)
	s, seen := newScene(t, welcome, perception.Options{}, at(20.5, 20.5)), make([]protocol.Entity, enemies)
	if learning {
		s = newScene(t, withoutMap(welcome), perception.Options{}, at(20.5, 20.5))
		s.Rays = castRays(welcome.Map.Terrain, s.body().Pos, 0.1)
	}
	for i := range seen {
		seen[i] = enemy(protocol.ID(i+2), s.body().Pos.Add(grid.Heading(float64(i%10-5)/6).Scale(float64(6+i%10))))
	}
	events := []protocol.Event{{Type: protocol.EventSound, Pos: protocol.Some(at(30, 20))}}
	return func() { s.Events = events; s.step(seen...) }
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	if allocs := testing.AllocsPerRun(100, crowd(t, 10, true)); allocs != 0 {
		t.Errorf("%v allocations a tick", allocs)
	}
}

func BenchmarkUpdate(b *testing.B) {
	for _, c := range []struct {
		enemies  int
		learning bool
	}{{0, false}, {10, false}, {100, false}, {0, true}} {
		b.Run(fmt.Sprintf("enemies=%d/rays=%v", c.enemies, c.learning), func(b *testing.B) {
			b.ReportAllocs()
			for tick := crowd(b, c.enemies, c.learning); b.Loop(); {
				tick()
			}
		})
	}
}

// BenchmarkFlood is the dearest tick that the protocol allows: the most entities, in falling order of id.
func BenchmarkFlood(b *testing.B) {
	s, seen := inField(b), make([]protocol.Entity, protocol.MaxEntries)
	for i := range seen {
		seen[i] = enemy(protocol.ID(len(seen)+2-i), at(25+float64(i%100)/10, 20))
	}
	for b.Loop() {
		s.step(seen...)
	}
}

func TestADeathBeginsASightingWhetherOrNotItIsAnnounced(t *testing.T) {
	for _, events := range [][]protocol.Event{nil, {{Type: protocol.EventDied, ID: 2}}} {
		s, mate := inField(t), enemy(2, at(30, 20))
		mate.Team = s.body().Team
		s.step(mate)
		s.step(mate)
		mate.HP, s.Events = protocol.Some(0.0), events
		s.step(mate)
		diedAt := s.Now()
		if s.step(mate); s.Recall(2).FirstSeen != diedAt {
			t.Errorf("with the events %v it died at %v, and is known as %+v", events, diedAt, s.Recall(2))
		}
	}
}
