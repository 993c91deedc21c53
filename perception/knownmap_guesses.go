package perception

import (
	"slices"

	"github.com/squadmate/squadmate/grid"
)

const (
	// maxGuesses bounds the guesses of one bot. When it is full, the one that expires first is dropped.
	maxGuesses = 256

	// maxDoublings is how often repeated bumps double a guess's life.
	maxDoublings = 3
)

// guess is an obstacle that the bot inferred and will forget: a bump, or a ray
// that contradicts the server's map. Its record is kept for a while after it
// expires, so that a repeat is recognised.
type guess struct {
	cell    grid.Cell
	until   float64
	bumps   int
	beneath grid.Terrain // what the cell returns to
	placed  bool
}

func (c *knownMap) hasGuesses() bool { return c.placed > 0 }

func (c *knownMap) findGuess(cell grid.Cell) *guess {
	for i := range c.guesses {
		if c.guesses[i].cell == cell {
			return &c.guesses[i]
		}
	}
	return nil
}

// placedGuess returns the guess that fills cell, or nil.
func (c *knownMap) placedGuess(cell grid.Cell) *guess {
	if c.hasGuesses() && c.terrain.At(cell).StopsBodies() {
		if g := c.findGuess(cell); g != nil && g.placed {
			return g
		}
	}
	return nil
}

func (c *knownMap) bump(cell grid.Cell) bool {
	g := c.placedGuess(cell)
	open := !c.terrain.At(cell).StopsBodies()
	if open {
		fill, before := grid.Low, len(c.changed)
		if c.learning || c.terrain.At(cell).StopsSight() {
			fill = grid.Solid
		}
		g = c.placeGuess(cell, fill)
		c.bumped = append(c.bumped, c.changed[before:]...)
	}
	if g != nil {
		g.until = c.now + c.bumpSpan*float64(int(1)<<min(g.bumps, maxDoublings))
		g.bumps++
	}
	return open
}

// placeGuess puts a guess on an open cell.
func (c *knownMap) placeGuess(cell grid.Cell, fill grid.Terrain) *guess {
	g := c.findGuess(cell)
	if g == nil {
		g = c.blankGuess()
	}
	g.cell = cell
	g.beneath = c.terrain.At(cell)
	g.placed = true
	g.until = c.now + c.bumpSpan
	c.placed++
	c.set(cell, fill)
	return g
}

func (c *knownMap) blankGuess() *guess {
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
	c.liftGuess(first)
	*first = guess{}
	return first
}

// liftGuess takes a guess off the map.
func (c *knownMap) liftGuess(g *guess) {
	if g.placed {
		g.placed = false
		c.placed--
		c.set(g.cell, g.beneath)
	}
}

func (c *knownMap) dropGuess(cell grid.Cell) {
	if g := c.placedGuess(cell); g != nil {
		c.liftGuess(g)
	}
}

// retireGuess stops a guess from ever restoring its cell, whose truth is now known.
func (c *knownMap) retireGuess(cell grid.Cell) {
	if g := c.placedGuess(cell); g != nil {
		g.placed = false
		c.placed--
	}
}

func (c *knownMap) expireGuesses() {
	for i := range c.guesses {
		if g := &c.guesses[i]; c.now >= g.until {
			c.liftGuess(g)
		}
	}
	c.guesses = slices.DeleteFunc(c.guesses, func(g guess) bool { return c.now >= g.until+c.bumpSpan*(1<<maxDoublings) })
}

// seesIntoGuess reports whether only a guess in the very cell of p hides it.
// What the bot bumped into may have been the body that stands there.
func (c *knownMap) seesIntoGuess(eye, p grid.Vec) bool {
	g := c.placedGuess(c.terrain.CellAt(p))
	if g == nil {
		return false
	}
	fill := c.terrain.At(g.cell)
	c.terrain.Set(g.cell, g.beneath)
	sees := c.terrain.Sees(eye, p)
	c.terrain.Set(g.cell, fill)
	return sees
}
