package nav

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// Motion is how a game moves a body. A value that is no finite number above 0 counts as 0.
type Motion struct {
	Speed    float64 // metres a second
	TurnRate float64 // radians a second; 0 turns at once
	TickRate float64 // ticks a second; 0 means 20
}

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
	// Immobile is set while moves have no effect, as when the body is dead, so
	// that standing still is not taken for a wall.
	Immobile bool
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
	moved    grid.Vec
	hindered bool  // by a known wall or a body
	byAcks   int64 // the delay that the ack at its end showed
}

// Tracker keeps account of the commands that are under way to a server.
//
// It takes the move of each tick to be that of the newest command which is at
// least the delay old, and learns the delay from the acks and from movement.
// It also learns whether the game has only eight directions, or only full speed.
type Tracker struct {
	graph  *Graph
	motion Motion
	stride float64 // metres a tick at full speed

	last     Observation // its Bodies are the tracker's own
	started  bool
	commands []sentCommand // oldest first; it slides along store, so that a tick touches only its ends
	store    []sentCommand
	hasMoved bool    // a command has had an effect
	gap      float64 // the usual ticks between observations

	pos        grid.Vec
	facing     float64
	wallsAdded int // the count of the graph on which those two were predicted

	delay  delayEstimate
	quirks quirks
	bumps  bumpDetector
}

// NewTracker returns a tracker for a body on g.
func NewTracker(g *Graph, motion Motion) *Tracker {
	motion = Motion{
		Speed: positiveOr(motion.Speed, 0), TurnRate: positiveOr(motion.TurnRate, math.Inf(1)), TickRate: positiveOr(motion.TickRate, 20),
	}
	return &Tracker{graph: g, motion: motion, stride: motion.Speed / motion.TickRate, gap: 1}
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
	before, elapsed := t.last, o.Tick-t.last.Tick
	if !t.started || o.Tick < t.last.Tick {
		t.commands = t.commands[:0]
		t.bumps = bumpDetector{}
		elapsed = 0
	}
	o.Bodies = t.nearestBodies(o)
	t.last, t.started, t.bumps.found = o, true, false
	t.readAck()
	if elapsed > 0 {
		t.gap += (min(float64(elapsed), t.gap+2) - t.gap) / 4
		t.quirks.age(t.now())
		t.checkMovement(before)
	}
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
	return t.pos
}

// Facing returns the way the body will face when the next command takes effect.
func (t *Tracker) Facing() float64 { return t.facing }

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
func (t *Tracker) reach() float64 { return math.Round(t.gap) * t.stride }

// nearestBodies copies the bodies that matter, nearest first, with their radii.
func (t *Tracker) nearestBodies(o Observation) []Body {
	bodies := t.last.Bodies[:0]
	horizon := 2*t.motion.Speed*(1+t.Delay()) + 4*t.graph.radius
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

// expectedMove returns the sum of the moves that were in force during an interval,
// and how far, in metres, they should have moved the body.
func (t *Tracker) expectedMove(s interval, lag int64) (asked, expected grid.Vec) {
	for tick := max(s.from, s.to-maxCommands); tick < s.to; tick++ {
		move := t.activeCommand(tick, s.byAcks+lag).Move
		asked = asked.Add(move)
		expected = expected.Add(t.quirks.apply(move).Scale(t.stride))
	}
	return asked, expected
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
