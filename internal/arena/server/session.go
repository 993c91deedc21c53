package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/protocol"
)

// These keep orders and signals from swamping the bots that get them.
const (
	maxOrderBytes  = 1024
	maxSignalBytes = 4096
)

var upgrader = websocket.Upgrader{
	HandshakeTimeout: helloTimeout,
	ReadBufferSize:   512,
	WriteBufferSize:  4096,
	WriteBufferPool:  new(sync.Pool),
	CheckOrigin:      func(*http.Request) bool { return true }, // serveSocket has checked it
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	if refusal := s.checkOrigin(r); refusal != "" {
		http.Error(w, refusal, http.StatusForbidden)
		return
	}
	address := addressOf(r.RemoteAddr)
	if refusal := s.limiter.admit(address); refusal != "" {
		w.Header().Set("Retry-After", "1")
		http.Error(w, refusal, http.StatusServiceUnavailable)
		return
	}
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		s.limiter.release(address, nil)
		return
	}
	c := newConn(socket)
	s.limiter.track(c)
	go func() { // returning frees the request's buffers
		defer s.limiter.release(address, c)
		s.serveConn(c)
	}()
}

// serveConn handles a connection from its hello to its close.
func (s *Server) serveConn(c *conn) {
	var writer sync.WaitGroup
	writer.Go(c.write)

	seat, err := s.handshake(c)
	for err == nil {
		err = relay(c, seat)
	}
	var refusal *protocol.Error
	errors.As(err, &refusal)
	if seat != nil {
		s.lobby.leave(seat, c, refusal != nil || leftForGood(seat, err))
	}
	c.end(refusal)
	writer.Wait()
	c.drain()
	tooSlow := c.close()
	s.log.Debug("connection ended", "from", c.socket.RemoteAddr(), "too_slow", tooSlow, "reason", err)
}

// leftForGood tells from the error that ended a connection whether its client will stay away.
func leftForGood(s *seat, err error) bool {
	if websocket.IsCloseError(err, websocket.CloseGoingAway) {
		return s.role != protocol.RoleHuman // a browser also sends this code when it reloads the page
	}
	return websocket.IsCloseError(err, websocket.CloseNormalClosure, websocket.CloseNoStatusReceived)
}

func (s *Server) handshake(c *conn) (*seat, error) {
	var message protocol.Message
	for message == nil {
		var err error
		if message, err = c.receive(); err != nil {
			return nil, err
		}
	}
	hello, ok := message.(*protocol.Hello)
	if !ok {
		return nil, badRequest("the first message must be a hello")
	}
	hello.Name, hello.Room = strings.TrimSpace(hello.Name), strings.TrimSpace(hello.Room)
	hello.Team = strings.ToLower(strings.TrimSpace(hello.Team))
	if err := s.validateHello(hello); err != nil {
		return nil, err
	}
	return s.lobby.admit(c, hello)
}

func (s *Server) validateHello(hello *protocol.Hello) error {
	spectator := hello.Kind == protocol.RoleSpectator
	switch {
	case hello.Version != protocol.Version:
		return &protocol.Error{Code: protocol.CodeBadVersion, Message: fmt.Sprintf("this arena speaks version %d", protocol.Version)}
	case s.options.Token != "" && !sameSecret(hello.Token, s.options.Token):
		return &protocol.Error{Code: protocol.CodeBadToken, Message: "this arena needs its token"}
	case spectator && !s.options.Spectators:
		return badRequest("this arena takes no spectators; ARENA_SPECTATORS=on lets them in")
	case !spectator && hello.Kind != protocol.RoleBot && hello.Kind != protocol.RoleHuman:
		return badRequest("the kind must be bot, human or spectator")
	case !spectator && hello.Name == "":
		return badRequest("a player needs a name")
	case strings.ContainsFunc(hello.Name+hello.Room, isControl):
		return badRequest("the name of a player or room cannot hold control characters")
	case hello.Team != "" && !slices.Contains(arena.Teams[:], hello.Team):
		return badRequest("there is no team %q; the teams are %s and %s", hello.Team, arena.Blue, arena.Red)
	}
	return nil
}

func isControl(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

func sameSecret(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}

// relay passes a client's next message to its room.
func relay(c *conn, seat *seat) error {
	message, err := c.receive()
	if err != nil || seat.spectator() {
		return err
	}
	switch m := message.(type) {
	case *protocol.Order:
		event := protocol.Event{Type: protocol.EventOrder, Order: m.Order, Pos: m.Pos, Target: m.Target, Data: m.Data}
		if !fitsInPerception(event, maxOrderBytes) {
			return badRequest("an order with its data must fit a perception, in at most %d bytes", maxOrderBytes)
		}
	case *protocol.Command:
		if len(m.Signal) > 0 && !fitsInPerception(protocol.Event{Type: protocol.EventSignal, Data: m.Signal}, maxSignalBytes) {
			return badRequest("a signal must fit a perception, in at most %d bytes", maxSignalBytes)
		}
	}
	seat.room.forward(seat, c, message)
	return nil
}

// fitsInPerception reports whether a client's message can travel as an event, where its data is nested deeper.
func fitsInPerception(event protocol.Event, maxBytes int) bool {
	var encoder protocol.Encoder
	frame, err := encoder.Append(nil, protocol.MessagePack, &protocol.Perception{Events: []protocol.Event{event}})
	return err == nil && len(frame) <= maxBytes
}

func badRequest(format string, args ...any) *protocol.Error {
	message := fmt.Sprintf(format, args...)
	message = strings.ToValidUTF8(message[:min(len(message), protocol.MaxText)], "")
	return &protocol.Error{Code: protocol.CodeBadRequest, Message: message}
}
