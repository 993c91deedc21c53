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
	if was := s.previous.self.HP; !given[protocol.EventHit] && s.scene.hasBody && was.Present && self.HP.Present && self.HP.Value < was.Value {
		events = append(events, s.hit(was.Value-self.HP.Value))
	}
	if !given[protocol.EventDied] && s.previous.self.Alive() && s.previous.hasBody && !s.scene.hasBody {
		events = append(events, protocol.Event{Type: protocol.EventDied, ID: s.id})
	}
	for i := range s.scene.bodies {
		now := &s.scene.bodies[i]
		switch was := s.previous.find(now.ID); {
		case was != nil && was.Alive() && !now.Alive() && !given[protocol.EventDied]:
			events = append(events, protocol.Event{Type: protocol.EventDied, ID: now.ID, By: s.killerOf(now)})
		case was == nil && now.Kind == protocol.KindProjectile && now.owner != s.id && !given[protocol.EventSound]:
			if now.Pos.Dist(self.Pos) <= s.binding.MetricRules.Sight {
				events = append(events, protocol.Event{Type: protocol.EventSound, What: "shot", Pos: protocol.Some(now.Pos), Team: now.Team})
			}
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

func (s *Session) killerOf(victim *body) protocol.ID {
	if victim.killer != 0 {
		return victim.killer
	}
	if attacker := s.likelyAttacker(victim); attacker != nil && attacker.Kind == protocol.KindProjectile {
		return attacker.owner
	}
	return 0
}

// likelyAttacker returns what most likely hurt victim: the nearest projectile that has
// just gone, or else a monster or hazard that touched it.
func (s *Session) likelyAttacker(victim *body) *body {
	rules := &s.binding.MetricRules
	var shot, toucher *body
	shotWithin := 2*rules.Radius + 1 + hitSearchTicks*rules.Weapon.Speed/s.binding.TickRate // metres
	touchWithin := 2*rules.Radius + 0.5
	for i := range s.previous.bodies {
		other := &s.previous.bodies[i]
		gap := other.Pos.Dist(victim.Pos) - other.Radius
		if other.ID == victim.ID || other.owner == victim.ID || other.FriendlyTo(victim.Team) && !rules.FriendlyFire {
			continue
		}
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
