package perception_test

import (
	"slices"
	"testing"

	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

func (s *scene) objectiveIDs() (ids []protocol.ID) {
	for _, m := range s.Objectives() {
		ids = append(ids, m.ID)
	}
	return ids
}

func TestObjectivesAreKnownAnywhereAndGoneWhenLeftOut(t *testing.T) {
	flag, zone := thing(7, protocol.KindFlag, at(2, 2)), thing(3, protocol.KindZone, at(58, 38))
	for _, health := range []float64{100, 0} {
		welcome := welcomeTo(t, open(60, 40)...)
		welcome.Map.Landmarks = []protocol.Entity{thing(9, protocol.KindBase, at(1, 1))}
		s := newScene(t, welcome, perception.Options{}, at(20.5, 20.5))
		s.body().HP = protocol.Some(health)
		s.step(flag, enemy(5, at(2, 2)), zone)
		if want := []protocol.ID{3, 7}; !slices.Equal(s.objectiveIDs(), want) || !slices.Equal(s.ids(), want) {
			t.Errorf("with health %v it knows %v, of which %v are objectives", health, s.ids(), s.objectiveIDs())
		}
		s.step(zone)
		s.step()
		if len(s.ids())+len(s.Objectives()) > 0 {
			t.Errorf("with health %v it still knows %v", health, s.ids())
		}
	}
}

func TestAFullMemoryKeepsTheObjectives(t *testing.T) {
	s := newScene(t, welcomeTo(t, open(60, 40)...), perception.Options{MemoryLimit: 2}, at(20.5, 20.5))
	s.step(thing(2, protocol.KindPickup, at(23, 20)), thing(3, protocol.KindPickup, at(24, 20)), thing(4, protocol.KindFlag, at(2, 2)))
	if !slices.Equal(s.objectiveIDs(), []protocol.ID{4}) {
		t.Errorf("it knows %v", s.ids())
	}
}
