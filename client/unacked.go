package client

import (
	"sync"
	"time"
)

// maxUnacked is the most commands whose latency is being timed. Beyond it new
// ones go untimed, so that the longest delays are the ones reported.
const maxUnacked = 128

// unacked is a queue of the commands that no Ack has covered yet.
type unacked struct {
	mutex        sync.Mutex
	ring         [maxUnacked]sentCommand
	first, count int
}

type sentCommand struct {
	tick int64
	sent time.Duration // since the session began
}

func (u *unacked) add(tick int64, sent time.Duration) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	// An Ack of 0 means none, so a command for tick 0 cannot be timed.
	if tick > 0 && u.count < maxUnacked {
		u.ring[(u.first+u.count)%maxUnacked] = sentCommand{tick, sent}
		u.count++
	}
}

// take removes the oldest command if ack covers it.
func (u *unacked) take(ack int64) (sent time.Duration, ok bool) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	oldest := u.ring[u.first]
	if u.count == 0 || oldest.tick > ack {
		return 0, false
	}
	u.first, u.count = (u.first+1)%maxUnacked, u.count-1
	return oldest.sent, true
}

func (u *unacked) forget() {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	u.count = 0
}
