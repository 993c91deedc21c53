package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

const (
	// bumpTime is how long moves must fail, in seconds and over two
	// observations at least, before a wall is blamed rather than the network.
	bumpTime = 0.14
	// rollbackTime is how soon, in seconds, a second undone move makes a bump.
	rollbackTime = 2.0
)

// bumpDetector gathers the evidence for a wall that the map does not show.
type bumpDetector struct {
	cell  grid.Cell
	found bool

	push     grid.Vec // the unit vector along which moves are failing
	failures int
	failedAt float64 // when the first of them began

	rollbackAt float64 // when the server last put the body back; 0 for never
	rollbackTo grid.Vec
}

// checkBump compares an interval with what the model expected of it, when
// neither a body nor the body's own inertia explains a difference.
func (t *Tracker) checkBump(latest interval, expected grid.Vec) {
	from, moved := latest.start.pos, latest.moved
	ticks := float64(latest.to - latest.from)
	since := float64(latest.from) / t.motion.TickRate
	switch {
	case expected.Len() <= min(t.model.stride/50, t.model.driving.amount/4):
		t.bumps.failures = 0
	case latest.hindered:
		t.bumps.failures = 0
		t.learnFromWall(from, expected, moved)
	case moved.Dist(expected) > expected.Len()/10 && t.model.agile() && !t.graph.mayStep(from, from.Add(nearestOfEight(expected).Scale(expected.Len()))):
		t.model.quirks.eightWay.note(true) // rounding the direction would have led into a wall
		t.noteShortfall(expected, moved, since)
	case moved.Dot(expected.Unit()) < -1.5*ticks*t.model.stride:
		t.noteRollback(from, expected)
	default:
		t.noteShortfall(expected, moved, since)
	}
}

// nearBody reports whether another body may have stopped a step from p.
func (t *Tracker) nearBody(p, step grid.Vec) bool {
	for _, b := range t.last.Bodies {
		slack := step.Len() + 2*b.Vel.Len()*t.period() + t.graph.radius/8
		if offset := b.Pos.Sub(p); offset.Len() < t.graph.radius+b.Radius+slack && offset.Dot(step) > -slack*step.Len() {
			return true
		}
	}
	return false
}

// noteShortfall looks for a direction in which the body was pushed but did not
// move. That covers a dead stop and a slide, and leaves out a slowed body.
func (t *Tracker) noteShortfall(expected, moved grid.Vec, since float64) {
	d, lost := &t.bumps, expected.Sub(moved)
	push := lost.Unit()
	rounded := moved.Len() > 0.999*expected.Len() && moved.Unit().Dot(nearestOfEight(expected)) > 0.999 // to eight directions
	least := min(0.1*expected.Len(), t.model.driving.amount/4)
	if rounded || lost.Len() < least || math.Abs(moved.Dot(push)) > 0.1*lost.Len() {
		d.failures = 0
		return
	}
	if d.failures == 0 || push.Dot(d.push) < 0.5 {
		d.failures, d.failedAt = 0, since
	}
	d.push = push
	d.failures++
	long := bumpTime
	if !t.hasMoved {
		long += maxLag
	}
	if d.failures >= 2 && t.now()-d.failedAt >= long {
		d.failures = 0
		d.cell, d.found = t.graph.cellAhead(t.last.Pos, push, min(max(lost.Len(), t.model.slide()), t.model.stride))
	}
}

// noteRollback handles a server that lets the body go and then puts it back.
func (t *Tracker) noteRollback(from, expected grid.Vec) {
	d := &t.bumps
	again := d.rollbackAt > 0 && t.now()-d.rollbackAt < rollbackTime && t.last.Pos.Dist(d.rollbackTo) < t.graph.radius+2*t.model.stride
	d.failures = 0
	d.rollbackAt = t.now()
	d.rollbackTo = t.last.Pos
	if again {
		d.rollbackAt = 0
		d.cell, d.found = t.graph.cellAhead(t.last.Pos, expected.Unit(), min(from.Dist(t.last.Pos), t.graph.terrain.CellSize()))
	}
}

// cellAhead returns, of the open cells that a step from p would enter, the one
// most squarely in its way. If the step enters none, the server's body
// is bigger than ours, and a longer step is tried.
func (g *Graph) cellAhead(p, way grid.Vec, step float64) (best grid.Cell, found bool) {
	m := g.terrain
	for _, length := range [...]float64{step, step + m.CellSize()/2} {
		end, straightest := p.Add(way.Scale(length)), 0.0
		lo, hi := g.cellsAround(end, g.radius)
		for y := lo.Y; y <= hi.Y; y++ {
			for x := lo.X; x <= hi.X; x++ {
				c := grid.Cell{X: x, Y: y}
				towards := m.NearestIn(c, p).Sub(p)
				entered := towards.Len() > 0.95*g.radius && end.Dist(m.NearestIn(c, end)) < g.radius
				if ahead := towards.Unit().Dot(way); entered && ahead > straightest && !m.At(c).StopsBodies() {
					best, straightest, found = c, ahead, true
				}
			}
		}
		if found {
			break
		}
	}
	return best, found
}
