package probe

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	angleTolerance = 0.05 // radians
	ratioTolerance = 1.3  // one figure is near another if neither is this many times the other
)

func sameAngle(a, b float64) bool { return math.Abs(grid.Turn(a, b)) < angleTolerance }

func near(a, b float64) bool { return a < b*ratioTolerance && b < a*ratioTolerance }

// turn is the result of asking the body to face target.
type turn struct {
	target, from float64
	to           protocol.Optional[float64]
	seconds      float64 // for which the command was in effect
}

func judgeTurns(report *Report, turns []turn, turnRate float64) {
	const convention = "an angle is atan2(dy, dx) in radians: 0 points right, and π/2 points down"
	all := func(holds func(t turn) bool) bool {
		return !slices.ContainsFunc(turns, func(t turn) bool { return !holds(t) })
	}
	last := turns[len(turns)-1]
	const seen = "told to face %g, the body reports %.4g: "
	switch {
	case !last.to.Present:
		report.fault(Angles, "send it; the bot needs it to see and to aim", "self.facing is missing")
	case all(func(t turn) bool { return sameAngle(t.to.Value, t.target) }):
		report.pass(Angles, "the body faces as told")
	case all(func(t turn) bool { return sameAngle(t.to.Value*math.Pi/180, t.target) }):
		report.fault(Angles, convention, seen+"facing is in degrees", last.target, last.to.Value)
	case all(func(t turn) bool { return sameAngle(t.to.Value*180/math.Pi, t.target) }):
		report.fault(Angles, convention, seen+"face is read as degrees", last.target, last.to.Value)
	case all(func(t turn) bool { return sameAngle(-t.to.Value, t.target) }):
		report.fault(Angles, convention, seen+"angles run the wrong way round", last.target, last.to.Value)
	case all(func(t turn) bool { return sameAngle(t.to.Value, t.from) }):
		report.fault(Angles, "turn the body towards command.face, by at most turn_rate a second", seen+"it does not turn", last.target, last.to.Value)
	case all(func(t turn) bool { return sameAngle(t.to.Value-t.target, last.to.Value-last.target) }):
		report.fault(Angles, convention, seen+"angles are measured from another axis", last.target, last.to.Value)
	case all(func(t turn) bool { return t.turnedFastEnough(turnRate) }):
		report.pass(Angles, "the body turns as told")
	default:
		report.fault(Angles, "turn the short way at rules.turn_rate; "+convention, seen+"it does not get there in time", last.target, last.to.Value)
	}
}

// turnedFastEnough reports whether a slow body came as near to the target as it could.
func (t turn) turnedFastEnough(turnRate float64) bool {
	before, after := math.Abs(grid.Turn(t.from, t.target)), math.Abs(grid.Turn(t.to.Value, t.target))
	return after < angleTolerance || before-after > turnRate*t.seconds/ratioTolerance
}

// walk is the result of holding one move.
type walk struct {
	move     grid.Vec
	velocity grid.Vec // measured, in metres a second of game time
	self     protocol.Self
	phase    protocol.Phase
	blocked  bool // known to have ended at an obstacle
}

func (w walk) speed() float64 { return w.velocity.Len() }

// scaled returns what a move that is longer by factor should give.
func (w walk) scaled(factor float64) walk {
	w.move = w.move.Scale(factor)
	w.velocity = w.velocity.Scale(factor)
	w.self.Vel.Value = w.self.Vel.Value.Scale(factor)
	return w
}

// full reports whether the move had the length 1, rounding aside.
func (w walk) full() bool { return w.move.Len() > 0.999 }

func (w walk) goes(way grid.Vec) bool { return w.velocity.Unit().Dot(way.Unit()) > 0.95 }

// judgeWalks goes by the best of the walks, since walls and other bodies slow
// and deflect the rest. GameSpeed is the seconds of game time in a real second.
func judgeWalks(report *Report, walks []walk, speed, gameSpeed float64) {
	fastest := walks[0]
	for _, w := range walks {
		if w.speed() > fastest.speed() {
			fastest = w
		}
	}
	top := fastest.speed()
	if top < speed*1e-6 {
		fix := "each tick, add move × speed / tick_rate to the position"
		if fastest.phase == protocol.PhaseWait {
			fix = `the phase is "wait": probe while a round is on`
		}
		report.fault(Movement, fix, "the body does not move when told to")
		return
	}
	judgeSpeed(report, fastest, speed, gameSpeed)
	judgeDirections(report, slices.DeleteFunc(slices.Clone(walks), func(w walk) bool {
		return !w.full() || w.speed() < top/2
	}))
	for _, w := range walks {
		switch share := w.move.Len(); {
		case share == 0 && w.speed() > top/4:
			report.fault(Movement, "a command with no move means stand still", "the body keeps going when told to stop")
		case share > 0 && !w.full() && w.speed() > share*top*ratioTolerance:
			report.warn(Movement, "shorten a move that is longer than 1, but do not lengthen a shorter one; bots slow down to arrive",
				"a move of length %g gives %.2g of the full speed", share, w.speed()/top)
		}
	}
}

func judgeSpeed(report *Report, fastest walk, speed, gameSpeed float64) {
	top := fastest.speed()
	switch {
	case near(top, speed):
		report.pass(Units, "the body is on the map, and moves at %.3g m/s", top)
	case near(top*gameSpeed, speed):
		report.fault(Ticks, "make tick count steps, and tick_rate the steps in a second",
			"game time, tick / tick_rate, runs at %.3g times the rate of the game itself", gameSpeed)
		return
	default:
		report.fault(Units, "give rules.speed in metres a second, and move by speed / tick_rate in a tick",
			"the body moves at %.4g m/s, but rules.speed is %g", top, speed)
	}
	if vel := fastest.self.Vel; vel.Present && vel.Value.Dist(fastest.velocity) > top/2 {
		report.fault(Units, "give vel in metres a second, in the axes of pos", "self.vel is [%.3g, %.3g] while the body moves at [%.3g, %.3g] m/s",
			vel.Value.X, vel.Value.Y, fastest.velocity.X, fastest.velocity.Y)
	}
}

// judgeDirections takes the full moves that nothing blocked.
func judgeDirections(report *Report, free []walk) {
	const fix = "move is [x, y] in the axes of pos, whichever way the body faces: x runs right and y down"
	report.pass(Movement, "the body walks and stops as told")
	for _, axis := range []struct {
		name  string
		along grid.Vec
	}{{"x", grid.Vec{X: 1}}, {"y", grid.Vec{Y: 1}}} {
		tried := slices.DeleteFunc(slices.Clone(free), func(w walk) bool { return w.move.Dot(axis.along) == 0 })
		if len(tried) == 0 {
			report.warn(Movement, "if nothing was in its way, apply both parts of move", "the body hardly moved along %s", axis.name)
			continue
		}
		if slices.ContainsFunc(tried, func(w walk) bool { return w.goes(w.move) }) {
			continue
		}
		w, cause := tried[0], "it does not go as told"
		switch {
		case w.goes(grid.Vec{X: -w.move.X, Y: w.move.Y}):
			cause = "the x axis is reversed"
		case w.goes(grid.Vec{X: w.move.X, Y: -w.move.Y}):
			cause = "the y axis is reversed"
		case w.goes(grid.Vec{X: w.move.Y, Y: w.move.X}):
			cause = "x and y are swapped"
		case w.self.Facing.Present && w.goes(grid.Heading(w.move.Angle()+w.self.Facing.Value)):
			cause = "move is taken relative to the facing"
		}
		way := w.velocity.Unit()
		report.fault(Movement, fix, "told to move [%.2g, %.2g], the body goes [%.2f, %.2f]: %s", w.move.X, w.move.Y, way.X, way.Y, cause)
	}
}
