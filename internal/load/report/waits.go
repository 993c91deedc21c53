package report

import "time"

// LongWait is the least wait that a summary calls starvation.
const LongWait = time.Second

// Inputs are a player's inputs at even intervals from First to Last, which makes
// a long stall as cheap to hold as a short one.
type Inputs struct {
	First, Last time.Time
	Count       int64
}

// Interval returns the time from one input to the next, or 0 for a single one.
func (in Inputs) Interval() time.Duration {
	return in.Last.Sub(in.First) / time.Duration(max(in.Count-1, 1))
}

// cut splits the inputs into those before a time and the rest.
func (in Inputs) cut(at time.Time) (before, rest Inputs) {
	interval := in.Interval()
	switch {
	case !in.First.Before(at):
		return Inputs{}, in
	case in.Last.Before(at) || interval <= 0:
		return in, Inputs{}
	}
	count := min(int64((at.Sub(in.First)-1)/interval)+1, in.Count-1)
	next := in.First.Add(time.Duration(count) * interval)
	return Inputs{in.First, next.Add(-interval), count}, Inputs{next, in.Last, in.Count - count}
}

// Waits are inputs that all waited until one moment.
type Waits struct {
	Inputs
	Until      time.Time
	Unanswered bool // the waits were cut short while the server was LongWait or more behind
	IsPing     bool // the game acknowledges nothing
}

// recordWaits takes time in proportion to the buckets, however many inputs there are.
func (h *Histogram) recordWaits(inputs Inputs, until time.Time) {
	wait, interval := until.Sub(inputs.Last), inputs.Interval()
	for left := inputs.Count; left > 0; {
		count := left
		if _, high := bucketRange(bucketOf(clampMicros(wait))); interval > 0 && high < maxMicros {
			room := time.Duration(high+1)*time.Microsecond - 1 - wait
			count = min(left, int64(room/interval)+1)
		}
		h.recordRange(wait, wait+time.Duration(count-1)*interval, count)
		wait += time.Duration(count) * interval
		left -= count
	}
}

// RecordWaits adds latency samples. They go to the periods and stages in which
// the inputs were sent, since that is the load that they met.
func (r *Report) RecordWaits(w Waits) {
	r.LatencyOf(w.IsPing).recordWaits(w.Inputs, w.Until)
	if w.Unanswered {
		r.Unanswered += w.Count
	}
	for rest := w.Inputs; rest.Count > 0; {
		period := r.Timeline.periodAt(rest.First.Unix())
		var part Inputs
		part, rest = rest.cut(time.Unix(period.Start+r.Timeline.Seconds, 0))
		period.recordWaits(part, w)
	}
	for i := range r.Stages {
		stage := &r.Stages[i]
		_, rest := w.cut(stage.Start)
		part, _ := rest.cut(stage.End())
		stage.recordWaits(part, w)
	}
}

func (s *Span) recordWaits(part Inputs, w Waits) {
	s.Latency.recordWaits(part, w.Until)
	if w.Unanswered {
		s.Unanswered += part.Count
	}
}
