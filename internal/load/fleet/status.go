package fleet

import (
	"slices"
	"strings"
	"time"

	"github.com/squadmate/squadmate/internal/load/report"
)

// Status is how a fleet is doing.
type Status struct {
	Elapsed         time.Duration
	Playing, Wanted int
	Waiting

	JoinFailures, Disconnects int64 // since the start

	// These two are of the last second.
	LatencyP99  time.Duration // 0 without samples
	MissedShare float64
}

// Waiting is what the server owes at one moment. It is in no histogram yet.
type Waiting struct {
	Starved int           // bots whose next tick is a second or more late
	Longest time.Duration // the age of the oldest input that has had no answer
}

// review is called about every second.
func (f *Fleet) review() {
	status := f.ledger.closePeriod()
	status.Elapsed = time.Since(f.began)
	status.Playing, status.Wanted = f.Bots()
	f.log.review(status.Playing, status.Wanted)
	f.options.OnStatus(status)
}

// Bots returns how many bots are in the game, and how many want to be.
func (f *Fleet) Bots() (playing, wanted int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.playing, f.slots.active()
}

// Ready reports whether a bot is playing, or the room to fill needs none.
func (f *Fleet) Ready() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.playing > 0 || f.filler != nil && f.filler.standingBy
}

// Tally returns a copy of all that has been measured so far.
func (f *Fleet) Tally() (*report.Tally, Waiting) { return f.ledger.tally() }

// Report returns the report of the run so far, not yet judged. Inputs that still
// wait count for as long as they have. The caller gives what a fleet cannot know
// of its process: Host, Server, Brain, Skill, Ending and any Failure.
func (f *Fleet) Report(process report.Process) *report.Report {
	f.mu.Lock()
	process.Bots = f.mostBots
	process.Spare = f.filler != nil && f.mostBots > 0 && !f.filler.everNeeded
	failure := f.failure
	f.mu.Unlock()
	if failure == "" && process.Bots == 0 && process.Ending != report.Unfinished {
		failure = "no bot ever joined"
	}
	failures := slices.DeleteFunc([]string{failure, process.Failure}, func(text string) bool { return text == "" })
	process.Failure = strings.Join(failures, "; ")

	o := &f.options
	process.ID, process.Seed, process.Share = f.id, o.Seed, o.Share
	if o.Fill == 0 && o.Arrivals == 0 {
		process.Wanted = o.Count
	}
	process.Started = f.began.UTC()
	process.Ended = process.Started.Add(max(time.Since(f.began), 0))
	return f.ledger.report(process)
}
