package launch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/squadmate/squadmate/internal/arena/server"
	"github.com/squadmate/squadmate/internal/load/fleet"
)

func TestAFleetsPageHasItsVerdictLatencyAndMap(t *testing.T) {
	const vault = "../../tools/playtest/testdata/vault.txt"
	for name, c := range map[string]struct {
		arena   server.Options
		setting string
		want    string
	}{
		"a built-in map": {server.Options{Map: "grove"}, "", "<bdi>grove</bdi>"},
		"a map's file":   {server.Options{Map: vault}, "BOT_MAP=" + vault, "Walled-off pickup: <bdi>power</bdi>"},
		"a hidden map":   {server.Options{Map: vault, HideMap: true}, "", "The server sent no map"},
	} {
		t.Run(name, func(t *testing.T) {
			address, _ := startArena(t, c.arena)
			path, began := filepath.Join(t.TempDir(), "report.html"), time.Now()
			r := play(t, must(prepare(Additions{}, "BOT_SERVER_URL="+address, "BOT_COUNT=2", "BOT_REPORT="+path, c.setting)))
			r.awaitPlay(t, 2, began)
			r.stop()
			page := string(must(os.ReadFile(path)))
			for _, want := range []string{c.want, ">Passed<", "Latency over time", "Where bots went"} {
				if !strings.Contains(page, want) {
					t.Errorf("no %q in the page", want)
				}
			}
		})
	}
}

func TestNoBotIsSurveyedWithoutAnHTMLReport(t *testing.T) {
	for _, setting := range []string{"", "BOT_REPORT=" + filepath.Join(t.TempDir(), "report.json")} {
		plan := must(prepare(Additions{}, setting))
		if plan.attachSurvey(); len(plan.minds.tappers) != 0 {
			t.Errorf("with %q the bots are tapped", setting)
		}
	}
}

func TestADemosReportNamesItsCompanions(t *testing.T) {
	plan := must(prepare(Additions{}))
	run := must(plan.Start(StartOptions{Demo: true}))
	before := run.unfinishedReport().Processes[0].Brain
	plan.minds.newMind(fleet.Identity{Name: "Doc", Partner: "Kim"})
	if after := run.unfinishedReport().Processes[0].Brain; before != "soldier" || after != "soldier, and medic as a companion" {
		t.Errorf("the brains were %q, and then %q", before, after)
	}
}
