package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// safeZoneWarning is how many seconds before the edge of a safe zone passes a
// place that it counts as a hazard. That leaves time to walk round a wall.
const safeZoneWarning = 4

// outsideSafeZone reports whether p is outside the safe zones, or is about to be.
func outsideSafeZone(b *brain.Bot, p grid.Vec) bool { return b.SafeZoneDepth(p, safeZoneWarning) < 0 }

// nearSafeZoneEdge adds a margin to [outsideSafeZone], so that a bot does not stop at the very edge.
func nearSafeZoneEdge(b *brain.Bot, p grid.Vec) bool {
	return b.SafeZoneDepth(p, 2*safeZoneWarning) < 2*b.Rules().Radius
}

// enterSafeZone heads for the middle of the safe zone whose edge is nearest, or
// for any part of it if there is no way to the middle.
func enterSafeZone(b *brain.Bot) task.Status {
	var zone *perception.Memory
	least := math.Inf(1)
	for _, m := range b.World().Objectives() {
		gap := b.Pos().Dist(m.Pos) - m.Radius
		if m.Kind == protocol.KindSafeZone && gap < least && b.Graph().Reachable(b.Pos(), m.Pos, m.Radius) {
			zone, least = m, gap
		}
	}
	if zone == nil {
		return task.Failed
	}
	trip := brain.Trip{To: zone.Pos, Risk: math.MaxFloat64} // staying outside is worse than any way in
	for _, share := range [...]float64{0.2, 0.5, 0.8, 1} {
		trip.Within = share * zone.Radius
		if b.Graph().Reachable(b.Pos(), trip.To, trip.Within) {
			break
		}
	}
	return tripStatus(b.GoTo(trip))
}
