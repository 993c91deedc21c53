//go:build e2e

package plain

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/squadmate/squadmate/internal/testkit/transporttest"
	"github.com/squadmate/squadmate/internal/testkit/webgame"
	"github.com/squadmate/squadmate/internal/transport"
)

func TestE2ERealServer(t *testing.T) {
	address := webgame.Start(t, "echo", "DUMMIES=0").Address
	dialer := func(path, codec string) *Dialer {
		settings := transport.Plain{Path: "/ws", Protocol: "game.v1", Codec: codec, Framing: framing{Type: "t", Payload: "d"}, Batch: true}
		dialer, err := NewDialer(transport.Options{URL: address + path}, settings)
		if err != nil {
			t.Fatal(err)
		}
		return dialer
	}
	request := transport.Request{Query: url.Values{"room": {"7"}}, Header: http.Header{"Origin": {"https://game.example"}}}
	greeting := transport.Message{Type: "game.v1 /ws?room=7", Bare: true}
	units := message("units", []any{object{"id": 64.0, "at": 1700000000000.0}, object{"id": 65.0, "at": -1.5}})

	t.Run("JSON comes back in a batch", func(t *testing.T) {
		c := transporttest.Dial(t, dialer("", "json"), request)
		c.Expect(greeting)
		c.Say(units)
		c.Expect(units)
		c.Expect(units)
	})
	t.Run("MessagePack comes back as records", func(t *testing.T) {
		c := transporttest.Dial(t, dialer("", "msgpack"), request)
		c.Expect(greeting)
		c.Say(units)
		c.Expect(units)
		c.Say(message("large", make([]byte, 20_000)))
		transporttest.WantError(t, c.End(), "send: a payload is larger than the server takes", true)
	})
	t.Run("the server wants an Origin", func(t *testing.T) {
		transporttest.WantError(t, transporttest.Failure(t, dialer("", "json"), transport.Request{}), "it may want the Origin header", true)
	})
	t.Run("Socket.IO is named", func(t *testing.T) {
		for _, path := range []string{"/game", "/2/json/", "/4/json/?EIO=4&transport=websocket"} {
			transporttest.WantError(t, transporttest.Failure(t, dialer(path, "json"), request), "the server speaks Socket.IO", true)
		}
	})
}
