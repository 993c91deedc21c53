package live

import (
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/colyseus"
	"github.com/squadmate/squadmate/internal/transport/plain"
	"github.com/squadmate/squadmate/internal/transport/socketio"
)

// newDialer returns the transport that b names.
func newDialer(b *file.Binding, options transport.Options) (transport.Dialer, error) {
	switch {
	case b.SocketIO != nil:
		return socketio.NewDialer(options, *b.SocketIO)
	case b.WebSocket != nil:
		return plain.NewDialer(options, *b.WebSocket)
	}
	return colyseus.NewDialer(options, colyseus.Settings{
		Version: colyseusMinor(b), RoomType: b.Join.Room, Method: b.Join.Method, PublicAddress: b.Join.PublicAddress,
	})
}

// NewCapture returns that transport's decoder of recorded frames.
func NewCapture(b *file.Binding) transport.Capture {
	switch {
	case b.SocketIO != nil:
		return socketio.NewCapture(*b.SocketIO)
	case b.WebSocket != nil:
		return plain.NewCapture(*b.WebSocket)
	}
	return colyseus.NewCapture(colyseusMinor(b))
}

func colyseusMinor(b *file.Binding) int {
	minor, _ := strconv.Atoi(strings.TrimPrefix(b.Colyseus, "0."))
	return minor
}
