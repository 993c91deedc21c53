package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/protocol"
)

// fireMemory is the seconds for which a bot still counts as aimed at, so that
// it goes right into cover and does not turn back at the edge.
const fireMemory = 0.5

// tactics is the storage of the scheme for fighting as a team. Apart from
// call-outs it needs no channel: each bot goes by where its team-mates are, and
// by whom the enemies in sight are aiming at.
type tactics struct {
	Within    float64 `help:"Metres within which a team-mate shares a fight" min:"0"`
	Spread    float64 `help:"Worth, to strafe, of each radian between it and a team-mate as the target sees them" min:"0"`
	Flank     float64 `help:"Worth, to strafe, of each radian out of the target's aim while nobody aims at it" min:"0"`
	Push      float64 `help:"Worth, to strafe, of each second of closing in while nobody aims at it" min:"0"`
	GiveWay   float64 `help:"Worth, to strafe, of each second of backing off from an enemy that aims at it; less the healthier it is" min:"0"`
	Sidestep  float64 `help:"Worth, to strafe, of a leg square to the aim of an enemy that aims at it" min:"0"`
	Cohesion  float64 `help:"What it adds to the cohesion of roam" min:"0"`
	Drive     float64 `help:"What it adds to the drive of roam while a team-mate is near" min:"0"`
	CallDelay float64 `help:"Seconds, on top of its reaction time, that it takes to call out a target" min:"0"`

	updatedAt      float64
	mates          []grid.Vec // those within reach of a fight, up to influence.MaxThreats
	aimers         []grid.Vec // the enemies that aim at the bot, as many; empty if it has no mates
	underFireUntil float64
	callOut        callOut
}

func tacticsScheme() brain.Scheme {
	return brain.Scheme{
		Name: "team.tactics", Doc: "Fights as a team: keeps together, spreads round the target, takes turns under fire, and calls out targets.",
		New: func() any {
			return &tactics{
				Within: 22, Spread: 3.2, Flank: 4, Push: 4, GiveWay: 8, Sidestep: 4.5,
				Cohesion: 1.4, Drive: 1, CallDelay: 0.5, updatedAt: never,
			}
		},
		Conditions: []brain.Condition{
			{Name: "team.draws_fire", Doc: "In the last half second an enemy in sight aimed at it, with a team-mate near enough to take over.", Test: drawsFire},
			{Name: "team.has_free_shot", Doc: "The target is in range, a team-mate is near, and no enemy in sight aims at it.", Test: func(b *brain.Bot) bool {
				return teamTactics(b).isOverlooked(b) && enemyDistance(b) < 1
			}},
		},
	}
}

// noTactics changes no choice. Nothing writes to it.
var noTactics tactics

// teamTactics returns the scheme's storage, or noTactics while the scheme is off.
func teamTactics(b *brain.Bot) *tactics {
	if t := brain.Storage[tactics](b); t.updatedAt == b.Now() {
		return t
	}
	return &noTactics
}

// OnTick looks at who is near, and who aims at the bot.
func (t *tactics) OnTick(b *brain.Bot) {
	t.updatedAt = b.Now()
	t.mates = t.mates[:0]
	t.aimers = t.aimers[:0]
	if b.Rules().Signals {
		t.callOut.step(b, b.Skill().Reaction+t.CallDelay)
	}
	for _, m := range b.World().Active() {
		if !m.Visible || m.Fixed() {
			continue
		}
		isMate := m.Friendly && m.Kind == protocol.KindPlayer && m.Alive()
		switch {
		case isMate && len(t.mates) < influence.MaxThreats && m.Pos.Dist(b.Pos()) <= t.Within:
			t.mates = append(t.mates, m.Pos)
		case m.Hostile && len(t.aimers) < influence.MaxThreats && aimsAtBot(b, &m.Entity):
			t.aimers = append(t.aimers, m.Pos)
		}
	}
	if len(t.mates) == 0 {
		t.aimers = t.aimers[:0]
	}
	if len(t.aimers) > 0 {
		t.underFireUntil = b.Now() + fireMemory
	}
}

func drawsFire(b *brain.Bot) bool { return b.Now() < teamTactics(b).underFireUntil }

// aimsAtBot allows for the enemy's lead and its error.
func aimsAtBot(b *brain.Bot, enemy *protocol.Entity) bool {
	const slack = 0.1 // metres to either side, for each metre of distance
	if !enemy.Facing.Present {
		return false
	}
	aim, to := grid.Heading(enemy.Facing.Value), b.Self().Pos.Sub(enemy.Pos)
	along := to.Dot(aim)
	return along > 0 && math.Abs(aim.Cross(to)) < 2*b.Rules().Radius+slack*along && along < longestRange(b) &&
		b.World().Map().ClearShot(enemy.Pos, b.Self().Pos)
}

// isOverlooked reports whether the enemy is busy with the bot's team-mates. A
// game that does not send facings never shows that.
func (t *tactics) isOverlooked(b *brain.Bot) bool {
	return len(t.mates) > 0 && len(t.aimers) == 0 && target(b) != nil && target(b).Facing.Present
}

// drive returns what to add to the drive of roam: a bot in company seeks the enemy more boldly.
func (t *tactics) drive() float64 {
	if len(t.mates) == 0 {
		return 0
	}
	return t.Drive
}
