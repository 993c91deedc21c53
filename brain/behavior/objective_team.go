package behavior

import (
	"cmp"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// maxMembers is how many team-mates a bot counts, in the roster's order.
	maxMembers = 63
	// respawnWait is how many seconds a dead player is expected back for.
	respawnWait = 5
)

// memberState says what a team can expect of a player.
type memberState uint8

const (
	memberFree        memberState = iota // a bot that takes the job that it is dealt
	memberIndependent                    // a person, or a bot with a partner or an order: it counts for what it is seen doing
	memberCarrying
	memberRespawning
)

// member is a player of the bot's team.
type member struct {
	id    protocol.ID
	state memberState
	pos   grid.Vec // where it died, if it is respawning
}

// team is who there is to do the jobs, the bot included.
type team struct {
	members, before []member // in order of id
	hasEnemies      bool     // false only if the roster shows that nobody else plays

	seesFar bool // the server has sent a team-mate who was far out of sight
	blind   bool // it has not, and has left one out: the bots do not know the same positions
}

// update lists the members, and reports whether any came, went or changed state.
func (t *team) update(b *brain.Bot) (changed bool) {
	self, roster, wasBlind := b.Self(), b.Roster(), t.blind
	t.members, t.before = t.before[:0], t.members
	t.members = append(t.members, member{id: self.ID, pos: self.Pos})
	t.hasEnemies = len(roster) == 0

	// Where the roster repeats assignments, it shows which bots are playing the objective.
	echoed := slices.ContainsFunc(roster, func(p protocol.Player) bool { return p.ID == self.ID && p.Assignment.Role != "" })
	for i := range roster {
		p := &roster[i]
		if p.Team == "" || p.Team != b.World().Team() {
			t.hasEnemies = t.hasEnemies || p.ID != self.ID && p.Kind != protocol.RoleSpectator
			continue
		}
		ordered := p.Assignment.Reason == reasonOrdered
		otherwiseBusy := echoed && (p.Assignment.Role == "" || ordered != isRoleOrder(b.Order()))
		t.add(b, p.ID, p.Kind == protocol.RoleBot && (ordered || p.Partner == 0) && !otherwiseBusy)
	}
	if len(roster) == 0 {
		for _, m := range b.World().Active() {
			if m.Friendly && m.Kind == protocol.KindPlayer {
				t.add(b, m.ID, true)
			}
		}
	}
	slices.SortFunc(t.members, func(x, y member) int { return cmp.Compare(x.id, y.id) })
	t.markCarriers(b)
	t.blind = t.blind && !t.seesFar
	return t.blind != wasBlind || !slices.EqualFunc(t.members, t.before, func(x, y member) bool { return x.id == y.id && x.state == y.state })
}

// add lists a team-mate, unless it is out of the game for long.
func (t *team) add(b *brain.Bot, id protocol.ID, free bool) {
	const far = 1.5 // times the range of sight
	if id == b.Self().ID || len(t.members) > maxMembers {
		return
	}
	mate := member{id: id, state: memberIndependent}
	if free {
		mate.state = memberFree
	}
	switch m := b.World().Recall(id); {
	case m == nil && (t.seesFar || !free):
		return
	case m == nil:
		t.blind = true
	case m.Alive():
		mate.pos = m.Pos
		t.seesFar = t.seesFar || m.Visible && m.Pos.Dist(b.Self().Pos) > far*b.Rules().Sight
	case free && b.Now() < diedAt(m)+respawnWait:
		mate.state = memberRespawning
		mate.pos = m.Pos
	default:
		return
	}
	t.members = append(t.members, mate)
}

// diedAt returns when a dead team-mate died. A server may go on listing the body, or not.
func diedAt(m *perception.Memory) float64 {
	if m.Visible {
		return m.FirstSeen
	}
	return m.LastSeen
}

func (t *team) markCarriers(b *brain.Bot) {
	for _, flag := range b.World().Objectives() {
		if i := t.index(flag.Carrier); i >= 0 {
			t.members[i].state = memberCarrying
		}
	}
}

func (t *team) index(id protocol.ID) int {
	return slices.IndexFunc(t.members, func(m member) bool { return m.id == id })
}

// hasOther reports whether a team-mate is in one of some states.
func (t *team) hasOther(b *brain.Bot, states ...memberState) bool {
	return slices.ContainsFunc(t.members, func(m member) bool { return m.id != b.Self().ID && slices.Contains(states, m.state) })
}

// isTeamMate reports whether a player is the bot or on its team, in sight or not.
func isTeamMate(b *brain.Bot, id protocol.ID) bool {
	if m := b.World().Recall(id); m != nil {
		return m.Friendly
	}
	return id == b.Self().ID || isListedAsMate(b, id)
}

// isListedAsMate reports whether the roster has a player on the bot's team.
func isListedAsMate(b *brain.Bot, id protocol.ID) bool {
	return slices.ContainsFunc(b.Roster(), func(p protocol.Player) bool {
		return p.ID == id && p.Team != "" && p.Team == b.World().Team()
	})
}
