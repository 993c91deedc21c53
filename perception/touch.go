package perception

import (
	"cmp"
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// maxTouching is the most bodies felt at once.
const maxTouching = 16

// Whisker is a probe point fixed to the body.
type Whisker struct {
	Ahead float64 `yaml:"ahead" help:"Metres in front of the body's centre" min:"-100" max:"100"`
	Right float64 `yaml:"right" help:"Metres to its right; negative is left" min:"-100" max:"100"`
}

func (k Whisker) tip(pos, heading grid.Vec) grid.Vec {
	return pos.Add(heading.Scale(k.Ahead)).Add(heading.Right().Scale(k.Right))
}

// Feel is what a whisker reports.
type Feel uint8

// The three readings of a whisker.
const (
	FeelEmpty    Feel = iota
	FeelPassable      // foliage
	FeelSolid         // whatever stops bodies
)

// String returns "empty", "passable" or "solid".
func (f Feel) String() string {
	switch f {
	case FeelEmpty:
		return "empty"
	case FeelPassable:
		return "passable"
	}
	return "solid"
}

// Whiskers returns what each of [Options].Whiskers, by default the left and
// then the right, would feel on the known map from the given pose. The result
// holds until the next call.
func (w *World) Whiskers(pos grid.Vec, facing float64) []Feel {
	terrain, heading := w.knownMap.terrain, grid.Heading(facing)
	for i, whisker := range w.options.Whiskers {
		switch t := terrain.At(terrain.CellAt(whisker.tip(pos, heading))); {
		case t.StopsBodies():
			w.feels[i] = FeelSolid
		case t == grid.Foliage:
			w.feels[i] = FeelPassable
		default:
			w.feels[i] = FeelEmpty
		}
	}
	return w.feels
}

// WhiskerTips returns where the whiskers are in the given pose, in the order of
// [World.Whiskers]. The result is the caller's own.
func (w *World) WhiskerTips(pos grid.Vec, facing float64) []grid.Vec {
	tips := make([]grid.Vec, len(w.options.Whiskers))
	for i, whisker := range w.options.Whiskers {
		tips[i] = whisker.tip(pos, grid.Heading(facing))
	}
	return tips
}

// Body is a disc that is in the way. Touch does not tell whose it is.
type Body struct {
	Pos    grid.Vec
	Radius float64 // the game's, if the entity states none
}

// Touching returns up to 16 bodies that the bot feels against its own but does
// not see. They are for steering, and are not remembered.
func (w *World) Touching() []Body { return w.touching }

// feel records e, which is not in view, if it is a body that touches the bot.
func (w *World) feel(e *protocol.Entity) {
	if len(w.touching) < maxTouching && isBody(e) && w.self.Alive() && w.touches(e.Pos, e.Z, w.touchReach(e)) {
		w.touching = append(w.touching, Body{e.Pos, cmp.Or(e.Radius, w.rules.Radius)})
	}
}

// touchReach returns the metres between centres within which the bot feels e.
func (w *World) touchReach(e *protocol.Entity) float64 {
	return w.rules.Radius + cmp.Or(e.Radius, w.rules.Radius) + w.options.Touch
}

func (w *World) touches(pos grid.Vec, z, reach float64) bool {
	gap := pos.Sub(w.self.Pos)
	return gap.Dot(gap) <= reach*reach && math.Abs(z-w.self.Z) <= reach && w.knownMap.terrain.ClearShot(w.self.Pos, pos)
}

func isCreature(e *protocol.Entity) bool {
	return e.Kind == protocol.KindPlayer || e.Kind == protocol.KindMonster
}

func isBody(e *protocol.Entity) bool { return isCreature(e) && e.Alive() }
