package brain

import (
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

// presence keeps track of a human team-mate by name, since ids need not outlast a rejoin.
type presence struct {
	name      string // empty for nobody
	awaySince protocol.Optional[float64]
}

// find returns the human's entry in the roster, or nil and whether they have
// been away for too long to wait for.
func (p *presence) find(b *Bot) (entry *protocol.Player, gone bool) {
	for i := range b.roster {
		if o := &b.roster[i]; o.Name == p.name && b.isHumanMate(o) {
			p.awaySince.Present = false
			return o, false
		}
	}
	p.awaySince = protocol.Some(p.awaySince.Or(b.Now()))
	return nil, b.Now()-p.awaySince.Value >= b.def.tuning.Pairing.ReleaseAfter
}

// humanMate returns the roster's entry for id if that is a human of the bot's team.
func (b *Bot) humanMate(id protocol.ID) *protocol.Player {
	for i := range b.roster {
		if p := &b.roster[i]; p.ID == id && b.isHumanMate(p) {
			return p
		}
	}
	return nil
}

func (b *Bot) isHumanMate(p *protocol.Player) bool {
	return p.Kind == protocol.RoleHuman && p.Team != "" && p.Team == b.world.Team()
}

// rosterIndex answers questions about every human in one pass over the roster.
type rosterIndex struct {
	names      map[string]bool
	companions map[protocol.ID]string // the name of each partner's first
}

func (x *rosterIndex) build(roster []protocol.Player) {
	if x.names == nil {
		x.names, x.companions = map[string]bool{}, map[protocol.ID]string{}
	}
	clear(x.names)
	clear(x.companions)
	for _, p := range slices.Backward(roster) {
		x.names[p.Name] = true
		if p.Partner != 0 {
			x.companions[p.Partner] = p.Name
		}
	}
}
