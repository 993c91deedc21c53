package behavior

import (
	"cmp"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

// rescue is a companion's part in healing a hurt partner. Companions cannot
// talk to each other, but all see the same positions, so each works out the
// same queue: nearest first.
type rescue struct {
	needed        bool
	since         float64
	ahead         []rescuer // companions that were nearer when the need arose
	going         bool
	saidNoMedkits bool // since it last held one
}

type rescuer struct {
	id        protocol.ID
	allowance float64 // seconds that it gets before it is taken to have failed
}

// OnDeath drops a rescue.
func (c *companion) OnDeath(*brain.Bot) { c.rescue.needed, c.rescue.going = false, false }

// OnTick decides whether this bot goes to heal its partner.
func (c *companion) OnTick(b *brain.Bot) {
	r, partner := &c.rescue, livePartner(b)
	if canHeal(b) {
		r.saidNoMedkits = false
	}
	if partner == nil || !b.Rules().Allows(protocol.DoHeal) ||
		partner.HealthShare() >= c.HealBelow || b.Pos().Dist(partner.Pos) > c.HealWithin {
		r.needed, r.going = false, false
		return
	}
	if !r.needed {
		r.needed, r.since = true, b.Now()
		r.joinQueue(b, partner)
	}
	if !canHeal(b) && !r.saidNoMedkits {
		r.saidNoMedkits = true
		b.Notify(partner.ID, "out_of_medkits")
	}
	r.going = canHeal(b) && r.isMyTurn(b) && survivesApproach(b, partner, r.going)
}

func (r *rescue) joinQueue(b *brain.Bot, partner *perception.Memory) {
	const grace = 2  // seconds
	const detour = 2 // times the straight distance
	r.ahead = r.ahead[:0]
	mine := b.Self().Pos.Dist(partner.Pos)
	for _, p := range b.Roster() {
		m := b.World().Recall(p.ID)
		if p.Partner != partner.ID || p.ID == b.Self().ID || m == nil {
			continue
		}
		if theirs := m.Pos.Dist(partner.Pos); theirs < mine || theirs == mine && p.ID < b.Self().ID {
			r.ahead = append(r.ahead, rescuer{p.ID, grace + detour*theirs/b.Rules().Speed})
		}
	}
}

func (r *rescue) isMyTurn(b *brain.Bot) bool {
	r.ahead = slices.DeleteFunc(r.ahead, func(other rescuer) bool {
		m := b.World().Recall(other.id)
		return m == nil || !m.Alive()
	})
	turn := r.since
	for _, other := range r.ahead {
		turn += other.allowance
	}
	return b.Now() >= turn
}

// survivesApproach weighs the bot's health against what the hazards and enemies that
// cover the partner could deal while it runs in. One that has set out is
// slower to give up.
func survivesApproach(b *brain.Bot, partner *perception.Memory, underWay bool) bool {
	const (
		hitShare   = 0.4 // of a moving enemy's shots at a runner
		commitment = 1.5 // divides the damage once it has set out
	)
	rules := b.Rules()
	seconds := max(min(b.Pos().Dist(partner.Pos), longestRange(b))-rules.Reach, 0)/rules.Speed + rules.Weapon.Cooldown
	perEnemy := rules.Weapon.Damage * seconds / max(rules.Weapon.Cooldown, b.TickSpan())
	damage := b.DamageAt(partner.Pos, seconds)
	for _, m := range b.World().Active() {
		if m.Hostile && !m.Fixed() && !m.Checked && canShootAt(b, m, partner.Pos) {
			damage += perEnemy * hitShare * m.Confidence
		}
	}
	if underWay {
		damage /= commitment
	}
	return !b.Self().HP.Present || damage < b.Self().HP.Value
}

// canShootAt reports whether m can hit a body at p from where it is.
func canShootAt(b *brain.Bot, m *perception.Memory, p grid.Vec) bool {
	return m.Pos.Dist(p)-b.Rules().Radius < cmp.Or(m.Range, longestRange(b)) && b.World().Map().ClearShot(m.Pos, p)
}

type healPartner struct {
	noStop
	healing
	Daring float64 `help:"From 0, the safest path, to 1, the shortest" min:"0" max:"1"`
}

func (h *healPartner) Step(b *brain.Bot) task.Status {
	partner := livePartner(b)
	if status := h.outcome(b); status != task.Running {
		return status
	}
	if partner == nil {
		return task.Failed
	}
	// The act lands after the delay, so that is when the partner must be in reach.
	place := partner.Pos.Add(partner.Velocity.Scale(b.Delay()))
	if !b.Graph().Clear(partner.Pos, place) {
		place = partner.Pos
	}
	switch comeIntoReach(b, place, h.Daring) {
	case task.Done:
		h.try(b, partner.ID)
	case task.Failed:
		return task.Failed
	case task.Running:
		if b.Pos().Dist(place) < 2*b.Rules().Reach {
			b.HoldFire() // a shot now would put the medkit off by a whole cooldown
		}
	}
	return task.Running
}
