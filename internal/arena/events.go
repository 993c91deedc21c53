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
	eventStab   protocol.EventType = "x-stab"
	eventBlast  protocol.EventType = "x-blast"
	eventFlag   protocol.EventType = "x-flag"
	eventZone   protocol.EventType = "x-zone"
)

// The intents by which a line that names no listener chooses its audience.
const (
	intentAll  protocol.Intent = "x-all"
	intentTeam protocol.Intent = "x-team"
)

// audience says who receives an event. Spectators are in every audience but onePlayer.
type audience uint8

const (
	everyone   audience = iota
	onePlayer           // the player with the id in to
	gunHearers          // those who can hear a shot at origin, except to, who fired it
	listeners           // the speaker and to; if to is 0, see hears
	people              // not bots
	witnesses           // people who see origin
)

// addressedEvent is an event and who receives it.
type addressedEvent struct {
	audience audience
	to       protocol.ID
	origin   grid.Vec
	side     int
	event    protocol.Event
}

func (g *Game) emit(e addressedEvent) { g.events = append(g.events, e) }

// emitVisual emits an event that only the page needs, to draw an effect.
func (g *Game) emitVisual(event protocol.Event) {
	g.emit(addressedEvent{audience: witnesses, origin: event.Pos.Value, event: event})
}

// emitImpact shows that something was hurt.
func (g *Game) emitImpact(pos grid.Vec, victim, by protocol.ID, damage float64) {
	g.emitVisual(protocol.Event{Type: eventImpact, Pos: protocol.Some(pos), ID: victim, From: by, Damage: damage})
}

// emitSound lets all but its maker hear a team's weapon, to the nearest cell.
func (g *Game) emitSound(what string, pos grid.Vec, team string, maker protocol.ID) {
	g.emit(addressedEvent{audience: gunHearers, origin: pos, to: maker, event: protocol.Event{
		Type: protocol.EventSound, What: what, Team: team, Pos: protocol.Some(g.terrain.Centre(g.terrain.CellAt(pos))),
	}})
}

func (g *Game) receives(p *player, e *addressedEvent) bool {
	switch e.audience {
	case onePlayer:
		return p.ID == e.to
	case gunHearers:
		return p.ID != e.to && within(p.Pos, e.origin, gunHearingRange)
	case listeners:
		return p.hears(e)
	case people:
		return p.role == protocol.RoleHuman
	case witnesses:
		return p.role == protocol.RoleHuman && within(p.Pos, e.origin, sightRange) && g.terrain.Sees(p.Pos, e.origin)
	}
	return true
}

// hears reports whether a line of speech reaches p.
func (p *player) hears(line *addressedEvent) bool {
	switch {
	case line.to != 0:
		return p.ID == line.to || p.ID == line.event.From
	case line.event.Intent == intentAll:
		return true
	case line.event.Intent == intentTeam:
		return p.side == line.side
	}
	return p.side == line.side || within(p.Pos, line.origin, talkHearingRange)
}
