package arena

import (
	"math"

	"github.com/squadmate/squadmate/protocol"
)

// The names of the abilities that Options.Extras gives. Grenade is also an item, and the class of a lit one's hazard.
const (
	Gun     = "gun"
	Knife   = "knife"
	Grenade = "grenade"
)

const (
	magazineSize = 12
	reloadTicks  = 30

	knifeRange         = 1.6
	knifeArc           = math.Pi / 2
	knifeDamage        = 50
	knifeCooldownTicks = 12

	grenadeRange         = 12
	grenadeRadius        = 3
	grenadeDamage        = 70
	grenadeFuseTicks     = TickRate
	grenadeCooldownTicks = 3 * TickRate
	grenadesCarried      = 2 // at a spawn, and at most
)

// extras is the part of a player's life that only Options.Extras uses.
// The gun's cooldown, which includes a reload, is the player's readyAt.
type extras struct {
	loaded, grenades             int
	reloading                    bool
	knifeReadyAt, grenadeReadyAt int64 // ticks
}

func addAbilities(rules *protocol.Rules) {
	gun := protocol.DefaultAbility()
	knife, grenade := gun, gun

	gun.Name = Gun
	gun.Weapon = rules.Weapon
	gun.Ammo = protocol.ItemAmmo
	gun.Magazine = magazineSize
	gun.Reload = seconds(reloadTicks)

	knife.Name = Knife
	knife.Type = protocol.AbilityMelee
	knife.Weapon = protocol.Weapon{Range: knifeRange, Cooldown: seconds(knifeCooldownTicks), Damage: knifeDamage}
	knife.Arc = knifeArc

	grenade.Name = Grenade
	grenade.Type = protocol.AbilityBlast
	grenade.Weapon = protocol.Weapon{Range: grenadeRange, Cooldown: seconds(grenadeCooldownTicks), Damage: grenadeDamage}
	grenade.Ammo = Grenade
	grenade.Radius = grenadeRadius
	grenade.Fuse = seconds(grenadeFuseTicks)

	rules.Abilities = []protocol.Ability{gun, knife, grenade}
	rules.Actions = append(rules.Actions, protocol.DoReload)
}

func (g *Game) describeAbilities(p *player, self *protocol.Self) {
	self.Items.Set(Grenade, float64(p.grenades))
	self.Loaded.Set(Gun, float64(p.loaded))
	self.Cooldowns.Set(Gun, self.Cooldown)
	self.Cooldowns.Set(Knife, g.secondsUntil(p.knifeReadyAt))
	self.Cooldowns.Set(Grenade, g.secondsUntil(p.grenadeReadyAt))
}

// useAbility tries an attack or a reload.
func (g *Game) useAbility(p *player, act protocol.Act) {
	withGun := act.With == Gun || act.With == ""
	switch {
	case act.Do == protocol.DoReload:
		if withGun {
			g.startReload(p)
		}
	case g.round.Over():
	case withGun && g.tick >= p.readyAt && p.loaded > 0:
		p.loaded--
		p.readyAt = g.tick + cooldownTicks
		g.shoot(p)
	case act.With == Knife && g.tick >= p.knifeReadyAt:
		g.stab(p)
	case act.With == Grenade && g.tick >= p.grenadeReadyAt && act.Pos.Present:
		g.throw(p, act.Pos.Value)
	}
}

func (g *Game) startReload(p *player) {
	if p.reloading || p.loaded == magazineSize || p.ammo == 0 {
		return
	}
	p.reloading = true
	p.readyAt = g.tick + reloadTicks
	p.stats.Reloads++
}

// finishReload fills the magazine in the tick whose perception says that the gun is ready.
func (g *Game) finishReload(p *player) {
	if p.reloading && g.secondsUntil(p.readyAt) == 0 {
		p.reloading = false
		p.fillMagazine()
	}
}

func (p *player) fillMagazine() {
	rounds := min(magazineSize-p.loaded, p.ammo)
	p.loaded += rounds
	p.ammo -= rounds
}
