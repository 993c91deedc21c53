package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// roleIsUrgent reports whether the bot should go on with its job even when hurt or outnumbered.
func roleIsUrgent(b *brain.Bot) bool {
	const lastStretch = 2 // seconds of walking
	o := brain.Storage[objectives](b)
	m := b.World().Recall(o.job.objective)
	if o.job.role == "" || m == nil {
		return false
	}
	distance := b.Pos().Dist(o.job.place(b))
	switch {
	case o.job.role == roleCarry && o.blockedSince.Present:
		return distance > o.Leash && roleDeclinesFight(b) && b.Self().HealthShare() > 0.5
	case o.job.role == roleCarry:
		return distance > o.job.reach(b)
	case m.Kind != protocol.KindFlag || o.job.atHome:
		return false
	case o.job.role == roleRetrieve:
		return armed(b) && roleDeclinesFight(b) || m.Carrier == 0
	}
	return o.job.role == roleAttack && distance < lastStretch*b.Rules().Speed
}

// roleDeclinesFight reports whether the bot should not stop for its target.
func roleDeclinesFight(b *brain.Bot) bool {
	o := brain.Storage[objectives](b)
	m := b.World().Recall(o.job.objective)
	if o.job.role == "" || m == nil {
		return false
	}
	enemy := target(b)
	if enemy == nil {
		return true
	}
	place := o.job.place(b)
	canShoot := enemyDistance(b) <= 1
	switch {
	case o.job.role == roleRetrieve && m.Carrier == enemy.ID:
		return !canShoot || isFleeing(b, enemy)
	case o.job.role == roleRetrieve, o.job.role == roleAttack && m.Kind == protocol.KindFlag && !o.job.atHome:
		return !canShoot || !isUnderFire(b) || b.Pos().Dist(place) < o.Leash
	}
	leash := o.Leash + o.job.reach(b)
	if b.Pos().Dist(place) > leash {
		return o.job.role == roleCarry || !canShoot || !isUnderFire(b)
	}
	return !canShoot && (o.job.role == roleCarry || enemy.Pos.Dist(place) > leash)
}

func isFleeing(b *brain.Bot, enemy *perception.Memory) bool {
	return enemy.Velocity.Dot(enemy.Pos.Sub(b.Pos()).Unit()) > b.Rules().Speed/2
}

// isUnderFire reports whether an enemy has lately hit the bot.
func isUnderFire(b *brain.Bot) bool {
	const lately = 3 // seconds
	return b.Now()-brain.Storage[danger](b).hit.last < lately
}

// carrierPreference returns what to take off an enemy's cost as a target for
// the flag that it carries. While a thief could be shot but is outside the view
// cone, no other enemy is worth facing.
func carrierPreference(b *brain.Bot, enemy *perception.Memory) float64 {
	const preference = 1.5 // weapon ranges
	worth := 0.0
	for _, flag := range b.World().Objectives() {
		switch {
		case flag.Carrier == 0:
		case flag.Carrier == enemy.ID:
			return preference
		case ownJob(b).role == roleRetrieve && ownJob(b).objective == flag.ID && hasShot(b, b.Pos(), flag.Pos) && !b.World().CanSee(flag.Pos):
			worth = math.Inf(-1)
		}
	}
	return worth
}
