package arena

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// How a spawn is scored, in metres of distance from the nearest enemy.
const (
	safeDistance    = 24 // further is no better
	seenPenalty     = 12
	occupiedPenalty = 1000
	spawnJitter     = 4
)

// spawn gives p a new life at the best of its team's spawns.
func (g *Game) spawn(p *player) {
	best := math.Inf(-1)
	for _, spot := range g.level.spawns[p.side] {
		if score := g.scoreSpawn(p, spot) + g.random.Float64()*spawnJitter; score > best {
			best = score
			p.Pos = spot
		}
	}
	p.lastPos = p.Pos
	p.Vel = protocol.Some(grid.Vec{})
	p.Facing = protocol.Some(g.level.spawns[1-p.side][0].Sub(p.Pos).Angle())
	p.HP = protocol.Some[float64](fullHealth)
	p.ammo = p.kit.Ammo
	p.medkits = p.kit.Medkits
	p.cargo = p.cargo[:0]
	p.readyAt = 0
	p.poweredUntil = 0
	if g.options.Extras {
		p.extras = extras{grenades: grenadesCarried}
		p.fillMagazine()
	}
}

func (g *Game) scoreSpawn(p *player, spot grid.Vec) float64 {
	score := float64(safeDistance)
	for _, other := range g.players {
		if other == p || !other.Alive() {
			continue
		}
		distance := spot.Dist(other.Pos)
		if distance < 2*bodyRadius {
			return -occupiedPenalty
		}
		if other.side == p.side {
			continue
		}
		if distance < sightRange && g.terrain.Sees(spot, other.Pos) {
			distance -= seenPenalty
		}
		score = min(score, distance)
	}
	return score
}
