package fleet

import (
	"cmp"
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

// occupant is a player in the room being filled.
type occupant struct {
	protocol.Player
	ours *member // nil for people and the bots of other processes
}

// isBot also knows our own bots in a game that takes them for people.
func (o occupant) isBot() bool { return o.ours != nil || o.Kind == protocol.RoleBot }

// census is the players of a room, without spectators and our bots that have left.
type census []occupant

func takeCensus(roster *protocol.Roster, members []*member, left map[string]bool) (room census) {
	byName := make(map[string]*member, len(members))
	for _, m := range members {
		byName[m.name] = m
	}
	for _, player := range roster.Players {
		ours := byName[player.Name]
		delete(byName, player.Name) // a namesake is not ours too
		if player.Kind != protocol.RoleSpectator && (ours != nil || !left[player.Name]) {
			room = append(room, occupant{player, ours})
		}
	}
	return room
}

func (c census) has(m *member) bool {
	return slices.ContainsFunc(c, func(o occupant) bool { return o.ours == m })
}

// cameBeforeOurs reports whether an occupant is older than all of our bots.
func (c census) cameBeforeOurs(o occupant) bool {
	return !slices.ContainsFunc(c, func(other occupant) bool { return other.ours != nil && other.ID <= o.ID })
}

// bots counts ours, and those of other processes.
func (c census) bots() (ours, theirs int) {
	for _, o := range c {
		if o.ours != nil {
			ours++
		} else if o.isBot() {
			theirs++
		}
	}
	return ours, theirs
}

// ledByUs reports whether the bot with the lowest id is ours. Every process
// comes to the same leader, with nothing but the roster between them.
func (c census) ledByUs() bool {
	var leader *occupant
	for i, o := range c {
		if o.isBot() && (leader == nil || o.ID < leader.ID) {
			leader = &c[i]
		}
	}
	return leader != nil && leader.ours != nil
}

// leavers picks up to count of the occupants that may leave, the same in every
// process: first the last bot that came to a full room, then one of the largest team.
// Between teams of one size, the one with more people gives way. Within a team
// a companion stays, and the newest goes.
func (c census) leavers(count int, extra map[string]bool, mayLeave func(occupant) bool) (leavers []occupant) {
	size, people := map[string]int{}, map[string]int{}
	var candidates []occupant
	for _, o := range c {
		size[o.Team]++
		if !o.isBot() {
			people[o.Team]++
		} else if mayLeave(o) {
			candidates = append(candidates, o)
		}
	}
	for len(leavers) < count && len(candidates) > 0 {
		next := slices.MaxFunc(candidates, func(a, b occupant) int {
			if extra[a.Name] && extra[b.Name] {
				return cmp.Compare(a.ID, b.ID) // the newer does not know that the older is extra
			}
			return cmp.Or(
				compareBool(extra[a.Name], extra[b.Name]),
				cmp.Compare(size[a.Team], size[b.Team]),
				cmp.Compare(people[a.Team], people[b.Team]),
				compareBool(a.Partner == 0, b.Partner == 0),
				cmp.Compare(a.ID, b.ID),
			)
		})
		size[next.Team]--
		leavers = append(leavers, next)
		candidates = slices.DeleteFunc(candidates, func(o occupant) bool { return o == next })
	}
	return leavers
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
