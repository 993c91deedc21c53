package probe

import (
	"math"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

// snapshot is a perception and when it came.
type snapshot struct {
	*protocol.Perception
	at time.Time
}

// entity returns the body itself or what it sees, or nil if neither has that id.
func (s snapshot) entity(id protocol.ID) *protocol.Entity {
	if id == s.Self.ID {
		return &s.Self.Entity
	}
	for i := range s.Seen {
		if s.Seen[i].ID == id {
			return &s.Seen[i]
		}
	}
	return nil
}

// canAct reports whether the body is alive and not stunned.
func (s snapshot) canAct() bool { return s.Self.Alive() && !has(&s.Self.Entity, protocol.EffectStun) }

func (s snapshot) cooldown(a *protocol.Ability) float64 {
	seconds, _ := s.Self.Cooldowns.Get(a.Name)
	return max(seconds, 0)
}

// rounds returns how often a can be used without a reload.
func (s snapshot) rounds(a *protocol.Ability) float64 {
	if a.Magazine == 0 {
		return s.spare(a)
	}
	loaded, _ := s.Self.Loaded.Get(a.Name)
	return loaded
}

// spare returns the ammunition outside a's magazine.
func (s snapshot) spare(a *protocol.Ability) float64 {
	if a.Ammo == "" {
		return math.Inf(1)
	}
	count, _ := s.Self.Items.Get(a.Ammo)
	return count
}

func has(e *protocol.Entity, effect string) bool {
	seconds, _ := e.Effects.Get(effect)
	return seconds > 0
}
