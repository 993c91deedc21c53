package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

func faceEnemy(b *brain.Bot) task.Status {
	if enemy := target(b); enemy != nil && enemy.Pos != b.Pos() {
		b.Aim(enemy.Pos.Sub(b.Pos()).Angle(), math.Pi)
	}
	return task.Running
}

// muzzlePos returns where a shot of this tick starts: an act follows the tick's move.
func muzzlePos(b *brain.Bot) grid.Vec {
	end, _ := b.Forecast(b.MoveSoFar(), b.TickSpan())
	return end
}

// aimError returns the standard error, in radians, after some seconds of tracking.
func aimError(skill brain.Skill, tracking float64) float64 {
	unsettled := 0.0
	if skill.Settling > 0 {
		unsettled = math.Exp(-tracking / skill.Settling)
	}
	return radians(skill.SettledAim + (skill.FirstAim-skill.SettledAim)*unsettled)
}

// intercept returns where a shot from muzzle would meet the enemy, which
// moves on during the command's delay and the shot's flight, but not through walls.
// Lead is the share of its movement to allow for.
func intercept(b *brain.Bot, muzzle grid.Vec, enemy *perception.Memory, lead float64, weapon protocol.Weapon) grid.Vec {
	const refinements = 3
	velocity := enemy.Velocity.Scale(lead)
	// Servers differ on whether the target moves before or after the shot of a tick.
	start := enemy.Pos.Add(velocity.Scale(b.Delay() + b.TickSpan()/2))
	aimPoint := start
	if weapon.Speed > 0 {
		for range refinements {
			aimPoint = start.Add(velocity.Scale(min(muzzle.Dist(aimPoint), weapon.Range) / weapon.Speed))
		}
	}
	if free, hit := b.World().Map().Cast(enemy.Pos, aimPoint, grid.Terrain.StopsBodies); hit != 0 {
		return enemy.Pos.Add(velocity.Unit().Scale(max(free-radiusOf(b, enemy), 0)))
	}
	return aimPoint
}
