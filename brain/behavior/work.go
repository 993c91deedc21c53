package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// work is the storage of the scheme that gathers, delivers and builds.
type work struct {
	Regrowth float64 `help:"Seconds after which a spent or unreachable place is worth another look" min:"0"`

	item      string      // what it last gathered
	chore     *chore      // the one that it is on its way to, if any
	chosen    protocol.ID // the place that it is working at or heading for
	ignored   ignoreList
	orderedAt float64 // when the last order to work came
}

// A chore is one of the three sorts of work.
type chore struct {
	verb  protocol.Verb
	place func(*work, *brain.Bot) *perception.Memory
	left  func(*work, *brain.Bot, *perception.Memory) float64 // falls to 0 as the chore gets done
}

var (
	gathering = chore{protocol.DoGather, (*work).resource, func(w *work, b *brain.Bot, resource *perception.Memory) float64 {
		w.item = resource.Item
		return min(b.Rules().Carry-held(b, w.item), resource.Amount.Or(b.Rules().Carry))
	}}
	delivering = chore{protocol.DoDeliver, (*work).depot, func(w *work, b *brain.Bot, _ *perception.Memory) float64 { return held(b, w.item) }}
	building   = chore{protocol.DoBuild, (*work).site, func(_ *work, _ *brain.Bot, site *perception.Memory) float64 { return site.Amount.Or(1) }}
)

func workScheme() brain.Scheme {
	return brain.Scheme{
		Name: "work", Doc: "Gathers resources, takes them to a depot, and builds.",
		New: func() any { return &work{Regrowth: 30} },
		Conditions: []brain.Condition{
			{Name: "resource_known", Doc: "It knows of a resource that is not spent.", Test: func(b *brain.Bot) bool { return brain.Storage[work](b).resource(b) != nil }},
			{Name: "loaded", Doc: "It carries a full load, or all that there was to gather.", Test: loaded},
		},
		Actions: []brain.Action{
			{Name: "choose_resource", Doc: "Makes the order's resource, or the easiest to get to, the destination.", New: stateless(gathering.choose)},
			{Name: "choose_depot", Doc: "Makes the easiest depot to get to that is not the enemy's the destination.", New: stateless(delivering.choose)},
			{Name: "choose_site", Doc: "Makes the order's site, or the easiest unfinished one to get to, the destination.", New: stateless(building.choose)},
			{Name: "pass_over", Doc: "Leaves the chosen resource, depot or site alone for a while.", New: stateless(passOver)},
			{Name: "gather", Doc: "Comes into reach of a resource and gathers until it is loaded or the resource is spent.", New: withDefaults(doChore{chore: &gathering})},
			{Name: "deliver", Doc: "Comes into reach of a depot and empties its load.", New: withDefaults(doChore{chore: &delivering})},
			{Name: "build", Doc: "Comes into reach of a site and builds until it is finished.", New: withDefaults(doChore{chore: &building})},
		},
	}
}

// OnOrder refuses work that the game or the known map does not offer, or that would serve the enemy.
func (w *work) OnOrder(b *brain.Bot, order brain.Order) string {
	verb, matches, refusal := protocol.DoGather, isResource, "nothing_to_gather"
	if order.Word == protocol.OrderBuild {
		verb, matches, refusal = protocol.DoBuild, mayNeedWork(order.Target, b.Now()), "nothing_to_build"
	} else if order.Word != protocol.OrderGather {
		return ""
	}
	if !b.Rules().Allows(verb) {
		return "unknown_order"
	}
	if named := b.World().Recall(order.Target); named != nil && matches(named) && belongsToEnemy(named) {
		return "not_ours"
	}
	if namedOrNearest(b, order.Target, func(m *perception.Memory) bool { return matches(m) && !belongsToEnemy(m) }) == nil {
		return refusal
	}
	w.chosen = 0
	w.orderedAt = b.Now()
	w.ignored = ignoreList{}
	return ""
}

// OnTick chooses again on the way to a chore, as the cost of that way becomes
// known, and ends an order whose work is done or cannot be done.
func (w *work) OnTick(b *brain.Bot) {
	if b.World().RoundStart() == b.Now() {
		w.ignored = ignoreList{}
	}
	if w.chore != nil && b.Travelling() {
		w.chore.choose(b)
	}
	switch order := b.Order(); order.Word {
	case protocol.OrderBuild:
		if namedOrNearest(b, order.Target, mayNeedWork(order.Target, w.orderedAt)) == nil {
			b.FinishOrder(brain.Order{})
		} else if w.site(b) == nil {
			abandonUnlessItPasses(b, "no_way")
		}
	case protocol.OrderGather:
		if carrying := held(b, w.item) > 0; carrying && w.depot(b) == nil && loaded(b) {
			abandonUnlessItPasses(b, "no_depot")
		} else if !carrying && w.resource(b) == nil {
			abandonUnlessItPasses(b, "nothing_to_gather")
		}
	}
}

func isResource(m *perception.Memory) bool { return m.Kind == protocol.KindResource }

func belongsToEnemy(m *perception.Memory) bool { return m.Team != "" && !m.Friendly }

// mayNeedWork matches the named site, or any but the enemy's if named is 0, unless
// it is known to be finished. An order that names a site is newer than the memory
// of it, so the bot goes to look.
func mayNeedWork(named protocol.ID, orderedAt float64) func(*perception.Memory) bool {
	return func(m *perception.Memory) bool {
		unfinished := m.Amount.Or(1) > 0
		if named == 0 {
			return m.Kind == protocol.KindSite && unfinished && !belongsToEnemy(m)
		}
		return m.Kind == protocol.KindSite && m.ID == named && (unfinished || m.LastSeen < orderedAt)
	}
}

// pick returns a place that matches and is neither the enemy's nor ignored: the
// order's, or else the safe one that costs least to get to.
func (w *work) pick(b *brain.Bot, matches func(*perception.Memory) bool) *perception.Memory {
	const loyalty = 0.7 // share of its cost at which the place already chosen competes
	var best *perception.Memory
	least := math.Inf(1)
	for _, m := range b.World().Memories() {
		if !matches(m) || belongsToEnemy(m) || w.ignored.has(m.ID, b.Now()) || isUnsafe(b, m) {
			continue
		}
		if m.ID == b.Order().Target {
			return m
		}
		cost := b.TravelCost(brain.Trip{To: m.Pos})
		if m.ID == w.chosen {
			cost *= loyalty
		}
		if cost < least {
			best, least = m, cost
		}
	}
	return best
}

// isUnsafe reports whether a place lies in a hazard, and no order sends the bot there.
func isUnsafe(b *brain.Bot, place *perception.Memory) bool {
	return place.ID != b.Order().Target && inHazard(b, place.Pos)
}

// resource keeps to one item for a whole load, since a game may count a mixed one as full.
func (w *work) resource(b *brain.Bot) *perception.Memory {
	empty := held(b, w.item) == 0
	return w.pick(b, func(m *perception.Memory) bool {
		return isResource(m) && (empty || m.Item == w.item) && (m.Amount.Or(1) > 0 || b.Now()-m.LastSeen > w.Regrowth)
	})
}

func (w *work) depot(b *brain.Bot) *perception.Memory {
	return w.pick(b, func(m *perception.Memory) bool { return m.Kind == protocol.KindDepot })
}

func (w *work) site(b *brain.Bot) *perception.Memory {
	return w.pick(b, mayNeedWork(b.Order().Target, w.orderedAt))
}

func loaded(b *brain.Bot) bool {
	w := brain.Storage[work](b)
	load := held(b, w.item)
	return load > 0 && (load >= b.Rules().Carry || w.resource(b) == nil)
}

func (c *chore) choose(b *brain.Bot) task.Status {
	w, t := brain.Storage[work](b), brain.Storage[travel](b)
	place := c.place(w, b)
	t.destination.Present = place != nil && b.Rules().Allows(c.verb)
	if !t.destination.Present {
		return task.Failed
	}
	w.chore, w.chosen = c, place.ID
	t.destination.Value = place.Pos
	return task.Done
}

func passOver(b *brain.Bot) task.Status {
	w := brain.Storage[work](b)
	w.ignored.add(w.chosen, b.Now()+w.Regrowth)
	return task.Done
}

// doChore does a chore at one place.
type doChore struct {
	chore      *chore
	left       float64
	progressAt float64
	cooldown   float64 // the longest that the act has had
}

func (l *doChore) Start(b *brain.Bot) {
	l.chore.choose(b)
	l.progressAt = b.Now()
	l.cooldown = b.Rules().Weapon.Cooldown
}

func (l *doChore) Stop(b *brain.Bot) { brain.Storage[work](b).chore = nil }

func (l *doChore) Step(b *brain.Bot) task.Status {
	const patience = 2 // seconds beyond the cooldown
	w := brain.Storage[work](b)
	place := b.World().Recall(w.chosen)
	if place == nil || !brain.Storage[travel](b).destination.Present {
		return task.Failed
	}
	left := l.chore.left(w, b, place)
	if left <= 0 && (place.Visible || l.chore == &delivering) {
		return task.Done
	}
	if isUnsafe(b, place) {
		return task.Failed
	}
	approach := persist(b, comeIntoReach(b, place.Pos, 0), orderPatience)
	if left != l.left || approach == task.Running {
		l.left, l.progressAt = left, b.Now()
	}
	l.cooldown = max(l.cooldown, b.Cooldown(l.chore.verb))
	if approach == task.Failed || b.Now() > l.progressAt+l.cooldown+patience {
		passOver(b)
		return task.Failed
	}
	if approach == task.Done {
		faceTowards(b, place.Pos)
		b.Act(protocol.Act{Do: l.chore.verb, Target: place.ID})
	}
	return task.Running
}
