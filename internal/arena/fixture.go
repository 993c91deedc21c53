package arena

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// fixture is an entity that stays in place, such as a pickup or a turret. Its id is its index plus one.
type fixture struct {
	protocol.Entity
	taken bool  // a pickup that has not respawned yet
	dueAt int64 // the tick in which it respawns, regrows, is repaired or may fire
}

func (g *Game) runFixtures() {
	playing := g.round.Phase == protocol.PhasePlay
	pulse := g.tick%pulseTicks == 0
	for i := range g.fixtures {
		switch f := &g.fixtures[i]; f.Kind {
		case protocol.KindPickup:
			f.taken = f.taken && g.tick < f.dueAt
		case protocol.KindResource:
			if full := g.level.fixtures[i].Amount.Value; g.tick >= f.dueAt && f.Amount.Value < full {
				f.Amount.Value = min(full, f.Amount.Value+1)
				f.dueAt = g.tick + regrowTicks
			}
		case protocol.KindTurret:
			if playing {
				g.runTurret(f)
			}
		case protocol.KindHazard:
			if playing && pulse {
				g.runHazard(f)
			}
		case protocol.KindSite:
			if pulse && f.Amount.Value == 0 {
				g.runSite(f)
			}
		}
	}
}

func (g *Game) runHazard(hazard *fixture) {
	for _, p := range g.turnOrder {
		if p.Alive() && within(p.Pos, hazard.Pos, hazard.Radius) {
			g.hurt(p, hazardDamage, hazard.Pos.Sub(p.Pos).Angle(), hazard.ID)
		}
	}
}

// runSite heals the players of a finished site's team who stand by it.
func (g *Game) runSite(site *fixture) {
	for _, p := range g.turnOrder {
		if p.wounded() && (site.Team == "" || site.Team == p.Team) && within(p.Pos, site.Pos, siteRange) {
			g.addHealth(p, siteHealth, site.ID)
		}
	}
}

func (g *Game) runTurret(turret *fixture) {
	if !turret.Alive() {
		if g.tick >= turret.dueAt {
			turret.HP.Value = turret.MaxHP
		}
		return
	}
	target := g.turretTarget(turret)
	if target == nil {
		return
	}
	flightSeconds := turret.Pos.Dist(target.Pos) / shotSpeed
	aim := target.Pos.Add(target.Vel.Value.Scale(flightSeconds)).Sub(turret.Pos).Angle()
	turret.Facing.Value = grid.TurnTowards(turret.Facing.Value, aim, turretTurnRate/TickRate)
	if g.tick >= turret.dueAt && math.Abs(grid.Turn(turret.Facing.Value, aim)) < shotSpread {
		turret.dueAt = g.tick + turretReloadTicks
		g.fire(&turret.Entity, turretDamage, turret.Range)
	}
}

func (g *Game) turretTarget(turret *fixture) (nearest *player) {
	distance := turret.Range
	for _, p := range g.turnOrder {
		if within(p.Pos, turret.Pos, distance) && p.Alive() && p.Team != turret.Team && g.terrain.Sees(turret.Pos, p.Pos) {
			nearest = p
			distance = p.Pos.Dist(turret.Pos)
		}
	}
	return nearest
}

func (g *Game) damageTurret(turret *fixture, damage float64, by protocol.ID) {
	turret.HP.Value = max(0, turret.HP.Value-damage)
	if !turret.Alive() {
		turret.dueAt = g.tick + turretRepairTicks
		g.emit(addressedEvent{audience: everyone, event: protocol.Event{Type: protocol.EventDied, ID: turret.ID, By: by}})
	}
}

func (f *fixture) isLandmark() bool { return f.Kind != protocol.KindPickup }
