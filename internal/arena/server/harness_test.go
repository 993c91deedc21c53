package server

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/squadmate/squadmate/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// pipes is a listener in memory, so that a test can run on a simulated clock.
type pipes struct {
	arrivals chan net.Conn
	closed   chan struct{}
	once     sync.Once
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case c := <-p.arrivals:
		return c, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error   { p.once.Do(func() { close(p.closed) }); return nil }
func (p *pipes) Addr() net.Addr { return &net.TCPAddr{} }

type pipeFrom struct {
	net.Conn
	address string
}

func (p pipeFrom) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(p.address))
}

type harness struct {
	*Server
	t        *testing.T
	listener *pipes
	from     string // the address of the next client
	stop     func()
}

// simulate runs a test against a server on a simulated clock.
func simulate(t *testing.T, options Options, test func(t *testing.T, h *harness)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s, err := New(options)
		if err != nil {
			t.Fatal(err)
		}
		h := &harness{Server: s, t: t, from: "127.0.0.1:1", listener: &pipes{arrivals: make(chan net.Conn), closed: make(chan struct{})}}
		ctx, cancel := context.WithCancel(t.Context())
		var serving sync.WaitGroup
		serving.Go(func() {
			if err := s.Serve(ctx, h.listener); err != nil {
				t.Error(err)
			}
		})
		h.stop = func() { cancel(); serving.Wait() }
		defer h.stop()
		test(t, h)
	})
}

func (h *harness) connect(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	h.listener.arrivals <- pipeFrom{far, h.from}
	return near, nil
}

// dial opens a socket and reads nothing from it. If it is refused, the socket is nil.
func (h *harness) dial(header http.Header) (socket *websocket.Conn, status int) {
	h.t.Helper()
	socket, response, err := (&websocket.Dialer{NetDialContext: h.connect}).Dial("ws://localhost/ws", header)
	if response == nil {
		h.t.Fatal(err)
	}
	response.Body.Close()
	if socket != nil {
		h.t.Cleanup(func() { socket.Close() })
	}
	return socket, response.StatusCode
}

// peer is a client that keeps what it is sent.
type peer struct {
	t      *testing.T
	socket *websocket.Conn
	codec  protocol.Codec

	mu  sync.Mutex
	got received
}

type received struct {
	welcome *protocol.Welcome
	roster  *protocol.Roster
	view    protocol.Perception
	views   int
	events  []protocol.Event
	refusal protocol.Error
	closed  bool
}

func (h *harness) open(codec protocol.Codec) *peer {
	h.t.Helper()
	socket, status := h.dial(nil)
	if socket == nil {
		h.t.Fatalf("refused with status %d", status)
	}
	p := &peer{t: h.t, socket: socket, codec: codec}
	go p.read()
	return p
}

func (p *peer) read() {
	var decoder protocol.Decoder
	for {
		_, frame, err := p.socket.ReadMessage()
		var message protocol.Message
		if err == nil {
			if message, err = decoder.FromServer(p.codec, frame); err != nil {
				p.t.Error(err)
			}
		}
		p.keep(message)
		if err != nil {
			p.socket.Close()
			return
		}
	}
}

func (p *peer) keep(message protocol.Message) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch m := message.(type) {
	case *protocol.Welcome:
		p.got.welcome = m
	case *protocol.Roster:
		p.got.roster = m
	case *protocol.Perception:
		p.got.view.CopyFrom(m)
		p.got.events = append(p.got.events, m.Events...)
		p.got.views++
	case *protocol.Error:
		p.got.refusal = *m
	default:
		p.got.closed = true
	}
}

// state returns what has arrived, once the server has nothing more to do at this instant.
func (p *peer) state() received {
	synctest.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.got
}

func write(socket *websocket.Conn, codec protocol.Codec, message protocol.Message) error {
	frame, err := new(protocol.Encoder).Append(nil, codec, message)
	if err != nil {
		return err
	}
	if codec == protocol.JSON {
		return socket.WriteMessage(websocket.TextMessage, frame)
	}
	return socket.WriteMessage(websocket.BinaryMessage, frame)
}

func (p *peer) send(message protocol.Message) {
	p.t.Helper()
	if err := write(p.socket, p.codec, message); err != nil {
		p.t.Fatal(err)
	}
	synctest.Wait()
}

func (p *peer) leave() {
	_ = p.socket.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""))
	synctest.Wait()
}

func (h *harness) join(kind protocol.Role, hello protocol.Hello) *peer {
	h.t.Helper()
	hello.Version, hello.Kind = protocol.Version, kind
	p := h.open(protocol.MessagePack)
	p.send(&hello)
	return p
}

func (h *harness) bot(name, room string) *peer {
	return h.join(protocol.RoleBot, protocol.Hello{Name: name, Room: room})
}

func (h *harness) human(name, room string) *peer {
	return h.join(protocol.RoleHuman, protocol.Hello{Name: name, Room: room})
}

// outcome is the room that a peer was last welcomed to, or the code of its refusal.
func (p *peer) outcome() string {
	got := p.state()
	if got.refusal.Code != "" || got.welcome == nil {
		return string(got.refusal.Code)
	}
	return got.welcome.Room
}

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}
