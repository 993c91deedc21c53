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
	v := pageView{Subject: fleetSubject(r), Verdict: "Passed", Tone: toneGood, Chart: newChart(r), Summary: r.Summary()}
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
	for _, process := range r.Processes {
		if process.TooSlow != "" {
			text := fmt.Sprintf("The bots' process on %s was too slow for the latency and jitter to count: %s.", process.Host, process.TooSlow)
			v.Reasons = append(v.Reasons, reasonView{toneWarning, textfile.Printable(text)})
		}
	}
	latency, _ := r.Latency()
	v.Figures = []figureView{
		{percentile(latency, 0.5), "latency p50"}, {percentile(latency, 0.99), "latency p99"}, {percentile(&r.Jitter, 0.99), "tick jitter p99"},
		{fmt.Sprint(r.Joins), "joins"}, {fmt.Sprint(r.JoinFailures.Total()), "join failures"}, {fmt.Sprint(r.Disconnects.Total()), "disconnects"},
		{fmt.Sprint(r.Play.Kills), "kills"}, {fmt.Sprint(r.Play.Deaths), "deaths"}, {fmt.Sprint(r.Play.Stuck), "times stuck"},
	}
	return v.render(survey)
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
	subject := fmt.Sprintf("%s (%s) on %s for %s", counted(r.Bots(), "bot"), list(brains), list(servers), report.FormatDuration(r.Duration()))
	if len(r.Processes) > 0 {
		subject += r.Processes[0].Started.UTC().Format(", 2 Jan 2006 15:04 UTC")
	}
	return textfile.Printable(subject)
}
