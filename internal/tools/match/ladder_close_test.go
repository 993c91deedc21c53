//go:build e2e

package match_test

import (
	"testing"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/tools/match"
)

const (
	withoutTactics = "{extends: soldier, schemes: {team.tactics: {on: false}}}"
	standsAndWaits = `{extends: soldier, schemes: {team.tactics: {on: false}},
  planners: {main: {fallback: look_around, goals: {find_noise: null, close_ranks: null}}}}`
	firstGunOnly = "{extends: soldier, schemes: {combat: {abilities: [gun]}}}"
)

// TestE2ELadder plays the pairings that are too close to show in three rounds.
func TestE2ELadder(t *testing.T) {
	climb(t, []rung{
		{"no tactics", normalSoldier, side{withoutTactics, "normal"}, match.Options{Rounds: 48}, 0.7, 0.53},
		{"stands and waits", normalSoldier, side{standsAndWaits, "normal"}, match.Options{Rounds: 48}, 0.75, 0.58},
		{"first gun only", normalSoldier, side{firstGunOnly, "normal"}, match.Options{Rounds: 18, Arena: arena.Options{Extras: true}}, 0.7, 0.55},
	})
}
