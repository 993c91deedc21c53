package match_test

import (
	"cmp"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/internal/tools/match"
)

// The ladder measures how well the stock brains play. With SQUADMATE_FULL=1 it
// plays 200 rounds a rung and prints the figures of docs/performance.md.

const (
	// ladderSeeds is how many seeds share a rung's rounds, since on a map with
	// no spawns each seed is another battlefield.
	ladderSeeds     = 10
	firstLadderSeed = 7001
	mutedSoldier    = "{extends: soldier, tuning: {influence: {muted: true}}}"
)

func contestant(t *testing.T, brainFile, skillName, pair string) match.Player {
	t.Helper()
	registry := behavior.Registry()
	def, err := registry.Load(brainFile)
	if brainFile[0] == '{' {
		def, err = registry.Parse("variant.yaml", []byte(brainFile))
	}
	if err != nil {
		t.Fatal(err)
	}
	skill, err := brain.LoadSkill(skillName)
	if err != nil {
		t.Fatal(err)
	}
	return match.Player{Name: def.Name(), NewMind: func(seed uint64, onNote func(brain.Note)) client.Mind {
		return brain.NewMind(def, brain.MindOptions{Skill: skill, Seed: seed, Pair: pair, OnNote: onNote})
	}}
}

// playRung plays four a side on the named maps, or on the arena's own. A sample
// is options.Rounds rounds, or else three.
func playRung(t *testing.T, options match.Options, maps []string) (results []match.Result) {
	t.Helper()
	seeds := uint64(1)
	options.Size = 4
	options.Rounds = cmp.Or(options.Rounds, 3)
	if sharedtest.Full() {
		seeds, options.Rounds = ladderSeeds, 200/ladderSeeds
	}
	for i := range seeds {
		options.Seed = firstLadderSeed + i
		var err error
		if options.Levels, err = match.LoadLevels(options.Seed, maps...); err != nil {
			t.Fatal(err)
		}
		result, err := match.Run(t.Context(), options)
		if err != nil || len(result.Problems) > 0 {
			t.Fatal(err, result.Problems)
		}
		results = append(results, result)
	}
	return results
}

func onEachGround(t *testing.T, test func(t *testing.T, maps []string)) {
	t.Helper()
	if testing.Short() {
		t.Skip("whole rounds are slow")
	}
	t.Run("arena", func(t *testing.T) { test(t, nil) })
	if sharedtest.Full() {
		t.Run("den312d", func(t *testing.T) { test(t, []string{sharedtest.Path(t, "data/movingai/dao/den312d.map")}) })
	}
}

type side struct{ brain, skill string }

var normalSoldier = side{"soldier", "normal"}

// rung is one pairing. A few rounds say little about who wins them, so a sample
// is judged by blue's share of all points. Each bound is about two standard
// errors under the measured share, and never under the half that equal teams score.
type rung struct {
	name      string
	blue, red side
	options   match.Options
	wins      float64 // share of the rounds that blue must win in a full run
	points    float64 // share of the points that it must score in a sample
}

func TestLadder(t *testing.T) {
	delayed := match.Options{Delay: 3}
	climb(t, []rung{
		{"hunter", normalSoldier, side{"hunter", "normal"}, match.Options{}, 0.9, 0.72},
		{"hunter with delay", normalSoldier, side{"hunter", "normal"}, delayed, 0.9, 0.72},
		{"sentry", normalSoldier, side{"sentry", "normal"}, match.Options{}, 0.75, 0.7},
		{"sentry with delay", normalSoldier, side{"sentry", "normal"}, delayed, 0.75, 0.7},
		{"normal over easy", normalSoldier, side{"soldier", "easy"}, match.Options{Rounds: 6}, 0.65, 0.64},
		{"hard over normal", side{"soldier", "hard"}, normalSoldier, match.Options{}, 0.65, 0.6},
		{"expert over hard", side{"soldier", "expert"}, side{"soldier", "hard"}, match.Options{}, 0.65, 0.59},
		{"no influence", normalSoldier, side{mutedSoldier, "normal"}, match.Options{}, 0.6, 0.6},
	})
}

func climb(t *testing.T, rungs []rung) {
	t.Helper()
	for _, r := range rungs {
		t.Run(r.name, func(t *testing.T) { onEachGround(t, r.play) })
	}
}

func (r rung) play(t *testing.T, maps []string) {
	options := r.options
	options.Blue.Players = []match.Player{contestant(t, r.blue.brain, r.blue.skill, "")}
	options.Red.Players = []match.Player{contestant(t, r.red.brain, r.red.skill, "")}
	var rounds, wins, draws, bluePoints, redPoints int
	var blueStuck, redStuck float64
	results := playRung(t, options, maps)
	for _, result := range results {
		rounds += result.Rounds
		wins += result.Blue.Wins
		draws += result.Draws
		bluePoints += result.Blue.Score
		redPoints += result.Red.Score
		blueStuck += result.Blue.StuckShare / float64(len(results))
		redStuck += result.Red.StuckShare / float64(len(results))
	}
	points := float64(bluePoints) / float64(max(bluePoints+redPoints, 1))
	t.Logf("won %d of %d, drew %d; %d points to %d (%.2f); stuck %.2f%% and %.2f%%",
		wins, rounds, draws, bluePoints, redPoints, points, 100*blueStuck, 100*redStuck)
	if sharedtest.Full() && float64(wins) < r.wins*float64(rounds) {
		t.Errorf("blue must win %v of the rounds", r.wins)
	}
	if !sharedtest.Full() && points < r.points {
		t.Errorf("blue must score %v of the points", r.points)
	}
	if blueStuck >= 0.005 || redStuck >= 0.005 && r.red.brain != "hunter" {
		t.Error("a team must be stuck for under 0.5% of its time")
	}
}
