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

// lobby decides who sits where, and opens and closes rooms. Its lock comes before any room's.
type lobby struct {
	options Options
	levels  []*arena.Level
	running sync.WaitGroup

	mu       sync.Mutex
	rooms    []*room          // oldest first
	resumes  map[string]*seat // every player's seat
	openings uint64
}

func newLobby(options Options, levels []*arena.Level) *lobby {
	return &lobby{options: options, levels: levels, resumes: map[string]*seat{}}
}

// admit finds a seat for a hello that has been vetted, and sends the welcome.
func (l *lobby) admit(c *conn, hello *protocol.Hello) (*seat, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s := l.resumes[hello.Resume]; s != nil && s.role == hello.Kind {
		l.resume(s, c)
		return s, nil
	}
	r, err := l.roomFor(hello)
	if err != nil {
		return nil, err
	}
	s := &seat{name: hello.Name, role: hello.Kind}
	if s.spectator() {
		s.roaming = hello.Room == ""
	} else {
		s.resume = rand.Text()
		l.resumes[s.resume] = s
	}
	r.add(s, hello.Team)
	team := r.connect(s, c)
	if s.role == protocol.RoleHuman {
		l.announce(s, Person{Name: s.name, Team: team, Room: r.name})
	}
	l.tidy()
	return s, nil
}

// codeSuperseded is not final, as "kicked" is: on a slow link the hello of an
// attempt that a bot has given up can arrive after that of its next.
const codeSuperseded protocol.ErrorCode = "superseded"

func (l *lobby) resume(s *seat, c *conn) {
	if s.conn != nil {
		s.conn.end(&protocol.Error{Code: codeSuperseded, Message: "another connection has resumed this player"})
	}
	s.stopExpiry()
	s.room.connect(s, c)
}

func (l *lobby) announce(s *seat, person Person) {
	l.options.Logger.Info("a person joined", "name", person.Name, "team", person.Team, "room", person.Room)
	if l.options.OnPerson != nil {
		var seated context.Context
		seated, s.vacated = context.WithCancel(context.Background())
		l.options.OnPerson(seated, person)
	}
}

// roomFor returns the room that a hello names, or else the busiest with space,
// opening it if need be.
func (l *lobby) roomFor(hello *protocol.Hello) (*room, error) {
	r := l.named(hello.Room)
	if hello.Room == "" {
		r = l.busiestFor(hello.Kind)
	}
	namesake := func(s *seat) bool { return !s.spectator() && strings.EqualFold(s.name, hello.Name) }
	switch {
	case r == nil && len(l.rooms) >= l.options.MaxConnections:
		return nil, full("the arena has all the rooms that it allows")
	case r == nil:
		return l.open(hello.Room), nil
	case !l.hasSpace(r, hello.Kind):
		return nil, full(fmt.Sprintf("the room %q has no seat left for a %s", r.name, hello.Kind))
	case hello.Kind != protocol.RoleSpectator && slices.ContainsFunc(r.seats, namesake):
		return nil, &protocol.Error{Code: protocol.CodeNameTaken, Message: fmt.Sprintf("somebody in the room is already called %q", hello.Name)}
	}
	return r, nil
}

func full(message string) error {
	return &protocol.Error{Code: protocol.CodeFull, Message: message, RetryAfter: retryWhenFull}
}

func (l *lobby) named(name string) *room {
	if i := slices.IndexFunc(l.rooms, func(r *room) bool { return r.name == name }); i >= 0 {
		return l.rooms[i]
	}
	return nil
}

func (l *lobby) busiestFor(role protocol.Role) (busiest *room) {
	most := -1
	for _, r := range l.rooms {
		invited := role != protocol.RoleBot || strings.HasPrefix(r.name, publicPrefix)
		if players := r.players(); players > most && invited && l.hasSpace(r, role) {
			busiest, most = r, players
		}
	}
	return busiest
}

func (l *lobby) hasSpace(r *room, role protocol.Role) bool {
	if role == protocol.RoleSpectator {
		return r.count(role) < maxSpectators
	}
	return r.players() < l.options.Seats && (role == protocol.RoleHuman || r.count(role) < BotSeats(l.options.Seats))
}

// open starts a room. One without a name takes the lowest free number, which also picks its map.
func (l *lobby) open(name string) *room {
	level := l.levels[0]
	for number := 1; name == ""; number++ {
		if candidate := publicPrefix + strconv.Itoa(number); l.named(candidate) == nil {
			name, level = candidate, l.levels[(number-1)%len(l.levels)]
		}
	}
	if i := slices.Index(arena.Maps, name); i >= 0 && l.options.Map == "" {
		level = l.levels[i] // a room called after a map plays it
	}
	r := &room{name: name, log: l.options.Logger, closed: make(chan struct{}), game: arena.New(level, arena.Options{
		Seed: l.options.Seed + l.openings, Room: name, Seats: l.options.Seats, HideMap: l.options.HideMap,
	})}
	l.rooms = append(l.rooms, r)
	l.openings++
	l.running.Go(r.run)
	return r
}

// depart ends c's use of a seat. Unless that is for good, a player's seat is held for a resume.
func (l *lobby) depart(s *seat, c *conn, forGood bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s.conn != c {
		return
	}
	if forGood || s.spectator() {
		l.vacate(s)
		return
	}
	s.room.disconnect(s)
	var expiry *time.Timer
	expiry = time.AfterFunc(resumeWindow, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if s.expiry == expiry {
			l.vacate(s)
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

func (l *lobby) vacate(s *seat) {
	s.stopExpiry()
	delete(l.resumes, s.resume)
	s.room.remove(s)
	if s.vacated != nil {
		s.vacated()
	}
	l.tidy()
}

// tidy takes roaming spectators from rooms with no game to watch, and closes empty rooms.
func (l *lobby) tidy() {
	l.rooms = slices.DeleteFunc(slices.Clone(l.rooms), func(r *room) bool {
		if r.players() == 0 {
			l.moveOn(r)
		}
		if len(r.seats) > 0 {
			return false
		}
		close(r.closed)
		return true
	})
}

func (l *lobby) moveOn(from *room) {
	for _, s := range slices.Clone(from.seats) {
		if to := l.busiestFor(s.role); s.roaming && to != nil && to.players() > 0 {
			c := s.conn
			from.remove(s)
			to.add(s, "")
			to.connect(s, c)
		}
	}
}

// shut gives up the seats still held and waits for the rooms. Every connection must have gone.
func (l *lobby) shut() {
	l.mu.Lock()
	for _, s := range l.resumes {
		l.vacate(s)
	}
	l.mu.Unlock()
	l.running.Wait()
}
