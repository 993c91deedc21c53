package brain

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/nav"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// gazeAhead is how many metres along its route a bot looks when nothing
	// else holds its eyes, so that it turns before a corner.
	gazeAhead = 4
	// timeTolerance absorbs rounding when seconds are compared.
	timeTolerance = 1e-6
)

// body gathers a tick's wishes, and is the only part that writes a command.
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

	actTick        int64   // of the last act that starts a cooldown
	readyAt        float64 // when that cooldown ends, by the bot's own count
	actUnderWay    bool    // the server has not yet applied that act
	statesCooldown bool    // the server has been seen to report cooldowns
}

// wish is what the running actions want of the body in this tick.
type wish struct {
	move      grid.Vec
	face      protocol.Optional[float64]
	act       protocol.Act
	holdsFire bool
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
	y.actUnderWay = p.Ack < y.actTick
	y.statesCooldown = y.statesCooldown || self.Cooldown > 0

	y.others = y.others[:0]
	for _, m := range world.Active() {
		if m.Visible && m.Kind == protocol.KindPlayer && m.Alive() {
			y.others = append(y.others, nav.Body{ID: int64(m.ID), Pos: m.Pos, Vel: m.Velocity, Radius: m.Radius})
		}
	}
	for i, felt := range world.Touching() {
		y.others = append(y.others, nav.Body{ID: -1 - int64(i), Pos: felt.Pos, Radius: felt.Radius})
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

// command ends a tick. A body whose eyes are free looks where it is going.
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
	return protocol.Command{Move: w.move, Face: w.face, Act: w.act}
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

// Trip says where [Bot.GoTo] should take the body.
type Trip struct {
	To     grid.Vec
	Within float64 // metres from To that count as arrival
	Pace   float64 // a share of full speed; 0 means all of it
	Daring float64 // from 0, which keeps the brain's caution, to 1, which takes the shortest path
}

// GoTo moves one tick along the safest path, and says how the trip stands.
// Call it in every tick; the trip may change from one to the next.
func (b *Bot) GoTo(trip Trip) nav.Status {
	y := &b.body
	if !finite(trip.To.X, trip.To.Y, trip.Within, trip.Pace, trip.Daring) {
		return nav.Unreachable
	}
	goal := nav.Goal{Pos: trip.To, Within: trip.Within, Pace: trip.Pace}
	if goal.Caution = b.def.tuning.Caution * (1 - trip.Daring); goal.Caution > 0 && !b.field.Calm() {
		goal.Danger = (*pathDanger)(b.field)
	}
	step := y.navigator.Go(goal)
	y.wish.move, y.wish.navigated, y.wish.onRoute = step.Move, true, true
	if step.Stuck {
		b.note(NoteStuck, "stuck", string(step.Reason))
	}
	if step.Status != y.tripStatus && (step.Status == nav.Unreachable || step.Status == nav.GaveUp) {
		b.note(NotePath, step.Status.String(), string(step.Reason))
	}
	y.tripStatus = step.Status
	return step.Status
}

// Travelling reports whether the bot was on its way somewhere in the last tick.
func (b *Bot) Travelling() bool { return b.body.travelling }

// Route returns the turns and the end of the path that the bot follows in this
// tick, or nil. It is valid until the next call of [Bot.GoTo].
func (b *Bot) Route() []grid.Vec {
	if !b.body.wish.navigated {
		return nil
	}
	return b.body.navigator.Path()
}

// Move walks one tick in a direction, given as a share of full speed, and
// veers as little as it must to miss walls and bodies.
func (b *Bot) Move(direction grid.Vec) {
	if finite(direction.X, direction.Y) {
		b.body.wish.move, b.body.wish.onRoute = b.body.tracker.Steer(direction.Limit(1)), false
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

// Ready reports whether the cooldown will be over when this tick's command
// takes effect, counting the acts that are still under way.
func (b *Bot) Ready() bool {
	y := &b.body
	if (y.actUnderWay || !y.statesCooldown) && b.Now()+timeTolerance < y.readyAt {
		return false
	}
	return b.Self().Cooldown <= b.Delay()+timeTolerance
}

// Act tries an act after this tick's move and turn. It reports false if the
// game lacks the verb, another act came first, the cooldown is not over, its
// place is not finite, or it is an attack while no round is on or fire is held.
func (b *Bot) Act(act protocol.Act) bool {
	y := &b.body
	if y.wish.act.Do != "" || !b.Rules().Allows(act.Do) || act.Do == protocol.DoAttack && (!b.playing || y.wish.holdsFire) {
		return false
	}
	if act.Pos.Present && !finite(act.Pos.Value.X, act.Pos.Value.Y) {
		return false
	}
	switch act.Do {
	case protocol.DoAttack, protocol.DoHeal, protocol.DoGather, protocol.DoBuild:
		if !b.Ready() {
			return false
		}
		y.actTick, y.readyAt, y.actUnderWay = b.tick, b.Now()+b.Rules().Weapon.Cooldown, true
	}
	y.wish.act = act
	return true
}

// HoldFire forbids an attack for the rest of this tick.
func (b *Bot) HoldFire() { b.body.wish.holdsFire = true }

func finite(numbers ...float64) bool {
	for _, n := range numbers {
		if math.IsNaN(n) || math.IsInf(n, 0) {
			return false
		}
	}
	return true
}
