package engine

import (
	"slices"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

const (
	maxInFlight = 256             // commands; older ones are forgotten
	stampWait   = 5 * time.Second // for the game to acknowledge a stamp, which it may have ignored
)

// ackTracker works out the last command whose effect the state shows.
//
// A command that sent a stamp counts when the game shows that stamp or a later
// one. Any other counts once it has had time for a round trip.
type ackTracker struct {
	roundTrip time.Duration // by ping
	delay     time.Duration // within the server
	measured  time.Duration // from the last stamp acknowledged to the tick that showed it
	inFlight  []sentCommand
	applied   int64
}

type sentCommand struct {
	tick  int64
	at    time.Time
	stamp protocol.Optional[float64] // of the first message that carried it
}

func (a *ackTracker) sent(tick int64, now time.Time) {
	if len(a.inFlight) == maxInFlight {
		a.inFlight = slices.Delete(a.inFlight, 0, 1)
	}
	a.inFlight = append(a.inFlight, sentCommand{tick: tick, at: now})
}

func (a *ackTracker) stamped(stamp protocol.Optional[float64]) {
	if n := len(a.inFlight); n > 0 && !a.inFlight[n-1].stamp.Present {
		a.inFlight[n-1].stamp = stamp
	}
}

// awaitsStamp reports whether the game has yet to show a stamp that was sent.
func (a *ackTracker) awaitsStamp() bool {
	return slices.ContainsFunc(a.inFlight, func(c sentCommand) bool { return c.stamp.Present })
}

// advance returns the tick of the last command applied, given the stamp that the game shows.
func (a *ackTracker) advance(shown protocol.Optional[float64], now time.Time) int64 {
	done := 0
	for i, c := range a.inFlight {
		if c.stamp.Present && shown.Present && c.stamp.Value <= shown.Value {
			done = i + 1
			a.measured = now.Sub(c.at)
		}
	}
	for ; done < len(a.inFlight); done++ {
		if c := a.inFlight[done]; now.Sub(c.at) < a.wait(c) {
			break
		}
	}
	if done > 0 {
		a.applied = a.inFlight[done-1].tick
		a.inFlight = slices.Delete(a.inFlight, 0, done)
	}
	return a.applied
}

func (a *ackTracker) wait(c sentCommand) time.Duration {
	if c.stamp.Present {
		return stampWait
	}
	return max(a.roundTrip+a.delay, a.measured-a.delay)
}
