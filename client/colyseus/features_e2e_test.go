//go:build e2e

package colyseus

import (
	"fmt"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/internal/binding/live"
	"github.com/squadmate/squadmate/internal/testkit/transporttest"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/internal/transport/colyseus"
	"github.com/squadmate/squadmate/protocol"
)

type object = map[string]any

var message = transporttest.Message

// dialer makes a room of features.js for each client.
func (s *realServer) dialer(t *testing.T, address string, publicAddress bool) transport.Dialer {
	settings := colyseus.Settings{Version: s.minor, RoomType: "features", Method: "create", PublicAddress: publicAddress}
	return must(colyseus.NewDialer(transport.Options{URL: address}, settings))(t)
}

func (s *realServer) enter(t *testing.T, request transport.Request) *transporttest.Client {
	if request.Options == nil {
		request.Options = object{}
	}
	return transporttest.Dial(t, s.dialer(t, s.url, false), request)
}

// These versions write objects as msgpackr's records, whose ids look like the numbers from 64.
func TestE2ERecords(t *testing.T) {
	c := startServer(t, "0.16.5", 16).enter(t, transport.Request{})
	units := object{"units": []any{object{"id": 64.0, "at": object{"x": 65.0}}, object{"id": 66.0, "at": object{"x": -1.5}}}}
	for range 2 {
		c.Say(message("echo", units))
		c.Expect(message("echoed", units))
	}
}

func testSchemaMessage(t *testing.T, s *realServer) {
	if s.minor > 15 {
		t.Skip("0.16 dropped them")
	}
	c := s.enter(t, transport.Request{})
	c.Say(message("report"))
	got := c.Hear()
	want := message(got.Type, object{"title": "end", "best": object{"name": "Ada", "x": 1.5}, "scores": []any{3.0, 300.0}})
	if diff := transporttest.Diff([]transport.Message{want}, []transport.Message{got}); diff != "" || !strings.HasPrefix(got.Type.(string), "schema:") {
		t.Error(got.Type, diff)
	}
}

func testCloseWithError(t *testing.T, s *realServer) {
	const causes = "for a kick, for a payload that fails its validation, and for more messages than its maxMessagesPerSecond"
	c := s.enter(t, transport.Request{})
	c.Say(message("kick me"))
	transporttest.WantError(t, c.End(), causes, false)
	if s.minor < 17 {
		return
	}
	c = s.enter(t, transport.Request{})
	c.Say(message("invalid", 1.0))
	transporttest.WantError(t, c.End(), causes, false)

	c = s.enter(t, transport.Request{Options: object{"rate": 3.0}})
	for range 20 {
		_ = c.Send(message("echo")) // the room may already have hung up
	}
	transporttest.WantError(t, c.End(), causes, false)
}

func testEchoedResumeKey(t *testing.T, s *realServer) {
	c := s.enter(t, transport.Request{Resume: "gone old-key", Token: "the-token"})
	_, key, _ := strings.Cut(c.Info().Resume, " ")
	c.Say(message("kick me", "out: old-key the-token "+key))
	transporttest.WantError(t, c.End(), `"out: [token] [token] [token]"`, false)
}

func testLargeFirstMessage(t *testing.T, s *realServer) {
	game := s.game(t, "features", "{room: features}", "{room: features, method: create, options: {tiles: 6000000}}",
		"world: {width: 20,", "receive: [{message: map, keep: {in: width, value: message.width}}]\nworld: {width: kept.width,")
	if width := newPuppet(t, game, protocol.Hello{Name: "Bot"}).welcome.Map.Width; width != 30 {
		t.Errorf("the world is %v wide", width)
	}
}

func testSeatInAMessage(t *testing.T, s *realServer) {
	lobby := s.enter(t, transport.Request{})
	lobby.Say(message("seat"))
	seat := lobby.Hear().Payload().(object)
	if info := s.enter(t, transport.Request{Seat: seat}).Info(); info.Session != seat["sessionId"] || info.Room == lobby.Info().Room {
		t.Errorf("%v led to %+v", seat, info)
	}
	failure := transporttest.Failure(t, s.dialer(t, s.url, false), transport.Request{Seat: object{"id": 1.0}})
	transporttest.WantError(t, failure, "receive: the seat is not a reservation", true)

	if s.minor >= 17 {
		const confirm = "receive: [{message: seat, seat: message, reply: {message: confirm}}]\nrules:"
		queued := newPuppet(t, s.game(t, "features", "room: features", "room: queue", "rules:", confirm), protocol.Hello{Name: "Bot"})
		if queued.now.Self.Pos.X != 2 {
			t.Errorf("after the queue: %+v", queued.now.Self)
		}
	}
}

func testViews(t *testing.T, s *realServer) {
	if s.minor < 16 {
		t.Skip("0.16 added them")
	}
	bot := newPuppet(t, s.game(t, "features", "room: features", "room: features, method: create"), protocol.Hello{Name: "Bot"})
	other := s.enter(t, transport.Request{Room: bot.conn.(*live.Conn).Info().Room})
	for _, sees := range []bool{true, false, true} {
		other.Say(message("look", sees))
		bot.until(fmt.Sprint("seeing is ", sees), func(*protocol.Command) bool {
			if died := bot.event(protocol.EventDied); died != nil {
				t.Fatalf("got %+v", died)
			}
			for _, seen := range bot.now.Seen {
				if seen.Pos.X != 4 || seen.Pos.Y != 5 {
					t.Fatalf("it sees %+v", seen)
				}
			}
			return len(bot.now.Seen) > 0 == sees && len(bot.roster.Players) == 2
		})
	}
}
