package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// The types of packet from the server that a bot needs.
const (
	gotLogin      = 0
	gotPing       = 5
	gotPingResult = 6
	gotError      = 8
	gotJoined     = 10
	gotLeft       = 11
	gotShip       = 12
	gotFire       = 13
	gotHit        = 14
	gotRespawn    = 15
	gotKill       = 17
	gotShipType   = 19
	gotTeams      = 22
	gotFlag       = 30
	gotBoost      = 41
	gotBounce     = 42
	gotOutOfView  = 44
	gotMissile    = 60
	gotCrate      = 61
	gotMobGone    = 62
	gotMobGoneAt  = 63
	gotScoreboard = 81
)

const (
	clockBytes     = 4 // the server's time, with which many packets begin
	captureTheFlag = 2 // the game's number for the mode
	winningScore   = 3
)

// handlers reads each packet's fields after its type. Other types, and fields at the end, are skipped.
var handlers = map[uint8]func(*world, *reader){
	gotPing: (*world).readPing, gotPingResult: func(w *world, r *reader) { w.pingMS = r.u16() },
	gotJoined: (*world).readJoined, gotLeft: func(w *world, r *reader) { w.removeShip(r.id()) },
	gotShip: (*world).readShip, gotBoost: (*world).readBoost, gotBounce: (*world).readBounce,
	gotShipType: (*world).readShipType, gotTeams: (*world).readTeams,
	gotFire: (*world).readFire, gotHit: (*world).readHit, gotKill: (*world).readKill, gotRespawn: (*world).readRespawn,
	gotMissile: (*world).readMissile, gotCrate: (*world).readCrate, gotOutOfView: (*world).readOutOfView,
	gotMobGone: (*world).readMobGone, gotMobGoneAt: (*world).readMobGone,
	gotFlag: (*world).readFlag, gotScoreboard: (*world).readScoreboard,
}

// refusals are the server's error codes that end a connection. The others only refuse a command.
var refusals = map[uint8]protocol.Error{
	1:  {Code: protocol.CodeKicked, Message: "too many packets; list this address in the server's BOTS_IP"},
	2:  {Code: protocol.CodeKicked, Message: "banned for too many packets; list this address in the server's BOTS_IP"},
	3:  {Code: protocol.CodeKicked, Message: "this address is banned"},
	4:  {Code: protocol.CodeFull, Message: "too many players from this address; list it in the server's BOTS_IP", RetryAfter: 10},
	7:  {Code: protocol.CodeKicked, Message: "the server kicked the bot; is this address in its BOTS_IP?"},
	8:  {Code: protocol.CodeBadRequest, Message: "the server refused the login; a name needs 1 to 20 plain characters"},
	9:  {Code: protocol.CodeBadVersion, Message: "the server does not speak version 5 of Airmash's protocol"},
	10: {Code: protocol.CodeKicked, Message: "the account is banned"},
}

// apply takes one packet from the server. After an error the world is of no more use.
func (w *world) apply(packet []byte) error {
	r := &reader{rest: packet}
	var err error
	kind := r.u8()
	switch handler := handlers[kind]; {
	case kind == gotLogin:
		err = w.readLogin(r)
	case kind == gotError:
		if refusal, ends := refusals[r.u8()]; ends {
			err = &refusal
		}
	case handler != nil:
		handler(w, r)
	}
	if r.short {
		return &protocol.FormatError{Path: fmt.Sprintf("packet %d", kind), Problem: fmt.Sprintf("ends early, after %d bytes", len(packet))}
	}
	return err
}

func (w *world) readLogin(r *reader) error {
	r.skip(1) // success; a failure comes as an error
	id := r.id()
	r.skip(2 + clockBytes) // the team, which the list repeats
	r.text()               // a token for a second socket
	mode := r.u8()
	r.text() // the room
	*w = *newWorld()
	r.each(int(r.u16()), func() {
		s := &ship{id: r.id()}
		s.setStatus(r.u8())
		r.skip(1) // level
		readIntroduction(r, s)
		w.addShip(s)
	})
	r.skip(int(r.u16())) // the server's configuration
	r.each(int(r.u16()), func() { w.ship(r.id()).isBot = true })
	switch {
	case mode != captureTheFlag:
		return &protocol.Error{Code: protocol.CodeBadRequest, Message: "the server does not play capture the flag; start it with SERVER_TYPE=CTF"}
	case w.ship(id).id == 0:
		return &protocol.FormatError{Path: "login", Problem: fmt.Sprintf("does not list the bot's own ship, %d, on either team", id)}
	}
	w.self = w.ship(id)
	w.self.inView = true
	w.newTeam = true
	w.replies = append(w.replies, []byte{sendAck})
	return nil
}

func (s *ship) setStatus(status uint8) {
	if status == 0 {
		s.health = fullHealth
	}
}

// readIntroduction reads the fields that the login and a later join have in common.
func readIntroduction(r *reader, s *ship) {
	name := r.text()
	s.name = strings.ToValidUTF8(name[:min(len(name), protocol.MaxName)], "")
	s.model = cmp.Or(models[r.u8()], predator)
	s.team = team(r.u16())
	s.pos = r.point()
	s.facing = r.angle()
	r.skip(2) // country
	s.setUpgrades(r.u8())
}

func (w *world) readJoined(r *reader) {
	s := &ship{id: r.id()}
	s.setStatus(r.u8())
	readIntroduction(r, s)
	s.isBot = r.u8() != 0
	w.addShip(s)
}

func (w *world) readPing(r *reader) {
	r.skip(clockBytes)
	w.replies = append(w.replies, pongPacket(r.u32()))
}

// reportedShip reads the start of a packet about one ship.
func (w *world) reportedShip(r *reader) *ship {
	r.skip(clockBytes)
	return w.ship(r.id())
}

func (w *world) readFlight(r *reader, s *ship) {
	s.pos = r.finePoint()
	s.facing = r.angle()
	s.vel = r.velocity()
	w.catchUp(s)
}

func (w *world) readShip(r *reader) {
	s := w.reportedShip(r)
	s.setState(r.u8())
	s.setUpgrades(r.u8())
	w.readFlight(r, s)
}

func (w *world) readBoost(r *reader) {
	s := w.reportedShip(r)
	s.boosting = r.u8() != 0
	w.readFlight(r, s)
}

func (w *world) readBounce(r *reader) {
	s := w.reportedShip(r)
	s.setState(r.u8())
	w.readFlight(r, s)
}

func (w *world) readShipType(r *reader) {
	s := w.ship(r.id())
	s.model = cmp.Or(models[r.u8()], predator)
}

func (w *world) readTeams(r *reader) {
	r.each(int(r.u16()), func() {
		s := w.ship(r.id())
		s.team = team(r.u16())
		w.newTeam = w.newTeam || s == w.self
	})
	w.newRoster = true
}

func (w *world) readFire(r *reader) {
	shooter := w.reportedShip(r)
	energy := r.share()
	r.skip(2) // how fast energy returns
	r.each(int(r.u8()), func() {
		missile := readMissileFlight(r)
		missile.team = shooter.team
		w.addMob(missile)
	})
	if shooter == w.self {
		w.firedAt = w.frame - w.lagFrames()
		w.energy = energy + energyRegen*float64(w.lagFrames())
	}
}

func (w *world) readMissile(r *reader) {
	r.skip(clockBytes)
	missile := readMissileFlight(r)
	missile.team = w.ship(r.id()).team
	w.addMob(missile)
}

func readMissileFlight(r *reader) mob {
	id := r.id()
	r.skip(1) // its type
	return mob{id: id, pos: r.point(), vel: r.velocity(), pushed: r.acceleration(), topSpeed: max(0, r.speed())}
}

// crateItems names the crates by their type. A shield is the one worth a detour.
var crateItems = map[uint8]string{4: "x-upgrade", 8: protocol.ItemPower, 9: "x-inferno"}

func (w *world) readCrate(r *reader) {
	crate := mob{id: r.id(), item: crateItems[r.u8()], pos: r.floatPoint()}
	onMap := crate.pos.Len() < mapWidth+mapHeight // false for NaN
	if crate.item != "" && onMap {
		w.addMob(crate)
	}
}

func (w *world) readMobGone(r *reader) { w.removeMob(r.id()) }

func (w *world) readOutOfView(r *reader) {
	isMob, id := r.u8() != 0, r.id()
	if isMob {
		w.removeMob(id)
	} else if s := w.ship(id); s != w.self {
		s.inView = false
	}
}

func (w *world) readHit(r *reader) {
	w.removeMob(r.id())
	r.skip(1) // the missile's type
	impact := r.point()
	shooter := r.id()
	r.each(int(r.u8()), func() {
		victim := w.ship(r.id())
		left := r.share() * fullHealth
		r.skip(2) // how fast health returns
		if victim == w.self && left < victim.health {
			w.emit(protocol.Event{
				Type: protocol.EventHit, Damage: victim.health - left, From: shooter, Angle: protocol.Some(impact.Sub(victim.pos).Angle()),
			})
		}
		if victim.alive() {
			victim.health = max(left, healthRegen) // only a kill ends a life
		}
	})
}

// readKill also hears of a player who starts to watch.
func (w *world) readKill(r *reader) {
	victim := w.ship(r.id())
	killer := r.id()
	if victim.alive() {
		w.emit(protocol.Event{Type: protocol.EventDied, ID: victim.id, By: killer})
	}
	victim.health = 0
	victim.vel = grid.Vec{}
}

func (w *world) readRespawn(r *reader) {
	s := w.ship(r.id())
	s.pos = r.finePoint()
	s.facing = r.angle()
	s.setUpgrades(r.u8())
	s.setState(0)
	s.vel = grid.Vec{}
	s.health = fullHealth
	s.fix.Present = false
	s.inView = s == w.self // another's is reported anew if it is near
	if s == w.self {
		w.held = 0 // the server has let go of them all
		w.energy = 1
	}
}

func (w *world) readFlag(r *reader) {
	r.skip(1) // whether it is carried
	owner := team(r.u8())
	state := flag{carrier: r.id(), pos: r.finePoint()}
	w.over = max(r.u8(), r.u8()) >= winningScore
	if owner != blue && owner != red {
		return
	}
	// Whoever has just taken a flag is where it lay, which may be fresher than the minimap.
	if carrier := w.ship(state.carrier); !carrier.inView && w.flags[owner-1].carrier == 0 {
		carrier.pos = state.pos
		carrier.vel = grid.Vec{}
		carrier.fix = protocol.Some(state.pos)
		carrier.fixFrame = w.frame
	}
	w.flags[owner-1] = state
}

func (w *world) readScoreboard(r *reader) {
	const scoreBytes = 7
	r.each(int(r.u16()), func() { r.skip(scoreBytes) })
	r.each(int(r.u16()), func() { w.ship(r.id()).locate(r.minimapPoint(), w.frame) })
}
