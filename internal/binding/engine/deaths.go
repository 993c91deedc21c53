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
	players := s.scene.bodies[:s.scene.players]
	for i := range players {
		players[i].uncredited = s.newKills(&players[i])
	}
	var unclaimed []int // in events
	for j := first; j < len(events); j++ {
		switch killer := s.scene.find(events[j].By); {
		case killer == nil || !killer.kills.Present:
		case killer.uncredited > 0:
			killer.uncredited--
		default:
			events[j].By = 0
		}
		if events[j].By == 0 {
			unclaimed = append(unclaimed, j)
		}
	}
	for i := range players {
		killer := &players[i]
		for range min(killer.uncredited, maxEntries-len(events)) {
			// Of two deaths, one at most is the killer's own.
			k := slices.IndexFunc(unclaimed, func(j int) bool { return events[j].ID != killer.ID })
			if k < 0 {
				events = append(events, protocol.Event{Type: protocol.EventDied, ID: unseenID(0), By: killer.ID})
				continue
			}
			events[unclaimed[k]].By = killer.ID
			unclaimed[k] = unclaimed[0]
			unclaimed = unclaimed[1:]
		}
	}
	return events
}

func (s *Session) newKills(killer *body) int {
	if !killer.kills.Present {
		return 0
	}
	was := cmp.Or(s.previous.find(killer.ID), killer)
	if rise := killer.kills.Value - was.kills.Or(killer.kills.Value); rise > 0 && rise <= maxKillsATick {
		return int(rise)
	}
	return 0
}
