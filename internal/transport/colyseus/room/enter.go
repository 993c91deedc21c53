package room

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/internal/transport/colyseus/schema"
	"github.com/squadmate/squadmate/internal/transport/socket"
	"github.com/squadmate/squadmate/protocol"
)

// The versions of Colyseus that can be joined, by their minor number.
const (
	oldestVersion = 14
	newestVersion = 18
)

// VersionError says that the server is not the version that it was taken for.
type VersionError struct {
	Given  int
	Likely []int // those that can read its greeting
	Cause  error // why the given one cannot, if none can
}

// Error says which version to try.
func (e *VersionError) Error() string {
	if e.Likely == nil {
		return fmt.Sprintf("the server's greeting cannot be read as Colyseus 0.%d (%v), nor as any other from 0.%d to 0.%d",
			e.Given, e.Cause, oldestVersion, newestVersion)
	}
	var names []string
	for _, version := range e.Likely {
		names = append(names, "0."+strconv.Itoa(version))
	}
	return fmt.Sprintf("the server is not Colyseus 0.%d; it answers like %s", e.Given, strings.Join(names, " or "))
}

// enter opens the socket for a reserved seat and acknowledges the greeting.
func (s *Server) enter(ctx context.Context, seat *reservation, token, reconnectionToken string) (*Room, error) {
	address, err := s.socketAddress(seat, token, reconnectionToken)
	if err != nil {
		return nil, err
	}
	ws, err := socket.Dial(ctx, address, socket.Options{
		Header: s.header(token), TLS: s.options.TLS, MaxFrame: protocol.MaxServerFrame, PingAlways: true,
	})
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = ws.Close() })()
	r := &Room{ID: seat.listed().RoomID, Session: seat.SessionID, Socket: ws, version: s.options.Version}
	if err := r.greet(seat.Room != nil); err != nil {
		_ = ws.Close()
		if ctx.Err() != nil {
			err = fmt.Errorf("no greeting from the room: %w", ctx.Err())
		}
		return nil, err
	}
	return r, nil
}

func (s *Server) socketAddress(seat *reservation, token, reconnectionToken string) (*url.URL, error) {
	base, listed := s.base, seat.listed()
	if s.options.PublicAddress && listed.PublicAddress != "" {
		var err error
		if base, err = socket.ParseURL(s.base.Scheme + "://" + listed.PublicAddress); err != nil {
			return nil, fmt.Errorf("the room's public address: %w", err)
		}
	}
	address, query := below(base, listed.ProcessID, listed.RoomID), s.base.Query()
	query.Set("sessionId", seat.SessionID)
	if reconnectionToken != "" {
		query.Set("reconnectionToken", reconnectionToken)
	}
	if token != "" && s.options.Version >= 16 {
		query.Set("_authToken", token)
	}
	address.RawQuery = query.Encode()
	return address, nil
}

// greet reads the greeting. nestedReply is whether matchmaking answered as up to 0.16.
func (r *Room) greet(nestedReply bool) error {
	frame, err := r.Read()
	for err == nil && frame.Code != codeJoin {
		frame, err = r.Read()
	}
	if err != nil {
		return err
	}
	g, err := readGreeting(r.version, nestedReply, frame.Body)
	if err != nil {
		wrong := &VersionError{Given: r.version, Cause: err}
		for version := oldestVersion; version <= newestVersion; version++ {
			if _, err := readGreeting(version, nestedReply, frame.Body); err == nil {
				wrong.Likely = append(wrong.Likely, version)
			}
		}
		return wrong
	}
	if r.State, r.reconnectionKey = g.state, g.token; r.version == 14 {
		r.reconnectionKey = r.Session
	}
	return r.Socket.Write([]byte{codeJoin}, false)
}

type greeting struct {
	token string
	state *schema.State // nil in a room without one
}

func readGreeting(version int, nestedReply bool, body []byte) (g greeting, err error) {
	if nestedReply != (version <= 16) {
		return g, errors.New("matchmaking replied in another form")
	}
	r := schema.NewReader(body)
	if version >= 15 {
		g.token = string(r.Bytes(int(r.Byte())))
	}
	serializer := string(r.Bytes(int(r.Byte())))
	switch {
	case r.Err() != nil || serializer == "none":
		return g, r.Err()
	case serializer != "schema":
		return g, errors.New("its state is not encoded by @colyseus/schema")
	}
	reflection := r.Rest()
	if version >= 18 {
		reflection = r.Bytes(r.Index())
	}
	if r.Err() != nil {
		return g, r.Err()
	}
	g.state, err = schema.New(version-13, reflection)
	return g, err
}
