package match_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/testkit/sharedtest"
	"github.com/squadmate/squadmate/internal/tools/match"
	"github.com/squadmate/squadmate/protocol"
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

// playRung plays four a side on the named maps, or on the arena's own.
func playRung(t *testing.T, options match.Options, maps []string) (results []match.Result) {
	t.Helper()
	seeds := uint64(1)
	if options.Size, options.Rounds = 4, 3; sharedtest.Full() {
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

func TestLadder(t *testing.T) {
	type side struct{ brain, skill string }
	soldier := side{"soldier", "normal"}
	for _, rung := range []struct {
		name      string
		blue, red side
		delay     int
		share     float64 // of the rounds that blue must win
		sampled   bool    // lopsided enough to show in three rounds
	}{
		{"hunter", soldier, side{"hunter", "normal"}, 0, 0.9, true},
		{"hunter with delay", soldier, side{"hunter", "normal"}, 3, 0.9, false},
		{"sentry", soldier, side{"sentry", "normal"}, 0, 0.75, false},
		{"sentry with delay", soldier, side{"sentry", "normal"}, 3, 0.75, true},
		{"normal over easy", soldier, side{"soldier", "easy"}, 0, 0.65, true},
		{"hard over normal", side{"soldier", "hard"}, soldier, 0, 0.65, false},
		{"expert over hard", side{"soldier", "expert"}, side{"soldier", "hard"}, 0, 0.65, false},
		{"no influence", soldier, side{mutedSoldier, "normal"}, 0, 0.6, false},
	} {
		if !rung.sampled && !sharedtest.Full() {
			continue
		}
		t.Run(rung.name, func(t *testing.T) {
			onEachGround(t, func(t *testing.T, maps []string) {
				options := match.Options{Delay: rung.delay}
				options.Blue.Players = []match.Player{contestant(t, rung.blue.brain, rung.blue.skill, "")}
				options.Red.Players = []match.Player{contestant(t, rung.red.brain, rung.red.skill, "")}
				var rounds, wins, draws int
				var blueStuck, redStuck float64
				results := playRung(t, options, maps)
				for _, r := range results {
					rounds, wins, draws = rounds+r.Rounds, wins+r.Blue.Wins, draws+r.Draws
					blueStuck += r.Blue.StuckShare / float64(len(results))
					redStuck += r.Red.StuckShare / float64(len(results))
				}
				figures := fmt.Sprintf("won %d of %d, drew %d; stuck %.2f%% and %.2f%%", wins, rounds, draws, 100*blueStuck, 100*redStuck)
				if float64(wins) < rung.share*float64(rounds) || blueStuck >= 0.005 || redStuck >= 0.005 && rung.red.brain != "hunter" {
					t.Errorf("%s; want %v of the rounds, and under 0.5%% stuck", figures, rung.share)
				}
				t.Log(figures)
			})
		})
	}
}

// sidestepper is a stand-in for a person: it walks the waypoints, and
// sidesteps and shoots while an enemy is in range.
const sidestepper = `{
  extends: sentry,
  actions: {strafe: {exposure: 0, support: 0, press: 0}},
  conditions: {in_range: {use: enemy_distance, below: 0.9, until: 1}},
  machines: {main: {states: {
    chase: {transitions: [{if: in_range, then: duel}, {if: not enemy_visible, then: search}, {if: failed, then: watch}]},
    duel: {do: strafe, transitions: [{if: not in_range, then: chase}]}}}}
}`

// meanLife returns how many seconds a stand-in for a person lives beside a
// companion. Its two other team-mates and the four opponents are sentries.
// Only the companion may have medkits.
func meanLife(t *testing.T, standInBrain string, companion match.Player, maps []string) float64 {
	t.Helper()
	sentry := contestant(t, "sentry", "normal", "")
	sentry.Kit = withoutMedkits()
	standIn := contestant(t, standInBrain, "normal", "")
	standIn.Name, standIn.Kind, standIn.Kit = "stand-in", protocol.RoleHuman, withoutMedkits()

	var ticks, deaths atomic.Int64
	options := match.Options{
		Blue: match.Team{Players: []match.Player{standIn, companion, sentry, sentry}},
		Red:  match.Team{Players: []match.Player{sentry}},
		Observe: func(match.Round) match.Observer {
			return func(tick *match.Tick) {
				for i := range tick.Participants {
					switch participant := &tick.Participants[i]; {
					case participant.Player != standIn.Name:
					case tick.Last:
						deaths.Add(int64(tick.Game.Stats(participant.ID).Deaths))
					case participant.Input.Perception.Self.Alive():
						ticks.Add(1)
					}
				}
			}
		},
	}
	playRung(t, options, maps)
	return float64(ticks.Load()) / arena.TickRate / float64(max(deaths.Load(), 1))
}

func withoutMedkits() *arena.Kit {
	kit := arena.DefaultKit()
	kit.Medkits, kit.MaxMedkits = 0, 0
	return &kit
}

func TestLadderMedicProlongsAPlayersLife(t *testing.T) {
	if !sharedtest.Full() {
		t.Skip("set SQUADMATE_FULL=1: lives vary too much for a sample")
	}
	onEachGround(t, func(t *testing.T, maps []string) {
		soldier := contestant(t, "soldier", "normal", "auto")
		soldier.Kit = withoutMedkits()
		for name, standIn := range map[string]string{"sidesteps": sidestepper, "charges": "sentry"} {
			t.Run(name, func(t *testing.T) {
				with, without := meanLife(t, standIn, contestant(t, "medic", "normal", ""), maps), meanLife(t, standIn, soldier, maps)
				t.Logf("%.1f s with a medic and %.1f s with a soldier: %.2f times", with, without, with/without)
				if with <= without {
					t.Error("the medic does not help")
				}
			})
		}
	})
}
