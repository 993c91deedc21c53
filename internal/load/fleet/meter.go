package fleet

import (
	"math"
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/load/report"
	"github.com/squadmate/squadmate/protocol"
)

// meter measures one bot's ticks, without allocating. It counts what does not
// come as well as what does. The shard's lock guards it.
type meter struct {
	shard *shard
	lag   *lagWatch

	connected   bool
	pinger      client.Pinger // nil unless the game acknowledges nothing
	heard       bool          // a perception has come on this connection
	inPlay      bool          // the last one said so
	playSince   int64         // the first tick of this stretch of play
	lastTick    int64
	lastArrival time.Time // or that of the welcome
	silent      bool      // the last perception came from a binding's timer, and told nothing
	silentNext  bool      // so will the next

	clock   inputClock
	backlog backlog
	play    playCounter
	figures map[string]report.GameFigure // nil once the bot has left
}

func newMeter(s *shard, lag *lagWatch) *meter {
	m := &meter{shard: s, lag: lag, figures: map[string]report.GameFigure{}}
	s.Lock()
	defer s.Unlock()
	s.meters[m] = true
	return m
}

// close ends the bot's measurements.
func (m *meter) close() {
	m.shard.Lock()
	defer m.shard.Unlock()
	m.shard.AddGameFigures(m.figures)
	m.figures = nil
	delete(m.shard.meters, m)
}

// welcomed starts a world. A server that was in play still owes the next tick.
func (m *meter) welcomed(welcome *protocol.Welcome, pinger client.Pinger, now time.Time) {
	m.shard.Lock()
	defer m.shard.Unlock()
	wasInPlay := m.inPlay
	m.endPlay(now)
	m.connected = true
	m.pinger = pinger
	m.lastArrival = now
	m.clock.period = time.Duration(float64(time.Second) / welcome.TickRate)
	m.play = playCounter{id: welcome.ID, speed: welcome.Rules.Speed}
	if wasInPlay {
		m.clock.ticked(now)
	}
}

// disconnected counts all that the server still owed.
func (m *meter) disconnected(now time.Time) {
	m.shard.Lock()
	defer m.shard.Unlock()
	m.endPlay(now)
	if late := m.lateness(now); !m.heard && late >= report.LongWait {
		m.shard.Starvations++
		m.shard.MissingTicks += int64(late / m.clock.period)
	}
	m.connected, m.heard, m.silent = false, false, false
	m.backlog = backlog{}
}

// endPlay counts the waits that no answer will end.
func (m *meter) endPlay(now time.Time) {
	m.settle(now)
	if late := m.lateness(now); m.owed() && late >= m.clock.period {
		m.shard.Jitter.Record(late)
	}
	if m.starved(now) {
		m.shard.Starvations++
	}
	m.unanswered(now, m.shard.recordWaits)
	m.clock.pause()
	m.inPlay = false
}

// settle counts the ticks that are overdue by now, from the server or the mind.
func (m *meter) settle(now time.Time) {
	m.shard.MissingTicks += m.clock.catchUp(now)
	m.shard.Missed += int64(m.backlog.overdue())
}

// unanswered yields the waits as they would be if they were cut short now.
func (m *meter) unanswered(now time.Time, yield func(report.Waits)) {
	m.clock.overdue(now, func(inputs report.Inputs) {
		farBehind := m.clock.longestWait(now) >= report.LongWait
		yield(report.Waits{Inputs: inputs, Until: now, Unanswered: farBehind, IsPing: m.pinger != nil})
	})
}

func (m *meter) owed() bool { return !m.clock.due.IsZero() }

func (m *meter) lateness(now time.Time) time.Duration { return now.Sub(m.lastArrival) - m.clock.period }

func (m *meter) starved(now time.Time) bool { return m.owed() && m.lateness(now) >= report.LongWait }

func (m *meter) perceived(perception *protocol.Perception, now time.Time) {
	m.shard.Lock()
	defer m.shard.Unlock()
	if !m.connected {
		return
	}
	gap := now.Sub(m.lastArrival)
	m.backlog.add(m.heard && gap < m.clock.period/2 && !m.lag.strained(now))
	m.silent, m.silentNext = m.silentNext, false
	if m.silent {
		return
	}

	m.shard.Ticks++
	m.shard.MissingTicks += m.clock.catchUp(now)
	if m.starved(now) {
		m.shard.Starvations++
	}
	m.acknowledge(perception.Ack, now)
	seconds := min(float64(perception.Tick-m.lastTick)*m.clock.period.Seconds(), maxAmount)
	m.play.count(&m.shard.Play, perception, seconds)
	m.heard = true
	m.lastTick, m.lastArrival = perception.Tick, now
	if perception.Phase == protocol.PhaseWait {
		m.endPlay(now)
		return
	}

	if m.inPlay {
		m.shard.Jitter.Record((gap - time.Duration(seconds*float64(time.Second))).Abs())
	} else {
		m.inPlay, m.playSince = true, perception.Tick
	}
	m.tickedInPlay(perception, now)
}

func (m *meter) acknowledge(ack int64, now time.Time) {
	if m.pinger != nil {
		ack = math.MaxInt64
	}
	m.clock.acknowledge(ack, func(inputs report.Inputs) {
		m.shard.recordWaits(report.Waits{Inputs: inputs, Until: now, IsPing: m.pinger != nil})
	})
}

func (m *meter) tickedInPlay(perception *protocol.Perception, now time.Time) {
	m.clock.ticked(now)
	m.shard.PlayTicks++
	if perception.Self.ID != 0 && perception.Self.Alive() {
		m.shard.AliveTicks++
	}
	if m.pinger == nil {
		return
	}
	// A sample for each tick weighs the same as one for each tick that did not come.
	if ping, _ := m.pinger.PingTime(); ping > 0 && m.clock.takeTurn(now) {
		m.shard.Ping.Record(ping)
	}
}

// silentSince dates the start of a silence that a binding's timer has covered up.
func (m *meter) silentSince(since time.Time) {
	m.shard.Lock()
	defer m.shard.Unlock()
	m.silentNext = true
	if m.inPlay && !m.silent {
		m.lastArrival = since
		m.clock.due = since.Add(m.clock.period)
	}
}

// answered counts a turn of the mind.
func (m *meter) answered(answer client.Answer, verb protocol.Verb, now time.Time) {
	m.lag.noteWait(answer.Waited)
	m.shard.Lock()
	defer m.shard.Unlock()
	missed, bunched := m.backlog.answered(answer.Skipped)
	if !m.connected || m.silent && answer.Tick != m.lastTick {
		return
	}
	m.shard.Missed += int64(missed)
	m.shard.Bunched += int64(bunched)
	m.shard.Commands++
	countAct(&m.shard.Play, verb)
	// An ack of 0 means none, and the answer to a lobby or an old world need not be applied.
	if m.pinger == nil && m.inPlay && max(m.playSince, 1) <= answer.Tick && answer.Tick <= m.lastTick {
		m.clock.sent(answer.Tick, now)
	}
}

func (m *meter) figure(name string, value float64) {
	m.shard.Lock()
	defer m.shard.Unlock()
	if m.figures == nil || math.IsNaN(value) {
		return
	}
	value = min(max(value, -maxAmount*maxAmount), maxAmount*maxAmount)
	latest := report.GameFigure{Bots: 1, Sum: value, Max: value}
	if earlier, known := m.figures[name]; known {
		latest.Max = max(value, earlier.Max)
	}
	m.figures[name] = latest
}

func (m *meter) traffic(received, sent int64) {
	m.shard.Lock()
	defer m.shard.Unlock()
	m.shard.BytesIn += received
	m.shard.BytesOut += sent
}
