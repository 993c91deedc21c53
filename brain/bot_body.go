package brain

import (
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
	navigated bool // the navigator was asked
	onRoute   bool // and move is its answer
}

func newBody(world *perception.World, tickRate float64, options nav.Options) body {
	rules := world.Rules()
	graph := nav.NewGraph(world.Map(), rules.Radius)
	tracker := nav.NewTracker(graph, nav.Motion{Speed: rules.Speed, TurnRate: rules.TurnRate, TickRate: tickRate})
	return body{
		graph: graph, tracker: tracker, navigator: nav.NewNavigator(tracker, options),
		tickSpan: 1 / tickRate, turnRate: rules.TurnRate,
	}
}

// observe starts a tick. While the game is waiting, a move that fails is no
// sign of a wall.
func (y *body) observe(world *perception.World, p *protocol.Perception, waiting bool) {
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
	y.graph.Update(world.Changed())
	y.tracker.Observe(nav.Observation{
		Tick: p.Tick, Ack: p.Ack, Pos: self.Pos, Facing: self.Facing.Value,
		Bodies: y.others, Immobile: waiting || !self.Alive(),
	})
	if cell, bumped := y.tracker.Bump(); bumped && world.Bump(cell) {
		y.graph.Update([]grid.Cell{cell})
	}
}

// command ends a tick. If no action has set the facing, the body looks where it is going.
func (y *body) command(skill Skill) protocol.Command {
	w := y.wish
	if !w.navigated {
		y.navigator.Idle()
	}
	if !w.face.Present && w.move != (grid.Vec{}) {
		w.face = protocol.Some(y.travelAngle())
	}
	if w.face.Present {
		y.turnedTo = y.turned(w.face.Value, skill)
		w.face.Value = y.turnedTo
	}
	y.tracker.Sent(nav.Command{Move: w.move, Face: w.face.Value, Turns: w.face.Present})
	return protocol.Command{Move: w.move, Face: w.face}
}

func (y *body) travelAngle() float64 {
	if ahead := y.navigator.LookAhead(gazeAhead).Sub(y.tracker.Pos()); y.wish.onRoute && ahead.Len() > gazeAhead/4 {
		return ahead.Angle()
	}
	return y.wish.move.Angle()
}

// turned returns the facing after one tick of turning towards angle.
func (y *body) turned(angle float64, skill Skill) float64 {
	rate := math.Inf(1)
	if y.turnRate > 0 {
		rate = y.turnRate
	}
	if skill.TurnSpeed > 0 {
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

// Move walks one tick in a direction, given as a share of full speed, and
// veers as little as it must to miss walls and bodies.
func (b *Bot) Move(direction grid.Vec) {
	if finite(direction.X, direction.Y) {
		b.body.wish.move = b.body.tracker.Steer(direction.Limit(1))
		b.body.wish.onRoute = false
	}
}

// MoveSoFar returns the move that this tick's actions have asked for, as a share of full speed.
func (b *Bot) MoveSoFar() grid.Vec { return b.body.wish.move }

// Face turns towards an angle as fast as skill and game allow, and returns the
// facing that this tick reaches.
func (b *Bot) Face(angle float64) float64 {
	if !finite(angle) {
		return b.Facing()
	}
	b.body.wish.face = protocol.Some(angle)
	return b.body.turned(angle, b.skill)
}

func finite(numbers ...float64) bool {
	for _, n := range numbers {
		if math.IsNaN(n) || math.IsInf(n, 0) {
			return false
		}
	}
	return true
}
