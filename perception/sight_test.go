package perception_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

func TestViewCone(t *testing.T) {
	for _, c := range []struct {
		name                               string
		cone, facing, bearing, distance, z float64
		want                               bool
	}{
		{"ahead", 0, 0, 0, 10, 0, true},
		{"on the edge", 0, 0, 60, 10, 0, true},
		{"past the edge", 0, 0, -61, 10, 0, false},
		{"behind", 0, 0, 180, 2, 0, false},
		{"at the range", 0, 0, 0, 20, 0, true},
		{"past the range", 0, 0, 0, 20.1, 0, false},
		{"across the seam", 90, 179, -179, 5, 0, true},
		{"opposite the seam", 90, 179, 1, 5, 0, false},
		{"in a wide cone", 270, 0, 134, 5, 0, true},
		{"in a wide cone's gap", 270, 0, -136, 5, 0, false},
		{"behind a full circle", 360, 33, 213, 5, 0, true},
		{"after two whole turns", 90, 725, 49, 5, 0, true},
		{"outside after two whole turns", 90, 725, -41, 5, 0, false},
		{"on the bot's own spot", 10, 123, 0, 0, 0, true},
		{"29 degrees up", 0, 0, 0, 10, 5.5, true},
		{"31 degrees down", 0, 0, 0, 10, -6, false},
		{"overhead", 0, 0, 0, 0, 3, false},
		{"in range only on the level", 0, 0, 0, 19, 8, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene(t, welcomeTo(t, open(60, 60)...), perception.Options{ConeDegrees: c.cone}, at(30, 30))
			s.face(c.facing * degree)
			s.body().Z = 2
			e := enemy(2, at(30, 30).Add(grid.Heading(c.bearing*degree).Scale(c.distance)))
			e.Z = 2 + c.z
			if got := s.sees(e); got != c.want {
				t.Errorf("visible is %v", got)
			}
			if c.z == 0 && s.CanSee(e.Pos) != c.want {
				t.Errorf("CanSee is %v", !c.want)
			}
		})
	}
}

func TestOptionsOverrideTheRules(t *testing.T) {
	s := newScene(t, welcomeTo(t, open(60, 9)...), perception.Options{VerticalDegrees: 180, Range: 40}, at(1, 1))
	overhead := enemy(2, at(1, 1))
	overhead.Z = 5
	if !s.sees(overhead) || !s.sees(enemy(3, at(40, 1))) || s.sees(enemy(4, at(42, 1))) {
		t.Errorf("wrong cone: %+v", s.Cone())
	}
}

func TestNobodySeesThroughACorner(t *testing.T) {
	for _, c := range []struct {
		rows []string
		a, b grid.Vec
	}{
		{[]string{"####", "#.##", "##.#", "####"}, at(1.5, 1.5), at(2.5, 2.5)},
		{[]string{"####", "##.#", "#.##", "####"}, at(2.5, 1.5), at(1.5, 2.5)},
	} {
		for _, pair := range [][2]grid.Vec{{c.a, c.b}, {c.b, c.a}} {
			s := newScene(t, welcomeTo(t, c.rows...), perception.Options{ConeDegrees: 360, Touch: 2}, pair[0])
			if s.sees(enemy(2, pair[1])) || len(s.Touching()) > 0 {
				t.Errorf("the bot at %v senses the enemy at %v", pair[0], pair[1])
			}
		}
	}
}

func TestWhatStopsSight(t *testing.T) {
	for row, want := range map[string]bool{".....": true, "..#..": false, "..~..": true, "..,..": false, ",...,": true} {
		if got := newScene(t, welcomeTo(t, row), perception.Options{}, at(0.5, 0.5)).sees(enemy(2, at(4.5, 0.5))); got != want {
			t.Errorf("%s: visible is %v", row, got)
		}
	}
}

func TestTheDeadSenseOnlyTheirTeam(t *testing.T) {
	s, mate := inField(t), enemy(3, at(1, 1))
	mate.Team = "blue"
	s.body().HP = protocol.Some(0.0)
	s.step(enemy(2, at(25, 20)), mate)
	if !slices.Equal(s.ids(), []protocol.ID{3}) || s.CanSee(at(25, 20)) {
		t.Errorf("a dead bot knows of %v", s.ids())
	}
}

func TestAnyPartOfAHazardGivesItAway(t *testing.T) {
	rows := open(60, 40)
	for y := 19; y <= 21; y++ {
		rows[y] = rows[y][:30] + "#" + rows[y][31:]
	}
	for _, c := range []struct {
		name   string
		pos    grid.Vec
		radius float64
		want   bool
	}{
		{"underfoot, its centre behind", at(18, 20.5), 3, true},
		{"wholly behind", at(16, 20.5), 3, false},
		{"its rim in the cone", at(22, 28), 3, true},
		{"beside the cone", at(22, 28), 1, false},
		{"its rim in range", at(38, 34), 3, true},
		{"out of range", at(38, 34), 1, false},
		{"showing round a wall", at(36, 20.5), 4, true},
		{"hidden by the wall", at(36, 20.5), 2, false},
	} {
		hazard := thing(2, protocol.KindHazard, c.pos)
		hazard.Radius = c.radius
		if got := newScene(t, welcomeTo(t, rows...), perception.Options{}, at(20.5, 20.5)).sees(hazard); got != c.want {
			t.Errorf("%s: visible is %v", c.name, got)
		}
	}
}

func TestABodyBehindIsFeltButNotKnown(t *testing.T) {
	s := inField(t)
	s.step(enemy(2, at(19.6, 20.5)), enemy(3, at(19, 20)))
	if want := []perception.Body{{Pos: at(19.6, 20.5), Radius: 0.4}}; !slices.Equal(s.Touching(), want) || len(s.ids()) > 0 {
		t.Errorf("it feels %v and knows %v", s.Touching(), s.ids())
	}
}

func TestWhiskers(t *testing.T) {
	s := newScene(t, welcomeTo(t, "..#.", "..,.", "~..."), perception.Options{}, at(0.5, 0.5))
	for _, c := range []struct {
		pos         grid.Vec
		facing      float64
		left, right string
	}{
		{at(1.5, 1), 0, "solid", "passable"},
		{at(3.5, 1), 180, "passable", "solid"},
		{at(1, 1.5), 90, "empty", "solid"},
		{at(1, 0.5), -90, "solid", "solid"},
	} {
		if got := s.Whiskers(c.pos, c.facing*degree); got[0].String() != c.left || got[1].String() != c.right {
			t.Errorf("at %v facing %v: %v", c.pos, c.facing, got)
		}
	}
	s = newScene(t, welcomeTo(t, "...#"), perception.Options{Whiskers: []perception.Whisker{{Ahead: 3}}}, at(0.5, 0.5))
	if got := s.Whiskers(at(0.5, 0.5), 0); !slices.Equal(got, []perception.Feel{perception.FeelSolid}) {
		t.Errorf("one long whisker feels %v", got)
	}
}

// Two bots live the same life. One's server also lists, in any order, what it cannot sense.
func TestUnsensedEntitiesLeaveNoTrace(t *testing.T) {
	kinds := []protocol.Kind{protocol.KindPlayer, protocol.KindMonster, protocol.KindTurret, protocol.KindPickup, protocol.KindProjectile}
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 1))
		somewhere := func() grid.Vec { return at(30*r.Float64(), 30*r.Float64()) }
		welcome := welcomeTo(t, open(30, 30)...)
		for range 60 {
			welcome.Map.Terrain.Set(cell(r.IntN(30), r.IntN(30)), grid.Solid)
		}
		options := perception.Options{MemoryLimit: 8}
		told, flooded := newScene(t, welcome, options, at(0, 0)), newScene(t, welcome, options, at(0, 0))
		for range 60 {
			pos, facing := somewhere(), 7*r.Float64()
			var sensed, all []protocol.Entity
			for id := range protocol.ID(30) {
				e := thing(id+2, kinds[int(id)%len(kinds)], somewhere())
				to := e.Pos.Sub(pos)
				if to.Len() < 1.2 || to.Len() <= 20 && math.Abs(grid.Turn(facing, to.Angle())) <= 60*degree && told.Map().Sees(pos, e.Pos) {
					sensed = append(sensed, e)
				}
				all = append(all, e)
			}
			r.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			hit := protocol.Event{Type: protocol.EventHit, From: all[0].ID, Damage: 1}
			for s, seen := range map[*scene][]protocol.Entity{told: sensed, flooded: all} {
				s.body().Pos, s.Events = pos, []protocol.Event{hit, {Type: protocol.EventDied, ID: all[1].ID}}
				s.face(facing)
				s.step(seen...)
			}
			if !slices.EqualFunc(told.Memories(), flooded.Memories(), sameMemory) || !slices.Equal(told.Clues(), flooded.Clues()) {
				t.Fatalf("seed %d, tick %d: %s", seed, told.Tick, cmp.Diff(told.ids(), flooded.ids()))
			}
		}
	}
}

func sameMemory(a, b *perception.Memory) bool {
	return a.ID == b.ID && a.Pos == b.Pos && a.HP == b.HP && a.Visible == b.Visible && a.Checked == b.Checked &&
		a.FirstSeen == b.FirstSeen && a.LastSeen == b.LastSeen && a.Velocity == b.Velocity && a.Confidence == b.Confidence
}

// areaSeenAt returns the time of the area whose point is nearest to p.
func (s *scene) areaSeenAt(p grid.Vec) (when float64) {
	least := math.Inf(1)
	for pos, seenAt := range s.Areas() {
		if pos.Dist(p) < least {
			least, when = pos.Dist(p), seenAt
		}
	}
	return when
}

func TestAreasKeepTimeInAGameThatCountsTicksFrom1970(t *testing.T) {
	s := inField(t)
	s.Tick = 1_800_000_050 * tickRate
	if s.step(); math.Abs(s.Now()-s.areaSeenAt(s.body().Pos)) > 0.01 {
		t.Errorf("at %f s the area underfoot was seen at %f", s.Now(), s.areaSeenAt(s.body().Pos))
	}
}

func TestAreasRecordWhenTheyWereSeen(t *testing.T) {
	rows := open(60, 40)
	for y := range 19 {
		rows[y] = rows[y][:24] + "#" + rows[y][25:]
	}
	s := newScene(t, welcomeTo(t, rows...), perception.Options{}, at(20.5, 20.5))
	s.run(1)
	s.face(math.Pi)
	s.run(1)
	if ahead, behind := s.areaSeenAt(at(10, 21)), s.areaSeenAt(at(30, 21)); ahead < 1.5 || behind < 0.5 || behind > 1 {
		t.Errorf("seen at %v and, before the turn, %v", ahead, behind)
	}
	if hidden, far := s.areaSeenAt(at(30, 10)), s.areaSeenAt(at(59, 21)); !math.IsInf(hidden, -1) || !math.IsInf(far, -1) {
		t.Errorf("a hidden area was seen at %v, and a far one at %v", hidden, far)
	}
	count := 0
	for pos, seenAt := range s.Areas() {
		if count++; s.Map().At(s.Map().CellAt(pos)).StopsBodies() || seenAt > s.Now()+0.01 {
			t.Errorf("the area at %v, seen at %v", pos, seenAt)
		}
	}
	if count != 15*10 {
		t.Errorf("%d areas", count)
	}
}
