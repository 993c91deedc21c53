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

// lateness is how many ticks late commands take effect.
//
// Acks give a lower bound, which is exact if every tick is observed and the
// acks are the server's own. The body's movement shows the rest.
type lateness struct {
	byAcks  int64
	trusted int64 // the last byAcks that an ack confirmed
	lag     int64
	votes   [maxLagTicks + 1]int8
	earlier stretch // the one before the last
}

func (l *lateness) ticks() int64 { return l.byAcks + l.lag }

// readAck changes the delay as little as it takes to agree with the last ack.
func (t *Tracker) readAck() {
	l, tick, ack, least := &t.late, t.last.Tick, t.last.Ack, int64(0)
	for i := len(t.commands) - 1; i >= 0 && t.commands[i].tick > ack; i-- {
		least = tick - t.commands[i].tick
	}
	longest := int64(min(max(maxDelay*t.motion.TickRate, 8), maxDelayTicks))
	if least < 0 || least > longest || ack == 0 && t.hasMoved {
		l.byAcks = l.trusted
		return
	}
	l.byAcks = max(min(l.byAcks, tick-1-ack), least)
	if ack > 0 && least < longest/2 {
		l.trusted = l.byAcks
	}
}

func (t *Tracker) longestLag() int64 { return int64(min(maxLag*t.motion.TickRate, maxLagTicks)) }

// weighLags counts which lags explain the last two stretches, and takes up one
// that keeps doing so when the present one does not. The very first step that
// the body makes is evidence enough. It reports whether the lag changed.
func (t *Tracker) weighLags(latest stretch) (changed bool) {
	l, earlier := &t.late, t.late.earlier
	if l.earlier = latest; latest.made.Len() < t.stride/5 {
		return false // a long lag would explain a wall
	}
	explains := func(lag int64) bool {
		_, first := t.movesDue(earlier, lag)
		_, second := t.movesDue(latest, lag)
		return max(first.Dist(earlier.made), second.Dist(latest.made)) < t.stride/10
	}
	explained, firstStep := explains(l.lag), !t.hasMoved
	t.hasMoved = t.hasMoved || slices.ContainsFunc(t.commands, func(c sentCommand) bool { return c.Move.Dot(latest.made) > 0 })
	if explained && l.votes == [len(l.votes)]int8{} || latest.hindered && !firstStep {
		return false
	}
	for lag := range t.longestLag() + 1 {
		switch better := explains(lag); {
		case better && !explained:
			if l.votes[lag]++; firstStep || l.votes[lag] >= lagVotes {
				l.lag, l.votes = lag, [len(l.votes)]int8{}
				return true
			}
		case !better && explained:
			l.votes[lag] = max(l.votes[lag]-1, 0)
		}
	}
	return false
}
