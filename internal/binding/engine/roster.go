package engine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/protocol"
)

// rosterKeeper remembers what the bot was last told of the room's players.
type rosterKeeper struct {
	sent       *protocol.Roster
	read, next []protocol.Player // with the game's names, which may repeat
	own        protocol.Player   // as the other local bots were last told
	outOfView

	// These index sent, and are made when first needed.
	byID   map[protocol.ID]*protocol.Player
	byName map[string]*protocol.Player // by its words in chat
}

// changedRoster returns the roster if it differs from the last one sent.
func (s *Session) changedRoster() *protocol.Roster {
	r := &s.roster
	r.next = r.next[:0]
	for i := range s.scene.players {
		r.next = append(r.next, entryFor(&s.scene.bodies[i]))
	}
	r.next = append(r.next, s.scene.unplaced...)
	if !s.scene.hasBody {
		r.next = append(r.next, entryFor(&s.scene.self))
	}
	s.publishSelf()
	s.detectPartialView()
	if r.partial && !s.addPlayersOutOfView() {
		return nil
	}
	s.trimRoster()
	s.options.LocalBots.mark(s.options.Room, r.next)
	seats := int(min(max(s.eval.number(s.binding.Seats).Value, 0), maxEntries))
	if r.sent != nil && r.sent.Seats == seats && slices.Equal(r.read, r.next) {
		return nil
	}
	r.sent = &protocol.Roster{Players: r.withUniqueNames(), Seats: seats}
	r.read, r.next = r.next, r.read
	r.byID, r.byName = nil, nil
	return r.sent
}

// trimRoster cuts the next roster to the protocol's limit, and keeps the bot itself in it.
func (s *Session) trimRoster() {
	r := &s.roster
	if len(r.next) <= maxEntries {
		return
	}
	r.next = r.next[:maxEntries]
	if !slices.ContainsFunc(r.next, func(p protocol.Player) bool { return p.ID == s.id }) {
		r.next[maxEntries-1] = entryFor(&s.scene.self)
	}
}

// publishSelf tells the other local bots of this one, since they may not see it.
func (s *Session) publishSelf() {
	var own protocol.Player
	if s.scene.hasBody {
		own = entryFor(&s.scene.self)
	}
	if own != s.roster.own {
		s.roster.own = own
		s.options.LocalBots.update(s.botKey(), s, func(bot *localBot) { bot.player = own })
	}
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
	players := slices.Clone(r.next)
	taken := map[string]bool{"": true}
	repeats := map[string]int{}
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
		players[i].Name = name
		taken[name] = true
	}
	return players
}

// entry returns the player with id in the last roster sent, or nil.
func (r *rosterKeeper) entry(id protocol.ID) *protocol.Player {
	r.index()
	return r.byID[id]
}

// named returns the first player whose name is typed as these words in chat, or nil.
func (r *rosterKeeper) named(words []string) *protocol.Player {
	r.index()
	return r.byName[strings.Join(words, " ")]
}

func (r *rosterKeeper) index() {
	if r.byID != nil || r.sent == nil {
		return
	}
	r.byID, r.byName = map[protocol.ID]*protocol.Player{}, map[string]*protocol.Player{}
	for i, player := range slices.Backward(r.sent.Players) {
		r.byID[player.ID] = &r.sent.Players[i]
		r.byName[strings.Join(file.ChatWords(player.Name), " ")] = &r.sent.Players[i]
	}
	delete(r.byName, "")
}

// pair does what a server of the native protocol would: it takes only a human team-mate.
func (s *Session) pair(partner protocol.ID) {
	human := s.roster.entry(partner)
	if partner == 0 || human != nil && human.Kind == protocol.RoleHuman && s.scene.self.FriendlyTo(human.Team) {
		s.options.LocalBots.update(s.botKey(), s, func(bot *localBot) { bot.partner = partner })
		s.roster.refreshAt = s.now
	}
}
