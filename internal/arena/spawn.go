package arena

import (
	"math"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// How a spawn is rated, in metres of distance from the nearest enemy.
const (
	safeDistance   = 24 // further is no better
	watchedPenalty = 12
	takenPenalty   = 1000
	spawnLuck      = 4
)

// spawn gives p a new life at the best of its team's spawns.
func (g *Game) spawn(p *player) {
	best := math.Inf(-1)
	for _, spot := range g.level.spawns[p.side] {
		if rating := g.rateSpawn(p, spot) + g.random.Float64()*spawnLuck; rating > best {
			best, p.Pos = rating, spot
		}
	}
	p.before, p.Vel = p.Pos, protocol.Some(grid.Vec{})
	p.Facing = protocol.Some(g.level.spawns[1-p.side][0].Sub(p.Pos).Angle())
	p.HP = protocol.Some[float64](fullHealth)
	p.ammo, p.medkits, p.cargo = p.kit.Ammo, p.kit.Medkits, p.cargo[:0]
	p.readyAt, p.poweredUntil = 0, 0
}

func (g *Game) rateSpawn(p *player, spot grid.Vec) float64 {
	rating := float64(safeDistance)
	for _, other := range g.players {
		if other == p || !other.Alive() {
			continue
		}
		distance := spot.Dist(other.Pos)
		if distance < 2*bodyRadius {
			return -takenPenalty
		}
		if other.side == p.side {
			continue
		}
		if distance < sightRange && g.terrain.Sees(spot, other.Pos) {
			distance -= watchedPenalty
		}
		rating = min(rating, distance)
	}
	return rating
}
