package perception

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// AddHearsay remembers that somebody else saw an enemy some seconds ago. It
// takes only the id, kind, team and place of e. The memory is out of sight, and
// is among [World.Active] from the next tick. It is no part of a sighting, so
// it shortens no reaction.
//
// It is ignored unless e is a hostile player or monster on the map, the bot
// knows nothing newer of that id, and it does not know it as dead or as no enemy.
func (w *World) AddHearsay(e *protocol.Entity, age float64) {
	terrain := w.Map()
	x, y := e.Pos.X/terrain.CellSize(), e.Pos.Y/terrain.CellSize()
	onMap := x >= 0 && y >= 0 && x < float64(terrain.Width()) && y < float64(terrain.Height())
	fresh := age >= 0 && age < w.options.MemorySpan
	if !onMap || !fresh || e.ID <= 0 || e.ID == w.self.ID || !isCreature(e) || !e.HostileTo(w.team) {
		return
	}
	seenAt := w.now - age
	if old := w.store.find(e.ID); old != nil && (!old.Hostile || old.Kind != e.Kind || old.LastSeen >= seenAt) {
		return
	}
	m, known := w.store.wake(e.ID)
	if !known {
		m.CopyFrom(&protocol.Entity{ID: e.ID, Kind: e.Kind, Team: e.Team})
		m.FirstSeen = seenAt
	}
	m.Pos = e.Pos
	m.Velocity = grid.Vec{}
	m.Effects = m.Effects[:0]
	m.LastSeen = seenAt
	m.Confidence = 1 - age/w.options.MemorySpan
	m.Checked = false
	m.hearsay = true
	m.setAllegiance(w.team)
}
