package behavior

import (
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

const (
	// maxFights is how many enemies a bot keeps a record of. The oldest makes room.
	maxFights = 32
	// futileHits is how many hits without effect end a fight, if they took futileSeconds.
	futileHits    = 7
	futileSeconds = 3
	// hiddenHealthFactor multiplies futileHits for an enemy that shows no health.
	hiddenHealthFactor = 8
	// firstTruce is how many seconds an enemy is left alone. It doubles each time, up to maxDoublings times.
	firstTruce   = 10
	maxDoublings = 3
	// briefEffect is the most seconds of a stun or of invulnerability that change no plan.
	briefEffect = 1
	// harassmentSpan is how many seconds a bot avoids an enemy that hit it and that it cannot fight.
	harassmentSpan = 8
)

// fight records whether attacking one enemy is getting anywhere.
type fight struct {
	enemy          protocol.ID
	health, lowest float64 // the enemy's, when last seen and at its lowest
	hits           float64 // that the bot thinks it has landed since the lowest
	firstHitAt     float64
	chased         float64 // seconds since it last had a shot

	truces     int     // times that the bot has given up
	truceUntil float64 // when it tries again
	unharmed   bool    // the truce is for hits without effect, and not for want of a shot
}

func (c *combat) fightIndex(id protocol.ID) int {
	for i := range c.fights {
		if c.fights[i].enemy == id {
			return i
		}
	}
	return -1
}

// fightWith returns the record of an enemy, and starts one if there is none.
func (c *combat) fightWith(enemy *perception.Memory) *fight {
	if i := c.fightIndex(enemy.ID); i >= 0 {
		return &c.fights[i]
	}
	if len(c.fights) == maxFights {
		c.fights = slices.Delete(c.fights, 0, 1)
	}
	c.fights = append(c.fights, fight{enemy: enemy.ID, health: enemy.HP.Value, lowest: enemy.HP.Value, truceUntil: never})
	return &c.fights[len(c.fights)-1]
}

func (c *combat) forgetFight(id protocol.ID) {
	if i := c.fightIndex(id); i >= 0 {
		c.fights = slices.Delete(c.fights, i, i+1)
	}
}

// reviewFight takes in what the bot sees of an enemy, and reports whether it has given up on it.
func (c *combat) reviewFight(b *brain.Bot, enemy *perception.Memory, inRange bool) (givenUp bool) {
	if c.Patience == 0 {
		return false
	}
	shielded := effectLeft(b, enemy, protocol.EffectInvulnerable)
	i := c.fightIndex(enemy.ID)
	if i < 0 || shielded > briefEffect {
		return shielded > briefEffect
	}
	f := &c.fights[i]
	f.observe(enemy)
	if inRange && shielded == 0 {
		f.chased = 0
		return f.unharmed && b.Now() < f.truceUntil
	}
	return b.Now() < f.truceUntil
}

// observe takes a new low in the enemy's health for progress. Damage that has
// been healed counts for less, so the bot also gives up on one that heals too fast.
func (f *fight) observe(enemy *perception.Memory) {
	const healedShare = 0.75 // of a hit, which such damage takes off the count
	switch health := enemy.HP.Value; {
	case health < f.lowest, enemy.FirstSeen == enemy.LastSeen && health != f.health:
		*f = fight{enemy: f.enemy, lowest: health, truceUntil: never}
	case health < f.health:
		f.hits = max(f.hits-healedShare, 0)
	}
	f.health = enemy.HP.Value
}

// countAttack records an attack that has some chance to hit.
func (c *combat) countAttack(b *brain.Bot, enemy *perception.Memory, chance float64) {
	f := c.fightWith(enemy)
	if !enemy.HP.Present {
		chance /= hiddenHealthFactor
	}
	if f.hits >= futileHits && b.Now() >= f.firstHitAt+futileSeconds {
		c.giveUp(b, enemy, true)
		f.hits = futileHits / 2.0 // the next try needs less proof
		return
	}
	if f.hits == 0 {
		f.firstHitAt = b.Now()
	}
	f.hits += chance
}

// countChase records a tick spent on getting a shot at the target.
func (c *combat) countChase(b *brain.Bot) {
	if c.target == nil || !c.target.Visible {
		return
	}
	f := c.fightWith(c.target)
	f.chased += b.TickSpan()
	if f.chased > c.Patience {
		c.giveUp(b, c.target, false)
	}
}

// giveUp leaves an enemy alone for a while. An order to attack it outlasts the
// first truce, since a door may open or a shield run out.
func (c *combat) giveUp(b *brain.Bot, enemy *perception.Memory, unharmed bool) {
	f := c.fightWith(enemy)
	if c.Patience == 0 || !unharmed && b.Now() < f.truceUntil {
		return
	}
	f.truceUntil = b.Now() + float64(int(firstTruce)<<min(f.truces, maxDoublings))
	f.truces++
	f.unharmed = unharmed
	f.chased = 0
	if f.truces == 1 || !isOrderedTarget(b, enemy.ID) {
		return
	}
	if unharmed {
		b.AbandonOrder("cannot_hurt")
	} else {
		b.AbandonOrder("no_way")
	}
}

// harassed reports whether the bot was lately hit by an enemy that it has given up on.
func harassed(b *brain.Bot) bool {
	return b.Playing() && b.Now() < brain.Storage[combat](b).harassedUntil
}

func hasUpperHand(b *brain.Bot) bool {
	enemy := target(b)
	if enemy == nil || !armed(b) || b.Pos().Dist(enemy.Pos) > weaponRange(b) {
		return false
	}
	return isInvulnerable(b) || len(threats(b)) == 0 && effectLeft(b, enemy, protocol.EffectStun) > briefEffect
}

func canBeHurt(b *brain.Bot, m *perception.Memory) bool {
	return effectLeft(b, m, protocol.EffectInvulnerable) <= b.Delay() && (m.HP.Present || !m.Fixed())
}

// effectLeft returns the seconds left of an effect on m, as far as the bot knows.
func effectLeft(b *brain.Bot, m *perception.Memory, effect string) float64 {
	left, _ := m.Effects.Get(effect)
	return max(left-(b.Now()-m.LastSeen), 0)
}
