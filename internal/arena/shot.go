package arena

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// classPowered marks a projectile that does the damage of a power pickup.
const classPowered = "powered"

type shot struct {
	protocol.Entity
	shooter protocol.ID
	damage  float64
	left    float64 // metres that it can still fly
}

// fire starts a shot at the shooter's centre. It first moves in the next tick.
func (g *Game) fire(shooter *protocol.Entity, damage, distance float64) {
	angle := shooter.Facing.Value + (g.random.Float64()-g.random.Float64())*shotSpread
	s := shot{shooter: shooter.ID, damage: damage, left: distance, Entity: protocol.Entity{
		ID: g.newID(), Kind: protocol.KindProjectile, Team: shooter.Team, Pos: shooter.Pos,
		Vel: protocol.Some(grid.Heading(angle).Scale(shotSpeed)), Radius: shotRadius,
	}}
	if damage > shotDamage {
		s.Class = classPowered
	}
	g.shots = append(g.shots, s)
	g.emitSound("shot", shooter.Pos, shooter.Team, shooter.ID)
}

func (g *Game) moveShots() {
	flying := 0
	for i := range g.shots {
		if g.moveShot(&g.shots[i]) {
			if flying != i {
				g.shots[flying] = g.shots[i]
			}
			flying++
		}
	}
	g.shots = g.shots[:flying]
}

// moveShot moves a shot through one tick and reports whether it is still in flight.
func (g *Game) moveShot(s *shot) bool {
	const metresPerTick = float64(shotSpeed) / TickRate
	step := s.Vel.Value.Scale(1.0 / TickRate)
	free, wall := g.terrain.Cast(s.Pos, s.Pos.Add(step.Scale(min(1, s.left/metresPerTick))), grid.Terrain.StopsShots)

	share := free / metresPerTick // of the tick, until the shot ends
	var victim *player
	var turret *fixture
	for _, p := range g.turnOrder {
		if p.Alive() && p.Team != s.Team {
			relativeStep := step.Sub(p.Pos.Sub(p.lastPos))
			if t := timeOfImpact(s.Pos.Sub(p.lastPos), relativeStep, bodyRadius+shotRadius); t <= share {
				share, victim = t, p
			}
		}
	}
	for _, i := range g.level.turrets {
		if f := &g.fixtures[i]; f.HP.Or(0) > 0 && f.Team != s.Team {
			if t := timeOfImpact(s.Pos.Sub(f.Pos), step, turretRadius+shotRadius); t <= share {
				share, victim, turret = t, nil, f
			}
		}
	}
	s.Pos = s.Pos.Add(step.Scale(share))
	s.left -= metresPerTick

	switch {
	case victim != nil:
		g.recordHit(s, victim.ID)
		g.hurt(victim, s.damage, s.Vel.Value.Scale(-1).Angle(), s.shooter)
	case turret != nil:
		g.recordHit(s, turret.ID)
		g.damageTurret(turret, s.damage, s.shooter)
	case wall != 0:
		// Placed just short of the wall, so that players have a line of sight to it.
		g.emitVisual(protocol.Event{Type: eventImpact, Pos: protocol.Some(s.Pos.Sub(step.Unit().Scale(shotRadius)))})
	default:
		return s.left > 0
	}
	return false
}

func (g *Game) recordHit(s *shot, on protocol.ID) {
	if shooter := g.player(s.shooter); shooter != nil {
		shooter.stats.Hits++
	}
	g.emitImpact(s.Pos, on, s.shooter, s.damage)
}

// timeOfImpact returns the share of a step after which a point at offset from a
// disc's centre first touches the disc, or infinity if it never does.
func timeOfImpact(offset, step grid.Vec, radius float64) float64 {
	outside := offset.Dot(offset) - radius*radius
	if outside <= 0 {
		return 0
	}
	closing := -offset.Dot(step)
	squared := step.Dot(step)
	discriminant := closing*closing - squared*outside
	if closing <= 0 || discriminant < 0 {
		return math.Inf(1)
	}
	return (closing - math.Sqrt(discriminant)) / squared
}

// hurt takes health from a living player. Every death scores for the other team.
func (g *Game) hurt(p *player, damage, towardsSource float64, by protocol.ID) {
	p.HP.Value = max(0, p.HP.Value-damage)
	g.emit(addressedEvent{audience: onePlayer, to: p.ID, event: protocol.Event{
		Type: protocol.EventHit, Damage: damage, Angle: protocol.Some(towardsSource), From: by,
	}})
	if p.Alive() {
		return
	}
	p.respawnAt = g.tick + respawnTicks
	p.poweredUntil = 0
	p.Vel = protocol.Some(grid.Vec{})
	p.stats.Deaths++
	if killer := g.player(by); killer != nil && killer != p {
		killer.stats.Kills++
	}
	if g.options.Mode == Deathmatch {
		g.score(1 - p.side)
	}
	g.scoresChanged = true
	g.emit(addressedEvent{audience: everyone, event: protocol.Event{Type: protocol.EventDied, ID: p.ID, By: by}})
}
