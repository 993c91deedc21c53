package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

// predict plays the commands that are under way.
func (t *Tracker) predict() {
	s := state{pos: t.last.Pos, vel: t.velocity, facing: t.last.Facing}
	for ahead := range t.delay.ticks() {
		from := s.pos
		s = t.model.next(s, t.activeCommand(t.last.Tick+ahead, t.delay.ticks()))
		if s.vel == (grid.Vec{}) {
			continue
		}
		free := s.pos
		s.pos = t.againstWalls(from, s.vel)
		if t.last.Immobile || t.entersBody(from, s.pos, float64(ahead+1)/t.motion.TickRate) {
			s.pos = from
		}
		if s.pos != free { // what stops the body takes that part of its velocity
			s.vel = s.pos.Sub(from)
		}
	}
	t.next = s
	t.wallsAdded = t.graph.wallsAdded
}

// againstWalls returns where a step from p ends, by what this server has been
// seen to do at walls.
func (t *Tracker) againstWalls(p, step grid.Vec) grid.Vec {
	g := t.graph
	switch end := p.Add(step); {
	case g.mayStep(p, end):
		return end
	case t.model.quirks.pushesOut.holds(), t.model.hasInertia():
		return g.pushOut(end)
	case t.model.quirks.slides.holds():
		return g.slide(p, step)
	}
	return p
}

// slide returns where a blocked step ends if the body goes on along one axis.
func (g *Graph) slide(p, step grid.Vec) grid.Vec {
	parts := [...]grid.Vec{{X: step.X}, {Y: step.Y}}
	if math.Abs(step.Y) > math.Abs(step.X) {
		parts[0], parts[1] = parts[1], parts[0]
	}
	for _, part := range parts {
		if g.Clear(p, p.Add(part)) {
			return p.Add(part)
		}
	}
	return p
}

// pushOut moves a body at p out of the two walls that it is deepest in.
func (g *Graph) pushOut(p grid.Vec) grid.Vec {
	for range 2 {
		wall, room := g.nearestWall(p)
		p = p.Add(p.Sub(wall).Unit().Scale(g.radius - room))
	}
	return p
}

// entersBody reports whether a step goes into a body, or deeper into one, that
// is there both now and some seconds from now.
func (t *Tracker) entersBody(from, to grid.Vec, seconds float64) bool {
	for _, b := range t.last.Bodies {
		contact := t.graph.radius + b.Radius - contactTolerance
		enters := func(centre grid.Vec) bool { return to.Dist(centre) < min(contact, from.Dist(centre)) }
		if enters(b.Pos) && enters(b.Pos.Add(b.Vel.Scale(seconds))) {
			return true
		}
	}
	return false
}
