package brain

import (
	"cmp"
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/nav"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// gazeAhead is how many metres along its route a bot looks when no action
// tells it where to face, so that it turns before a corner.
const gazeAhead = 4

// body gathers a tick's wishes to move and turn, and makes the command's move and facing of them.
type body struct {
	graph     *nav.Graph
	tracker   *nav.Tracker
	navigator *nav.Navigator
	others    []nav.Body
	tickSpan  float64 // seconds
	turnRate  float64 // the game's limit, in radians a second

	wish       wish
	tripStatus nav.Status // of the last call to GoTo
	travelling bool       // the last tick was a step of a trip
	turnedTo   float64    // the last facing that a command asked for
}

// wish is what the running actions want of the body in this tick.
type wish struct {
	move      grid.Vec
	face      protocol.Optional[float64]
	course    protocol.Optional[float64] // the facing that a body which cannot strafe needs for move
	leeway    float64                    // radians by which face may take such a body off its course
	navigated bool                       // the navigator was asked
	onRoute   bool                       // and move is its answer
}

func newBody(world *perception.World, tickRate float64, options nav.Options) body {
	rules := world.Rules()
	graph := nav.NewGraph(world.Map(), rules.Radius)
	tracker := nav.NewTracker(graph, nav.Motion{
		Speed: rules.Speed, TurnRate: rules.TurnRate, TickRate: tickRate,
		Acceleration: rules.Motion.Acceleration, Braking: rules.Motion.Braking,
		StrafeLoss: 1 - rules.Motion.Strafe.Or(1), ReverseLoss: 1 - rules.Motion.Reverse.Or(1),
	})
	return body{
		graph: graph, tracker: tracker, navigator: nav.NewNavigator(tracker, options),
		tickSpan: 1 / tickRate, turnRate: rules.TurnRate,
	}
}

// observe starts a tick. While the game holds the body still, a move that fails
// is no sign of a wall.
func (y *body) observe(world *perception.World, p *protocol.Perception, held bool) {
	self := world.Self()
	y.travelling = y.wish.navigated && (y.tripStatus == nav.Moving || y.tripStatus == nav.Searching)
	y.wish = wish{}

	y.others = y.others[:0]
	for _, m := range world.Active() {
		if m.Visible && m.Kind == protocol.KindPlayer && m.Alive() {
			y.others = append(y.others, nav.Body{ID: int64(m.ID), Pos: m.Pos, Vel: m.Velocity, Radius: m.Radius})
		}
	}
	for i, touched := range world.Touching() {
		y.others = append(y.others, nav.Body{ID: -1 - int64(i), Pos: touched.Pos, Radius: touched.Radius})
	}
	y.graph.UpdateGradually(world.Changed())
	y.tracker.Observe(nav.Observation{
		Tick: p.Tick, Ack: p.Ack, Pos: self.Pos, Facing: self.Facing.Value,
		Bodies: y.others, Immobile: held || !self.Alive(), Shut: world.Shut(),
	})
	if cell, bumped := y.tracker.Bump(); bumped && world.Bump(cell) {
		y.graph.UpdateGradually([]grid.Cell{cell})
	}
}

// command ends a tick. If no action has set the facing, the body looks where it is going.
func (y *body) command(skill Skill) protocol.Command {
	if !y.wish.navigated {
		y.navigator.Idle()
	}
	move, face := y.settle(skill)
	if !face.Present && move != (grid.Vec{}) {
		face = protocol.Some(y.travelAngle())
	}
	facing := y.tracker.Facing()
	if face.Present {
		facing = y.turned(face.Value, skill)
		y.turnedTo = facing
		if y.tracker.CanStrafe() { // a ship is sent the whole turn, which goes on through skipped ticks
			face.Value = facing
		}
	}
	move = y.tracker.Compensate(move, facing)
	y.tracker.Sent(nav.Command{Move: move, Face: face.Value, Turns: face.Present})
	return protocol.Command{Move: move, Face: face}
}

// settle returns the move and the turn of this tick's wishes. A body that
// cannot strafe leaves its course only within the leeway, and if it can then
// still stop short of walls and bodies.
func (y *body) settle(skill Skill) (move grid.Vec, face protocol.Optional[float64]) {
	w := &y.wish
	if !w.course.Present {
		return w.move, w.face
	}
	if w.face.Present && math.Abs(grid.Turn(w.course.Value, w.face.Value)) <= w.leeway {
		ahead := grid.Heading(y.turned(w.face.Value, skill))
		if move := ahead.Scale(max(w.move.Dot(ahead), 0)); y.tracker.Steer(move).Dist(move) < 1e-6 {
			return move, w.face
		}
	}
	return w.move, w.course
}

func (y *body) travelAngle() float64 {
	if ahead := y.navigator.LookAhead(gazeAhead).Sub(y.tracker.Pos()); y.wish.onRoute && ahead.Len() > gazeAhead/4 {
		return ahead.Angle()
	}
	return y.wish.move.Angle()
}

// turned returns the facing after one tick of turning towards angle. Skill does
// not slow the turns of a body that steers by them.
func (y *body) turned(angle float64, skill Skill) float64 {
	rate := math.Inf(1)
	if y.turnRate > 0 {
		rate = y.turnRate
	}
	if skill.TurnSpeed > 0 && y.tracker.CanStrafe() {
		rate = min(rate, skill.TurnSpeed*math.Pi/180)
	}
	return grid.TurnTowards(y.tracker.Facing(), angle, rate*y.tickSpan)
}

// Pos returns where the body will be when this tick's command takes effect.
// Steer and aim from here, not from the position in [Bot.Self].
func (b *Bot) Pos() grid.Vec { return b.body.tracker.Pos() }

// Facing returns the way the body will face when this tick's command takes effect.
func (b *Bot) Facing() float64 { return b.body.tracker.Facing() }

// Delay returns how many seconds late commands take effect.
func (b *Bot) Delay() float64 { return b.body.tracker.Delay() }

// TickSpan returns the length of a tick in seconds.
func (b *Bot) TickSpan() float64 { return b.body.tickSpan }

// Graph returns the known map as this body can walk it.
func (b *Bot) Graph() *nav.Graph { return b.body.graph }

// CanStrafe reports whether the body can move other than the way it faces. One
// that cannot, such as a ship, goes and shoots where it points.
func (b *Bot) CanStrafe() bool { return b.body.tracker.CanStrafe() }

// ReversalTime returns about how many seconds the body needs to go from full
// speed one way to full speed the other. It is 0 if it does so at once.
func (b *Bot) ReversalTime() float64 { return b.body.tracker.ReversalTime() }

// Forecast returns where some seconds of one move would take the body from
// [Bot.Pos], and where it would then come to rest, if nothing is in the way.
func (b *Bot) Forecast(move grid.Vec, seconds float64) (end, rest grid.Vec) {
	return b.body.tracker.Forecast(move, seconds)
}

// Move walks one tick in a direction, given as a share of full speed, and
// veers as little as it must to miss walls and bodies. A body that cannot
// strafe turns that way.
func (b *Bot) Move(direction grid.Vec) {
	if !finite(direction.X, direction.Y) {
		return
	}
	w := &b.body.wish
	w.move = b.body.tracker.Steer(direction.Limit(1))
	w.onRoute = false
	w.course.Present = !b.CanStrafe() && direction != grid.Vec{}
	if w.course.Present {
		w.course.Value = cmp.Or(w.move, direction).Angle()
	}
}

// MoveSoFar returns the move that this tick's actions have asked for, as a share of full speed.
func (b *Bot) MoveSoFar() grid.Vec { return b.body.wish.move }

// Face turns towards an angle as fast as skill and game allow, and returns the
// facing that this tick reaches. A body that cannot strafe keeps to the course
// of its move, if it has one.
func (b *Bot) Face(angle float64) float64 { return b.Aim(angle, 0) }

// Aim is [Bot.Face] for an angle that is worth a swerve: a body that cannot
// strafe leaves its course by up to leeway radians, where there is room.
func (b *Bot) Aim(angle, leeway float64) float64 {
	if !finite(angle, leeway) {
		return b.Facing()
	}
	y := &b.body
	y.wish.face = protocol.Some(angle)
	y.wish.leeway = max(y.wish.leeway, leeway)
	_, face := y.settle(b.skill)
	return y.turned(face.Value, b.skill)
}

func finite(numbers ...float64) bool {
	for _, n := range numbers {
		if math.IsNaN(n) || math.IsInf(n, 0) {
			return false
		}
	}
	return true
}
