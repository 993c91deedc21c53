package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
)

// strafe fights in short straight legs. Each is the best of a fan of
// directions, where a leg square to the enemy's aim is worth 1.
type strafe struct {
	noStart
	noStop
	Near      float64 `help:"Share of the weapon's range inside which it backs off" min:"0" max:"1"`
	Far       float64 `help:"Share of the weapon's range beyond which it closes in" min:"0" max:"1"`
	Press     float64 `help:"Share of the range by which it closes in when the odds are good, and keeps off when they are bad" min:"0" max:"1"`
	Leg       float64 `help:"Seconds, on average, between changes of direction" above:"0"`
	Exposure  float64 `help:"Cost of hostile influence, which counts the enemies that can shoot at a place" min:"0"`
	Support   float64 `help:"Worth of friendly influence" min:"0"`
	Blind     float64 `help:"Cost of a place from which the target cannot be seen" min:"0"`
	Crossfire float64 `help:"More of that cost if the target is under friendly influence" min:"0"`

	passes passes
}

// sidestep is one leg of a strafe. It outlasts the action that began it.
type sidestep struct {
	direction grid.Vec // zero if the bot stands still
	until     float64
}

// stepsOutOfSight lets a brain finish a sidestep behind a corner. Turning back
// at once would leave the bot trembling on the edge of the line of fire.
func stepsOutOfSight(b *brain.Bot) bool {
	c := brain.Storage[combat](b)
	return !c.lineOfFire && b.Now() < c.sidestep.until
}

func (s *strafe) Step(b *brain.Bot) task.Status {
	enemy := target(b)
	if enemy == nil {
		return task.Done
	}
	if b.CanStrafe() {
		leg := &brain.Storage[combat](b).sidestep
		if b.Now() >= leg.until || !canRun(b, leg.direction, b.TickSpan()) {
			*leg = s.choose(b, enemy)
		}
		b.Move(leg.direction)
	} else {
		s.passes.step(b, enemy, s.Far*weaponRange(b))
	}
	faceTowards(b, enemy.Pos)
	return task.Running
}

func (s *strafe) choose(b *brain.Bot, enemy *perception.Memory) sidestep {
	const (
		directions = 10
		jitter     = 0.4 // the most that is added at random to a leg's worth
	)
	seconds := (s.Leg + b.ReversalTime()/4) * randomIn(b, 0.5, 1.5)
	to, team := enemy.Pos.Sub(b.Pos()), teamTactics(b)
	shift := s.Press * advantage(b)
	placeWorth := func(p grid.Vec) float64 { return s.worth(b, p, enemy.Pos, shift) + team.placeWorth(b, p, enemy) }
	best := placeWorth(b.Pos())
	chosen := sidestep{until: b.Now() + seconds/2}
	for i := range directions {
		direction := grid.Heading(to.Right().Angle() + 2*math.Pi*float64(i)/directions)
		evasion := team.legWorth(b, direction, enemy.Pos)
		for _, span := range [...]float64{seconds, seconds / 2} {
			_, end := b.Forecast(direction, span)
			worth := evasion*span/seconds + placeWorth(end) + jitter*b.Rand().Float64()
			if worth > best && canRun(b, direction, span) {
				best, chosen = worth, sidestep{direction, b.Now() + span}
			}
		}
	}
	return chosen
}

// worth rates p as a place to fight from, with the good distance shifted closer.
func (s *strafe) worth(b *brain.Bot, p, enemy grid.Vec, shift float64) float64 {
	const (
		deviationCost = 6    // cost of being a whole range off the good distance
		furthest      = 0.92 // share of the range
		mostSupport   = 2
	)
	share, field := p.Dist(enemy)/weaponRange(b), b.Influence()
	worth := -deviationCost * max(min(s.Near-shift, furthest)-share, share-min(s.Far-shift, furthest), 0)
	worth -= strayingCost(b, p)
	if !b.World().Map().Sees(p, enemy) {
		worth -= s.Blind + s.Crossfire*min(strengthAt(b, field.Friendly, enemy), 1)
	}
	return worth - s.Exposure*strengthAt(b, field.Hostile, p) + s.Support*min(strengthAt(b, field.Friendly, p), mostSupport)
}

type weave struct {
	noStart
	noStop
	Leg   float64 `help:"Seconds, on average, between changes of side" above:"0"`
	Width float64 `help:"Metres sideways for each metre onward" min:"0"`

	side, until float64
}

func (w *weave) Step(b *brain.Bot) task.Status {
	const stride = 0.2 // seconds
	onward := b.MoveSoFar()
	// A shot that takes no time cannot be outrun, so against one a zigzag only costs speed.
	if enemyDistance(b) > 1 || b.Rules().Weapon.Speed == 0 || onward.Len() < 0.5 || !b.CanStrafe() {
		return task.Running
	}
	if b.Now() >= w.until {
		w.side = math.Copysign(1, -w.side)
		w.until = b.Now() + (w.Leg+b.ReversalTime()/4)*randomIn(b, 0.6, 1.4)
	}
	across := target(b).Pos.Sub(b.Pos()).Unit().Right()
	if zig := onward.Add(across.Scale(w.side * w.Width * math.Abs(onward.Cross(across)))).Unit(); canRun(b, zig, stride) {
		b.Move(zig)
	}
	return task.Running
}

// advantage is 1 at two to one or better, -1 at one to two or worse, and 0
// when the odds are even or unknown.
func advantage(b *brain.Bot) float64 {
	if against := odds(b); against > 0 {
		return min(max(-math.Log2(against), -1), 1)
	}
	return 0
}

// canRun reports whether some seconds of a move, and the stop after them, meet
// no wall and end in no worse hazard.
func canRun(b *brain.Bot, move grid.Vec, seconds float64) bool {
	_, end := b.Forecast(move, seconds)
	hazard := b.Influence().Hazard
	return b.Graph().Clear(b.Pos(), end) && strengthAt(b, hazard, end) <= strengthAt(b, hazard, b.Pos()) &&
		(!inHazard(b, end) || inHazard(b, b.Pos()))
}
