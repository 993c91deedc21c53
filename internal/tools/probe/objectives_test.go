package probe

import (
	"math"
	"strings"
	"testing"
)

// withObjectives is a room whose body is blue, and in which bend changes a red flag and a blue base.
func withObjectives(bend func(perception, flag, base object)) room {
	return bending("perception", func(p object) {
		flag := object{"id": 2, "kind": "flag", "team": "red", "pos": []int{11, 6}, "home": []int{11, 6}}
		base := object{"id": 3, "kind": "base", "team": "blue", "pos": []int{2, 2}, "radius": 1.5}
		p["self"].(object)["team"] = "blue"
		p["seen"] = []object{flag, base}
		bend(p, flag, base)
	})
}

func TestObjectivesThatKeepToTheProtocolHaveNoFinding(t *testing.T) {
	for name, bend := range map[string]func(p, flag, base object){
		"at rest":                        func(_, _, _ object) {},
		"carried":                        func(p, flag, _ object) { flag["carrier"], flag["pos"] = 1, p["self"].(object)["pos"] },
		"a base whose rim is on the map": func(_, _, base object) { base["pos"] = []int{-1, 2} },
		"a home for a base":              func(_, _, base object) { base["kind"], base["home"] = "flag", base["pos"] },
		"loot that is gone for good": func(p, _, base object) {
			if p["tick"].(int) > 30 {
				p["seen"] = []object{base}
			}
		},
	} {
		if report := probeOf(t, withObjectives(bend).serve); len(report.Findings) > 0 || !strings.Contains(report.String(), "ok     objectives 2 were seen") {
			t.Errorf("%s:\n%s", name, report)
		}
	}
}

func TestEachFaultOfAnObjectiveIsNamed(t *testing.T) {
	for want, bend := range map[string]func(p, flag, base object){
		"base 3 has no radius":   func(_, _, base object) { delete(base, "radius") },
		"base 3 has no team":     func(_, _, base object) { delete(base, "team") },
		"flag 2 is at [352, 19]": func(_, flag, _ object) { flag["home"] = []int{352, 19} },
		"base 3 is at [-2, 2]":   func(_, _, base object) { base["pos"] = []int{-2, 2} },
		"m from its carrier":     func(_, flag, _ object) { flag["carrier"] = 1 },
		"who is dead": func(p, flag, base object) {
			flag["carrier"] = 4
			p["seen"] = []object{flag, base, {"id": 4, "kind": "player", "pos": flag["pos"], "hp": 0}}
		},
		"flag 2 was left out of seen": func(p, _, base object) {
			if facing := p["self"].(object)["facing"].(float64); math.Abs(facing-1.4) < 0.3 {
				p["seen"] = []object{base}
			}
		},
	} {
		wantFault(t, probeOf(t, withObjectives(bend).serve), Objectives, want)
	}
	onlyALandmark := bending("welcome", func(w object) {
		w["map"].(object)["landmarks"] = []object{{"id": 2, "kind": "zone", "pos": []int{3, 3}, "radius": 2}}
	})
	wantFault(t, probeOf(t, onlyALandmark.serve), Objectives, "zone 2 is among the landmarks")
}

func TestDoubtfulObjectivesAreOnlyAWarning(t *testing.T) {
	for want, bend := range map[string]func(p, flag, base object){
		"carried by 9, who is not in the roster": func(_, flag, _ object) { flag["carrier"] = 9 },
		`"blue" has nowhere to bring it`:         func(_, _, base object) { base["team"] = "Blue" },
	} {
		if report := probeOf(t, withObjectives(bend).serve); report.Faults() > 0 || !strings.Contains(report.String(), want) {
			t.Errorf("want a warning with %q:\n%s", want, report)
		}
	}
}
