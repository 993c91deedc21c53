package main

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// scene is a world just after the login, with the bot in the middle of the map, pointing up.
type scene struct {
	*world
	t *testing.T
}

func newScene(t *testing.T) scene {
	s := scene{newWorld(), t}
	s.get(login(2))
	return s
}

func (s scene) get(packets ...[]byte) {
	s.t.Helper()
	for _, p := range packets {
		if err := s.apply(p); err != nil {
			s.t.Fatal(err)
		}
	}
}

func (s scene) run(frames int) {
	for range frames {
		s.step()
	}
}

func (s scene) view() (p protocol.Perception) {
	s.perceive(&p)
	return p
}

// seen returns the zero entity for one that the bot is not sent.
func (s scene) seen(id protocol.ID) protocol.Entity {
	for _, e := range s.view().Seen {
		if e.ID == id {
			return e
		}
	}
	return protocol.Entity{}
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func wantAbout(t *testing.T, what string, got, wanted, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-wanted) <= tolerance) {
		t.Errorf("%s: got %v, want %v ± %v", what, got, wanted, tolerance)
	}
}

func wantAt(t *testing.T, what string, got grid.Vec, x, y, tolerance float64) {
	t.Helper()
	if !(got.Dist(grid.Vec{X: x, Y: y}) <= tolerance) {
		t.Errorf("%s: got %v, want %v, %v ± %v", what, got, x, y, tolerance)
	}
}

func TestTheRosterFollowsTheServer(t *testing.T) {
	s := newScene(t)
	s.get(packet(10, u16(7), u8(0), "New", u8(2), u16(2), point{}, rotation(0), u16(0), u8(0), u8(1)), packet(11, u16(enemy)))
	wanted := []protocol.Player{
		{ID: me, Name: "Ash", Kind: protocol.RoleBot, Team: "blue"},
		{ID: mate, Name: "Zoë", Kind: protocol.RoleHuman, Team: "blue"},
		{ID: 7, Name: "New", Kind: protocol.RoleBot, Team: "red"},
	}
	if got := s.roster().Players; !slices.Equal(got, wanted) {
		t.Errorf("got %v", got)
	}
}

func TestAShipIsReportedInTheBotsUnits(t *testing.T) {
	s := newScene(t)
	want(t, "an enemy who is only listed", s.seen(enemy).ID, 0)
	s.get(packet(12, u32(0), u16(enemy), u8(0), u8(8), fine{640.5, -128}, rotation(math.Pi), velocity{0, 3.2}))
	got := s.seen(enemy)
	wantAt(t, "position", got.Pos, 266+0.5/64, 126, 1e-9)
	wantAt(t, "velocity", got.Vel.Value, 0, 3, 0.001)
	wantAbout(t, "facing, which is down", got.Facing.Value, math.Pi/2, 0.001)
	want(t, "shielded", len(got.Effects) == 1 && got.Effects[0].Name == protocol.EffectInvulnerable, true)
	s.get(packet(44, u8(0), u16(enemy)))
	want(t, "out of view", s.seen(enemy).ID, 0)
}

// The figures were measured on the real server.
func TestAPredatorFliesAsInTheGame(t *testing.T) {
	s := newScene(t)
	s.get(shipPacket(enemy, 1, fine{}, 0, velocity{}))
	s.run(30)
	want(t, "at top speed after 0.5 s", s.seen(enemy).Vel.Value.Len() > 5.1, false)
	s.run(8)
	wantAt(t, "velocity after 0.63 s", s.seen(enemy).Vel.Value, 0, -330.0/64, 0.01)

	s.get(shipPacket(enemy, 8, fine{}, 0, velocity{5.5, 0}))
	s.run(frameRate)
	wantAbout(t, "turn in a second", grid.Turn(3.9-math.Pi/2, s.seen(enemy).Facing.Value), 0, 0.001)
	s.run(10 * frameRate)
	wantAt(t, "end of the coast", s.seen(enemy).Pos, 256+212.0/64, 128, 0.1)
}

func TestALateReportDoesNotUndoTheBotsTurn(t *testing.T) {
	s := newScene(t)
	s.get(packet(6, u16(100), u32(0), u32(0)))
	s.run(10)
	s.held = keyRight
	s.run(4)
	s.held = 0
	s.run(2)
	s.get(shipPacket(me, 8, fine{}, 0, velocity{})) // the echo of the press, six frames on
	s.run(5)
	wantAbout(t, "facing", s.view().Self.Facing.Value, 4*0.065-math.Pi/2, 0.001)
}

func TestAShotCostsEnergyFliesAndHits(t *testing.T) {
	s := newScene(t)
	missile := []any{u16(50), u8(1), point{0, -64}, velocity{0, -4}, u16(32768), u16(32768 - 3441), u16(32768 + 9*1638)}
	s.get(packet(13, u32(0), u16(me), u8(102), u16(0), u8(1), missile))
	wantAbout(t, "cooldown at 0.4 energy", s.view().Self.Cooldown, 0.55, 0.001)
	s.run(frameRate)
	want(t, "team", s.seen(50).Team, "blue")
	wantAt(t, "missile's velocity", s.seen(50).Vel.Value, 0, -9*60.0/64, 0.01)
	s.get(packet(13, u32(0), u16(me), u8(0), u16(0), u8(0)))
	wantAbout(t, "cooldown at no energy", s.view().Self.Cooldown, 1.25, 0.001)

	s.get(packet(14, u16(50), u8(1), point{-32, 0}, u16(enemy), u8(1), u16(me), u8(51), u16(0)))
	got := s.view()
	want(t, "health", got.Self.HP.Value, 20)
	if len(got.Events) != 1 || got.Events[0].Damage != 80 || got.Events[0].From != enemy || got.Events[0].Angle.Value != math.Pi {
		t.Errorf("events: %+v", got.Events)
	}
	want(t, "the missile afterwards", s.seen(50).ID, 0)
}

func TestDeathAndRespawn(t *testing.T) {
	s := newScene(t)
	s.held = keyThrust
	s.get(packet(17, u16(me), u16(enemy), point{}))
	s.run(frameRate)
	dead := s.view()
	want(t, "alive", dead.Self.Alive(), false)
	want(t, "killer", dead.Events[0].By, enemy)
	s.get(packet(15, u16(me), fine{-640, 0}, rotation(0), u8(0)))
	s.run(frameRate)
	want(t, "health", s.view().Self.HP.Value, 100)
	wantAt(t, "position, with the old keys let go", s.view().Self.Pos, 246, 128, 0)
}

func TestAFlagFollowsItsCarrierAcrossTheMinimap(t *testing.T) {
	s := newScene(t)
	const blueFlag = flagIDs + 1
	minimap := func(x u8) []byte {
		return packet(81, u16(1), u16(enemy), u32(0), u8(0), u16(1), u16(enemy), x, u8(116))
	}
	wantAt(t, "at home", s.seen(blueFlag).Pos, 256-9670.0/64, 128-1470.0/64, 0)
	s.get(flagPacket(1, enemy, fine{-9670, -1470}, 0))
	want(t, "carrier", s.seen(blueFlag).Carrier, enemy)
	want(t, "just taken", s.seen(blueFlag).Pos, s.seen(blueFlag).Home.Value)

	s.run(5 * frameRate)
	s.get(minimap(62))
	wantAt(t, "on the minimap", s.seen(blueFlag).Pos, 125, 105, 0)
	s.run(2 * frameRate)
	wantAt(t, "2 s later", s.seen(blueFlag).Pos, 133, 105, 0.1)
	want(t, "the carrier, who is out of view", s.seen(enemy).ID, 0)

	s.get(flagPacket(1, 0, fine{0, 64}, 0))
	wantAt(t, "dropped", s.seen(blueFlag).Pos, 256, 129, 0)
	want(t, "phase", s.view().Phase, "")
	s.get(flagPacket(2, 0, fine{8600, -940}, 3))
	want(t, "phase after the third capture", s.view().Phase, protocol.PhaseWait)
	want(t, "returned to its very home", s.seen(flagIDs+2).Pos, s.seen(flagIDs+2).Home.Value)
}

func TestBadPacketsAndRefusalsSayWhy(t *testing.T) {
	for wanted, p := range map[string][]byte{
		"packet 12 ends early, after 20 bytes":                                                  shipPacket(me, 0, fine{}, 0, velocity{})[:20],
		"packet 81 ends early, after 3 bytes":                                                   packet(81, u16(65535)),
		"packet 0 ends early, after 0 bytes":                                                    {},
		"bad_request: the server does not play capture the flag; start it with SERVER_TYPE=CTF": login(1),
		"kicked: this address is banned":                                                        packet(8, u8(3)),
	} {
		if err := newScene(t).apply(p); err == nil || err.Error() != wanted {
			t.Errorf("got %v, want %s", err, wanted)
		}
	}
	newScene(t).get(packet(8, u8(13)), packet(250, "unknown"))
}

func FuzzPacketsGiveValidMessagesOrAnError(f *testing.F) {
	f.Add(shipPacket(enemy, 0xff, fine{1, 2}, 1, velocity{3, 4}), flagPacket(1, enemy, fine{}, 0))
	f.Add(packet(61, u16(9), u8(8), float32(math.NaN()), float32(1)), packet(11, u16(me)))
	f.Add(packet(22, u16(1), u16(me), u16(9)), login(2))
	f.Add(packet(60, u32(0), u16(0), u8(1), point{}, velocity{}, u32(0), u16(0), u16(0)), packet(17, u16(me), u16(0)))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		s := newScene(t)
		for _, p := range [][]byte{first, second} {
			if s.apply(p) != nil {
				return
			}
			s.run(2)
			view := s.view()
			var encoder protocol.Encoder
			if err := errors.Join(encoder.Check(s.welcome(nil)), encoder.Check(s.roster()), encoder.Check(&view)); err != nil {
				t.Fatal(err)
			}
		}
	})
}
