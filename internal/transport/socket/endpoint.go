package socket

import (
	"context"
	"errors"
	"net"
	"net/url"
	"sync/atomic"
)

// Endpoint is a server whose socket may be at either of the usual paths. It is
// safe for concurrent use.
type Endpoint struct {
	addresses []*url.URL
	proven    atomic.Int32 // index of the address that last worked
}

// NewEndpoint parses address with [ParseURL]. With no path, the endpoint tries
// /ws and then /. With the path /, as a browser shows it, it tries / and then /ws.
func NewEndpoint(address string) (*Endpoint, error) {
	u, err := ParseURL(address)
	if err != nil {
		return nil, err
	}
	root, ws := *u, *u
	root.Path, ws.Path = "/", "/ws"
	switch u.Path {
	case "":
		return &Endpoint{addresses: []*url.URL{&ws, &root}}, nil
	case "/":
		return &Endpoint{addresses: []*url.URL{&root, &ws}}, nil
	}
	return &Endpoint{addresses: []*url.URL{u}}, nil
}

// String returns the address without its secrets.
func (e *Endpoint) String() string { return Redacted(e.addresses[e.proven.Load()]) }

// Dial is [Dial] on the path that last worked, and then on the other.
func (e *Endpoint) Dial(ctx context.Context, options Options) (*Conn, error) {
	first := e.proven.Load()
	conn, err := Dial(ctx, e.addresses[first], options)
	if err == nil || len(e.addresses) == 1 || !MayBeWrongPath(err) {
		return conn, err
	}
	conn, otherErr := Dial(ctx, e.addresses[1-first], options)
	if otherErr == nil {
		e.proven.Store(1 - first)
		return conn, nil
	}
	if status, ok := errors.AsType[*StatusError](otherErr); ok && (status.Final() || status.Busy()) {
		return nil, otherErr // the socket is there, then
	}
	return nil, err
}

// MayBeWrongPath is generous about the error of a request: for a path that they do
// not serve, servers answer 400, 403, 404 or a web page, or just hang up.
func MayBeWrongPath(err error) bool {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return !status.Busy()
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return false
	}
	return !errors.Is(err, context.Canceled)
}
