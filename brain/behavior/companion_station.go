package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
)

// Companions keep apart by these distances between centres, in body radii.
const (
	crowdedWithin  = 4   // one moves away
	stationSpacing = 5.2 // the place that it moves to; more, since it stops a radius short
)

// station returns the trip to this companion's place by the partner: its own
// if that is free, or else the best that is.
func (f *follow) station(b *brain.Bot, partner *perception.Memory) brain.Trip {
	trip := brain.Trip{To: f.ownPlace(b, partner), Within: b.Rules().Radius, Daring: 0.5}
	if isFreeStation(b, partner, trip.To) {
		return trip
	}
	if place, found := f.sparePlace(b, partner); found {
		trip.To = place
	} else if nearHazard(b, partner.Pos) {
		trip.To = b.Pos()
	} else {
		trip.To, trip.Within = partner.Pos, f.Rest
	}
	return trip
}

// ownPlace fans the companions out behind a walking partner, in order of id. By
// one who stands, it is on the side from which the bot comes.
func (f *follow) ownPlace(b *brain.Bot, partner *perception.Memory) grid.Vec {
	const (
		fan         = math.Pi / 4 // between neighbours
		longestLead = 0.4         // seconds
	)
	distance := f.Rest - b.Rules().Radius/2
	if !f.underWay(partner) {
		return partner.Pos.Add(b.Pos().Sub(partner.Pos).Unit().Scale(distance))
	}
	rank := 0
	for _, p := range b.Roster() {
		if p.Partner == partner.ID && p.ID < b.Self().ID {
			rank++
		}
	}
	// Ranks 0, 1, 2, 3 and on stand at 0, +1, -1, +2 fans from straight behind.
	offset := fan * float64((rank+1)/2*(rank%2*2-1))
	place := partner.Pos.Add(grid.Heading(f.behind + offset).Scale(distance))
	if gap := b.Pos().Dist(place); gap > b.Rules().Radius {
		// Heading for where the place will be cuts the corners of the partner's way.
		place = place.Add(partner.Velocity.Scale(min(gap/b.Rules().Speed, longestLead)))
	}
	return place
}

// sparePlace searches rings round the partner for a free place that is near
// both the bot and the partner. The outer rings serve in a corridor that other
// companions fill, or when the partner stands in a hazard.
func (f *follow) sparePlace(b *brain.Bot, partner *perception.Memory) (best grid.Vec, found bool) {
	const (
		directions = 16
		rings      = 16
		ringCost   = 2 // metres of walking that a metre nearer to the partner is worth
	)
	ringGap := stationSpacing * b.Rules().Radius / 2
	least := math.Inf(1)
	for i := range directions {
		direction := grid.Heading(2 * math.Pi * float64(i) / directions)
		for ring := range rings {
			beyond := ringGap * float64(ring)
			p := partner.Pos.Add(direction.Scale(f.Rest - b.Rules().Radius/2 + beyond))
			cost := b.Pos().Dist(p) + ringCost*beyond
			if cost >= least || !b.Graph().Clear(partner.Pos, p) {
				break // and so it is further out
			}
			if isFreeStation(b, partner, p) {
				best, least, found = p, cost, true
			}
		}
	}
	return best, found
}

func isFreeStation(b *brain.Bot, partner *perception.Memory, p grid.Vec) bool {
	return !nearHazard(b, p) && !isCrowded(b, partner, p, stationSpacing) && b.Graph().Clear(partner.Pos, p)
}

// isCrowded reports whether a companion that this one yields to is within some
// body radii of p. It yields to one that is clearly nearer to the partner, since
// they could not swap places in a corridor, and otherwise to a lower id.
func isCrowded(b *brain.Bot, partner *perception.Memory, p grid.Vec, radii float64) bool {
	radius := b.Rules().Radius
	for _, other := range b.Roster() {
		if other.Partner != partner.ID || other.ID == b.Self().ID {
			continue
		}
		m := b.World().Recall(other.ID)
		if m == nil || !m.Alive() || m.Pos.Dist(p) >= radii*radius {
			continue
		}
		lead := b.Self().Pos.Dist(partner.Pos) - m.Pos.Dist(partner.Pos)
		if lead > 1.5*radius || lead > -1.5*radius && other.ID < b.Self().ID {
			return true
		}
	}
	return false
}
