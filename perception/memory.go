package perception

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// velocityLag is the seconds over which an estimated velocity is averaged,
	// which evens out a server that moves things less often than it ticks.
	velocityLag = 0.1

	// restingSpeed is the metres a second below which an estimate is rest.
	restingSpeed = 0.05
)

// Memory is what the bot knows of one entity.
type Memory struct {
	// What every tick reads of every memory comes first, to share a cache line.

	Visible  bool // sensed in this tick; a team-mate is whenever the server lists it
	Hostile  bool // alive, and fights the bot's team
	Friendly bool // of the bot's team, alive or not
	Landmark bool // known from the start
	Checked  bool // moves, is out of sight, and its last place was seen empty from near by

	wasVisible bool // in the tick before
	measured   bool // Velocity rests on at least one move of this sighting

	Velocity grid.Vec // the server's, or else estimated; a teleport adds nothing

	protocol.Entity // as last sensed, with HP 0 once its death is announced

	FirstSeen  float64 // when the latest sighting began
	LastSeen   float64 // for a landmark that was never seen, when the bot joined
	Confidence float64 // 1 while visible or fixed; falls to 0 as a moving thing is forgotten
}

// Memories returns all that the bot sees or remembers, in order of id.
func (w *World) Memories() []*Memory { return w.store.all }

// Recall returns the memory of an entity, or nil if there is none.
func (w *World) Recall(id protocol.ID) *Memory { return w.store.find(id) }

// MarkChecked sets [Memory].Checked for an entity that is out of sight, as when
// a search for it is given up. Seeing the entity again clears it.
func (w *World) MarkChecked(id protocol.ID) {
	if m := w.store.find(id); m != nil && !m.Visible {
		m.Checked = true
	}
}

// Fixed reports whether the entity stays put, and so is remembered until its
// place is seen empty.
func (m *Memory) Fixed() bool {
	return m.Velocity == grid.Vec{} && !walks(&m.Entity) && m.Kind != protocol.KindProjectile
}

func (m *Memory) takeSide(team string) {
	m.Friendly, m.Hostile = m.FriendlyTo(team), m.Alive() && m.HostileTo(team)
}

// isPlace reports whether m is a landmark that only marks a spot. A server need
// not list those again, so their absence means nothing.
func (m *Memory) isPlace() bool {
	return m.Landmark && (m.Kind == protocol.KindWaypoint || m.Kind == protocol.KindCampfire ||
		m.Kind == protocol.KindDepot || m.Kind == protocol.KindSite)
}

func (w *World) learnLandmarks(landmarks []protocol.Entity) {
	for i := range landmarks {
		m := w.store.add()
		m.CopyFrom(&landmarks[i])
		m.Landmark, m.Confidence, m.Velocity = true, 1, m.Vel.Value
		m.takeSide(w.team)
	}
	w.store.settle()
}

func (w *World) noteDeath(id protocol.ID) {
	if m := w.store.find(id); m != nil {
		m.HP, m.Hostile, m.Velocity = protocol.Some(0.0), false, grid.Vec{}
	}
}

// observe passes what the server lists through the senses into memory.
func (w *World) observe(seen []protocol.Entity) {
	for _, m := range w.store.all {
		m.wasVisible, m.Visible = m.Visible, false
		if !w.started {
			m.FirstSeen, m.LastSeen = w.now, w.now
		}
	}
	w.touching = w.touching[:0]
	for i := range seen {
		switch e := &seen[i]; {
		case e.ID == w.self.ID:
		case w.senses(e):
			w.remember(e)
		default:
			w.feel(e)
		}
	}
	w.store.settle()
	w.store.keep(w.fade)
	w.store.trim(w.options.MemoryLimit, w.self.Pos)
	if w.chart.guessing() {
		w.clearOccupiedGuesses()
	}
}

// clearOccupiedGuesses runs after all are sensed, so the order of the server's list does not matter.
func (w *World) clearOccupiedGuesses() {
	for _, m := range w.store.all {
		if m.Visible && isBody(&m.Entity) {
			w.chart.dropGuess(w.chart.terrain.CellAt(m.Pos))
		}
	}
}

func (w *World) remember(e *protocol.Entity) {
	m := w.store.find(e.ID)
	if m == nil {
		m = w.store.add()
		m.FirstSeen = w.now
	} else {
		w.track(m, e)
	}
	most := m.MaxHP
	if e.Kind == protocol.KindPlayer {
		most = max(most, w.self.MaxHP)
	}
	m.CopyFrom(e)
	assumeFullHealth(&m.Entity, most)
	if e.Vel.Present {
		m.Velocity, m.measured = e.Vel.Value, true
	}
	m.Visible, m.Checked, m.LastSeen, m.Confidence = true, false, w.now, 1
	m.takeSide(w.team)
}

// assumeFullHealth takes the most health seen so far for full, where a game
// does not say what is.
func assumeFullHealth(e *protocol.Entity, most float64) {
	if e.MaxHP <= 0 && e.HP.Present {
		e.MaxHP = max(most, e.HP.Value)
	}
}

// track compares a new sight of an entity with the last: it estimates the
// velocity, or begins a new sighting after a gap, a death or a teleport.
func (w *World) track(m *Memory, e *protocol.Entity) {
	elapsed, move := w.now-m.LastSeen, e.Pos.Sub(m.Pos)
	if elapsed <= 0 {
		return
	}
	surprise := move.Sub(e.Vel.Or(m.Velocity).Scale(elapsed))
	most := w.options.TeleportFactor * w.rules.Speed * elapsed
	teleported := min(surprise.Dot(surprise), move.Dot(move)) > most*most && e.Kind != protocol.KindProjectile
	if teleported || m.Alive() != e.Alive() || !m.wasVisible && elapsed > w.options.SightingGap {
		m.FirstSeen, m.Velocity, m.measured = w.now, grid.Vec{}, false
		return
	}
	if e.Vel.Present {
		return
	}
	weight := 1.0
	if m.measured {
		weight = min(elapsed/velocityLag, 1)
	}
	m.Velocity, m.measured = m.Velocity.Scale(1-weight).Add(move.Scale(weight/elapsed)), true
	if m.Velocity.Dot(m.Velocity) < restingSpeed*restingSpeed {
		m.Velocity = grid.Vec{}
	}
}

// fade ages a memory and reports whether it is still worth keeping.
func (w *World) fade(m *Memory) bool {
	switch {
	case m.Visible:
		return true
	case m.Fixed():
		return m.isPlace() || !w.seesEmpty(&m.Entity)
	}
	span := w.options.MemorySpan
	if m.Kind == protocol.KindProjectile {
		span = w.options.ProjectileSpan
	}
	m.Confidence = 1 - math.Abs(w.now-m.LastSeen)/span
	if !m.Checked && m.Pos.Dist(w.self.Pos) <= w.options.CheckDistance {
		m.Checked = w.seesEmpty(&m.Entity)
	}
	return m.Confidence > 0
}
