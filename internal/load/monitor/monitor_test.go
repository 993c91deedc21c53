package monitor

import (
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/squadmate/squadmate/internal/load/fleet"
	"github.com/squadmate/squadmate/internal/load/report"
)

type fixedFleet struct{ playing int }

func (f fixedFleet) Bots() (playing, wanted int) { return f.playing, 5 }

func (f fixedFleet) Ready() bool { return f.playing > 0 }

func (fixedFleet) Tally() (*report.Tally, fleet.Waiting) {
	tally := &report.Tally{Joins: 7, JoinFailures: report.Causes{"full": 2}}
	tally.Ack.Record(50 * time.Millisecond)
	tally.Ack.Record(200 * time.Millisecond)
	tally.Ping.Record(time.Millisecond)
	tally.PlayTicks, tally.MissingTicks = 30, 10
	tally.Game = map[string]report.GameFigure{"score": {Bots: 2, Sum: 9, Max: 7}}
	return tally, fleet.Waiting{Starved: 2, Longest: 1500 * time.Millisecond}
}

func get(fleet Fleet, path string) *httptest.ResponseRecorder {
	mux, response := http.NewServeMux(), httptest.NewRecorder()
	Mount(mux, fleet)
	mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
	return response
}

func TestAFleetWithoutItsServerIsHealthyButNotReady(t *testing.T) {
	got := [3]int{get(fixedFleet{0}, "/healthz").Code, get(fixedFleet{0}, "/readyz").Code, get(fixedFleet{1}, "/readyz").Code}
	if got != [3]int{200, 503, 200} {
		t.Errorf("got %v", got)
	}
}

func TestMetrics(t *testing.T) {
	metrics := get(fixedFleet{3}, "/metrics").Body.String()
	for _, line := range []string{
		`bots_playing 3`, `joins_total 7`, `join_failures_total{cause="full"} 2`, `disconnects_total{cause="lost"} 0`,
		`disconnects_total{cause="shutdown"} 0`, `due_ticks_total 40`, `bots_starved 2`, `longest_wait_seconds 1.5`,
		`game_figure{name="score",statistic="mean"} 4.5`,
		`latency_seconds_bucket{kind="ack",le="0.045"} 0`, `latency_seconds_bucket{kind="ack",le="0.06"} 1`,
		`latency_seconds_sum{kind="ack"} 0.25`, `latency_seconds_count{kind="ping"} 1`,
	} {
		if !strings.Contains(metrics, "\nsquadmate_"+line+"\n") {
			t.Errorf("no line %s", line)
		}
	}

	docs, err := os.ReadFile("../../../docs/reports.md")
	if err != nil {
		t.Fatal(err)
	}
	names := report.FigureNames()
	for _, match := range regexp.MustCompile(`# TYPE squadmate_(\w+)`).FindAllStringSubmatch(metrics, -1) {
		names = append(names, match[1])
	}
	for _, name := range names {
		if !strings.Contains(string(docs), "`"+name+"`") {
			t.Errorf("docs/reports.md does not describe %s", name)
		}
	}
}
