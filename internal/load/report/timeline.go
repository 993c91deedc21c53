package report

import (
	"cmp"
	"slices"
	"time"
)

// maxPeriods bounds a timeline, however long the run.
const maxPeriods = 120

// Timeline is a run cut into periods of one length. When there are too many,
// the length doubles. Periods start at multiples of it since 1970, so those of
// several processes line up.
type Timeline struct {
	Seconds int64    `json:"period_seconds"` // a power of two; 0 while there are no periods
	Periods []Period `json:"periods"`        // in order of time
}

// Period is one stretch of a [Timeline].
type Period struct {
	Start      int64     `json:"start"`       // Unix seconds
	BotSeconds float64   `json:"bot_seconds"` // time in the game, summed over the bots
	Failures   int64     `json:"failures"`    // failed joins and lost connections
	Latency    Histogram `json:"latency"`
}

// Record adds what was measured in a short time that began at start.
func (t *Timeline) Record(start time.Time, botSeconds float64, tally *Tally) {
	latency, _ := tally.Latency()
	t.Seconds = max(t.Seconds, 1)
	t.insert(&Period{start.Unix(), botSeconds, tally.JoinFailures.Total() + tally.Disconnects.Total(), *latency})
}

// Add takes in other, and shares no memory with it.
func (t *Timeline) Add(other *Timeline) {
	if other.Seconds > t.Seconds {
		t.widen(other.Seconds)
	}
	for i := range other.Periods {
		t.insert(&other.Periods[i])
	}
}

func (t *Timeline) insert(period *Period) {
	start := period.Start - period.Start%t.Seconds
	i, found := slices.BinarySearchFunc(t.Periods, start, func(p Period, start int64) int { return cmp.Compare(p.Start, start) })
	if !found {
		t.Periods = slices.Insert(t.Periods, i, Period{Start: start})
	}
	t.Periods[i].BotSeconds += period.BotSeconds
	t.Periods[i].Failures += period.Failures
	t.Periods[i].Latency.Add(&period.Latency)
	if len(t.Periods) > maxPeriods {
		t.widen(2 * t.Seconds)
	}
}

func (t *Timeline) widen(seconds int64) {
	narrow := t.Periods
	*t = Timeline{Seconds: seconds, Periods: []Period{}}
	for i := range narrow {
		t.insert(&narrow[i])
	}
}
