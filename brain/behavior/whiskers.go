package behavior

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
)

// whiskerParts move a body that searches for no paths, and walks the way it faces.
func whiskerParts() brain.Parts {
	return brain.Parts{
		Conditions: []brain.Condition{
			{Name: "whiskers_clear", Doc: "No whisker feels anything solid.", Test: whiskersClear},
		},
		Actions: []brain.Action{
			{Name: "walk_ahead", Doc: "Walks the way it faces. Fails if it gets nowhere.", New: withDefaults(walkAhead{})},
			{Name: "wander", Doc: "Turns a little to either side now and then.", New: withDefaults(wander{Degrees: 50, Every: 2})},
			{Name: "turn_aside", Doc: "Turns on the spot, away from what the whiskers feel, until they are clear.", New: withDefaults(turnAside{})},
		},
	}
}

func whiskersClear(b *brain.Bot) bool {
	return !slices.Contains(b.World().Whiskers(b.Pos(), b.Facing()), perception.FeelSolid)
}

type walkAhead struct {
	noStop
	from  grid.Vec
	since float64
}

func (w *walkAhead) Start(b *brain.Bot) { w.from, w.since = b.Self().Pos, b.Now() }

func (w *walkAhead) Step(b *brain.Bot) task.Status {
	patience := max(0.6, 2*b.Rules().Radius/b.Rules().Speed) // seconds beyond the delay in which to get one radius further
	if b.Self().Pos.Dist(w.from) > b.Rules().Radius {
		w.Start(b)
	} else if b.Now() > w.since+b.Delay()+b.ReversalTime()+patience {
		return task.Failed
	}
	b.Move(grid.Heading(b.Facing()))
	return task.Running
}

type wander struct {
	noStop
	Degrees      float64 `help:"The sharpest turn" min:"0" max:"180"`
	Every        float64 `help:"Seconds, on average, between turns" above:"0"`
	angle, until float64
}

func (w *wander) Start(b *brain.Bot) {
	w.angle = b.Facing()
	w.until = b.Now() + w.Every*randomIn(b, 0.5, 1.5)
}

func (w *wander) Step(b *brain.Bot) task.Status {
	if b.Now() >= w.until {
		w.Start(b)
		w.angle += radians(w.Degrees) * randomIn(b, -1, 1)
	}
	b.Aim(w.angle, math.Pi)
	return task.Running
}

type turnAside struct {
	noStop
	Degrees float64 `help:"The least to turn" min:"0" max:"180"`
	side    float64 // 1 is right
	turned  float64 // radians
	lastAt  float64
}

// Start keeps the side of a turn that was only a moment ago, so that the bot
// works its way along an obstacle and out of a corner.
func (t *turnAside) Start(b *brain.Bot) {
	const moment = 2 // seconds
	t.turned = 0
	if t.side != 0 && b.Now() < t.lastAt+moment {
		return
	}
	t.side = randomSide(b)
	if feels := b.World().Whiskers(b.Pos(), b.Facing()); len(feels) > 1 {
		left, right := feels[0] == perception.FeelSolid, feels[len(feels)-1] == perception.FeelSolid
		switch {
		case left && !right:
			t.side = 1
		case right && !left:
			t.side = -1
		}
	}
}

func (t *turnAside) Step(b *brain.Bot) task.Status {
	const turnStep = math.Pi / 10 // radians a tick, small enough not to miss a corridor
	t.lastAt = b.Now()
	if t.turned >= radians(t.Degrees) && whiskersClear(b) {
		return task.Done
	}
	if t.turned > 2*math.Pi {
		return task.Failed
	}
	t.turned += math.Abs(grid.Turn(b.Facing(), b.Face(b.Facing()+t.side*turnStep)))
	return task.Running
}
