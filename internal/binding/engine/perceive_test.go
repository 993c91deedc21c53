package engine

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-6), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestUnitsAndAxes(t *testing.T) {
	for units, want := range map[string][3]float64{ // x, y and facing in degrees
		"{angle: degrees}":                               {4, 10, 30},
		"{angle: degrees, metre: 2}":                     {2, 5, 30},
		"{angle: degrees, y: up}":                        {4, 20, -30},
		"{angle: degrees, zero: +y, towards: +x}":        {4, 10, 60},
		"{angle: degrees, zero: -y}":                     {4, 10, -60},
		"{angle: degrees, y: up, zero: +y, towards: +x}": {4, 20, -60},
	} {
		r := newRig(t, withPlayers+"send: {message: m, mode: held, payload: [round(face), round(aim.x), round(aim.y)]}\nunits: "+units, "me", new(LocalBots))
		r.step(`{"players": {"me": {"x": 4, "y": 10, "facing": 750}}}`)
		self := r.p.Self
		expect(t, [3]float64{self.Pos.X, self.Pos.Y, self.Facing.Value * 180 / math.Pi}, want)
		act := protocol.Act{Do: protocol.DoAttack, Pos: protocol.Some(self.Pos)}
		expect(t, r.play(1, protocol.Command{Face: self.Facing, Act: act}), []string{"m [30,4,10]"})
	}
}

func TestWallsAndAWorldRoundTheOrigin(t *testing.T) {
	r := newRig(t, `colyseus: 0.17
join: {room: r}
units: {metre: 10, y: up}
world:
  {x: -20, y: -10, width: 40, height: 30, name: state.map, walls: [
    {from: state.tiles, where: it == 1, x: key % 4 * 10 - 20, y: floor(key / 4) * 10 - 10, width: 10, height: 10},
    {from: [1], x: 5, y: 12, width: 1e9, height: 1, terrain: low}]}
`, "me", new(LocalBots))
	r.step(`{"map": "a", "tiles": [1, 0, 0, 0, 0, 1]}`)
	r.step("")
	r.step(`{"map": "b", "tiles": []}`)
	expect(t, len(r.welcomes), 2)
	expect(t, r.welcomes[0].Map.Terrain.Rows(), []string{"..~~", ".#..", "#..."})
	expect(t, r.welcomes[1].Map.Terrain.Rows(), []string{"..~~", "....", "...."})
}

const withShots = withPlayers + `playing: state.over != true
entities: {kind: projectile, from: state.shots, owner: it.by, x: it.x, y: 5, vx: -10}
`

func duel(hp int, rest string) string {
	return fmt.Sprintf(`{"players": {"me": {"x": 5, "y": 5, "hp": %d, "team": 0}, "foe": {"x": 9, "y": 5, "team": 1}}%s}`, hp, rest)
}

func TestShotsHitsAndDeathsAreInferred(t *testing.T) {
	r, foe := newRig(t, withShots, "me", new(LocalBots)), playerID("foe")
	r.step(duel(3, ""))
	r.step(duel(3, `, "shots": {"a": {"x": 6, "by": "foe"}, "b": {"x": 5, "by": "me"}}`))
	expect(t, r.p.Events, []protocol.Event{{Type: protocol.EventSound, What: "shot", Team: "1", Pos: protocol.Some(grid.Vec{X: 6, Y: 5})}})
	r.step(duel(-1, ""))
	expect(t, r.p.Events, []protocol.Event{
		{Type: protocol.EventHit, Damage: 3, From: foe, Angle: protocol.Some(0.0)},
		{Type: protocol.EventDied, ID: playerID("me"), By: foe},
	})
}

func TestTheEndOfARoundKillsNobody(t *testing.T) {
	r := newRig(t, withShots, "me", new(LocalBots))
	r.step(duel(3, ""))
	r.step(duel(0, `, "over": true`))
	expect(t, r.p.Events, nil)
	expect(t, r.p.Phase, protocol.PhaseWait)
}

func TestABodyThatIsRemovedIsDeadWhereItWas(t *testing.T) {
	r := soloRig(t, withPlayers)
	r.step(`{"players": {}}`)
	if self := r.p.Self; self.Alive() || self.Pos.X != 5 || len(r.events(protocol.EventDied)) != 1 || len(r.roster.Players) != 1 {
		t.Errorf("got %+v and %+v", r.p, r.roster)
	}
}

func TestOddValuesCostOnlyTheirEntity(t *testing.T) {
	r := newRig(t, withPlayers, "me", new(LocalBots))
	for range 2 {
		r.step(`{"players": {"me": {"x": 1, "y": 1, "name": "` + strings.Repeat("名", 99) + `"}, "far": {"x": 1e12, "y": 0}, "new": {"hp": 1}}}`)
	}
	expect(t, r.p.Seen, nil)
	expect(t, r.roster.Players[0].Name, strings.Repeat("名", 21))
	if len(r.warnings) != 2 || !strings.Contains(r.warnings[0], `b.yaml:4:65: a value is absent: a map has no field "x"; it has hp`) {
		t.Errorf("got %q", r.warnings)
	}
}

func TestAWrongIdIsPointedOut(t *testing.T) {
	r := newRig(t, withPlayers, "me", new(LocalBots))
	for range 250 {
		r.step(`{"players": {"7": {"x": 1, "y": 1}}}`)
	}
	if len(r.warnings) != 1 || !strings.Contains(r.warnings[0], `its session is "me" and the ids are ["7"]`) {
		t.Errorf("got %q", r.warnings)
	}
}

func names(roster *protocol.Roster) (list []string) {
	for _, player := range roster.Players {
		list = append(list, player.Name)
	}
	return list
}

func TestRepeatedNamesAreToldApartAndKept(t *testing.T) {
	r, guest := newRig(t, withPlayers, "me", new(LocalBots)), `{"x": 1, "y": 1, "name": "guest"}`
	r.step(`{"players": {"b": ` + guest + `, "c": ` + guest + `, "me": {"x": 1, "y": 1}}}`)
	expect(t, names(r.roster), []string{"guest", "guest#2", "me"})
	r.step(`{"players": {"c": ` + guest + `, "me": {"x": 1, "y": 1}}}`)
	expect(t, names(r.roster), []string{"guest#2", "me"})
}

const squad = `{"players": {
	"ada": {"x": 1, "y": 2, "team": "a", "name": "Ada L"}, "foe": {"x": 9, "y": 9, "team": "b", "name": "Eve"},
	"me": {"x": 5, "y": 5, "team": "a", "name": "Rex"}, "pal": {"x": 6, "y": 6, "team": "a", "name": "Fido"}}`

func TestLocalBotsSeeEachOthersPairings(t *testing.T) {
	localBots := new(LocalBots)
	me, pal := newRig(t, withPlayers, "me", localBots), newRig(t, withPlayers, "pal", localBots)
	pal.step(squad + "}")
	palsEntry := func() protocol.Player {
		me.step(squad + "}")
		return me.roster.Players[3]
	}
	for key, want := range map[string]protocol.ID{"foe": 0, "me": 0, "nobody": 0, "ada": playerID("ada")} {
		pal.play(1, protocol.Command{Pair: protocol.Some[protocol.ID](0)})
		pal.play(1, protocol.Command{Pair: protocol.Some(playerID(key))})
		expect(t, palsEntry().Partner, want)
	}
	pal.session.Leave(pal.now)
	expect(t, palsEntry(), protocol.Player{ID: playerID("pal"), Name: "Fido", Kind: protocol.RoleBot, Team: "a"})
	expect(t, me.roster.Players[0].Kind, protocol.RoleHuman)
	me.session.Leave(pal.now.Add(2 * rememberLeftBots))
	expect(t, len(localBots.rooms["room"]), 1)
}

func TestOrdersInChat(t *testing.T) {
	order := func(from string, word protocol.OrderWord, target string, pos ...float64) []protocol.Event {
		event := protocol.Event{Type: protocol.EventOrder, From: playerID(from), Order: word, Target: playerID(target)}
		if pos != nil {
			event.Pos = protocol.Some(grid.Vec{X: pos[0], Y: pos[1]})
		}
		return []protocol.Event{event}
	}
	localBots := new(LocalBots)
	newRig(t, withPlayers, "pal", localBots)
	r := newRig(t, withPlayers+"units: {metre: 2}\norders: {Suis-moi vite: follow}\n"+
		"receive: {message: chat, chat: {from: 'message[0]', text: 'message[1]'}}", "me", localBots)
	for line, want := range map[string][]protocol.Event{
		`["ada", "follow"]`:                  order("ada", "follow", ""),
		`["Ada L", "@REX: Follow me!"]`:      order("ada", "follow", ""),
		`["ada", "suis-moi  vite"]`:          order("ada", "follow", ""),
		`["ada", "all /hold here."]`:         order("ada", "hold", ""),
		`["ada", "rex goto (12, 5)"]`:        order("ada", "goto", "", 6, 2.5),
		`["ada", "come here"]`:               order("ada", "goto", "", 0.5, 1),
		`["ada", "attack eve"]`:              order("ada", "attack", "foe"),
		`["ada", "attack"]`:                  order("ada", "attack", "foe"),
		`["foe", "Rex, hold"]`:               order("foe", "hold", ""), // for the mind to refuse
		`["foe", "hold"]`:                    nil,
		`["ada", "Fido, hold"]`:              nil,
		`["ada", "hold on a second"]`:        nil,
		`["ada", "goto NaN 1e300"]`:          nil,
		`["pal", "follow"]`:                  nil,
		`["stranger", "follow"]`:             nil,
		`["ada", {"not": "text"}]`:           nil,
		`"not even a list, from any player"`: nil,
	} {
		r.receive("chat", line)
		r.step(squad + "}")
		if diff := cmp.Diff(want, r.events(protocol.EventOrder)); diff != "" {
			t.Errorf("%s:\n%s", line, diff)
		}
	}
}

func TestChatInTheStateCountsOnlyWhenNew(t *testing.T) {
	r := newRig(t, withPlayers+`receive: {added: state.log, chat: {from: 'split(message, ": ")[0]', text: 'split(message, ": ")[1]'}}`, "me", new(LocalBots))
	for i, c := range []struct {
		log    string
		orders int
	}{{`"Ada L: hold"`, 0}, {`"Ada L: hold", "Ada L: hold"`, 1}, {`"Ada L: hold"`, 0}, {`"Ada L: follow"`, 1}} {
		if r.step(squad + `, "log": [` + c.log + "]}"); len(r.events(protocol.EventOrder)) != c.orders {
			t.Errorf("step %d: got %+v", i, r.p.Events)
		}
	}
}

func TestWhatMessagesLeaveBehindIsBounded(t *testing.T) {
	r := soloRig(t, withPlayers+`receive:
  - {message: add, keep: {in: things, key: message.id}, event: {type: x-added}}
  - {message: reset, drop: {in: things}}`)
	for id := range 2 * maxEntries {
		r.receive("add", fmt.Sprintf(`{"id": %d}`, id))
	}
	r.step("")
	expect(t, []int{len(r.session.Kept()["things"].(map[string]any)), len(r.p.Events), len(r.warnings)}, []int{maxEntries, maxWaiting, 2})
	r.receive("reset", "null")
	expect(t, r.session.inbox.kept.bytes, 0)
}

func TestAnEventFromAMessageReplacesTheInferredOne(t *testing.T) {
	r := newRig(t, withPlayers+"receive: {message: 7, event: {type: hit, damage: message.n, from: message.by}}", "me", new(LocalBots))
	r.step(duel(3, ""))
	r.receive(7.0, `{"n": 2, "by": "foe"}`)
	r.step(duel(1, ""))
	expect(t, r.p.Events, []protocol.Event{{Type: protocol.EventHit, Damage: 2, From: playerID("foe"), Angle: protocol.Some(0.0)}})
}
