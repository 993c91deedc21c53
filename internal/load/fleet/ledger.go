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
	total    report.Tally
	recent   report.Tally // since the last period closed
	opened   time.Time
	timeline report.Timeline

	playing    int
	counted    time.Time // botSeconds holds the time from opened up to this
	botSeconds float64
}

// shard's lock also guards the meters that write to it.
type shard struct {
	sync.Mutex
	report.Tally
}

func newLedger() *ledger {
	return &ledger{shards: make([]shard, shardsPerProcessor*runtime.GOMAXPROCS(0)), opened: time.Now()}
}

func (l *ledger) shard(index int) *shard { return &l.shards[index%len(l.shards)] }

// update changes the tally, away from the path of a tick.
func (s *shard) update(change func(*report.Tally)) {
	s.Lock()
	defer s.Unlock()
	change(&s.Tally)
}

func (l *ledger) drain() {
	for i := range l.shards {
		l.shards[i].update(func(t *report.Tally) {
			l.total.Add(t)
			l.recent.Add(t)
			t.Reset()
		})
	}
}

func (l *ledger) setPlaying(playing int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.countTime()
	l.playing = playing
}

func (l *ledger) countTime() {
	now := time.Now()
	l.botSeconds += float64(l.playing) * now.Sub(l.counted).Seconds()
	l.counted = now
}

// tally returns a copy of all that has been measured.
func (l *ledger) tally() *report.Tally {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drain()
	var tally report.Tally
	tally.Add(&l.total)
	return &tally
}

// closePeriod enters the time since the last call in the timeline, and returns
// the status of that time.
func (l *ledger) closePeriod() Status {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drain()
	l.countTime()
	l.timeline.Record(l.opened, l.botSeconds, &l.recent)
	latency, _ := l.recent.Latency()
	status := Status{
		JoinFailures: l.total.JoinFailures.Total(), Disconnects: l.total.Disconnects.Total(),
		LatencyP99: latency.Quantile(0.99), MissedShare: l.recent.MissedShare(),
	}
	l.recent.Reset()
	l.opened, l.botSeconds = l.counted, 0
	return status
}

func (l *ledger) report(process report.Process) *report.Report {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drain()
	return report.New(process, &l.total, &l.timeline)
}
