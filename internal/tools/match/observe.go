package match

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/protocol"
)

// Round identifies one round of a match.
type Round struct {
	Index   int // from 0
	Level   Level
	Swapped bool // the Blue team plays on the arena's red side
}

// Observer is shown every tick of one round, once all minds have answered it.
// It must change nothing, and must copy what it keeps.
type Observer func(*Tick)

// Tick is the state of a round at one tick.
type Tick struct {
	Game         *arena.Game
	World        protocol.Perception // everything, as a spectator sees it
	Participants []Participant
	// Last is set for the tick that ends the round. No mind is asked to answer
	// it, so commands and notes are empty. An interrupted round has no such tick.
	Last bool
}

// Participant is one player in a round.
type Participant struct {
	ID     protocol.ID
	Team   int    // Blue or Red; Input.Perception.Self.Team is its side in the arena
	Player string // the player's name, such as the brain's
	Mind   client.Mind

	Input   protocol.Batch
	Command protocol.Command // the answer, which takes effect after the delay
	Notes   []brain.Note     // made in this tick
	// Stuck is the number of stuck ticks newly detected: two seconds' worth
	// when the body is first found stuck, then 1 for each further tick.
	Stuck int

	inFlight []protocol.Command // delayed commands, by tick modulo the delay
	stuck    stuckDetector
	counts   Counts
}
