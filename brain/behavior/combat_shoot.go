package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

type shoot struct {
	noStart
	noStop
	Lead     float64 `help:"Share of the target's movement to allow for" min:"0" max:"2"`
	Thrift   float64 `help:"Shots left under which it holds long shots at a target that weaves" min:"0"`
	LongShot float64 `help:"Seconds of flight that make a shot long" min:"0"`

	tracked      protocol.ID
	since        float64  // when the tracking began
	noise        float64  // the next shot's error, in standard errors
	meanVelocity grid.Vec // the target's velocity, averaged over about a second
}

func (s *shoot) Step(b *brain.Bot) task.Status {
	enemy := target(b)
	if enemy == nil || !enemy.Visible || !armed(b) {
		return task.Running
	}
	if enemy.ID != s.tracked || enemy.FirstSeen > s.since {
		s.tracked, s.since = enemy.ID, b.Now()
		s.noise = b.Rand().NormFloat64()
		s.meanVelocity = enemy.Velocity
	}
	s.meanVelocity = s.meanVelocity.Add(enemy.Velocity.Sub(s.meanVelocity).Scale(min(b.TickSpan(), 1)))
	muzzle := muzzlePos(b)
	aimPoint := intercept(b, muzzle, enemy, s.Lead)
	distance := muzzle.Dist(aimPoint)
	aim := aimPoint.Sub(muzzle).Angle() + s.noise*aimError(b.Skill(), b.Now()-s.since)
	facing := b.Face(aim)

	reacted := b.Now()-enemy.FirstSeen >= b.Skill().Reaction-b.TickSpan()/2
	onAim := math.Abs(grid.Turn(facing, aim)) <= math.Atan2(radiusOf(b, enemy)/2, distance)
	if reacted && onAim && s.worthFiring(b, enemy, distance) && b.Ready() &&
		b.World().Map().ClearShot(muzzle, aimPoint) && !endangersFriend(b, muzzle, facing) &&
		b.Act(protocol.Act{Do: protocol.DoAttack}) {
		s.noise = b.Rand().NormFloat64()
	}
	return task.Running
}

// worthFiring reports whether a shot over some metres can hit and can be spared.
func (s *shoot) worthFiring(b *brain.Bot, enemy *perception.Memory, distance float64) bool {
	weapon := &b.Rules().Weapon
	long := weapon.Speed > 0 && distance/weapon.Speed > s.LongShot
	weaves := enemy.Velocity.Dist(s.meanVelocity) > b.Rules().Speed/2
	return distance <= weapon.Range && !(long && weaves && ammo(b) < s.Thrift)
}

// endangersFriend reports whether a shot could hit a team-mate, before the
// target or, if it misses, behind.
func endangersFriend(b *brain.Bot, muzzle grid.Vec, facing float64) bool {
	const margin = 0.25 // metres
	rules := b.Rules()
	if !rules.FriendlyFire {
		return false
	}
	heading := grid.Heading(facing)
	flight, _ := b.World().Map().Cast(muzzle, muzzle.Add(heading.Scale(rules.Weapon.Range)), grid.Terrain.StopsShots)
	for _, m := range b.World().Memories() {
		along := m.Pos.Sub(muzzle).Dot(heading)
		if !m.Friendly || !m.Alive() || !m.HP.Present && m.Kind != protocol.KindPlayer || along < 0 || along > flight+radiusOf(b, m) {
			continue
		}
		seconds := b.Delay() + b.TickSpan()
		if rules.Weapon.Speed > 0 {
			seconds += along / rules.Weapon.Speed
		}
		// The friend may be anywhere between where it is and where it is
		// heading, and may have turned during the delay.
		now, then := heading.Cross(m.Pos.Sub(muzzle)), heading.Cross(m.Pos.Add(m.Velocity.Scale(seconds)).Sub(muzzle))
		if width := radiusOf(b, m) + margin + along*rules.Weapon.Spread + rules.Speed*b.Delay(); min(now, then) < width && max(now, then) > -width {
			return true
		}
	}
	return false
}

func radiusOf(b *brain.Bot, m *perception.Memory) float64 {
	if m.Radius > 0 {
		return m.Radius
	}
	return b.Rules().Radius
}
