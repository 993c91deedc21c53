package arena

import (
	"fmt"
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

// Mode says what scores in a game. The empty mode is Deathmatch.
type Mode string

// The modes.
const (
	Deathmatch     Mode = "deathmatch"
	CaptureTheFlag Mode = "ctf"
	Zones          Mode = "zones"
)

// Modes lists the modes, the default first.
var Modes = []Mode{Deathmatch, CaptureTheFlag, Zones}

// objective is a flag, a base or a zone during a round.
type objective struct {
	protocol.Entity
	returnsAt int64 // the tick in which a dropped flag goes home
	taker     int   // the side that a zone's progress belongs to
	heldTicks int   // towards captureTicks
}

// Check returns an error if the map's own flags or zones do not allow that mode.
// A game that is started all the same has no objectives.
func (l *Level) Check(mode Mode) error {
	if mode != "" && !slices.Contains(Modes, mode) {
		return fmt.Errorf("the mode is %q; use one of %v", mode, Modes)
	}
	_, err := l.objectivesOf(mode)
	return err
}

func (l *Level) objectivesOf(mode Mode) ([]protocol.Entity, error) {
	switch mode {
	case CaptureTheFlag:
		return l.flags()
	case Zones:
		return l.zones()
	}
	return nil, nil
}

// usualLimits returns the score and the seconds that end a round of the game's mode.
func (g *Game) usualLimits() (score int, seconds float64) {
	switch g.options.Mode {
	case CaptureTheFlag:
		return captureLimit, flagRoundSeconds
	case Zones:
		return pointsPerZone * max(1, len(g.objectives)), defaultRoundSeconds
	}
	return killLimit, defaultRoundSeconds
}

// addObjectives gives the game those of its mode, with their ids.
func (g *Game) addObjectives() {
	entities, _ := g.level.objectivesOf(g.options.Mode) // Level.Check reports the error
	for _, entity := range entities {
		entity.ID = g.newID()
		g.objectivesAtStart = append(g.objectivesAtStart, objective{Entity: entity})
	}
	g.objectives = slices.Clone(g.objectivesAtStart)
}

func (g *Game) runObjectives() {
	switch g.options.Mode {
	case CaptureTheFlag:
		g.runFlags()
	case Zones:
		g.runZones()
	}
}

func (g *Game) score(side int) {
	g.round.Scores[side]++
	g.scoresChanged = true
}

// announce tells everybody what became of an objective, and by whom.
func (g *Game) announce(eventType protocol.EventType, o *objective, what string, by protocol.ID) {
	g.emit(addressedEvent{audience: everyone, event: protocol.Event{
		Type: eventType, What: what, ID: o.ID, Team: o.Team, Pos: protocol.Some(o.Pos), From: by,
	}})
}
