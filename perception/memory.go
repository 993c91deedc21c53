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

	// restingSpeed is the metres a second below which an estimate counts as standing still.
	restingSpeed = 0.05

	// fewEntities is how many of a tick's entities are remembered in the server's
	// order. Any more are sorted first, which is then quicker.
	fewEntities = 128
)

// Memory is what the bot knows of one entity. The world reuses it for another
// once that is forgotten, so from tick to tick keep the id and not the pointer.
type Memory struct {
	Visible  bool // sensed in this tick; a team-mate or an objective is whenever the server lists it
	Hostile  bool // alive, and fights the bot's team
	Friendly bool // of the bot's team, alive or not
	Landmark bool // known from the start
	Checked  bool // moves, is out of sight, and its last place was seen empty from near by

	wasVisible bool // in the tick before
	hearsay    bool // its place is from [World.AddHearsay]
	measured   bool // Velocity rests on at least one move of this sighting

	Velocity grid.Vec // the server's, or else estimated; a teleport adds nothing

	protocol.Entity // as last sensed, with HP 0 once its death is announced

	FirstSeen  float64 // when the latest sighting began
	LastSeen   float64 // for a landmark that was never seen, when the bot joined
	Confidence float64 // 1 while visible or fixed; falls to 0 as a moving thing is forgotten
}

// Memories returns all that the bot sees or remembers, in order of id.
func (w *World) Memories() []*Memory { return w.store.all }

// Active returns those of [World.Memories] that are in sight, move, are hostile
// or are hazards. The rest lie still and out of sight, and are usually most, so
// this is the list to go through in every tick.
func (w *World) Active() []*Memory { return w.store.active }

// Objectives returns the flags, bases, zones and safe zones, in order of id.
// They are sensed wherever they are, also by the dead, and are forgotten as soon
// as the server leaves them out.
func (w *World) Objectives() []*Memory { return w.objectives }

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
	return m.Velocity == grid.Vec{} && !isCreature(&m.Entity) && m.Kind != protocol.KindProjectile
}

func (m *Memory) setAllegiance(team string) {
	m.Friendly = m.FriendlyTo(team)
	m.Hostile = m.Alive() && m.HostileTo(team)
}

// marksSpot reports whether m is a landmark that only marks a spot. A server need
// not list those again, so their absence means nothing.
func (m *Memory) marksSpot() bool {
	return m.Landmark && (m.Kind == protocol.KindWaypoint || m.Kind == protocol.KindCampfire ||
		m.Kind == protocol.KindDepot || m.Kind == protocol.KindSite)
}

func (w *World) learnLandmarks(landmarks []protocol.Entity) {
	ids := make([]protocol.ID, len(landmarks))
	for i := range landmarks {
		ids[i] = landmarks[i].ID
	}
	w.store.reserve(ids)
	for i := range landmarks {
		m, _ := w.store.wake(landmarks[i].ID)
		m.CopyFrom(&landmarks[i])
		m.Landmark, m.Confidence, m.Velocity = true, 1, m.Vel.Value
		m.setAllegiance(w.team)
	}
	w.store.sweep(func(e *entry, m *Memory) bool {
		w.sleepIfIdle(e, m)
		return true
	})
}

func (w *World) noteDeath(id protocol.ID) {
	if m := w.store.find(id); m != nil {
		if m.Alive() && m.Visible {
			m.FirstSeen = w.now // as when a death is seen and not announced
		}
		m.HP = protocol.Some(0.0)
		m.Hostile = false
		m.Velocity = grid.Vec{}
		if m.Fixed() {
			m.Confidence = 1
		}
	}
}

// observe passes what the server lists through the senses into memory.
func (w *World) observe(seen []protocol.Entity) {
	if !w.started {
		for _, m := range w.store.all {
			m.FirstSeen, m.LastSeen = w.now, w.now
		}
	}
	for _, m := range w.store.active {
		m.wasVisible, m.Visible = m.Visible, false
	}
	w.touching = w.touching[:0]
	anyObjective := false
	for i := range seen {
		e := &seen[i]
		isObjective := e.Kind.IsObjective()
		anyObjective = anyObjective || isObjective
		switch {
		case e.ID == w.self.ID:
		case !isObjective && !w.senses(e):
			w.feel(e)
		case i < fewEntities:
			w.remember(e)
		default:
			w.deferred = append(w.deferred, int32(i))
		}
	}
	if len(w.deferred) > 0 {
		w.rememberDeferred(seen)
	}
	w.store.sweep(w.shouldKeep)
	w.store.trim(w.options.MemoryLimit, w.self.Pos)
	w.objectives = w.objectives[:0]
	if anyObjective {
		w.listObjectives()
	}
	if w.knownMap.hasGuesses() {
		w.clearOccupiedGuesses()
	}
}

func (w *World) listObjectives() {
	for _, m := range w.store.active {
		if m.Kind.IsObjective() {
			w.objectives = append(w.objectives, m)
		}
	}
}

// rememberDeferred first makes room for all that are new, so that no memory is shifted twice.
func (w *World) rememberDeferred(seen []protocol.Entity) {
	w.deferredIDs = w.deferredIDs[:0]
	for _, i := range w.deferred {
		w.deferredIDs = append(w.deferredIDs, seen[i].ID)
	}
	w.store.reserve(w.deferredIDs)
	for _, i := range w.deferred {
		w.remember(&seen[i])
	}
	w.deferred = w.deferred[:0]
}

// clearOccupiedGuesses runs after all are sensed, so the order of the server's list does not matter.
func (w *World) clearOccupiedGuesses() {
	for _, m := range w.store.active {
		if m.Visible && isBody(&m.Entity) {
			w.knownMap.dropGuess(w.knownMap.terrain.CellAt(m.Pos))
		}
	}
}

func (w *World) remember(e *protocol.Entity) {
	m, known := w.store.wake(e.ID)
	if known {
		w.updateSighting(m, e)
	} else {
		m.FirstSeen = w.now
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
	m.Visible = true
	m.Checked = false
	m.hearsay = false
	m.LastSeen = w.now
	m.Confidence = 1
	m.setAllegiance(w.team)
}

// assumeFullHealth takes the most health seen so far for full, where a game
// does not say what is.
func assumeFullHealth(e *protocol.Entity, most float64) {
	if e.MaxHP <= 0 && e.HP.Present {
		e.MaxHP = max(most, e.HP.Value)
	}
}

// updateSighting compares a new sight of an entity with the last: it estimates the
// velocity, or begins a new sighting after a gap, a death or a teleport.
func (w *World) updateSighting(m *Memory, e *protocol.Entity) {
	elapsed, move := w.now-m.LastSeen, e.Pos.Sub(m.Pos)
	if elapsed <= 0 {
		return
	}
	surprise := move.Sub(e.Vel.Or(m.Velocity).Scale(elapsed))
	most := w.options.TeleportFactor * w.rules.Speed * elapsed
	teleported := min(surprise.Dot(surprise), move.Dot(move)) > most*most && e.Kind != protocol.KindProjectile
	if teleported || m.hearsay || m.Alive() != e.Alive() || !m.wasVisible && elapsed > w.options.SightingGap {
		m.FirstSeen = w.now
		m.Velocity = grid.Vec{}
		m.measured = false
		return
	}
	if e.Vel.Present {
		return
	}
	weight := 1.0
	if m.measured {
		weight = min(elapsed/velocityLag, 1)
	}
	m.Velocity = m.Velocity.Scale(1 - weight).Add(move.Scale(weight / elapsed))
	m.measured = true
	if m.Velocity.Dot(m.Velocity) < restingSpeed*restingSpeed {
		m.Velocity = grid.Vec{}
	}
}

// shouldKeep reports whether a memory is still worth keeping. It reads m only if that is awake.
func (w *World) shouldKeep(e *entry, m *Memory) bool {
	if e.state == awake {
		if m.Visible {
			return true
		}
		if m.Kind.IsObjective() {
			return false
		}
		w.sleepIfIdle(e, m)
	}
	switch {
	case e.state == dormant:
		return !w.seesEmpty(&e.location)
	case e.state == permanent:
		return true
	case m.Fixed():
		where := w.locationOf(&m.Entity)
		return !w.seesEmpty(&where)
	}
	return w.fade(m)
}

// sleepIfIdle makes a memory dormant or permanent unless it is one of [World.Active].
func (w *World) sleepIfIdle(e *entry, m *Memory) {
	if m.Visible || m.Hostile || !m.Fixed() || m.Kind == protocol.KindHazard || m.Kind.IsObjective() {
		return
	}
	e.state = dormant
	e.location = w.locationOf(&m.Entity)
	m.wasVisible = false
	if m.marksSpot() {
		e.state = permanent
	}
}

// fade ages the memory of a moving thing that is out of sight, and reports whether any of it is left.
func (w *World) fade(m *Memory) bool {
	span := w.options.MemorySpan
	if m.Kind == protocol.KindProjectile {
		span = w.options.ProjectileSpan
	}
	m.Confidence = 1 - math.Abs(w.now-m.LastSeen)/span
	if !m.Checked && m.Pos.Dist(w.self.Pos) <= w.options.CheckDistance {
		where := w.locationOf(&m.Entity)
		m.Checked = w.seesEmpty(&where)
	}
	return m.Confidence > 0
}
