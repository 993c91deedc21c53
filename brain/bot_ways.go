package brain

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
)

const (
	// maxWays is how many destinations a bot remembers the way to.
	maxWays = 16
	// wayMemory is how many seconds it remembers one after it last measured it.
	wayMemory = 15
	// measureInterval is how many seconds pass between measurements of the route being followed.
	measureInterval = 0.25
)

// way is what the bot has found out about getting to one place, by measuring
// the route that it planned there. Choices of a place use these records, so
// they cost no path search of their own: a bot sets out for what looks best,
// learns the true cost in that tick, and may choose again.
type way struct {
	from, to grid.Vec
	time     float64 // of the measurement
	measured bool
	length   float64 // metres
	damage   float64 // expected from fixed hazards
	fire     float64 // expected from enemies, beyond what it risks by staying
	careful  bool    // the usual route was too harmful, so it takes any detour
	evaded   float64 // seconds spent giving way to moving hazards
}

// ways holds the records, and memory for measuring.
type ways struct {
	records []way
	legs    []leg
}

// recallWay returns the record of the way to p, or nil.
func (b *Bot) recallWay(p grid.Vec) *way {
	samePlace := 3 * b.Rules().Radius
	for i := range b.ways.records {
		w := &b.ways.records[i]
		if gap := w.to.Sub(p); gap.Dot(gap) <= samePlace*samePlace && b.remembers(w) {
			return w
		}
	}
	return nil
}

func (b *Bot) remembers(w *way) bool { return math.Abs(b.Now()-w.time) < wayMemory }

// wayTo returns the record of the way to p. A new one replaces the oldest.
func (b *Bot) wayTo(p grid.Vec) *way {
	if w := b.recallWay(p); w != nil {
		w.to = p // it follows a goal that moves
		return w
	}
	if len(b.ways.records) < maxWays {
		b.ways.records = append(b.ways.records, way{time: math.Inf(-1)})
	}
	records := b.ways.records
	oldest := &records[0]
	for i := range records {
		if records[i].time < oldest.time {
			oldest = &records[i]
		}
	}
	*oldest = way{to: p, time: b.Now()}
	return oldest
}

// measure brings w up to date from the route being followed.
func (b *Bot) measure(w *way, trip Trip) {
	legs := b.legsOf(b.body.navigator.Path(), trip)
	w.from, w.time, w.measured = b.Pos(), b.Now(), true
	w.length = b.body.navigator.Remaining()
	w.damage = b.damageOfRoute(legs)
	w.fire = b.enemyFireOn(legs)
}

// legsOf times a walk along route that ends Within the trip's distance of its
// last point. The result is valid until the next call.
func (b *Bot) legsOf(route []grid.Vec, trip Trip) []leg {
	speed := b.Rules().Speed
	if trip.Pace > 0 {
		speed *= min(trip.Pace, 1)
	}
	legs := b.ways.legs[:0]
	from, start := b.Pos(), b.Delay()
	for _, to := range route {
		seconds := from.Dist(to) / speed
		legs = append(legs, leg{from, to, start, seconds})
		from = to
		start += seconds
	}
	for i := range legs {
		legs[i] = legs[i].until(start - trip.Within/speed)
	}
	b.ways.legs = legs
	return legs
}

// enemyFireOn returns the damage to expect on legs where more enemies can shoot
// at the bot than where it is.
func (b *Bot) enemyFireOn(legs []leg) float64 {
	const (
		sampleInterval = 0.5 // seconds
		hitShare       = 0.4 // of the shots at a runner
	)
	hostile, terrain := b.field.Hostile, b.world.Map()
	if hostile.Empty() {
		return 0
	}
	here := hostile.At(terrain.CellAt(b.Pos()))
	exposure := 0.0 // enemies times seconds
	for _, l := range legs {
		samples := math.Ceil(l.seconds / sampleInterval)
		for i := 0.5; i < samples; i++ {
			p := l.from.Add(l.to.Sub(l.from).Scale(i / samples))
			exposure += float64(max(hostile.At(terrain.CellAt(p))-here, 0)) / influence.Unit * l.seconds / samples
		}
	}
	weapon := &b.Rules().Weapon
	return exposure * hitShare * weapon.Damage / max(weapon.Cooldown, b.TickSpan())
}

// TravelCost returns what a trip would cost, in metres: its length, and its
// harm as the detour that it would be worth to avoid. It is infinite if
// [Bot.GoTo] would refuse the trip as too harmful.
//
// It searches for no path. For a place that the bot has not lately set out for
// it is usually the straight distance, and it is never less. So choose again
// now and then during a trip.
func (b *Bot) TravelCost(trip Trip) float64 {
	if b.leavesSafeZones(trip) {
		return math.Inf(1)
	}
	cost := b.Pos().Dist(trip.To)
	w := b.recallWay(trip.To)
	if w == nil {
		w = b.harmfulWayNear(trip.To)
	}
	if w == nil || !w.measured {
		return cost
	}
	if w.careful && !b.accepts(trip, w.damage) {
		return math.Inf(1)
	}
	cost = max(cost, w.length-w.from.Dist(b.Pos())-w.to.Dist(trip.To))
	if health := b.Self().HP.Value; health > 0 {
		cost += b.def.tuning.HealthWorth * (w.damage + w.fire) / health
	}
	return cost
}

// harmfulWayNear returns the record of a harmful way to a place from which p is
// a straight, safe walk, or nil. The way to p can hardly be any better.
func (b *Bot) harmfulWayNear(p grid.Vec) *way {
	for i := range b.ways.records {
		if w := &b.ways.records[i]; w.damage > 0 && b.remembers(w) && !b.hazardBetween(w.to, p) && b.Graph().Clear(w.to, p) {
			return w
		}
	}
	return nil
}
