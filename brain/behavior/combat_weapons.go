package behavior

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// mayUse reports whether the brain allows a, and it has a round left.
func (c *combat) mayUse(a *brain.Ability) bool {
	return roundsLeft(a) >= 1 && (len(c.Abilities) == 0 || a.Name == "" || slices.Contains(c.Abilities, a.Name))
}

func roundsLeft(a *brain.Ability) float64 { return a.Loaded + a.Spare }

// listWeapons finds the weapons that the bot can fight with, and how far they reach.
func (c *combat) listWeapons(b *brain.Bot) {
	c.weapons = c.weapons[:0]
	c.reach = 0
	abilities := b.Abilities()
	for i := range abilities {
		if a := &abilities[i]; a.IsWeapon() && c.mayUse(a) {
			c.weapons = append(c.weapons, a)
			c.reach = max(c.reach, a.Range)
		}
	}
	if c.reach == 0 {
		c.reach = longestRange(b)
	}
}

// chooseWeapon picks the weapon that would defeat the target soonest. It sets
// the distance at which the bot fights; `shoot` uses the others as it can.
func (c *combat) chooseWeapon(b *brain.Bot) {
	const loyalty = 0.8 // share of its time at which the present weapon competes
	present := c.weapon
	c.weapon = nil
	if len(c.weapons) == 0 {
		return
	}
	c.weapon = c.weapons[0]
	if len(c.weapons) == 1 || c.target == nil {
		return
	}
	least := math.Inf(1)
	for _, w := range c.weapons {
		seconds := c.timeToDefeat(b, w, c.target)
		if w == present {
			seconds *= loyalty
		}
		if seconds < least {
			c.weapon, least = w, seconds
		}
	}
}

// timeToDefeat estimates the seconds of closing in, reloading and attacking
// that w needs. Those of closing in count several times, since the enemy fires
// meanwhile and may back away.
func (c *combat) timeToDefeat(b *brain.Bot, w *brain.Ability, enemy *perception.Memory) float64 {
	const (
		usualUses = 5 // of the first ability, to defeat an enemy whose health is not known
		closeBy   = 0.8
	)
	distance := b.Pos().Dist(enemy.Pos)
	closing := max(distance-closeBy*w.Range, 0) / b.Rules().Speed
	if distance > w.Range && !b.Graph().Reachable(b.Pos(), enemy.Pos, w.Range) {
		return math.Inf(1)
	}
	waiting := 0.0
	if w.Reloading {
		waiting = w.Wait
	}
	interval := max(w.Cooldown, b.TickSpan())
	if w.Magazine > 0 {
		interval += max(w.Reload-interval, 0) / float64(w.Magazine)
	}
	health := enemy.HP.Or(usualUses * b.Rules().Weapon.Damage)
	uses := max(health/(w.Damage*hitChance(b, w, enemy, min(distance, closeBy*w.Range))), 1)
	return max(c.Closing*closing, waiting) + uses*interval
}

// hitChance roughly estimates the share of uses of w that hurt an enemy who keeps its course.
func hitChance(b *brain.Bot, w *brain.Ability, enemy *perception.Memory, distance float64) float64 {
	switch w.Type {
	case protocol.AbilityMelee:
		return 1
	case protocol.AbilityBlast:
		// The longer the fuse, the likelier that the enemy walks out.
		return w.Radius / (w.Radius + w.Fuse*b.Rules().Speed)
	}
	width := math.Atan2(radiusOf(b, enemy), distance)
	return width / math.Hypot(width, w.Spread+radians(b.Skill().SettledAim))
}

// weapon returns the weapon that the bot has chosen to fight with, or nil if it has none.
func weapon(b *brain.Bot) *brain.Ability { return brain.Storage[combat](b).weapon }

// leastRange keeps a range above 0, so that it can divide.
const leastRange = 0.01

// weaponRange returns the range of the chosen weapon.
func weaponRange(b *brain.Bot) float64 {
	if w := weapon(b); w != nil {
		return max(w.Range, leastRange)
	}
	return longestRange(b)
}

// longestRange returns how far the game's weapons reach, and so an enemy's.
func longestRange(b *brain.Bot) float64 {
	longest, abilities := leastRange, b.Abilities()
	for i := range abilities {
		if abilities[i].IsWeapon() {
			longest = max(longest, abilities[i].Range)
		}
	}
	return longest
}

func weaponIsMelee(b *brain.Bot) bool {
	w := weapon(b)
	return w != nil && w.Type == protocol.AbilityMelee
}

func hasBackup(b *brain.Bot) bool {
	item := ammoItem(b)
	return slices.ContainsFunc(brain.Storage[combat](b).weapons, func(w *brain.Ability) bool { return w.Ammo != item })
}

func armed(b *brain.Bot) bool {
	c, abilities := brain.Storage[combat](b), b.Abilities()
	for i := range abilities {
		if abilities[i].IsWeapon() && c.mayUse(&abilities[i]) {
			return b.Rules().Allows(protocol.DoAttack)
		}
	}
	return false
}

// ammoItem returns the item that counts as ammunition: `ammo`, unless no
// ability uses that and a gun uses another.
func ammoItem(b *brain.Bot) string {
	item := protocol.ItemAmmo
	for _, a := range slices.Backward(b.Rules().Abilities) {
		if a.Ammo == protocol.ItemAmmo {
			return a.Ammo
		}
		if a.Ammo != "" && a.Type == protocol.AbilityShot {
			item = a.Ammo
		}
	}
	return item
}

// ammo returns the rounds of ammoItem that the bot carries or has loaded.
func ammo(b *brain.Bot) float64 {
	item, abilities := ammoItem(b), b.Abilities()
	carried, inMagazines := math.Inf(1), 0.0
	for i := range abilities {
		switch a := &abilities[i]; {
		case a.Ammo != item:
		case a.Magazine > 0:
			carried = min(carried, a.Spare)
			inMagazines += a.Loaded
		default:
			carried = min(carried, a.Loaded)
		}
	}
	return carried + inMagazines
}
