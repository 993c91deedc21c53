// Package report holds what a run of bots measured, merges the reports of
// several processes, and judges them against thresholds.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Version is the version of the report file. A new key needs no new version, as
// readers pass over the keys that they do not know.
const Version = 1

// Report is the outcome of a run, in one process or several.
type Report struct {
	Version      int       `json:"version"`
	Verdict      Verdict   `json:"verdict"`
	Capacity     *int      `json:"capacity,omitempty"` // nil if it cannot be told
	CapacityNote string    `json:"capacity_note,omitempty"`
	Processes    []Process `json:"processes"`
	Tally
	Stages   []Stage  `json:"stages,omitempty"`
	Timeline Timeline `json:"timeline"`
}

// Verdict says whether a run passed.
type Verdict struct {
	Passed   bool     `json:"passed"`
	Failures []string `json:"failures,omitempty"` // every reason why not
	Checks   []Check  `json:"thresholds,omitempty"`
}

// New returns the report of one process, not yet judged, with a copy of the
// figures in measured.
func New(process Process, measured *Report) *Report {
	process.TooSlow = measured.tooSlow()
	process.Playing.Changes = slices.Clone(process.Playing.Changes)
	r := empty()
	r.Add(&Report{Processes: []Process{process}, Tally: measured.Tally, Stages: measured.Stages, Timeline: measured.Timeline})
	return r
}

// empty returns a report in which nothing is saved as null.
func empty() *Report {
	return &Report{Version: Version, Tally: Tally{JoinFailures: Causes{}, Disconnects: Causes{}}, Timeline: Timeline{Periods: []Period{}}}
}

// Record adds what was measured in at most a second from start, within one stage.
func (r *Report) Record(start time.Time, botSeconds float64, tally *Tally) {
	r.Tally.Add(tally)
	r.Timeline.Record(start, botSeconds, tally)
	if stage := r.StageAt(start); stage != nil {
		stage.Add(newSpan(botSeconds, tally))
	}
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
	r.addStages(other.Stages)
	r.Processes = append(r.Processes, other.Processes...)
	r.Tally.Add(&other.Tally)
	r.Timeline.Add(&other.Timeline)
}

// Judge sets the verdict and the capacity of one process's run. It fails if the
// process did, or if a threshold is missed or has no samples.
func (r *Report) Judge(thresholds Thresholds) { r.judge(thresholds, nil) }

// JudgeFleet is Judge for merged reports, which must also hold every share once.
func (r *Report) JudgeFleet(thresholds Thresholds) { r.judge(thresholds, r.shareFailures()) }

func (r *Report) judge(thresholds Thresholds, failures []string) {
	r.findCapacity(thresholds)
	r.Verdict = Verdict{Failures: failures}
	for i := range r.Processes {
		if process := &r.Processes[i]; process.Failure != "" {
			r.Verdict.Failures = append(r.Verdict.Failures, r.prefix(process)+process.Failure)
		}
	}
	for _, threshold := range thresholds {
		check := threshold.check(r)
		r.Verdict.Checks = append(r.Verdict.Checks, check)
		if !check.Passed {
			r.Verdict.Failures = append(r.Verdict.Failures, check.failure())
		}
	}
	r.Verdict.Passed = len(r.Verdict.Failures) == 0
}

// Fail fails a judged report, for a reason that stays with its first process.
func (r *Report) Fail(reason string) {
	r.Processes[0].Failure = cmp.Or(r.Processes[0].Failure, reason)
	r.Verdict.Failures = append(r.Verdict.Failures, reason)
	r.Verdict.Passed = false
}

func (c Check) failure() string { return fmt.Sprintf("%s was missed: %s", c.Threshold, c.Found) }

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
