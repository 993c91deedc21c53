package cli

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/arena/server"
)

const (
	maxSideRooms    = 8
	maxSideRoomBots = 8

	// sideRoomLinger keeps a game going while its only visitor turns from spectator to player.
	sideRoomLinger = 5 * time.Second
)

// sideRooms gives bots to each room that somebody visits, other than the rooms of the demo's own bots.
type sideRooms struct {
	homes    []string
	populate func(visited context.Context, room string)

	mu    sync.Mutex
	rooms map[string]*sideRoom
}

type sideRoom struct {
	visitors    int
	dismissBots context.CancelFunc
}

// homeRooms returns the rooms that so many bots fill, when they ask for room or for none.
func homeRooms(room string, bots, seats int) (names []string) {
	if room != "" {
		return []string{room}
	}
	perRoom := server.BotSeats(seats)
	for seated := 0; seated < bots; seated += perRoom {
		names = append(names, "room-"+strconv.Itoa(len(names)+1))
	}
	return names
}

// visit fits [server.Options.OnVisitor].
func (s *sideRooms) visit(seated context.Context, name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.rooms[name] == nil {
		if slices.Contains(s.homes, name) || len(s.rooms) == maxSideRooms {
			return
		}
		visited, dismiss := context.WithCancel(context.Background())
		s.rooms[name] = &sideRoom{dismissBots: dismiss}
		s.populate(visited, name)
	}
	s.rooms[name].visitors++
	context.AfterFunc(seated, func() { time.AfterFunc(sideRoomLinger, func() { s.leave(name) }) })
}

func (s *sideRooms) leave(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	room := s.rooms[name]
	room.visitors--
	if room.visitors == 0 {
		room.dismissBots()
		delete(s.rooms, name)
	}
}
