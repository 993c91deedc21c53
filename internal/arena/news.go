package arena

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// The arena's own events. docs/arena.md lists their keys.
const (
	eventRound  protocol.EventType = "x-round"
	eventTally  protocol.EventType = "x-tally"
	eventImpact protocol.EventType = "x-impact"
	eventHealed protocol.EventType = "x-healed"
	eventTook   protocol.EventType = "x-took"
)

// audience says who learns of an event. Spectators are in all but onePlayer.
type audience uint8

const (
	everyone  audience = iota
	onePlayer          // news.to
	inEarshot          // of a shot at news.origin, but not news.to, who fired it
	listeners          // the speaker and news.to; without one, its team and whoever is near
	people             // not bots
	onlookers          // people who see news.origin
)

type news struct {
	audience audience
	to       protocol.ID
	origin   grid.Vec
	side     int
	event    protocol.Event
}

func (g *Game) tell(n news) { g.news = append(g.news, n) }

// show tells of something that only a screen has a use for.
func (g *Game) show(event protocol.Event) {
	g.tell(news{audience: onlookers, origin: event.Pos.Value, event: event})
}

func (g *Game) reaches(n *news, p *player) bool {
	switch n.audience {
	case onePlayer:
		return p.ID == n.to
	case inEarshot:
		return p.ID != n.to && within(p.Pos, n.origin, gunEarshot)
	case listeners:
		if n.to != 0 {
			return p.ID == n.to || p.ID == n.event.From
		}
		return p.side == n.side || within(p.Pos, n.origin, talkEarshot)
	case people:
		return p.role == protocol.RoleHuman
	case onlookers:
		return p.role == protocol.RoleHuman && within(p.Pos, n.origin, sightRange) && g.terrain.Sees(p.Pos, n.origin)
	}
	return true
}
