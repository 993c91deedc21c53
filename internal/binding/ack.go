package binding

import (
	"slices"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

const (
	maxUnderWay = 256             // commands; older ones are forgotten
	stampWait   = 5 * time.Second // for the game to acknowledge a stamp, which it may have ignored
)

// ackTracker works out the last command whose effect the state shows.
//
// A command that sent a stamp counts when the game shows that stamp or a later
// one. Any other counts once it has had time to go there and back.
type ackTracker struct {
	roundTrip time.Duration // by ping
	delay     time.Duration // within the server
	measured  time.Duration // from the last stamp acknowledged to the tick that showed it
	underWay  []sentCommand
	applied   int64
}

type sentCommand struct {
	tick  int64
	at    time.Time
	stamp protocol.Optional[float64] // of the first message that carried it
}

func (a *ackTracker) sent(tick int64, now time.Time) {
	if len(a.underWay) == maxUnderWay {
		a.underWay = slices.Delete(a.underWay, 0, 1)
	}
	a.underWay = append(a.underWay, sentCommand{tick: tick, at: now})
}

func (a *ackTracker) stamped(stamp protocol.Optional[float64]) {
	if n := len(a.underWay); n > 0 && !a.underWay[n-1].stamp.Present {
		a.underWay[n-1].stamp = stamp
	}
}

// advance returns the tick of the last command applied, given the stamp that the game shows.
func (a *ackTracker) advance(shown protocol.Optional[float64], now time.Time) int64 {
	done := 0
	for i, c := range a.underWay {
		if c.stamp.Present && shown.Present && c.stamp.Value <= shown.Value {
			done, a.measured = i+1, now.Sub(c.at)
		}
	}
	for ; done < len(a.underWay); done++ {
		if c := a.underWay[done]; now.Sub(c.at) < a.wait(c) {
			break
		}
	}
	if done > 0 {
		a.applied = a.underWay[done-1].tick
		a.underWay = slices.Delete(a.underWay, 0, done)
	}
	return a.applied
}

func (a *ackTracker) wait(c sentCommand) time.Duration {
	if c.stamp.Present {
		return stampWait
	}
	return max(a.roundTrip+a.delay, a.measured-a.delay)
}
