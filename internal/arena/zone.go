package arena

import (
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

// takerData is a zone's data while that side's progress stands. It is shared, and never changes.
var takerData = [2]protocol.Data{{"taker": Blue}, {"taker": Red}}

func (g *Game) runZones() {
	if g.round.Over() {
		return
	}
	for i := range g.objectives {
		zone := &g.objectives[i]
		g.contest(zone)
		if holder := slices.Index(Teams[:], zone.Team); holder >= 0 && g.tick%TickRate == 0 {
			g.score(holder)
		}
	}
}

// contest moves a zone's change of hands on by one tick. Progress stands still while
// both teams are inside, and runs back while the team that made it is away.
func (g *Game) contest(zone *objective) {
	inside := g.nearestInside(zone)
	if inside[0] != nil && inside[1] != nil {
		return
	}
	for side, p := range inside {
		if p != nil && zone.heldTicks == 0 {
			zone.taker = side
		}
	}
	taker := inside[zone.taker]
	if taker != nil && taker.Team != zone.Team {
		zone.heldTicks++
	} else {
		zone.heldTicks = max(0, zone.heldTicks-1)
	}
	if zone.heldTicks == captureTicks {
		zone.heldTicks = 0
		zone.Team = taker.Team
		taker.stats.Captures++
		g.scoresChanged = true
		g.announce(eventZone, zone, whatCaptured, taker.ID)
	}
	zone.Progress = float64(zone.heldTicks) / captureTicks
	zone.Data = nil
	if zone.heldTicks > 0 {
		zone.Data = takerData[zone.taker]
	}
}

// nearestInside returns each side's living player who is nearest to a zone's centre, or nil if none is inside.
func (g *Game) nearestInside(zone *objective) (nearest [2]*player) {
	for _, p := range g.turnOrder {
		if !p.Alive() || !within(p.Pos, zone.Pos, zone.Radius) {
			continue
		}
		if rival := nearest[p.side]; rival == nil || p.Pos.Dist(zone.Pos) < rival.Pos.Dist(zone.Pos) {
			nearest[p.side] = p
		}
	}
	return nearest
}
