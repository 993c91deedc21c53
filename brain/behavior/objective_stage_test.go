package behavior_test

import (
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// referee plays the protocol's rules for flags and zones on a stage.
type referee struct {
	*stage
	score int // blue's captures
}

func withReferee(s *stage) *referee {
	r := &referee{stage: s}
	s.laws = append(s.laws, r.judgeFlags, r.judgeZones)
	return r
}

// flag adds a team's flag at its home, or loot if the team is empty.
func (r *referee) flag(team string, pos grid.Vec) *actor {
	return r.add(protocol.Entity{Kind: protocol.KindFlag, Team: team, Pos: pos, Home: protocol.Optional[grid.Vec]{Value: pos, Present: team != ""}})
}

func (r *referee) base(team string, pos grid.Vec) *actor {
	return r.add(protocol.Entity{Kind: protocol.KindBase, Team: team, Pos: pos, Radius: 2})
}

func (r *referee) zone(team string, pos grid.Vec) *actor {
	return r.add(protocol.Entity{Kind: protocol.KindZone, Team: team, Pos: pos, Radius: 3})
}

// pitch adds both teams' flags and bases to a map 72 m wide, and a dead enemy for the roster.
func (r *referee) pitch() (own, theirs *actor) {
	r.base("blue", at(5.5, 12.5))
	r.base("red", at(65.5, 12.5))
	r.human("red", at(70.5, 0.5)).HP.Value = 0
	return r.flag("blue", at(5.5, 12.5)), r.flag("red", at(65.5, 12.5))
}

var pitchMap = field(72, 24, [4]int{22, 5, 2, 5}, [4]int{35, 10, 2, 5}, [4]int{48, 15, 2, 5})

func (r *referee) find(match func(*actor) bool) *actor {
	if i := slices.IndexFunc(r.actors, match); i >= 0 {
		return r.actors[i]
	}
	return nil
}

func isHome(flag *actor) bool { return flag.Carrier == 0 && flag.Pos == flag.Home.Or(flag.Pos) }

func (r *referee) sendHome(flag *actor) {
	flag.Carrier, flag.Pos = 0, flag.Home.Value
	if !flag.Home.Present {
		r.remove(flag)
	}
}

func (r *referee) judgeFlags() {
	for _, flag := range slices.Clone(r.actors) {
		if flag.Kind != protocol.KindFlag {
			continue
		}
		if carrier := r.find(func(a *actor) bool { return a.ID == flag.Carrier }); carrier != nil {
			r.carry(flag, carrier)
		}
		toucher := r.find(func(a *actor) bool { return a.role != "" && a.Alive() && a.dist(flag) <= 0.9 })
		switch {
		case flag.Carrier != 0 || toucher == nil:
		case toucher.Team == flag.Team:
			r.sendHome(flag)
		case r.find(func(a *actor) bool { return a.Carrier == toucher.ID }) == nil:
			flag.Carrier = toucher.ID
		}
	}
}

func (r *referee) carry(flag, carrier *actor) {
	flag.Pos = carrier.Pos
	if !carrier.Alive() {
		flag.Carrier = 0
		return
	}
	own := r.find(func(a *actor) bool { return a.Kind == protocol.KindFlag && a.Team == "blue" })
	base := r.find(func(a *actor) bool { return a.Kind == protocol.KindBase && a.Team == "blue" })
	arrived := base != nil && carrier.dist(base) <= base.Radius || base == nil && own != nil && carrier.Pos.Dist(own.Home.Value) <= 0.9
	if carrier.Team == "blue" && arrived && (own == nil || isHome(own) || !r.rules.FlagMustBeHome.Or(true)) {
		r.score++
		r.sendHome(flag)
	}
}

// judgeZones gives blue a zone after 8 s in it with no enemy there.
func (r *referee) judgeZones() {
	for _, zone := range r.actors {
		holds := func(team string) bool {
			return r.find(func(a *actor) bool { return a.role != "" && a.Team == team && a.Alive() && a.dist(zone) <= zone.Radius }) != nil
		}
		if zone.Kind != protocol.KindZone || zone.Team == "blue" || !holds("blue") || holds("red") {
			continue
		}
		zone.Progress += 1.0 / (8 * tickRate)
		if zone.Progress >= 1 {
			zone.Team, zone.Progress = "blue", 0
		}
	}
}

// squad seats soldiers side by side.
func (s *stage) squad(count int, first grid.Vec) (bots []*actor) {
	for i := range count {
		bots = append(bots, s.bot("soldier", first.Add(at(0, 1.5*float64(i)))))
	}
	return bots
}

func (a *actor) assignment() protocol.Assignment { return a.mind.Bot().Decisions().Assignment }

// withRole returns the living bots that have a role.
func withRole(bots []*actor, role string) []*actor {
	return slices.DeleteFunc(slices.Clone(bots), func(a *actor) bool { return !a.Alive() || a.assignment().Role != role })
}

// echoAssignments makes the roster repeat what the bots have said of their roles.
func (s *stage) echoAssignments() {
	s.edit = func(batch *protocol.Batch) {
		for i := range batch.Roster.Players {
			p := &batch.Roster.Players[i]
			player := s.actors[slices.IndexFunc(s.actors, func(a *actor) bool { return a.ID == p.ID })]
			for _, c := range slices.Backward(player.commands) {
				if c.Assignment.Role == "" {
					continue
				}
				if c.Assignment.Role != protocol.Unassigned {
					p.Assignment = c.Assignment
				}
				break
			}
		}
	}
}
