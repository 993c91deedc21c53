package playtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/protocol"
)

func TestCarriersLeaveTheirRoutesTheirDeathsAndTheBalance(t *testing.T) {
	var survey Survey
	objectives := func(carrier protocol.ID) []protocol.Entity {
		return []protocol.Entity{
			{Kind: protocol.KindBase, Team: "blue", Pos: at(2, 5), Radius: 1},
			{Kind: protocol.KindZone, Team: "red", Pos: at(15, 2), Radius: 2},
			{Kind: protocol.KindFlag, Team: "red", Pos: at(28, 5), Carrier: carrier},
		}
	}
	blue, red := newPuppet(&survey, "Ada", welcomeTo(field(30, 10))), newPuppet(&survey, "Bo", welcomeTo(field(30, 10)))
	blue.batch.Perception.Self.Team, red.batch.Perception.Self.Team = "blue", "red"
	red.stand(at(25, 8), objectives(0)...)
	for range 2 {
		blue.stand(at(20.5, 5.5), objectives(1)...)
		blue.step(at(20.5, 5.5), 0, objectives(0))
	}
	for _, end := range []float64{12, 2.5} { // the flag is taken from it, and then brought home
		blue.stand(at(end, 5), objectives(1)...)
		blue.stand(at(end, 5), objectives(0)...)
	}
	blue.die(at(5, 5), 0)

	s := survey.analyses()[0]
	if spot := wantOne(t, s, kindDeaths, at(20.5, 5.5), 0.1); spot.detail != "2 of 2 carriers that died." {
		t.Errorf("%+v", spot)
	}
	v := s.view(1, strings.Clone)
	if got, want := fmt.Sprint(v.Balance), "[[Side of the map Deaths Flags taken Brought home Zones held] [blue 3 4 1 0%] [red 0 0 0 100%]]"; got != want {
		t.Errorf("the balance is %s, want %s", got, want)
	}
	if s.carriedMillis[5*30+20].Load() != 100 || s.carriedMillis[5*30+5].Load() != 0 || len(v.Marks) != 2 ||
		!slices.ContainsFunc(v.Layers, func(layer layerView) bool { return layer.Class == "carried" }) {
		t.Errorf("the route is wrong, or is missing beside %v", v.Marks)
	}
}

func TestASideIsFavouredOnlyBeyondChance(t *testing.T) {
	for wins, want := range map[[2]int64]string{{4, 0}: "", {19, 11}: "", {21, 9}: "blue", {0, 7}: "red"} {
		s := analysis{mapData: &mapData{sides: map[string]*side{}}}
		s.sideOf("blue").wins.Store(wins[0])
		s.sideOf("red").wins.Store(wins[1])
		if got := s.favouredSide(); got != want {
			t.Errorf("%v: got %q", wins, got)
		}
	}
}
