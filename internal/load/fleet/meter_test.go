package fleet

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/protocol"
)

var epoch = time.Now()

func newShard() *shard { return newLedger(epoch, nil).shard(0) }

func welcomedMeter(s *shard) *meter {
	m := newMeter(s, &lagWatch{began: epoch})
	m.welcomed(&protocol.Welcome{ID: 1, TickRate: 20, Rules: protocol.DefaultRules()}, nil, epoch)
	return m
}

func (m *meter) playTick(perception *protocol.Perception) {
	perception.Tick++
	perception.Ack = perception.Tick - 1
	now := epoch.Add(time.Duration(perception.Tick) * tick)
	m.perceived(perception, now)
	m.traffic(1000, 50)
	m.answered(client.Answer{Tick: perception.Tick}, protocol.DoAttack, now)
}

func TestPlayIsCountedOnce(t *testing.T) {
	m := welcomedMeter(newShard())
	var p protocol.Perception
	for _, step := range []struct {
		x, hp  float64
		events []protocol.Event
	}{
		{1, 100, nil},
		{1.25, 100, []protocol.Event{{Type: protocol.EventDied, ID: 2, By: 1}, {Type: protocol.EventDied, ID: 3, By: 4}}},
		{1.25, 0, []protocol.Event{{Type: protocol.EventHit, Damage: 100}, {Type: protocol.EventDied, ID: 1, By: 1}}},
		{1.25, 0, nil},
		{30, 100, nil},
		{60, 100, nil}, // a teleport
		{60, 0, nil},   // in a game without events
	} {
		p.Self.Pos, p.Self.HP, p.Events = grid.Vec{X: step.x}, protocol.Some(step.hp), step.events
		m.playTick(&p)
	}
	if want := (report.Play{Kills: 1, Deaths: 2, Shots: 7, DamageTaken: 100, Metres: 0.25}); m.shard.Play != want {
		t.Errorf("got %+v", m.shard.Play)
	}
}

func TestSkippedTicksAndLobbiesAreNoJitter(t *testing.T) {
	m := welcomedMeter(newShard())
	m.perceived(&protocol.Perception{Tick: 1}, epoch)
	m.perceived(&protocol.Perception{Tick: 4}, epoch.Add(3*tick+2*time.Millisecond))
	m.perceived(&protocol.Perception{Tick: 5, Phase: protocol.PhaseWait}, epoch.Add(time.Minute))
	m.perceived(&protocol.Perception{Tick: 6}, epoch.Add(time.Hour))
	if jitter := &m.shard.Jitter; jitter.Count() != 1 || (jitter.Max()-2*time.Millisecond).Abs() > time.Microsecond {
		t.Errorf("%d samples, up to %v", jitter.Count(), jitter.Max())
	}
}

func TestABunchReadByAStarvedProcessIsItsOwnMiss(t *testing.T) {
	for sign, starve := range map[string]func(*lagWatch){
		"an overdue sleep":   func(lag *lagWatch) { lag.due.Store(int64(lagInterval)) },
		"another bot's wait": func(lag *lagWatch) { lag.noteWait(time.Second) },
	} {
		m := welcomedMeter(newShard())
		starve(m.lag)
		for i := range int64(5) {
			m.perceived(&protocol.Perception{Tick: i + 1}, epoch.Add(time.Second))
		}
		m.answered(client.Answer{Tick: 5, Skipped: 4}, "", epoch.Add(time.Second))
		if m.shard.Missed != 4 || m.shard.Bunched != 0 {
			t.Errorf("%s: %d missed, %d bunched", sign, m.shard.Missed, m.shard.Bunched)
		}
	}
}

func TestATickAllocatesNothing(t *testing.T) {
	l := newLedger(epoch, nil)
	m, p := welcomedMeter(l.shard(0)), &protocol.Perception{}
	m.playTick(p)
	m.playTick(p)
	if allocations := testing.AllocsPerRun(100, func() { m.playTick(p); l.drain(epoch, func(*meter) {}) }); allocations != 0 {
		t.Errorf("%v allocations a tick", allocations)
	}
}

func BenchmarkMeteredTick(b *testing.B) {
	l := newLedger(epoch, nil)
	var bots atomic.Int32
	b.ReportAllocs()
	b.RunParallel(func(pb *testing.PB) {
		meters, perceptions := make([]*meter, 500), make([]protocol.Perception, 500)
		for i := range meters {
			meters[i] = welcomedMeter(l.shard(int(bots.Add(1))))
		}
		for i := 0; pb.Next(); i = (i + 7) % len(meters) {
			meters[i].playTick(&perceptions[i])
		}
	})
}
