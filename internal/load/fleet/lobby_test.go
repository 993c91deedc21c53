package fleet

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// lobby is a game of one room, in memory, for tests on synctest's clock.
type lobby struct {
	seats    int
	delay    time.Duration // of every join and message
	interval time.Duration // between perceptions; 0 sends none
	noRoster bool

	mu       sync.Mutex
	room     string
	players  []protocol.Player
	conns    map[protocol.ID]*lobbyConn
	refuse   func(protocol.Hello) error
	attempts []attempt
	joins    int // by bots
	lastID   protocol.ID
	stalled  time.Time // nothing arrives before it
}

type attempt struct {
	protocol.Hello
	at time.Time
}

var errDown = errors.New("connection refused")

func (l *lobby) Join(ctx context.Context, hello protocol.Hello) (client.Conn, error) {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < l.delay {
		return nil, context.DeadlineExceeded // as a socket does, just before ctx ends
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(l.delay):
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.attempts = append(l.attempts, attempt{hello, time.Now()})
	if l.refuse != nil {
		if err := l.refuse(hello); err != nil {
			return nil, err
		}
	}
	switch {
	case hello.Room != "" && hello.Room != l.room:
		return nil, &protocol.Error{Code: protocol.CodeBadRequest, Message: "no such room"}
	case slices.ContainsFunc(l.players, func(p protocol.Player) bool { return p.Name == hello.Name }):
		return nil, &protocol.Error{Code: protocol.CodeNameTaken}
	case l.seats > 0 && l.count("", "") >= l.seats:
		return nil, &protocol.Error{Code: protocol.CodeFull}
	}
	if l.joins++; hello.Team == "" {
		if hello.Team = "blue"; l.count("red", "") < l.count("blue", "") {
			hello.Team = "red"
		}
	}
	conn := &lobbyConn{lobby: l, id: l.lastID + 1, inbox: make(chan letter, 256), closed: make(chan struct{}), began: time.Now()}
	conn.post(&protocol.Welcome{Version: 1, ID: conn.id, Room: l.room, TickRate: 20, Map: protocol.WorldMap{Width: 9, Height: 9}})
	if l.conns == nil {
		l.conns = map[protocol.ID]*lobbyConn{}
	}
	l.conns[conn.id] = conn
	l.seat(protocol.Player{Name: hello.Name, Kind: hello.Kind, Team: hello.Team})
	return conn, nil
}

func (l *lobby) seat(player protocol.Player) {
	l.lastID++
	player.ID = l.lastID
	l.players = append(l.players, player)
	l.announce()
}

func (l *lobby) unseat(leaves func(protocol.Player) bool) {
	l.players = slices.DeleteFunc(l.players, leaves)
	l.announce()
}

func (l *lobby) announce() {
	roster := &protocol.Roster{Players: slices.Clone(l.players), Seats: l.seats}
	for _, conn := range l.conns {
		if !l.noRoster {
			conn.post(roster)
		}
	}
}

// count counts the players of a team and a role; "" is any.
func (l *lobby) count(team string, role protocol.Role) (count int) {
	for _, p := range l.players {
		if (team == "" || p.Team == team) && (role == "" && p.Kind != protocol.RoleSpectator || p.Kind == role) {
			count++
		}
	}
	return count
}

func (l *lobby) with(do func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	do()
}

func (l *lobby) enter(name, team string, role protocol.Role) {
	l.with(func() { l.seat(protocol.Player{Name: name, Kind: role, Team: team}) })
}

func (l *lobby) leave(name string) {
	l.with(func() { l.unseat(func(p protocol.Player) bool { return p.Name == name }) })
}

func (l *lobby) names() (names []string) {
	l.with(func() {
		for _, p := range l.players {
			names = append(names, p.Name)
		}
	})
	return slices.Sorted(slices.Values(names))
}

// drop ends every connection with err, and meets all who come with refusal.
func (l *lobby) drop(err, refusal error) {
	l.with(func() {
		l.refuse = func(protocol.Hello) error { return refusal }
		for _, conn := range l.conns {
			conn.inbox <- letter{err: err}
		}
		clear(l.conns)
		l.players = nil
	})
}

type letter struct {
	message protocol.Message
	err     error
	due     time.Time
}

type lobbyConn struct {
	lobby  *lobby
	id     protocol.ID
	inbox  chan letter
	closed chan struct{}
	once   sync.Once
	began  time.Time
	tick   int64
	ack    int64 // guarded by the lobby
}

func (c *lobbyConn) post(message protocol.Message) {
	c.inbox <- letter{message: message, due: time.Now().Add(c.lobby.delay)}
}

func (c *lobbyConn) Receive() (protocol.Message, error) {
	var nextTick <-chan time.Time
	if c.lobby.interval > 0 && len(c.inbox) == 0 {
		nextTick = time.After(time.Until(c.began.Add(time.Duration(c.tick+1) * c.lobby.interval)))
	}
	select {
	case <-c.closed:
		return nil, net.ErrClosed
	case letter := <-c.inbox:
		time.Sleep(time.Until(letter.due))
		return letter.message, letter.err
	case <-nextTick:
	}
	c.tick++
	perception := &protocol.Perception{Tick: c.tick}
	perception.Self.ID = c.id
	var stalled time.Time
	c.lobby.with(func() { perception.Ack, stalled = c.ack, c.lobby.stalled })
	time.Sleep(time.Until(stalled))
	return perception, nil
}

func (c *lobbyConn) Send(command *protocol.Command) error {
	c.lobby.with(func() { c.ack = command.Tick })
	return nil
}

func (c *lobbyConn) Close() error {
	c.once.Do(func() {
		close(c.closed)
		c.lobby.with(func() {
			if c.lobby.conns[c.id] != nil {
				delete(c.lobby.conns, c.id)
				c.lobby.unseat(func(p protocol.Player) bool { return p.ID == c.id })
			}
		})
	})
	return nil
}

type mindFunc func(*protocol.Batch) protocol.Command

func (f mindFunc) Think(batch *protocol.Batch) protocol.Command { return f(batch) }

func idle(*protocol.Batch) protocol.Command { return protocol.Command{} }

// running is a fleet that plays until it is stopped or its test ends.
type running struct {
	*Fleet
	stop func() // returns when Run has
	done chan struct{}

	logMu sync.Mutex
	log   strings.Builder
}

func (r *running) Write(p []byte) (int, error) {
	r.logMu.Lock()
	defer r.logMu.Unlock()
	return r.log.Write(p)
}

func (r *running) logged() string {
	r.logMu.Lock()
	defer r.logMu.Unlock()
	return r.log.String()
}

func launch(t *testing.T, options Options) *running {
	r := &running{done: make(chan struct{})}
	if options.NewMind == nil {
		options.NewMind = func(Identity) client.Mind { return mindFunc(idle) }
	}
	options.Logger = slog.New(slog.NewTextHandler(r, nil))
	r.Fleet = New(options)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer close(r.done)
		r.Run(ctx)
	}()
	r.stop = func() { cancel(); <-r.done }
	t.Cleanup(r.stop)
	return r
}
