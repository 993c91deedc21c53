package fleet

import (
	"runtime"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/load/report"
)

const shardsPerProcessor = 8

// ledger adds up what the bots measure. Bots write to one of many shards, so
// that they seldom wait for each other, and reading drains the shards.
type ledger struct {
	shards []shard

	mu       sync.Mutex
	measured report.Report // up to the open period
	recent   report.Tally  // of the open period
	opened   time.Time

	headcount  report.Headcount
	playing    int
	counted    time.Time // botSeconds holds the time from opened up to this
	botSeconds float64
}

// shard's lock also guards the meters that write to it.
type shard struct {
	sync.Mutex
	report.Tally
	meters    map[*meter]bool
	longWaits []report.Waits // which began in an earlier period
}

func newLedger(start time.Time, stages []report.Stage) *ledger {
	l := &ledger{shards: make([]shard, shardsPerProcessor*runtime.GOMAXPROCS(0)), opened: start}
	l.measured.Stages = stages
	for i := range l.shards {
		l.shards[i].meters = map[*meter]bool{}
	}
	return l
}

func (l *ledger) shard(index int) *shard { return &l.shards[index%len(l.shards)] }

// update changes the tally, away from the path of a tick.
func (s *shard) update(change func(*report.Tally)) {
	s.Lock()
	defer s.Unlock()
	change(&s.Tally)
}

// recordWaits needs the lock.
func (s *shard) recordWaits(waits report.Waits) {
	if wait := waits.Until.Sub(waits.First); waits.Count == 1 && wait < report.LongWait && !waits.Unanswered {
		s.LatencyOf(waits.IsPing).Record(wait)
	} else {
		s.longWaits = append(s.longWaits, waits)
	}
}

// drain brings every meter up to now, shows it to visit, and empties the shards.
func (l *ledger) drain(now time.Time, visit func(*meter)) {
	for i := range l.shards {
		s := &l.shards[i]
		s.Lock()
		for m := range s.meters {
			m.settle(now)
			visit(m)
		}
		for _, waits := range s.longWaits {
			l.measured.RecordWaits(waits)
		}
		s.longWaits = nil
		l.recent.Add(&s.Tally)
		s.Reset()
		s.Unlock()
	}
}

func (w *Waiting) add(m *meter, now time.Time) {
	if m.starved(now) {
		w.Starved++
	}
	w.Longest = max(w.Longest, m.clock.longestWait(now))
}

func (l *ledger) setPlaying(playing int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	l.countTime(now)
	l.playing = playing
	l.headcount.Set(now, playing)
}

func (l *ledger) countTime(now time.Time) {
	l.botSeconds += float64(l.playing) * now.Sub(l.counted).Seconds()
	l.counted = now
}

// tally returns a copy of all that has been measured.
func (l *ledger) tally() (tally *report.Tally, waiting Waiting) {
	l.mu.Lock()
	defer l.mu.Unlock()
	tally, now := &report.Tally{}, time.Now()
	l.drain(now, func(m *meter) {
		waiting.add(m, now)
		tally.AddGameFigures(m.figures)
	})
	tally.Add(&l.measured.Tally)
	tally.Add(&l.recent)
	return tally, waiting
}

// periodIsOver reports whether another second or stage has begun.
func (l *ledger) periodIsOver() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	return now.Unix() != l.opened.Unix() || l.measured.StageAt(now) != l.measured.StageAt(l.opened)
}

// closePeriod enters the time since the last call in the timeline, and returns
// the status of that time.
func (l *ledger) closePeriod() (status Status) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	l.drain(now, func(m *meter) { status.add(m, now) })
	l.countTime(now)
	l.measured.Record(l.opened, l.botSeconds, &l.recent)
	latency, _ := l.recent.Latency()
	status.LatencyP99, status.MissedShare = latency.Quantile(0.99), l.recent.MissedShare()
	status.JoinFailures, status.Disconnects = l.measured.JoinFailures.Total(), l.measured.Disconnects.Total()
	l.recent.Reset()
	l.opened, l.botSeconds = now, 0
	return status
}

func (l *ledger) report(process report.Process) *report.Report {
	l.mu.Lock()
	defer l.mu.Unlock()
	var open report.Tally
	var waits []report.Waits
	now := time.Now()
	l.drain(now, func(m *meter) {
		open.AddGameFigures(m.figures)
		m.unanswered(now, func(w report.Waits) { waits = append(waits, w) })
	})
	open.Add(&l.recent)
	process.Playing = l.headcount
	r := report.New(process, &l.measured)
	r.Tally.Add(&open)
	for _, w := range waits {
		r.RecordWaits(w)
	}
	return r
}
