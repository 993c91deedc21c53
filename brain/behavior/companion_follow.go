package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
)

type follow struct {
	noStop
	Near float64 `help:"Metres inside which it backs away" min:"0"`
	Rest float64 `help:"Metres at which it comes to rest" min:"0"`
	Far  float64 `help:"Metres beyond which it sets off again" min:"0"`

	gaze    lookAround
	behind  float64  // angle from the partner to where a lone companion belongs
	stood   grid.Vec // where the partner last stood still
	walking bool
}

func (f *follow) Start(b *brain.Bot) {
	f.gaze.Start(b)
	if partner := livePartner(b); partner != nil {
		f.behind = b.Pos().Sub(partner.Pos).Angle()
		f.stood = partner.Pos
	}
}

func (f *follow) Step(b *brain.Bot) task.Status {
	const swing = 3 // radians a second at which the offset follows the partner's course
	partner := livePartner(b)
	if partner == nil {
		return task.Failed
	}
	pace := partner.Velocity.Len() / b.Rules().Speed
	if pace > 0.2 {
		f.behind = grid.TurnTowards(f.behind, partner.Velocity.Angle()+math.Pi, swing*b.TickSpan())
	} else {
		f.stood = partner.Pos
	}
	unsafe := nearHazard(b, b.Pos())
	if !unsafe && f.giveWay(b, partner) {
		return task.Running
	}
	distance := b.Pos().Dist(partner.Pos)
	together := b.World().Map().ClearShot(b.Pos(), partner.Pos)
	// The bot is no faster than its partner, so it must not wait for one who walks away.
	leaving := distance > f.Rest && f.underWay(partner) && partner.Velocity.Dot(b.Pos().Sub(partner.Pos)) < 0
	switch {
	case distance > f.Far || !together && distance > f.Near || leaving || unsafe || isCrowded(b, partner, b.Pos(), crowdedWithin):
		f.walking = true
	case distance >= f.Near && distance <= f.Rest && pace < 0.2:
		f.walking = false
	}
	if f.walking {
		trip := f.station(b, partner)
		trip.Pace = min(max(pace+(distance-f.Rest)/f.Far, 0.45), 1) // runs when far, walks when near
		f.walking = tripStatus(b.GoTo(trip)) == task.Running
		if f.walking {
			f.gaze.Start(b)
			return task.Running
		}
	}
	return f.gaze.Step(b)
}

// underWay tells a partner who is going somewhere from one who shuffles on the spot.
func (f *follow) underWay(partner *perception.Memory) bool {
	const shuffle = 1.1 // metres
	return partner.Pos.Dist(f.stood) > shuffle
}

// giveWay steps aside from a partner who is too near or is coming through.
func (f *follow) giveWay(b *brain.Bot, partner *perception.Memory) bool {
	const foresight = 0.7 // seconds
	heading := partner.Pos.Add(partner.Velocity.Scale(foresight + b.Delay()))
	aside := b.Pos().Sub(b.Pos().NearestOn(partner.Pos, heading))
	away := b.Pos().Sub(partner.Pos)
	coming := away.Dot(partner.Velocity) > 0 && (f.underWay(partner) || away.Len() < f.Near)
	inTheWay := coming && aside.Len() < 3*b.Rules().Radius
	passing := f.walking // the bot passes a partner who stands, or a walking partner the bot
	if f.underWay(partner) {
		passing = away.Dot(partner.Velocity) > 0
	}
	if !inTheWay && (passing || away.Len() >= f.Near) || !b.World().Map().ClearShot(b.Pos(), partner.Pos) {
		return false
	}
	if !inTheWay {
		b.Move(away.Unit().Scale(0.5))
	} else {
		side := partner.Velocity.Unit().Right()
		if aside.Dot(side) < 0 {
			side = side.Scale(-1)
		}
		b.Move(side.Add(away.Unit().Scale(0.25)).Unit())
	}
	f.walking = false
	f.gaze.Step(b)
	return true
}
