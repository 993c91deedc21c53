package playtest

import (
	"fmt"
	"math"
	"sync"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func TestTimeCountsWhileAliveInARoundWithSkippedTicks(t *testing.T) {
	var survey Survey
	p := newPuppet(&survey, "a", welcomeTo(field(4, 1)))
	p.stand(at(0.5, 0.5))
	p.batch.Skipped = 2
	p.stand(at(1.5, 0.5))
	p.step(at(2.5, 0.5), 0, nil)
	p.batch.Perception.Phase = protocol.PhaseWait
	p.stand(at(3.5, 0.5))
	for bin, want := range []int64{50, 150, 0, 0} {
		if got := p.data.millis[bin].Load(); got != want {
			t.Errorf("cell %d has %d ms, want %d", bin, got, want)
		}
	}
}

func TestADeathCountsOnceWhereTheBotLastLived(t *testing.T) {
	var survey Survey
	p := newPuppet(&survey, "a", welcomeTo(field(10, 1), protocol.Entity{ID: 7, Kind: protocol.KindHazard}, protocol.Entity{ID: 8, Kind: "x-odd"}))
	p.batch.Roster = &protocol.Roster{Players: []protocol.Player{{ID: 2}}}
	p.step(at(9.5, 0.5), 0, nil) // it joined dead
	p.die(at(0.5, 0.5), 7)
	p.die(at(1.5, 0.5), 2)
	p.die(at(2.5, 0.5), 8)
	p.stand(at(3.5, 0.5))
	p.step(at(9.5, 0.5), 100, nil, protocol.Event{Type: protocol.EventDied, ID: 1, By: 7}) // and is back already
	p.step(at(9.5, 0.5), 100, nil, protocol.Event{Type: protocol.EventDied, ID: 2})
	p.stand(at(40, -3))
	p.step(at(0, 0), 0, nil) // with no event, off the map

	want := []incidentKey{{0, "hazard"}, {1, "player"}, {2, ""}, {3, "hazard"}, {9, ""}}
	for _, key := range want {
		if p.data.deaths[key].count != 1 || p.data.deaths.total() != len(want) {
			t.Fatalf("want one each of %v in %v", want, p.data.deaths)
		}
	}
}

func TestAnItemIsPickedUpOnlyIfItGoesAsABotTouchesIt(t *testing.T) {
	ammo := pickup("ammo", at(3.5, 0.5))
	for name, c := range map[string]struct {
		play  func(*puppet)
		taken bool
	}{
		"walked over":           {func(p *puppet) { p.stand(at(2.5, 0.5), ammo); p.stand(at(2.8, 0.5)) }, true},
		"out of the view first": {func(p *puppet) { p.stand(at(1, 0.5), ammo); p.stand(at(2, 0.5)); p.stand(at(3, 0.5)) }, true},
		"of no use":             {func(p *puppet) { p.stand(at(3, 0.5), ammo); p.stand(at(3.5, 0.5), ammo) }, false},
		"looked away from":      {func(p *puppet) { p.stand(at(1.5, 0.5), ammo); p.stand(at(1.5, 0.5)) }, false},
		"died beside":           {func(p *puppet) { p.stand(at(3, 0.5), ammo); p.step(at(3, 0.5), 0, nil); p.stand(at(3, 0.5)) }, false},
	} {
		var survey Survey
		c.play(newPuppet(&survey, "a", welcomeTo(field(8, 1))))
		if items := survey.analyses()[0].items; len(items) != 1 || items[0].taken.Load() != c.taken {
			t.Errorf("%s: want one item with taken %t", name, c.taken)
		}
	}
}

func TestAnItemHiddenByFoliageIsNotPickedUp(t *testing.T) {
	var survey Survey
	p := newPuppet(&survey, "a", welcomeTo(".,."))
	p.stand(at(2.9, 0.5), pickup("ammo", at(2.05, 0.5)))
	p.stand(at(0.95, 0.5))
	if survey.analyses()[0].items[0].taken.Load() {
		t.Error("it counts as picked up")
	}
}

func TestMapsAreToldApartAndShared(t *testing.T) {
	hidden := func(campfire grid.Vec) *protocol.Welcome {
		welcome := welcomeTo(field(3, 1), protocol.Entity{Kind: protocol.KindCampfire, Pos: campfire})
		welcome.Map.Terrain = nil
		return welcome
	}
	var survey Survey
	var bots sync.WaitGroup
	for range 8 {
		bots.Go(func() {
			p := newPuppet(&survey, "a", welcomeTo("..."))
			for _, welcome := range []*protocol.Welcome{welcomeTo("..."), welcomeTo("..#"), hidden(at(1, 0)), hidden(at(0, 1))} {
				p.batch.Welcome = welcome
				p.stand(at(0.5, 0.5), pickup("ammo", at(1, 0)))
			}
		})
	}
	bots.Wait()
	for _, s := range survey.analyses() {
		if len(survey.played) != 4 || s.millis[0].Load() != 8*50 || len(s.items) != 1 {
			t.Errorf("%d maps; this one has %d ms and %d items", len(survey.played), s.millis[0].Load(), len(s.items))
		}
	}
}

func TestASurveyIsBounded(t *testing.T) {
	var survey Survey
	huge := welcomeTo(".")
	huge.Map = protocol.WorldMap{Width: grid.MaxSide, Height: grid.MaxSide, Cell: 1}
	p := newPuppet(&survey, "a", huge)
	var litter []protocol.Entity
	for i := range maxItems + 50 {
		litter = append(litter, pickup(fmt.Sprint("drop ", i), at(5, 5)))
	}
	p.stand(at(5, 5), litter...)
	if items := len(*p.data.items.Load()); items != maxItems || len(p.near) > maxNearItems || len(p.data.millis) != maxBinsAcross*maxBinsAcross {
		t.Errorf("%d items, %d near, %d bins", items, len(p.near), len(p.data.millis))
	}
	for width := range maxMaps + 3 {
		p.batch.Welcome = welcomeTo(field(1+width, 1))
		p.die(at(math.MaxFloat32, -1e7), 0)
	}
	if len(survey.played) != maxMaps || !survey.overflow {
		t.Errorf("%d maps are kept", len(survey.played))
	}
}

func steadyTick() func() {
	p := newPuppet(&Survey{}, "a", welcomeTo(field(64, 64)))
	seen := append(make([]protocol.Entity, 10), pickup("ammo", at(6, 5)), pickup("health", at(20, 5)))
	return func() {
		p.Note(brain.Note{Kind: brain.NoteGoal})
		p.stand(at(5, 5), seen...)
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	if allocations := testing.AllocsPerRun(100, steadyTick()); allocations != 0 {
		t.Errorf("%v allocations a tick", allocations)
	}
}

func BenchmarkObserve(b *testing.B) {
	for tick := steadyTick(); b.Loop(); {
		tick()
	}
}
