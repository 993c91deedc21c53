package engine

import (
	"github.com/squadmate/squadmate/protocol"
)

// The protocol's limits on what a perception holds. A message beyond them ends
// the connection, which nothing that a game or its players send may do.
const (
	maxEntries   = protocol.MaxEntries
	maxNameBytes = protocol.MaxName
	maxTextBytes = protocol.MaxText
	maxDistance  = 1e7  // metres, for a position or a height
	maxSpeed     = 1e6  // metres a second
	maxExtent    = 1e4  // metres, for a radius or a range
	maxCooldown  = 1e9  // seconds
	maxMagnitude = 1e15 // beyond it a number counts as absent, so that sums and squares stay finite
)

// Limits on the work of one tick that would otherwise grow with the square of the entities.
const (
	maxItemsVisited     = 1_000_000 // by all expressions
	maxAttackerSearches = 64        // the later deaths have no killer, unless the game names one
)

// dropOversizedData takes all free-form data out of a Welcome or Perception that would
// break the protocol's limits with it. Those count over a whole message, so
// only encoding it can tell.
func (s *Session) dropOversizedData(message protocol.Message) {
	if !s.binding.HasData {
		return
	}
	var err error
	if s.encoded, err = s.encoder.Append(s.encoded[:0], protocol.MessagePack, message); err == nil {
		return
	}
	s.eval.warnOnce(&s.encoder, s.binding.Pos.Errorf("all data is left out of a message in which %w", err))
	switch m := message.(type) {
	case *protocol.Welcome:
		clearData(m.Map.Landmarks)
	case *protocol.Perception:
		m.Self.Data = nil
		clearData(m.Seen)
		for i := range m.Events {
			m.Events[i].Data = nil
		}
	}
}

func clearData(entities []protocol.Entity) {
	for i := range entities {
		entities[i].Data = nil
	}
}
