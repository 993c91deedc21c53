package nav

import "slices"

const (
	// maxDelay bounds, in seconds and in ticks, the wait for an ack that is
	// believed. After that the server is taken to have stopped acknowledging.
	maxDelay, maxDelayTicks = 1.5, 2048
	// maxLag bounds, in seconds and in ticks, the delay that acks do not show.
	maxLag, maxLagTicks = 0.4, 24
	// lagVotes is the lead in evidence that another lag needs to be believed.
	lagVotes = 3
)

// delayEstimate is by how many ticks commands take effect late.
//
// Acks give a lower bound, which is exact if every tick is observed and the
// acks are the server's own. The body's movement shows the rest.
type delayEstimate struct {
	byAcks  int64
	trusted int64 // the last byAcks that an ack confirmed
	lag     int64
	votes   [maxLagTicks + 1]int8
	earlier interval // the one before the last
}

func (d *delayEstimate) ticks() int64 { return d.byAcks + d.lag }

// readAck changes the delay as little as it takes to agree with the last ack.
func (t *Tracker) readAck() {
	d := &t.delay
	tick := t.last.Tick
	ack := t.last.Ack
	least := int64(0)
	for i := len(t.commands) - 1; i >= 0 && t.commands[i].tick > ack; i-- {
		least = tick - t.commands[i].tick
	}
	longest := int64(min(max(maxDelay*t.motion.TickRate, 8), maxDelayTicks))
	if least < 0 || least > longest || ack == 0 && t.hasMoved {
		d.byAcks = d.trusted
		return
	}
	d.byAcks = max(min(d.byAcks, tick-1-ack), least)
	if ack > 0 && least < longest/2 {
		d.trusted = d.byAcks
	}
}

func (t *Tracker) longestLag() int64 { return int64(min(maxLag*t.motion.TickRate, maxLagTicks)) }

// updateLag counts which lags explain the last two intervals, and switches to one
// that keeps doing so when the present one does not. The very first step that
// the body makes is evidence enough. A body that is sliding as its command
// says confirms the present lag, whatever its grip. It reports whether the lag changed.
func (t *Tracker) updateLag(latest interval) (changed bool) {
	d, earlier := &t.delay, t.delay.earlier
	d.earlier = latest
	if latest.moved.Len() < t.model.stride/5 {
		return false // a long lag would explain a wall
	}
	tolerance := min(t.model.stride/10, t.model.driving.closes(t.model.stride)/2)
	explains := func(lag int64) bool {
		first, second := t.replay(earlier, lag), t.replay(latest, lag)
		return max(first.moved.Dist(earlier.moved), second.moved.Dist(latest.moved)) < tolerance ||
			t.model.hasInertia() && t.sampleOf(earlier, latest, second).sliding(t.model.stride)
	}
	explained, firstStep := t.sliding || explains(d.lag), !t.hasMoved
	t.hasMoved = t.hasMoved || slices.ContainsFunc(t.commands, func(c sentCommand) bool { return c.Move.Dot(latest.moved) > 0 })
	if explained && d.votes == [len(d.votes)]int8{} || latest.hindered && !firstStep {
		return false
	}
	for lag := range t.longestLag() + 1 {
		switch better := explains(lag); {
		case better && !explained:
			d.votes[lag]++
			if firstStep || d.votes[lag] >= lagVotes {
				d.lag = lag
				d.votes = [len(d.votes)]int8{}
				return true
			}
		case !better && explained:
			d.votes[lag] = max(d.votes[lag]-1, 0)
		}
	}
	return false
}
