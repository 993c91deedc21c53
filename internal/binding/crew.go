package binding

import (
	"sync"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

// linger is how long a bot that has left still counts as a bot, since a game
// may keep its body for a reconnection.
const linger = 2 * time.Minute

// Crew is what the bots of one process know of each other: who is a bot, and
// whom it accompanies. The zero value is ready, and safe for concurrent use.
type Crew struct {
	mu      sync.RWMutex
	members map[memberKey]member
	pruned  time.Time
}

type memberKey struct {
	room string
	id   protocol.ID
}

type member struct {
	seat    *Seat // nil once it has left
	partner protocol.ID
	left    time.Time
}

func (c *Crew) enlist(key memberKey, seat *Seat) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.members == nil {
		c.members = map[memberKey]member{}
	}
	c.members[key] = member{seat: seat}
}

func (c *Crew) pair(key memberKey, seat *Seat, partner protocol.ID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.members[key].seat == seat {
		c.members[key] = member{seat: seat, partner: partner}
	}
}

// discharge does nothing if a newer seat has taken the same body.
func (c *Crew) discharge(key memberKey, seat *Seat, now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.members[key].seat == seat {
		c.members[key] = member{left: now}
	}
	if now.Sub(c.pruned) < linger {
		return
	}
	c.pruned = now
	for key, m := range c.members {
		if m.seat == nil && now.Sub(m.left) > linger {
			delete(c.members, key)
		}
	}
}

// identify marks the crew among a room's players, with their partners.
func (c *Crew) identify(room string, players []protocol.Player) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for i := range players {
		if m, ok := c.members[memberKey{room, players[i].ID}]; ok {
			players[i].Kind, players[i].Partner = protocol.RoleBot, m.partner
		}
	}
}
