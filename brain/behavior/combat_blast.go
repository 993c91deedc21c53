package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// blastMemory is how many seconds after it was last seen an enemy is still worth a blast.
const blastMemory = 1.5

// throw is a place at which to land a blast.
type throw struct {
	pos     grid.Vec
	enemies int     // that it should hurt
	worth   float64 // 1 for each enemy at its centre, and half that at its edge
}

// throwBlast uses a blast on the target, if one is ready, safe and not wasted.
// It returns that weapon, or nil. aimOffset is the thrower's error in radians.
func throwBlast(b *brain.Bot, enemy *perception.Memory, aimOffset float64) *brain.Ability {
	c := brain.Storage[combat](b)
	for _, w := range c.weapons {
		if w.Type != protocol.AbilityBlast || !w.Ready() || b.Pos().Dist(enemy.Pos) > w.Range+w.Radius {
			continue
		}
		best := bestThrow(b, w, enemy, aimOffset)
		var reason string
		switch {
		case best.enemies == 0:
			continue
		case best.enemies > 1:
			reason = "it reaches several enemies, and no friend"
		case !enemy.Visible:
			reason = "it reaches an enemy who is out of sight"
		case w == c.weapon || !nearlyDefeated(enemy, c.weapon):
			reason = "it reaches the target, and no friend"
		default:
			continue
		}
		if b.UseAbility(protocol.Act{Do: protocol.DoAttack, With: w.Name, Pos: protocol.Some(best.pos)}, reason) {
			return w
		}
	}
	return nil
}

// nearlyDefeated reports whether w, which is ready to fight, needs at most two hits.
func nearlyDefeated(enemy *perception.Memory, w *brain.Ability) bool {
	return enemy.HP.Present && enemy.HP.Value <= 2*w.Damage && !w.Reloading
}

// bestThrow compares the target's own place with two rings round it, which
// find the middle of a group, a gap past a corner and the side away from friends.
func bestThrow(b *brain.Bot, w *brain.Ability, enemy *perception.Memory, aimOffset float64) (best throw) {
	const (
		directions = 8
		slack      = 0.97 // of the range, in case the thrower is pushed
	)
	muzzle, terrain := muzzlePos(b), b.World().Map()
	to := placeAtBlast(b, w, enemy).Sub(muzzle)
	centre := muzzle.Add(grid.Heading(to.Angle() + aimOffset).Scale(to.Len()))
	consider := func(pos grid.Vec) {
		pos = muzzle.Add(pos.Sub(muzzle).Limit(slack * w.Range))
		t := rateThrow(b, w, pos)
		if t.worth > best.worth && terrain.ClearShot(muzzle, pos) && terrain.ClearShot(b.Pos(), pos) && !blastEndangersOwn(b, w, pos) {
			best = t
		}
	}
	consider(centre)
	for i := range directions {
		outwards := grid.Heading(to.Angle() + 2*math.Pi*float64(i)/directions).Scale(w.Radius)
		consider(centre.Add(outwards.Scale(0.4)))
		consider(centre.Add(outwards.Scale(0.8)))
	}
	return best
}

func rateThrow(b *brain.Bot, w *brain.Ability, pos grid.Vec) throw {
	const inner = 0.9 // share of the radius within which an enemy counts
	t := throw{pos: pos}
	for _, m := range b.World().Active() {
		if !m.Hostile || m.Checked || b.Now()-m.LastSeen > blastMemory || !canBeHurt(b, m) {
			continue
		}
		if share := placeAtBlast(b, w, m).Dist(pos) / w.Radius; share <= inner {
			t.enemies++
			t.worth += 1 - share/2
		}
	}
	return t
}

// placeAtBlast guesses where an enemy will be when a blast goes off. Few keep
// their course for a whole fuse.
func placeAtBlast(b *brain.Bot, w *brain.Ability, m *perception.Memory) grid.Vec {
	const keptShare = 0.5
	return placeAfter(b, m, b.Delay()+keptShare*w.Fuse)
}

// blastEndangersOwn reports whether a blast at pos could hurt the thrower or,
// with friendly fire, a team-mate, who may stop or keep on while the fuse burns.
func blastEndangersOwn(b *brain.Bot, w *brain.Ability, pos grid.Vec) bool {
	rules := b.Rules()
	passesThrough := func(from, velocity grid.Vec, margin float64) bool {
		end := from.Add(velocity.Scale(b.Delay() + w.Fuse))
		return pos.NearestOn(from, end).Dist(pos) < w.Radius+margin
	}
	if passesThrough(b.Pos(), b.MoveSoFar().Scale(rules.Speed), 2*rules.Radius) {
		return true
	}
	if !rules.FriendlyFire {
		return false
	}
	for _, m := range b.World().Memories() {
		if isLivingFriend(m) && passesThrough(m.Pos, m.Velocity, 2*rules.Radius+rules.Speed*b.Delay()) {
			return true
		}
	}
	return false
}
