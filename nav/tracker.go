package nav

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/prefetch"
)

// Body is another solid disc.
type Body struct {
	ID     int64 // the same from tick to tick
	Pos    grid.Vec
	Vel    grid.Vec // metres a second
	Radius float64  // 0 means the same as one's own
}

// Observation is what a server says in one tick.
type Observation struct {
	Tick   int64
	Ack    int64 // tick of the last command applied; 0 before the first
	Pos    grid.Vec
	Facing float64 // radians
	Bodies []Body  // the others that are known; the 16 nearest are copied
	// Immobile is set while moves have no effect, as when the body is dead or
	// stunned, so that standing still is not taken for a wall.
	Immobile bool
	// Shut lists the cells that were open and, since the last observation, stop
	// bodies, as a door does. A [Navigator] may wait for them to open again.
	Shut []grid.Cell
}

// Command is what a client tells a server in one tick.
type Command struct {
	Move  grid.Vec // a share of full speed; a longer one counts as 1 long
	Face  float64  // the angle to turn to, in radians
	Turns bool     // whether Face counts
}

const (
	maxBodies = 16
	// maxCommands bounds the commands that are remembered.
	maxCommands = 256
	// holdTime is how long a server keeps to a command, in seconds.
	holdTime = 1.0
)

// sentCommand is a command, and the tick that it answered.
type sentCommand struct {
	Command
	tick int64
}

// interval is the ticks between two observations, and how the body moved.
type interval struct {
	from, to int64
	start    state // the body at from
	moved    grid.Vec
	hindered bool  // by a known wall or a body
	byAcks   int64 // the delay that the ack at its end showed
}

// Tracker keeps account of the commands that are under way to a server.
//
// It takes the move of each tick to be that of the newest command which is at
// least the delay old, and learns the delay from the acks and from movement.
// It also learns how the body answers a move: its top speed, its inertia, how well
// it strafes, and whether the game has only eight directions, or only full speed.
type Tracker struct {
	graph  *Graph
	motion Motion
	model  model

	last     Observation // its Bodies are the tracker's own
	started  bool
	commands []sentCommand // oldest first; it slides along store, so that a tick touches only its ends
	store    []sentCommand
	hasMoved bool    // a command has had an effect
	gap      float64 // the usual ticks between observations

	velocity   grid.Vec // at the last observation, in metres a tick
	sliding    bool     // that velocity was on its way to the wanted one
	next       state    // when the next command takes effect
	wallsAdded int      // the count of the graph on which that was predicted

	delay           delayEstimate
	response        responseLearner
	speed           speedLearner
	strafe, reverse shareLearner
	bumps           bumpDetector
	closures        []closure // oldest first
}

// NewTracker returns a tracker for a body on g.
func NewTracker(g *Graph, motion Motion) *Tracker {
	motion.Speed = positiveOr(motion.Speed, 0)
	motion.TurnRate = positiveOr(motion.TurnRate, math.Inf(1))
	motion.TickRate = positiveOr(motion.TickRate, 20)
	m := newModel(motion)
	statesShares := m.strafe < 1 || m.reverse < 1
	shares := shareLearner{stated: statesShares, known: statesShares}
	return &Tracker{
		graph: g, motion: motion, model: m, gap: 1, speed: speedLearner{stated: m.stride},
		response: responseLearner{driving: m.driving, braking: m.braking}, strafe: shares, reverse: shares,
	}
}

func positiveOr(x, fallback float64) float64 {
	if x > 0 && x <= math.MaxFloat64 {
		return x
	}
	return fallback
}

// legalMove returns move at most 1 long, or no move if it is not finite.
func legalMove(move grid.Vec) grid.Vec {
	if !(move.Len() <= math.MaxFloat64) {
		return grid.Vec{}
	}
	return move.Limit(1)
}

// Observe takes in a tick. Ticks may skip. One that goes back means that the
// game has started again, and the commands under way are forgotten.
func (t *Tracker) Observe(o Observation) {
	prefetch.Slice(t.commands)
	prefetch.Slice(t.last.Bodies)
	before, elapsed := t.last, o.Tick-t.last.Tick
	if !t.started || o.Tick < t.last.Tick {
		t.commands = t.commands[:0]
		t.bumps = bumpDetector{}
		t.velocity = grid.Vec{}
		elapsed = 0
	}
	o.Bodies = t.nearestBodies(o)
	t.last, t.started, t.bumps.found = o, true, false
	t.readAck()
	if elapsed > 0 {
		t.gap += (min(float64(elapsed), t.gap+2) - t.gap) / 4
		t.model.quirks.age(t.now())
		t.checkMovement(before)
	}
	t.updateClosures(float64(elapsed) / t.motion.TickRate)
	t.dropOldCommands()
	t.predict()
}

// Sent records the command that answers the last observation. Call it for
// every command, also one that stands still.
func (t *Tracker) Sent(c Command) {
	if len(t.commands) == maxCommands {
		t.commands = t.commands[1:]
	}
	if count := len(t.commands); count == cap(t.commands) {
		t.store = slices.Grow(t.store[:0], count+count/2+8)
		t.commands = append(t.store, t.commands...)
	}
	c.Move = legalMove(c.Move)
	t.commands = append(t.commands, sentCommand{c, t.last.Tick})
}

// Pos returns where the body will be when the next command takes effect.
func (t *Tracker) Pos() grid.Vec {
	if t.wallsAdded != t.graph.wallsAdded { // as when a bump has just been marked
		t.predict()
	}
	return t.next.pos
}

// Facing returns the way the body will face when the next command takes effect.
func (t *Tracker) Facing() float64 { return t.next.facing }

// Delay returns how many seconds late commands take effect.
func (t *Tracker) Delay() float64 { return float64(t.delay.ticks()) / t.motion.TickRate }

// Bump returns a cell that the last observation showed to stop the body,
// although the map has it open. Mark it solid for a while.
func (t *Tracker) Bump() (grid.Cell, bool) { return t.bumps.cell, t.bumps.found }

func (t *Tracker) lastMove() grid.Vec {
	if len(t.commands) == 0 {
		return grid.Vec{}
	}
	return t.commands[len(t.commands)-1].Move
}

func (t *Tracker) now() float64 { return float64(t.last.Tick) / t.motion.TickRate }

// period returns the seconds for which the next command will probably hold.
func (t *Tracker) period() float64 { return math.Round(t.gap) / t.motion.TickRate }

// reach returns how far the next command moves the body at full speed.
func (t *Tracker) reach() float64 { return math.Round(t.gap) * t.model.stride }

// ReversalTime returns about how many seconds the body needs to go from full
// speed one way to full speed the other. It is 0 if it does so at once.
func (t *Tracker) ReversalTime() float64 { return t.model.reversalTicks() / t.motion.TickRate }

// unknownTurnTime returns the seconds that a half turn takes, for as long as the body may prove to be a ship.
func (t *Tracker) unknownTurnTime() float64 {
	if t.strafe.known {
		return 0
	}
	return math.Pi / t.motion.TurnRate
}

// nearestBodies copies the bodies that matter, nearest first, with their radii.
func (t *Tracker) nearestBodies(o Observation) []Body {
	bodies := t.last.Bodies[:0]
	horizon := 2*t.motion.Speed*(1+t.Delay()) + 4*t.graph.radius + 2*t.model.slide()
	for _, b := range o.Bodies {
		if !(b.Radius > 0) {
			b.Radius = t.graph.radius
		}
		distance := b.Pos.Dist(o.Pos)
		if !(distance < horizon+b.Radius) {
			continue
		}
		place := len(bodies)
		for place > 0 && bodies[place-1].Pos.Dist(o.Pos) > distance {
			place--
		}
		if place < maxBodies {
			bodies = slices.Insert(bodies[:min(len(bodies), maxBodies-1)], place, b)
		}
	}
	return bodies
}

// activeCommand returns the command that the server follows from a tick to the next,
// given the delay.
func (t *Tracker) activeCommand(tick, delay int64) Command {
	for _, c := range slices.Backward(t.commands) {
		if age := tick - delay - c.tick; age >= 0 {
			if float64(age) < max(holdTime*t.motion.TickRate, 1) {
				return c.Command
			}
			break
		}
	}
	return Command{}
}

// replay is what the model makes of the commands of an interval.
type replay struct {
	asked  grid.Vec // the sum of the moves
	wanted grid.Vec // the sum of the velocities that they asked for
	moved  grid.Vec // metres
	vel    grid.Vec // at the end
}

// replay runs the commands that were in force during an interval, given a lag.
func (t *Tracker) replay(during interval, lag int64) (r replay) {
	s := state{vel: during.start.vel, facing: during.start.facing}
	for tick := max(during.from, during.to-maxCommands); tick < during.to; tick++ {
		c := t.activeCommand(tick, during.byAcks+lag)
		s = t.model.next(s, c)
		r.asked = r.asked.Add(c.Move)
		r.wanted = r.wanted.Add(t.model.wanted(c.Move, s.facing))
	}
	r.moved, r.vel = s.pos, s.vel
	return r
}

// dropOldCommands drops the commands that no longer matter.
func (t *Tracker) dropOldCommands() {
	settled := t.last.Tick - t.delay.byAcks - t.longestLag() - int64(t.gap) - 8
	if t.last.Ack > 0 {
		settled = min(settled, t.last.Ack)
	}
	old := 0
	for old+1 < len(t.commands) && t.commands[old+1].tick <= settled {
		old++
	}
	t.commands = t.commands[old:]
}
