package perception_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

func TestLongListsWithRepeatsMergeWithWhatIsKnown(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	firstSeen := map[protocol.ID]float64{}
	someEnemies := func(now float64) (list []protocol.Entity) {
		for range 200 {
			e := enemy(protocol.ID(2+r.IntN(600)), at(25, 20))
			if _, known := firstSeen[e.ID]; !known {
				firstSeen[e.ID] = now
			}
			list = append(list, e)
		}
		return list
	}
	welcome := welcomeTo(t, open(60, 40)...)
	welcome.Map.Landmarks = someEnemies(1.0 / tickRate)
	s := newScene(t, welcome, perception.Options{MemoryLimit: 1000}, at(20.5, 20.5))
	for range 4 {
		s.step(someEnemies(float64(s.Tick+1) / tickRate)...)
		if ids := s.ids(); len(ids) != len(firstSeen) || !slices.IsSorted(ids) {
			t.Fatalf("it knows %d of %d: %v", len(ids), len(firstSeen), ids)
		}
		for id, want := range firstSeen {
			if m := s.Recall(id); m.ID != id || m.FirstSeen != want {
				t.Fatalf("%d was first seen at %v, but its memory is %+v", id, want, m)
			}
		}
	}
}

func TestManyRaysShareALimitAndStillShowWhatTheyHit(t *testing.T) {
	for rays, reach := range map[int]int{16: 499, protocol.MaxEntries: 31} {
		s := newScene(t, withoutMap(welcomeTo(t, open(600, 1)...)), perception.Options{}, at(0.5, 0.5))
		s.Rays = slices.Repeat([]protocol.Ray{{Distance: 499.5, Hit: grid.Solid}}, rays)
		s.step()
		if !s.Known(cell(reach, 0)) || reach < 499 && s.Known(cell(reach+1, 0)) || s.Map().At(cell(500, 0)) != grid.Solid {
			t.Errorf("%d rays should show %d cells and the wall", rays, reach)
		}
	}
}
