package server

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func TestPlaysInTheCodecOfTheHello(t *testing.T) {
	for _, codec := range []protocol.Codec{protocol.MessagePack, protocol.JSON} {
		simulate(t, Options{}, func(t *testing.T, h *harness) {
			p := h.open(codec)
			p.send(&protocol.Hello{Version: 1, Name: " Ada ", Kind: protocol.RoleBot, Team: "RED"})
			got := p.state()
			want(t, "roster", got.roster.Players[0], protocol.Player{ID: got.welcome.ID, Name: "Ada", Kind: protocol.RoleBot, Team: "red"})
			want(t, "seats", got.roster.Seats, DefaultSeats)

			pass(time.Second)
			want(t, "perceptions in a second", p.state().views, 20)
			p.send(&protocol.Command{Tick: 20, Move: grid.Vec{X: -1}})
			pass(50 * time.Millisecond)
			want(t, "ack", p.state().view.Ack, 20)
			want(t, "velocity", p.state().view.Self.Vel.Value, grid.Vec{X: -5})
		})
	}
}

func TestAPersonsOrderReachesTheBot(t *testing.T) {
	simulate(t, Options{}, func(t *testing.T, h *harness) {
		bot, human := h.bot("bot", ""), h.human("Ada", "")
		human.send(&protocol.Order{To: bot.state().welcome.ID, Order: protocol.OrderHold})
		pass(time.Second)
		from := human.state().welcome.ID
		want(t, "delivered", slices.ContainsFunc(bot.state().events, func(e protocol.Event) bool {
			return e.Order == protocol.OrderHold && e.From == from
		}), true)
	})
}

func TestRoomsOpenAsTheyFillKeepSeatsForPeopleAndCloseWhenEmpty(t *testing.T) {
	simulate(t, Options{Seats: 4}, func(t *testing.T, h *harness) {
		var peers []*peer
		check := func(p *peer, outcome string) {
			t.Helper()
			peers = append(peers, p)
			want(t, "outcome", p.outcome(), outcome)
		}
		for i, room := range []string{"room-1", "room-1", "room-1", "room-2"} {
			check(h.bot(fmt.Sprint("bot", i), ""), room)
		}
		check(h.bot("late", "room-1"), "full")
		check(h.human("Ada", ""), "room-1")
		check(h.human("Bo", "room-1"), "full")
		check(h.human("Bo", ""), "room-2")
		if peers[0].state().welcome.Map.Width == peers[3].state().welcome.Map.Width {
			t.Error("the second room has the same map")
		}
		for _, p := range peers {
			p.leave()
		}
		want(t, "open rooms", len(h.rosters()), 0)
	})
}

func TestNamedRoomsTakeOnlyBotsThatAsk(t *testing.T) {
	simulate(t, Options{}, func(t *testing.T, h *harness) {
		h.bot("one", "grove")
		want(t, "a room called after a map plays it", h.bot("two", "grove").state().welcome.Map.Width, 64)
		want(t, "a bot", h.bot("three", "").outcome(), "room-1")
		want(t, "a person", h.human("Ada", "").outcome(), "grove")
	})
}

func TestNamesAreUniqueInARoom(t *testing.T) {
	simulate(t, Options{}, func(t *testing.T, h *harness) {
		first := h.bot("Ada", "a")
		want(t, "the same room", h.human("ada", "a").outcome(), "name_taken")
		want(t, "another room", h.human("Ada", "b").outcome(), "b")
		first.leave()
		want(t, "after it left", h.human("Ada", "a").outcome(), "a")
	})
}

func TestResume(t *testing.T) {
	simulate(t, Options{}, func(t *testing.T, h *harness) {
		first := h.bot("Ada", "")
		welcome := first.state().welcome
		resume := func() *peer { return h.join(protocol.RoleBot, protocol.Hello{Name: "Ada", Resume: welcome.Resume}) }

		second := resume()
		want(t, "the same body", second.state().welcome.ID, welcome.ID)
		want(t, "the older connection is closed", first.state().closed, true)
		want(t, "with a code that lets a bot try again", first.outcome(), "superseded")

		second.socket.Close()
		pass(resumeWindow - time.Second)
		want(t, "the name is held", h.bot("Ada", "").outcome(), "name_taken")
		third := resume()
		pass(resumeWindow)
		want(t, "the same body after a drop", third.state().view.Self.ID, welcome.ID)
		want(t, "still connected", third.state().closed, false)

		third.socket.Close()
		pass(resumeWindow + time.Second)
		want(t, "open rooms after the window", len(h.rosters()), 0)
		want(t, "a stale resume is a fresh join", resume().state().welcome.Resume != welcome.Resume, true)
	})
}

func TestASpectatorFollowsTheGame(t *testing.T) {
	simulate(t, Options{Spectators: true}, func(t *testing.T, h *harness) {
		followsPlay := h.join(protocol.RoleSpectator, protocol.Hello{Name: "eye"})
		fixed := h.join(protocol.RoleSpectator, protocol.Hello{Name: "eye", Room: "quiet"})
		want(t, "with nobody playing", followsPlay.outcome(), "room-1")
		bot := h.bot("eye", "busy")
		want(t, "once somebody plays", followsPlay.outcome(), "busy")
		want(t, "one who named a room", fixed.outcome(), "quiet")

		followsPlay.send(&protocol.Command{Tick: 1, Move: grid.Vec{X: 1}})
		pass(time.Second)
		got, id := followsPlay.state(), bot.state().welcome.ID
		want(t, "id", got.welcome.ID, 0)
		want(t, "players", len(got.roster.Players), 1)
		want(t, "sees the bot", slices.ContainsFunc(got.view.Seen, func(e protocol.Entity) bool { return e.ID == id }), true)
		want(t, "open rooms", len(h.rosters()), 2)
	})
}

func TestOnPersonLastsAsLongAsTheSeat(t *testing.T) {
	stays := map[Person]context.Context{}
	simulate(t, Options{OnPerson: func(seated context.Context, p Person) { stays[p] = seated }}, func(t *testing.T, h *harness) {
		h.bot("bot", "")
		ada := h.join(protocol.RoleHuman, protocol.Hello{Name: "Ada", Team: "red"})
		bo := h.join(protocol.RoleHuman, protocol.Hello{Name: "Bo", Team: "blue"})
		want(t, "people", len(stays), 2)
		ada.leave()
		bo.socket.Close()
		pass(time.Second)
		want(t, "one who left", stays[Person{"Ada", "red", "room-1"}].Err(), context.Canceled)
		want(t, "one who may resume", stays[Person{"Bo", "blue", "room-1"}].Err(), nil)
		h.stop()
		want(t, "after the server stopped", stays[Person{"Bo", "blue", "room-1"}].Err(), context.Canceled)
	})
}

func TestShutdownIsAnnouncedAndWaitsForNobody(t *testing.T) {
	simulate(t, Options{}, func(t *testing.T, h *harness) {
		p := h.bot("Ada", "")
		h.dial(nil)
		start := time.Now()
		h.stop()
		want(t, "outcome", p.outcome(), "shutdown")
		want(t, "within the grace", time.Since(start) <= closeGrace, true)
	})
}

func TestBotsLeaveASeatInAnyRoomThatHasTwo(t *testing.T) {
	for seats, bots := range map[int]int{1: 1, 2: 1, 3: 2, 10: 8, 16: 12, 64: 48} {
		want(t, fmt.Sprint("bots in ", seats, " seats"), BotSeats(seats), bots)
	}
}

func TestRoomsOfOtherModes(t *testing.T) {
	var visited []string
	options := Options{Seats: 2, Spectators: true, OtherModes: true}
	options.OnVisitor = func(_ context.Context, room string) { visited = append(visited, room) }
	simulate(t, options, func(t *testing.T, h *harness) {
		first := h.human("Ada", "ctf")
		want(t, "who names a mode", first.outcome(), "ctf-1")
		want(t, "who names nothing", h.human("Bo", "").outcome(), "room-1")
		want(t, "a bot that names the room", h.bot("bot", "ctf-1").outcome(), "ctf-1")
		want(t, "who finds it full", h.human("Cy", "ctf").outcome(), "ctf-2")
		want(t, "a spectator who names a mode", h.join(protocol.RoleSpectator, protocol.Hello{Room: "zones"}).outcome(), "zones-1")
		want(t, "one who names nothing", h.join(protocol.RoleSpectator, protocol.Hello{}).outcome(), "room-1")
		want(t, "visited rooms", fmt.Sprint(visited), "[ctf-1 room-1 ctf-2 zones-1]")
		pass(time.Second)
		want(t, "a flag", slices.ContainsFunc(first.state().view.Seen, func(e protocol.Entity) bool { return e.Kind == protocol.KindFlag }), true)
	})
	simulate(t, Options{}, func(t *testing.T, h *harness) {
		p := h.human("Ada", "ctf")
		pass(time.Second)
		want(t, "without the option, the room", p.outcome(), "ctf")
		want(t, "and an objective", slices.ContainsFunc(p.state().view.Seen, func(e protocol.Entity) bool { return e.Kind.IsObjective() }), false)
	})
}

func TestOnlyAPersonsSeatOutlastsAPageThatGoesAway(t *testing.T) {
	simulate(t, Options{}, func(t *testing.T, h *harness) {
		for _, p := range []*peer{h.bot("bot", ""), h.human("Ada", "")} {
			_ = p.socket.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseGoingAway, ""))
		}
		pass(time.Second)
		want(t, "the bot's name", h.bot("bot", "").outcome(), "room-1")
		want(t, "the person's", h.human("Ada", "").outcome(), "name_taken")
	})
}
