package perception

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// raySlack is the share of a cell by which a server's rounding may misplace a
// ray. A reading that an error this small could reverse is ignored.
const raySlack = 0.03

// maxRayCells is how many cells all the rays of a tick are followed through.
// Each ray gets an equal share; beyond that, only what it hit counts.
const maxRayCells = 1 << 17

// readRays learns from obstacle sensors at eye. A server's own map is trusted
// over them: on it they only place and clear guesses.
func (c *knownMap) readRays(eye grid.Vec, rays []protocol.Ray) {
	extent := float64(c.terrain.Width()+c.terrain.Height()) * c.terrain.CellSize()
	for _, ray := range rays {
		traced := c.learning || c.hasGuesses()
		if !traced && ray.Hit == 0 || !(ray.Distance >= 0) {
			continue
		}
		heading := grid.Heading(ray.Angle)
		end := eye.Add(heading.Scale(min(ray.Distance, extent)))
		if traced {
			c.clearAlong(eye, end, maxRayCells/len(rays))
		}
		if cell, ok := c.hitCell(end, heading); ok && ray.Hit.StopsBodies() {
			c.recordHit(cell, ray.Hit)
		}
	}
}

// clearAlong records that nothing stops bodies from eye to end, in at most so many cells.
func (c *knownMap) clearAlong(eye, end grid.Vec, cells int) {
	for cell := range c.terrain.Line(eye, end) {
		if cells == 0 {
			return
		}
		cells--
		blocked := c.terrain.At(cell).StopsBodies()
		if !blocked && (!c.learning || c.known.has(cell)) || !c.crossesInterior(eye, end, cell) {
			continue
		}
		switch g := c.placedGuess(cell); {
		case g != nil && g.bumps > 1:
		case g != nil:
			c.liftGuess(g)
		case blocked && c.learning:
			c.set(cell, grid.Empty)
		}
		c.markKnown(cell)
	}
}

// crossesInterior reports whether the segment does more than graze the cell.
func (c *knownMap) crossesInterior(a, b grid.Vec, cell grid.Cell) bool {
	centre := c.terrain.Centre(cell)
	half := (0.5 - raySlack) * c.terrain.CellSize()
	enter, leave := 0.0, 1.0
	for _, axis := range [2][2]float64{{a.X - centre.X, b.X - a.X}, {a.Y - centre.Y, b.Y - a.Y}} {
		start, run := axis[0], axis[1]
		if run == 0 {
			if math.Abs(start) > half {
				return false
			}
			continue
		}
		near, far := (-half-start)/run, (half-start)/run
		enter, leave = max(enter, min(near, far)), min(leave, max(near, far))
	}
	return enter < leave
}

// hitCell returns the cell that a ray enters where it ends. It fails near a
// corner, where any of three cells may be meant.
func (c *knownMap) hitCell(end, heading grid.Vec) (grid.Cell, bool) {
	size := c.terrain.CellSize()
	onBorder := func(x float64) bool { return math.Abs(x/size-math.Round(x/size)) <= raySlack }
	switch onX, onY := onBorder(end.X), onBorder(end.Y); {
	case onX && onY:
		return grid.Cell{}, false
	case onX:
		end.X += math.Copysign(size/2, heading.X)
	case onY:
		end.Y += math.Copysign(size/2, heading.Y)
	}
	cell := c.terrain.CellAt(end)
	return cell, c.terrain.Contains(cell)
}

func (c *knownMap) recordHit(cell grid.Cell, fill grid.Terrain) {
	switch g := c.placedGuess(cell); {
	case c.learning:
		c.setCertain(cell, fill)
	case g != nil:
		g.until = max(g.until, c.now+c.bumpSpan)
		c.set(cell, fill)
	case !c.terrain.At(cell).StopsBodies():
		c.placeGuess(cell, fill)
	}
}
