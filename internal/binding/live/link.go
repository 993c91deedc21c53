package live

import (
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/binding/engine"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/formula/tree"
	"github.com/squadmate/squadmate/internal/prefetch"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// errMoving ends a link that another follows.
var errMoving = errors.New("the bot moves to another room")

// link is a session on one socket. Its reader keeps the state current and
// answers pings, and the caller of receive makes the ticks. Inputs go out with
// the command that they follow from, or else on a timer.
type link struct {
	player   *player
	binding  *file.Binding
	wire     transport.Conn
	info     transport.Info
	inLobby  bool
	newLogin bool // it is the first to use its login

	sending sync.Mutex // keeps inputs in order; taken before mu

	mu         sync.Mutex // guards the transport's state and the next five
	session    *engine.Session
	pacer      pacer
	hasState   bool
	inputTimer *time.Timer
	inputsDue  bool // inputTimer has been set to now

	tickDue   chan struct{}      // also signalled when the link fails
	tickTimer *time.Timer        // receive's
	waiting   []protocol.Message // receive's
	rejoining bool               // receive's; the bot leaves once waiting is empty

	failure   sync.Once
	failed    chan struct{}
	err       error // set before failed is closed
	readEnded chan struct{}
	closing   sync.Once
}

func newLink(p *player, wire transport.Conn, options engine.Options, newLogin bool) *link {
	b, info := p.game.binding, wire.Info()
	return &link{
		player: p, binding: b, wire: wire, info: info, inLobby: options.InLobby, newLogin: newLogin,
		session: engine.NewSession(b, options), pacer: pacer{period: b.Period()}, hasState: info.State == nil,
		tickDue: make(chan struct{}, 1), failed: make(chan struct{}), readEnded: make(chan struct{}),
	}
}

func (l *link) start() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tickTimer = time.AfterFunc(0, l.wakeReceiver)
	l.inputTimer = time.AfterFunc(0, l.sendInputs) // heartbeats start at once
	go func() {
		defer close(l.readEnded)
		defer l.failOnPanic()
		_ = l.fail(l.read())
	}()
}

// failOnPanic, when deferred, lets a panic end the connection and not the process.
func (l *link) failOnPanic() {
	if cause := recover(); cause != nil {
		_ = l.fail(fmt.Errorf("the connection panicked: %v", cause))
	}
}

// fail records err if it is the first, and returns the first.
func (l *link) fail(err error) error {
	l.failure.Do(func() {
		l.err = err
		close(l.failed)
		l.wakeReceiver()
	})
	return l.err
}

func (l *link) hasFailed() bool {
	select {
	case <-l.failed:
		return true
	default:
		return false
	}
}

func (l *link) read() error {
	for {
		err := l.wire.Next()
		if err == nil {
			err = l.decode()
		}
		if err != nil {
			return l.explainEnd(err)
		}
	}
}

// explainEnd also gives up a login that the server may have turned down. If that
// login had worked before, a refusal of it is not final: a new one may do.
func (l *link) explainEnd(err error) error {
	l.mu.Lock()
	welcomed := l.session.Welcomed()
	l.mu.Unlock()
	err = l.player.explain(err)
	refusal, refused := errors.AsType[*protocol.Error](err)
	badToken := refused && refusal.Code == protocol.CodeBadToken
	if len(l.binding.Login) == 0 || errors.Is(err, net.ErrClosed) || !badToken && (welcomed || l.inLobby) {
		return err
	}
	l.player.account.setLogin(nil)
	if badToken && (welcomed || !l.newLogin) {
		return &protocol.Error{Code: "login_expired", Message: refusal.Message}
	}
	return err
}

func (l *link) decode() error {
	prefetch.Value(l)
	prefetch.Value(l.session)
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.wire.Decode(receiver{l})
}

// receiver is the link's [transport.Receiver]. It is called with mu held.
type receiver struct{ *link }

func (r receiver) State(root tree.Object) {
	r.session.SetState(root)
	r.hasState = true
	r.changed()
}

// changed lets a tick fall on news.
func (r receiver) changed() {
	if r.pacer.patched(time.Now()) {
		r.wakeReceiver()
	}
}

func (r receiver) Wants(messageType any) (fields []string, wanted bool) {
	if r.player.listener.Message != nil {
		return nil, true
	}
	return r.binding.Wants(messageType)
}

func (r receiver) Message(message transport.Message) {
	if r.player.listener.Message != nil {
		r.player.listener.Message(false, message)
	}
	r.session.Receive(message, time.Now())
	if r.session.HasReplies() || r.session.Seat() != nil {
		r.sendInputsSoon()
	}
	if r.info.State == nil && r.binding.Routes[message.Type].Keeps {
		r.changed()
	}
}

func (r receiver) Unreadable(messageType any, why error) { r.session.Unreadable(messageType, why) }

// successor says how to make the link after one that has ended.
type successor struct {
	seat  any
	after time.Duration
}

func (l *link) successor() (next successor, moves bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if seat := l.session.Seat(); seat != nil {
		return successor{seat: seat}, true
	}
	if l.rejoining {
		return successor{after: time.Duration(l.binding.Rejoin.After * float64(time.Second))}, true
	}
	return successor{}, false
}

// continueTicks numbers ticks on from those of the link before.
func (l *link) continueTicks(old *link) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.pacer.tick = old.pacer.tick
}

// close gives up the bot's place, unless the link failed and may be resumed.
func (l *link) close() {
	l.closing.Do(func() {
		err := l.fail(net.ErrClosed)
		refusal, refused := errors.AsType[*protocol.Error](err)
		if errors.Is(err, net.ErrClosed) || errors.Is(err, errMoving) || refused && refusal.Final() {
			l.wire.Leave(l.readEnded)
		} else {
			l.wire.Drop()
		}
		<-l.readEnded
		l.sending.Lock()
		defer l.sending.Unlock()
		l.mu.Lock()
		defer l.mu.Unlock()
		l.inputTimer.Stop()
		l.session.Leave(time.Now())
	})
}
