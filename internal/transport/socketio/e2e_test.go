//go:build e2e

package socketio

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/squadmate/squadmate/internal/testkit/transporttest"
	"github.com/squadmate/squadmate/internal/testkit/webgame"
	"github.com/squadmate/squadmate/internal/transport"
)

func newDialer(t *testing.T, address string, settings transport.SocketIO) *Dialer {
	dialer, err := NewDialer(transport.Options{URL: address}, settings)
	if err != nil {
		t.Fatal(err)
	}
	return dialer
}

// The tests mostly wait, so they run at once however few the processors.
func TestE2ERealServers(t *testing.T) {
	address := webgame.Start(t, "echo", "DUMMIES=0").Address
	var running sync.WaitGroup
	defer running.Wait()
	for _, version := range []int{2, 4} {
		for _, parser := range []string{"json", "msgpack"} {
			for _, namespace := range []string{"/", "/arena"} {
				settings := transport.SocketIO{Version: version, Parser: parser, Namespace: namespace, Path: fmt.Sprintf("/%d/%s", version, parser)}
				running.Go(func() {
					t.Run(fmt.Sprint(settings), func(t *testing.T) {
						dialer := newDialer(t, address, settings)
						testMessages(t, dialer)
						testEnds(t, dialer)
						testRefusals(t, dialer)
					})
				})
			}
		}
	}
	t.Run("mistakes", func(t *testing.T) { testMistakes(t, address) })
}

// enter connects and reads the greetings.
func enter(t *testing.T, dialer *Dialer, request transport.Request) (c *transporttest.Client, welcome any) {
	c = transporttest.Dial(t, dialer, request)
	c.Expect(message("early"))
	return c, c.Hear().Payload()
}

func testMessages(t *testing.T, dialer *Dialer) {
	auth := object{"token": "t"}
	c, welcome := enter(t, dialer, transport.Request{Options: auth, Query: url.Values{"name": {"é &"}}, Header: http.Header{"Cookie": {"a=1"}}})
	want := object{"id": c.Info().Session, "name": "é &", "auth": auth, "cookie": "a=1"}
	if dialer.settings.Version == 2 {
		want["auth"] = nil
	}
	if diff := cmp.Diff(want, welcome); diff != "" {
		t.Error(diff)
	}

	args := []any{object{"at": []any{-1.5, 1700000000000.0}}, "名", nil, true}
	c.Say(message("echo", args...))
	c.Expect(message("echoed", args...))
	c.Say(message("echo"))
	c.Expect(message("echoed"))
	c.Say(message("echo", []byte{4, 0}, object{"inside": []byte{255}}))
	c.Expect(message("echoed", []any{4.0, 0.0}, object{"inside": []any{255.0}}))
	c.Say(message("0", []byte{1}, 1700000000000.0))
	c.Expect(message("kinds", "Buffer", "Number"))

	c.Say(transport.Message{Type: "add", Args: []any{1.0, 2.0}, AnswerAs: "first"})
	c.Say(transport.Message{Type: "add", Args: []any{3.0, 4.0}, AnswerAs: "second"})
	c.Expect(message("first", 3.0, []any{1.0, 2.0}))
	c.Expect(message("second", 7.0, []any{3.0, 4.0}))
	c.Say(message("ask me"))
	c.Say(transport.Message{Ack: c.Hear().Ack, Args: []any{"yes", []byte{7}}})
	c.Expect(message("answered", "yes", []any{7.0}))

	c.Say(message("later", 2500.0)) // longer than the server lets a client miss its pings
	c.Expect(message("now"))
}

func testEnds(t *testing.T, dialer *Dialer) {
	leaver, _ := enter(t, dialer, transport.Request{})
	leaver.Leave(nil)
	c, _ := enter(t, dialer, transport.Request{})
	c.Say(message("departures"))
	departures := c.Hear().Payload().([]any)
	want := []any{leaver.Info().Session, "client namespace disconnect"}
	if !slices.ContainsFunc(departures, func(departure any) bool { return cmp.Equal(departure, want) }) {
		t.Errorf("%v is not in %v", want, departures)
	}
	c.Say(message("kick me"))
	transporttest.WantError(t, c.End(), "the game disconnected the bot", false)

	c, _ = enter(t, dialer, transport.Request{})
	c.Say(message("echo", make([]byte, 20_000)))
	transporttest.WantError(t, c.End(), "send: a payload is larger than the server takes", true)
}

func testRefusals(t *testing.T, dialer *Dialer) {
	for _, c := range []struct {
		query, want string
		final       bool
	}{
		{"refuse=jwt_expired", `bad_token: the game refused the bot; the server says "jwt expired"`, true},
		{"refuse=Room_is_full", "full: ", false},
		{"refuse=not_for_s3cret&key=s3cret", `refused: the game refused the bot; the server says "not for [token]"`, false},
		{"strict=1", "BOT_HEADERS='Origin: ", true},
	} {
		transporttest.WantError(t, transporttest.Failure(t, dialer, transport.Request{URL: "?" + c.query}), c.want, c.final)
	}
	enter(t, dialer, transport.Request{URL: "?strict=1", Header: http.Header{"Origin": {"https://game.example"}}})
}

func testMistakes(t *testing.T, address string) {
	for _, c := range []struct {
		version                       int
		path, parser, namespace, want string
	}{
		{2, "/4/json", "json", "/", "socketio.version: the server is Socket.IO 3 or 4"},
		{4, "/2/json", "json", "/", "socketio.version: the server is Socket.IO 2"},
		{4, "/2/json", "json", "/arena", "socketio.version: the server is Socket.IO 2"},
		{4, "/4/msgpack", "json", "/", "socketio.parser: the server seems to use another parser; try msgpack"},
		{4, "/4/json", "msgpack", "/", "socketio.parser: the server seems to use another parser; try json"},
		{2, "/2/msgpack", "json", "/", "socketio.parser: the server seems to use another parser; try msgpack"},
		{2, "/2/json", "msgpack", "/", "socketio.parser: the server seems to use another parser; try json"},
		{4, "/4/json", "json", "/none", `socketio.namespace: the server has no namespace "/none"`},
		{2, "/2/json", "json", "none", `socketio.namespace: the server has no namespace "/none"`},
		{4, "/ws", "json", "/", `a plain WebSocket needs the key "websocket"`},
	} {
		dialer := newDialer(t, address, transport.SocketIO{Version: c.version, Path: c.path, Parser: c.parser, Namespace: c.namespace})
		request := transport.Request{Header: http.Header{"Origin": {"https://game.example"}}}
		transporttest.WantError(t, transporttest.Failure(t, dialer, request), c.want, true)
	}
	dialer := newDialer(t, address, transport.SocketIO{Version: 4, Path: "/elsewhere", Parser: "json"})
	transporttest.WantError(t, transporttest.Failure(t, dialer, transport.Request{}), "is socketio.path /elsewhere?", false)
	dialer = newDialer(t, webgame.Start(t, "echo", "DUMMIES=0", "POLLING=1").Address, transport.SocketIO{Version: 4, Path: "/socket.io/"})
	transporttest.WantError(t, transporttest.Failure(t, dialer, transport.Request{}), "allows only HTTP long-polling", true)
}
