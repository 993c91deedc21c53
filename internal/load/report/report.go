// Package report holds what a run of bots measured, merges the reports of
// several processes, and judges them against thresholds.
package report

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Version is the version of the report file. A new key needs no new version, as
// readers pass over the keys that they do not know.
const Version = 1

// Past either limit, the bots' own process has bent the figures.
const (
	maxMissedShare = 0.01
	maxLag         = 25 * time.Millisecond // at the 99th percentile
)

// Report is the outcome of a run, in one process or several.
type Report struct {
	Version   int       `json:"version"`
	Verdict   Verdict   `json:"verdict"`
	Processes []Process `json:"processes"`
	Tally
	Timeline Timeline `json:"timeline"`
}

// Process describes one process of a run. It holds no secret.
type Process struct {
	ID      string    `json:"id"` // random, to tell a report from a copy of it
	Host    string    `json:"host"`
	Server  string    `json:"server"`
	Brain   string    `json:"brain"`
	Skill   string    `json:"skill"`
	Seed    uint64    `json:"seed"`
	Bots    int       `json:"bots"` // the most that played at once
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended"`
	TooSlow string    `json:"too_slow,omitempty"` // why its figures do not count
	Failure string    `json:"failure,omitempty"`  // why it failed, whatever the thresholds
}

// Verdict says whether a run passed.
type Verdict struct {
	Passed   bool     `json:"passed"`
	Failures []string `json:"failures,omitempty"` // every reason why not
	Checks   []Check  `json:"thresholds,omitempty"`
}

// New returns the report of one process, not yet judged. It keeps a copy of
// tally and timeline.
func New(process Process, tally *Tally, timeline *Timeline) *Report {
	process.TooSlow = tally.tooSlow()
	r := empty()
	r.Add(&Report{Processes: []Process{process}, Tally: *tally, Timeline: *timeline})
	return r
}

// empty returns a report in which nothing is saved as null.
func empty() *Report {
	return &Report{Version: Version, Tally: Tally{JoinFailures: Causes{}, Disconnects: Causes{}}, Timeline: Timeline{Periods: []Period{}}}
}

func (t *Tally) tooSlow() string {
	if share := t.MissedShare(); share > maxMissedShare {
		return fmt.Sprintf("its bots missed %s of their ticks", formatShare(share))
	}
	if lag := t.Lag.Quantile(0.99); lag > maxLag {
		return fmt.Sprintf("it waited up to %s for a processor (p99)", FormatDuration(lag))
	}
	return ""
}

// Thresholds returns the thresholds that were checked, each once, as they are written.
func (v Verdict) Thresholds() string {
	var texts []string
	for _, check := range v.Checks {
		if !slices.Contains(texts, check.Threshold) {
			texts = append(texts, check.Threshold)
		}
	}
	return strings.Join(texts, ",")
}

// Add takes in the processes, figures and thresholds of other. The sum needs
// judging again.
func (r *Report) Add(other *Report) {
	r.Verdict = Verdict{Checks: append(r.Verdict.Checks, other.Verdict.Checks...)}
	r.Processes = append(r.Processes, other.Processes...)
	r.Tally.Add(&other.Tally)
	r.Timeline.Add(&other.Timeline)
}

// Judge sets the verdict. A run fails if a process failed, or if a threshold is
// missed or has no samples.
func (r *Report) Judge(thresholds Thresholds) {
	r.Verdict = Verdict{}
	for _, process := range r.Processes {
		if process.Failure != "" {
			r.Verdict.Failures = append(r.Verdict.Failures, r.whose(process)+process.Failure)
		}
	}
	for _, threshold := range thresholds {
		check := threshold.check(r)
		r.Verdict.Checks = append(r.Verdict.Checks, check)
		if !check.Passed {
			r.Verdict.Failures = append(r.Verdict.Failures, fmt.Sprintf("%s was missed: %s", check.Threshold, check.Found))
		}
	}
	r.Verdict.Passed = len(r.Verdict.Failures) == 0
}

// whose returns a prefix that names a process, if there are several.
func (r *Report) whose(process Process) string {
	if len(r.Processes) == 1 {
		return ""
	}
	return process.Host + ": "
}

// Bots returns the sum of the most bots that each process had playing at once.
func (r *Report) Bots() (bots int) {
	for _, process := range r.Processes {
		bots += process.Bots
	}
	return bots
}

// Duration returns the time from the first start to the last end.
func (r *Report) Duration() time.Duration {
	var first, last time.Time
	for i, process := range r.Processes {
		if i == 0 || process.Started.Before(first) {
			first = process.Started
		}
		if process.Ended.After(last) {
			last = process.Ended
		}
	}
	return last.Sub(first)
}
