package server

import (
	"bytes"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/protocol"
)

func TestBadFirstFramesAreRefusedWithTheCause(t *testing.T) {
	hello := func(keys string) string { return `["hello",{"version":1,"token":"sesame",` + keys + `}]` }
	for frame, wanted := range map[string]string{
		`["hello",{"version":2,"name":"a","kind":"bot"}]`:                  "bad_version: this arena speaks version 1",
		`["hello",{"version":1,"name":"a","kind":"bot"}]`:                  "bad_token",
		`["hello",{"version":1,"name":"a","kind":"bot","token":"sesamo"}]`: "bad_token",
		`["command",{"tick":1}]`:                                           "bad_request: the first message must be a hello",
		`{"hello"`:                                                         "bad_request",
		hello(`"name":"a","kind":"spectator"`):                             "ARENA_SPECTATORS",
		hello(`"name":"a","kind":"admin"`):                                 "kind",
		hello(`"name":"  ","kind":"bot"`):                                  "needs a name",
		hello(`"name":"a\u001b[2J","kind":"bot"`):                          "control characters",
		hello(`"name":"a","kind":"bot","team":"green"`):                    `no team "green"; the teams are blue and red`,
		hello(`"name":"` + strings.Repeat("a", 70000) + `"`):               "the limit is 65536 bytes",
	} {
		var log bytes.Buffer
		logger := slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
		simulate(t, Options{Token: "sesame", Logger: logger}, func(t *testing.T, h *harness) {
			p := h.open(protocol.JSON)
			_ = p.socket.WriteMessage(websocket.TextMessage, []byte(frame)) // a long one is cut off
			pass(2 * closeGrace)
			if got := p.state(); !got.closed || !strings.Contains(got.refusal.Error(), wanted) {
				t.Errorf("%.80s: closed %v with %q, want %q", frame, got.closed, got.refusal.Error(), wanted)
			}
			want(t, "with the token", h.join(protocol.RoleBot, protocol.Hello{Name: "a", Token: "sesame"}).outcome(), "room-1")
		})
		want(t, "a token in the log", strings.Contains(log.String(), "sesam"), false)
	}
}

func TestABadFrameCostsOnlyItsSender(t *testing.T) {
	nested := strings.Repeat(`{"a":`, 13) + "1" + strings.Repeat("}", 13)
	for _, frame := range []string{
		`["command",{"tick":1,"move":[1]}]`,
		`["order",{"to":1,"order":"hold","data":` + nested + `}]`,
		`["command",{"tick":1,"signal":` + nested + `}]`,
		`["command",{"tick":1,"signal":{"a":"` + strings.Repeat("a", maxSignalBytes) + `"}}]`,
		`["order",{"to":1,"order":"hold","data":{"a":[` + strings.Repeat("1.5,", 900) + `1]}}]`,
	} {
		simulate(t, Options{}, func(t *testing.T, h *harness) {
			bot, human := h.bot("bot", ""), h.human("Ada", "")
			_ = human.socket.WriteMessage(websocket.TextMessage, []byte(`["x-unknown",{}]`))
			want(t, "after an unknown message", human.outcome(), "room-1")
			_ = human.socket.WriteMessage(websocket.TextMessage, []byte(frame))
			pass(time.Second)
			want(t, "the sender", human.outcome(), "bad_request")
			want(t, "the other's perceptions", bot.state().views, 20)
			want(t, "players", len(bot.state().roster.Players), 1)
		})
	}
}

func TestAFloodIsKickedButABacklogIsNot(t *testing.T) {
	simulate(t, Options{}, func(t *testing.T, h *harness) {
		p := h.bot("Ada", "")
		burst := func(commands int) {
			for range commands {
				_ = write(p.socket, p.codec, &protocol.Command{Tick: 1})
			}
		}
		burst(300)
		want(t, "after 15 s of commands at once", p.outcome(), "room-1")
		burst(300)
		want(t, "after as many again", p.outcome(), "kicked")
	})
}

func TestASlowReaderIsDroppedAndStallsNobody(t *testing.T) {
	simulate(t, Options{}, func(t *testing.T, h *harness) {
		other := h.bot("other", "")
		deaf, _ := h.dial(nil)
		err := write(deaf, protocol.MessagePack, &protocol.Hello{Version: 1, Name: "deaf", Kind: protocol.RoleBot})
		seconds := 0
		for ; err == nil && seconds < 20; seconds++ {
			pass(time.Second)
			err = write(deaf, protocol.MessagePack, &protocol.Command{Tick: 1})
		}
		// The writer may or may not take the first frames together, which moves the drop by a tick.
		want(t, "dropped after about five seconds", seconds == 5 || seconds == 6, true)
		want(t, "the other's perceptions", other.state().views, 20*seconds)
	})
}

func TestSilenceEndsAConnection(t *testing.T) {
	simulate(t, Options{}, func(t *testing.T, h *harness) {
		shy, answering := h.open(protocol.JSON), h.bot("answers pings", "")
		socket, _ := h.dial(nil)
		socket.SetPingHandler(func(string) error { return nil })
		mute := &peer{t: t, socket: socket}
		go mute.read()
		mute.send(&protocol.Hello{Version: 1, Name: "mute", Kind: protocol.RoleBot})

		pass(helloTimeout + closeGrace)
		want(t, "with no hello", shy.state().closed, true)
		want(t, "silent for a little", mute.state().closed, false)
		pass(silenceLimit)
		want(t, "silent for long", mute.state().closed, true)
		want(t, "with pongs alone", answering.state().closed, false)
	})
}

func TestConnectionsAreLimitedInAllAndByAddress(t *testing.T) {
	simulate(t, Options{MaxConnections: 4}, func(t *testing.T, h *harness) {
		admitted := func(from string) bool {
			h.from = from
			_, status := h.dial(nil)
			return status != http.StatusServiceUnavailable
		}
		for i, c := range []struct {
			from     string
			admitted bool
		}{
			{"[2001:db8::1]:1", true}, {"[2001:db8::2]:1", true}, {"[2001:db8::3]:1", false},
			{"127.0.0.1:1", true}, {"127.0.0.2:1", true}, {"127.0.0.3:1", false},
		} {
			if admitted(c.from) != c.admitted {
				t.Errorf("client %d, from %s: want admitted %v", i, c.from, c.admitted)
			}
		}
		pass(helloTimeout + 2*closeGrace)
		want(t, "once they have gone", admitted("[2001:db8::3]:1"), true)
	})
}

func TestJoinsAreLimitedInRate(t *testing.T) {
	simulate(t, Options{}, func(t *testing.T, h *harness) {
		h.limiter.joins.AllowN(time.Now(), joinBurst)
		_, status := h.dial(nil)
		want(t, "after a burst", status, http.StatusServiceUnavailable)
		pass(10 * time.Millisecond)
		want(t, "a moment later", h.bot("Ada", "").outcome(), "room-1")
	})
}

func TestWhichBrowsersMayConnect(t *testing.T) {
	for _, c := range []struct {
		options      Options
		host, origin string
		allowed      bool
	}{
		{host: "127.0.0.1:9999", origin: "http://127.0.0.1:9999", allowed: true},
		{host: "[::1]:8080", origin: "http://[::1]:8080", allowed: true},
		{host: "LOCALHOST:18080", origin: "http://localhost:18080", allowed: true},
		{host: "arena:8080", origin: "http://arena:8080", allowed: true},
		{host: "arena.games.svc.example:8080", allowed: true},
		{host: "localhost:8080", origin: "http://localhost:3000"},
		{host: "localhost:8080", origin: "http://other.example"},
		{host: "localhost:8080", origin: "null"},
		{host: "rebound.example:8080", origin: "http://rebound.example:8080"},
		{Options{Token: "t"}, "play.example", "https://play.example", true},
		{Options{Token: "t"}, "play.example", "https://other.example", false},
		{Options{Hosts: []string{"Play.example"}}, "play.example", "https://play.example", true},
		{Options{Hosts: []string{"play.example"}}, "arena:8080", "https://play.example", true},
	} {
		simulate(t, c.options, func(t *testing.T, h *harness) {
			header := http.Header{"Host": {c.host}}
			if c.origin != "" {
				header.Set("Origin", c.origin)
			}
			if socket, status := h.dial(header); (socket != nil) != c.allowed {
				t.Errorf("host %s, origin %s: status %d", c.host, c.origin, status)
			}
		})
	}
}
