// Package colyseus is the transport of Colyseus 0.14 to 0.18. Package room speaks
// its matchmaking and frames, and package schema decodes its state.
package colyseus

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/colyseus/room"
)

// maxMatchedRooms is how many rooms from matchmaking a dialer remembers.
const maxMatchedRooms = 1024

// Settings are a binding's keys for this transport.
type Settings struct {
	Version       int // 14 for Colyseus 0.14, and so on
	RoomType      string
	Method        string // joinOrCreate, join or create
	PublicAddress bool   // dial the host that matchmaking names
}

// Dialer is the [transport.Dialer] of a Colyseus server.
type Dialer struct {
	settings Settings
	server   room.Server

	mu      sync.Mutex
	matched []string // the rooms that matchmaking chose, newest last
}

// NewDialer checks the options; it does not connect.
func NewDialer(options transport.Options, settings Settings) (*Dialer, error) {
	server, err := transport.NewServer(options)
	if err != nil {
		return nil, err
	}
	return &Dialer{settings: settings, server: room.Server{Server: server, Version: settings.Version, PublicAddress: settings.PublicAddress}}, nil
}

// String returns the server's address without its secrets.
func (d *Dialer) String() string { return d.server.String() }

// Dial takes the request's seat, or the one that it resumes, or else a new one.
func (d *Dialer) Dial(ctx context.Context, request transport.Request) (transport.Conn, error) {
	client, err := d.server.NewClient(request)
	if err != nil {
		return nil, transport.Blame(err, "join")
	}
	r, err := d.join(ctx, client, request)
	if err != nil {
		return nil, withPublicAddress(d.explainJoin(err, request, client.Secrets()), err)
	}
	return &conn{room: r, client: client}, nil
}

func (d *Dialer) join(ctx context.Context, client *room.Client, request transport.Request) (*room.Room, error) {
	if request.Seat != nil {
		return client.Take(ctx, request.Seat)
	}
	if request.Resume != "" {
		// Whatever the failure, a new seat is the next thing to try.
		if r, err := client.Rejoin(ctx, request.Resume); err == nil {
			return r, nil
		}
	}
	if request.Room != "" {
		r, err := client.Join(ctx, room.Request{Method: "joinById", Target: request.Room, Options: request.Options})
		// If a room that matchmaking chose has closed, any other will do.
		refusal, refused := errors.AsType[*room.Refusal](err)
		if !refused || refusal.Reason() != room.ReasonNoRoom || !d.wasMatched(request.Room) {
			return r, err
		}
	}
	r, err := client.Join(ctx, room.Request{Method: d.settings.Method, Target: d.settings.RoomType, Options: request.Options})
	if err == nil && !d.wasMatched(r.ID) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.matched = append(d.matched[max(len(d.matched)+1-maxMatchedRooms, 0):], r.ID)
	}
	return r, err
}

func (d *Dialer) wasMatched(roomID string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Contains(d.matched, roomID)
}
