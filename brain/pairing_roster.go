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

func (b *Bot) inRoster(name string) bool {
	return slices.ContainsFunc(b.roster, func(o protocol.Player) bool { return o.Name == name })
}
