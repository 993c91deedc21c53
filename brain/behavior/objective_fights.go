package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// roleIsUrgent reports whether the bot should go on with its job even when hurt or outnumbered.
func roleIsUrgent(b *brain.Bot) bool {
	const lastStretch = 3 // seconds of walking
	o := brain.Storage[objectives](b)
	m := b.World().Recall(o.job.objective)
	if o.job.role == "" || m == nil {
		return false
	}
	distance := b.Pos().Dist(o.job.place(b))
	switch {
	case o.job.role == roleCarry:
		return o.blockedSince.Present && !canFetchHealth(b, o) || !o.blockedSince.Present && distance > o.job.reach(b)
	case o.job.isRun(b) && m.Carrier == 0 && (o.job.role == roleRetrieve || distance < lastStretch*b.Rules().Speed):
		return true
	case !armed(b):
		return false
	}
	return o.job.follows || o.fighting && distance < o.Leash
}

// canFetchHealth reports whether a carrier that waits at home may step out for health.
func canFetchHealth(b *brain.Bot, o *objectives) bool {
	s := brain.Storage[supply](b)
	best := s.best[itemIndex(protocol.ItemHealth)]
	return b.Self().HealthShare() < 0.5 && len(threats(b)) == 0 && len(s.spots) > 0 && !math.IsInf(best.distance, 1) &&
		s.spots[best.spot].pos.Dist(o.job.place(b)) < o.Leash
}

// waitsToScore reports whether the bot carries a flag, and cannot score until its team's is back.
func waitsToScore(b *brain.Bot) bool {
	o := brain.Storage[objectives](b)
	return o.job.role == roleCarry && o.blockedSince.Present && b.World().Recall(o.job.objective) != nil
}

func roleWaitDistance(b *brain.Bot) float64 {
	if !waitsToScore(b) {
		return math.Inf(1)
	}
	return b.Pos().Dist(ownJob(b).place(b))
}

func roleDeclinesFight(b *brain.Bot) bool {
	o := brain.Storage[objectives](b)
	return o.job.role != "" && !o.fighting
}

// decideOnFight keeps to each decision for a moment, so that the bot does not
// dither between its job and its target.
func (o *objectives) decideOnFight(b *brain.Bot) {
	const commitment = 0.5 // seconds
	if o.job.role == "" || target(b) == nil {
		o.fighting = false
		return
	}
	if wanted := o.wantsFight(b, target(b)); wanted != o.fighting && math.Abs(b.Now()-o.decidedAt) >= commitment {
		o.fighting = wanted
		o.decidedAt = b.Now()
	}
}

// wantsFight reports whether the job is served by stopping for an enemy. It
// never is by searching for one who is out of sight.
func (o *objectives) wantsFight(b *brain.Bot, enemy *perception.Memory) bool {
	const near, far = 0.85, 0.97 // of the weapon's range, to begin a fight and to go on with it
	j := &o.job
	canShoot := enemyDistance(b) < near || o.fighting && enemyDistance(b) < far
	atJob := b.Pos().Dist(j.place(b)) < o.Leash+j.reach(b)
	switch {
	case j.role == roleCarry:
		return canShoot && atJob && o.blockedSince.Present
	case j.isRun(b):
		// An attacker fights its way through. The pull of the flag keeps its sidesteps going forward.
		return j.role == roleAttack && b.CanStrafe() && canShoot && !atJob
	}
	intrudes := enemy.Visible && enemy.Pos.Dist(j.place(b)) < j.ground(b)
	return canShoot && (atJob || isUnderFire(b)) || intrudes && atJob
}

// strayingCost returns what it costs the bot's job if it fights from p, where a sidestep is worth 1.
func strayingCost(b *brain.Bot, p grid.Vec) float64 {
	o := brain.Storage[objectives](b)
	if o.job.role == "" || b.World().Recall(o.job.objective) == nil {
		return 0
	}
	j := o.jobToFightFor(b)
	return o.Pull * max(p.Dist(j.place(b))-j.ground(b)+b.Rules().Radius, 0)
}

// jobToFightFor returns the bot's own job, or the guard's if the bot is an attacker
// that meets a push in its own half. Giving ground towards its flag keeps the raiders
// in range, where passing them would leave them a free run.
func (o *objectives) jobToFightFor(b *brain.Bot) *job {
	if o.job.role != roleAttack || !o.job.isRun(b) || target(b) == nil || odds(b) <= o.PushOdds {
		return &o.job
	}
	enemy := target(b).Pos
	for i := range o.jobs {
		if guard := &o.jobs[i]; guard.role == roleDefend && enemy.Dist(guard.place(b)) < enemy.Dist(o.job.place(b)) {
			return guard
		}
	}
	return &o.job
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
