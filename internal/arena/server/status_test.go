package server

import (
	"github.com/squadmate/squadmate/protocol"
)

// rosters returns the players of each open room, oldest first.
func (s *Server) rosters() (rooms [][]protocol.Player) {
	s.lobby.mu.Lock()
	defer s.lobby.mu.Unlock()
	for _, r := range s.lobby.rooms {
		r.mu.Lock()
		rooms = append(rooms, r.game.Roster().Players)
		r.mu.Unlock()
	}
	return rooms
}
