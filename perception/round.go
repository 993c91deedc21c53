package perception

import (
	"math"

	"github.com/squadmate/squadmate/protocol"
)

// RoundStart returns when the phase last changed, between a round and the break
// before or after it, or minus infinity if it never has. Games reset their
// world then, so whatever the bot concluded earlier may no longer hold.
func (w *World) RoundStart() float64 { return w.round.start }

// round follows the game's phase.
type round struct {
	waiting bool
	start   float64
}

func (w *World) followPhase(phase protocol.Phase) {
	waiting := phase == protocol.PhaseWait
	if !w.started {
		w.round.start = math.Inf(-1)
	} else if waiting != w.round.waiting {
		w.round.start = w.now
		w.doubtMemories()
	}
	w.round.waiting = waiting
}

// doubtMemories forgets what moves. Fixed things keep their places, but how much
// of them is left is unknown again, and the destroyed may be back.
func (w *World) doubtMemories() {
	w.store.wakeAll()
	w.store.sweep(func(_ *entry, m *Memory) bool {
		if !m.Fixed() {
			return m.Visible
		}
		m.Amount = protocol.Optional[float64]{}
		if m.HP.Present && m.MaxHP > 0 {
			m.HP.Value = m.MaxHP
			m.setAllegiance(w.team)
		}
		return true
	})
}
