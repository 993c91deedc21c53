package report

import (
	"math"
	"slices"
	"time"
)

// windowSeconds is the least time over which capacity judges the thresholds.
const windowSeconds = 3

// load is how the server did in one period, judged with those just before it.
type load struct {
	period int
	bots   int
	held   bool
}

// findCapacity sets the capacity, and says in words what it means.
func (r *Report) findCapacity(thresholds Thresholds) {
	r.Capacity, r.CapacityNote = nil, ""
	limits := thresholds.onResponse()
	if len(limits) == 0 {
		return
	}
	loads := r.loads(limits)
	bots, breaking := firstLastingFailure(loads)
	switch {
	case len(loads) == 0:
		r.CapacityNote = "unknown: no bot played"
	case r.gaveOutFirst(breaking):
		r.CapacityNote = "unknown: the bots' own process gave out first"
	case breaking != nil:
		r.Capacity = new(min(bots, r.Bots()))
		r.CapacityNote = Counted(*r.Capacity, "bot") + "; the limits failed for good at " + Counted(breaking.bots, "bot")
	default:
		r.Capacity = new(r.Bots())
		r.CapacityNote = "at least " + Counted(*r.Capacity, "bot")
		if slices.ContainsFunc(loads, func(l load) bool { return !l.held }) {
			r.CapacityNote += ", though the limits were missed at times"
		}
	}
}

// window returns the sum of the periods from first to last that exist.
func (t *Timeline) window(first, last int) (sum Span) {
	for i := max(first, 0); i <= last && i < len(t.Periods); i++ {
		sum.Add(&t.Periods[i].Span)
	}
	return sum
}

func (t *Timeline) periodsInWindow() int { return int((windowSeconds + t.Seconds - 1) / t.Seconds) }

func (r *Report) loads(limits Thresholds) (loads []load) {
	for i := range r.Timeline.Periods {
		period := &r.Timeline.Periods[i]
		if period.Latency.Count() == 0 {
			continue
		}
		window := r.Timeline.window(i+1-r.Timeline.periodsInWindow(), i)
		if window.Unanswered > 0 {
			// Their samples end with the run, and would look good just before its end.
			window.Latency.recordRange(time.Hour, time.Hour, window.Unanswered+1)
		}
		measured := &Report{Tally: Tally{Ack: window.Latency, Jitter: window.Jitter}}
		missed := slices.ContainsFunc(limits, func(t Threshold) bool { return !t.check(measured).Passed })
		loads = append(loads, load{period: i, bots: int(math.Round(r.Timeline.Bots(period))), held: !missed})
	}
	return loads
}

// firstLastingFailure returns the first load that failed for good, or nil, and
// the most bots that were held before it. A failure has passed if as many bots
// are held later, or if more were held before and any are held later.
func firstLastingFailure(loads []load) (mostHeld int, failure *load) {
	for i, l := range loads {
		if l.held {
			mostHeld = max(mostHeld, l.bots)
			continue
		}
		passed := slices.ContainsFunc(loads[i:], func(later load) bool {
			return later.held && (later.bots >= l.bots || l.bots < mostHeld)
		})
		if !passed {
			return mostHeld, &loads[i]
		}
	}
	return mostHeld, nil
}

// gaveOutFirst reports whether the bots' own process was in trouble for most of
// the time in which the limits broke, or at all if they never did.
func (r *Report) gaveOutFirst(breaking *load) bool {
	if breaking == nil {
		return r.slowProcesses() > 0 || r.exhaustion() != ""
	}
	periods := r.Timeline.periodsInWindow()
	window := r.Timeline.window(breaking.period, breaking.period+periods-1)
	return 2*window.SlowSeconds >= int64(periods)*r.Timeline.Seconds
}
