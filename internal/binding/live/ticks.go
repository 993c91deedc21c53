package live

import (
	"errors"
	"net"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

// receive waits for the next tick, unless the last one left messages.
func (l *link) receive() (protocol.Message, error) {
	for len(l.waiting) == 0 {
		if l.rejoining {
			return nil, l.fail(errMoving)
		}
		if l.hasFailed() {
			if !l.endedInRejoin() {
				return nil, l.err
			}
			continue
		}
		l.session.Release()
		<-l.tickDue
		if err := l.tick(); err != nil {
			return nil, l.fail(l.player.explain(blame(err)))
		}
	}
	message := l.waiting[0]
	l.waiting = l.waiting[1:]
	if welcome, ok := message.(*protocol.Welcome); ok {
		welcome.Resume = l.info.Resume
	}
	return message, nil
}

func (l *link) wakeReceiver() {
	select {
	case l.tickDue <- struct{}{}:
	default:
	}
}

func (l *link) tick() (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if !l.hasState || l.inLobby || l.hasFailed() {
		return nil
	}
	if !now.Before(l.pacer.opens()) {
		err = l.perceive(now)
	}
	l.tickTimer.Reset(l.pacer.closes().Sub(now))
	return err
}

// perceive is called with mu held.
func (l *link) perceive(now time.Time) (err error) {
	l.session.SetPing(l.info.Socket.PingTime())
	l.waiting, err = l.session.Perceive(l.pacer.advance(now), now)
	l.rejoining = l.session.Rejoining()
	if len(l.waiting) == 0 || l.session.HasReplies() {
		l.sendInputsSoon()
	}
	if since, silent := l.session.SilentSince(); silent && len(l.waiting) > 0 {
		l.player.bot.Silent(since)
	}
	return err
}

// endedInRejoin takes a last look, since a game may tell a bot that it has died
// and hang up within one tick.
func (l *link) endedInRejoin() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.binding.Rejoin == nil || !l.session.Welcomed() || errors.Is(l.err, net.ErrClosed) {
		return false
	}
	if l.perceive(time.Now()) != nil || !l.rejoining {
		l.waiting = nil
		l.rejoining = false
	}
	return l.rejoining
}
