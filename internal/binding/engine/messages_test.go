package engine

import (
	"strings"
	"testing"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

const socketIO = `socketio: 4
world: {width: 40, height: 30}
`

func TestWhatKeepStores(t *testing.T) {
	r := newRig(t, socketIO+`receive:
  - {message: all, each: message, keep: {in: units, key: it.id, replace: true}}
  - {message: merge, keep: {in: units, key: message.id}}
  - {message: update, keep: {in: units, key: message.id, existing: true, partial: true, value: {x: message.x, y: message.y}}}
  - {message: glimpse, keep: {in: units, key: message.id, expires: 0.12}}
`, "me", new(LocalBots))
	for _, step := range [][3]string{
		{"all", `[{"id": 1, "x": 1, "y": 1}, {"id": 2}]`, `{"1": {"id": 1, "x": 1, "y": 1}, "2": {"id": 2}}`},
		{"update", `{"id": 3, "x": 5}`, `{"1": {"id": 1, "x": 1, "y": 1}, "2": {"id": 2}}`},
		{"update", `{"id": 1, "x": 5}`, `{"1": {"id": 1, "x": 5, "y": 1}, "2": {"id": 2}}`},
		{"merge", `{"id": 1, "x": null}`, `{"1": {"id": 1, "y": 1}, "2": {"id": 2}}`},
		{"all", `[{"id": 2}]`, `{"2": {"id": 2}}`},
		{"glimpse", `{"id": 4}`, `{"2": {"id": 2}, "4": {"id": 4}}`},
		{"glimpse", `{"id": 4}`, `{"2": {"id": 2}, "4": {"id": 4}}`},
		{"other", `0`, `{"2": {"id": 2}, "4": {"id": 4}}`},
		{"other", `0`, `{"2": {"id": 2}}`},
		{"all", `[]`, `null`},
	} {
		r.receive(step[0], step[1])
		r.step("")
		expect(t, r.session.Kept()["units"], r.parse(step[2]))
	}
	expect(t, r.session.inbox.kept.bytes, 0)
	expect(t, r.warnings, nil)
}

func TestRepliesAndAcknowledgementsGoOutBeforeAnyTick(t *testing.T) {
	r := newRig(t, socketIO+`name: {max: 2}
receive:
  - message: hello
    keep: {in: word, value: 'args[1]'}
    ack: [true, kept.word]
    reply: [{message: hi, args: [name, message], ack: welcomed}, {message: list, payload: [1, 2]}, {message: nothing}]
`, "me", new(LocalBots))
	r.session.Receive(transport.Message{Type: "hello", Args: []any{7.0, "word"}, Ack: 3}, r.now)
	inputs, _, err := r.session.Inputs(r.now)
	expect(t, err, nil)
	expect(t, inputs, []transport.Message{
		{Ack: 3, Args: []any{true, "word"}},
		{Type: "hi", Args: []any{"Rx", 7.0}, AnswerAs: "welcomed"},
		{Type: "list", Args: []any{[]any{1.0, 2.0}}},
		{Type: "nothing"},
	})
	for range maxWaiting {
		r.receive("hello", "1")
	}
	r.flush()
	expect(t, []int{len(r.sent), len(r.warnings)}, []int{maxWaiting + 2, 1})
}

func TestAHeartbeatNeedsNeitherAWorldNorACommand(t *testing.T) {
	r := newRig(t, "socketio: 4\nworld: {width: 0, height: 0}\nsend: {message: beat, mode: heartbeat, rate: 4, payload: seq}", "me", new(LocalBots))
	r.flush()
	for range 19 {
		r.step("")
	}
	expect(t, r.sent, []string{"beat 1", "beat 2", "beat 3", "beat 4"})
	expect(t, r.welcomes, nil)
}

func TestABodyThatTheGameDoesNotEchoMovesByWhatItSends(t *testing.T) {
	r := newRig(t, socketIO+`movement: four_way
players: {from: kept.units, x: 'it[0]', y: 'it[1]'}
receive: {message: spawn, keep: {in: units, key: session}}
send: {message: go, mode: stepped, rate: 10, when: moving, payload: ['self[0] + move.x', 'self[1]'], keep: {in: units, key: session}}
`, "me", new(LocalBots))
	r.receive("spawn", "[5, 5]")
	r.step("")
	r.play(6, protocol.Command{Move: grid.Vec{X: 1}})
	expect(t, r.p.Self.Pos, grid.Vec{X: 8, Y: 5})
}

func TestOnlyTheLobbysMessagesGoToTheLobby(t *testing.T) {
	r := newRig(t, header+`receive: {message: seat, seat: message, reply: {message: confirm}}
send: [{message: ready, mode: once, lobby: true}, {message: spawn, mode: once}]
`, "me", new(LocalBots))
	r.step("{}")
	r.flush()
	expect(t, r.sent, []string{"spawn null"})

	r.sent = nil
	r.session = NewSession(r.session.binding, Options{InLobby: true, LocalBots: new(LocalBots)})
	r.flush()
	r.receive("seat", `{"sessionId": "s"}`)
	r.flush()
	expect(t, r.sent, []string{"ready null", "confirm null"})
	expect(t, r.session.Seat(), r.parse(`{"sessionId": "s"}`))
}

func TestTheLastPerceptionBeforeARejoinSaysWait(t *testing.T) {
	r := soloRig(t, withPlayers+"rejoin: {when: not alive}")
	expect(t, r.session.Rejoining(), false)
	r.step(`{"players": {}}`)
	expect(t, []any{r.session.Rejoining(), r.p.Phase, len(r.events(protocol.EventDied))}, []any{true, protocol.PhaseWait, 1})
}

func TestFiguresAreReportedWhenTheyChange(t *testing.T) {
	r := soloRig(t, withPlayers+"figures: {double: self.hp * 2, place: self.x}")
	r.step(`{"players": {"me": {"x": 5, "y": 5, "hp": 4}}}`)
	r.step(`{"players": {}}`)
	expect(t, r.figures, []string{"double 6", "place 5", "double 8"})
	expect(t, r.warnings, nil)
	if err := r.tryStep(`{"players": {"me": {"x": 5, "y": 5, "hp": 1}}}`); err != nil {
		t.Error(err)
	}
	bad := newRig(t, withPlayers+"figures: {who: name}", "me", new(LocalBots))
	if err := bad.tryStep(`{"players": {"me": {"x": 5, "y": 5}}}`); err == nil || !strings.Contains(err.Error(), "b.yaml:5:16: this must be a number") {
		t.Errorf("got %v", err)
	}
}

func TestAGameOwesNewsToABotThatMovesOrWaitsToRespawn(t *testing.T) {
	silent := func(r *rig) bool {
		_, silent := r.session.SilentSince()
		return silent
	}
	walk := protocol.Command{Move: grid.Vec{X: 1}}
	r := soloRig(t, withPlayers+"receive: [{message: ping, reply: {message: pong}}, {message: news, keep: {in: a}}]")
	r.play(100, protocol.Command{})
	expect(t, silent(r), false)
	began := r.now.Add(50 * time.Millisecond)
	r.play(3, walk) // as into a wall
	r.play(100, protocol.Command{})
	expect(t, silent(r), false)
	r.play(3, walk)
	r.play(14, protocol.Command{})
	expect(t, silent(r), false)
	r.play(2, protocol.Command{})
	since, _ := r.session.SilentSince()
	expect(t, []any{silent(r), since}, []any{true, began})
	r.receive("ping", "1")
	expect(t, silent(r), true)
	r.receive("news", "1")
	expect(t, silent(r), false)

	r.step(duel(0, ""))
	r.play(195, protocol.Command{})
	expect(t, silent(r), false)
	r.play(10, protocol.Command{})
	expect(t, silent(r), true)

	for _, excused := range []string{"max_silence: off", "playing: false"} {
		r = soloRig(t, withPlayers+excused)
		r.play(100, walk)
		expect(t, silent(r), false)
	}
}
