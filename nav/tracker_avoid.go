package nav

import (
	"math"

	"github.com/squadmate/squadmate/grid"
)

const (
	// avoidTime is how far ahead, in seconds, a walk swerves for other bodies.
	avoidTime = 0.4
	// swerveAngle is the angle between the directions that are tried.
	swerveAngle = math.Pi / 12
	// maxSwerves of them make a right angle.
	maxSwerves = 6
)

// Steer returns the move nearest to wish whose next step, from [Tracker.Pos],
// runs into no wall and no body. It turns by less than a right angle, keeps
// the length, and returns the zero vector if no such move exists. A body with
// inertia must also be able to stop after that step.
func (t *Tracker) Steer(wish grid.Vec) grid.Vec {
	wish = t.model.quirks.apply(legalMove(wish))
	from, length := t.Pos(), wish.Len()*t.reach()
	if !(length > 0) {
		return grid.Vec{}
	}
	way, _, ok := t.swerve(wish.Unit(), 1, maxSwerves-1, func(way grid.Vec) bool {
		if !t.model.agile() {
			return t.mayStopAfter(way.Scale(wish.Len()))
		}
		_, hit := t.firstHit(way.Scale(wish.Len()*t.motion.Speed), t.period(), 0)
		return !hit && t.graph.mayStep(from, from.Add(way.Scale(length)))
	})
	if !ok {
		return grid.Vec{}
	}
	return way.Scale(wish.Len())
}

// swerve returns the unit vector nearest to wish that is free, and its side: 1
// for right, -1 for left. Of two as near it takes the favoured side.
func (t *Tracker) swerve(wish grid.Vec, favoured float64, most int, free func(way grid.Vec) bool) (grid.Vec, float64, bool) {
	if free(wish) {
		return wish, favoured, true
	}
	stride := 1
	if t.model.quirks.eightWay.holds() {
		stride = 3
	}
	for swerves := stride; swerves <= most; swerves += stride {
		for _, side := range [...]float64{favoured, -favoured} {
			if way := turned(wish, side*swerveAngle*float64(swerves)); free(way) {
				return way, side, true
			}
		}
	}
	return grid.Vec{}, favoured, false
}

// firstHit returns the nearest body that a walk at some velocity comes within
// margin of in some seconds. Walking away from a body is never a hit.
func (t *Tracker) firstHit(velocity grid.Vec, seconds, margin float64) (Body, bool) {
	for _, b := range t.last.Bodies {
		contact := t.graph.radius + b.Radius + margin - contactTolerance
		hits := func(offset, closing grid.Vec, seconds float64) bool {
			return offset.Dot(closing) > 0 && offset.Dist(offset.NearestOn(grid.Vec{}, closing.Scale(seconds))) < contact
		}
		offset := t.predictBody(b).Sub(t.next.pos)
		// The server may move this body before the other, so the first step must not count on its leaving.
		if hits(offset, velocity, t.period()) || offset.Dot(velocity) > 0 && hits(offset, velocity.Sub(b.Vel), seconds) {
			return b, true
		}
	}
	return Body{}, false
}

func (t *Tracker) moving(b Body) bool { return b.Vel.Len() > t.motion.Speed/10 }

// predictBody returns where b will be when the next command takes effect. It
// passes neither through a wall nor through this body.
func (t *Tracker) predictBody(b Body) grid.Vec {
	travel := b.Vel.Scale(t.Delay())
	if travel == (grid.Vec{}) {
		return b.Pos
	}
	if offset := t.next.pos.Sub(b.Pos); offset.Dot(travel) > 0 {
		travel = travel.Limit(max(0, offset.Len()-t.graph.radius-b.Radius))
	}
	if !t.graph.noWallBetween(b.Pos, b.Pos.Add(travel)) {
		return b.Pos
	}
	return b.Pos.Add(travel)
}

// avoid bends a step round the bodies that the next metres would run into. It
// returns the body in the way, if any; the step is zero if there is no way on.
// The favoured side is kept up to date.
func (t *Tracker) avoid(step grid.Vec, metres float64, favoured *float64) (grid.Vec, Body, bool) {
	if len(t.last.Bodies) == 0 || step == (grid.Vec{}) {
		return step, Body{}, false
	}
	length := step.Len()
	speed, wish := length/t.period(), step.Unit()
	seconds := max(t.period(), min(avoidTime+t.model.slide()/t.motion.Speed, metres/speed))
	blocker, blocked := t.firstHit(wish.Scale(speed), seconds, 0)
	if !blocked {
		return step, Body{}, false
	}
	if beside := wish.Cross(blocker.Pos.Sub(t.next.pos)); math.Abs(beside) > blocker.Radius {
		*favoured = -math.Copysign(1, beside)
	} else if t.moving(blocker) {
		*favoured = 1 // head on, both keep right
	}
	lanes := [...]bool{t.laneBeside(blocker, wish, -1), t.laneBeside(blocker, wish, 1)}
	lastWay := t.lastMove().Unit()
	// First a swerve with room to spare, then one that only just gets by.
	for _, margin := range [...]float64{t.graph.radius / 4, 0} {
		way, side, ok := t.swerve(wish, *favoured, maxSwerves, func(way grid.Vec) bool {
			turn := wish.Cross(way)
			if turn < 0 && !lanes[0] || turn > 0 && !lanes[1] || turn != 0 && way.Dot(lastWay) < -0.7 {
				return false // no room to pass, or a twitch from side to side
			}
			_, hit := t.firstHit(way.Scale(speed), seconds, margin)
			return !hit && t.graph.Clear(t.next.pos, t.next.pos.Add(way.Scale(max(length, t.graph.radius+4*margin))))
		})
		if ok {
			*favoured = side
			return way.Scale(length), blocker, true
		}
	}
	return t.unlessItHits(step), blocker, true
}

// unlessItHits returns step, or no step if it would run into a body.
func (t *Tracker) unlessItHits(step grid.Vec) grid.Vec {
	if _, hit := t.firstHit(step.Scale(1/t.period()), t.period(), 0); hit {
		return grid.Vec{}
	}
	return step
}

// laneBeside reports whether the walls leave room to pass b along heading on a
// side: 1 for right, -1 for left.
func (t *Tracker) laneBeside(b Body, heading grid.Vec, side float64) bool {
	radius := t.graph.radius
	gap := radius + b.Radius
	if t.moving(b) && b.Vel.Dot(heading) < 0 { // one that comes this way may do its half
		gap /= 2
	}
	abreast := t.predictBody(b).Add(heading.Right().Scale(side * gap))
	return t.graph.sweep(abreast.Sub(heading.Scale(radius)), abreast.Add(heading.Scale(radius)), radius)
}
