package transport

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/internal/transport/socket"
)

const probeTimeout = 5 * time.Second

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
	return s.probe(ctx, request, http.MethodGet, "/socket.io/?EIO=4&transport=none", refusal, &s.notSocketIO)
}

// IsColyseus reports whether a socket ended before its first frame because the
// server speaks Colyseus, which from 0.17 closes a stranger's without a word. It
// asks for a room that does not exist. Once the answer is no, it asks no more.
func (s *Server) IsColyseus(ctx context.Context, request Request, failure error) bool {
	closed, ok := errors.AsType[*socket.CloseError](failure)
	if s.notColyseus.Load() || !ok || closed.Code != websocket.CloseNormalClosure || closed.Reason != "" {
		return false
	}
	return s.probe(ctx, request, http.MethodPost, "/matchmake/joinById/none", `room \"none\" not found`, &s.notColyseus)
}

// probe reports whether the reply at a path holds a sign, and sets ruledOut if there is a reply without it.
func (s *Server) probe(ctx context.Context, request Request, method, path, sign string, ruledOut *atomic.Bool) bool {
	target, err := s.Target(request)
	if err != nil {
		return false
	}
	target.URL, _ = target.URL.Parse(path)
	call := Call{Target: target, Method: method}
	if method == http.MethodPost {
		call.Body = []byte("{}")
		call.Header.Set("Content-Type", "application/json")
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	reply, err := s.Do(ctx, call)
	found := err == nil && bytes.Contains(reply.Body, []byte(sign))
	if err == nil && !found {
		ruledOut.Store(true)
	}
	return found
}
