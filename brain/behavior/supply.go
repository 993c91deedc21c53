package behavior

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// itemBonus stands for power and for every item of a game's own.
	itemBonus = "bonus"
	// maxSpots bounds the places remembered to have held a pickup.
	maxSpots = 48
	// surveyInterval is how many seconds pass between choices of the best pickups.
	surveyInterval = 0.25
)

var supplyItems = [...]string{protocol.ItemAmmo, protocol.ItemMedkit, protocol.ItemHealth, itemBonus}

// supply is the storage of the scheme that fetches pickups.
type supply struct {
	Regrowth     float64 `help:"Seconds after which a place seen empty is worth another look" min:"0"`
	Doubt        float64 `help:"Metres added to the distance of such a place" min:"0"`
	Wariness     float64 `help:"Metres added for each unit of control that the enemy has over a place" min:"0"`
	PartnerRange float64 `help:"Metres from a partner beyond which pickups are left" min:"0"`

	spots      []spot
	best       [len(supplyItems)]choice
	nextSurvey float64
}

// spot is a place where a pickup is, or has been and may be again.
type spot struct {
	item        int // index into supplyItems
	pos         grid.Vec
	stocked     bool
	emptyAt     float64 // when it was last known to be empty
	ignoreUntil float64 // after a failure to fetch it
}

type choice struct {
	spot     int
	distance float64 // endless if there is none
}

func supplyScheme() brain.Scheme {
	scheme := brain.Scheme{
		Name: "supply", Doc: "Remembers pickups and where they come back, and fetches them.",
		New: func() any { return &supply{Regrowth: 20, Doubt: 12, Wariness: 15, PartnerRange: 12} },
		Actions: []brain.Action{
			{Name: "fetch", Doc: "Walks over the best pickup of a sort. A bonus is power, or any item of the game's own.", New: withDefaults(fetch{Item: protocol.ItemAmmo})},
		},
	}
	for i, item := range supplyItems {
		scheme.Conditions = append(scheme.Conditions, brain.Condition{
			Name: item + "_distance", Doc: "Metres to the " + item + " pickup that is best to fetch; endless if none is known or the way to each is too harmful.",
			Measure: func(b *brain.Bot) float64 { return brain.Storage[supply](b).best[i].distance },
		})
	}
	return scheme
}

// sortOf returns `ammo` for a game's own name of it.
func sortOf(b *brain.Bot, item string) string {
	if item == ammoItem(b) {
		return protocol.ItemAmmo
	}
	return item
}

func itemIndex(item string) int {
	if i := slices.Index(supplyItems[:], item); i >= 0 {
		return i
	}
	return len(supplyItems) - 1
}

// OnTick surveys the pickups now and then.
func (s *supply) OnTick(b *brain.Bot) {
	if b.Now() >= s.nextSurvey {
		s.survey(b)
	}
}

func (s *supply) survey(b *brain.Bot) {
	s.nextSurvey = b.Now() + surveyInterval
	for i := range s.spots {
		c := &s.spots[i]
		if c.emptyAt < b.World().RoundStart() {
			c.emptyAt, c.ignoreUntil = never, never
		}
		if c.stocked || b.Now() >= c.emptyAt+s.Regrowth && b.World().CanSee(c.pos) {
			c.stocked, c.emptyAt = false, b.Now() // unless it is remembered, below
		}
	}
	for _, m := range b.World().Memories() {
		if m.Kind == protocol.KindPickup && (m.Item != protocol.ItemMedkit || b.Rules().Allows(protocol.DoHeal)) {
			s.stock(b, itemIndex(sortOf(b, m.Item)), m.Pos)
		}
	}
	s.choose(b)
}

// stock records a pickup. If the list is full, it replaces the furthest empty spot.
func (s *supply) stock(b *brain.Bot, item int, pos grid.Vec) {
	spare := -1
	for i, c := range s.spots {
		if c.item == item && c.pos.Dist(pos) < b.Rules().Radius {
			s.spots[i].stocked = true
			return
		}
		if !c.stocked && (spare < 0 || c.pos.Dist(b.Pos()) > s.spots[spare].pos.Dist(b.Pos())) {
			spare = i
		}
	}
	found := spot{item: item, pos: pos, stocked: true}
	if len(s.spots) < maxSpots {
		s.spots = append(s.spots, found)
	} else if spare >= 0 {
		s.spots[spare] = found
	}
}

// choose finds the spot of each item that costs least to get to, and prefers the last choice.
func (s *supply) choose(b *brain.Bot) {
	const loyalty = 0.7 // share of its cost at which the last choice competes
	last, partner := s.best, livePartner(b)
	var least [len(supplyItems)]float64
	for item := range s.best {
		s.best[item].distance, least[item] = math.Inf(1), math.Inf(1)
	}
	for i, c := range s.spots {
		distance, extra, share := c.pos.Dist(b.Pos()), 0.0, 1.0
		if !c.stocked {
			extra = s.Doubt
		}
		if last[c.item].spot == i {
			share = loyalty
		}
		promising := b.Now() >= c.ignoreUntil && (c.stocked || b.Now() >= c.emptyAt+s.Regrowth)
		onLeash := partner == nil || c.pos.Dist(partner.Pos) <= s.PartnerRange
		if !promising || !onLeash || (distance+extra)*share >= least[c.item] {
			continue
		}
		extra += s.Wariness * max(-controlAt(b, c.pos), 0)
		if cost := (b.TravelCost(c.trip(b)) + extra) * share; cost < least[c.item] && !inHazard(b, c.pos) {
			s.best[c.item], least[c.item] = choice{i, distance + extra}, cost
		}
	}
}

// trip returns the trip to fetch from c. Only what heals is worth most of the bot's health.
func (c *spot) trip(b *brain.Bot) brain.Trip {
	trip := brain.Trip{To: c.pos, Within: b.Rules().Radius / 2}
	if item := supplyItems[c.item]; item != protocol.ItemHealth && item != protocol.ItemMedkit {
		trip.Risk = outingRisk
	}
	return trip
}

type fetch struct {
	noStop
	Item   string  `help:"What to fetch" oneof:"ammo medkit health bonus"`
	Daring float64 `help:"From 0, the safest path, to 1, the shortest" min:"0" max:"1"`

	arrivedAt protocol.Optional[float64]
}

func (f *fetch) Start(*brain.Bot) { f.arrivedAt.Present = false }

func (f *fetch) Step(b *brain.Bot) task.Status {
	const patience = 2 * surveyInterval // seconds on the spot, long enough for a survey to notice that the pickup is gone
	s := brain.Storage[supply](b)
	chosen := s.best[itemIndex(f.Item)]
	if math.IsInf(chosen.distance, 1) || len(s.spots) == 0 { // there may have been no survey yet
		return task.Failed
	}
	c := &s.spots[chosen.spot]
	trip := c.trip(b)
	trip.Daring = f.Daring
	switch tripStatus(b.GoTo(trip)) {
	case task.Running:
		f.arrivedAt.Present = false
		return task.Running
	case task.Done:
		f.arrivedAt = protocol.Some(f.arrivedAt.Or(b.Now()))
		if b.Now() < f.arrivedAt.Value+patience {
			return task.Running
		}
	}
	// It cannot be reached, or the game will not let this bot have it.
	c.ignoreUntil = b.Now() + s.Regrowth
	s.choose(b)
	return task.Failed
}
