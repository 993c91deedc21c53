package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// goldenAngle spreads any number of consecutive ids evenly round a circle.
const goldenAngle = math.Pi * 0.7639320225

// camp is the storage of the scheme that sits a bot by a campfire.
type camp struct{}

func campScheme() brain.Scheme {
	return brain.Scheme{
		Name: "camp", Doc: "Sits by a campfire and tells stories.",
		New: func() any { return &camp{} },
		Actions: []brain.Action{
			{Name: "sit_by_fire", Doc: "Walks to a place of its own by the order's campfire, or the nearest, sits, and says a `story` phrase now and then.",
				New: withDefaults(sitByFire{Distance: 2, ShortestPause: 20, LongestPause: 40})},
		},
	}
}

// OnOrder refuses to camp without a fire.
func (*camp) OnOrder(b *brain.Bot, order brain.Order) string {
	if order.Word == protocol.OrderCamp && namedOrNearest(b, order.Target, isCampfire) == nil {
		return "no_campfire"
	}
	return ""
}

func isCampfire(m *perception.Memory) bool { return m.Kind == protocol.KindCampfire }

// namedOrNearest returns the entity that an order names or, if it names none,
// the nearest that matches. It is nil if the bot knows of no such thing.
func namedOrNearest(b *brain.Bot, id protocol.ID, matches func(*perception.Memory) bool) *perception.Memory {
	if id == 0 {
		return nearest(b, matches)
	}
	if m := b.World().Recall(id); m != nil && matches(m) {
		return m
	}
	return nil
}

type sitByFire struct {
	noStop
	Distance      float64 `help:"Metres from the fire" min:"0"`
	ShortestPause float64 `help:"Least seconds between stories" min:"1"`
	LongestPause  float64 `help:"Most seconds between stories" min:"1"`

	placesTried int
	seated      bool
	storyAt     float64
}

func (s *sitByFire) Start(*brain.Bot) { s.placesTried, s.seated = 0, false }

func (s *sitByFire) Step(b *brain.Bot) task.Status {
	const places = 13
	fire := namedOrNearest(b, b.Order().Target, isCampfire)
	if fire == nil || s.placesTried == places {
		b.AbandonOrder("no_way")
		return task.Failed
	}
	turn := float64((int(b.Self().ID%places) + s.placesTried) % places)
	place := fire.Pos.Add(grid.Heading(turn * goldenAngle).Scale(s.Distance))
	switch {
	case inHazard(b, place):
		s.seated = false
		faceTowards(b, fire.Pos) // it waits, and watches for the hazard to go
	case s.seated && b.Pos().Dist(place) < 2*b.Rules().Radius:
		s.sit(b, fire)
	case !b.World().Map().Fits(place, b.Rules().Radius) || !b.World().Map().ClearShot(place, fire.Pos):
		s.placesTried++
	default:
		status := persist(b, tripStatus(b.GoTo(brain.Trip{To: place, Within: b.Rules().Radius})), orderPatience)
		s.seated = status == task.Done
		if s.seated {
			s.pause(b)
		} else if status == task.Failed {
			s.placesTried++
		}
	}
	return task.Running
}

func (s *sitByFire) sit(b *brain.Bot, fire *perception.Memory) {
	faceTowards(b, fire.Pos)
	b.Act(protocol.Act{Do: protocol.DoSit})
	if b.Now() >= s.storyAt {
		b.Say(protocol.Say{Text: b.Phrase("story")})
		s.pause(b)
	}
}

func (s *sitByFire) pause(b *brain.Bot) {
	s.storyAt = b.Now() + randomIn(b, s.ShortestPause, s.LongestPause)
}
