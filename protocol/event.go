package protocol

import "github.com/squadmate/squadmate/grid"

// EventType says what happened. A game's own types start with "x-".
type EventType string

// The types of event, each with the fields of [Event] that it uses.
const (
	EventHit   EventType = "hit"   // Damage, Angle, From
	EventSound EventType = "sound" // Pos, What, Team
	EventDied  EventType = "died"  // ID, By
	EventCells EventType = "cells" // Changes
	EventSaid  EventType = "said"  // From, Text, Intent
	EventOrder EventType = "order" // From, Order, Pos, Target
)

// Event is something that happened since the last perception. Its Type says
// which other fields it uses; any may have Data.
type Event struct {
	Type    EventType
	From    ID // for an order, 0 is the game itself
	Pos     Optional[grid.Vec]
	Damage  float64
	Angle   Optional[float64] // towards where a hit came from
	What    string            // the kind of sound, such as "shot"
	Team    string
	ID      ID // who died
	By      ID // who killed them; 0 if that is not known
	Changes []CellChange
	Text    string
	Intent  Intent
	Order   OrderWord
	Target  ID
	Data    Data
}

// CellChange says that a cell is now filled with Terrain.
type CellChange struct {
	Cell    grid.Cell
	Terrain grid.Terrain
}
