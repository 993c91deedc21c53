package behavior

import (
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
)

// stance is what the last raid says about the need for guards. Where the teams
// run past each other, the better guard wins. Where they meet on the way, the
// attackers guard the flag too, and one who stays at home is missed in the fight.
type stance struct {
	extraGuards float64 // as a share of the usual number: -1, 0 or 1
	since       float64
}

// update looks for a race of two carriers, and for team-mates who have just died.
func (s *stance) update(b *brain.Bot, t *team, flags flagState) {
	if flags.stolen && flags.raided {
		*s = stance{1, b.Now()}
	}
	for _, m := range t.members {
		wasDead := func(before member) bool { return before.id == m.id && before.state == memberRespawning }
		if m.state == memberRespawning && !slices.ContainsFunc(t.before, wasDead) {
			s.noteDeath(b, m.pos, flags)
		}
	}
}

// noteDeath counts a death away from home, with no flag on the move, as a raid that was stopped.
func (s *stance) noteDeath(b *brain.Bot, pos grid.Vec, flags flagState) {
	const afield = 1.6 // seconds of walking
	if flags.loose && !flags.ownAway && pos.Dist(homeOf(b)) > afield*b.Rules().Speed {
		*s = stance{-1, b.Now()}
	}
}

// guards returns the share of the team that should guard its flag now.
func (o *objectives) guards(b *brain.Bot) float64 {
	if b.Now() >= o.stance.since+o.Stance || o.stance.since < b.World().RoundStart() {
		return o.Guards
	}
	return o.Guards * (1 + o.stance.extraGuards)
}
