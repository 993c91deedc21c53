package fleet

import (
	"time"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// A step of more than this many times the rules' speed was not walked.
	teleportFactor = 3

	// maxAmount bounds one step or hit, which keeps sums finite whatever a
	// server sends: JSON has no infinity.
	maxAmount = 1e9
)

// meter measures one bot's ticks, without allocating. The shard's lock guards it.
type meter struct {
	shard *shard
	lag   *lagWatch
	world meteredWorld
}

// meteredWorld is what a meter forgets at each welcome.
type meteredWorld struct {
	id       protocol.ID
	interval float64 // seconds a tick
	speed    float64

	inPlay      bool // so the next perception is due on time
	lastTick    int64
	lastArrival time.Time
	bunched     int // perceptions that came on the heels of another, since the mind last caught up

	alive bool
	pos   grid.Vec
}

func (m *meter) welcomed(welcome *protocol.Welcome) {
	m.shard.Lock()
	defer m.shard.Unlock()
	m.world = meteredWorld{id: welcome.ID, interval: 1 / welcome.TickRate, speed: welcome.Rules.Speed}
}

func (m *meter) perceived(perception *protocol.Perception, arrived time.Time) {
	m.shard.Lock()
	defer m.shard.Unlock()
	w := &m.world
	m.shard.Ticks++
	inPlay := perception.Phase != protocol.PhaseWait
	gap, seconds := arrived.Sub(w.lastArrival), float64(perception.Tick-w.lastTick)*w.interval
	if w.inPlay && inPlay {
		m.shard.Jitter.Record((gap - time.Duration(min(seconds, maxAmount)*float64(time.Second))).Abs())
	}
	if gap.Seconds() < w.interval/2 && !m.lag.strained(arrived) {
		w.bunched++
	}
	m.countPlay(perception, seconds)
	w.inPlay, w.lastTick, w.lastArrival = inPlay, perception.Tick, arrived
}

func (m *meter) countPlay(perception *protocol.Perception, seconds float64) {
	w, play, self := &m.world, &m.shard.Play, &perception.Self
	dead := !self.Alive()
	for i := range perception.Events {
		switch event := &perception.Events[i]; {
		case event.Type == protocol.EventHit && event.Damage > 0:
			play.DamageTaken += min(event.Damage, maxAmount)
		case event.Type == protocol.EventDied && event.ID == w.id:
			dead = true
		case event.Type == protocol.EventDied && event.By == w.id:
			play.Kills++
		}
	}
	if w.alive && dead {
		play.Deaths++
	}
	if step := self.Pos.Dist(w.pos); w.alive && !dead && step <= min(teleportFactor*w.speed*seconds, maxAmount) {
		play.Metres += step
	}
	w.alive, w.pos = !dead, self.Pos
}

// answered counts a turn of the mind. A skipped perception is the bot's own
// miss, unless the next one came so soon that no mind could have kept up.
func (m *meter) answered(answer client.Answer, verb protocol.Verb) {
	m.lag.noteWait(answer.Waited)
	m.shard.Lock()
	defer m.shard.Unlock()
	w := &m.world
	bunched := min(answer.Skipped, w.bunched)
	if w.bunched -= bunched; answer.Tick == w.lastTick {
		w.bunched = 0
	}
	m.shard.Bunched += int64(bunched)
	m.shard.Missed += int64(answer.Skipped - bunched)
	m.shard.Commands++
	switch verb {
	case protocol.DoAttack:
		m.shard.Play.Shots++
	case protocol.DoHeal:
		m.shard.Play.Heals++
	}
}

func (m *meter) latency(roundTrip time.Duration, kind client.LatencyKind) {
	m.shard.Lock()
	defer m.shard.Unlock()
	if kind == client.LatencyPing {
		m.shard.Ping.Record(roundTrip)
	} else if m.world.inPlay { // a lobby need not apply commands
		m.shard.Ack.Record(roundTrip)
	}
}

func (m *meter) traffic(received, sent int64) {
	m.shard.Lock()
	defer m.shard.Unlock()
	m.shard.BytesIn += received
	m.shard.BytesOut += sent
}
