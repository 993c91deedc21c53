//go:build e2e

package inspect

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/testkit/browsertest"
	"github.com/squadmate/squadmate/protocol"
)

// restartable serves one process after another at one address.
func restartable(t *testing.T, first http.Handler) (url string, restart func(http.Handler)) {
	var current atomic.Value
	current.Store(first)
	url, _ = serve(t, func(Access) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().(http.Handler).ServeHTTP(w, r) })
	}, "")
	return url, func(next http.Handler) { current.Store(next) }
}

// fleetOf lists bots given as name:brain, in that order.
func fleetOf(t *testing.T, bots ...string) http.Handler {
	live := &Live{}
	for _, bot := range bots {
		name, brainName, _ := strings.Cut(bot, ":")
		s := newStage(live, name, stock(brainName), must(grid.New(20, 20, 1)), grid.Vec{X: 10, Y: 10})
		keepThinking(t, func() { s.think() })
	}
	return live.Handler(onLoopback)
}

func TestE2EAPageKnowsItsProcess(t *testing.T) {
	url, restart := restartable(t, fleetOf(t, "qa-10:medic", "qa-7:soldier", "Qa-9:medic"))
	page := browsertest.Open(t, url+"#bot=qa-7")
	page.Tolerate("404")
	page.WaitText("#planners", "fight")
	page.Wait(`[...document.querySelectorAll("#bots b")].map((name) => name.textContent).join() === "qa-7,Qa-9,qa-10"`)

	page.Click("#pause")
	restart(fleetOf(t, "qa-7:sentry", "qa-8:soldier"))
	page.WaitText("#notice", "has ended")
	page.WaitText("#mode", "gone")
	page.Click("#pause")
	page.WaitText("#mode", "live")
	page.Wait(`document.querySelector(".state.current") && !document.querySelector(".goals") && location.hash === "#bot=qa-7"`)

	restart(fleetOf(t, "Ash-k3f2xq:soldier"))
	page.WaitText("#notice", "the new one has no bot of that name")
	page.WaitText("#mode", "gone")
	page.Screenshot("gone")
	page.Click("#bots button")
	page.WaitText("#name", "Ash-k3f2xq")
	page.WaitText("#mode", "live")
}

func TestE2EAReplayGoesToATickAndStaysOneRecording(t *testing.T) {
	recording := markedRecording()
	recording.Difference = &Difference{Step: 40, Recorded: `{"move":[1,0]}`, Replayed: `<b>none</b>`}
	url, restart := restartable(t, open(t, recording).Handler(onLoopback))
	page := browsertest.Open(t, url)
	page.Tolerate("400")
	page.WaitText("#tick", "tick 1040")
	page.WaitText("#difference", `Recorded {"move":[1,0]}Replayed <b>none</b>`)
	page.Screenshot("difference")
	checkNarrow(page, "difference")

	page.Fill("#wanted-tick", "570")
	page.Click("#go-to button")
	page.WaitText("#notice", "no tick 570; it runs from tick 1000 to tick 1319")
	page.Fill("#wanted-tick", "1200")
	page.Click("#go-to button")
	page.Wait(`location.hash === "#bot=Ash&tick=1200" && document.querySelector("#difference").hidden`)
	page.Run(`location.hash = "#bot=Ash&tick=1100"`)
	page.WaitText("#tick", "tick 1100")

	page.Click("#back")
	page.Press("Space")
	page.WaitText("#play", "Pause")
	page.Wait(`document.querySelector("#slider").valueAsNumber > 100`)

	restart(open(t, recordingOf(play("sentry", 50, false))).Handler(onLoopback))
	page.WaitText("#notice", "no longer served")
	page.Wait(`document.querySelector("#replay-controls").inert && document.querySelector("#name").textContent === "Ash"`)
}

func TestE2EThePageShowsHitsTheKillerMachinesAndTheBody(t *testing.T) {
	var live Live
	s := newStage(&live, "Ash", stock("worker"), must(grid.New(30, 20, 1)), grid.Vec{X: 15.5, Y: 10.5})
	s.batch.Welcome.Rules.Motion.Acceleration = 5
	s.batch.Welcome.Rules.Abilities = []protocol.Ability{{Name: "rifle", Type: protocol.AbilityShot, Magazine: 8}}
	s.batch.Perception.Self.Loaded.Set("rifle", 3)
	s.batch.Roster = &protocol.Roster{Players: []protocol.Player{{ID: 2, Name: "Kim", Kind: protocol.RoleHuman, Team: "red"}}}
	s.batch.Perception.Seen = []protocol.Entity{
		{ID: 3, Kind: protocol.KindFlag, Team: "red", Pos: grid.Vec{X: 20, Y: 10}},
		{ID: 4, Kind: protocol.KindBase, Team: "blue", Pos: grid.Vec{X: 10, Y: 10}, Radius: 2},
	}
	s.think()
	s.probe.mind.Bot().Assign(protocol.Assignment{Role: "defend", Reason: "nobody guards the flag"})
	for range 10 { // one long burn
		s.think(protocol.Event{Type: protocol.EventHit, Damage: 1})
	}
	s.think(protocol.Event{Type: protocol.EventHit, From: 2, Damage: 90}, protocol.Event{Type: protocol.EventDied, ID: 1, By: 2})
	keepThinking(t, func() { s.think() })

	url, _ := serve(t, live.Handler, "")
	page := browsertest.Open(t, url)
	page.Wait(`document.querySelectorAll('#timeline [data-kind="hit"]').length === 2`)
	for _, text := range []string{"Kim90 damage", "killed by Kim", "in main"} {
		page.WaitText("#timeline", text)
	}
	page.WaitText("#body", "rifle shot: ready, 3 of 8 loaded")
	page.WaitText("#body", "accelerates at 5 m/s²")
	page.WaitText("#order", "Role defend: nobody guards the flag")
	page.Screenshot("body")
}
