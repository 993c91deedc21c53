package client

import (
	"context"
	"io"
	"net"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type gameFunc func(context.Context, protocol.Hello) (Conn, error)

func (f gameFunc) Join(ctx context.Context, hello protocol.Hello) (Conn, error) { return f(ctx, hello) }

type mindFunc func(*protocol.Batch) protocol.Command

func (f mindFunc) Think(batch *protocol.Batch) protocol.Command { return f(batch) }

var idle = mindFunc(func(*protocol.Batch) protocol.Command { return protocol.Command{} })

// pipe is a Conn whose server is the test.
type pipe struct {
	hello    protocol.Hello
	toBot    chan protocol.Message
	commands chan protocol.Command
	closed   chan struct{}
	once     sync.Once
	sendErr  error
}

func newPipe(hello protocol.Hello) *pipe {
	return &pipe{hello: hello, toBot: make(chan protocol.Message), commands: make(chan protocol.Command, 1000), closed: make(chan struct{})}
}

func (p *pipe) Receive() (protocol.Message, error) {
	select {
	case message, open := <-p.toBot:
		if !open {
			return nil, io.ErrUnexpectedEOF
		}
		return message, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipe) Send(command *protocol.Command) error {
	p.commands <- *command
	return p.sendErr
}

func (p *pipe) Close() error {
	p.once.Do(func() { close(p.closed) })
	return nil
}

// tell delivers messages, and lets the bot do all it can after each.
func (p *pipe) tell(messages ...protocol.Message) {
	for _, message := range messages {
		select {
		case p.toBot <- message:
		case <-p.closed:
		}
		synctest.Wait()
	}
}

func welcome(resume string) *protocol.Welcome {
	return &protocol.Welcome{Version: 1, ID: 1, TickRate: 20, Resume: resume, Map: protocol.WorldMap{Width: 10, Height: 10}}
}

func perception(tick int64, events ...protocol.Event) *protocol.Perception {
	return &protocol.Perception{Tick: tick, Self: protocol.Self{Entity: protocol.Entity{ID: 1, Kind: protocol.KindPlayer}}, Events: events}
}

func died(id int64) protocol.Event {
	return protocol.Event{Type: protocol.EventDied, ID: protocol.ID(id)}
}

// stage is one running bot. Unless the options have a game, it joins pipes.
type stage struct {
	joins    chan *pipe
	failures chan Failure
	ended    chan error
	stop     context.CancelFunc
}

func start(t *testing.T, options Options) *stage {
	ctx, stop := context.WithCancel(t.Context())
	s := &stage{joins: make(chan *pipe, 100), failures: make(chan Failure, 100), ended: make(chan error, 1), stop: stop}
	if options.Game == nil {
		options.Game = s
	}
	if options.Mind == nil {
		options.Mind = idle
	}
	if options.Hello.Name == "" {
		options.Hello.Name = "ann"
	}
	options.Observer.Failed = func(f Failure) { s.failures <- f }
	go func() {
		s.ended <- Run(ctx, options)
		close(s.ended)
	}()
	t.Cleanup(func() { stop(); <-s.ended })
	return s
}

func (s *stage) Join(_ context.Context, hello protocol.Hello) (Conn, error) {
	p := newPipe(hello)
	s.joins <- p
	return p, nil
}

func within(d, least, most time.Duration) bool { return d >= least && d <= most }
