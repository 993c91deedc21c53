package behavior

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// post keeps a bot inside a circle, such as a zone or the ground round a flag.
// It changes its spot now and then.
type post struct {
	spot    protocol.Optional[grid.Vec]
	watched float64 // the angle from which the enemy is expected
	since   float64 // when it chose the spot
	until   float64
	route   lookout

	searching bool // for an enemy who hides in the circle, so it turns round and looks behind walls
}

// keep takes the circle as a trip: its centre is To, and its radius Within.
// It is Failed in a tick in which it finds no way there, and else Running.
func (p *post) keep(b *brain.Bot, circle brain.Trip) task.Status {
	if p.spot.Present && p.spot.Value.Dist(circle.To) > circle.Within { // the centre has moved
		p.spot.Present = false
		p.until = min(p.until, b.Now()+rethinkInterval)
	}
	if b.Now() >= p.until && b.Pos().Dist(circle.To) <= 2*circle.Within {
		p.choose(b, circle)
	}
	trip := circle
	if p.spot.Present {
		trip.To, trip.Within = p.spot.Value, b.Rules().Radius
	}
	status := tripStatus(b.GoTo(trip))
	inside := b.Pos().Dist(circle.To) <= circle.Within
	switch {
	case p.searching && status != task.Running:
		p.until = min(p.until, p.since+rethinkInterval)
		b.Face(b.Facing() + math.Pi/2)
	case p.searching:
	case status == task.Done || inside && p.spot.Present:
		p.watch(b)
	}
	if status == task.Failed && !inside {
		p.spot.Present = false
		return task.Failed
	}
	return task.Running
}

// choose tries a few spots at random, and takes the first that will do.
func (p *post) choose(b *brain.Bot, circle brain.Trip) {
	const (
		tries = 12
		stay  = 5 // seconds, on average
	)
	p.spot.Present = false
	p.since = b.Now()
	p.until = b.Now() + stay*randomIn(b, 0.5, 1.5)
	radius := b.Rules().Radius
	for range tries {
		offset := randomIn(b, 0.5, 1) * max(circle.Within-radius, 0)
		spot := circle.To.Add(grid.Heading(randomIn(b, 0, 2*math.Pi)).Scale(offset))
		if b.World().Map().Fits(spot, radius) && !nearHazard(b, spot) && !isTakenByMate(b, spot) && p.canWalkTo(b, circle, spot) {
			p.spot = protocol.Some(spot)
			break
		}
	}
	from := p.spot.Or(b.Pos())
	p.watched = b.Facing()
	enemies := brain.Storage[travel](b).front.place
	if base := enemyBase(b, from); base != nil {
		enemies = base.Home.Or(base.Pos)
	}
	for walked, on := range p.route.along(b, from, enemies) {
		if walked > b.Rules().Sight || !b.World().Map().Sees(from, on) {
			break
		}
		p.watched = on.Sub(from).Angle()
	}
}

// canWalkTo keeps the bot on its side of any wall through the circle, or
// sends it to what it cannot see if it is searching.
func (p *post) canWalkTo(b *brain.Bot, circle brain.Trip, spot grid.Vec) bool {
	if p.searching {
		return !b.World().Map().Sees(b.Pos(), spot) && b.Graph().Reachable(b.Pos(), spot, 0)
	}
	return b.Graph().Clear(circle.To, spot) || b.Graph().Clear(b.Pos(), spot)
}

func isTakenByMate(b *brain.Bot, spot grid.Vec) bool {
	return slices.ContainsFunc(b.World().Active(), func(m *perception.Memory) bool {
		return m.Friendly && m.Kind == protocol.KindPlayer && m.Alive() && m.Pos.Dist(spot) < crowdedWithin*b.Rules().Radius
	})
}

// watch sweeps the view from side to side across the expected approach.
func (p *post) watch(b *brain.Bot) {
	const period = 4 // seconds
	sweep := min(b.World().Cone().Angle, math.Pi) / 2
	b.Face(p.watched + sweep*math.Sin(2*math.Pi*(b.Now()-p.since)/period))
}
