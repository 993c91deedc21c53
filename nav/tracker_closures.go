package nav

import (
	"slices"

	"github.com/squadmate/squadmate/grid"
)

const (
	// maxClosures bounds the closures that are remembered. The oldest is dropped first.
	maxClosures = 256
	// longestClosure is the seconds after which a closure is taken to be a wall.
	longestClosure = 10.0
)

// closure is a cell that has lately come to stop the body, and may open again.
type closure struct {
	cell grid.Cell
	// bumped is set if only failed moves show it. Then nothing but another
	// move shows when it opens, and the cause may as well have been a stun.
	bumped bool
	lasted float64 // seconds for which it is known to have stayed shut
}

// updateClosures takes in the last observation, which came some seconds after the one before.
func (t *Tracker) updateClosures(seconds float64) {
	t.ageClosures(seconds, false)
	t.closures = slices.DeleteFunc(t.closures, func(c closure) bool {
		return c.lasted >= longestClosure || !t.graph.terrain.At(c.cell).StopsBodies()
	})
	for _, cell := range t.last.Shut[max(len(t.last.Shut)-maxClosures, 0):] {
		t.addClosure(closure{cell: cell})
	}
	if t.bumps.found {
		t.addClosure(closure{cell: t.bumps.cell, bumped: true})
	}
}

// ageClosures adds to the time of the bumped closures, or of the others.
func (t *Tracker) ageClosures(seconds float64, bumped bool) {
	for i := range t.closures {
		if c := &t.closures[i]; c.bumped == bumped {
			c.lasted += seconds
		}
	}
}

func (t *Tracker) addClosure(c closure) {
	if len(t.closures) == maxClosures {
		t.closures = slices.Delete(t.closures, 0, 1)
	}
	t.closures = append(t.closures, c)
}

// graphWithoutClosures returns the graph as it will be if they all open.
func (t *Tracker) graphWithoutClosures() *Graph {
	terrain := t.graph.terrain.Fork()
	cells := make([]grid.Cell, len(t.closures))
	for i, c := range t.closures {
		cells[i] = c.cell
		terrain.Set(c.cell, grid.Empty)
	}
	open := t.graph.fork(terrain)
	open.UpdateGradually(cells)
	return open
}

// closureNear returns the nearest closure that a body at p touches, or nil.
func (t *Tracker) closureNear(p grid.Vec) (nearest *closure) {
	least := 1.5 * t.graph.radius
	for i := range t.closures {
		if gap := p.Dist(t.graph.terrain.NearestIn(t.closures[i].cell, p)); gap < least {
			nearest, least = &t.closures[i], gap
		}
	}
	return nearest
}
