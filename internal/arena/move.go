package arena

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	slidePasses = 3    // enough for a corner and a body
	slack       = 1e-9 // metres of rounding
)

// move turns and moves a body as its commands ask.
func (g *Game) move(p *player) {
	in := &p.input
	in.ack, in.messages = in.newest, 0
	p.before = p.Pos
	if p.Alive() && g.tick <= in.heldUntil {
		if in.face.Present {
			p.Facing.Value = grid.TurnTowards(p.Facing.Value, in.face.Value, turnRate/TickRate)
		}
		if in.move != (grid.Vec{}) {
			p.Pos = g.slide(p, in.move.Scale(float64(bodySpeed)/TickRate))
		}
	}
	p.Vel = protocol.Some(p.Pos.Sub(p.before).Scale(TickRate))
}

// slide returns where a step takes p: as far along any obstacle as the step reaches.
func (g *Game) slide(p *player, step grid.Vec) grid.Vec {
	// Being pushed round a corner can lengthen a step, so shorter ones are tried too.
	for _, share := range [...]float64{1, 0.8, 0.5} {
		if to := g.pushOut(p, p.Pos.Add(step.Scale(share))); g.mayStand(p, to) && within(p.Pos, to, step.Len()+slack) {
			return to
		}
	}
	// Wedged between two things: one axis may still be free.
	wanted := p.Pos.Add(step)
	first, second := grid.Vec{X: wanted.X, Y: p.Pos.Y}, grid.Vec{X: p.Pos.X, Y: wanted.Y}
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
	nearest, distance := centre, bodyRadius-slack
	for y := lo.Y; y <= hi.Y; y++ {
		for x := lo.X; x <= hi.X; x++ {
			if c := (grid.Cell{X: x, Y: y}); g.terrain.At(c).StopsBodies() {
				if point := g.terrain.NearestIn(c, centre); point.Dist(centre) < distance {
					nearest, distance = point, point.Dist(centre)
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
	return within(centre, other.Pos, 2*bodyRadius-slack) && other != p && other.Alive() &&
		centre.Dist(other.Pos) < p.Pos.Dist(other.Pos)
}
