package behavior

import (
	"cmp"
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
)

// passes is how a body that cannot strafe fights. It shoots where it goes, so
// it runs in with its nose on the target for each shot, and breaks off to one
// side for as long as it can still come round in time for the next.
type passes struct {
	side float64 // to which it breaks off: 1 is right
}

// step fights from about some metres away, or from nearer if a moving enemy would be gone before a shot arrived.
func (p *passes) step(b *brain.Bot, enemy *perception.Memory, metres float64) {
	const (
		quickest      = 0.5 // seconds in which a wrong distance is put right
		moving        = 0.2 // of full speed
		longestFlight = 0.5 // seconds of a shot
	)
	gun := weapon(b)
	if gun == nil {
		return
	}
	if gun.Speed > 0 && enemy.Velocity.Len() > moving*b.Rules().Speed {
		metres = min(metres, longestFlight*gun.Speed)
	}
	to := intercept(b, b.Pos(), enemy, 1, gun.Weapon).Sub(b.Pos())
	room := b.Pos().Dist(enemy.Pos) - metres
	underFire := b.Rules().Weapon.Speed > 0 && facesBot(b, enemy) // a shot that takes no time cannot be outrun
	if underFire && gun.Wait > turnTime(b, to.Angle())+aimSettling && p.breakOff(b, to, room/max(metres, leastRange)) {
		return
	}
	speed := enemy.Velocity.Dot(to.Unit()) + room/max(b.ReversalTime()/3, quickest)
	if move := to.Unit().Scale(min(speed/b.Rules().Speed, 1)); speed > 0 && canRun(b, move, quickest) {
		b.Move(move)
	}
}

// breakOff flies across the enemy's aim: inwards if the bot is too far off by
// some share, outwards if too near, and never so far round that the enemy leaves
// its view. It reports whether there is room to.
func (p *passes) breakOff(b *brain.Bot, to grid.Vec, tooFar float64) bool {
	const (
		stride    = 0.3 // seconds
		inView    = 0.9 // of the cone
		steepness = 2   // radians for the whole distance
	)
	slant := min(max(steepness*tooFar, -1), 1)
	angle := min(math.Pi/2-slant, inView*b.World().Cone().Angle/2)
	if p.side == 0 {
		p.side = randomSide(b)
	}
	for range 2 {
		if move := grid.Heading(to.Angle() + p.side*angle); canRun(b, move, stride) {
			b.Move(move)
			return true
		}
		p.side = -p.side
	}
	return false
}

// facesBot reports whether enemy points about at the bot, or may at any moment.
func facesBot(b *brain.Bot, enemy *perception.Memory) bool {
	towards := b.Pos().Sub(enemy.Pos).Angle()
	return !enemy.Facing.Present || math.Abs(grid.Turn(enemy.Facing.Value, towards)) < math.Pi/2
}

// aimSettling is the seconds by which a turn should end before the weapon is ready.
const aimSettling = 0.1

// turnTime returns the seconds that the body needs to face an angle.
func turnTime(b *brain.Bot, angle float64) float64 {
	return math.Abs(grid.Turn(b.Facing(), angle)) / cmp.Or(b.Rules().TurnRate, math.Inf(1))
}
