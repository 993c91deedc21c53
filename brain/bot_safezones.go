package brain

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// safeZoneSampleSpan is the seconds over which the movement of a safe zone is
	// measured, since a server may change it in steps.
	safeZoneSampleSpan = 1
	// outsideDanger is what a path counts for ground outside the safe zones.
	outsideDanger = 2
)

// circle is a safe zone at one time.
type circle struct {
	centre grid.Vec
	radius float64
}

// safeZone is a safe zone and how it has lately changed.
type safeZone struct {
	id protocol.ID
	circle
	velocity  grid.Vec
	shrinking float64 // metres of radius a second

	sample     circle
	sampleTime float64
}

// trackSafeZones brings b.safeZones up to date.
func (b *Bot) trackSafeZones() {
	b.safeZones = slices.DeleteFunc(b.safeZones, func(z safeZone) bool {
		m := b.world.Recall(z.id)
		return m == nil || m.Kind != protocol.KindSafeZone
	})
	for _, m := range b.world.Objectives() {
		if m.Kind != protocol.KindSafeZone {
			continue
		}
		now := circle{m.Pos, m.Radius}
		i := slices.IndexFunc(b.safeZones, func(z safeZone) bool { return z.id == m.ID })
		if i < 0 {
			i = len(b.safeZones)
			b.safeZones = append(b.safeZones, safeZone{id: m.ID, sample: now, sampleTime: b.Now()})
		}
		b.safeZones[i].observe(now, b.Now())
	}
}

func (z *safeZone) observe(now circle, time float64) {
	z.circle = now
	if elapsed := math.Abs(time - z.sampleTime); elapsed >= safeZoneSampleSpan {
		z.velocity = now.centre.Sub(z.sample.centre).Scale(1 / elapsed)
		z.shrinking = (z.sample.radius - now.radius) / elapsed
		z.sample, z.sampleTime = now, time
	}
}

// SafeZoneDepth returns how many metres p will be inside the safe zones some
// seconds from now, if their edges close in as they lately have, but by no more
// than half a radius. It is negative outside, and infinite in a game that has none.
func (b *Bot) SafeZoneDepth(p grid.Vec, seconds float64) float64 {
	if len(b.safeZones) == 0 {
		return math.Inf(1)
	}
	depth := math.Inf(-1)
	for i := range b.safeZones {
		z := &b.safeZones[i]
		outward := p.Sub(z.centre)
		edgeSpeed := max(z.shrinking-z.velocity.Dot(outward.Unit()), 0)
		depth = max(depth, z.radius-outward.Len()-min(edgeSpeed*seconds, z.radius/2))
	}
	return depth
}

// leavesSafeZones reports whether a trip ends outside the safe zones, and
// further out than the bot is, although no order sends it there.
func (b *Bot) leavesSafeZones(trip Trip) bool {
	return len(b.safeZones) > 0 && b.SafeZoneDepth(trip.To, 0)+trip.Within < min(b.SafeZoneDepth(b.Pos(), 0), 0) && !b.orderNames(trip.To)
}

// keepsInSafeZones reports whether paths should pay for ground outside the safe
// zones. From outside, the shortest way in is best.
func (b *Bot) keepsInSafeZones() bool {
	return len(b.safeZones) > 0 && b.SafeZoneDepth(b.Pos(), 0) >= 0
}
