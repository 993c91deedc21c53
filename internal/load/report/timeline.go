package report

import (
	"cmp"
	"math/bits"
	"slices"
	"time"
)

// maxPeriods bounds a timeline, however long the run.
const maxPeriods = 120

// Span is what was measured in a part of a run.
type Span struct {
	BotSeconds  float64   `json:"bot_seconds"`            // time in the game, summed over the bots
	Failures    int64     `json:"failures"`               // failed joins and lost connections
	SlowSeconds int64     `json:"slow_seconds,omitempty"` // in which a process of bots did not keep up
	Unanswered  int64     `json:"unanswered_inputs,omitempty"`
	Latency     Histogram `json:"latency"`
	Jitter      Histogram `json:"tick_jitter"`
}

func newSpan(botSeconds float64, tally *Tally) *Span {
	latency, _ := tally.Latency()
	span := &Span{BotSeconds: botSeconds, Failures: tally.JoinFailures.Total() + tally.Disconnects.Total(), Latency: *latency, Jitter: tally.Jitter}
	if tally.tooSlow() != "" || tally.exhaustion() != "" {
		span.SlowSeconds = 1
	}
	return span
}

// Add takes in other, and shares no memory with it.
func (s *Span) Add(other *Span) {
	s.BotSeconds += other.BotSeconds
	s.Failures += other.Failures
	s.SlowSeconds += other.SlowSeconds
	s.Unanswered += other.Unanswered
	s.Latency.Add(&other.Latency)
	s.Jitter.Add(&other.Jitter)
}

// Timeline is a run cut into periods of one length. When there are too many,
// the length doubles. Periods start at multiples of it since 1970, so those of
// several processes line up.
type Timeline struct {
	Seconds int64    `json:"period_seconds"` // a power of two; 0 while there are no periods
	Periods []Period `json:"periods"`        // in order of time
}

// Period is one stretch of a [Timeline].
type Period struct {
	Start int64 `json:"start"` // Unix seconds
	Span
}

// Record adds what was measured in at most a second from start.
func (t *Timeline) Record(start time.Time, botSeconds float64, tally *Tally) {
	t.periodAt(start.Unix()).Add(newSpan(botSeconds, tally))
}

// Add takes in other, and shares no memory with it.
func (t *Timeline) Add(other *Timeline) {
	if other.Seconds > t.Seconds {
		t.widen(other.Seconds)
	}
	for i := range other.Periods {
		t.periodAt(other.Periods[i].Start).Add(&other.Periods[i].Span)
	}
}

// Bots returns the mean number of bots that played in a period.
func (t *Timeline) Bots(period *Period) float64 { return period.BotSeconds / float64(t.Seconds) }

// periodAt finds or makes the period that holds a time. The pointer lasts until the next call.
func (t *Timeline) periodAt(unix int64) *Period {
	t.Seconds = max(t.Seconds, 1)
	start := unix - unix%t.Seconds
	i, found := slices.BinarySearchFunc(t.Periods, start, func(p Period, start int64) int { return cmp.Compare(p.Start, start) })
	if !found && len(t.Periods) == maxPeriods {
		t.widen(2 * t.Seconds)
		return t.periodAt(unix)
	}
	if !found {
		t.Periods = slices.Insert(t.Periods, i, Period{Start: start})
	}
	return &t.Periods[i]
}

func (t *Timeline) widen(seconds int64) {
	narrow := *t
	*t = Timeline{Seconds: seconds, Periods: []Period{}}
	t.Add(&narrow)
}

func (t *Timeline) valid() bool {
	const maxUnixSeconds = 1 << 40
	for _, period := range t.Periods {
		if period.Start < 0 || period.Start > maxUnixSeconds || t.Seconds == 0 {
			return false
		}
	}
	return len(t.Periods) <= maxPeriods && t.Seconds >= 0 && t.Seconds <= maxUnixSeconds && bits.OnesCount64(uint64(t.Seconds)) <= 1
}
