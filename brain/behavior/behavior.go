// Package behavior holds the stock conditions, actions and schemes, from which
// the brains that ship are written. It uses only what package brain exports, so
// each file is also an example of how to write one's own.
package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/nav"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// Registry returns a new registry that holds the stock parts.
func Registry() *brain.Registry {
	registry := brain.NewRegistry()
	for _, parts := range []brain.Parts{selfParts(), whiskerParts(), orderParts(), setParts(), {Schemes: []brain.Scheme{
		travelScheme(), combatScheme(), dangerScheme(), supplyScheme(), companionScheme(), campScheme(), workScheme(), objectiveScheme(),
		tacticsScheme(), // after combat, whose target it reads
	}}} {
		if err := registry.Add(parts); err != nil {
			panic(err) // a fault in this package, which any test of it finds
		}
	}
	return registry
}

// withDefaults returns a constructor of copies of defaults.
func withDefaults[T any, P interface {
	*T
	brain.Task
}](defaults T) func() brain.Task {
	return func() brain.Task {
		made := defaults
		return P(&made)
	}
}

// stateless returns a constructor of a task that is one function.
func stateless(step func(*brain.Bot) task.Status) func() brain.Task {
	return func() brain.Task { return task.Func[*brain.Bot](step) }
}

// noStart and noStop are embedded by tasks that have nothing to do then.
type (
	noStart struct{}
	noStop  struct{}
)

func (noStart) Start(*brain.Bot) {}
func (noStop) Stop(*brain.Bot)   {}

// never is a time before every game time.
var never = math.Inf(-1)

// tripStatus turns the status of a trip into that of a task.
func tripStatus(trip nav.Status) task.Status {
	switch trip {
	case nav.Arrived:
		return task.Done
	case nav.Unreachable, nav.GaveUp:
		return task.Failed
	}
	return task.Running
}

// randomIn returns a random number from lo to hi.
func randomIn(b *brain.Bot, lo, hi float64) float64 { return lo + (hi-lo)*b.Rand().Float64() }

// randomSide returns 1 or -1 at random.
func randomSide(b *brain.Bot) float64 { return float64(2*b.Rand().IntN(2) - 1) }

func radians(degrees float64) float64 { return degrees * math.Pi / 180 }

func faceTowards(b *brain.Bot, p grid.Vec) {
	if to := p.Sub(b.Pos()); to != (grid.Vec{}) {
		b.Face(to.Angle())
	}
}

// held returns how many of an item the bot carries.
func held(b *brain.Bot, item string) float64 {
	count, _ := b.Self().Items.Get(item)
	return count
}

// strengthAt returns a layer's value at p, with 1 for one source of strength 1.
func strengthAt(b *brain.Bot, layer *influence.Layer, p grid.Vec) float64 {
	return float64(layer.At(b.World().Map().CellAt(p))) / influence.Unit
}

// controlAt returns friendly less hostile strength at p.
func controlAt(b *brain.Bot, p grid.Vec) float64 {
	return float64(b.Influence().Control(b.World().Map().CellAt(p))) / influence.Unit
}

// nearHazard reports whether p is in a hazard or a turret's range, outside the
// safe zones, or in the margin of any of those.
func nearHazard(b *brain.Bot, p grid.Vec) bool {
	return strengthAt(b, b.Influence().Hazard, p) > 0 || nearSafeZoneEdge(b, p)
}

// around returns the influence query for places within some metres of walking.
func around(b *brain.Bot, metres float64) influence.Query {
	return influence.Query{From: b.Pos(), Radius: b.Rules().Radius, Within: metres}
}

// nearest returns the nearest memory that is wanted, or nil.
func nearest(b *brain.Bot, wanted func(*perception.Memory) bool) *perception.Memory {
	return nearestTo(b.World().Memories(), b.Pos(), wanted)
}

func nearestTo(memories []*perception.Memory, p grid.Vec, wanted func(*perception.Memory) bool) *perception.Memory {
	var best *perception.Memory
	for _, m := range memories {
		if wanted(m) && (best == nil || m.Pos.Dist(p) < best.Pos.Dist(p)) {
			best = m
		}
	}
	return best
}

// comeIntoReach walks until the bot can act on something at p, and is then Done.
func comeIntoReach(b *brain.Bot, p grid.Vec, daring float64) task.Status {
	const slack = 0.92 // of the reach, in case either of the two is pushed
	reach := b.Rules().Reach
	if b.Pos().Dist(p) <= reach*slack && b.World().Map().ClearShot(b.Pos(), p) {
		return task.Done
	}
	within := max(reach*slack*slack, min(2*b.Rules().Radius+0.05, reach))
	status := tripStatus(b.GoTo(brain.Trip{To: p, Within: within, Daring: daring}))
	if status == task.Done && !b.World().Map().ClearShot(b.Pos(), p) {
		return task.Failed
	}
	return status
}

// ignoreList holds the few entities that a bot has lately failed to reach or use.
// When it is full, the oldest entry makes room.
type ignoreList struct {
	entries [8]struct {
		id    protocol.ID
		until float64
	}
	next int
}

func (s *ignoreList) add(id protocol.ID, until float64) {
	s.entries[s.next].id, s.entries[s.next].until = id, until
	s.next = (s.next + 1) % len(s.entries)
}

func (s *ignoreList) has(id protocol.ID, now float64) bool {
	for _, entry := range s.entries {
		if entry.id == id && now < entry.until {
			return true
		}
	}
	return false
}
