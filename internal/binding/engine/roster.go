package engine

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/squadmate/squadmate/protocol"
)

// rosterKeeper remembers what the bot was last told of the room's players.
type rosterKeeper struct {
	sent       *protocol.Roster
	read, next []protocol.Player // with the game's names, which may repeat
}

// changedRoster returns the roster if it differs from the last one sent.
func (s *Session) changedRoster() *protocol.Roster {
	r := &s.roster
	r.next = r.next[:0]
	for i := range s.scene.players {
		r.next = append(r.next, entryFor(&s.scene.bodies[i]))
	}
	if !s.scene.hasBody {
		r.next = append(r.next[:min(len(r.next), maxEntries-1)], entryFor(&s.scene.self))
	}
	s.options.LocalBots.mark(s.options.Room, r.next)
	seats := int(min(max(s.eval.number(s.binding.Seats).Value, 0), maxEntries))
	if r.sent != nil && r.sent.Seats == seats && slices.Equal(r.read, r.next) {
		return nil
	}
	r.sent = &protocol.Roster{Players: r.withUniqueNames(), Seats: seats}
	r.read, r.next = r.next, r.read
	return r.sent
}

func entryFor(b *body) protocol.Player {
	player := protocol.Player{ID: b.ID, Name: b.name, Kind: protocol.RoleHuman, Team: b.Team}
	if player.Name == "" {
		player.Name = cmp.Or(clip(b.key.String(), maxNameBytes), "player")
	}
	if b.bot {
		player.Kind = protocol.RoleBot
	}
	return player
}

// withUniqueNames returns next with a number after each repeated name. Pairing
// goes by name, so a player keeps the one it had for as long as the game's stays.
func (r *rosterKeeper) withUniqueNames() []protocol.Player {
	type holder struct {
		id   protocol.ID
		name string
	}
	given := map[holder]string{}
	for i := 0; r.sent != nil && i < len(r.read); i++ {
		given[holder{r.read[i].ID, r.read[i].Name}] = r.sent.Players[i].Name
	}
	players, taken, repeats := slices.Clone(r.next), map[string]bool{"": true}, map[string]int{}
	for i, player := range r.next {
		players[i].Name = given[holder{player.ID, player.Name}]
		taken[players[i].Name] = true
	}
	for i, player := range r.next {
		if players[i].Name != "" {
			continue
		}
		name := player.Name
		for taken[name] {
			repeats[player.Name]++
			name = clip(player.Name, maxNameBytes-8) + "#" + strconv.Itoa(repeats[player.Name]+1)
		}
		players[i].Name, taken[name] = name, true
	}
	return players
}

// entry returns the player with id in the last roster sent, or nil.
func (r *rosterKeeper) entry(id protocol.ID) *protocol.Player {
	for i := 0; r.sent != nil && i < len(r.sent.Players); i++ {
		if r.sent.Players[i].ID == id {
			return &r.sent.Players[i]
		}
	}
	return nil
}

// pair does what a server of the native protocol would: it takes only a human team-mate.
func (s *Session) pair(partner protocol.ID) {
	human := s.roster.entry(partner)
	if partner == 0 || human != nil && human.Kind == protocol.RoleHuman && s.scene.self.FriendlyTo(human.Team) {
		s.options.LocalBots.pair(s.botKey(), s, partner)
	}
}
