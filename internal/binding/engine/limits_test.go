package engine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/transport"
	"github.com/squadmate/squadmate/protocol"
)

// A message that breaks the protocol would cost every bot its connection. The
// rig fails a test on one.

func TestDataThatTheProtocolCannotCarryIsLeftOut(t *testing.T) {
	for _, payload := range []string{
		strings.Repeat("[", 15) + strings.Repeat("]", 15),
		"[" + strings.Repeat("1,", maxEntries) + "1]",
	} {
		r := soloRig(t, withPlayers+"receive: {message: m, event: {type: x-note, data: {said: message}}}")
		r.receive("m", payload)
		r.step("")
		expect(t, r.p.Events, []protocol.Event{{Type: "x-note"}})
		if len(r.warnings) != 1 || !strings.Contains(r.warnings[0], "data is left out") {
			t.Errorf("got %q", r.warnings)
		}
		r.receive("m", "[1]")
		r.step("")
		expect(t, r.p.Events, []protocol.Event{{Type: "x-note", Data: protocol.Data{"said": []any{1.0}}}})

		r = newRig(t, withPlayers+"entities: {kind: depot, from: [1], x: 1, y: 1, data: {all: state.odd}}", "me", new(LocalBots))
		r.step(duel(3, `, "odd": `+payload))
		expect(t, r.welcomes[0].Map.Landmarks[0].Data, nil)
	}
}

func TestVastNumbersStayWithinTheProtocol(t *testing.T) {
	r := newRig(t, withPlayers+`self: {cooldown: self.n, items: {ammo: self.n}}
entities: {kind: hazard, from: state.players, x: 1, y: 1, z: it.n, vx: it.n, radius: it.n, range: it.n, amount: it.n, effects: {power: it.n}}
`, "me", new(LocalBots))
	for n := 5.0; n < 1e20; n *= -10 {
		r.step(fmt.Sprintf(`{"players": {"me": {"x": 1, "y": 1, "n": %g, "hp": %[1]g, "facing": %[1]g}}}`, n))
		expect(t, len(r.p.Seen), 1)
	}
}

func TestAnEventThatLacksWhatItsTypeNeedsIsLeftOut(t *testing.T) {
	r := soloRig(t, withPlayers+`receive:
  - {message: bang, event: {type: sound, from: message.by}}
  - {message: gone, event: {type: died, id: message.who}}`)
	r.receive("bang", `{"by": "somebody who has left"}`)
	r.receive("gone", `{}`)
	r.receive("bang", `{"by": "me"}`)
	r.step("")
	expect(t, r.p.Events, []protocol.Event{{Type: protocol.EventSound, From: playerID("me"), Pos: protocol.Some(grid.Vec{X: 5, Y: 5})}})
	expect(t, len(r.warnings), 2)
}

func TestACrowdedRoomStaysWithinTheProtocol(t *testing.T) {
	crowd := func(hp int) string {
		return `{"players": [` + strings.Repeat(fmt.Sprintf(`{"x": 1, "y": 1, "hp": %d},`, hp), maxEntries+9) + "null]}"
	}
	r := newRig(t, withPlayers+"receive: {message: m, event: {type: x-note}}", "me", new(LocalBots))
	r.step(crowd(1))
	r.now = r.now.Add(bodyWait)
	r.step("")
	r.receive("m", "1")
	r.receive("m", "2")
	r.step(crowd(0))
	expect(t, []int{len(r.roster.Players), len(r.p.Events)}, []int{maxEntries, maxEntries})
}

func TestKeysWithNoValueCountAgainstWhatIsKept(t *testing.T) {
	key := strings.Repeat("k", 1000)
	expect(t, sizeOf("", map[string]any{key: nil}), 2*keptPartBytes+len(key))
}

// crowdOf has players 0 to count-1, who all stand in one place with the same fields.
func crowdOf(count int, fields string) string {
	return `"players": [` + strings.Repeat(`{"x": 1, "y": 1, `+fields+`},`, count) + "null]"
}

func TestLoopsInEachOfManyEntitiesEndWithAWarning(t *testing.T) {
	r := newRig(t, header+"players: {from: state.players, x: 1, y: 1, class: 'count(state.players, true)'}", "0", new(LocalBots))
	for range 2 {
		r.step("{" + crowdOf(1000, `"hp": 1`) + "}")
		expect(t, []string{r.p.Seen[0].Class, r.p.Seen[998].Class}, []string{"1001", ""})
	}
	if len(r.warnings) != 1 || !strings.Contains(r.warnings[0], "too many items") {
		t.Errorf("got %q", r.warnings)
	}
}

func TestKillersAreSoughtForOnlySoManyDeathsOfATick(t *testing.T) {
	r := newRig(t, withPlayers+"entities: {kind: projectile, from: state.shots, x: 1, y: 1, owner: it}", "0", new(LocalBots))
	r.step(`{"shots": ["sniper"], ` + crowdOf(1000, `"hp": 1`) + "}")
	r.step("{" + crowdOf(1000, `"hp": 0`) + "}")
	deaths := r.events(protocol.EventDied)
	expect(t, len(deaths), 1000)
	expect(t, []protocol.ID{deaths[0].By, deaths[maxAttackerSearches].By}, []protocol.ID{playerID("sniper"), 0})
}

func TestKeepingNeverChangesAMessageThatOtherBotsShare(t *testing.T) {
	r := soloRig(t, withPlayers+`receive:
  - {message: all, keep: {in: units, value: message.units}}
  - {message: all, keep: {in: whole}}
  - {message: one, keep: {in: units, key: '"a"'}}
  - {message: one, keep: {in: whole, partial: true}}
  - {message: one, drop: {in: units, key: '"b"'}}`)
	const snapshot = `{"units": {"a": {"x": 1, "y": 2}, "b": {"x": 3}}}`
	shared := r.parse(snapshot)
	r.session.Receive(transport.Message{Type: "all", Args: []any{shared}}, r.now)
	r.receive("one", `{"x": 9}`)
	expect(t, r.session.Kept()["units"], r.parse(`{"a": {"x": 9, "y": 2}}`))
	expect(t, shared, r.parse(snapshot))
}
