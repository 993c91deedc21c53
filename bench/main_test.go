package main

import (
	"strings"
	"testing"

	"github.com/squadmate/squadmate/internal/testkit/navtest"
)

func TestMain(m *testing.M) {
	runRole()
	m.Run()
}

func TestEveryGroupAgreesWithItsPeersWithoutPublicData(t *testing.T) {
	for _, g := range groups {
		t.Run(g.name, func(t *testing.T) {
			var out strings.Builder
			if err := run(&out, []group{g}, settings{rounds: 1, brief: true}); err != nil {
				t.Fatal(err)
			}
			if strings.Count(out.String(), "|\n") < 3 {
				t.Errorf("the table has no rows:\n%s", &out)
			}
		})
	}
}

func TestAPeerThatDisagreesIsAnError(t *testing.T) {
	costs := func(cost float64) finder { return func(navtest.Trip) float64 { return cost } }
	peer := pathPeer{name: "peer", find: costs(100.1), agrees: sameCost}
	if _, _, err := timePaths(settings{rounds: 1, brief: true}, "work", make([]navtest.Trip, 1), costs(100), peer); err == nil {
		t.Error("costs of 100 and 100.1 passed as equal")
	}
}

func TestAnUnknownGroupIsRefusedByName(t *testing.T) {
	if _, err := choose([]string{"shortest", "longest"}); err == nil || !strings.Contains(err.Error(), `"longest"`) {
		t.Errorf("got %v", err)
	}
}
