package brain

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
)

// evasionPatience is how many seconds a trip gives way to moving hazards
// before it goes through one that it can afford.
const evasionPatience = 10

// setLane adds the lane ahead of a moving hazard to the hazard layer, so that
// no place is chosen in it. The lanes are also kept in a layer of their own,
// for [pathDanger] to take out again.
func (b *Bot) setLane(h *hazard, profile influence.Profile) {
	const (
		overrun  = 3 // reaches beyond the foresight, so that the nearest way out is to the side
		maxMarks = 16
	)
	if b.hazards.lanes == nil {
		b.hazards.lanes = influence.NewLayer(b.world.Map())
	}
	length := hazardForesight*h.vel.Len() + overrun*h.reach
	gaps := int64(min(math.Ceil(length/h.reach), maxMarks-1))
	for i := range gaps + 1 {
		id := -1 - int64(h.id)*maxMarks - i // negative, so that no entity has it
		pos := h.at(b.Now()).Add(h.vel.Unit().Scale(length * float64(i) / float64(gaps)))
		b.field.Hazard.Set(id, pos, profile)
		b.hazards.lanes.Set(id, pos, profile)
	}
}

// pathDanger is the [nav.Danger] of a bot's paths: its influence layers, but
// with each moving hazard where it will be when the bot can get there, and
// with the ground outside the safe zones.
type pathDanger Bot

func (d *pathDanger) Danger(c grid.Cell) float64 {
	danger := float64(d.field.Danger(c)) / influence.Unit
	if !d.hazards.anyMoves && len(d.safeZones) == 0 {
		return danger
	}
	b, sources := (*Bot)(d), &d.def.tuning.Sources
	p := b.world.Map().Centre(c)
	arrival := b.Delay() + b.Pos().Dist(p)/b.Rules().Speed
	if b.SafeZoneDepth(p, arrival) < 0 && b.keepsInSafeZones() {
		danger += outsideDanger
	}
	if b.hazards.anyMoves {
		danger -= float64(b.hazards.lanes.At(c)) / influence.Unit
	}
	for i := range b.hazards.known {
		if h := &b.hazards.known[i]; h.moves() && b.reaches(h, p, arrival, h.reach+2*sources.Margin) {
			danger += sources.Hazard.Strength
		}
	}
	return danger
}

// evade changes this tick's move if following the route would meet a moving
// hazard: to a stop or a run aside, whichever is safest and least of a change.
func (b *Bot) evade(trip Trip, w *way) {
	const (
		directions    = 12
		deviationCost = 1e-3 // of the damage on the route, for each unit of difference from its move
	)
	if !b.hazards.anyMoves {
		return
	}
	onRoute := b.damageSoon(b.body.navigator.Path(), trip)
	if onRoute == 0 || w.evaded > evasionPatience && b.affords(trip, onRoute) {
		return
	}
	pos, wanted := b.Pos(), b.MoveSoFar()
	best, least := wanted, onRoute
	consider := func(move grid.Vec) {
		free, _ := b.world.Map().Cast(pos, pos.Add(move.Scale(b.Rules().Speed*hazardForesight)), grid.Terrain.StopsBodies)
		end := pos.Add(move.Scale(max(free-b.Rules().Radius, 0)))
		run := []grid.Vec{end}
		damage := b.damageSoon(run, Trip{}) + b.damageOfRoute(b.legsOf(run, Trip{}))
		if cost := damage + onRoute*deviationCost*move.Dist(wanted); cost < least {
			best, least = move, cost
		}
	}
	consider(grid.Vec{})
	for i := range directions {
		consider(grid.Heading(wanted.Angle() + 2*math.Pi*float64(i)/directions))
	}
	if best != wanted {
		w.evaded += b.TickSpan()
		b.Move(best)
	}
}

// damageSoon returns the damage that moving hazards will do within their
// foresight to a bot that walks a route and then stays at its end.
func (b *Bot) damageSoon(route []grid.Vec, trip Trip) (damage float64) {
	legs := b.legsOf(route, trip)
	stay := leg{from: b.Pos(), to: b.Pos(), start: b.Delay(), seconds: hazardForesight}
	if len(legs) > 0 {
		last := legs[len(legs)-1]
		stay.from, stay.to, stay.start = last.to, last.to, last.start+last.seconds
	}
	legs = append(legs, stay)
	for i := range b.hazards.known {
		if h := &b.hazards.known[i]; h.moves() {
			for _, l := range legs {
				damage += b.damageOn(h, l.until(b.Delay()+hazardForesight), h.reach+b.def.tuning.Sources.Margin)
			}
		}
	}
	return damage
}

// until returns the part of l that is walked within some seconds from now.
func (l leg) until(seconds float64) leg {
	if left := max(seconds-l.start, 0); left < l.seconds {
		l.to = l.from.Add(l.to.Sub(l.from).Scale(left / l.seconds))
		l.seconds = left
	}
	return l
}
