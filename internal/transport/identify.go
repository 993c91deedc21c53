package transport

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/squadmate/squadmate/internal/transport/socket"
)

const probeTimeout = 2 * time.Second

// What to tell one who dials these servers with another transport.
var (
	ErrSocketIO = errors.New(`the server speaks Socket.IO, so it needs a binding with the key "socketio"; bot draft writes one`)
	ErrColyseus = errors.New(`the server speaks Colyseus, so it needs a binding with the key "colyseus"; bot draft writes one`)
)

// Identify returns [ErrSocketIO] or [ErrColyseus] if a server's first frame is
// what those send to a stranger, and otherwise nil.
func Identify(frame []byte, isText bool) error {
	const colyseusError, colyseusPing = "\x0b", "\x12"
	switch {
	case isText && bytes.HasPrefix(frame, []byte(`0{"`)) && bytes.Contains(frame, []byte(`"pingInterval"`)):
		return ErrSocketIO
	case !isText && string(frame) == colyseusPing,
		!isText && bytes.HasPrefix(frame, []byte(colyseusError)) && bytes.Contains(frame, []byte("seat reservation expired")):
		return ErrColyseus
	}
	return nil
}

// IsSocketIO reports whether a request failed because the server speaks
// Socket.IO, which ignores other paths than its own. It asks that path for a
// transport that does not exist, which opens no session. Once the answer is no,
// or any socket has opened, it asks no more.
func (s *Server) IsSocketIO(ctx context.Context, request Request, failure error) bool {
	status, answered := errors.AsType[*socket.StatusError](failure)
	if s.notSocketIO.Load() || !socket.MayBeWrongPath(failure) || answered && status.Final() {
		return false
	}
	const refusal = "Transport unknown"
	if answered && strings.Contains(status.Body, refusal) {
		return true
	}
	target, err := s.Target(request)
	if err != nil {
		return false
	}
	target.URL.Path, target.URL.RawPath, target.URL.RawQuery = "/socket.io/", "", "EIO=4&transport=none"
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	reply, err := s.Do(ctx, Call{Target: target, Method: http.MethodGet})
	found := err == nil && bytes.Contains(reply.Body, []byte(refusal))
	if err == nil && !found {
		s.notSocketIO.Store(true)
	}
	return found
}
