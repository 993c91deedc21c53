package engine

import (
	"sync"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

// rememberLeftBots is how long a bot that has left still counts as a bot, since a game
// may keep its body for a reconnection.
const rememberLeftBots = 2 * time.Minute

// LocalBots is what the bots of one process know of each other: who is a bot, and
// whom it accompanies. The zero value is ready, and safe for concurrent use.
type LocalBots struct {
	mu     sync.RWMutex
	bots   map[botKey]localBot
	pruned time.Time
}

type botKey struct {
	room string
	id   protocol.ID
}

type localBot struct {
	session *Session // nil once it has left
	partner protocol.ID
	left    time.Time
}

func (l *LocalBots) add(key botKey, session *Session) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.bots == nil {
		l.bots = map[botKey]localBot{}
	}
	l.bots[key] = localBot{session: session}
}

func (l *LocalBots) pair(key botKey, session *Session, partner protocol.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.bots[key].session == session {
		l.bots[key] = localBot{session: session, partner: partner}
	}
}

// remove does nothing if a newer session has taken the same body.
func (l *LocalBots) remove(key botKey, session *Session, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.bots[key].session == session {
		l.bots[key] = localBot{left: now}
	}
	if now.Sub(l.pruned) < rememberLeftBots {
		return
	}
	l.pruned = now
	for key, m := range l.bots {
		if m.session == nil && now.Sub(m.left) > rememberLeftBots {
			delete(l.bots, key)
		}
	}
}

// mark gives the local bots among a room's players their role and partner.
func (l *LocalBots) mark(room string, players []protocol.Player) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for i := range players {
		if m, ok := l.bots[botKey{room, players[i].ID}]; ok {
			players[i].Kind, players[i].Partner = protocol.RoleBot, m.partner
		}
	}
}
