package engine

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// hitSearchTicks is how many ticks of flight away a projectile may last have been
// seen and still be taken for the one that hit.
const hitSearchTicks = 3

// inferEvents appends what must have happened between the last two scenes.
func (s *Session) inferEvents(events []protocol.Event) []protocol.Event {
	given, self := s.binding.GivenEvents, &s.scene.self
	s.attackerSearches = 0
	if was := s.previous.self.HP; !given[protocol.EventHit] && s.scene.hasBody && was.Present && self.HP.Present && self.HP.Value < was.Value {
		events = append(events, s.hit(was.Value-self.HP.Value))
	}
	if !given[protocol.EventDied] {
		events = s.inferDeaths(events)
	}
	if given[protocol.EventSound] {
		return events
	}
	for i := s.scene.players; i < len(s.scene.bodies); i++ {
		b := &s.scene.bodies[i]
		if b.Kind == protocol.KindProjectile && b.owner != s.id && s.previous.find(b.ID) == nil && b.Pos.Dist(self.Pos) <= s.binding.MetricRules.Sight {
			events = append(events, protocol.Event{Type: protocol.EventSound, What: "shot", Pos: protocol.Some(b.Pos), Team: b.Team})
		}
	}
	return events
}

func (s *Session) hit(damage float64) protocol.Event {
	self := &s.previous.self
	event := protocol.Event{Type: protocol.EventHit, Damage: damage}
	attacker := s.likelyAttacker(self)
	switch {
	case attacker == nil:
	case attacker.Kind != protocol.KindProjectile:
		event.From, event.Angle = attacker.ID, protocol.Some(attacker.Pos.Sub(self.Pos).Angle())
	default:
		back := grid.Vec{}.Sub(attacker.Vel.Or(self.Pos.Sub(attacker.Pos)))
		event.From, event.Angle = attacker.owner, protocol.Some(back.Angle())
	}
	return event
}

// likelyAttacker returns what most likely hurt victim: the nearest projectile that has
// just gone, or else a monster or hazard that touched it.
func (s *Session) likelyAttacker(victim *body) *body {
	s.attackerSearches++
	if s.attackerSearches > maxAttackerSearches {
		return nil
	}
	rules := &s.binding.MetricRules
	var shot, toucher *body
	shotWithin := 2*rules.Radius + 1 + hitSearchTicks*s.controls.fastestShot/s.binding.TickRate // metres
	touchWithin := 2*rules.Radius + 0.5
	for i := range s.previous.bodies {
		other := &s.previous.bodies[i]
		if other.ID == victim.ID || other.owner == victim.ID || other.FriendlyTo(victim.Team) && !rules.FriendlyFire {
			continue
		}
		gap := other.Pos.Dist(victim.Pos) - other.Radius
		if other.Kind == protocol.KindProjectile && gap < shotWithin && s.scene.find(other.ID) == nil {
			shot, shotWithin = other, gap
		} else if (other.Kind == protocol.KindMonster || other.Kind == protocol.KindHazard) && gap < touchWithin {
			toucher, touchWithin = other, gap
		}
	}
	if shot != nil {
		return shot
	}
	return toucher
}
