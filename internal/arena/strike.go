package arena

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// effectFuse is the time until a grenade explodes.
const effectFuse = "fuse"

// strike is a stab or an explosion: damage to all in an area at once.
type strike struct {
	origin grid.Vec
	by     protocol.ID
	team   string // which it spares
	damage float64
}

// grenade has landed, and shows as a hazard until it explodes.
type grenade struct {
	protocol.Entity
	blast      strike
	explodesAt int64 // tick
}

func (g *Game) stab(p *player) {
	p.knifeReadyAt = g.tick + knifeCooldownTicks
	p.stats.Stabs++
	g.emitVisual(protocol.Event{Type: eventStab, Pos: protocol.Some(p.Pos), ID: p.ID, Angle: p.Facing})
	stab := strike{origin: p.Pos, by: p.ID, team: p.Team, damage: g.boosted(p, knifeDamage)}
	p.stats.KnifeKills += g.strikeEnemies(stab, func(pos grid.Vec) bool {
		inArc := math.Abs(grid.Turn(p.Facing.Value, pos.Sub(p.Pos).Angle())) <= knifeArc/2
		return inArc && within(p.Pos, pos, knifeRange) && g.terrain.ClearShot(p.Pos, pos)
	})
}

func (g *Game) throw(p *player, to grid.Vec) {
	if p.grenades == 0 || !within(p.Pos, to, grenadeRange) || !g.terrain.ClearShot(p.Pos, to) {
		return
	}
	p.grenades--
	p.grenadeReadyAt = g.tick + grenadeCooldownTicks
	p.stats.Throws++
	lit := grenade{
		Entity:     protocol.Entity{ID: g.newID(), Kind: protocol.KindHazard, Class: Grenade, Pos: to, Radius: grenadeRadius},
		blast:      strike{origin: to, by: p.ID, team: p.Team, damage: g.boosted(p, grenadeDamage)},
		explodesAt: g.tick + grenadeFuseTicks,
	}
	lit.Effects.Set(effectFuse, seconds(grenadeFuseTicks))
	g.grenades = append(g.grenades, lit)
}

func (g *Game) burnFuses() {
	for i := range g.grenades {
		lit := &g.grenades[i]
		lit.Effects.Set(effectFuse, seconds(lit.explodesAt-g.tick))
		if g.tick == lit.explodesAt {
			g.explode(lit.blast)
		}
	}
	g.grenades = slices.DeleteFunc(g.grenades, func(lit grenade) bool { return g.tick == lit.explodesAt })
}

func (g *Game) explode(blast strike) {
	g.emitVisual(protocol.Event{Type: eventBlast, Pos: protocol.Some(blast.origin)})
	g.emitSound("blast", blast.origin, blast.team, 0)
	inBlast := func(pos grid.Vec) bool { return within(blast.origin, pos, grenadeRadius) }
	kills := g.strikeEnemies(blast, inBlast)
	thrower := g.player(blast.by)
	if thrower == nil {
		return
	}
	thrower.stats.GrenadeKills += kills
	if thrower.Alive() && inBlast(thrower.Pos) {
		g.strikePlayer(blast, thrower)
	}
}

// strikeEnemies hurts the other team's players and turrets in an area, and returns how many players died.
func (g *Game) strikeEnemies(s strike, inArea func(grid.Vec) bool) (kills int) {
	for _, p := range g.turnOrder {
		if p.Alive() && p.Team != s.team && inArea(p.Pos) {
			g.strikePlayer(s, p)
			if !p.Alive() {
				kills++
			}
		}
	}
	for _, i := range g.level.turrets {
		if turret := &g.fixtures[i]; turret.HP.Or(0) > 0 && turret.Team != s.team && inArea(turret.Pos) {
			g.emitImpact(turret.Pos, turret.ID, s.by, s.damage)
			g.damageTurret(turret, s.damage, s.by)
		}
	}
	return kills
}

func (g *Game) strikePlayer(s strike, p *player) {
	g.emitImpact(p.Pos, p.ID, s.by, s.damage)
	g.hurt(p, s.damage, s.origin.Sub(p.Pos).Angle(), s.by)
}
