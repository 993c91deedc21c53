package live

import (
	"math/rand/v2"
	"testing"
	"time"
)

// pace runs a 50 ms pacer for a minute against patches that come gap apart,
// with up to 4 ms of jitter, and counts its ticks and those that had no news.
func pace(gap, phase time.Duration) (ticks int64, stale int) {
	random, start := rand.New(rand.NewPCG(1, 2)), time.Unix(1000, 0)
	p := pacer{period: 50 * time.Millisecond}
	p.advance(start)
	news := false
	for due, now := start.Add(phase), start; now.Sub(start) < time.Minute; {
		patch := due.Add(time.Duration(random.IntN(4000)) * time.Microsecond)
		if now = p.closes(); patch.Before(now) {
			now, due, news = patch, due.Add(gap), true
			if !p.patched(now) {
				continue
			}
		}
		if !news {
			stale++
		}
		ticks, news = p.advance(now), false
	}
	return ticks, stale
}

func TestTicksKeepTimeWhateverThePatchRate(t *testing.T) {
	for _, gap := range []time.Duration{16, 33, 50, 100, 130, 1e6} {
		if ticks, _ := pace(gap*time.Millisecond, 0); ticks < 1198 || ticks > 1203 {
			t.Errorf("patches %d ms apart gave %d ticks in a minute", gap, ticks)
		}
	}
}

func TestTicksFallOnPatchesOfTheSameRate(t *testing.T) {
	for _, gap := range []time.Duration{49500, 50000, 50700} {
		for phase := time.Duration(0); phase < 100*time.Millisecond; phase += time.Millisecond {
			if _, stale := pace(gap*time.Microsecond, phase); stale > 3 {
				t.Errorf("patches %d µs apart from %v left %d ticks with no news", gap, phase, stale)
			}
		}
	}
}

func TestTicksThatWereSleptThroughAreSkipped(t *testing.T) {
	p, start := pacer{period: 50 * time.Millisecond}, time.Unix(1000, 0)
	p.advance(start)
	now := start.Add(5 * time.Second)
	if tick := p.advance(now); tick < 100 || tick > 101 || !p.closes().After(now) {
		t.Errorf("got tick %d, and the next in %v", tick, p.closes().Sub(now))
	}
}

// A load test counts a tick as missing once the delays since the earliest add up to a period.
func TestPatchesAtRandomTimesSeldomMakeATickAPeriodLate(t *testing.T) {
	const period, timerLag = 50 * time.Millisecond, 2 * time.Millisecond
	for _, meanGap := range []time.Duration{period / 4, period, 4 * period} {
		random, start := rand.New(rand.NewPCG(1, 2)), time.Unix(1000, 0)
		p := pacer{period: period}
		p.advance(start)
		late := 0
		for patch, expected := start, start.Add(period); p.tick < 1000; {
			now := p.closes().Add(timerLag)
			if patch.Before(now) {
				now = patch
				patch = patch.Add(time.Duration(random.ExpFloat64() * float64(meanGap)))
				if !p.patched(now) {
					continue
				}
			}
			p.advance(now)
			if now.Sub(expected) >= period {
				late++
			}
			if now.Before(expected) || now.Sub(expected) >= period {
				expected = now
			}
			expected = expected.Add(period)
		}
		if late > 5 {
			t.Errorf("patches about %v apart made %d ticks of 1,000 late", meanGap, late)
		}
	}
}
