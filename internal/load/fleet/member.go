package fleet

import (
	"time"

	"github.com/squadmate/squadmate/protocol"
)

// member is what a schedule knows of a running bot. The fleet's lock guards it.
type member struct {
	index   int    // of its slot; guests count apart
	serial  int    // tells it from the earlier sessions in that slot
	guest   bool   // it was asked for by Accompany or Populate, and holds no slot
	partner string // the person whose companion it is, if it is one

	name   string    // as the roster has it, or else as last asked for
	joined time.Time // zero while it is not in the game
	id     protocol.ID
	room   string
	roster *protocol.Roster // nil until one arrives
}

func (m *member) playing() bool { return !m.joined.IsZero() }

// eldest returns the member that has been in a room longest, or nil. Going by
// one bot's rosters keeps them in order.
func eldest(members []*member, room string) (found *member) {
	for _, m := range members {
		if m.playing() && m.room == room && (found == nil || m.joined.Before(found.joined)) {
			found = m
		}
	}
	return found
}
