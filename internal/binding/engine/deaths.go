package engine

import (
	"cmp"
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

const (
	// A body that goes further than this many times its top speed allows, and
	// respawnGap metres more, has been put somewhere else.
	respawnSpeedFactor = 4
	respawnGap         = 2

	maxKillsATick = 16 // for each player; a counter that rises by more has been set, not counted
)

// inferDeaths appends a "died" for each death between the last two scenes.
func (s *Session) inferDeaths(events []protocol.Event) []protocol.Event {
	first := len(events)
	for i := range s.previous.players {
		if was := &s.previous.bodies[i]; was.Alive() && s.scene.find(was.ID) == nil && s.diedVanishing(was) {
			events = append(events, protocol.Event{Type: protocol.EventDied, ID: was.ID, By: s.shooterOf(was)})
		}
	}
	for i := range s.scene.bodies {
		now := &s.scene.bodies[i]
		if !now.HP.Present && now.Kind != protocol.KindPlayer {
			continue
		}
		if was := s.previous.find(now.ID); was != nil && s.died(was, now) {
			events = append(events, protocol.Event{Type: protocol.EventDied, ID: now.ID, By: s.killerOf(was, now)})
			if now.ID == s.id {
				s.controls.repeatHeld()
			}
		}
	}
	return s.creditKills(events, first)
}

// diedVanishing reports whether a player who is gone has died. Others than the
// bot itself may only have left, or gone out of view.
func (s *Session) diedVanishing(was *body) bool {
	return was.ID == s.id || !s.roster.partial && s.shotFatally(was)
}

func (s *Session) shotFatally(was *body) bool {
	return was.HP.Value <= s.controls.mostDamage && s.shooterOf(was) != 0
}

func (s *Session) died(was, now *body) bool {
	if was.deaths.Present && now.deaths.Present {
		return now.deaths.Value > was.deaths.Value
	}
	return was.Alive() && (!now.Alive() || now.Kind == protocol.KindPlayer && s.respawned(was, now))
}

// respawned reports whether a player died and came back between two scenes, so
// that none showed it dead. Any one sign has another cause, such as a teleporter
// or a pickup, so it takes two of: a jump, more health, and a fatal shot.
func (s *Session) respawned(was, now *body) bool {
	rules := &s.binding.MetricRules
	travel := respawnGap + respawnSpeedFactor*rules.Speed*s.scene.at.Sub(s.previous.at).Seconds()
	step := now.Pos.Sub(was.Pos)
	jumped := step.Dot(step) > travel*travel
	healed := now.HP.Value > was.HP.Value && now.HP.Value >= now.MaxHP
	return jumped && healed || (jumped || healed) && s.shotFatally(was)
}

func (s *Session) killerOf(was, now *body) protocol.ID {
	if now.killer != 0 {
		return now.killer
	}
	if now.Alive() { // it has respawned elsewhere
		return s.shooterOf(was)
	}
	return s.shooterOf(now)
}

func (s *Session) shooterOf(victim *body) protocol.ID {
	if attacker := s.likelyAttacker(victim); attacker != nil && attacker.Kind == protocol.KindProjectile {
		return attacker.owner
	}
	return 0
}

// creditKills makes the deaths from events[first] on agree with the players'
// counters of kills, which are certain where a killer is only a guess. A kill
// with no death to match is of a victim that nobody sees.
func (s *Session) creditKills(events []protocol.Event, first int) []protocol.Event {
	for i := range s.scene.players {
		killer := &s.scene.bodies[i]
		if !killer.kills.Present {
			continue
		}
		kills := s.newKills(killer)
		for j := first; j < len(events); j++ {
			if events[j].By == killer.ID && kills == 0 {
				events[j].By = 0
			} else if events[j].By == killer.ID {
				kills--
			}
		}
		for range kills {
			j := slices.IndexFunc(events[first:], func(e protocol.Event) bool { return e.By == 0 && e.ID != killer.ID })
			if j >= 0 {
				events[first+j].By = killer.ID
			} else {
				events = append(events, protocol.Event{Type: protocol.EventDied, ID: unseenID(0), By: killer.ID})
			}
		}
	}
	return events
}

func (s *Session) newKills(killer *body) int {
	was := cmp.Or(s.previous.find(killer.ID), killer)
	if rise := killer.kills.Value - was.kills.Or(killer.kills.Value); rise > 0 && rise <= maxKillsATick {
		return int(rise)
	}
	return 0
}
