// Package room joins a Colyseus room and carries its frames.
package room

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

// Limits on matchmaking.
const (
	matchmakeTimeout = 15 * time.Second
	maxReplyBytes    = 1 << 20
)

// Options say how to reach a server.
type Options struct {
	URL           string
	Version       int // 14 for Colyseus 0.14, and so on
	Header        http.Header
	TLS           *tls.Config
	PublicAddress bool // dial the host that matchmaking names
}

// Server is a Colyseus server. It is safe for concurrent use.
type Server struct {
	options Options
	base    *url.URL
	http    *http.Client
}

// NewServer checks the options; it does not connect.
func NewServer(options Options) (*Server, error) {
	base, err := socket.ParseURL(options.URL)
	if err != nil {
		return nil, err
	}
	if err := socket.CheckHeader(options.Header); err != nil {
		return nil, err
	}
	options.Header = options.Header.Clone()
	return &Server{options: options, base: base, http: &http.Client{
		Timeout:       matchmakeTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, TLSClientConfig: options.TLS,
			DisableKeepAlives: true, MaxResponseHeaderBytes: maxReplyBytes,
		},
	}}, nil
}

// String returns the address without its secrets.
func (s *Server) String() string { return socket.Redacted(s.base) }

// Request asks for a seat.
type Request struct {
	Method  string // joinOrCreate, join, create or joinById
	Target  string // a room type, or for joinById a room id
	Options map[string]any
	Token   string
}

// reservation is matchmaking's reply.
type reservation struct {
	SessionID string   `json:"sessionId"`
	Room      *listing `json:"room"` // up to 0.16
	listing            // from 0.17

	Code  json.Number `json:"code"`
	Error *string     `json:"error"`
}

type listing struct {
	RoomID        string `json:"roomId"`
	ProcessID     string `json:"processId"`
	PublicAddress string `json:"publicAddress"`
}

// Join takes a new seat. The context bounds only the joining. A refusal is a *[Refusal].
func (s *Server) Join(ctx context.Context, request Request) (*Room, error) {
	seat, err := s.reserve(ctx, request)
	if err != nil {
		return nil, err
	}
	return s.enter(ctx, seat, request.Token, "")
}

// Rejoin takes back the seat that [Room.Resume] described, if the room still holds it.
func (s *Server) Rejoin(ctx context.Context, resume, token string) (*Room, error) {
	roomID, key, _ := strings.Cut(resume, " ")
	roomID, _ = url.PathUnescape(roomID)
	request := Request{Method: "reconnect", Target: roomID, Options: map[string]any{"reconnectionToken": key}, Token: token}
	if s.options.Version == 14 {
		request.Method, request.Options, key = "joinById", map[string]any{"sessionId": key}, ""
	}
	seat, err := s.reserve(ctx, request)
	if err != nil {
		return nil, err
	}
	return s.enter(ctx, seat, token, key)
}

func (s *Server) reserve(ctx context.Context, request Request) (*reservation, error) {
	response, err := s.post(ctx, request)
	if err != nil {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err // the rest repeats the address, secrets and all
		}
		return nil, fmt.Errorf("matchmaking at %s: %w", s, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return nil, fmt.Errorf("matchmaking at %s: %w", s, err)
	}
	if len(body) > maxReplyBytes {
		return nil, &protocol.FormatError{Path: "the matchmaking reply", Problem: fmt.Sprintf("is over the limit of %d bytes", maxReplyBytes)}
	}
	var seat reservation
	understood := json.Unmarshal(body, &seat) == nil
	status := socket.NewStatusError(response)
	code, codeErr := seat.Code.Int64()
	switch {
	case understood && seat.Error != nil && codeErr == nil:
		return nil, &Refusal{Code: int(code), Words: *seat.Error}
	case understood && seat.SessionID != "" && seat.listed().RoomID != "":
		return &seat, nil
	case status.Busy() || status.Final():
		return nil, fmt.Errorf("matchmaking at %s: %w", s, status)
	case understood && seat.Error != nil:
		return nil, &Refusal{Words: *seat.Error}
	}
	hint := "give the base address that the game's own client connects to"
	if status.Location != "" {
		hint = "redirects are not followed, so use " + status.Location
	}
	return nil, &protocol.Error{Code: protocol.CodeBadRequest, Message: fmt.Sprintf(
		"%s does not answer matchmaking as a Colyseus server does (HTTP %d); %s", s, status.Status, hint)}
}

func (r *reservation) listed() *listing { return cmp.Or(r.Room, &r.listing) }

func (s *Server) post(ctx context.Context, request Request) (*http.Response, error) {
	body, err := json.Marshal(request.Options)
	if err != nil {
		return nil, err
	}
	address := below(s.base, "matchmake", request.Method, request.Target)
	address.Scheme = strings.Replace(address.Scheme, "ws", "http", 1)
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Header = s.header(request.Token)
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set("Accept", "application/json")
	post.Host = cmp.Or(post.Header.Get("Host"), post.Host)
	return s.http.Do(post)
}

// header makes the token a bearer token, unless the operator has a use for that header.
func (s *Server) header(token string) http.Header {
	header := http.Header{}
	for name, values := range s.options.Header {
		header[http.CanonicalHeaderKey(name)] = values
	}
	switch user := s.base.User; {
	case header.Get("Authorization") != "":
	case user != nil:
		password, _ := user.Password()
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	case token != "":
		header.Set("Authorization", "Bearer "+token)
	}
	return header
}

// below returns base, less its user, with more parts on its path.
func below(base *url.URL, parts ...string) *url.URL {
	address := *base
	address.User = nil
	address.Path, address.RawPath = strings.TrimSuffix(base.Path, "/"), strings.TrimSuffix(base.EscapedPath(), "/")
	for _, part := range parts {
		address.Path += "/" + part
		address.RawPath += "/" + url.PathEscape(part)
	}
	return &address
}
