package behavior

import (
	"fmt"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// obstacles keeps a bot from the objectives that it cannot play, and says why.
type obstacles struct {
	shelved  ignoreList // objectives that a trip has lately failed to get to
	cutOff   []job      // that the last deal found no way to
	orphaned setback    // a flag's carrier is unknown
	reported []string   // phrase keys
}

// report tells the players and the log of a kind of obstacle, the first time that it is met.
func (o *obstacles) report(b *brain.Bot, key string, m *perception.Memory, place grid.Vec, problem string) {
	if slices.Contains(o.reported, key) {
		return
	}
	o.reported = append(o.reported, key)
	b.Notify(0, key)
	b.Warn("objective", fmt.Sprintf("%s %d at (%.1f, %.1f) %s", m.Kind, m.ID, place.X, place.Y, problem))
}

// rulesOut reports whether the team should leave an objective alone for now.
func (o *obstacles) rulesOut(b *brain.Bot, m *perception.Memory) bool {
	const rosterLag = 2 // seconds by which a roster may come late
	if m.Carrier == 0 || isKnownPlayer(b, m.Carrier) {
		return o.shelved.has(m.ID, b.Now()) || b.SafeZoneDepth(m.Pos, 0) < -m.Radius
	}
	if o.orphaned.lasts(b) > rosterLag {
		o.report(b, "unknown_carrier", m, m.Pos, fmt.Sprintf("has the carrier %d, who is not in the roster; it is left alone", m.Carrier))
	}
	return true
}

// isKnownPlayer is true of anybody in a game that sends no roster.
func isKnownPlayer(b *brain.Bot, id protocol.ID) bool {
	return len(b.Roster()) == 0 || id == b.Self().ID || b.World().Recall(id) != nil ||
		slices.ContainsFunc(b.Roster(), func(p protocol.Player) bool { return p.ID == id })
}

// playable removes the jobs that no way leads to, and those of taking a flag if
// none leads to where it would score. The bot's present job stays, since its
// trip waits for a door.
func (o *obstacles) playable(b *brain.Bot, jobs []job, present *job) []job {
	o.cutOff = o.cutOff[:0]
	bases, basesCutOff := 0, 0
	for j := range scoringJobs(b) {
		bases++
		if present.role != roleCarry && o.isCutOff(b, j) {
			basesCutOff++
		}
	}
	return slices.DeleteFunc(jobs, func(j job) bool {
		if j.role == present.role && j.objective == present.objective {
			return false
		}
		takesFlag := j.role == roleAttack && b.World().Recall(j.objective).Kind == protocol.KindFlag
		return takesFlag && bases > 0 && basesCutOff == bases || o.isCutOff(b, j)
	})
}

func (o *obstacles) isCutOff(b *brain.Bot, j job) bool {
	if j.follows || b.Graph().Reachable(b.Pos(), j.place(b), j.reach(b)) {
		return false
	}
	o.cutOff = append(o.cutOff, j)
	m, problem := b.World().Recall(j.objective), "cannot be reached"
	if m.Kind == protocol.KindFlag && !j.atHome && !isAtHome(m) {
		return true // a body dropped it there, so it is no fault of the map
	}
	if b.World().Map().At(b.World().Map().CellAt(j.place(b))).StopsBodies() {
		problem = "lies inside a wall"
	}
	o.report(b, "no_way_to_"+string(m.Kind), m, j.place(b), problem+"; it is left alone until a way opens")
	return true
}

// wayHasOpened reports whether a change to the map has brought a job within reach.
func (o *obstacles) wayHasOpened(b *brain.Bot) bool {
	return len(b.World().Changed()) > 0 && slices.ContainsFunc(o.cutOff, func(j job) bool {
		return b.World().Recall(j.objective) != nil && b.Graph().Reachable(b.Pos(), j.place(b), j.reach(b))
	})
}
