package watch

import (
	"fmt"
	"math"
	"strings"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// phrases is a line in the making, whose parts are joined by commas.
type phrases []string

func (p *phrases) addIf(wanted bool, format string, args ...any) {
	if wanted {
		*p = append(*p, fmt.Sprintf(format, args...))
	}
}

func (p phrases) String() string { return strings.Join(p, ", ") }

func point(p grid.Vec) string { return fmt.Sprintf("(%.2f, %.2f)", p.X, p.Y) }

// bearing gives the direction as seen on the map, which shows a wrong convention at a glance.
func bearing(angle float64) string {
	names := []string{"right", "down right", "down", "down left", "left", "up left", "up", "up right"}
	turn := grid.Turn(0, angle)
	return fmt.Sprintf("%s° (%s)", number(math.Round(turn*180/math.Pi)), names[(int(math.Round(turn/(math.Pi/4)))+8)%8])
}

// describeEntity describes an entity, with a player's name if there is one.
func describeEntity(e *protocol.Entity, name string) string {
	title := string(e.Kind)
	if name != "" {
		title += " " + describeValue(name)
	}
	p := phrases{title + " at " + point(e.Pos) + " m"}
	p.addIf(e.Z != 0, "%s m up", number(e.Z))
	p.addIf(e.Class != "", "class %q", e.Class)
	p.addIf(e.Team != "", "team %q", e.Team)
	p.addIf(e.Neutral, "neutral")
	p.addIf(e.Facing.Present, "facing %s", bearing(e.Facing.Value))
	p.addIf(e.Vel.Present, "moving %s m/s", point(e.Vel.Value))
	p.addIf(e.HP.Present && e.Alive(), "hp %s of %s", number(e.HP.Value), number(e.MaxHP))
	p.addIf(!e.Alive(), "dead")
	p.addIf(e.Radius > 0, "radius %s m", number(e.Radius))
	p.addIf(e.Range > 0, "range %s m", number(e.Range))
	p.addIf(e.Item != "", "item %q", e.Item)
	p.addIf(e.Amount.Present, "amount %s", number(e.Amount.Value))
	p.addIf(e.Home.Present, "home %s m", point(e.Home.Value))
	p.addIf(e.Carrier != 0, "carried")
	p.addIf(e.Progress > 0, "progress %s", number(e.Progress))
	for _, effect := range e.Effects {
		p.addIf(true, "%s for %s s", effect.Name, number(effect.Value))
	}
	p.addIf(e.Data != nil, "data %s", describeValue(map[string]any(e.Data)))
	return p.String()
}

// describeWelcome describes a world.
func describeWelcome(w *protocol.Welcome) string {
	p := phrases{"welcome: " + number(w.TickRate) + " ticks a second"}
	p.addIf(w.Map.Width > 0, "%d by %d cells of %s m", w.Map.Width, w.Map.Height, number(w.Map.Cell))
	p.addIf(w.Map.Terrain != nil, "with walls")
	p.addIf(true, "bodies of radius %s m at %s m/s", number(w.Rules.Radius), number(w.Rules.Speed))
	p.addIf(w.Rules.Motion.Acceleration > 0, "accelerating at %s m/s²", number(w.Rules.Motion.Acceleration))
	for _, ability := range w.Rules.Abilities {
		p.addIf(true, "%s %q of range %s m", ability.Type, ability.Name, number(ability.Range))
	}
	return p.String()
}

// describeRoster lists the players.
func describeRoster(r *protocol.Roster) string {
	var p phrases
	for _, player := range r.Players {
		p.addIf(player.Team == "", "%q (%s)", player.Name, player.Kind)
		p.addIf(player.Team != "", "%q (%s, team %q)", player.Name, player.Kind, player.Team)
	}
	return "roster: " + p.String()
}

// describePerception sums up a tick.
func describePerception(p *protocol.Perception) string {
	line := phrases{fmt.Sprintf("tick %d, ack %d, phase %s, %d seen; self: %s", p.Tick, p.Ack, p.Phase, len(p.Seen), describeEntity(&p.Self.Entity, ""))}
	for _, item := range p.Self.Items {
		line.addIf(true, "%s %s", number(item.Value), item.Name)
	}
	for _, rounds := range p.Self.Loaded {
		line.addIf(true, "%s loaded in %q", number(rounds.Value), rounds.Name)
	}
	for _, wait := range p.Self.Cooldowns {
		line.addIf(wait.Value > 0, "%q ready in %s s", wait.Name, number(wait.Value))
	}
	return line.String()
}

// describeEvent describes an event, naming players by the roster.
func describeEvent(e *protocol.Event, roster *protocol.Roster) string {
	name := func(id protocol.ID) string {
		for _, player := range roster.Players {
			if player.ID == id {
				return describeValue(player.Name)
			}
		}
		return fmt.Sprintf("entity %d", id)
	}
	p := phrases{"event " + string(e.Type)}
	p.addIf(e.Order != "", "%s", e.Order)
	p.addIf(e.What != "", "%q", e.What)
	p.addIf(e.ID != 0, "%s", name(e.ID))
	p.addIf(e.By != 0, "by %s", name(e.By))
	p.addIf(e.From != 0, "from %s", name(e.From))
	p.addIf(e.Target != 0, "target %s", name(e.Target))
	p.addIf(e.Damage != 0, "damage %s", number(e.Damage))
	p.addIf(e.Angle.Present, "towards %s", bearing(e.Angle.Value))
	p.addIf(e.Pos.Present, "at %s m", point(e.Pos.Value))
	p.addIf(e.Text != "", "%s", describeValue(e.Text))
	p.addIf(e.Data != nil, "data %s", describeValue(map[string]any(e.Data)))
	return p.String()
}
