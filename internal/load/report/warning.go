package report

import (
	"fmt"
	"time"
)

// Past either limit, the bots' own process has bent the figures.
const (
	maxMissedShare = 0.01
	maxLag         = 25 * time.Millisecond // at the 99th percentile
)

// Below these shares, the summary warns.
const (
	minTickShare  = 0.9
	minAliveShare = 0.25
)

// These causes of failure lie with the machine that runs the bots.
const (
	CauseOutOfFiles = "out_of_files"
	CauseOutOfPorts = "out_of_ports"
)

func (t *Tally) tooSlow() string {
	if share := t.MissedShare(); share > maxMissedShare {
		return fmt.Sprintf("its bots missed %s of their ticks", formatShare(share))
	}
	if lag := t.Lag.Quantile(0.99); lag > maxLag {
		return fmt.Sprintf("it waited up to %s for a processor (p99)", FormatDuration(lag))
	}
	return ""
}

// exhaustion says what the bots ran out of, if anything.
func (t *Tally) exhaustion() string {
	switch {
	case t.JoinFailures[CauseOutOfFiles] > 0:
		return "the bots' own process ran out of file descriptors, which is not the server's fault. Raise its limit (ulimit -n), or run fewer bots in it."
	case t.JoinFailures[CauseOutOfPorts] > 0:
		return "the bots' own machine ran out of ports, which is not the server's fault. Use more machines, or longer sessions."
	}
	return ""
}

// Warnings returns in words what the figures alone might not make plain. None fails the run.
func (r *Report) Warnings() (warnings []string) {
	warn := func(format string, values ...any) {
		warnings = append(warnings, printable(fmt.Sprintf(format, values...)))
	}
	wanted := 0
	for i := range r.Processes {
		process := &r.Processes[i]
		wanted += process.Wanted
		if process.TooSlow != "" {
			warn("%sthe bots' own process was too slow for these figures to count: %s. Run fewer bots in it, or give it more cores.",
				r.prefix(process), process.TooSlow)
		}
		if process.Ending == StoppedEarly {
			warn("%sthe run was stopped early, after %s.", r.prefix(process), FormatDuration(process.Ended.Sub(process.Started)))
		}
	}
	if exhaustion := r.exhaustion(); exhaustion != "" {
		warn("%s", exhaustion)
	}
	if bots := r.Bots(); bots < wanted {
		warn("fewer bots played than were asked for: at most %d of %d at once.", bots, wanted)
	}
	if r.DroppedArrivals > 0 {
		warn("%s found no free place, so the load was lighter than asked for.", Counted(r.DroppedArrivals, "arrival"))
	}
	if r.Starvations > 0 || r.DueTicks() > 0 && r.TickShare() < minTickShare {
		silences := ""
		if r.Starvations > 0 {
			silences = ", with " + Counted(r.Starvations, "silence") + " of a second or more"
		}
		warn("bots were starved: %s of the ticks that were due never came%s.", formatShare(1-r.TickShare()), silences)
	}
	if r.Unanswered > 0 {
		warn("the server never answered %s; each counts in the latency for as long as it waited.", Counted(r.Unanswered, "input"))
	}
	if r.PlayTicks > 0 && r.AliveShare() < minAliveShare {
		warn("the bots were alive for only %s of the time in play. Does the game wait for them to ask to respawn?", formatShare(r.AliveShare()))
	}
	return warnings
}
