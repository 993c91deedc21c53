package fleet

import (
	"context"
	"math"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/internal/transport/trace"
	"github.com/squadmate/squadmate/protocol"
)

// script is a server that misbehaves on a timetable. Its steps are a tick apart,
// from the start of the test, and any hook may be nil.
type script struct {
	stalled func(step int) bool        // the loop stands still, tick numbers and all
	starved func(visit, step int) bool // it ticks, and leaves this client out
	cut     func(visit, step int) bool
	waiting func(step int) bool  // the phase is wait
	lag     func(step int) int   // steps by which a command of this step is applied late
	ignores func(visit int) bool // it never welcomes this client
	timer   bool                 // like a binding, it has no ack and makes up the ticks that are left out

	began  time.Time
	mu     sync.Mutex
	visits []*visit
}

type visit struct {
	*script
	number    int
	listener  trace.Listener
	closed    chan struct{}
	once      sync.Once
	step      int
	tick, ack int64
	welcomed  bool
	sent      [][2]int64 // the step from which it may be applied, and the tick
	delivered []int      // steps
	joined    time.Time
	ended     time.Time
}

func (s *script) now() int { return int(time.Since(s.began) / tick) }

func (s *script) at(step int) time.Time { return s.began.Add(time.Duration(step) * tick) }

func (s *script) applyFrom(step int) int {
	if s.lag == nil {
		return step + 1
	}
	return step + 1 + s.lag(step)
}

func (s *script) Join(ctx context.Context, _ protocol.Hello) (client.Conn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := &visit{script: s, number: len(s.visits), listener: trace.From(ctx), closed: make(chan struct{}), step: s.now(), joined: time.Now()}
	s.visits = append(s.visits, v)
	return v, nil
}

func (v *visit) Receive() (protocol.Message, error) {
	if !v.welcomed && (v.ignores == nil || !v.ignores(v.number)) {
		v.welcomed = true
		return &protocol.Welcome{Version: 1, ID: 1, TickRate: 20, Map: protocol.WorldMap{Width: 9, Height: 9}}, nil
	}
	for {
		v.step++
		select {
		case <-v.closed:
			return nil, net.ErrClosed
		case <-time.After(time.Until(v.at(v.step))):
		}
		if v.cut != nil && v.cut(v.number, v.step) {
			return nil, errDown
		}
		if !v.welcomed || v.stalled != nil && v.stalled(v.step) {
			continue
		}
		v.tick++
		if v.starved == nil || !v.starved(v.number, v.step) {
			v.delivered = append(v.delivered, v.step)
			return v.perception(), nil
		}
		if v.timer {
			v.listener.Silent(v.at(v.delivered[len(v.delivered)-1]))
			return v.perception(), nil
		}
	}
}

func (v *visit) perception() *protocol.Perception {
	v.mu.Lock()
	defer v.mu.Unlock()
	for len(v.sent) > 0 && v.sent[0][0] <= int64(v.step) {
		v.ack, v.sent = v.sent[0][1], v.sent[1:]
	}
	p := &protocol.Perception{Tick: v.tick, Ack: v.ack}
	p.Self.ID = 1
	if v.waiting != nil && v.waiting(v.step) {
		p.Phase = protocol.PhaseWait
	}
	return p
}

func (v *visit) Send(command *protocol.Command) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.sent = append(v.sent, [2]int64{int64(v.applyFrom(v.now())), command.Tick})
	return nil
}

func (v *visit) PingTime() (time.Duration, bool) { return time.Millisecond, v.timer }

func (v *visit) Close() error {
	v.once.Do(func() { v.ended = time.Now(); close(v.closed) })
	return nil
}

// play runs a fleet on the script for a time, and a little over, so that no tick falls on the end.
func (s *script) play(t *testing.T, options Options, length time.Duration) *running {
	s.began, options.Game = time.Now(), s
	fleet := launch(t, options)
	time.Sleep(length + tick/10)
	return fleet
}

// truth returns the waits of players who sent an input at every step, in order.
func (s *script) truth() (waits []time.Duration, tickShare float64) {
	ticks, neverCame := 0, 0
	for _, v := range s.visits {
		ticks += len(v.delivered)
		if len(v.delivered) == 0 {
			neverCame += int(v.ended.Sub(v.joined) / tick)
		}
		for step := append(v.delivered, math.MaxInt32)[0]; !s.at(step + 1).After(v.ended); step++ {
			answered := v.ended
			if i, _ := slices.BinarySearch(v.delivered, s.applyFrom(step)); i < len(v.delivered) {
				answered = s.at(v.delivered[i])
			}
			waits = append(waits, answered.Sub(s.at(step)))
		}
	}
	slices.Sort(waits)
	return waits, float64(ticks) / float64(len(waits)+neverCame)
}

func TestTheReportMatchesTheTruth(t *testing.T) {
	const steps = 1200
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		spells := func(most, longest int) []bool {
			on := make([]bool, 2*steps)
			for range random.IntN(most + 1) {
				from := 20 + random.IntN(steps)
				for step := range 1 + random.IntN(longest) {
					on[from+step] = true
				}
			}
			return on
		}
		stalls, lag, deafFrom := spells(4, 120), random.IntN(3)*random.IntN(3), steps/2+random.IntN(3*steps)
		var starved, cuts [4][]bool
		for i := range starved {
			starved[i], cuts[i] = spells(2, 200), spells(2, 1)
		}
		synctest.Test(t, func(t *testing.T) {
			server := &script{
				stalled: func(step int) bool { return stalls[step] },
				starved: func(visit, step int) bool { return starved[visit%4][step] },
				cut:     func(visit, step int) bool { return cuts[visit%4][step] },
				lag:     func(step int) int { return lag + step/deafFrom*steps },
			}
			r := server.play(t, Options{Count: 4, Seed: seed}, steps*tick).verdict()
			waits, tickShare := server.truth()
			for _, share := range []float64{0.5, 0.95, 0.99} {
				got, want := r.Ack.Quantile(share), waits[int(math.Ceil(share*float64(len(waits))))-1]
				if (got - want).Abs() > max(want/20, tick) {
					t.Errorf("seed %d: p%v is %v, and the truth %v", seed, 100*share, got, want)
				}
			}
			if math.Abs(r.TickShare()-tickShare) > 0.01 {
				t.Errorf("seed %d: the tick share is %.3f, and the truth %.3f", seed, r.TickShare(), tickShare)
			}
		})
	}
}

func TestWhatDoesNotHappenIsCounted(t *testing.T) {
	after := func(seconds int) func(int) bool { return func(step int) bool { return step > 20*seconds } }
	for name, c := range map[string]struct {
		server         *script
		limits, phrase string
	}{
		"healthy": {&script{}, "latency_max=50ms,tick_share=100%,alive_share=100%", "capacity      at least 20 bots"},
		"a hang":  {&script{stalled: after(5)}, "latency_p99>24.5s,latency_p99<25s,tick_share<17%,jitter_max>24s", "bots were starved"},
		"no ack":  {&script{lag: func(step int) int { return step / 100 * 1000 }}, "latency_p99>24.5s,tick_share=100%", "never answered"},
		"freezes": {&script{stalled: func(step int) bool { return step%200 >= 150 && step%200 < 190 }}, "latency_p99>1.9s,latency_p99<2.05s,tick_share=80%", "60 silences"},
		"no welcome": {&script{ignores: func(visit int) bool { return visit >= 2 }},
			"join_failures=18,bots=2,join_time_p50>29s", "at most 2 of 20"},
		"no perception": {&script{starved: func(visit, _ int) bool { return visit >= 2 }}, "tick_share<11%", "bots were starved"},
		"a binding's timer": {&script{timer: true, starved: func(_, step int) bool { return step > 10 }},
			"ticks=200,answered_share=100%,tick_share<2%,latency_p99>29s", "WebSocket ping"},
		"a pause between rounds": {&script{
			waiting: func(step int) bool { return step >= 100 && step < 300 }, stalled: func(step int) bool { return step > 105 && step < 300 },
			lag: func(step int) int { return max(0, 299-step) * min(step/100, 1) },
		}, "latency_max=50ms,jitter_max<1ms,tick_share=100%", "PASSED"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := c.server.play(t, Options{Count: 20}, 30*time.Second).expect(t, c.limits, c.phrase)
				if warnings := r.Warnings(); strings.Contains(c.limits, "latency_max=50ms") && warnings != nil {
					t.Error(warnings)
				}
			})
		})
	}
}

func TestAHangShowsWhileItLasts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fleet := (&script{stalled: func(step int) bool { return step > 20 }}).play(t, Options{Count: 3}, 5*time.Second)
		tally, waiting := fleet.Tally()
		sofar := fleet.Report(report.Process{})
		if waiting.Starved != 3 || waiting.Longest.Truncate(tick) != 4*time.Second || tally.TickShare() > 0.21 || sofar.Ack.Max() != waiting.Longest {
			t.Errorf("%+v, a share of %v, and up to %v", waiting, tally.TickShare(), sofar.Ack.Max())
		}
		if final := fleet.verdict(); final.Ack.Count() != sofar.Ack.Count() {
			t.Errorf("looking changed the samples from %d to %d", sofar.Ack.Count(), final.Ack.Count())
		}
	})
}

func TestCapacity(t *testing.T) {
	rise := Stages{{50 * time.Second, 100}} // 2 bots a second, so 40 at step 400
	for name, c := range map[string]struct {
		server        *script
		stages        Stages
		lowest, most  int
		limit, phrase string
	}{
		"it slows":    {&script{lag: func(step int) int { return min(step/400, 1) * 10 }}, rise, 38, 41, "latency_p95<200ms", "failed for good"},
		"it hangs":    {&script{stalled: func(step int) bool { return step > 400 }}, rise, 38, 41, "latency_p50<5s", "failed for good"},
		"by jitter":   {&script{stalled: func(step int) bool { return step > 400 }}, rise, 38, 45, "jitter_p99<20ms", "failed for good"},
		"one hiccup":  {&script{stalled: func(step int) bool { return step/40 == 10 }}, rise, 100, 100, "latency_p95<200ms", "at least 100 bots, though"},
		"it recovers": {&script{lag: func(step int) int { return step / 400 % 2 * 10 }}, Stages{{30 * time.Second, 60}, {20 * time.Second, 0}}, 38, 41, "latency_p95<200ms", "failed for good"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := c.server.play(t, Options{Stages: c.stages}, c.stages.Length()).judged(t, c.limit)
				if r.Capacity == nil || *r.Capacity < c.lowest || *r.Capacity > c.most || !strings.Contains(r.CapacityNote, c.phrase) {
					t.Error(r.Summary())
				}
			})
		})
	}
}

func TestThereIsNoCapacityWhenTheBotsGiveOutFirst(t *testing.T) {
	for slowFrom, known := range map[time.Duration]bool{5 * time.Second: false, 15 * time.Second: true} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			server := &script{lag: func(step int) int { return min(step/200, 1) * 10 }}
			r := server.play(t, Options{Stages: Stages{{20 * time.Second, 20}}, NewMind: func(Identity) client.Mind {
				return mindFunc(func(*protocol.Batch) protocol.Command {
					if time.Since(began) > slowFrom {
						time.Sleep(2 * tick)
					}
					return protocol.Command{}
				})
			}}, 20*time.Second).judged(t, "latency_p95<200ms")
			if (r.Capacity != nil) != known {
				t.Errorf("slow from %v:\n%s", slowFrom, r.Summary())
			}
		})
	}
}
