package playtest

import (
	"strings"
	"testing"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/protocol"
)

const markup = `"><img src=x onerror=alert(1)></style></title>{{.}}`

// outage returns a judged run whose server slowed down, went away and came back.
func outage(failure string) *report.Report {
	var whole report.Tally
	var timeline report.Timeline
	began := time.Unix(1_800_000_000, 0)
	for second := range 50 {
		var tally report.Tally
		for sample := range 100 {
			if second < 30 || second >= 35 {
				tally.Ack.Record(time.Duration(50+sample*sample*(second%35)/3000) * time.Millisecond)
			}
		}
		if tally.Ack.Count() == 0 {
			tally.JoinFailures.Count("unreachable", 2)
		}
		timeline.Record(began.Add(time.Duration(second)*time.Second), 4, &tally)
		whole.Add(&tally)
	}
	r := report.New(report.Process{Server: "ws://game.example/ws", Brain: "soldier", Bots: 4, Started: began, Ended: began.Add(50 * time.Second), Failure: failure}, &report.Report{Tally: whole, Timeline: timeline})
	var thresholds report.Thresholds
	if err := thresholds.UnmarshalText([]byte("latency_p50<100ms,join_failures<1")); err != nil {
		panic(err)
	}
	r.Judge(thresholds)
	return r
}

// rudePage has markup and a secret wherever a server's words are shown.
func rudePage() []byte {
	survey := Survey{Redact: strings.NewReplacer("hunter2", "[hidden]").Replace}
	p := newPuppet(&survey, markup, welcomeTo(field(30, 12), protocol.Entity{ID: 7, Kind: protocol.KindHazard, Pos: at(9, 9), Radius: 1}))
	p.stand(at(1, 1), pickup(markup, at(5, 5)), pickup("hunter2\x1b\xff", at(-9, 1e7)), pickup(strings.Repeat("W", 64), at(30, 0)))
	p.die(at(9, 9), 7)
	p.die(at(9, 9), 7)
	return must(FleetPage(outage("kicked: "+markup), &survey))
}

func TestAServersWordsStayTextAndHoldNoSecret(t *testing.T) {
	page := string(rudePage())
	for _, banned := range []string{"<img", "hunter2", "\x1b", "\xff", "ZgotmplZ", "NaN%"} {
		if strings.Contains(page, banned) {
			t.Errorf("the page holds %q", banned)
		}
	}
	if !strings.Contains(page, "&lt;img src=x") || !strings.Contains(page, "[hidden]") {
		t.Error("the words are lost")
	}
}

func TestTheChartShowsAnOutageAsAGapWithFailures(t *testing.T) {
	chart, failed := timeChart(outage("")), 0
	for _, period := range chart.Steps {
		if period.Failed {
			failed++
		}
	}
	p50 := chart.Lines[2]
	if failed != 5 || chart.Levels[0] != "160 ms" || chart.Labels[2] != "50 s" || p50.Name != "p50" ||
		strings.Count(p50.Path, "M") != 2 || !strings.Contains(p50.Path, "H60M70 ") {
		t.Errorf("%d failed periods, axes %q and %q, and %+v", failed, chart.Levels, chart.Labels, p50)
	}
}

func TestARunWithoutPlayStillHasAPage(t *testing.T) {
	r := report.New(report.Process{Failure: "no bot ever joined"}, &report.Report{})
	r.Judge(nil)
	page := string(must(FleetPage(r, &Survey{})))
	for _, want := range []string{">Failed<", "no bot ever joined", "There are no maps"} {
		if !strings.Contains(page, want) {
			t.Errorf("no %q in the page", want)
		}
	}
}

func TestMapsOfAnyShapeAreDrawn(t *testing.T) {
	for _, world := range []protocol.WorldMap{
		{Width: 1, Height: 1, Cell: 0.01}, {Width: grid.MaxSide, Height: 1, Cell: 1000}, {Width: 3, Height: 700, Cell: 0.25},
	} {
		var survey Survey
		welcome := welcomeTo(".")
		welcome.Map = world
		p := newPuppet(&survey, "a", welcome)
		for range 3 {
			p.die(at(0, 0), 0)
		}
		page := string(must(FleetPage(outage(""), &survey)))
		if strings.Count(page, "base64,iVBOR") != 4 || strings.Contains(page, "NaN%") || strings.Contains(page, "ZgotmplZ") || len(page) > 300_000 {
			t.Errorf("%+v: a page of %d bytes with %d pictures", world, len(page), strings.Count(page, "base64,iVBOR"))
		}
	}
}
