// Package room joins a Colyseus room and carries its frames.
package room

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// Server is a Colyseus server. It is safe for concurrent use.
type Server struct {
	*transport.Server
	Version       int  // 14 for Colyseus 0.14, and so on
	PublicAddress bool // dial the host that matchmaking names
}

// Client is one bot on its way into a room. In each of its methods the context
// bounds only the joining, and a refusal is a *[Refusal].
type Client struct {
	server  Server
	request transport.Request
	base    transport.Target
}

// NewClient takes the request's address, headers, cookies and token. The token
// is a bearer token, unless there is another use for that header.
func (s Server) NewClient(request transport.Request) (*Client, error) {
	if request.Cookies == nil {
		// A load balancer's cookie takes the socket to the process that holds the seat.
		request.Cookies, _ = cookiejar.New(nil) // it cannot fail
	}
	base, err := s.Target(request)
	if err != nil {
		return nil, err
	}
	if request.Token != "" {
		base.DefaultHeader("Authorization", "Bearer "+request.Token)
	}
	return &Client{server: s, request: request, base: base}, nil
}

// Secrets lists what the server knows of the client and no error may repeat.
func (c *Client) Secrets() []string {
	_, key := splitResume(c.request.Resume)
	return append(c.base.Secrets(), c.request.Token, key)
}

// Request asks for a seat.
type Request struct {
	Method  string // joinOrCreate, join, create or joinById
	Target  string // a room type, or for joinById a room id
	Options map[string]any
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

func (r *reservation) listed() *listing { return cmp.Or(r.Room, &r.listing) }

func (r *reservation) complete() bool { return r.SessionID != "" && r.listed().RoomID != "" }

// versions returns those whose matchmaking replies in r's form.
func (r *reservation) versions() versionRange {
	if r.Room != nil {
		return versionRange{oldestVersion, 16}
	}
	return versionRange{17, newestVersion}
}

// Join takes a new seat.
func (c *Client) Join(ctx context.Context, request Request) (*Room, error) {
	seat, err := c.reserve(ctx, request)
	if err != nil {
		return nil, err
	}
	return c.enter(ctx, seat, seat.versions(), "")
}

// Rejoin takes back the seat that [Room.Resume] described, if the room still holds it.
func (c *Client) Rejoin(ctx context.Context, resume string) (*Room, error) {
	roomID, key := splitResume(resume)
	request := Request{Method: "reconnect", Target: roomID, Options: map[string]any{"reconnectionToken": key}}
	if c.server.Version == 14 {
		request = Request{Method: "joinById", Target: roomID, Options: map[string]any{"sessionId": key}}
		key = ""
	}
	seat, err := c.reserve(ctx, request)
	if err != nil {
		return nil, err
	}
	return c.enter(ctx, seat, seat.versions(), key)
}

func splitResume(resume string) (roomID, key string) {
	roomID, key, _ = strings.Cut(resume, " ")
	roomID, _ = url.PathUnescape(roomID)
	return roomID, key
}

// Take takes a seat that another room has reserved, and has sent as a plain value.
func (c *Client) Take(ctx context.Context, reserved any) (*Room, error) {
	text := func(entries map[string]any, key string) string {
		value, _ := entries[key].(string)
		return value
	}
	entries, _ := reserved.(map[string]any)
	seat := reservation{SessionID: text(entries, "sessionId")}
	if nested, ok := entries["room"].(map[string]any); ok {
		entries = nested
	}
	seat.listing = listing{RoomID: text(entries, "roomId"), ProcessID: text(entries, "processId"), PublicAddress: text(entries, "publicAddress")}
	if !seat.complete() {
		return nil, transport.Blame(errors.New("the seat is not a reservation: it needs a sessionId, and a roomId beside that or under room"), "receive")
	}
	return c.enter(ctx, &seat, allVersions, "")
}

func (c *Client) reserve(ctx context.Context, request Request) (*reservation, error) {
	reply, err := c.post(ctx, request)
	if err != nil {
		return nil, c.orSocketIO(ctx, err, fmt.Errorf("matchmaking at %s: %w", c.server, err))
	}
	var seat reservation
	understood := json.Unmarshal(reply.Body, &seat) == nil
	status := reply.Refusal
	code, codeErr := seat.Code.Int64()
	switch {
	case understood && seat.Error != nil && codeErr == nil:
		return nil, &Refusal{Code: int(code), Words: *seat.Error}
	case understood && seat.complete():
		return &seat, nil
	case status.Busy() || status.Final():
		return nil, fmt.Errorf("matchmaking at %s: %w", c.server, status)
	case understood && seat.Error != nil:
		return nil, c.orSocketIO(ctx, status, &Refusal{Words: *seat.Error})
	}
	hint := "give the base address that the game's own client connects to"
	switch {
	case status.Status == http.StatusUpgradeRequired:
		hint = `a plain WebSocket needs the key "websocket"`
	case status.Location != "":
		hint = "redirects are not followed, so use " + status.Location
	}
	return nil, c.orSocketIO(ctx, status, &protocol.Error{Code: protocol.CodeBadRequest, Message: fmt.Sprintf(
		"%s does not answer matchmaking as a Colyseus server does (HTTP %d); %s", c.server, status.Status, hint)})
}

// orSocketIO returns explanation, unless the failure comes of a Socket.IO server.
func (c *Client) orSocketIO(ctx context.Context, failure, explanation error) error {
	if c.server.IsSocketIO(ctx, c.request, failure) {
		return transport.Blame(fmt.Errorf("%s: %w", c.server, transport.ErrSocketIO), "colyseus")
	}
	return explanation
}

func (c *Client) post(ctx context.Context, request Request) (transport.Reply, error) {
	body, err := json.Marshal(request.Options)
	if err != nil {
		return transport.Reply{}, err
	}
	call := transport.Call{Target: c.base, Method: http.MethodPost, Body: body}
	call.URL = below(c.base.URL, "matchmake", request.Method, request.Target)
	call.Header = c.base.Header.Clone()
	call.Header.Set("Content-Type", "application/json")
	call.Header.Set("Accept", "application/json")
	return c.server.Do(ctx, call)
}

// below returns base with more parts on its path.
func below(base *url.URL, parts ...string) *url.URL {
	address := *base
	address.Path, address.RawPath = strings.TrimSuffix(base.Path, "/"), strings.TrimSuffix(base.EscapedPath(), "/")
	for _, part := range parts {
		address.Path += "/" + part
		address.RawPath += "/" + url.PathEscape(part)
	}
	return &address
}
