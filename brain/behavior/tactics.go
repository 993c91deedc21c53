package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/influence"
	"github.com/squadmate/squadmate/protocol"
)

// tactics is the storage of the scheme for fighting as a team. Apart from
// call-outs it needs no channel: each bot goes by where its team-mates are, and
// by whom the enemies in sight are aiming at.
type tactics struct {
	Within    float64 `help:"Metres within which a team-mate shares a fight" min:"0"`
	Spread    float64 `help:"Worth, to strafe, of each radian between it and a team-mate as the target sees them" min:"0"`
	GiveWay   float64 `help:"Worth, to strafe, of each second of backing off while two or more enemies aim at it" min:"0"`
	Sidestep  float64 `help:"Worth, to strafe, of a leg square to the aim of an enemy that aims at it" min:"0"`
	Cohesion  float64 `help:"What it adds to the cohesion of roam" min:"0"`
	CallDelay float64 `help:"Seconds, on top of its reaction time, that it takes to call out a target" min:"0"`

	updatedAt float64
	mates     []grid.Vec // those that share a fight, up to influence.MaxThreats
	aimers    []grid.Vec // the enemies that aim at the bot, as many; empty if it has no mates
	callOut   callOut
}

func tacticsScheme() brain.Scheme {
	return brain.Scheme{
		Name: "team.tactics", Doc: "Fights as a team: keeps together, spreads round the target, takes turns under fire, and calls out targets.",
		New: func() any {
			return &tactics{Within: 14, Spread: 2.5, GiveWay: 4, Sidestep: 1.3, Cohesion: 0.9, CallDelay: 0.5, updatedAt: never}
		},
		Conditions: []brain.Condition{
			{Name: "team.draws_fire", Doc: "An enemy in sight aims at it, and a team-mate is near enough to take over.", Test: func(b *brain.Bot) bool {
				return len(teamTactics(b).aimers) > 0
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

// OnTick looks at the fight, if there is one.
func (t *tactics) OnTick(b *brain.Bot) {
	t.updatedAt = b.Now()
	t.mates = t.mates[:0]
	t.aimers = t.aimers[:0]
	if b.Rules().Signals {
		t.callOut.step(b, b.Skill().Reaction+t.CallDelay)
	}
	if target(b) == nil {
		return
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
}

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

// placeWorth rates p as a place from which to fight an enemy beside the
// team-mates. An enemy cannot sidestep fire from two sides, and a bot that
// backs off makes those who aim at it start again on another.
func (t *tactics) placeWorth(b *brain.Bot, p, enemy grid.Vec) (worth float64) {
	const enough = 1.4 // radians
	if len(t.mates) == 0 {
		return 0
	}
	bearing := p.Sub(enemy).Angle()
	for _, mate := range t.mates {
		worth += t.Spread * min(math.Abs(grid.Turn(bearing, mate.Sub(enemy).Angle())), enough)
	}
	if len(t.aimers) >= 2 {
		worth += t.GiveWay * (p.Dist(enemy) - b.Pos().Dist(enemy)) / b.Rules().Speed
	}
	return worth
}

// legWorth rates a direction by how hard it makes the bot to hit. In a team's
// fight, those who aim at it are often not its own target.
func (t *tactics) legWorth(b *brain.Bot, direction, enemy grid.Vec) float64 {
	across := func(shooter grid.Vec) float64 { return math.Abs(shooter.Sub(b.Pos()).Unit().Cross(direction)) }
	if len(t.aimers) == 0 {
		return across(enemy)
	}
	sum := 0.0
	for _, aimer := range t.aimers {
		sum += across(aimer)
	}
	return t.Sidestep * sum / math.Sqrt(float64(len(t.aimers)))
}

// isTaken reports whether a team-mate stands on a place that the bot has yet to reach.
func (t *tactics) isTaken(b *brain.Bot, p grid.Vec) bool {
	for _, mate := range t.mates {
		if mate.Dist(p) < min(2*b.Rules().Radius, b.Pos().Dist(p)) {
			return true
		}
	}
	return false
}
