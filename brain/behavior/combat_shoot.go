package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// shoot attacks with whichever weapon is ready and reaches the target, since
// each has its own cooldown.
type shoot struct {
	noStart
	noStop
	Lead      float64 `help:"Share of the target's movement to allow for" min:"0" max:"2"`
	WeaveLead float64 `help:"Share of that lead for a target that weaves, if the shot takes time" min:"0" max:"1"`
	Thrift    float64 `help:"Shots left under which it holds long shots at a target that weaves" min:"0"`
	LongShot  float64 `help:"Seconds of flight that make a shot long" min:"0"`
	Swerve    float64 `help:"Degrees by which a body that cannot strafe leaves its course for a shot" min:"0" max:"180"`
	TopUp     float64 `help:"Seconds with no target in sight after which it reloads a nearly full magazine; an emptier one comes sooner" above:"0"`

	tracked      protocol.ID
	since        float64  // when the tracking began
	lastSeen     float64  // when it last had a target in sight
	noise        float64  // the next shot's error, in standard errors
	meanVelocity grid.Vec // the target's velocity, averaged over about a second
}

func (s *shoot) Step(b *brain.Bot) task.Status {
	c := brain.Storage[combat](b)
	enemy := c.target
	if c.weapon == nil || !b.Rules().Allows(protocol.DoAttack) {
		return task.Running
	}
	if enemy == nil || !enemy.Visible {
		if enemy != nil && enemy.ID == s.tracked && b.Now()-enemy.LastSeen <= blastMemory {
			throwBlast(b, enemy, s.aimOffset(b))
		}
		topUp(b, (b.Now()-s.lastSeen)/s.TopUp)
		return task.Running
	}
	s.track(b, enemy)
	reacted := b.Now()-enemy.FirstSeen >= b.Skill().Reaction-b.TickSpan()/2
	mayAttack := reacted && canBeHurt(b, enemy)
	if mayAttack {
		if w := throwBlast(b, enemy, s.aimOffset(b)); w != nil {
			s.attacked(b, w, enemy)
		}
	}

	w := s.pick(b, enemy)
	muzzle := muzzlePos(b)
	aimPoint := intercept(b, muzzle, enemy, s.lead(b, w, enemy), w.Weapon)
	aim := aimPoint.Sub(muzzle).Angle() + s.aimOffset(b)
	facing := b.Aim(aim, s.leeway(b, w, muzzle.Dist(aimPoint), aim))
	if !mayAttack || !s.canFire(b, w, enemy, muzzle, aimPoint) {
		return task.Running
	}
	tolerance := math.Atan2(radiusOf(b, enemy)/2, muzzle.Dist(aimPoint))
	if w.Type == protocol.AbilityMelee {
		tolerance = w.Arc / 3
	}
	reason := "it defeats the target soonest"
	if w != c.weapon {
		reason = "it is the strongest weapon that is ready and in range"
	}
	if math.Abs(grid.Turn(facing, aim)) <= tolerance && !endangersFriend(b, w, muzzle, facing) &&
		b.UseAbility(protocol.Act{Do: protocol.DoAttack, With: w.Name}, reason) {
		s.attacked(b, w, enemy)
	}
	return task.Running
}

// leeway returns the radians by which a body that cannot strafe may leave its
// course to aim over some metres. It keeps its course until the turn would end
// just as the weapon is ready.
func (s *shoot) leeway(b *brain.Bot, w *brain.Ability, metres, aim float64) float64 {
	if b.CanStrafe() || metres > w.Range || w.Loaded < 1 || w.Wait > turnTime(b, aim)+aimSettling {
		return 0
	}
	return radians(s.Swerve)
}

func (s *shoot) track(b *brain.Bot, enemy *perception.Memory) {
	if enemy.ID != s.tracked || enemy.FirstSeen > s.since {
		s.tracked, s.since = enemy.ID, b.Now()
		s.noise = b.Rand().NormFloat64()
		s.meanVelocity = enemy.Velocity
	}
	s.lastSeen = b.Now()
	s.meanVelocity = s.meanVelocity.Add(enemy.Velocity.Sub(s.meanVelocity).Scale(min(b.TickSpan(), 1)))
}

// aimOffset returns the error of the next attack, in radians.
func (s *shoot) aimOffset(b *brain.Bot) float64 {
	return s.noise * aimError(b.Skill(), b.Now()-s.since)
}

func (s *shoot) weaves(b *brain.Bot, enemy *perception.Memory) bool {
	return enemy.Velocity.Dist(s.meanVelocity) > b.Rules().Speed/2
}

// lead allows for less of the movement of a target that is likely to turn while the shot flies.
func (s *shoot) lead(b *brain.Bot, w *brain.Ability, enemy *perception.Memory) float64 {
	if w.Speed > 0 && s.weaves(b, enemy) {
		return s.Lead * s.WeaveLead
	}
	return s.Lead
}

// pick returns the weapon to aim: of those that can fire now, the one that
// should do most damage, and otherwise the chosen one.
func (s *shoot) pick(b *brain.Bot, enemy *perception.Memory) *brain.Ability {
	c := brain.Storage[combat](b)
	if len(c.weapons) == 1 {
		return c.weapon
	}
	best, most := c.weapon, 0.0
	muzzle := muzzlePos(b)
	for _, w := range c.weapons {
		aimPoint := intercept(b, muzzle, enemy, s.lead(b, w, enemy), w.Weapon)
		damage := w.Damage * hitChance(b, w, enemy, muzzle.Dist(aimPoint))
		if damage > most && s.canFire(b, w, enemy, muzzle, aimPoint) && !endangersFriend(b, w, muzzle, aimPoint.Sub(muzzle).Angle()) {
			best, most = w, damage
		}
	}
	return best
}

// canFire reports whether a shot or a blow is ready, can reach aimPoint and can be spared.
func (s *shoot) canFire(b *brain.Bot, w *brain.Ability, enemy *perception.Memory, muzzle, aimPoint grid.Vec) bool {
	distance := muzzle.Dist(aimPoint)
	if !w.Ready() || w.Type == protocol.AbilityBlast || distance > w.Range {
		return false
	}
	long := w.Speed > 0 && distance/w.Speed > s.LongShot
	wasteful := long && s.weaves(b, enemy) && roundsLeft(w) < s.Thrift
	return !wasteful && b.World().Map().ClearShot(muzzle, aimPoint)
}

// attacked counts an attack, and draws the next one's error.
func (s *shoot) attacked(b *brain.Bot, w *brain.Ability, enemy *perception.Memory) {
	const weavingShare = 0.25 // of the usual hits, on a target that keeps changing course
	chance := hitChance(b, w, enemy, b.Pos().Dist(enemy.Pos))
	if s.weaves(b, enemy) {
		chance *= weavingShare
	}
	brain.Storage[combat](b).countAttack(b, enemy, chance)
	s.noise = b.Rand().NormFloat64()
}

// endangersFriend reports whether a shot could hit a team-mate, before the
// target or, if it misses, behind.
func endangersFriend(b *brain.Bot, w *brain.Ability, muzzle grid.Vec, facing float64) bool {
	const margin = 0.25 // metres
	rules := b.Rules()
	if !rules.FriendlyFire || w.Type == protocol.AbilityMelee {
		return false
	}
	heading := grid.Heading(facing)
	flight, _ := b.World().Map().Cast(muzzle, muzzle.Add(heading.Scale(w.Range)), grid.Terrain.StopsShots)
	for _, m := range b.World().Memories() {
		along := m.Pos.Sub(muzzle).Dot(heading)
		if !isLivingFriend(m) || along < 0 || along > flight+radiusOf(b, m) {
			continue
		}
		seconds := b.Delay() + b.TickSpan()
		if w.Speed > 0 {
			seconds += along / w.Speed
		}
		// The friend may be anywhere between where it is and where it is
		// heading, and may have turned during the delay.
		now, then := heading.Cross(m.Pos.Sub(muzzle)), heading.Cross(m.Pos.Add(m.Velocity.Scale(seconds)).Sub(muzzle))
		if width := radiusOf(b, m) + margin + along*w.Spread + rules.Speed*b.Delay(); min(now, then) < width && max(now, then) > -width {
			return true
		}
	}
	return false
}

// isLivingFriend reports whether m is of the bot's team and can be hurt.
func isLivingFriend(m *perception.Memory) bool {
	return m.Friendly && m.Alive() && (m.HP.Present || m.Kind == protocol.KindPlayer)
}

func radiusOf(b *brain.Bot, m *perception.Memory) float64 {
	if m.Radius > 0 {
		return m.Radius
	}
	return b.Rules().Radius
}
