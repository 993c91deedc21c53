package engine

import (
	"testing"

	"github.com/squadmate/squadmate/protocol"
)

func TestDeathsInAGameThatRespawnsAtOnce(t *testing.T) {
	const counters = ", kills: it.kills, deaths: it.deaths"
	const shot = `"shots": [{"x": 9, "by": "me"}], `
	me, eve := playerID("me"), playerID("eve")
	for _, c := range []struct {
		name, keys, shots, before, after, mine string
		want                                   [][2]protocol.ID // victim and killer
	}{
		{"a jump with new health", "", shot, `"hp": 30`, `"x": 30, "hp": 100`, "", [][2]protocol.ID{{eve, me}}},
		{"the same with no shot seen", "", "", `"hp": 30`, `"x": 30, "hp": 100`, "", [][2]protocol.ID{{eve, 0}}},
		{"one shot kills", "", shot, `"hp": 1`, `"x": 30, "hp": 1`, "", [][2]protocol.ID{{eve, me}}},
		{"a respawn on the spot", "", shot, `"hp": 10`, `"x": 10, "hp": 100`, "", [][2]protocol.ID{{eve, me}}},
		{"the body is removed", "", shot, `"hp": 1`, ``, "", [][2]protocol.ID{{eve, me}}},
		{"a player leaves", "", "", `"hp": 1`, ``, "", nil},
		{"a teleporter", "", "", `"hp": 100`, `"x": 30, "hp": 100`, "", nil},
		{"a pickup", "", "", `"hp": 10`, `"x": 10, "hp": 100`, "", nil},
		{"a pickup under fire", "", shot, `"hp": 50`, `"x": 10, "hp": 100`, "", nil},
		{"counters", counters, "", `"hp": 100`, `"x": 10, "hp": 100, "deaths": 1`, `, "kills": 1`, [][2]protocol.ID{{eve, me}}},
		{"a counter overrides the signs", counters, shot, `"hp": 30`, `"x": 30, "hp": 100, "deaths": 0`, `, "kills": 0`, nil},
		{"a counter overrides a guess", counters, shot, `"hp": 30`, `"x": 30, "hp": 100, "deaths": 1`, `, "kills": 0`, [][2]protocol.ID{{eve, 0}}},
		{"victims out of view", counters, "", `"hp": 100`, `"x": 10, "hp": 100`, `, "kills": 2`, [][2]protocol.ID{{unseenID(0), me}, {unseenID(0), me}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, header+"players: {from: state.players, x: it.x, y: 5, hp: it.hp"+c.keys+`}
entities: {kind: projectile, from: state.shots, owner: it.by, x: it.x, y: 5}`, "me", new(LocalBots))
			r.step(`{` + c.shots + `"players": {"me": {"x": 1, "kills": 0}, "eve": {"x": 10, "deaths": 0, ` + c.before + `}}}`)
			r.step(`{"players": {"me": {"x": 1` + c.mine + `}, "eve": {` + c.after + `}}}`)
			var got [][2]protocol.ID
			for _, event := range r.events(protocol.EventDied) {
				got = append(got, [2]protocol.ID{event.ID, event.By})
			}
			expect(t, got, c.want)
		})
	}
}
