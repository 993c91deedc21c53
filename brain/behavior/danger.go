package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// danger is the storage of the scheme for what threatens a bot unseen or
// cannot be fought: hits from behind, noises, hazards and shots in flight.
type danger struct {
	AlarmSpan float64 `help:"Seconds that a hit or a noise is worth looking into" min:"0"`

	hit, noise alarm
	escaping   bool
}

// alarm is the latest clue of one sort.
type alarm struct {
	place       grid.Vec // a guess
	first, last float64  // when this run of clues began, and when its latest came
}

func dangerScheme() brain.Scheme {
	return brain.Scheme{
		Name: "danger", Doc: "Hazards, shots in flight, and hits and noises from out of sight.",
		New: func() any { return &danger{AlarmSpan: 6, hit: alarm{last: never}, noise: alarm{last: never}} },
		Conditions: []brain.Condition{
			{Name: "in_hazard", Doc: "It is in a hazard, in the path of one that moves, in a turret's range or at the edge of the safe zones, and not just passing through.", Test: lingersInHazard},
			{Name: "was_hit", Doc: "Something hit it in the last `alarm_span` seconds, and it has not looked into that.", Test: func(b *brain.Bot) bool {
				d := brain.Storage[danger](b)
				return d.isActive(b, &d.hit)
			}},
			{Name: "heard_noise", Doc: "The same for a sound that no team-mate made.", Test: func(b *brain.Bot) bool {
				d := brain.Storage[danger](b)
				return d.isActive(b, &d.noise)
			}},
		},
		Actions: []brain.Action{
			{Name: "leave_hazard", Doc: "Gets out of a hazard or a turret's range, or into a safe zone.", New: withDefaults(leaveHazard{Within: escapeDistance})},
			{Name: "glance", Doc: "Turns to a hit or a noise for a moment. Does not move the bot.", New: withDefaults(glance{Seconds: 1})},
			{Name: "investigate", Doc: "Goes to where a hit or a noise seemed to come from, or where the enemy is massing near it.", New: withDefaults(investigate{})},
			{Name: "dodge", Doc: "Changes this tick's move if a shot that it has seen would hit, and turns to where the shot came from.", New: withDefaults(dodge{Margin: 0.25, Reflex: 0.5, Seconds: 0.25, Recovery: 2})},
		},
	}
}

// OnDeath forgets the alarms of the last life.
func (d *danger) OnDeath(*brain.Bot) { d.hit.last, d.noise.last = never, never }

// OnTick turns this tick's clues into alarms.
func (d *danger) OnTick(b *brain.Bot) {
	const guessedRange = 0.6 // of the weapon's, for a hit that gives only a direction
	for _, clue := range b.World().Clues() {
		switch {
		case clue.Time != b.Now():
		case clue.Type == protocol.EventHit && !inHazard(b, clue.Origin):
			towards := grid.Heading(clue.Angle.Or(b.Facing() + math.Pi))
			free, _ := b.World().Map().Cast(clue.Origin, clue.Origin.Add(towards.Scale(guessedRange*longestRange(b))), grid.Terrain.StopsShots)
			d.hit.raise(b, clue.Origin.Add(towards.Scale(max(free, b.Rules().Radius))))
		case clue.Type == protocol.EventSound && clue.Place.Present && !nearHazard(b, clue.Place.Value):
			d.noise.raise(b, clue.Place.Value)
		}
	}
}

func (a *alarm) raise(b *brain.Bot, place grid.Vec) {
	const run = 2 // seconds within which clues belong together
	if b.Now()-a.last > run {
		a.first = b.Now()
	} else if b.Now()-a.last < run/4.0 && b.Pos().Dist(place) > b.Pos().Dist(a.place)+longestRange(b)/2 {
		return // of several fights, keep to the nearest
	}
	a.place, a.last = place, b.Now()
}

func (d *danger) isActive(b *brain.Bot, a *alarm) bool {
	return b.Playing() && b.Now()-a.last < d.AlarmSpan
}

// inHazard reports whether p is truly in a hazard, under a turret's fire or
// outside the safe zones, or is about to be, and not only in the margin.
func inHazard(b *brain.Bot, p grid.Vec) bool {
	const foresight = 2 // seconds
	return nearHazard(b, p) && (b.DamageAt(p, foresight) > 0 || outsideSafeZone(b, p))
}

// lingersInHazard is false on a path, which crosses a hazard only when that is
// the least bad way.
func lingersInHazard(b *brain.Bot) bool {
	if brain.Storage[danger](b).escaping {
		return nearHazard(b, b.Pos())
	}
	return !b.Travelling() && inHazard(b, b.Pos())
}

// escapeDistance is how many metres a bot walks, at most, to get out of a hazard.
const escapeDistance = 20

type leaveHazard struct {
	Within float64 `help:"Metres that it may walk" above:"0"`
	place  grid.Vec
	found  bool
}

func (l *leaveHazard) Start(b *brain.Bot) {
	brain.Storage[danger](b).escaping = true
	l.place, l.found = b.Influence().Safest(around(b, l.Within))
}

func (l *leaveHazard) Step(b *brain.Bot) task.Status {
	if nearSafeZoneEdge(b, b.Pos()) {
		l.place = b.Pos() // so that it is done once it is inside
		return enterSafeZone(b)
	}
	if !l.found {
		return task.Failed
	}
	return tripStatus(b.GoTo(brain.Trip{To: l.place, Within: b.Rules().Radius}))
}

func (l *leaveHazard) Stop(b *brain.Bot) { brain.Storage[danger](b).escaping = false }

// stepOutOfHazard is for an action that waits in a brain with no `leave_hazard`.
// It is Done while the bot stands clear.
func stepOutOfHazard(b *brain.Bot) task.Status {
	if !nearHazard(b, b.Pos()) {
		return task.Done
	}
	escape := leaveHazard{Within: escapeDistance}
	escape.Start(b)
	defer escape.Stop(b)
	return escape.Step(b)
}

type glance struct {
	noStart
	noStop
	Seconds float64 `help:"How long it looks" min:"0"`
}

func (g *glance) Step(b *brain.Bot) task.Status {
	d := brain.Storage[danger](b)
	delay := b.Skill().Reaction / 2
	for _, a := range [...]*alarm{&d.hit, &d.noise} {
		if b.Now()-a.first < delay || b.Now()-a.last > delay+g.Seconds {
			continue
		}
		// A noise behind a wall is no reason to look away from a known enemy.
		if a == &d.hit || len(threats(b)) == 0 || b.World().Map().Sees(b.Pos(), a.place) {
			faceTowards(b, a.place)
			break
		}
	}
	return task.Running
}

type investigate struct {
	noStop
	Daring float64 `help:"From 0, the safest path, to 1, the shortest" min:"0" max:"1"`

	place grid.Vec
	until float64
}

func (i *investigate) Start(*brain.Bot) { i.until = never }

func (i *investigate) Step(b *brain.Bot) task.Status {
	d := brain.Storage[danger](b)
	a := &d.hit
	if !d.isActive(b, a) {
		a = &d.noise
	}
	if b.Now() >= i.until {
		i.place = anticipate(b, a.place)
		i.until = b.Now() + rethinkInterval
	}
	status := task.Failed
	if d.isActive(b, a) && !inHazard(b, i.place) {
		status = tripStatus(b.GoTo(brain.Trip{To: i.place, Within: 6 * b.Rules().Radius, Daring: i.Daring, Risk: outingRisk}))
	}
	if status != task.Running {
		a.last = never
		return task.Done
	}
	return status
}

// anticipate returns where the enemy is massing near p, or else p.
func anticipate(b *brain.Bot, p grid.Vec) grid.Vec {
	const near = 6 // metres
	if b.Influence().Hostile.Empty() {
		return p
	}
	query := around(b, near)
	query.From = p
	if place, found := b.Influence().Massing(query); found {
		return place
	}
	return p
}
