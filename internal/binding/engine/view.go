package engine

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

const (
	refreshRosterEvery = time.Second      // for what a bot cannot see change
	rememberPlayers    = 30 * time.Second // after they were last in view
	missesToDetect     = 2                // looks in a row at which another local bot was not in view
)

// outOfView completes the roster of a game that sends only the players nearby.
type outOfView struct {
	partial   bool // the game's players are not all in view
	misses    int
	known     map[protocol.ID]knownPlayer
	refreshAt time.Time
}

type knownPlayer struct {
	protocol.Player
	seen time.Time
}

// detectPartialView notices a limited view that the binding does not declare, by
// the other local bots of the room that are missing from it.
func (s *Session) detectPartialView() {
	r := &s.roster
	if r.partial || s.options.Room == "" || s.now.Before(r.refreshAt) {
		return
	}
	r.refreshAt = s.now.Add(refreshRosterEvery)
	missing := false
	unplaced := map[protocol.ID]bool{}
	for _, player := range s.scene.unplaced {
		unplaced[player.ID] = true
	}
	s.options.LocalBots.each(s.options.Room, func(id protocol.ID, bot localBot) {
		missing = missing || bot.player.ID != 0 && s.scene.find(id) == nil && !unplaced[id]
	})
	if !missing {
		r.misses = 0
		return
	}
	r.misses++
	if r.misses == missesToDetect {
		r.partial = true
		s.eval.warnOnce(&r.outOfView, s.binding.PosOf("players").Errorf(
			`some bots of this room are not among these players, so the game seems to send only those in view; set "limited_view", and "player_count" so that BOT_FILL counts the people out of view`))
	}
}

// addPlayersOutOfView makes the next roster all the players known, in the order
// of their ids. It reports false if the last roster will do.
func (s *Session) addPlayersOutOfView() bool {
	r := &s.roster
	if r.known == nil {
		r.known = map[protocol.ID]knownPlayer{}
	}
	changed := r.sent == nil || !s.now.Before(r.refreshAt)
	for _, player := range r.next {
		changed = changed || r.known[player.ID].Player != player
		r.known[player.ID] = knownPlayer{player, s.now}
	}
	if !changed {
		return false
	}
	r.refreshAt = s.now.Add(refreshRosterEvery)
	s.options.LocalBots.each(s.options.Room, func(id protocol.ID, bot localBot) {
		switch inView := r.known[id].seen.Equal(s.now); {
		case inView:
		case bot.session == nil:
			delete(r.known, id)
		case bot.player.ID != 0:
			r.known[id] = knownPlayer{bot.player, s.now}
		}
	})
	s.listKnownPlayers()
	return true
}

// listKnownPlayers forgets those not seen for long. If the game counts its
// players, it forgets the longest unseen or adds unknown ones to reach that count.
func (s *Session) listKnownPlayers() {
	r := &s.roster
	count := s.eval.numberIfPresent(s.binding.PlayerCount)
	most := int(min(max(count.Or(maxEntries), 0), maxEntries))
	newestFirst := slices.SortedFunc(maps.Values(r.known), func(a, b knownPlayer) int {
		return cmp.Or(b.seen.Compare(a.seen), cmp.Compare(a.ID, b.ID))
	})
	r.next = r.next[:0]
	for _, player := range newestFirst {
		if age := s.now.Sub(player.seen); age == 0 || age < rememberPlayers && len(r.next) < most {
			r.next = append(r.next, player.Player)
		} else {
			delete(r.known, player.ID)
		}
	}
	for n := 0; count.Present && len(r.next) < most; n++ {
		r.next = append(r.next, protocol.Player{ID: unseenID(n), Name: "unseen", Kind: protocol.RoleHuman})
	}
	slices.SortFunc(r.next, func(a, b protocol.Player) int { return cmp.Compare(a.ID, b.ID) })
}
