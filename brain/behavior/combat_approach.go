package behavior

import (
	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// approach takes a bot to its target or, if no way or only a long one leads
// there, to a place from which it can shoot, such as a shore.
type approach struct {
	enemy     protocol.ID
	firingPos protocol.Optional[grid.Vec]
	until     float64 // when it next looks for such a place
}

func (a *approach) Start(*brain.Bot) { *a = approach{until: never} }

// step is Done at the end of the trip, or at a firing position. If there is a
// way to neither, it gives up on the enemy and fails.
func (a *approach) step(b *brain.Bot, enemy *perception.Memory, trip brain.Trip) task.Status {
	c := brain.Storage[combat](b)
	c.countChase(b)
	if enemy.ID != a.enemy {
		*a = approach{enemy: enemy.ID, until: never}
	}
	if a.firingPos.Present && b.Now() >= a.until && !hasShot(b, a.firingPos.Value, enemy.Pos) {
		a.findFiringPos(b, enemy)
	}
	status := task.Failed
	if !a.firingPos.Present {
		if !inHazard(b, trip.To) || enemy.Fixed() {
			status = tripStatus(b.GoTo(trip))
		}
		if (status == task.Failed || isDetour(b, trip.To)) && b.Now() >= a.until {
			a.findFiringPos(b, enemy)
		}
	}
	if a.firingPos.Present {
		trip.To, trip.Within = a.firingPos.Value, b.Rules().Radius/2
		status = tripStatus(b.GoTo(trip))
	}
	if status == task.Failed && enemy.Visible {
		c.giveUp(b, enemy, false)
	}
	return status
}

// findFiringPos prefers a place well within range, so that the enemy does not leave it with one step.
func (a *approach) findFiringPos(b *brain.Bot, enemy *perception.Memory) {
	const (
		walk        = 60  // metres
		comfortable = 0.8 // of the range
	)
	a.until = b.Now() + rethinkInterval
	a.firingPos.Present = false
	if !armed(b) {
		return
	}
	reach := min(weaponRange(b), b.World().Cone().Range)
	for _, within := range [...]float64{comfortable * reach, reach - b.Rules().Radius/2} {
		attack, found := b.Influence().Weakest(around(b, walk), within, enemy.Pos)
		if found && (enemy.Fixed() || !inHazard(b, attack.From)) {
			a.firingPos = protocol.Some(attack.From)
			return
		}
	}
}

func hasShot(b *brain.Bot, from, to grid.Vec) bool {
	return from.Dist(to) <= weaponRange(b) && b.World().Map().Sees(from, to)
}

// isDetour reports whether this tick's route goes a long way round something that shots pass over.
func isDetour(b *brain.Bot, to grid.Vec) bool {
	length, from := 0.0, b.Pos()
	for _, turn := range b.Route() {
		length += from.Dist(turn)
		from = turn
	}
	return length > b.Pos().Dist(to)+weaponRange(b) && !weaponIsMelee(b) && b.World().Map().ClearShot(b.Pos(), to)
}
