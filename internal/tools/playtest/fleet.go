package playtest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/files/textfile"
	"github.com/squadmate/squadmate/internal/load/report"
)

// FleetPage returns the page of a judged run.
func FleetPage(r *report.Report, survey *Survey) ([]byte, error) {
	v := pageView{Subject: fleetSubject(r), Verdict: "Passed", Tone: toneGood, Charts: newCharts(r), Stages: stageTable(r), Summary: r.Summary()}
	if !r.Verdict.Passed {
		v.Verdict = "Failed"
		v.Tone = toneBad
	}
	for _, failure := range r.Verdict.Failures {
		v.Reasons = append(v.Reasons, reasonView{toneBad, textfile.Printable(failure)})
	}
	for _, check := range r.Verdict.Checks {
		if check.Passed {
			v.Reasons = append(v.Reasons, reasonView{toneGood, textfile.Printable(check.Threshold + " was kept: " + check.Found)})
		}
	}
	if r.CapacityNote != "" {
		v.Reasons = append(v.Reasons, reasonView{toneNeutral, "Capacity: " + r.CapacityNote + "."})
	}
	for _, warning := range r.Warnings() {
		v.Reasons = append(v.Reasons, reasonView{toneWarning, "Warning: " + warning})
	}
	for _, figure := range headlineFigures {
		v.Figures = append(v.Figures, figureView{r.Describe(figure.name), figure.label})
	}
	return v.render(survey)
}

var headlineFigures = []struct{ name, label string }{
	{"latency_p50", "latency p50"}, {"latency_p99", "latency p99"}, {"jitter_p99", "tick jitter p99"},
	{"bots", "bots at once"}, {"tick_share", "of due ticks came"}, {"alive_share", "of the time alive"},
	{"joins", "joins"}, {"join_failures", "join failures"}, {"disconnects", "disconnects"},
	{"kills", "kills"}, {"deaths", "deaths"}, {"stuck", "times stuck"},
}

// stageTable returns nil for a run without stages.
func stageTable(r *report.Report) (rows [][]string) {
	if len(r.Stages) > 0 {
		rows = append(rows, []string{"Stage", "Latency p50", "p95", "p99", "Jitter p99", "Failures"})
	}
	for i := range r.Stages {
		s := &r.Stages[i]
		rows = append(rows, []string{
			fmt.Sprintf("%d. %s", i+1, s.Title()), percentile(&s.Latency, 0.5), percentile(&s.Latency, 0.95), percentile(&s.Latency, 0.99),
			percentile(&s.Jitter, 0.99), fmt.Sprint(s.Failures),
		})
	}
	return rows
}

func percentile(h *report.Histogram, share float64) string {
	if h.Count() == 0 {
		return "none"
	}
	return report.FormatDuration(h.Quantile(share))
}

func fleetSubject(r *report.Report) string {
	var brains, servers []string
	for _, process := range r.Processes {
		brains = append(brains, process.Brain)
		servers = append(servers, process.Server)
	}
	list := func(names []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
	}
	subject := fmt.Sprintf("%s (%s) on %s for %s", report.Counted(r.Bots(), "bot"), list(brains), list(servers), report.FormatDuration(r.Duration()))
	if len(r.Processes) > 0 {
		subject += r.Processes[0].Started.UTC().Format(", 2 Jan 2006 15:04 UTC")
	}
	return textfile.Printable(subject)
}
