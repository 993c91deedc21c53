package room

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/socket"
)

// ElsewhereError is a failure to enter a room whose public address was not dialled.
type ElsewhereError struct {
	Address string // redacted
	Err     error
}

func (e *ElsewhereError) Error() string { return e.Err.Error() }

func (e *ElsewhereError) Unwrap() error { return e.Err }

// enter opens the socket for a reserved seat and acknowledges the greeting.
func (c *Client) enter(ctx context.Context, seat *reservation, possible versionRange, reconnectionToken string) (*Room, error) {
	base := c.base.URL
	public, err := c.publicAddress(seat)
	if c.server.PublicAddress && err != nil {
		return nil, fmt.Errorf("the room's public address: %w", err)
	}
	if c.server.PublicAddress && public != nil {
		base = public
	}
	r, err := c.open(ctx, c.socketTarget(base, seat, reconnectionToken), seat, possible)
	if err != nil && public != nil && !samePlace(public, base) && mayBeWrongProcess(err) {
		err = &ElsewhereError{Address: socket.Redacted(public), Err: err}
	}
	return r, err
}

// publicAddress returns nil if the seat names none.
func (c *Client) publicAddress(seat *reservation) (*url.URL, error) {
	if seat.listed().PublicAddress == "" {
		return nil, nil
	}
	return socket.ParseURL(c.base.URL.Scheme + "://" + seat.listed().PublicAddress)
}

func samePlace(a, b *url.URL) bool { return a.Host == b.Host && below(a).Path == below(b).Path }

// mayBeWrongProcess is false if the room itself has answered. Any other process
// says that the seat has expired.
func mayBeWrongProcess(err error) bool {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Reason() == ReasonTemporary
	}
	_, greeted := errors.AsType[*VersionError](err)
	return !greeted
}

func (c *Client) socketTarget(base *url.URL, seat *reservation, reconnectionToken string) transport.Target {
	query := c.base.URL.Query()
	query.Set("sessionId", seat.SessionID)
	if reconnectionToken != "" {
		query.Set("reconnectionToken", reconnectionToken)
	}
	if c.request.Token != "" && c.server.Version >= 16 {
		query.Set("_authToken", c.request.Token)
	}
	target := c.base
	target.URL = below(base, seat.listed().ProcessID, seat.listed().RoomID)
	target.URL.RawQuery = query.Encode()
	return target
}

func (c *Client) open(ctx context.Context, target transport.Target, seat *reservation, possible versionRange) (*Room, error) {
	ws, err := c.server.Dial(ctx, target)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = ws.Close() })()
	r := &Room{ID: seat.listed().RoomID, Session: seat.SessionID, Socket: ws, Version: c.server.Version}
	if err := r.greet(possible); err != nil {
		_ = ws.Close()
		if ctx.Err() != nil {
			err = fmt.Errorf("no greeting from the room: %w", ctx.Err())
		}
		return nil, err
	}
	return r, nil
}

// greet reads the greeting and acknowledges it.
func (r *Room) greet(possible versionRange) error {
	frame, err := r.Read()
	for err == nil && frame.Code != codeJoin {
		frame, err = r.Read()
	}
	if err == nil {
		err = r.takeGreeting(frame.Body, possible)
	}
	if err != nil {
		return err
	}
	return r.Socket.Write([]byte{codeJoin}, false)
}
