package fleet

import (
	"slices"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

// seat is the place that a bot is started for.
type seat struct {
	index      int // picks its name, brain and token; companions count apart
	team, room string
	partner    string // the person whose companion it is, if it is one
}

// member is what a filler knows of a running bot. The fleet's lock guards it.
type member struct {
	seat
	name   string    // as the roster has it, or else as last asked for
	joined time.Time // zero while it is not in the game
	id     protocol.ID
	inRoom string
	roster *protocol.Roster // nil until one arrives
}

func (m *member) playing() bool { return !m.joined.IsZero() }

// eldest returns the member that has been in a room longest, or nil. Going by
// one bot's rosters keeps them in order.
func eldest(members []*member, room string) (found *member) {
	for _, m := range members {
		if m.playing() && m.inRoom == room && (found == nil || m.joined.Before(found.joined)) {
			found = m
		}
	}
	return found
}

// freeIndex returns the lowest index that is not in taken.
func freeIndex(taken []int) int {
	slices.Sort(taken)
	index := 0
	for _, used := range taken {
		if used == index {
			index++
		}
	}
	return index
}
