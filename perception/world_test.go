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

// A server may contradict itself, and put anything off the map, the bot too.
func TestAWorldKeepsItsPromisesWhateverTheServerSays(t *testing.T) {
	kinds := []protocol.Kind{protocol.KindPlayer, protocol.KindMonster, protocol.KindTurret, protocol.KindHazard, protocol.KindPickup, protocol.KindProjectile}
	fills := []grid.Terrain{grid.Solid, grid.Low, grid.Foliage, grid.Empty}
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 5))
		anywhere := func() grid.Vec {
			return at(12*r.Float64()-1, 12*r.Float64()-1).Scale([]float64{1, 1, 1, 1, 1, 1, -1e6, 1e6}[r.IntN(8)])
		}
		welcome := welcomeTo(t, open(10, 10)...)
		if seed%2 == 0 {
			welcome = withoutMap(welcome)
		}
		s := newScene(t, welcome, perception.Options{MemoryLimit: 6, BumpSpan: 0.3}, anywhere())
		mirror := s.Map().Fork()
		for range 200 {
			s.body().Pos, s.body().HP, s.Rays = anywhere(), protocol.Some(float64(r.IntN(9))), nil
			s.face(7 * r.Float64())
			var seen []protocol.Entity
			for range 5 {
				e := thing(protocol.ID(1+r.IntN(20)), kinds[r.IntN(len(kinds))], anywhere())
				e.Radius = float64(r.IntN(3))
				seen = append(seen, e)
				s.Rays = append(s.Rays, protocol.Ray{Angle: 7 * r.Float64(), Distance: anywhere().Len(), Hit: fills[r.IntN(4)]})
			}
			s.Events = []protocol.Event{
				{Type: protocol.EventCells, Changes: []protocol.CellChange{{Cell: s.Map().CellAt(anywhere()), Terrain: fills[r.IntN(4)]}}},
				{Type: protocol.EventSound, Pos: protocol.Some(anywhere())},
				{Type: protocol.EventDied, ID: protocol.ID(r.IntN(20))},
			}
			s.Tick += int64(r.IntN(3)) - 1
			s.step(seen...)
			s.Bump(s.Map().CellAt(anywhere()))

			for _, c := range s.Changed() {
				mirror.Set(c, s.Map().At(c))
			}
			if !slices.Equal(mirror.Rows(), s.Map().Rows()) {
				t.Fatalf("seed %d, tick %d: a change of the map is not listed", seed, s.Tick)
			}
			if ids := s.ids(); len(ids) > 6 || !slices.IsSorted(ids) || len(slices.Compact(ids)) != len(s.Memories()) {
				t.Fatalf("seed %d, tick %d: it knows %v", seed, s.Tick, s.ids())
			}
			for _, m := range s.Memories() {
				if !(m.Confidence > 0 && m.Confidence <= 1) || m.Fixed() && m.Confidence != 1 || math.IsNaN(m.Velocity.Len()) {
					t.Fatalf("seed %d, tick %d: %+v", seed, s.Tick, m)
				}
			}
		}
	}
}
