package engine

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

var (
	walk  = protocol.Command{Move: grid.Vec{X: 1}}
	stand = protocol.Command{}
	fire  = protocol.Command{Act: protocol.Act{Do: protocol.DoAttack}}
)

func TestAHeldInputIsSentOnChangeAndAfterARespawn(t *testing.T) {
	r := soloRig(t, withPlayers+"send: {message: m, mode: held, payload: move.x}")
	expect(t, r.play(10, walk), []string{"m 1"})
	r.step(`{"players": {"me": {"x": 5, "y": 5, "hp": 0}}}`)
	r.step(`{"players": {"me": {"x": 5, "y": 5, "hp": 3}}}`)
	expect(t, r.play(10, walk), []string{"m 1"})
	expect(t, r.play(10, stand), []string{"m 0"})
}

func TestAMoveLapsesWhenTheMindFallsSilent(t *testing.T) {
	r := soloRig(t, withPlayers+"send: [{message: held, mode: held, payload: move.x}, {message: step, mode: stepped, rate: 10, when: moving}]")
	r.play(1, walk)
	for range 60 {
		r.step("")
	}
	expect(t, r.sent, slices.Concat([]string{"held 1"}, slices.Repeat([]string{"step null"}, 10), []string{"held 0"}))
	expect(t, r.next.IsZero(), true)
}

func TestStepsKeepToTheirRate(t *testing.T) {
	r := soloRig(t, withPlayers+"send: {message: m, mode: stepped, rate: 60, when: moving}")
	if sent := len(r.play(200, walk)); sent < 600 || sent > 601 {
		t.Errorf("%d steps in 10 s", sent)
	}
	r.now, r.next = r.now.Add(900*time.Millisecond), time.Time{} // the process stalls
	if sent := len(r.play(1, walk)); sent > 3+maxCatchUp {
		t.Errorf("%d steps in the tick after a stall", sent)
	}
	expect(t, r.play(10, stand), nil)
}

func TestActsKeepToTheCooldownHoweverOftenTheyAreAsked(t *testing.T) {
	r := soloRig(t, withPlayers+"rules: {weapon: {cooldown: 0.81}}\nsend: {message: m, mode: act, when: attack, payload: now - 1000050}")
	expect(t, r.play(40, fire), []string{"m 0", "m 810", "m 1620"})
	expect(t, r.p.Self.Cooldown, 0.43)
	expect(t, r.play(40, protocol.Command{Act: protocol.Act{Do: protocol.DoHeal}}), nil)
}

func TestAHeldTriggerSpansATickOfTheServer(t *testing.T) {
	r := soloRig(t, withPlayers+"send: {message: m, mode: held, payload: attack}")
	expect(t, r.play(1, fire), []string{"m true"})
	expect(t, r.play(1, stand), []string{"m false"})
	expect(t, r.session.controls.senders[0].lastAt.UnixMilli(), 1_000_125)
}

func TestOnceMeansEachTimeItBecomesTrue(t *testing.T) {
	r := newRig(t, withPlayers+"send: [{message: hello, mode: once, payload: name}, {message: spawn, mode: once, when: not alive}]", "me", new(LocalBots))
	r.step(`{}`)
	expect(t, r.sent, []string{`hello "Rex"`, "spawn null"}) // before any welcome
	for hp, want := range [][]string{nil, nil, {"spawn null"}} {
		r.step(duel(hp%2, ""))
		expect(t, r.play(20, stand), want)
	}
}

func TestSpeechIsPacedAndItsQueueBounded(t *testing.T) {
	r := soloRig(t, withPlayers+"send: {message: m, mode: say, rate: 1, payload: int(text)}")
	var said []string
	for i := range 15 {
		said = append(said, r.play(1, protocol.Command{Say: protocol.Say{Text: fmt.Sprint(i)}})...)
	}
	expect(t, said, []string{"m 0"})
	expect(t, r.play(400, stand), []string{"m 7", "m 8", "m 9", "m 10", "m 11", "m 12", "m 13", "m 14"})
}

func TestTankControlsAndTheTurnRate(t *testing.T) {
	r := soloRig(t, withPlayers+"units: {angle: degrees}\nrules: {turn_rate: 400}\n"+
		"send: {message: m, mode: held, payload: '[round(forward * 10), round(strafe * 10), round(steer), round(turn)]'}")
	expect(t, r.play(3, protocol.Command{Move: grid.Vec{X: 0.6, Y: 0.8}, Face: protocol.Some(-math.Pi / 4)}),
		[]string{"m [6,8,53,-20]", "m [6,8,53,-40]", "m [6,8,53,-45]"})
}

func TestCoarseMovesAddUpToTheMoveWanted(t *testing.T) {
	for _, style := range []string{"direction", "keys", "axes", "four_way"} {
		for degrees := 0.0; degrees < 360; degrees += 7 {
			for _, share := range []float64{0.2, 0.45, 0.7} {
				var d dither
				var sum grid.Vec
				wanted := grid.Heading(degrees * math.Pi / 180).Scale(share)
				for range 100 {
					step := d.next(style, wanted)
					if whole := step.X == press(step.X) && step.Y == press(step.Y); style != "direction" && !whole {
						t.Fatalf("%s sent %v", style, step)
					}
					if style != "axes" {
						step = step.Unit()
					}
					sum = sum.Add(step)
				}
				if sum.Dist(wanted.Scale(100)) > 1.5 {
					t.Errorf("%s: 100 moves of %v came to %v", style, wanted, sum)
				}
			}
		}
	}
}

func TestWithoutAnAckThePingTimeStandsIn(t *testing.T) {
	for roundTrip, behind := range map[time.Duration]int64{0: 1, 60: 2, 200: 5} {
		r := soloRig(t, withPlayers)
		r.session.SetPing(roundTrip * time.Millisecond)
		r.play(20, walk)
		expect(t, r.p.Tick-r.p.Ack, behind)
	}
}

func TestTheGamesAckDecides(t *testing.T) {
	r := soloRig(t, withPlayers+"self: {ack: state.ack}\nsend: {message: m, mode: stepped, rate: 20, when: moving, stamp: seq}")
	show := func(ack int) { r.step(duel(3, fmt.Sprintf(`, "ack": %d`, ack))) }
	r.play(10, walk)
	expect(t, r.p.Ack, 0)
	show(4)
	expect(t, r.p.Ack, 4)
	show(0) // games reset it between rounds
	expect(t, r.p.Ack, 4)
	r.play(2, stand)
	show(10)
	r.play(20, stand)
	if behind := r.p.Tick - r.p.Ack; behind < 5 || behind > 7 {
		t.Errorf("commands that send nothing are acknowledged %d ticks late, and the last stamp took 6", behind)
	}
}

func TestAHeldMapIsSentOnlyWhenItChanges(t *testing.T) {
	r := soloRig(t, withPlayers+"send: {message: m, mode: held, payload: {to: move, list: [move.x]}}")
	expect(t, r.play(3, walk), []string{`m {"list":[1],"to":{"x":1,"y":0}}`})
	expect(t, r.play(3, stand), []string{`m {"list":[0],"to":{"x":0,"y":0}}`})
}

func TestATargetKeepsTheTypeOfItsId(t *testing.T) {
	for id, want := range map[string]string{"it.n": "m 700", "string(it.n)": `m "700"`, "key": `m "foe"`} {
		r := newRig(t, withPlayers+"send: {message: m, mode: act, payload: target}\n"+
			"entities: {kind: monster, from: state.beasts, x: 7, y: 5, id: "+id+"}", "me", new(LocalBots))
		r.step(`{"players": {"me": {"x": 5, "y": 5, "facing": 0}}, "beasts": {"foe": {"n": 700}}}`)
		expect(t, r.play(1, fire), []string{want})
	}
}

func TestStepsAtTheTickRateGoOutWithTheirCommands(t *testing.T) {
	for _, gap := range []time.Duration{49300, 50000, 50700} {
		r := soloRig(t, withPlayers+"send: {message: m, mode: stepped, rate: 20}")
		began, waited := r.now, 0
		for tick := range 400 {
			arrival := began.Add(time.Duration(tick)*gap*time.Microsecond + time.Duration(tick%3)*time.Millisecond)
			for !r.next.IsZero() && r.next.Before(arrival) {
				r.now = r.next
				r.flush()
			}
			r.now = arrival
			before := len(r.sent)
			r.session.Command(&walk, r.now)
			if r.flush(); len(r.sent) == before {
				waited++
			}
		}
		if due := 1 + 20*r.now.Sub(began).Seconds(); math.Abs(float64(len(r.sent))-due) > 1 || waited > 12 {
			t.Errorf("commands %d µs apart: %d steps where %.0f were due, and %d commands waited", gap, len(r.sent), due, waited)
		}
	}
}
