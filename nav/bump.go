package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

const (
	// bumpTime is how long moves must fail, in seconds and over two
	// observations at least, before a wall is blamed rather than the network.
	bumpTime = 0.14
	// setbackTime is how soon, in seconds, a second undone move makes a bump.
	setbackTime = 2.0
)

// bumpDetector gathers the evidence for a wall that the map does not show.
type bumpDetector struct {
	cell  grid.Cell
	found bool

	push     grid.Vec // the unit vector along which moves are failing
	failures int
	failedAt float64 // when the first of them began

	setbackAt float64 // when the server last put the body back; 0 for never
	setbackTo grid.Vec
}

// checkMovement compares the moves that were due since the observation before
// with what the body did.
func (t *Tracker) checkMovement(before Observation) {
	d, made, ticks := &t.bumps, t.last.Pos.Sub(before.Pos), float64(t.last.Tick-before.Tick)
	if teleported := made.Len() > t.motion.Speed+ticks*t.stride; teleported || before.Immobile || t.last.Immobile {
		d.failures = 0
		return
	}
	latest := stretch{from: before.Tick, to: t.last.Tick, made: made, byAcks: t.late.byAcks}
	asked, due := t.movesDue(latest, t.late.lag)
	atBody, atWall := t.nearBody(before.Pos, due), !t.graph.mayStep(before.Pos, before.Pos.Add(due))
	latest.hindered = atBody || atWall
	if t.weighLags(latest) {
		d.failures = 0
		return
	}
	t.gait.learn(asked.Scale(1/ticks), made.Scale(1/ticks/t.stride))
	switch {
	case due.Len() <= t.stride/50 || atBody:
		d.failures = 0
	case atWall:
		d.failures = 0
		t.learnFromWall(before.Pos, due, made)
	case made.Dist(due) > due.Len()/10 && !t.graph.mayStep(before.Pos, before.Pos.Add(nearestOfEight(due).Scale(due.Len()))):
		t.gait.eightWay.note(true) // rounding the direction would have led into a wall
		t.noteShortfall(due, made, float64(before.Tick)/t.motion.TickRate)
	case made.Dot(due.Unit()) < -1.5*ticks*t.stride:
		t.noteSetback(before.Pos, due)
	default:
		t.noteShortfall(due, made, float64(before.Tick)/t.motion.TickRate)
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
func (t *Tracker) noteShortfall(due, made grid.Vec, since float64) {
	d, lost := &t.bumps, due.Sub(made)
	push := lost.Unit()
	rounded := made.Len() > 0.999*due.Len() && made.Unit().Dot(nearestOfEight(due)) > 0.999 // to eight directions
	if rounded || lost.Len() < 0.1*due.Len() || math.Abs(made.Dot(push)) > 0.1*lost.Len() {
		d.failures = 0
		return
	}
	if d.failures == 0 || push.Dot(d.push) < 0.5 {
		d.failures, d.failedAt = 0, since
	}
	d.push, d.failures = push, d.failures+1
	long := bumpTime
	if !t.hasMoved {
		long += maxLag
	}
	if d.failures >= 2 && t.now()-d.failedAt >= long {
		d.failures = 0
		d.cell, d.found = t.graph.cellAhead(t.last.Pos, push, min(lost.Len(), t.stride))
	}
}

// noteSetback handles a server that lets the body go and then puts it back.
func (t *Tracker) noteSetback(from, due grid.Vec) {
	d := &t.bumps
	again := d.setbackAt > 0 && t.now()-d.setbackAt < setbackTime && t.last.Pos.Dist(d.setbackTo) < t.graph.radius+2*t.stride
	d.failures, d.setbackAt, d.setbackTo = 0, t.now(), t.last.Pos
	if again {
		d.setbackAt = 0
		d.cell, d.found = t.graph.cellAhead(t.last.Pos, due.Unit(), min(from.Dist(t.last.Pos), t.graph.terrain.CellSize()))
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
