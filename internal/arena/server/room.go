package server

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/protocol"
)

// seat is a client's place in a room. A player keeps it for a while after a dropped connection.
type seat struct {
	name string
	role protocol.Role
	id   protocol.ID // 0 for a spectator
	room *room       // changes only for a spectator who follows the play, under the lobby's lock

	// Under the lobby's lock.
	resume      string // the token that takes this seat back
	followsPlay bool   // a spectator who named no room, and so moves to where the players are
	expiry      *time.Timer
	onFreed     context.CancelFunc

	// Changed under the lobby's lock and the room's.
	conn *conn // nil while the seat is held for a resume

	// Under the room's lock.
	roster *protocol.Roster // the last one sent
}

func (s *seat) spectator() bool { return s.role == protocol.RoleSpectator }

// room plays one game in real time.
type room struct {
	name   string
	log    *slog.Logger
	closed chan struct{}

	mu    sync.Mutex
	game  *arena.Game
	seats []*seat // changed under the lobby's lock too, so either lock allows reading
	view  protocol.Perception
}

func (r *room) run() {
	ticks := time.NewTicker(time.Second / arena.TickRate)
	defer ticks.Stop()
	for {
		select {
		case <-r.closed:
			return
		case <-ticks.C:
			r.step()
		}
	}
}

func (r *room) step() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.game.Step()
	for _, s := range r.seats {
		if s.conn != nil {
			r.sendRoster(s)
			r.game.Perceive(s.id, &r.view)
			r.send(s, &r.view)
		}
	}
}

func (r *room) sendRoster(s *seat) {
	if roster := r.game.Roster(); roster != s.roster {
		s.roster = roster
		r.send(s, roster)
	}
}

func (r *room) send(s *seat, message protocol.Message) {
	if err := s.conn.send(message); err != nil {
		r.log.Error("cannot encode a message", "room", r.name, "to", s.name, "error", err)
		s.conn.end(nil)
	}
}

// forward passes a message to the game, unless a resume has replaced the connection that it came by.
func (r *room) forward(s *seat, from *conn, message protocol.Message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.conn != from {
		return
	}
	switch m := message.(type) {
	case *protocol.Command:
		r.game.Command(s.id, m)
	case *protocol.Order:
		r.game.Order(s.id, m)
	}
}

// add seats a client, with a body unless it is a spectator.
func (r *room) add(s *seat, team string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !s.spectator() {
		s.id = r.game.Join(arena.Entrant{Name: s.name, Kind: s.role, Team: team})
	}
	s.room = r
	r.seats = append(r.seats, s)
}

// connect welcomes c to a seat, and returns the seat's team.
func (r *room) connect(s *seat, c *conn) (team string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.game.Reconnect(s.id)
	welcome := r.game.Welcome(s.id)
	welcome.Resume = s.resume
	s.conn = c
	s.roster = nil
	r.send(s, welcome)
	r.sendRoster(s)
	return welcome.Team
}

func (r *room) disconnect(s *seat) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s.conn = nil
}

func (r *room) remove(s *seat) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !s.spectator() {
		r.game.Leave(s.id)
	}
	s.conn = nil
	r.seats = slices.DeleteFunc(r.seats, func(other *seat) bool { return other == s })
}

func (r *room) count(role protocol.Role) (n int) {
	for _, s := range r.seats {
		if s.role == role {
			n++
		}
	}
	return n
}

func (r *room) players() int { return len(r.seats) - r.count(protocol.RoleSpectator) }
