package inspect

import (
	"cmp"
	"math"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// The most of each that a frame holds.
const (
	maxEntities   = 256
	maxQuantities = 8
	coneRays      = 96
)

// entity is the bot's body, or what it sees or remembers of an entity.
type entity struct {
	ID       protocol.ID   `json:"id"`
	Kind     protocol.Kind `json:"kind"`
	Name     string        `json:"name,omitempty"`
	Class    string        `json:"class,omitempty"`
	Team     string        `json:"team,omitempty"`
	Item     string        `json:"item,omitempty"`
	Pos      point         `json:"pos"`
	Velocity point         `json:"velocity"`
	Radius   decimal       `json:"radius"`
	Facing   *decimal      `json:"facing,omitempty"`
	HP       *decimal      `json:"hp,omitempty"`
	Health   decimal       `json:"health"` // from 0 to 1
	Effects  []quantity    `json:"effects,omitempty"`

	Hostile    bool    `json:"hostile,omitempty"`
	Friendly   bool    `json:"friendly,omitempty"`
	Visible    bool    `json:"visible,omitempty"`
	Fixed      bool    `json:"fixed,omitempty"`
	Checked    bool    `json:"checked,omitempty"`
	Confidence decimal `json:"confidence"`
	Age        decimal `json:"age"` // seconds since it was last seen
}

type quantity struct {
	Name  string  `json:"name"`
	Value decimal `json:"value"`
}

type whisker struct {
	Tip  point  `json:"tip"`
	Feel string `json:"feel"`
}

type clue struct {
	Type   protocol.EventType `json:"type"`
	Age    decimal            `json:"age"`
	Origin point              `json:"origin"`
	Angle  *decimal           `json:"angle,omitempty"`
	Place  *point             `json:"place,omitempty"`
}

func describe(e *protocol.Entity) entity {
	return entity{
		ID: e.ID, Kind: e.Kind, Class: e.Class, Team: e.Team, Item: e.Item,
		Pos: pointOf(e.Pos), Radius: decimal(e.Radius), Facing: optionalDecimal(e.Facing),
		HP: optionalDecimal(e.HP), Health: healthShare(e), Effects: quantitiesOf(e.Effects),
	}
}

func describeSelf(bot *brain.Bot, name string) entity {
	self := describe(&bot.Self().Entity)
	self.Name = name
	self.Radius = decimal(bot.Rules().Radius)
	self.Facing = new(decimal(bot.World().Cone().Facing))
	self.Friendly = true
	self.Visible = true
	self.Confidence = 1
	return self
}

// entitiesNear returns the bot's memories, or those nearest to centre if there are too many.
func entitiesNear(bot *brain.Bot, centre grid.Vec) []entity {
	memories := bot.World().Memories()
	if len(memories) > maxEntities {
		memories = slices.Clone(memories)
		slices.SortFunc(memories, func(a, b *perception.Memory) int { return cmp.Compare(a.Pos.Dist(centre), b.Pos.Dist(centre)) })
		memories = memories[:maxEntities]
	}
	return mapped(memories, func(m *perception.Memory) entity {
		t := describe(&m.Entity)
		if m.Kind == protocol.KindPlayer {
			t.Name = nameOf(bot, m.ID)
		}
		t.Hostile = m.Hostile
		t.Friendly = m.Friendly
		t.Visible = m.Visible
		t.Fixed = m.Fixed()
		t.Checked = m.Checked
		t.Velocity = pointOf(m.Velocity)
		t.Confidence = decimal(m.Confidence)
		t.Age = decimal(bot.Now() - m.LastSeen)
		return t
	})
}

func quantitiesOf(all protocol.Quantities) []quantity {
	return mapped(all[:min(len(all), maxQuantities)], func(q protocol.Quantity) quantity { return quantity{q.Name, decimal(q.Value)} })
}

// coneOutline returns the view cone as far as the known map lets sight pass.
// A dead body has none.
func coneOutline(world *perception.World) []point {
	outline := make([]point, 0, coneRays+2)
	if !world.Self().Alive() {
		return outline
	}
	cone := world.Cone()
	terrain := world.Map()
	if cone.Angle < 2*math.Pi {
		outline = append(outline, pointOf(cone.Eye))
	}
	for i := range coneRays + 1 {
		heading := grid.Heading(cone.Facing + cone.Angle*(float64(i)/coneRays-0.5))
		ownCell := true // foliage that the bot stands in hides nothing
		reach, _ := terrain.Cast(cone.Eye, cone.Eye.Add(heading.Scale(cone.Range)), func(t grid.Terrain) bool {
			stops := t.StopsSight() && !ownCell
			ownCell = false
			return stops
		})
		outline = append(outline, pointOf(cone.Eye.Add(heading.Scale(reach))))
	}
	return outline
}

func whiskersOf(world *perception.World) []whisker {
	cone := world.Cone()
	tips := world.WhiskerTips(cone.Eye, cone.Facing)
	whiskers := make([]whisker, len(tips))
	for i, feel := range world.Whiskers(cone.Eye, cone.Facing) {
		whiskers[i] = whisker{pointOf(tips[i]), feel.String()}
	}
	return whiskers
}

func cluesOf(world *perception.World) []clue {
	return mapped(world.Clues(), func(c perception.Clue) clue {
		return clue{c.Type, decimal(world.Now() - c.Time), pointOf(c.Origin), optionalDecimal(c.Angle), optionalPoint(c.Place)}
	})
}
