package engine

import (
	"math"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const armed = withPlayers + `rules:
  abilities:
    - {name: gun, cooldown: 0.5, magazine: 6, reload: 2}
    - {name: bomb, type: blast, cooldown: 1}
    - {name: roll, type: dash, cooldown: 1.5}
`

const reportActs = `send: {message: m, mode: act, payload: 'act + " " + with + " " + string(now - 1000050)'}
`

func use(verb protocol.Verb, name string) protocol.Command {
	return protocol.Command{Act: protocol.Act{Do: verb, With: name}}
}

func TestRulesReachTheMindInMetresAndRadians(t *testing.T) {
	r := soloRig(t, withPlayers+`units: {metre: 10}
rules:
  flag_must_be_home: false
  motion: {acceleration: 50, braking: 80, strafe: 0}
  abilities:
    - {name: bomb, type: blast, range: 90, speed: 40, radius: 25, fuse: 2, ammo: bombs, magazine: 2, reload: 3}
    - {name: knife, type: melee, range: 15, arc: 180, damage: 50, spread: 90, cooldown: 1}
`)
	bomb := protocol.Weapon{Range: 9, Cooldown: 0.5, Damage: 10, Speed: 4}
	want := protocol.DefaultRules()
	want.Weapon = bomb
	want.Actions = []protocol.Verb{protocol.DoAttack, protocol.DoReload}
	want.FlagMustBeHome = protocol.Some(false)
	want.Motion = protocol.Motion{Acceleration: 5, Braking: 8, Strafe: protocol.Some(0.0)}
	want.Abilities = []protocol.Ability{
		{Name: "bomb", Type: protocol.AbilityBlast, Weapon: bomb, Arc: math.Pi / 2, Radius: 2.5, Fuse: 2, Ammo: "bombs", Magazine: 2, Reload: 3},
		{Name: "knife", Type: protocol.AbilityMelee, Weapon: protocol.Weapon{Range: 1.5, Cooldown: 1, Damage: 50, Spread: math.Pi / 2}, Arc: math.Pi, Radius: 3},
	}
	expect(t, r.welcomes[0].Rules, want)
}

func TestEachAbilityKeepsToItsOwnCooldown(t *testing.T) {
	r := soloRig(t, armed+reportActs)
	expect(t, r.play(1, fire), []string{`m "attack gun 0"`})
	expect(t, r.play(1, use(protocol.DoAttack, "bomb")), []string{`m "attack bomb 50"`})
	expect(t, r.play(1, use(protocol.DoDash, "roll")), []string{`m "dash roll 100"`})
	expect(t, r.p.Self.Cooldowns, protocol.Quantities{{Name: "bomb", Value: 0.9}, {Name: "gun", Value: 0.35}, {Name: "roll", Value: 1.45}})
	expect(t, r.p.Self.Cooldown, 0.35)
	expect(t, r.play(20, use(protocol.DoAttack, "bomb")), []string{`m "attack bomb 1050"`})
	expect(t, r.play(20, use(protocol.DoDash, "roll")), []string{`m "dash roll 1600"`})
	expect(t, r.play(20, use(protocol.DoAttack, "sword")), nil)
}

func TestAReloadStartsDuringTheCooldownAndDelaysTheNextShot(t *testing.T) {
	r := soloRig(t, armed+reportActs)
	r.play(1, fire)
	expect(t, r.play(1, use(protocol.DoReload, "gun")), []string{`m "reload gun 50"`})
	expect(t, r.play(45, fire), []string{`m "attack gun 2050"`})
}

func TestTheAbilityInHandStaysUntilAnotherIsUsed(t *testing.T) {
	r := soloRig(t, armed+"send: [{message: select, mode: held, payload: with}, {message: fire, mode: act, payload: aim}]")
	expect(t, r.play(1, stand), []string{`select "gun"`})
	throw := use(protocol.DoAttack, "bomb")
	throw.Act.Pos = protocol.Some(grid.Vec{X: 9, Y: 7})
	expect(t, r.play(1, throw), []string{`select "bomb"`, `fire {"x":9,"y":7}`})
	expect(t, r.play(20, stand), nil)
	r.play(1, use(protocol.DoDash, "roll"))
	expect(t, r.play(20, stand), []string{`select "bomb"`})
}

func TestTheGameCanStateCooldownsAndRounds(t *testing.T) {
	r := soloRig(t, armed+"  actions: [attack, heal]\nself: {cooldowns: {gun: self.wait, heal: 7}, loaded: {gun: self.rounds}}\n"+reportActs)
	r.step(`{"players": {"me": {"x": 5, "y": 5, "wait": 3, "rounds": 4}}}`)
	expect(t, r.p.Self.Cooldowns, protocol.Quantities{{Name: "bomb"}, {Name: "gun", Value: 3}, {Name: "heal", Value: 7}, {Name: "roll"}})
	expect(t, r.p.Self.Cooldown, 3.0)
	expect(t, r.p.Self.Loaded, protocol.Quantities{{Name: "gun", Value: 4}})

	r.play(1, fire)
	expect(t, r.play(1, use(protocol.DoHeal, "")), []string{`m "heal gun 100"`}) // it does not wait for the gun
}

func TestAnEffectIsSecondsOrTrue(t *testing.T) {
	r := newRig(t, header+"players: {from: state.players, x: 1, y: 1, effects: {stun: it.dazed, invulnerable: it.shield, power: it.power}}", "me", new(LocalBots))
	r.step(`{"players": {"me": {"dazed": true, "shield": 2.5, "power": false}}}`)
	expect(t, r.p.Self.Effects, protocol.Quantities{{Name: protocol.EffectInvulnerable, Value: 2.5}, {Name: protocol.EffectStun, Value: 1}})
}

func TestObjectivesHaveTheirHomeCarrierAndProgress(t *testing.T) {
	r := newRig(t, withPlayers+`units: {metre: 2}
entities:
  - {kind: flag, from: state.flags, x: 2, y: 2, team: key, home: {x: 6, y: it.home}, carrier: it.by}
  - {kind: zone, from: [1.5], x: 8, y: 8, radius: 4, progress: it}
`, "me", new(LocalBots))
	r.step(`{"players": {"me": {"x": 10, "y": 20}}, "flags": {"blue": {"home": 4, "by": ""}, "red": {"home": 8, "by": "me"}}}`)
	for i := range r.p.Seen {
		r.p.Seen[i].ID = 0
	}
	expect(t, r.p.Seen, []protocol.Entity{
		{Kind: protocol.KindFlag, Team: "blue", Pos: grid.Vec{X: 1, Y: 1}, Home: protocol.Some(grid.Vec{X: 3, Y: 2})},
		{Kind: protocol.KindFlag, Team: "red", Pos: grid.Vec{X: 5, Y: 10}, Home: protocol.Some(grid.Vec{X: 3, Y: 4}), Carrier: playerID("me")},
		{Kind: protocol.KindZone, Pos: grid.Vec{X: 4, Y: 4}, Radius: 2, Progress: 1},
	})
}

func TestSignalsGoOutAndComeOnlyFromTeamMates(t *testing.T) {
	r := newRig(t, withPlayers+`send: {message: radio, mode: signal, payload: signal}
receive: {message: radio, signal: {from: message.by, data: message.says}}`, "me", new(LocalBots))
	r.step(`{"players": {"me": {"x": 1, "y": 1, "team": "a"}, "mate": {"x": 1, "y": 1, "team": "a"}, "foe": {"x": 1, "y": 1, "team": "b"}}}`)
	expect(t, r.welcomes[0].Rules.Signals, true)
	expect(t, r.play(1, protocol.Command{Signal: protocol.Data{"n": 1.0}}), []string{`radio {"n":1}`})

	for _, sender := range []string{"me", "foe", "stranger", "mate"} {
		r.receive("radio", `{"by": "`+sender+`", "says": {"n": 2}}`)
	}
	r.receive("radio", `{"by": "mate", "says": "hello"}`)
	r.receive("radio", `{"by": "mate", "says": {"n": [`+strings.Repeat("1,", protocol.MaxSignalValues-1)+`1]}}`)
	r.step("")
	expect(t, r.p.Events, []protocol.Event{{Type: protocol.EventSignal, From: playerID("mate"), Data: protocol.Data{"n": 2.0}}})
	expect(t, len(r.warnings), 1)
}

func TestAttackInChatMeansTheObjectiveWhereThereIsOne(t *testing.T) {
	for flags, want := range map[string]protocol.ID{"[]": playerID("foe"), "[1]": 0} {
		r := newRig(t, withPlayers+"entities: {kind: flag, from: "+flags+`, x: 1, y: 1}
receive: {message: chat, chat: {from: '"mate"', text: message}}`, "me", new(LocalBots))
		r.step(`{"players": {"me": {"x": 1, "y": 1, "team": "a"}, "mate": {"x": 1, "y": 1, "team": "a"}, "foe": {"x": 1, "y": 1, "team": "b"}}}`)
		r.receive("chat", `"attack"`)
		r.step("")
		expect(t, r.events(protocol.EventOrder), []protocol.Event{{Type: protocol.EventOrder, From: playerID("mate"), Order: protocol.OrderAttack, Target: want}})
	}
}
