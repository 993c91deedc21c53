package behavior_test

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// armoury gives the stage's bots abilities. Any act that the rules refuse fails the test.
type armoury struct {
	*stage
	used      map[string]int // by ability
	reloading map[*actor][]string
	blasts    [][]*actor // whom each hurt
}

// arm must come before the bots are seated.
func (s *stage) arm(abilities ...protocol.Ability) *armoury {
	s.rules.Abilities, s.rules.Weapon = abilities, abilities[0].Weapon
	s.rules.Actions = append(s.rules.Actions, protocol.DoReload, protocol.DoDash)
	s.armoury = &armoury{stage: s, used: map[string]int{}, reloading: map[*actor][]string{}}
	s.laws = append(s.laws, s.armoury.passTime)
	return s.armoury
}

func quantity(list protocol.Quantities, name string) float64 {
	value, _ := list.Get(name)
	return value
}

func spareRounds(a *actor, ability protocol.Ability) float64 {
	if ability.Ammo == "" {
		return math.Inf(1)
	}
	return a.held(ability.Ammo)
}

// coolDown takes one tick off each of a's named cooldowns.
func coolDown(a *actor) {
	for i := range a.Cooldowns {
		a.Cooldowns[i].Value = max(math.Round(a.Cooldowns[i].Value*tickRate)-1, 0) / tickRate
	}
}

func (y *armoury) passTime() {
	for _, a := range y.actors {
		coolDown(a)
		for _, ability := range y.rules.Abilities {
			loaded, known := a.Loaded.Get(ability.Name)
			if !known && ability.Magazine > 0 {
				a.Loaded.Set(ability.Name, float64(ability.Magazine))
			}
			if i := slices.Index(y.reloading[a], ability.Name); i >= 0 && quantity(a.Cooldowns, ability.Name) == 0 {
				y.reloading[a] = slices.Delete(y.reloading[a], i, i+1)
				rounds := min(float64(ability.Magazine)-loaded, spareRounds(a, ability))
				a.Loaded.Set(ability.Name, loaded+rounds)
				spendRounds(a, ability, rounds)
			}
		}
	}
}

func spendRounds(a *actor, ability protocol.Ability, rounds float64) {
	if ability.Ammo != "" {
		a.give(ability.Ammo, -rounds)
	}
}

// act reports whether the command's act is one of an ability.
func (y *armoury) act(a *actor, c protocol.Command) bool {
	if c.Act.Do != protocol.DoAttack && c.Act.Do != protocol.DoReload && c.Act.Do != protocol.DoDash {
		return false
	}
	i := slices.IndexFunc(y.rules.Abilities, func(ability protocol.Ability) bool { return ability.Name == c.Act.With })
	ability := y.rules.Abilities[max(i, 0)]
	wait, loaded := quantity(a.Cooldowns, ability.Name), quantity(a.Loaded, ability.Name)
	a.done[c.Act.Do]++
	if c.Act.Do == protocol.DoReload {
		y.need(loaded < float64(ability.Magazine) && spareRounds(a, ability) > 0 && !slices.Contains(y.reloading[a], ability.Name), "a useless reload")
		y.reloading[a] = append(y.reloading[a], ability.Name)
		a.Cooldowns.Set(ability.Name, max(wait, ability.Reload))
		return true
	}
	y.need(wait == 0, "%s is not ready for %v s", ability.Name, wait)
	if ability.Magazine > 0 {
		y.need(loaded > 0, "%s is empty", ability.Name)
		a.Loaded.Set(ability.Name, loaded-1)
	} else {
		y.need(spareRounds(a, ability) > 0, "%s has no ammunition", ability.Name)
		spendRounds(a, ability, 1)
	}
	a.Cooldowns.Set(ability.Name, ability.Cooldown)
	y.used[ability.Name]++
	y.use(a, ability, c)
	return true
}

func (y *armoury) use(a *actor, ability protocol.Ability, c protocol.Command) {
	switch ability.Type {
	case protocol.AbilityShot:
		y.rules.Weapon = ability.Weapon
		y.shoot(a)
		y.rules.Weapon = y.rules.Abilities[0].Weapon
	case protocol.AbilityMelee:
		for _, o := range y.actors {
			off := math.Abs(grid.Turn(a.Facing.Value, o.Pos.Sub(a.Pos).Angle()))
			if o.HP.Value > 0 && o.Team != a.Team && a.dist(o) <= ability.Range && off <= ability.Arc/2 && y.terrain.ClearShot(a.Pos, o.Pos) {
				y.hurt(o, ability.Damage, a)
			}
		}
	case protocol.AbilityBlast:
		pos := c.Act.Pos.Value
		y.need(c.Act.Pos.Present && a.Pos.Dist(pos) <= ability.Range && y.terrain.ClearShot(a.Pos, pos), "a throw at %.1f is out of reach", pos)
		y.light(ability, pos, a)
	case protocol.AbilityDash:
		const stride = 0.05
		for gone := stride; gone <= ability.Range && y.terrain.Fits(a.Pos.Add(c.Move.Unit().Scale(stride)), y.rules.Radius); gone += stride {
			a.Pos = a.Pos.Add(c.Move.Unit().Scale(stride))
		}
	default:
		y.need(false, "it used %s, of a type that it cannot know", ability.Name)
	}
}

// light lands a blast, which hurts everybody in its radius.
func (y *armoury) light(ability protocol.Ability, pos grid.Vec, by *actor) {
	lit := y.add(protocol.Entity{Kind: protocol.KindHazard, Pos: pos, Radius: ability.Radius})
	due := y.tick + int64(math.Round(ability.Fuse*tickRate))
	y.laws = append(y.laws, func() {
		if y.tick != due {
			return
		}
		y.remove(lit)
		var caught []*actor
		for _, o := range y.actors {
			if o.HP.Value > 0 && o.dist(lit) <= ability.Radius {
				y.hurt(o, ability.Damage, by)
				caught = append(caught, o)
			}
		}
		y.blasts = append(y.blasts, caught)
	})
}
