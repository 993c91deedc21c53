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
	minor, _ := strconv.Atoi(strings.TrimPrefix(b.Colyseus, "0."))
	return colyseus.NewDialer(options, colyseus.Settings{
		Version: minor, RoomType: b.Join.Room, Method: b.Join.Method, PublicAddress: b.Join.PublicAddress,
	})
}
