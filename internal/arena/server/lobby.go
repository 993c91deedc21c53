package server

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/protocol"
)

const (
	resumeWindow  = 15 * time.Second
	maxSpectators = 64      // in one room
	publicPrefix  = "room-" // of the rooms that take bots who name none
	retryWhenFull = 2       // seconds
)

// lobby assigns clients to rooms, and opens and closes rooms. Its lock is taken before any room's.
type lobby struct {
	options Options
	levels  []*arena.Level
	modes   []arena.Mode // the arena's own comes first
	running sync.WaitGroup

	mu            sync.Mutex
	rooms         []*room          // oldest first
	byResumeToken map[string]*seat // every player's seat
	roomsOpened   uint64
}

func newLobby(options Options, levels []*arena.Level) *lobby {
	return &lobby{options: options, levels: levels, modes: offeredModes(options, levels), byResumeToken: map[string]*seat{}}
}

// admit finds a seat for a hello that is valid, and sends the welcome.
func (l *lobby) admit(c *conn, hello *protocol.Hello) (*seat, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s := l.byResumeToken[hello.Resume]; s != nil && s.role == hello.Kind {
		l.resume(s, c)
		return s, nil
	}
	r, err := l.roomFor(hello)
	if err != nil {
		return nil, err
	}
	s := &seat{name: hello.Name, role: hello.Kind}
	if s.spectator() {
		s.followsPlay = hello.Room == ""
	} else {
		s.resume = rand.Text()
		l.byResumeToken[s.resume] = s
	}
	r.add(s, hello.Team)
	team := r.connect(s, c)
	if s.role != protocol.RoleBot && !s.followsPlay {
		l.announce(s, team)
	}
	l.closeEmptyRooms()
	return s, nil
}

// codeSuperseded is not final, as "kicked" is: on a slow link, the hello of an
// attempt that a bot has abandoned can arrive after the hello of its next attempt.
const codeSuperseded protocol.ErrorCode = "superseded"

func (l *lobby) resume(s *seat, c *conn) {
	if s.conn != nil {
		s.conn.end(&protocol.Error{Code: codeSuperseded, Message: "another connection has resumed this player"})
	}
	s.stopExpiry()
	s.room.connect(s, c)
}

// announce tells the options' listeners of a person or a spectator.
func (l *lobby) announce(s *seat, team string) {
	var seated context.Context
	seated, s.onFreed = context.WithCancel(context.Background())
	if l.options.OnVisitor != nil {
		l.options.OnVisitor(seated, s.room.name)
	}
	if s.spectator() {
		return
	}
	l.options.Logger.Info("a person joined", "name", s.name, "team", team, "room", s.room.name)
	if l.options.OnPerson != nil {
		l.options.OnPerson(seated, Person{Name: s.name, Team: team, Room: s.room.name})
	}
}

// roomFor returns the room that a hello names, or else the busiest with a free seat,
// opening it if need be.
func (l *lobby) roomFor(hello *protocol.Hello) (*room, error) {
	r := l.named(hello.Room)
	if l.leavesChoice(hello.Room) {
		r = l.busiestFor(hello.Kind, l.modeOf(hello.Room))
	}
	sameName := func(s *seat) bool { return !s.spectator() && strings.EqualFold(s.name, hello.Name) }
	switch {
	case r == nil && len(l.rooms) >= l.options.MaxConnections:
		return nil, fullError("the arena has all the rooms that it allows")
	case r == nil:
		return l.open(hello.Room), nil
	case !l.hasFreeSeat(r, hello.Kind):
		return nil, fullError(fmt.Sprintf("the room %q has no seat left for a %s", r.name, hello.Kind))
	case hello.Kind != protocol.RoleSpectator && slices.ContainsFunc(r.seats, sameName):
		return nil, &protocol.Error{Code: protocol.CodeNameTaken, Message: fmt.Sprintf("somebody in the room is already called %q", hello.Name)}
	}
	return r, nil
}

func fullError(message string) error {
	return &protocol.Error{Code: protocol.CodeFull, Message: message, RetryAfter: retryWhenFull}
}

func (l *lobby) named(name string) *room {
	if i := slices.IndexFunc(l.rooms, func(r *room) bool { return r.name == name }); i >= 0 {
		return l.rooms[i]
	}
	return nil
}

func (l *lobby) busiestFor(role protocol.Role, mode arena.Mode) (busiest *room) {
	most := -1
	for _, r := range l.rooms {
		eligible := l.modeOf(r.name) == mode && (role != protocol.RoleBot || strings.HasPrefix(r.name, l.prefixOf(mode)))
		if players := r.players(); players > most && eligible && l.hasFreeSeat(r, role) {
			busiest, most = r, players
		}
	}
	return busiest
}

func (l *lobby) hasFreeSeat(r *room, role protocol.Role) bool {
	if role == protocol.RoleSpectator {
		return r.count(role) < maxSpectators
	}
	return r.players() < l.options.Seats && (role == protocol.RoleHuman || r.count(role) < BotSeats(l.options.Seats))
}

// open starts a room. If the choice is the lobby's, it takes the lowest free number, which also picks its map.
func (l *lobby) open(name string) *room {
	level := l.levels[0]
	mode := l.modeOf(name)
	for number := 1; l.leavesChoice(name); number++ {
		if candidate := l.prefixOf(mode) + strconv.Itoa(number); l.named(candidate) == nil {
			name = candidate
			level = l.levels[(number-1)%len(l.levels)]
		}
	}
	if i := slices.Index(arena.Maps, name); i >= 0 && l.options.Map == "" {
		level = l.levels[i] // a room called after a map plays it
	}
	r := &room{name: name, log: l.options.Logger, closed: make(chan struct{}), game: arena.New(level, arena.Options{
		Seed: l.options.Seed + l.roomsOpened, Room: name, Seats: l.options.Seats, HideMap: l.options.HideMap, Extras: l.options.Extras,
		Mode: mode, Signals: l.options.Signals,
	})}
	l.rooms = append(l.rooms, r)
	l.roomsOpened++
	l.running.Go(r.run)
	return r
}

// leave ends c's use of a seat. Unless that is permanent, a player's seat is held for a resume.
func (l *lobby) leave(s *seat, c *conn, permanent bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s.conn != c {
		return
	}
	if permanent || s.spectator() {
		l.freeSeat(s)
		return
	}
	s.room.disconnect(s)
	var expiry *time.Timer
	expiry = time.AfterFunc(resumeWindow, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if s.expiry == expiry {
			l.freeSeat(s)
		}
	})
	s.expiry = expiry
}

func (s *seat) stopExpiry() {
	if s.expiry != nil {
		s.expiry.Stop()
		s.expiry = nil
	}
}

func (l *lobby) freeSeat(s *seat) {
	s.stopExpiry()
	delete(l.byResumeToken, s.resume)
	s.room.remove(s)
	if s.onFreed != nil {
		s.onFreed()
	}
	l.closeEmptyRooms()
}

// closeEmptyRooms also moves the spectators who follow the play out of rooms with no players.
func (l *lobby) closeEmptyRooms() {
	l.rooms = slices.DeleteFunc(slices.Clone(l.rooms), func(r *room) bool {
		if r.players() == 0 {
			l.moveSpectators(r)
		}
		if len(r.seats) > 0 {
			return false
		}
		close(r.closed)
		return true
	})
}

func (l *lobby) moveSpectators(from *room) {
	for _, s := range slices.Clone(from.seats) {
		if to := l.busiestFor(s.role, l.modes[0]); s.followsPlay && to != nil && to.players() > 0 {
			c := s.conn
			from.remove(s)
			to.add(s, "")
			to.connect(s, c)
		}
	}
}

// shutDown frees the seats still held and waits for the rooms. Every connection must have gone.
func (l *lobby) shutDown() {
	l.mu.Lock()
	for _, s := range l.byResumeToken {
		l.freeSeat(s)
	}
	l.mu.Unlock()
	l.running.Wait()
}
