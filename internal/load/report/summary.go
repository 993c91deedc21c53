package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Summary returns a judged report as text for people.
func (r *Report) Summary() string {
	var text strings.Builder
	row := func(label, format string, values ...any) {
		fmt.Fprintf(&text, "%-13s %s\n", label, printable(fmt.Sprintf(format, values...)))
	}
	latency, isPing := r.Latency()
	measure := "command to ack"
	if isPing {
		measure = "WebSocket ping; the game sends no ack"
	}

	row("run", "%s", r.headline())
	row("joins", "%d", r.Joins)
	row("join failures", "%s", r.JoinFailures)
	row("disconnects", "%s", r.Disconnects)
	row("join time", "%s", spread(&r.JoinTime))
	row("latency", "%s  (%s)", spread(latency), measure)
	row("tick jitter", "%s", spread(&r.Jitter))
	row("ticks", "%d received, %s answered; %d missed by the bots' own process, %d bunched by the server or network",
		r.Ticks, formatShare(r.AnsweredShare()), r.Missed, r.Bunched)
	if r.BytesIn == 0 && r.Ticks > 0 {
		row("bytes", "not counted by the game's adapter")
	} else {
		row("bytes", "%s in, %s out", formatBytes(r.BytesIn), formatBytes(r.BytesOut))
	}
	row("play", "%d kills, %d deaths, %d shots, %d heals, %.0f damage taken, %.0f m walked, stuck %d times",
		r.Play.Kills, r.Play.Deaths, r.Play.Shots, r.Play.Heals, r.Play.DamageTaken, r.Play.Metres, r.Play.Stuck)
	if r.Play.Panics > 0 {
		row("panics", "%d in brains; the log names them", r.Play.Panics)
	}
	for _, process := range r.Processes {
		if process.TooSlow != "" {
			row("warning", "%sthe bots' own process was too slow for these figures to count: %s. Run fewer bots in it, or give it more cores.",
				r.whose(process), process.TooSlow)
		}
	}
	for _, check := range r.Verdict.Checks {
		outcome := "MISSED"
		if check.Passed {
			outcome = "ok"
		}
		row("threshold", "%-6s %s (%s)", outcome, check.Threshold, check.Found)
	}
	if r.Verdict.Passed {
		row("verdict", "PASSED")
	} else {
		row("verdict", "FAILED: %s", strings.Join(r.Verdict.Failures, "; "))
	}
	return text.String()
}

func (r *Report) headline() string {
	var servers []string
	for _, process := range r.Processes {
		if !slices.Contains(servers, process.Server) {
			servers = append(servers, process.Server)
		}
	}
	bots := fmt.Sprintf("%d bots", r.Bots())
	if r.Bots() == 1 {
		bots = "1 bot"
	}
	if len(r.Processes) > 1 {
		bots += fmt.Sprintf(" in %d processes", len(r.Processes))
	}
	return fmt.Sprintf("%s on %s for %s", bots, strings.Join(servers, ", "), FormatDuration(r.Duration()))
}

// String returns the total and the causes, the commonest first.
func (c Causes) String() string {
	if len(c) == 0 {
		return "0"
	}
	causes := slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(cmp.Compare(c[b], c[a]), cmp.Compare(a, b)) })
	for i, cause := range causes {
		causes[i] = fmt.Sprintf("%s %d", cause, c[cause])
	}
	return fmt.Sprintf("%d (%s)", c.Total(), strings.Join(causes, ", "))
}

func spread(h *Histogram) string {
	if h.Count() == 0 {
		return "no samples"
	}
	return fmt.Sprintf("p50 %s  p95 %s  p99 %s  max %s", FormatDuration(h.Quantile(0.5)),
		FormatDuration(h.Quantile(0.95)), FormatDuration(h.Quantile(0.99)), FormatDuration(h.Max()))
}

func formatBytes(bytes int64) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	value, prefixes := float64(bytes)/1000, "kMGTPE"
	for value >= 1000 {
		value, prefixes = value/1000, prefixes[1:]
	}
	return fmt.Sprintf("%.1f %cB", value, prefixes[0])
}

// printable keeps a server's words from moving the cursor or starting a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
}
