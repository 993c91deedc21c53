package playtest

import (
	"bytes"
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/behavior"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/tools/match"
	"github.com/squadmate/squadmate/protocol"
)

// The faults planted in the vault.
const vault = "testdata/vault.txt"

var vaultTrap, vaultPickup = at(23.5, 10.5), at(24.5, 3.5)

func soldiersOn(survey *Survey, maps ...string) match.Options {
	team := match.Team{Brain: "soldier", Skill: "normal", Players: []match.Player{
		match.BrainPlayer(must(behavior.Registry().Load("soldier")), must(brain.LoadSkill("normal"))),
	}}
	return match.Options{
		Blue: team, Red: team, Size: 3, Rounds: 2, Seed: 1, Levels: must(match.LoadLevels(1, maps...)),
		Arena: arena.Options{RoundSeconds: 40}, Observe: survey.WatchRound,
	}
}

// steered is a player whose move depends only on where it stands.
type steered func(pos grid.Vec) grid.Vec

func (s steered) Think(batch *protocol.Batch) protocol.Command {
	return protocol.Command{Tick: batch.Perception.Tick, Move: s(batch.Perception.Self.Pos)}
}

func (s steered) team() match.Team {
	return match.Team{Brain: "steered", Players: []match.Player{{Name: "steered", NewMind: func(uint64, func(brain.Note)) client.Mind { return s }}}}
}

// rushing takes the vault's middle lane whatever is there, as a careful brain may not.
var rushing = steered(func(pos grid.Vec) grid.Vec {
	return at((vaultTrap.X-pos.X)/10, vaultTrap.Y-pos.Y).Unit()
}).team()

func TestTheReportPointsAtAPlantedTrapAndAWalledOffPickup(t *testing.T) {
	for _, hidden := range []bool{false, true} {
		var survey Survey
		options := soldiersOn(&survey, vault)
		options.Red, options.Arena.HideMap = rushing, hidden
		result := must(match.Run(t.Context(), options))
		s := survey.analyses()[0]
		if first := s.findings()[0]; first.kind != kindTrap || first.pos.Dist(vaultTrap) > 2.8 {
			t.Errorf("hidden map %t: the trap is not first in %+v", hidden, s.findings())
		}
		if deaths := result.Blue.Deaths + result.Red.Deaths; s.deaths.total() != deaths {
			t.Errorf("%d deaths on the map, and %d in the result", s.deaths.total(), deaths)
		}
		if !hidden {
			wantOne(t, s, kindWalledOff, vaultPickup, 0)
			continue
		}
		learned, truth := 0, options.Levels[0].Map.Terrain
		for cell := range s.reach {
			if s.terrainAt(cell).StopsBodies() && truth.At(truth.CellAt(s.centre(cell))).StopsBodies() {
				learned++
			}
		}
		if learned < 100 || len(s.remarks(strings.Clone)) != 2 {
			t.Errorf("%d true walls were learned; remarks: %q", learned, s.remarks(strings.Clone))
		}
	}
}

func TestItemsPickedUpAreThoseThatTheArenaGave(t *testing.T) {
	var survey Survey
	var given sync.Map
	options := soldiersOn(&survey)
	options.Rounds, options.Observe = 3, func(round match.Round) match.Observer {
		watch := survey.WatchRound(round)
		return func(tick *match.Tick) {
			watch(tick)
			for _, event := range tick.World.Events {
				if event.Type == "x-took" {
					given.Store([2]any{round.Level.Map.Name, event.Pos.Value}, true)
				}
			}
		}
	}
	must(match.Run(t.Context(), options))
	outcomes := map[bool]int{}
	for _, s := range survey.analyses() {
		for _, it := range s.items {
			_, want := given.Load([2]any{s.file.Name, it.pos})
			if outcomes[want]++; it.taken.Load() != want {
				t.Errorf("%s: %s at %v has taken %t", s.file.Name, it.name, it.pos, !want)
			}
		}
	}
	if len(survey.analyses()) != 3 || outcomes[true] == 0 || outcomes[false] == 0 {
		t.Errorf("%d maps, with items taken and not: %v", len(survey.analyses()), outcomes)
	}
}

func TestAMindWithoutANavigatorIsSeenStuckOnceForEachSpell(t *testing.T) {
	var survey Survey
	options := soldiersOn(&survey, vault)
	options.Blue = steered(func(grid.Vec) grid.Vec { return at(0, -1) }).team()
	options.Red, options.Rounds, options.Arena.RoundSeconds = options.Blue, 1, 20
	options.Size = 1
	must(match.Run(t.Context(), options))
	if stuck := survey.analyses()[0].stuck; stuck.total() != 2 {
		t.Errorf("two bodies pushed at walls: %v", stuck)
	}
}

func TestAMatchsPageDoesNotDependOnTheCores(t *testing.T) {
	page := func(workers int) []byte {
		var survey Survey
		options := soldiersOn(&survey, vault, "foundry")
		options.Rounds, options.Workers, options.Arena.RoundSeconds = 4, workers, 10
		return must(MatchPage(must(match.Run(t.Context(), options)), &survey))
	}
	if !bytes.Equal(page(1), page(4)) {
		t.Error("the pages differ")
	}
}

func TestAMatchsPagePointsAtNoRecording(t *testing.T) {
	var survey Survey
	options := soldiersOn(&survey, vault)
	options.Red, options.Rounds = rushing, 2
	page := must(MatchPage(must(match.Run(t.Context(), options)), &survey))
	if !bytes.Contains(page, []byte("kills here")) || bytes.Contains(page, []byte("at tick")) {
		t.Error("want a trap among the findings, and no tick to look up")
	}
}

func TestAStoppedMatchSaysSoAndMapsOnlyItsFinishedRounds(t *testing.T) {
	var survey Survey
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	options := soldiersOn(&survey, vault)
	options.Red, options.Rounds, options.Workers = rushing, 4, 1
	options.Observe = func(round match.Round) match.Observer {
		watch := survey.WatchRound(round)
		return func(tick *match.Tick) {
			watch(tick)
			if round.Index == 1 && tick.Game.Round().Scores != [2]int{} {
				stop()
			}
		}
	}
	result, _ := match.Run(ctx, options)
	if got, want := survey.analyses()[0].deaths.total(), result.Blue.Deaths+result.Red.Deaths; got != want {
		t.Errorf("%d deaths on the map, and %d in the result", got, want)
	}
	if page := must(MatchPage(result, &survey)); !bytes.Contains(page, []byte(`<li class="warning">The match was stopped after 1 of 4 rounds.`)) {
		t.Error("the page does not say that the match was stopped")
	}
}
