package main

import (
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	maxObjects    = 1024 // ships, and missiles with crates; further ones are ignored
	maxLagFrames  = 30
	missileFrames = 5 * frameRate // after which one is forgotten, if the server has not said so
	reckonFrames  = 6 * frameRate // for which a ship out of view flies on after its last place on the minimap
)

// mob is the game's word for a missile or a crate.
type mob struct {
	id               protocol.ID
	item             string // of a crate; "" for a missile
	team             team
	pos, vel, pushed grid.Vec // metres and frames
	topSpeed         float64
	seenAt           int64 // frame
}

func (m *mob) fly() {
	m.vel = m.vel.Add(m.pushed).Limit(m.topSpeed)
	m.pos = m.pos.Add(m.vel)
}

type flag struct {
	pos     grid.Vec // while it lies
	carrier protocol.ID
}

// world is one client's copy of the game. It has no socket and no clock: packets and frames move it on.
// It runs a round trip ahead of the packets, at the time at which a key pressed now takes effect.
type world struct {
	frame int64
	self  *ship // nil before the login
	ships []*ship
	mobs  []mob
	flags [2]flag // blue's and red's
	over  bool    // between two matches

	energy  float64
	firedAt int64              // frame
	pingMS  uint16             // a round trip
	held    keys               // as last sent
	history [maxLagFrames]keys // what was held in the last frames, by frame modulo the length

	// What the connection has yet to pass on.
	newTeam, newRoster bool
	events             []protocol.Event
	replies            [][]byte
}

func newWorld() *world {
	return &world{flags: [2]flag{{pos: blue.home()}, {pos: red.home()}}, energy: 1, firedAt: -reloadFrames}
}

// step plays one frame.
func (w *world) step() {
	w.history[w.frame%maxLagFrames] = w.held
	w.frame++
	w.self.hold(w.held)
	if w.self.boosting {
		w.energy -= boostEnergy
	} else {
		w.energy = min(1, w.energy+energyRegen)
	}
	for _, s := range w.ships {
		if !s.alive() {
			continue
		}
		s.health = min(fullHealth, s.health+healthRegen)
		if s.inView {
			s.fly()
		} else if w.frame-s.fixFrame < reckonFrames {
			s.moveBy(s.vel)
		}
	}
	w.mobs = slices.DeleteFunc(w.mobs, func(m mob) bool { return m.item == "" && w.frame-m.seenAt > missileFrames })
	for i := range w.mobs {
		w.mobs[i].fly()
	}
}

func (w *world) lagFrames() int64 { return min(int64(w.pingMS)*frameRate/1000, maxLagFrames, w.frame) }

// catchUp flies a ship that was just reported through the round trip by which the report is old.
// The bot's own ship flies with the keys that were sent meanwhile.
func (w *world) catchUp(s *ship) {
	s.inView = true
	for frame := w.frame - w.lagFrames(); frame < w.frame; frame++ {
		if s == w.self {
			s.hold(w.history[frame%maxLagFrames])
		}
		s.fly()
	}
}

// ship returns a throwaway for an id that the server has not introduced.
func (w *world) ship(id protocol.ID) *ship {
	for _, s := range w.ships {
		if s.id == id {
			return s
		}
	}
	return &ship{model: predator}
}

func (w *world) addShip(s *ship) {
	if w.self != nil && s.id == w.self.id {
		return
	}
	w.removeShip(s.id)
	if len(w.ships) < maxObjects && s.id != 0 && s.team.String() != "" {
		w.ships = append(w.ships, s)
	}
}

func (w *world) removeShip(id protocol.ID) {
	w.ships = slices.DeleteFunc(w.ships, func(s *ship) bool { return s.id == id && s != w.self })
	w.newRoster = true
}

func (w *world) addMob(m mob) {
	w.removeMob(m.id)
	m.seenAt = w.frame
	for range w.lagFrames() {
		m.fly()
	}
	if len(w.mobs) < maxObjects {
		w.mobs = append(w.mobs, m)
	}
}

func (w *world) removeMob(id protocol.ID) {
	w.mobs = slices.DeleteFunc(w.mobs, func(m mob) bool { return m.id == id })
}

func (w *world) emit(event protocol.Event) {
	if len(w.events) < maxObjects {
		w.events = append(w.events, event)
	}
}
