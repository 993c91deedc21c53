package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// companion is the storage of the scheme that accompanies and heals a human.
type companion struct {
	HealBelow  float64 `help:"Share of health under which the partner needs a medkit" min:"0" max:"1"`
	HealWithin float64 `help:"Metres from which it comes to heal" min:"0"`
	Reserve    float64 `help:"Medkits that it keeps for the partner rather than use on itself" min:"0"`
	rescue     rescue
}

func companionScheme() brain.Scheme {
	return brain.Scheme{
		Name: "companion", Doc: "Stays with a human partner, and heals them.",
		New: func() any { return &companion{HealBelow: 0.5, HealWithin: 40} },
		Conditions: []brain.Condition{
			{Name: "has_partner", Doc: "It has a partner who is here and alive.", Test: func(b *brain.Bot) bool { return livePartner(b) != nil }},
			{Name: "partner_distance", Doc: "Metres to that partner; 0 without one.", Measure: partnerDistance},
			{Name: "partner_needs_me", Doc: "The partner is hurt, it is this bot's turn to heal, and it can survive the approach.", Test: func(b *brain.Bot) bool {
				return brain.Storage[companion](b).rescue.going
			}},
			{Name: "spare_medkit", Doc: "It holds more medkits than it keeps for a partner.", Test: spareMedkit},
		},
		Actions: []brain.Action{
			{Name: "follow", Doc: "Keeps near the partner at an offset of its own, and out of their way.", New: withDefaults(follow{Near: 2, Rest: 3, Far: 4, gaze: lookAround{Pause: 2}})},
			{Name: "heal_partner", Doc: "Comes into reach of the partner and uses a medkit.", New: withDefaults(healPartner{Daring: 0.7})},
		},
	}
}

// OnOrder refuses to guard without a medkit.
func (c *companion) OnOrder(b *brain.Bot, order brain.Order) string {
	if order.Word == protocol.OrderGuard && !canHeal(b) {
		return "no_medkit"
	}
	return ""
}

func livePartner(b *brain.Bot) *perception.Memory {
	if id := b.Partner(); id != 0 {
		if m := b.World().Recall(id); m != nil && m.Alive() {
			return m
		}
	}
	return nil
}

func partnerDistance(b *brain.Bot) float64 {
	if partner := livePartner(b); partner != nil {
		return b.Pos().Dist(partner.Pos)
	}
	return 0
}

func spareMedkit(b *brain.Bot) bool {
	return canHeal(b) && (livePartner(b) == nil || medkits(b) > brain.Storage[companion](b).Reserve)
}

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
	if f.giveWay(b, partner) {
		return task.Running
	}
	distance := b.Pos().Dist(partner.Pos)
	together := b.World().Map().ClearShot(b.Pos(), partner.Pos)
	// The bot is no faster than its partner, so it must not wait for one who walks away.
	leaving := distance > f.Rest && f.underWay(partner) && partner.Velocity.Dot(b.Pos().Sub(partner.Pos)) < 0
	switch {
	case distance > f.Far || !together && distance > f.Near || leaving || isCrowded(b):
		f.walking = true
	case distance <= f.Rest && pace < 0.2:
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
	passing := f.underWay(partner) && away.Dot(partner.Velocity) > 0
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

// station returns the trip to this companion's own place by the partner or, in
// a tight spot, to anywhere near enough.
func (f *follow) station(b *brain.Bot, partner *perception.Memory) brain.Trip {
	const (
		fan         = math.Pi / 4 // between neighbours
		longestLead = 0.4         // seconds
	)
	rank := 0
	for _, p := range b.Roster() {
		if p.Partner == partner.ID && p.ID < b.Self().ID {
			rank++
		}
	}
	// Ranks 0, 1, 2, 3 and on stand at 0, +1, -1, +2 fans from straight behind.
	offset := fan * float64((rank+1)/2*(rank%2*2-1))
	place := partner.Pos.Add(grid.Heading(f.behind + offset).Scale(f.Rest - b.Rules().Radius/2))
	if gap := b.Pos().Dist(place); gap > b.Rules().Radius {
		// Heading for where the place will be cuts the corners of the partner's way.
		place = place.Add(partner.Velocity.Scale(min(gap/b.Rules().Speed, longestLead)))
	}
	if b.Graph().Clear(partner.Pos, place) && !nearHazard(b, place) {
		return brain.Trip{To: place, Within: b.Rules().Radius, Daring: 0.5}
	}
	return brain.Trip{To: partner.Pos, Within: f.Rest, Daring: 0.5}
}

// isCrowded reports whether a companion with a lower id stands right by the bot.
func isCrowded(b *brain.Bot) bool {
	for _, p := range b.Roster() {
		if p.Partner == b.Partner() && p.ID < b.Self().ID {
			if m := b.World().Recall(p.ID); m != nil && m.Alive() && m.Pos.Dist(b.Pos()) < 3.5*b.Rules().Radius {
				return true
			}
		}
	}
	return false
}
