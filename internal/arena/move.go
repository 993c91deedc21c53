package arena

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	slidePasses = 3    // enough for a corner and a body
	epsilon     = 1e-9 // metres of rounding
)

// A patch of ice is a landmark of the arena's own kind. The rules do not state its motion: bots have to learn it.
const (
	kindIce protocol.Kind = "x-ice"

	iceRadius       = 4
	iceAcceleration = 5 // m/s², also when braking
)

// move turns and moves a body as its commands ask.
func (g *Game) move(p *player) {
	in := &p.input
	in.ack = in.newest
	in.messages = 0
	p.lastPos = p.Pos
	var step grid.Vec
	if p.Alive() && g.tick <= in.heldUntil {
		if in.face.Present {
			p.Facing.Value = grid.TurnTowards(p.Facing.Value, in.face.Value, turnRate/TickRate)
		}
		step = in.move.Scale(float64(bodySpeed) / TickRate)
	}
	if p.Alive() && g.onIce(p.Pos) {
		lastStep := p.Vel.Value.Scale(1.0 / TickRate)
		step = lastStep.Add(step.Sub(lastStep).Limit(float64(iceAcceleration) / TickRate / TickRate))
	}
	if step != (grid.Vec{}) {
		p.Pos = g.slide(p, step)
	}
	p.Vel = protocol.Some(p.Pos.Sub(p.lastPos).Scale(TickRate))
}

func (g *Game) onIce(pos grid.Vec) bool {
	for i := range g.ice {
		if within(pos, g.ice[i].Pos, g.ice[i].Radius) {
			return true
		}
	}
	return false
}

// slide returns where a step takes p: against an obstacle, it slides along it.
func (g *Game) slide(p *player, step grid.Vec) grid.Vec {
	// Being pushed round a corner can lengthen a step, so shorter ones are tried too.
	for _, share := range [...]float64{1, 0.8, 0.5} {
		to := g.pushOut(p, p.Pos.Add(step.Scale(share)))
		if g.mayStand(p, to) && within(p.Pos, to, step.Len()+epsilon) {
			return to
		}
	}
	// Wedged between two obstacles: one axis may still be free.
	wanted := p.Pos.Add(step)
	first := grid.Vec{X: wanted.X, Y: p.Pos.Y}
	second := grid.Vec{X: p.Pos.X, Y: wanted.Y}
	if math.Abs(step.Y) > math.Abs(step.X) {
		first, second = second, first
	}
	for _, to := range [...]grid.Vec{first, second} {
		if g.mayStand(p, to) {
			return to
		}
	}
	return p.Pos
}

func (g *Game) pushOut(p *player, centre grid.Vec) grid.Vec {
	for range slidePasses {
		pushed := g.pushFromWall(g.pushFromBodies(p, centre))
		if pushed == centre {
			break
		}
		centre = pushed
	}
	return centre
}

// pushFromWall moves a disc straight out of the nearest cell that it overlaps.
// Taking only the nearest keeps it from catching on the seams of a flat wall.
func (g *Game) pushFromWall(centre grid.Vec) grid.Vec {
	extent := grid.Vec{X: bodyRadius, Y: bodyRadius}
	lo, hi := g.terrain.CellAt(centre.Sub(extent)), g.terrain.CellAt(centre.Add(extent))
	nearest := centre
	distance := bodyRadius - epsilon
	for y := lo.Y; y <= hi.Y; y++ {
		for x := lo.X; x <= hi.X; x++ {
			if c := (grid.Cell{X: x, Y: y}); g.terrain.At(c).StopsBodies() {
				if point := g.terrain.NearestIn(c, centre); point.Dist(centre) < distance {
					nearest = point
					distance = point.Dist(centre)
				}
			}
		}
	}
	return nearest.Add(centre.Sub(nearest).Unit().Scale(bodyRadius))
}

func (g *Game) pushFromBodies(p *player, centre grid.Vec) grid.Vec {
	for _, other := range g.players {
		if collides(p, centre, other) {
			centre = other.Pos.Add(centre.Sub(other.Pos).Unit().Scale(2 * bodyRadius))
		}
	}
	return centre
}

func (g *Game) mayStand(p *player, centre grid.Vec) bool {
	for _, other := range g.players {
		if collides(p, centre, other) {
			return false
		}
	}
	return g.terrain.Fits(centre, bodyRadius)
}

// collides reports whether other keeps p from moving to centre. Bodies that a
// crowded spawn left overlapping may always move apart.
func collides(p *player, centre grid.Vec, other *player) bool {
	return within(centre, other.Pos, 2*bodyRadius-epsilon) && other != p && other.Alive() &&
		centre.Dist(other.Pos) < p.Pos.Dist(other.Pos)
}
