package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// summary is a table of labels and text.
type summary struct{ strings.Builder }

func (s *summary) row(label, format string, values ...any) {
	fmt.Fprintf(s, "%-13s %s\n", printable(label), printable(fmt.Sprintf(format, values...)))
}

// Summary returns a judged report as text for people.
func (r *Report) Summary() string {
	var s summary
	s.row("run", "%s", r.headline())
	r.summarizeServer(&s)
	r.summarizePlay(&s)
	for i := range r.Stages {
		stage := &r.Stages[i]
		s.row(fmt.Sprint("stage ", i+1), "%s: latency %s; %s", stage.Title(), percentiles(&stage.Latency), Counted(stage.Failures, "failure"))
	}
	if r.CapacityNote != "" {
		s.row("capacity", "%s", r.CapacityNote)
	}
	for _, warning := range r.Warnings() {
		s.row("warning", "%s", warning)
	}
	for _, check := range r.Verdict.Checks {
		outcome := "MISSED"
		if check.Passed {
			outcome = "ok"
		}
		s.row("threshold", "%-6s %s (%s)", outcome, check.Threshold, check.Found)
	}
	if r.Verdict.Passed {
		s.row("verdict", "%s", r.Verdict.word())
	} else {
		s.row("verdict", "%s: %s", r.Verdict.word(), strings.Join(r.Verdict.Failures, "; "))
	}
	return s.String()
}

func (v Verdict) word() string {
	if v.Passed {
		return "PASSED"
	}
	return "FAILED"
}

// LatencyMeaning says what the report's latency is a measure of.
func (r *Report) LatencyMeaning() string {
	if _, isPing := r.Latency(); isPing {
		return "WebSocket ping; the game sends no ack"
	}
	return "command to ack"
}

func (r *Report) summarizeServer(s *summary) {
	if r.LoginTime.Count() > 0 || len(r.LoginFailures) > 0 {
		s.row("logins", "%d; failed: %s", r.LoginTime.Count(), r.LoginFailures)
		s.row("login time", "%s", percentiles(&r.LoginTime))
	}
	s.row("joins", "%d", r.Joins)
	s.row("join failures", "%s", r.JoinFailures)
	s.row("disconnects", "%s", r.Disconnects)
	s.row("join time", "%s", percentiles(&r.JoinTime))
	latency, _ := r.Latency()
	s.row("latency", "%s  (%s)", percentiles(latency), r.LatencyMeaning())
	s.row("tick jitter", "%s", percentiles(&r.Jitter))
	if r.DueTicks() > 0 {
		s.row("tick share", "%s of the %d that were due in play", formatShare(r.TickShare()), r.DueTicks())
	}
	s.row("ticks", "%d received, %s answered; %d missed by the bots' own process, %d bunched by the server or network",
		r.Ticks, formatShare(r.AnsweredShare()), r.Missed, r.Bunched)
	if r.BytesIn == 0 && r.Ticks > 0 {
		s.row("bytes", "not counted by the game's adapter")
	} else {
		s.row("bytes", "%s in, %s out", formatBytes(r.BytesIn), formatBytes(r.BytesOut))
	}
}

func (r *Report) summarizePlay(s *summary) {
	s.row("play", "%d kills, %d deaths, %d shots, %d heals, %.0f damage taken, %.0f m walked, stuck %d times",
		r.Play.Kills, r.Play.Deaths, r.Play.Shots, r.Play.Heals, r.Play.DamageTaken, r.Play.Metres, r.Play.Stuck)
	if r.PlayTicks > 0 {
		s.row("alive", "%s of the time in play", formatShare(r.AliveShare()))
	}
	for _, name := range r.gameFigureNames() {
		g := r.Game[name]
		s.row(gamePrefix+name, "mean %s  max %s  sum %s", unitNumber.format(g.Mean()), unitNumber.format(g.Max), unitNumber.format(g.Sum))
	}
	if r.Play.Panics > 0 {
		s.row("panics", "%d in brains; the log names them", r.Play.Panics)
	}
}

func (r *Report) headline() string {
	var servers []string
	for _, process := range r.Processes {
		if !slices.Contains(servers, process.Server) {
			servers = append(servers, process.Server)
		}
	}
	bots := Counted(r.Bots(), "bot")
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

// Counted returns a count with its noun, such as "1 bot" or "2 bots".
func Counted[N int | int64](count N, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

func percentiles(h *Histogram) string {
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
		value /= 1000
		prefixes = prefixes[1:]
	}
	return fmt.Sprintf("%.1f %cB", value, prefixes[0])
}

// printable keeps a server's words from moving the cursor, starting a line or passing for a report.
func printable(text string) string {
	return Unmark(strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text))
}
