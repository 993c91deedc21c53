package live

import (
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/colyseus"
)

// newDialer returns the transport that b names.
func newDialer(b *file.Binding, options transport.Options) (transport.Dialer, error) {
	minor, _ := strconv.Atoi(strings.TrimPrefix(b.Colyseus, "0."))
	return colyseus.NewDialer(options, colyseus.Settings{
		Version: minor, RoomType: b.Join.Room, Method: b.Join.Method, PublicAddress: b.Join.PublicAddress,
	})
}
