package main

import (
	"encoding/binary"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate"
)

// Fields as the game writes them, in its own units.
type (
	u8       uint8
	u16      uint16
	u32      uint32
	point    struct{ x, y float64 }
	fine     struct{ x, y float64 }
	velocity struct{ x, y float64 }
	rotation float64
)

// packet lays out fields, and lists of them, after a type.
func packet(kind byte, fields ...any) []byte { return appendFields([]byte{kind}, fields) }

func appendFields(out []byte, fields []any) []byte {
	for _, field := range fields {
		switch f := field.(type) {
		case []any:
			out = appendFields(out, f)
		case string:
			out = append(append(out, byte(len(f))), f...)
		case point:
			out = appendFields(out, []any{u16(f.x*2 + 32768), u16(f.y*4 + 32768)})
		case fine:
			x, y := uint32(f.x*512+1<<23), uint32(f.y*512+1<<23)
			out = appendFields(out, []any{u16(x >> 8), u8(x), u16(y >> 8), u8(y)})
		case velocity:
			out = appendFields(out, []any{u16(f.x*1638.4 + 32768), u16(f.y*1638.4 + 32768)})
		case rotation:
			out = appendFields(out, []any{u16(f * 6553.6)})
		default:
			out, _ = binary.Append(out, binary.LittleEndian, f)
		}
	}
	return out
}

// The players of every login. The bot is blue.
const (
	me    = 1024
	mate  = 1025
	enemy = 1026
)

func login(mode u8) []byte {
	player := func(id u16, name string, side u16, at point) []any {
		return []any{id, u8(0), u8(0), name, u8(1), side, at, rotation(0), u16(0), u8(0)}
	}
	return packet(0, u8(1), u16(me), u16(1), u32(0), "token", mode, "room", u16(4),
		player(me, "Ash", 1, point{}), player(mate, "Zoë", 1, point{-6400, 0}), player(enemy, "Rex", 2, point{6400, 0}),
		player(1, "Server", 3, point{}),
		u16(2), u8('{'), u8('}'), u16(2), u16(me), u16(enemy))
}

func shipPacket(id u16, state u8, at fine, turned rotation, speed velocity) []byte {
	return packet(12, u32(0), id, state, u8(0), at, turned, speed)
}

func flagPacket(owner u8, carrier u16, at fine, blueScore u8) []byte {
	return packet(30, u8(1), owner, carrier, at, blueScore, u8(0))
}

// serve runs a script as the server's side of each connection, and returns where it listens.
func serve(t *testing.T, script func(socket *websocket.Conn)) squadmate.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			t.Error(err)
			return
		}
		defer socket.Close()
		script(socket)
	}))
	t.Cleanup(server.Close)
	return squadmate.Server{URL: &url.URL{Scheme: "ws", Host: server.Listener.Addr().String()}}
}

func tell(socket *websocket.Conn, packets ...[]byte) {
	for _, p := range packets {
		_ = socket.WriteMessage(websocket.BinaryMessage, p) // the test sees a failure from the other end
	}
}

// await reads up to a packet that is wanted. It returns false if the bot leaves first.
func await(socket *websocket.Conn, wanted []byte) bool {
	for {
		_, got, err := socket.ReadMessage()
		if err != nil || string(got) == string(wanted) {
			return err == nil
		}
	}
}
