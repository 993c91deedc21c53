package arena

import (
	"cmp"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// act makes one attempt at the newest act that p sent since the last step.
func (g *Game) act(p *player) {
	act := p.input.act
	if act.Do == "" {
		return
	}
	p.input.act = protocol.Act{}
	switch {
	case !p.Alive():
	case act.Do == protocol.DoSit:
		p.satAt = g.tick
	case act.Do == protocol.DoDeliver:
		g.deliver(p, act.Target)
	case g.options.Extras && (act.Do == protocol.DoAttack || act.Do == protocol.DoReload):
		g.useAbility(p, act)
	case g.tick >= p.readyAt && g.actWithCooldown(p, act):
		p.readyAt = g.tick + cooldownTicks
	}
}

// actWithCooldown tries a verb that starts the cooldown, and reports whether it took effect.
func (g *Game) actWithCooldown(p *player, act protocol.Act) bool {
	switch act.Do {
	case protocol.DoAttack:
		return g.attack(p)
	case protocol.DoHeal:
		return g.heal(p, cmp.Or(act.Target, p.ID))
	case protocol.DoGather:
		return g.gather(p, act.Target)
	case protocol.DoBuild:
		return g.build(p, act.Target)
	}
	return false
}

func (g *Game) attack(p *player) bool {
	if p.ammo == 0 || g.round.Phase != protocol.PhasePlay {
		return false
	}
	p.ammo--
	g.shoot(p)
	return true
}

func (g *Game) shoot(p *player) {
	p.stats.Shots++
	g.fire(&p.Entity, g.boosted(p, shotDamage), shotRange)
}

// boosted returns the damage that p does with a weapon, given its power effect.
func (g *Game) boosted(p *player, damage float64) float64 {
	if g.tick < p.poweredUntil {
		return damage * powerFactor
	}
	return damage
}

func (g *Game) heal(p *player, id protocol.ID) bool {
	target := g.player(id)
	if p.medkits == 0 || target == nil || !target.wounded() || !g.inReach(p, target.Pos) {
		return false
	}
	p.medkits--
	g.addHealth(target, medkitHealth, p.ID)
	return true
}

func (p *player) wounded() bool { return p.Alive() && p.HP.Value < fullHealth }

func (g *Game) addHealth(p *player, health float64, by protocol.ID) {
	health = min(health, fullHealth-p.HP.Value)
	p.HP.Value += health
	g.emitVisual(protocol.Event{Type: eventHealed, Pos: protocol.Some(p.Pos), ID: p.ID, From: by, Damage: health})
}

func (g *Game) gather(p *player, id protocol.ID) bool {
	resource := g.fixtureInReach(p, id, protocol.KindResource)
	if resource == nil || resource.Amount.Value < 1 || p.load() >= fullLoad {
		return false
	}
	resource.Amount.Value--
	resource.dueAt = g.tick + regrowTicks
	held, _ := p.cargo.Get(resource.Item)
	p.cargo.Set(resource.Item, held+1)
	return true
}

func (g *Game) deliver(p *player, id protocol.ID) {
	if depot := g.fixtureInReach(p, id, protocol.KindDepot); depot != nil {
		depot.Amount.Value += p.load()
		p.cargo = p.cargo[:0]
	}
}

func (g *Game) build(p *player, id protocol.ID) bool {
	site := g.fixtureInReach(p, id, protocol.KindSite)
	if site == nil || site.Amount.Value == 0 {
		return false
	}
	site.Amount.Value = max(0, site.Amount.Value-1)
	return true
}

// fixtureInReach returns the fixture with that id if it is of that kind and in reach of p.
func (g *Game) fixtureInReach(p *player, id protocol.ID, kind protocol.Kind) *fixture {
	if id < 1 || id > protocol.ID(len(g.fixtures)) {
		return nil
	}
	if f := &g.fixtures[id-1]; f.Kind == kind && g.inReach(p, f.Pos) {
		return f
	}
	return nil
}

func (g *Game) inReach(p *player, pos grid.Vec) bool {
	return within(p.Pos, pos, reach) && g.terrain.ClearShot(p.Pos, pos)
}

// collect gives p the pickups that it stands on and has a use for.
func (g *Game) collect(p *player) {
	if !p.Alive() {
		return
	}
	for _, i := range g.level.pickups {
		f := &g.fixtures[i]
		touching := !f.taken && within(p.Pos, f.Pos, pickupRange) && g.terrain.ClearShot(p.Pos, f.Pos)
		if !touching || !g.applyPickup(p, f) {
			continue
		}
		f.taken = true
		f.dueAt = g.tick + pickupReturnTicks
		if f.Item == protocol.ItemPower {
			f.dueAt = g.tick + powerReturnTicks
		}
		g.emitVisual(protocol.Event{Type: eventTook, Pos: protocol.Some(f.Pos), ID: p.ID, What: f.Item})
	}
}

// applyPickup reports whether p had a use for the pickup.
func (g *Game) applyPickup(p *player, pickup *fixture) bool {
	amount := pickup.Amount.Or(1)
	lacksGrenade := g.options.Extras && p.grenades < grenadesCarried
	switch {
	case pickup.Item == protocol.ItemAmmo && (p.ammo < p.kit.MaxAmmo || lacksGrenade):
		p.ammo = min(p.kit.MaxAmmo, p.ammo+int(amount))
		if lacksGrenade {
			p.grenades++
		}
	case pickup.Item == protocol.ItemMedkit && p.medkits < p.kit.MaxMedkits:
		p.medkits = min(p.kit.MaxMedkits, p.medkits+int(amount))
	case pickup.Item == protocol.ItemHealth && p.wounded():
		g.addHealth(p, amount, pickup.ID)
	case pickup.Item == protocol.ItemPower:
		p.poweredUntil = g.tick + powerTicks
	default:
		return false
	}
	return true
}
