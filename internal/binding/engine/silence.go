package engine

import (
	"time"

	"github.com/squadmate/squadmate/grid"
)

const (
	// deadPatience is how many times longer a dead bot waits for news, since a
	// respawn takes a while and nothing need happen meanwhile.
	deadPatience = 10
	// A bot soon gives up a move that has no effect. One that it kept up for
	// longer than this is owed news all the same.
	unansweredMove = 200 * time.Millisecond
)

// silence tells a game that has stopped from one in which nothing happens. Ticks
// come from our own timer, so they go on in both. News is a patch, or a message
// that the binding keeps: pings and chat may outlive a game's loop.
type silence struct {
	since      time.Time     // the first tick after the last news at which the bot expected more
	unanswered time.Duration // for which it has expected news, since the last
}

// countSilence adds a tick, if the bot does something that the game should show, or waits to respawn.
func (s *Session) countSilence(now time.Time) {
	waited := s.binding.Period()
	switch {
	case !s.playing:
		return
	case !s.scene.self.Alive():
		waited /= deadPatience
	case s.controls.move == grid.Vec{} && !s.acks.awaitsStamp() && s.silence.unanswered <= unansweredMove:
		return
	}
	if s.silence.since.IsZero() {
		s.silence.since = now
	} else {
		s.silence.unanswered += waited
	}
}

// SilentSince returns since when the game has owed news, if that is longer than
// the binding allows. It stays so until news comes.
func (s *Session) SilentSince() (time.Time, bool) {
	limit := time.Duration(s.binding.MaxSilence)
	return s.silence.since, limit > 0 && s.silence.unanswered > limit
}
