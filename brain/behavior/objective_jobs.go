package behavior

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// maxJobs is how many jobs are shared out. Of more, the nearest count.
const maxJobs = 32

// What a job is worth to a player, in metres of walking. The ranks are further
// apart than any two places, so distance decides only within a rank.
const (
	worthVital      = 3e6
	worthNeeded     = 2e6
	worthUseful     = 1e6
	worthSpare      = 0
	worthLastResort = -1e6
)

// job is something that the team should do about one objective.
type job struct {
	role      role
	objective protocol.ID
	reason    string
	places    int     // players that it needs
	worth     float64 // to each of those
	spare     float64 // to any more
	crowding  float64 // less than that, for each further one
	follows   bool    // its place moves with a carrier
	atHome    bool    // it is done at the flag's home, and not where the flag is
}

// place returns where the job is done. Its objective must exist, as it does in
// the tick in which the job was listed.
func (j *job) place(b *brain.Bot) grid.Vec {
	m := b.World().Recall(j.objective)
	if j.atHome {
		return m.Home.Value
	}
	return m.Pos
}

// reach returns how near to its place a bot must be able to get.
func (j *job) reach(b *brain.Bot) float64 {
	const inside = 0.9 // of the radius
	m := b.World().Recall(j.objective)
	if m.Kind == protocol.KindFlag {
		return inside * (b.Rules().Radius + cmp.Or(m.Radius, protocol.DefaultFlagRadius))
	}
	return inside * radiusOf(b, m)
}

// ground returns the radius round its place that a bot keeps to once it is
// there. An escort stands close enough to take over a flag that is dropped.
func (j *job) ground(b *brain.Bot) float64 {
	const closeBy, around = 4, 10 // body radii
	switch m := b.World().Recall(j.objective); {
	case m.Kind != protocol.KindFlag:
		return j.reach(b)
	case j.role == roleCarry, j.role == roleEscort && !isRunning(b, m):
		return closeBy * b.Rules().Radius
	}
	return around * b.Rules().Radius
}

// isRun reports whether the job is to get to a flag, and not to stay anywhere.
func (j *job) isRun(b *brain.Bot) bool {
	return j.role == roleRetrieve || j.role == roleAttack && !j.atHome && b.World().Recall(j.objective).Kind == protocol.KindFlag
}

// flagState sums up the flags for one team.
type flagState struct {
	carrying bool // the bot has one
	ownAway  bool // one of the team's own is not at home
	stolen   bool // an enemy carries one of those
	raided   bool // the team carries another's
	loose    bool // there is one to take
}

func readFlags(b *brain.Bot) (s flagState) {
	for _, m := range b.World().Objectives() {
		switch {
		case m.Kind != protocol.KindFlag:
		case m.Friendly:
			s.ownAway = s.ownAway || !isAtHome(m)
			s.stolen = s.stolen || m.Carrier != 0
		case m.Carrier == 0:
			s.loose = true
		case isTeamMate(b, m.Carrier):
			s.raided = true
			s.carrying = s.carrying || m.Carrier == b.Self().ID
		}
	}
	return s
}

func isAtHome(flag *perception.Memory) bool {
	const rounding = 0.1 // metres
	return flag.Carrier == 0 && flag.Pos.Dist(flag.Home.Or(flag.Pos)) <= rounding
}

// isBlocked reports whether the team must get its own flag back before it can score.
func (s flagState) isBlocked(b *brain.Bot) bool {
	return s.ownAway && b.Rules().FlagMustBeHome.Or(true)
}

// listJobs fills o.jobs. They change only when an objective changes hands or state.
func (o *objectives) listJobs(b *brain.Bot, flags flagState) {
	zones := 0
	for _, m := range b.World().Objectives() {
		if m.Kind == protocol.KindZone {
			zones++
		}
	}
	for _, m := range b.World().Objectives() {
		switch {
		case o.obstacles.rulesOut(b, m):
		case m.Kind == protocol.KindZone:
			o.jobs = append(o.jobs, o.zoneJob(m, zones))
		case m.Kind == protocol.KindFlag && m.Friendly:
			o.jobs = append(o.jobs, o.ownFlagJob(b, m, flags))
		case m.Kind == protocol.KindFlag:
			o.listOtherFlagJobs(b, m)
		}
	}
	for i := range o.jobs {
		o.jobs[i].crowding = o.Crowding * float64(o.one())
	}
	if flags.carrying {
		o.listCarrierJobs(b, flags)
	} else {
		o.blockedSince.Present = false
	}
}

// share returns how many players make up a share of the team. In a team of two
// or more, any share is at least one.
func (o *objectives) share(share float64) int {
	size := len(o.team.members)
	if share == 0 || size < 2 {
		return 0
	}
	return max(int(math.Round(share*float64(size))), 1)
}

// one returns the places of a job that needs one player.
func (o *objectives) one() int {
	if o.Spread {
		return 1
	}
	return 0
}

func (o *objectives) zoneJob(zone *perception.Memory, zones int) job {
	j := job{role: roleAttack, objective: zone.ID, places: o.one(), worth: worthNeeded}
	switch {
	case zone.Team == "":
		j.reason = "nobody holds this zone"
	case !zone.Friendly:
		j.reason = "the enemy holds this zone"
	case zone.Progress > 0 && o.Spread:
		j.role, j.reason = roleDefend, "the enemy is taking this zone"
	case zones == 1:
		j.role, j.reason = roleDefend, "it is the only zone"
	default:
		j.role, j.reason = roleDefend, "no other zone needs it more"
		j.worth, j.spare = worthLastResort/2, worthLastResort
	}
	return j
}

func (o *objectives) ownFlagJob(b *brain.Bot, flag *perception.Memory, flags flagState) job {
	if isAtHome(flag) {
		j := job{role: roleDefend, objective: flag.ID, reason: "it is nearest to the team's flag", worth: worthNeeded, spare: worthLastResort}
		if o.team.hasEnemies {
			j.places = o.share(o.guards(b))
		}
		return j
	}
	j := job{role: roleRetrieve, objective: flag.ID, reason: "an enemy has the team's flag", worth: worthVital, spare: worthLastResort / 2}
	j.follows = flag.Carrier != 0
	if o.Retrievers > 0 {
		j.places = max(o.share(o.Retrievers), 1)
		raidIsFutile := !flags.isBlocked(b) || !flags.loose // it cannot change the outcome
		if raidIsFutile || o.guards(b) == 0 {
			j.places *= 2
		}
	}
	if flag.Carrier == 0 {
		j.reason = "the team's flag lies away from home"
		if o.Retrievers > 0 {
			j.spare = worthSpare
		}
	}
	if flags.isBlocked(b) && !flags.loose {
		j.spare = worthUseful / 4
	}
	return j
}

// listOtherFlagJobs lists the jobs for an enemy's flag, or for loot.
func (o *objectives) listOtherFlagJobs(b *brain.Bot, flag *perception.Memory) {
	j := job{role: roleAttack, objective: flag.ID, reason: "the enemy's flag can be taken", places: o.one(), worth: worthUseful}
	j.follows = flag.Carrier != 0
	switch {
	case flag.Carrier == 0 && flag.Team == "":
		j.reason = "there is loot to take"
	case flag.Carrier == 0:
	case !isTeamMate(b, flag.Carrier):
		j.role, j.reason = roleRetrieve, "an enemy carries a flag that the team needs"
		j.places = 0
	default:
		if flag.Home.Present {
			o.jobs = append(o.jobs, job{role: roleAttack, objective: flag.ID, reason: "the enemy's flag will be back after a capture", atHome: true})
		}
		j.role, j.reason = roleEscort, "it is near the team's carrier"
		j.worth = worthUseful / 2
		j.places = o.share(o.Escorts)
	}
	o.jobs = append(o.jobs, j)
}

// listCarrierJobs lists the places where the bot could score: its team's bases, or else its flag's home.
func (o *objectives) listCarrierJobs(b *brain.Bot, flags flagState) {
	reason := "it has a flag"
	if flags.isBlocked(b) {
		reason = "it has a flag, and cannot score until the team's is back"
		o.blockedSince = protocol.Some(o.blockedSince.Or(b.Now()))
	} else {
		o.blockedSince.Present = false
	}
	for j := range scoringJobs(b) {
		j.reason = reason
		if !o.obstacles.shelved.has(j.objective, b.Now()) {
			o.jobs = append(o.jobs, j)
		}
	}
}

// scoringJobs yields a carrier's job for each place where the team scores.
func scoringJobs(b *brain.Bot) iter.Seq[job] {
	return func(yield func(job) bool) {
		isBase := func(m *perception.Memory) bool { return m.Kind == protocol.KindBase && (m.Friendly || m.Team == "") }
		hasBase := slices.ContainsFunc(b.World().Objectives(), isBase)
		for _, m := range b.World().Objectives() {
			atHome := !hasBase && m.Kind == protocol.KindFlag && m.Friendly && m.Home.Present
			if (atHome || isBase(m)) && !yield(job{role: roleCarry, objective: m.ID, atHome: atHome}) {
				return
			}
		}
	}
}

// chooseJob returns the bot's own job, or none.
func (o *objectives) chooseJob(b *brain.Bot, flags flagState) job {
	open := o.obstacles.playable(b, append(o.dealer.jobs[:0], o.jobs...), &o.job)
	if flags.carrying {
		return o.dealer.deal(b, o.forCarrier(b, open), []member{{id: b.Self().ID, pos: b.Pos()}}, false)
	}
	if o.order != "" {
		open = preferring(open, func(j job) bool {
			return (j.role == roleDefend || j.role == roleRetrieve) == (o.order == protocol.OrderDefend)
		})
	}
	if len(open) > maxJobs {
		slices.SortStableFunc(open, func(x, y job) int {
			return cmp.Or(cmp.Compare(y.worth, x.worth), cmp.Compare(x.place(b).Dist(b.Pos()), y.place(b).Dist(b.Pos())))
		})
		open = open[:maxJobs]
	}
	return o.dealer.deal(b, open, o.team.members, o.team.blind)
}

// forCarrier keeps the jobs that a carrier may take. One that cannot score
// fetches its team's flag itself if that lies near by, or if nobody else will.
func (o *objectives) forCarrier(b *brain.Bot, jobs []job) []job {
	const patience = 60 // seconds that it leaves that to people
	aided := o.team.hasOther(b, memberFree, memberRespawning) ||
		o.team.hasOther(b, memberIndependent) && b.Now() < o.blockedSince.Value+patience
	return slices.DeleteFunc(jobs, func(j job) bool {
		flag := b.World().Recall(j.objective)
		atHand := flag.Carrier == 0 && flag.Pos.Dist(b.Pos()) <= o.Leash
		fetches := j.role == roleRetrieve && flag.Friendly && o.blockedSince.Present && (!aided || atHand)
		return j.role != roleCarry && !fetches
	})
}

// preferring keeps the jobs that are wanted, or all if none is.
func preferring(jobs []job, wanted func(job) bool) []job {
	if !slices.ContainsFunc(jobs, wanted) {
		return jobs
	}
	return slices.DeleteFunc(jobs, func(j job) bool { return !wanted(j) })
}
