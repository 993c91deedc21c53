package fleet

import (
	"slices"
	"time"

	"github.com/squadmate/squadmate/protocol"
)

const (
	// A spare companion waits between these times before it changes teams, so
	// that one on the person's own team claims first, and processes do not all go.
	minRegroupWait, maxRegroupWait = 4 * time.Second, 10 * time.Second

	maxVisited = 4096 // people; beyond it they are all forgotten
)

// regrouper sends a companion that has nobody to the team where a person has no
// companion. A team is chosen on joining, so the bot leaves and joins again. The
// fleet's lock guards it.
type regrouper struct {
	visited map[Person]bool // not again, as the game may not let a bot choose its team
	moves   map[int]Person  // by slot: whom its next bot goes to
}

// lonelySighting is a person on another team whom a spare companion has seen alone.
type lonelySighting struct {
	person Person
	since  time.Time
}

// leavers is asked every second, with the bots that seek a partner and may change teams.
func (r *regrouper) leavers(now time.Time, seekers []*bot) (leavers []*bot) {
	if r.visited == nil || len(r.visited) > maxVisited {
		r.visited, r.moves = map[Person]bool{}, map[int]Person{}
	}
	for _, b := range seekers {
		person, found := r.lonelyPerson(&b.member)
		wait := Session{minRegroupWait, maxRegroupWait}.draw(seedFor(b.fleet.options.Seed, b.name))
		switch {
		case !found || person != b.sighting.person:
			b.sighting = lonelySighting{person, now}
		case now.Sub(b.sighting.since) >= wait:
			r.visited[person] = true
			r.moves[b.index] = person
			leavers = append(leavers, b)
		}
	}
	return leavers
}

// lonelyPerson returns somebody on another team who has no companion, if m has no partner.
func (r *regrouper) lonelyPerson(m *member) (lonely Person, found bool) {
	if m.roster == nil {
		return Person{}, false
	}
	players := m.roster.Players
	self := slices.IndexFunc(players, func(p protocol.Player) bool { return p.ID == m.id })
	for _, player := range players {
		if player.Kind != protocol.RoleHuman || player.Team == "" {
			continue
		}
		person := Person{player.Name, player.Team, m.room}
		if slices.ContainsFunc(players, func(p protocol.Player) bool { return p.Partner == player.ID }) {
			delete(r.visited, person)
		} else if self >= 0 && players[self].Partner == 0 && players[self].Team != player.Team && !r.visited[person] && !found {
			lonely, found = person, true
		}
	}
	return lonely, found
}

// redirect gives a slot's next hello the team and room that it was vacated for.
func (r *regrouper) redirect(index int, hello *protocol.Hello) {
	if person, moving := r.moves[index]; moving {
		hello.Team, hello.Room = person.Team, person.Room
		delete(r.moves, index)
	}
}

// regroup moves the spare companions that are needed on another team.
func (f *Fleet) regroup() {
	f.locked(func() {
		seekers := slices.DeleteFunc(f.slots.bots(), func(b *bot) bool { return !b.mayRegroup })
		for _, b := range f.regrouper.leavers(time.Now(), seekers) {
			f.options.Logger.Info("changing teams, for a person who has no companion", "bot", b.name, "team", b.sighting.person.Team)
			f.dismiss(b)
		}
	})
}
