package engine

import (
	"maps"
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
	rooms  map[string]map[protocol.ID]localBot
	pruned time.Time
}

type botKey struct {
	room string
	id   protocol.ID
}

type localBot struct {
	session *Session        // nil once it has left
	player  protocol.Player // as it sees itself; zero while it has no body
	partner protocol.ID
	left    time.Time
}

func (l *LocalBots) add(key botKey, session *Session) {
	if key.id == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rooms == nil {
		l.rooms = map[string]map[protocol.ID]localBot{}
	}
	if l.rooms[key.room] == nil {
		l.rooms[key.room] = map[protocol.ID]localBot{}
	}
	l.rooms[key.room][key.id] = localBot{session: session}
}

// update changes a bot's entry, unless a newer session has taken the same body.
func (l *LocalBots) update(key botKey, session *Session, change func(*localBot)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if bot := l.rooms[key.room][key.id]; bot.session == session {
		change(&bot)
		l.rooms[key.room][key.id] = bot
	}
}

func (l *LocalBots) remove(key botKey, session *Session, now time.Time) {
	l.update(key, session, func(bot *localBot) { *bot = localBot{left: now} })
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.pruned) < rememberLeftBots {
		return
	}
	l.pruned = now
	maps.DeleteFunc(l.rooms, func(_ string, bots map[protocol.ID]localBot) bool {
		maps.DeleteFunc(bots, func(_ protocol.ID, bot localBot) bool {
			return bot.session == nil && now.Sub(bot.left) > rememberLeftBots
		})
		return len(bots) == 0
	})
}

// mark gives the local bots among a room's players their role and partner.
func (l *LocalBots) mark(room string, players []protocol.Player) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	bots := l.rooms[room]
	for i := range players {
		if bot, ok := bots[players[i].ID]; ok {
			players[i].Kind, players[i].Partner = protocol.RoleBot, bot.partner
		}
	}
}

// each visits the bots that are in a room, or have lately left it.
func (l *LocalBots) each(room string, visit func(protocol.ID, localBot)) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for id, bot := range l.rooms[room] {
		visit(id, bot)
	}
}
