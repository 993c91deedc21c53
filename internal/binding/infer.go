package binding

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// blameTicks is how many ticks of flight away a projectile may last have been
// seen and still be taken for the one that hit.
const blameTicks = 3

// inferEvents appends what must have happened between the last two scenes.
func (s *Seat) inferEvents(events []protocol.Event) []protocol.Event {
	told, self := s.binding.told, &s.scene.self
	if was := s.before.self.HP; !told[protocol.EventHit] && s.scene.embodied && was.Present && self.HP.Present && self.HP.Value < was.Value {
		events = append(events, s.hit(was.Value-self.HP.Value))
	}
	if !told[protocol.EventDied] && s.before.self.Alive() && s.before.embodied && !s.scene.embodied {
		events = append(events, protocol.Event{Type: protocol.EventDied, ID: s.id})
	}
	for i := range s.scene.bodies {
		now := &s.scene.bodies[i]
		switch was := s.before.find(now.ID); {
		case was != nil && was.Alive() && !now.Alive() && !told[protocol.EventDied]:
			events = append(events, protocol.Event{Type: protocol.EventDied, ID: now.ID, By: s.killerOf(now)})
		case was == nil && now.Kind == protocol.KindProjectile && now.owner != s.id && !told[protocol.EventSound]:
			if now.Pos.Dist(self.Pos) <= s.binding.rules.Sight {
				events = append(events, protocol.Event{Type: protocol.EventSound, What: "shot", Pos: protocol.Some(now.Pos), Team: now.Team})
			}
		}
	}
	return events
}

func (s *Seat) hit(damage float64) protocol.Event {
	self := &s.before.self
	event := protocol.Event{Type: protocol.EventHit, Damage: damage}
	culprit := s.culprit(self)
	switch {
	case culprit == nil:
	case culprit.Kind != protocol.KindProjectile:
		event.From, event.Angle = culprit.ID, protocol.Some(culprit.Pos.Sub(self.Pos).Angle())
	default:
		back := grid.Vec{}.Sub(culprit.Vel.Or(self.Pos.Sub(culprit.Pos)))
		event.From, event.Angle = culprit.owner, protocol.Some(back.Angle())
	}
	return event
}

func (s *Seat) killerOf(victim *body) protocol.ID {
	if victim.killer != 0 {
		return victim.killer
	}
	if culprit := s.culprit(victim); culprit != nil && culprit.Kind == protocol.KindProjectile {
		return culprit.owner
	}
	return 0
}

// culprit returns what most likely hurt victim: the nearest projectile that has
// just gone, or else a monster or hazard that touched it.
func (s *Seat) culprit(victim *body) *body {
	rules := &s.binding.rules
	var shot, toucher *body
	shotWithin, touchWithin := 2*rules.Radius+1+blameTicks*rules.Weapon.Speed/s.binding.TickRate, 2*rules.Radius+0.5
	for i := range s.before.bodies {
		other := &s.before.bodies[i]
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
