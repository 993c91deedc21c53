package nav

import (
	"slices"

	"github.com/squadmate/squadmate/grid"
)

const (
	maxPenalties = 16
	// penaltyTime is how long, in seconds, a spot is avoided.
	penaltyTime = 8.0
)

// penalty makes a spot costly to pass, because the body was held up or set back
// there. Unlike a wall it leaves the way open when there is no other.
type penalty struct {
	centre   grid.Vec
	radius   float64
	toll     float64
	until    float64
	setbacks int // in a row here; 0 if the body was only held up
}

// costs is a goal's danger with the penalties added.
type costs struct {
	graph     *Graph
	goal      tolls
	penalties []penalty // oldest first
}

func (c *costs) update(goal Goal, now float64) {
	c.goal = tolls{goal.Danger, goal.Caution}
	c.penalties = slices.DeleteFunc(c.penalties, func(spot penalty) bool { return spot.until <= now })
}

// penalise makes passing within radius of centre as costly as a detour of some metres.
func (c *costs) penalise(centre grid.Vec, radius, metres, now float64) {
	c.add(penalty{centre: centre, radius: radius, until: now + penaltyTime}, metres)
}

// add gives p the toll of a detour of some metres, in place of any weaker penalty on the same spot.
func (c *costs) add(p penalty, metres float64) {
	p.radius = max(p.radius, 0.71*c.graph.terrain.CellSize()) // so that it holds a node
	p.toll = metres / p.radius
	c.penalties = slices.DeleteFunc(c.penalties, func(spot penalty) bool {
		return spot.centre.Dist(p.centre) < p.radius/4 && spot.setbacks <= p.setbacks
	})
	if len(c.penalties) == maxPenalties {
		c.penalties = slices.Delete(c.penalties, 0, 1)
	}
	c.penalties = append(c.penalties, p)
}

// setbacksNear returns the most setbacks of a spot that comes within gap of p.
func (c *costs) setbacksNear(p grid.Vec, gap float64) (most int) {
	for _, spot := range c.penalties {
		if spot.centre.Dist(p) < spot.radius+gap {
			most = max(most, spot.setbacks)
		}
	}
	return most
}

func (c *costs) tolls() tolls {
	if len(c.penalties) == 0 {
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
	for _, spot := range c.penalties {
		if gap := p.Sub(spot.centre); gap.Dot(gap) < spot.radius*spot.radius {
			toll += spot.toll
		}
	}
	return toll
}
