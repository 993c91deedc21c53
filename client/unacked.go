package client

import (
	"slices"
	"sync"
	"time"
)

// maxUnacked is the most commands whose latency is being timed. Beyond it new
// ones go untimed, so that the longest delays are the ones reported.
const maxUnacked = 128

// unacked is a queue of the commands that no Ack has covered yet.
type unacked struct {
	mutex    sync.Mutex
	commands []sentCommand // oldest first; seldom more than two
	paused   bool          // the game is between rounds, and need not apply commands
}

type sentCommand struct {
	tick int64
	sent time.Duration // since the session began
}

func (u *unacked) add(tick int64, sent time.Duration) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	// An Ack of 0 means none, so a command for tick 0 cannot be timed.
	if tick > 0 && !u.paused && len(u.commands) < maxUnacked {
		u.commands = append(u.commands, sentCommand{tick, sent})
	}
}

// take removes the oldest command if ack covers it.
func (u *unacked) take(ack int64) (sent time.Duration, ok bool) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if len(u.commands) == 0 || u.commands[0].tick > ack {
		return 0, false
	}
	sent = u.commands[0].sent
	u.commands = slices.Delete(u.commands, 0, 1)
	return sent, true
}

func (u *unacked) setPaused(paused bool) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	u.paused = paused
	if paused {
		u.commands = u.commands[:0]
	}
}

func (u *unacked) forget() {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	u.commands = u.commands[:0]
}
