package behavior

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

const objectiveSchemeName = "team.objectives"

// role is the part that a bot plays in the objective.
type role string

const (
	roleAttack   role = "attack"
	roleDefend   role = "defend"
	roleEscort   role = "escort"
	roleRetrieve role = "retrieve"
	roleCarry    role = "carry"
)

// reasonOrdered also tells team-mates, through the roster, that a bot is not free for other jobs.
const reasonOrdered = "it was ordered to"

// objectives is the storage of the scheme that plays flags and zones as a team.
//
// There is no leader and no message. Every bot lists the same jobs and the same
// players from what all are sent, and shares the jobs out by the same rule at
// the same moments. Only the stance has a history, and a short one, so a bot that
// has just joined or respawned soon agrees with the rest.
type objectives struct {
	Guards        float64 `help:"Share of the team that guards its flag at home" min:"0" max:"1"`
	Stance        float64 `help:"Seconds for which it has no guards after a raid is stopped, and twice as many after both flags are taken at once" min:"0"`
	Escorts       float64 `help:"Share of the team that escorts its carrier" min:"0" max:"1"`
	Retrievers    float64 `help:"Share of the team that goes after its flag; twice that if it has no guards or no flag to take, or its own need not be home" min:"0" max:"1"`
	Spread        bool    `help:"Share out zones and loot; if false, each bot goes for the nearest"`
	Crowding      float64 `help:"Metres that a spare player walks to avoid each other one that is at a job" min:"0"`
	Term          float64 `help:"Least seconds that a role lasts while no objective or team-mate changes; at most twice that" min:"1" max:"3600"`
	Leash         float64 `help:"Metres from its post or its carrier within which it stops to fight" min:"0"`
	Pull          float64 `help:"Cost, where a sidestep is worth 1, of each metre by which a fight takes it out of its zone or beyond its leash" min:"0"`
	PushOdds      float64 `help:"Odds against it above which an attacker that meets an enemy in its own half gives ground towards its flag" min:"0"`
	Daring        float64 `help:"From 0, the safest path, to 1, the shortest, which a retriever always takes" min:"0" max:"1"`
	CarrierDaring float64 `help:"The same with a flag in hand" min:"0" max:"1"`

	jobs, jobsBefore []job
	team             team
	stance           stance
	dealer           dealer
	dealtAt          float64
	order            protocol.OrderWord // that the last deal obeyed
	job              job                // the bot's own; its role is empty if it has none

	blockedSince protocol.Optional[float64] // when it began to carry a flag that it cannot score with
	obstacles    obstacles

	fighting  bool    // it has stopped for its target
	decidedAt float64 // when that last changed
}

func objectiveScheme() brain.Scheme {
	scheme := brain.Scheme{
		Name: objectiveSchemeName, Doc: "Plays flags, loot and zones, in a role that it works out from what every team-mate is sent.",
		New: func() any {
			return &objectives{
				Guards: 0.25, Stance: 60, Escorts: 0.5, Retrievers: 0.25, Spread: true, Crowding: 6, Term: 10,
				Leash: 10, Daring: 0.9, CarrierDaring: 0.1, Pull: 1.2, PushOdds: 0.6, dealtAt: never,
			}
		},
		Conditions: []brain.Condition{
			{Name: "role.assigned", Doc: "It has a role in the objective.", Test: func(b *brain.Bot) bool { return ownJob(b).role != "" }},
			{Name: "role.is_urgent", Doc: "Its role is worth more than its safety, as when it runs with a flag or is about to touch one.", Test: roleIsUrgent},
			{Name: "role.wait_distance", Doc: "Metres to its base while it carries a flag and cannot score until its team's is back; otherwise endless.", Measure: roleWaitDistance},
			{Name: "role.declines_fight", Doc: "Its role leaves no time to stop for the target. It still shoots on the move.", Test: roleDeclinesFight},
		},
		Actions: []brain.Action{
			{Name: "role.play", Doc: "Does what its role asks, for as long as it has one.", New: func() brain.Task { return &playRole{} }},
		},
	}
	for _, r := range []role{roleAttack, roleDefend, roleEscort, roleRetrieve, roleCarry} {
		scheme.Conditions = append(scheme.Conditions, brain.Condition{
			Name: "role.is_" + string(r), Doc: "Its role is `" + string(r) + "`.",
			Test: func(b *brain.Bot) bool { return ownJob(b).role == r },
		})
	}
	return scheme
}

func ownJob(b *brain.Bot) *job { return &brain.Storage[objectives](b).job }

// isRoleOrder reports whether an order tells a bot which part to play in the objective.
func isRoleOrder(order brain.Order) bool {
	return order.Word == protocol.OrderDefend || order.Word == protocol.OrderAttack && order.Target == 0
}

// playsObjective reports whether the game has something to attack or defend, and the scheme is on.
func playsObjective(b *brain.Bot) bool {
	isPlayed := func(m *perception.Memory) bool { return m.Kind != protocol.KindSafeZone }
	return slices.ContainsFunc(b.World().Objectives(), isPlayed) && slices.Contains(b.Decisions().Schemes, objectiveSchemeName)
}

// OnOrder refuses to defend where there is nothing to defend.
func (o *objectives) OnOrder(b *brain.Bot, order brain.Order) string {
	if order.Word == protocol.OrderDefend && !playsObjective(b) {
		return "no_objective"
	}
	return ""
}

// OnDeath makes the bot deal again when it is back, as its team-mates will.
func (o *objectives) OnDeath(b *brain.Bot) {
	o.dealtAt = never
	if o.job.role != "" {
		o.stance.noteDeath(b, b.Self().Pos, readFlags(b))
	}
}

// OnTick keeps the bot's job up to date.
func (o *objectives) OnTick(b *brain.Bot) {
	if len(b.World().Objectives()) == 0 && o.job.role == "" {
		return
	}
	order := b.Order()
	if !b.Playing() || !isRoleOrder(order) && (order.Word != "" || b.Partner() != 0) {
		o.dealtAt = never
		o.take(b, job{})
		return
	}
	teamChanged := o.team.update(b)
	flags := readFlags(b)
	o.stance.update(b, &o.team, flags)
	o.jobs, o.jobsBefore = o.jobsBefore[:0], o.jobs
	o.listJobs(b, flags)
	if teamChanged || order.Word != o.order || !slices.Equal(o.jobs, o.jobsBefore) || o.termIsOver(b) || o.obstacles.wayHasOpened(b) {
		o.dealtAt = b.Now()
		o.order = order.Word
		o.take(b, o.chooseJob(b, flags))
	}
	o.decideOnFight(b)
}

// termIsOver is true at a whole multiple of the term, so that bots which last
// dealt at different times fall into step.
func (o *objectives) termIsOver(b *brain.Bot) bool {
	return b.Now() >= (math.Ceil(o.dealtAt/o.Term)+1)*o.Term || b.Now() < o.dealtAt
}

func (o *objectives) take(b *brain.Bot, next job) {
	if next.role != "" && o.order != "" && next.role != roleCarry {
		next.reason = reasonOrdered
	}
	if next.role == "" && o.job.role == "" {
		return
	}
	o.job = next
	b.Assign(protocol.Assignment{Role: string(next.role), Reason: next.reason})
}
