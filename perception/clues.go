package perception

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// maxClues is the most clues kept. Sounds are dropped before hits, the oldest first.
const maxClues = 16

// Clue is a hit or a sound: somewhere to look, never an exact track.
type Clue struct {
	Type   protocol.EventType // protocol.EventHit or protocol.EventSound
	Time   float64
	Origin grid.Vec                    // where the bot was
	Angle  protocol.Optional[float64]  // roughly from Origin towards the cause; a hit may have none
	Place  protocol.Optional[grid.Vec] // roughly where a sound was, which may be inside a wall
	What   string                      // the kind of sound
	Damage float64                     // of a hit
	From   protocol.ID                 // who dealt a hit, if the bot could see them; else 0
}

// Clues returns the recent hits, and sounds that no team-mate made, oldest
// first. Those of this tick have the Time of [World.Now].
func (w *World) Clues() []Clue { return w.clues }

func (w *World) fadeClues() {
	for len(w.clues) > 0 && math.Abs(w.now-w.clues[0].Time) > w.options.ClueSpan {
		w.clues = slices.Delete(w.clues, 0, 1)
	}
}

func (w *World) gatherClues(events []protocol.Event) {
	for i := range events {
		switch event := &events[i]; event.Type {
		case protocol.EventHit:
			w.addClue(w.clueFromHit(event))
		case protocol.EventSound:
			w.hear(event)
		}
	}
}

func (w *World) clueFromHit(hit *protocol.Event) Clue {
	clue := Clue{Type: hit.Type, Time: w.now, Origin: w.self.Pos, Angle: hit.Angle, Damage: hit.Damage}
	if m := w.store.find(hit.From); m != nil && m.Visible {
		clue.From = m.ID
		clue.Angle = protocol.Some(hit.Angle.Or(m.Pos.Sub(w.self.Pos).Angle()))
	}
	sector := w.options.HitDegrees * degree
	clue.Angle.Value = grid.Turn(0, math.Round(grid.Turn(0, clue.Angle.Value)/sector)*sector)
	return clue
}

func (w *World) hear(sound *protocol.Event) {
	if !sound.Pos.Present || !w.self.Alive() || sound.Team != "" && sound.Team == w.team {
		return
	}
	distance := sound.Pos.Value.Dist(w.self.Pos)
	if own := sound.Team == "" && distance <= w.rules.Radius+w.options.Touch; own || distance > w.options.Hearing {
		return
	}
	// A fixed lattice, unlike noise, cannot be averaged away.
	blur := func(x float64) float64 { return (math.Floor(x/w.options.SoundBlur) + 0.5) * w.options.SoundBlur }
	place := protocol.Some(grid.Vec{X: blur(sound.Pos.Value.X), Y: blur(sound.Pos.Value.Y)})
	for i := range w.clues {
		if w.clues[i].Place == place && w.clues[i].What == sound.What {
			w.clues = slices.Delete(w.clues, i, i+1)
			break
		}
	}
	w.addClue(Clue{
		Type: sound.Type, Time: w.now, Origin: w.self.Pos, What: sound.What,
		Place: place, Angle: protocol.Some(place.Value.Sub(w.self.Pos).Angle()),
	})
}

func (w *World) addClue(clue Clue) {
	if len(w.clues) == maxClues {
		oldest := max(slices.IndexFunc(w.clues, func(c Clue) bool { return c.Type == protocol.EventSound }), 0)
		if clue.Type == protocol.EventSound && w.clues[oldest].Type == protocol.EventHit {
			return
		}
		w.clues = slices.Delete(w.clues, oldest, oldest+1)
	}
	w.clues = append(w.clues, clue)
}
