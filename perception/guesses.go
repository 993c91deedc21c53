package perception

import (
	"slices"

	"github.com/squadmate/squadmate/grid"
)

const (
	// maxGuesses bounds the guesses of one bot. The one due to lapse first makes way.
	maxGuesses = 256

	// maxDoublings is how often repeated bumps double a guess's life.
	maxDoublings = 3
)

// guess is an obstacle that the bot inferred and will forget: a bump, or a ray
// that contradicts the server's map. Its record outlives it by a while, so that
// a repeat is recognised.
type guess struct {
	cell     grid.Cell
	until    float64
	bumps    int
	beneath  grid.Terrain // what the cell returns to
	standing bool
}

func (c *chart) guessing() bool { return c.standing > 0 }

func (c *chart) findGuess(cell grid.Cell) *guess {
	for i := range c.guesses {
		if c.guesses[i].cell == cell {
			return &c.guesses[i]
		}
	}
	return nil
}

// standingGuess returns the guess that fills cell, or nil.
func (c *chart) standingGuess(cell grid.Cell) *guess {
	if c.guessing() && c.terrain.At(cell).StopsBodies() {
		if g := c.findGuess(cell); g != nil && g.standing {
			return g
		}
	}
	return nil
}

func (c *chart) bump(cell grid.Cell) bool {
	g, open := c.standingGuess(cell), !c.terrain.At(cell).StopsBodies()
	if open {
		fill, before := grid.Low, len(c.changed)
		if c.learning || c.terrain.At(cell).StopsSight() {
			fill = grid.Solid
		}
		g = c.raise(cell, fill)
		c.bumped = append(c.bumped, c.changed[before:]...)
	}
	if g != nil {
		g.until = c.now + c.bumpSpan*float64(int(1)<<min(g.bumps, maxDoublings))
		g.bumps++
	}
	return open
}

// raise puts a guess on an open cell.
func (c *chart) raise(cell grid.Cell, fill grid.Terrain) *guess {
	g := c.findGuess(cell)
	if g == nil {
		g = c.blankGuess()
	}
	g.cell, g.beneath, g.standing, g.until = cell, c.terrain.At(cell), true, c.now+c.bumpSpan
	c.standing++
	c.set(cell, fill)
	return g
}

func (c *chart) blankGuess() *guess {
	if len(c.guesses) < maxGuesses {
		c.guesses = append(c.guesses, guess{})
		return &c.guesses[len(c.guesses)-1]
	}
	first := &c.guesses[0]
	for i := range c.guesses {
		if c.guesses[i].until < first.until {
			first = &c.guesses[i]
		}
	}
	c.lower(first)
	*first = guess{}
	return first
}

// lower takes a guess off the map.
func (c *chart) lower(g *guess) {
	if g.standing {
		g.standing = false
		c.standing--
		c.set(g.cell, g.beneath)
	}
}

func (c *chart) dropGuess(cell grid.Cell) {
	if g := c.standingGuess(cell); g != nil {
		c.lower(g)
	}
}

// retireGuess stops a guess from ever restoring its cell, whose truth is now known.
func (c *chart) retireGuess(cell grid.Cell) {
	if g := c.standingGuess(cell); g != nil {
		g.standing = false
		c.standing--
	}
}

func (c *chart) expireGuesses() {
	for i := range c.guesses {
		if g := &c.guesses[i]; c.now >= g.until {
			c.lower(g)
		}
	}
	c.guesses = slices.DeleteFunc(c.guesses, func(g guess) bool { return c.now >= g.until+c.bumpSpan*(1<<maxDoublings) })
}

// seesIntoGuess reports whether only a guess in the very cell of p hides it.
// What the bot bumped into may have been the body that stands there.
func (c *chart) seesIntoGuess(eye, p grid.Vec) bool {
	g := c.standingGuess(c.terrain.CellAt(p))
	if g == nil {
		return false
	}
	fill := c.terrain.At(g.cell)
	c.terrain.Set(g.cell, g.beneath)
	sees := c.terrain.Sees(eye, p)
	c.terrain.Set(g.cell, fill)
	return sees
}
