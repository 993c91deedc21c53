package fleet

import (
	"math"
	"math/rand/v2"
	"time"
)

// schedule says how many bots are wanted. It is asked under the fleet's lock,
// after each change and many times a second.
type schedule interface {
	// wanted may name bots that are to leave; count is without them. If there are
	// still too many, those in the highest slots go.
	wanted(now time.Time, present *slots) (count int, leavers []*member)
}

// fixedCount wants the same number throughout.
type fixedCount int

func (c fixedCount) wanted(time.Time, *slots) (int, []*member) { return int(c), nil }

// Stage moves the number of bots evenly to a target.
type Stage struct {
	Length time.Duration
	Target int
}

// Stages follow each other, from no bots.
type Stages []Stage

// Length returns the time that all the stages take.
func (s Stages) Length() (total time.Duration) {
	for _, stage := range s {
		total += stage.Length
	}
	return total
}

// Peak returns the highest target.
func (s Stages) Peak() (peak int) {
	for _, stage := range s {
		peak = max(peak, stage.Target)
	}
	return peak
}

type stagedCount struct {
	start  time.Time
	stages Stages
}

// wanted rounds up, so that a target is reached before its stage ends.
func (s stagedCount) wanted(now time.Time, _ *slots) (int, []*member) {
	elapsed, from := now.Sub(s.start), 0
	for _, stage := range s.stages {
		if elapsed < stage.Length {
			progress := float64(elapsed) / float64(stage.Length)
			return from + int(math.Ceil(progress*float64(stage.Target-from))), nil
		}
		elapsed -= stage.Length
		from = stage.Target
	}
	return from, nil
}

// arrivals wants new bots at even intervals, whatever becomes of the earlier ones.
type arrivals struct {
	start     time.Time
	perSecond float64
	arrived   int
	dropped   func(count int)
}

func (a *arrivals) wanted(now time.Time, present *slots) (int, []*member) {
	due := 1 + int(now.Sub(a.start).Seconds()*a.perSecond) - a.arrived
	a.arrived += due
	admitted := min(due, present.free())
	if admitted < due {
		a.dropped(due - admitted)
	}
	return present.count() + admitted, nil
}

// Session is how long a bot stays before a new one takes its place. The zero value is for good.
type Session struct{ Shortest, Longest time.Duration }

func (s Session) draw(seed uint64) time.Duration {
	return s.Shortest + time.Duration(rand.New(rand.NewPCG(seed, 0)).Int64N(int64(s.Longest-s.Shortest)+1))
}
