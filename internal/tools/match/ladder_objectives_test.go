package match_test

import (
	"testing"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/tools/match"
)

var (
	// rusher has no role but attack. It takes the shortest path, and shoots without stopping.
	rusher = side{`{extends: soldier, conditions: {role.declines_fight: {use: role.assigned}},
  schemes: {team.objectives: {guards: 0, escorts: 0, retrievers: 0, spread: false, daring: 1, carrier_daring: 1}},
  planners: {main: {goals: {role.evade: null}}}}`, "normal"}
	ignoresObjective = side{"{extends: soldier, schemes: {team.objectives: {on: false}}}", "normal"}
)

func inMode(mode arena.Mode, rounds int) match.Options {
	return match.Options{Rounds: rounds, Arena: arena.Options{Mode: mode}}
}

func TestLadderObjectives(t *testing.T) {
	climb(t, []rung{
		{"flags ignored", normalSoldier, ignoresObjective, inMode(arena.CaptureTheFlag, 3), 0.95, 0.8},
		{"zones ignored", normalSoldier, ignoresObjective, inMode(arena.Zones, 3), 0.95, 0.72},
		{"zones rushed", normalSoldier, rusher, inMode(arena.Zones, 3), 0.7, 0.54},
	})
}
