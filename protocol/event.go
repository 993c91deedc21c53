package protocol

import "github.com/squadmate/squadmate/grid"

// EventType says what happened. A game's own types start with "x-".
type EventType string

// The types of event, each with the fields of [Event] that it uses.
const (
	EventHit    EventType = "hit"    // Damage, Angle, From
	EventSound  EventType = "sound"  // Pos, What, Team
	EventDied   EventType = "died"   // ID, By
	EventCells  EventType = "cells"  // Changes
	EventSaid   EventType = "said"   // From, Text, Intent
	EventOrder  EventType = "order"  // From, Order, Pos, Target
	EventSignal EventType = "signal" // From, Data
)

// Event is something that happened since the last perception. Its Type says
// which other fields it uses; any may have Data.
type Event struct {
	Type    EventType          `wire:"type,required"`
	From    ID                 `wire:"from,conditional" limit:"idRange"` // for an order, 0 is the game itself
	Order   OrderWord          `wire:"order,conditional"`
	Pos     Optional[grid.Vec] `wire:"pos,conditional" limit:"coordinateRange"`
	What    string             `wire:"what,conditional"` // the kind of sound, such as "shot"
	Team    string             `wire:"team"`
	Damage  float64            `wire:"damage,conditional" limit:"amountRange"`
	Angle   Optional[float64]  `wire:"angle" limit:"angleRange"`       // towards where a hit came from
	ID      ID                 `wire:"id,conditional" limit:"idRange"` // who died
	By      ID                 `wire:"by" limit:"idRange"`             // who killed them; 0 if that is not known
	Changes []CellChange       `wire:"changes,conditional"`
	Text    string             `wire:"text,conditional" limit:"MaxText"`
	Intent  Intent             `wire:"intent"`
	Target  ID                 `wire:"target" limit:"idRange"`
	Data    Data               `wire:"data,shared"`
}

func (e *Event) requires(key string) bool {
	switch e.Type {
	case EventHit:
		return key == "damage"
	case EventSound:
		return key == "pos" || key == "what"
	case EventDied:
		return key == "id"
	case EventCells:
		return key == "changes"
	case EventSaid:
		return key == "from" || key == "text"
	case EventOrder:
		return key == "from" || key == "order"
	case EventSignal:
		return key == "from"
	}
	return false
}

// CellChange says that a cell is now filled with Terrain.
type CellChange struct {
	Cell    grid.Cell
	Terrain grid.Terrain
}
