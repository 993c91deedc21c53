package nav

import (
	"slices"

	"github.com/squadmate/squadmate/grid"
)

const (
	maxMarks = 16
	// markTime is how long, in seconds, a spot is avoided.
	markTime = 8.0
)

// mark is a spot that a navigator would rather not pass, because it was held
// up there. Unlike a wall it leaves the way open when there is no other.
type mark struct {
	centre grid.Vec
	radius float64
	toll   float64
	until  float64
}

// costs is a goal's danger with the marks added.
type costs struct {
	graph *Graph
	goal  tolls
	marks []mark // oldest first
}

func (c *costs) update(goal Goal, now float64) {
	c.goal = tolls{goal.Danger, goal.Caution}
	for len(c.marks) > 0 && c.marks[0].until <= now {
		c.marks = slices.Delete(c.marks, 0, 1)
	}
}

// mark makes passing within radius of centre as costly as a detour of some metres.
func (c *costs) mark(centre grid.Vec, radius, metres, now float64) {
	radius = max(radius, 0.71*c.graph.terrain.CellSize()) // so that it holds a node
	c.marks = slices.DeleteFunc(c.marks, func(m mark) bool { return m.centre.Dist(centre) < radius/4 })
	if len(c.marks) == maxMarks {
		c.marks = slices.Delete(c.marks, 0, 1)
	}
	c.marks = append(c.marks, mark{centre, radius, metres / radius, now + markTime})
}

func (c *costs) tolls() tolls {
	if len(c.marks) == 0 {
		return c.goal
	}
	return tolls{c, 1}
}

// Danger returns the whole toll of a node.
func (c *costs) Danger(n grid.Cell) (toll float64) {
	if !c.goal.none() {
		toll = c.goal.at(n)
	}
	p := c.graph.place(n)
	for _, m := range c.marks {
		if gap := p.Sub(m.centre); gap.Dot(gap) < m.radius*m.radius {
			toll += m.toll
		}
	}
	return toll
}
