package nav_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/nav"
)

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

func at(x, y float64) grid.Vec { return grid.Vec{X: x, Y: y} }

// drawn reads a map in which capital letters name open cells.
func drawn(t testing.TB, text string) (*grid.Map, map[rune]grid.Vec) {
	t.Helper()
	rows, places := strings.Fields(text), map[rune]grid.Vec{}
	for y, row := range rows {
		for x, letter := range row {
			if letter >= 'A' && letter <= 'Z' {
				places[letter] = at(float64(x)+0.5, float64(y)+0.5)
				rows[y] = rows[y][:x] + "." + rows[y][x+1:]
			}
		}
	}
	m, err := grid.FromRows(rows, 1)
	if err != nil {
		t.Fatal(err)
	}
	return m, places
}

// server describes the ways in which games differ.
type server struct {
	radius, speed, rate float64 // 0.4, 5 and 20 if zero
	delay, jitter       int     // ticks; jitter is the most that is added to a command's delay
	every               int     // ticks between perceptions
	skips               float64 // the share of perceptions that the bot misses
	sticky              bool    // a blocked step does not slide
	pushesOut           bool    // a step into a wall is made, and the body pushed back out
	eightWay, fullSpeed bool
	seesAhead           bool // a body behind is known only by touch
	noAcks              bool
	earlyAcks           bool // a command is acknowledged when sent, as by an adapter

	motion     nav.Motion // its speed and tick rate are those above
	undeclared bool       // bots are told only the turn rate of motion
	friction   float64    // the share of the gap to the wanted velocity that closes in a tick
	engine     bool       // it is off or on, along the nose, and only drag takes away a drift; see thrust
	rounding   float64    // metres to which the bot's position is rounded
}

// world is a game on a simulated clock.
type world struct {
	server
	terrain *grid.Map
	random  *rand.Rand
	tick    int64
	bots    []*bot
	ice     func(grid.Vec) float64 // the acceleration at a place; 0 for the usual
	pace    func(grid.Vec) float64 // the share of the stated speed that bodies have at a place
}

func newWorld(terrain *grid.Map, s server) *world {
	if s.radius == 0 {
		s.radius = 0.4
	}
	if s.speed == 0 {
		s.speed = 5
	}
	if s.rate == 0 {
		s.rate = 20
	}
	s.every = max(s.every, 1)
	return &world{server: s, terrain: terrain, random: seeded(7)}
}

type order struct {
	tick, due int64
	nav.Command
}

// bot is a body and its mind. With no goal it follows script, or stands.
type bot struct {
	pos, vel grid.Vec
	facing   float64
	frozen   bool        // moves have no effect
	stunned  bool        // and the bot is told so
	shut     []grid.Cell // since the last thought
	gaze     grid.Vec    // the last way that it walked
	underWay []order
	held     order

	known     *grid.Map
	graph     *nav.Graph
	tracker   *nav.Tracker
	navigator *nav.Navigator
	goal      *nav.Goal
	script    func() grid.Vec
	overrule  func() grid.Vec // gives the move that is sent instead of the navigator's
	sense     func()          // before each thought
	onBump    func(grid.Cell) // marks the cell, unless replaced

	step    nav.Step
	stuckAt []grid.Vec
	bumps   []grid.Cell
	blocked int // steps that the server did not carry out as they were
	knocks  int // ticks in which an obstacle took over 0.5 m/s
	bodies  []nav.Body
}

func (w *world) add(pos grid.Vec) *bot { return w.addKnowing(w.terrain.Fork(), pos, nav.Options{}) }

func (w *world) addKnowing(known *grid.Map, pos grid.Vec, options nav.Options) *bot {
	b := &bot{pos: pos, known: known, graph: nav.NewGraph(known, w.radius)}
	motion := w.motion
	if w.undeclared {
		motion = nav.Motion{TurnRate: motion.TurnRate}
	}
	motion.Speed, motion.TickRate = w.speed, w.rate
	b.tracker = nav.NewTracker(b.graph, motion)
	b.navigator = nav.NewNavigator(b.tracker, options)
	b.onBump = func(c grid.Cell) { b.learn(c, grid.Solid) }
	w.bots = append(w.bots, b)
	return b
}

func (b *bot) goTo(pos grid.Vec, within float64) *bot {
	b.goal, b.step = &nav.Goal{Pos: pos, Within: within}, nav.Step{}
	return b
}

func (b *bot) learn(c grid.Cell, t grid.Terrain) {
	b.known.Set(c, t)
	b.graph.Update([]grid.Cell{c})
}

func (b *bot) arrived() bool { return b.step.Status == nav.Arrived }

func (b *bot) failed() bool { return b.step.Status == nav.GaveUp || b.step.Status == nav.Unreachable }

func (w *world) now() float64 { return float64(w.tick) / w.rate }

// advance plays one tick.
func (w *world) advance() {
	w.tick++
	for _, b := range w.bots {
		if w.tick%int64(w.every) == 0 && w.random.Float64() >= w.skips {
			w.think(b)
		}
	}
	for _, b := range w.bots {
		for len(b.underWay) > 0 && b.underWay[0].due <= w.tick {
			b.held = b.underWay[0]
			b.underWay = slices.Delete(b.underWay, 0, 1)
		}
		if b.held.Turns {
			b.facing = grid.TurnTowards(b.facing, b.held.Face, cmp.Or(w.motion.TurnRate, math.Inf(1))/w.rate)
		}
		w.move(b, b.held.Move)
	}
}

func (w *world) think(b *bot) {
	b.bodies = b.bodies[:0]
	for i, other := range w.bots {
		offset := other.pos.Sub(b.pos)
		if other != b && (!w.seesAhead || offset.Dot(b.gaze) > 0 || offset.Len() < 2.5*w.radius) {
			b.bodies = append(b.bodies, nav.Body{ID: int64(i), Pos: other.pos, Vel: other.vel})
		}
	}
	if b.sense != nil {
		b.sense()
	}
	o := nav.Observation{Tick: w.tick, Ack: b.held.tick, Pos: b.pos, Facing: b.facing, Bodies: b.bodies, Immobile: b.stunned, Shut: b.shut}
	b.shut = nil
	if w.rounding > 0 {
		o.Pos = at(math.Round(b.pos.X/w.rounding), math.Round(b.pos.Y/w.rounding)).Scale(w.rounding)
	}
	if w.noAcks {
		o.Ack = 0
	}
	if w.earlyAcks {
		o.Ack = w.tick - 1
	}
	b.tracker.Observe(o)
	if cell, ok := b.tracker.Bump(); ok {
		b.bumps = append(b.bumps, cell)
		b.onBump(cell)
	}
	if b.goal != nil {
		b.step = b.navigator.Go(*b.goal)
	} else {
		b.navigator.Idle()
		b.step = nav.Step{}
		if b.script != nil {
			b.step.Move = b.script()
		}
	}
	if b.overrule != nil {
		b.step.Move = b.overrule()
	}
	if !(b.step.Move.Len() <= 1+1e-9) {
		panic("a move that is too long, or not a number")
	}
	if b.step.Stuck {
		b.stuckAt = append(b.stuckAt, b.pos)
	}
	if b.step.Move != (grid.Vec{}) {
		b.gaze = b.step.Move
	}
	command := nav.Command{Move: b.tracker.Compensate(b.step.Move, b.tracker.Facing()), Face: b.step.Face, Turns: b.step.Turns}
	if !command.Turns && w.motion.TurnRate > 0 && command.Move != (grid.Vec{}) { // it looks where it goes
		command.Face, command.Turns = b.step.Move.Angle(), true
		command.Move = b.tracker.Compensate(b.step.Move, grid.TurnTowards(b.tracker.Facing(), command.Face, w.motion.TurnRate/w.rate))
	}
	b.tracker.Sent(command)
	b.underWay = append(b.underWay, order{w.tick, w.tick + int64(w.delay+w.random.IntN(w.jitter+1)), command})
}

func (w *world) move(b *bot, move grid.Vec) {
	if w.eightWay {
		move = grid.Heading(math.Round(move.Angle()/(math.Pi/4)) * math.Pi / 4).Scale(move.Len())
	}
	if w.fullSpeed {
		move = move.Unit()
	}
	if w.pace != nil {
		move = move.Scale(w.pace(b.pos))
	}
	if b.frozen {
		b.vel = grid.Vec{}
		return
	}
	if w.engine {
		w.thrust(b, move)
		w.coast(b)
		return
	}
	if w.motion != (nav.Motion{}) || w.friction > 0 || w.ice != nil {
		w.accelerate(b, move)
		w.coast(b)
		return
	}
	step := move.Scale(w.speed / w.rate)
	if w.pushesOut {
		step = w.pushOut(b.pos.Add(step)).Sub(b.pos)
	}
	tries := [...]grid.Vec{step, {X: step.X}, {Y: step.Y}}
	if math.Abs(step.Y) > math.Abs(step.X) {
		tries[1], tries[2] = tries[2], tries[1]
	}
	b.vel = grid.Vec{}
	for i, try := range tries {
		if w.free(b, b.pos.Add(try)) {
			b.pos, b.vel = b.pos.Add(try), try.Scale(w.rate)
			return
		}
		if i == 0 {
			b.blocked++
		}
		if w.sticky {
			return
		}
	}
}

// accelerate follows the protocol's rules of motion.
func (w *world) accelerate(b *bot, move grid.Vec) {
	heading := grid.Heading(b.facing)
	ahead, aside := move.Dot(heading), heading.Cross(move)*(1-w.motion.StrafeLoss)
	if ahead < 0 {
		ahead *= 1 - w.motion.ReverseLoss
	}
	wanted := heading.Scale(ahead).Add(heading.Right().Scale(aside)).Scale(w.speed)
	most := cmp.Or(w.motion.Acceleration, math.Inf(1))
	if wanted.Len() < 1e-9 {
		most = cmp.Or(w.motion.Braking, most)
	}
	if w.ice != nil {
		most = cmp.Or(w.ice(b.pos), most)
	}
	b.vel = b.vel.Add(wanted.Sub(b.vel).Scale(cmp.Or(w.friction, 1)).Limit(most / w.rate))
}

// thrust flies a ship that is worked by keys, and whose load keeps it a little under the stated speed.
func (w *world) thrust(b *bot, move grid.Vec) {
	const deadZone, push, drag, top = 0.06, 12, 1.5, 0.9 // share of the speed, m/s², share a second, share of the speed
	nose := grid.Heading(b.facing)
	if gap := move.Dot(nose) - b.vel.Dot(nose)/w.speed; math.Abs(gap) > deadZone {
		b.vel = b.vel.Add(nose.Scale(math.Copysign(push, gap) / w.rate))
	}
	b.vel = b.vel.Scale(1 - drag/w.rate).Limit(top * w.speed)
}

// coast moves b by its velocity, less the part that runs into a wall or a body.
func (w *world) coast(b *bot) {
	const parts = 2
	before := b.vel
	for range parts {
		free := b.pos.Add(b.vel.Scale(1 / w.rate / parts))
		end := free
		for _, other := range w.bots {
			if out := end.Sub(other.pos); other != b && out.Len() < 2*w.radius {
				end = other.pos.Add(out.Unit().Scale(2 * w.radius))
			}
		}
		end = w.pushOut(end)
		if out := end.Sub(free); out.Len() > 1e-7 {
			b.vel = b.vel.Sub(out.Unit().Scale(min(b.vel.Dot(out.Unit()), 0)))
		}
		b.pos = end
	}
	if b.vel.Dist(before) > w.speed/10 {
		b.knocks++
	}
}

// setDoor opens or shuts a cell, and tells the bots.
func (w *world) setDoor(c grid.Cell, fill grid.Terrain) {
	if !w.terrain.Set(c, fill) {
		return
	}
	for _, b := range w.bots {
		b.learn(c, fill)
		if fill.StopsBodies() {
			b.shut = append(b.shut, c)
		}
	}
}

func (w *world) pushOut(p grid.Vec) grid.Vec {
	centre := w.terrain.CellAt(p)
	for _, i := range []int{1, 3, 5, 7, 0, 2, 6, 8} {
		c := grid.Cell{X: centre.X + i%3 - 1, Y: centre.Y + i/3 - 1}
		if out := p.Sub(w.terrain.NearestIn(c, p)); w.terrain.At(c).StopsBodies() && out.Len() < w.radius {
			p = p.Add(out.Unit().Scale(w.radius - out.Len()))
		}
	}
	return p
}

// free reports whether b may move to p. A body that overlaps something may leave it.
func (w *world) free(b *bot, p grid.Vec) bool {
	for _, other := range w.bots {
		if other != b && p.Dist(other.pos) < min(2*w.radius-1e-6, b.pos.Dist(other.pos)) {
			return false
		}
	}
	return w.terrain.Fits(p, w.radius-1e-6) || !w.terrain.Fits(b.pos, w.radius-1e-6)
}

// until plays until done holds, and reports whether that took at most some seconds.
func (w *world) until(seconds float64, done func() bool) bool {
	for end := w.now() + seconds; w.now() < end; {
		if w.advance(); done() {
			return true
		}
	}
	return false
}

func (w *world) run(seconds float64) { w.until(seconds, func() bool { return false }) }

func (w *world) allArrived() bool {
	for _, b := range w.bots {
		if b.goal != nil && !b.arrived() {
			return false
		}
	}
	return true
}

func (w *world) mustArrive(t *testing.T, seconds float64) {
	t.Helper()
	if w.until(seconds, w.allArrived) {
		return
	}
	for i, b := range w.bots {
		if b.goal != nil && !b.arrived() {
			t.Errorf("after %v s bot %d is at %.2f, not %.2f: %v %q", seconds, i, b.pos, b.goal.Pos, b.step.Status, b.step.Reason)
		}
	}
	t.FailNow()
}
