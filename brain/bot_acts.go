package brain

import "github.com/squadmate/squadmate/protocol"

// timeTolerance absorbs rounding when seconds are compared.
const timeTolerance = 1e-6

// acts holds this tick's act, and keeps track of the cooldown.
type acts struct {
	chosen    protocol.Act // in this tick
	holdsFire bool         // in this tick

	lastTick        int64   // of the last act that starts a cooldown
	readyAt         float64 // when that cooldown ends, by the bot's own count
	pending         bool    // the server has not yet applied that act
	reportsCooldown bool    // the server has been seen to report cooldowns
}

// observe starts a tick.
func (a *acts) observe(p *protocol.Perception) {
	a.chosen = protocol.Act{}
	a.holdsFire = false
	a.pending = p.Ack < a.lastTick
	a.reportsCooldown = a.reportsCooldown || p.Self.Cooldown > 0
}

// Ready reports whether the cooldown will be over when this tick's command
// takes effect, counting the acts that are still under way.
func (b *Bot) Ready() bool {
	a := &b.acts
	if (a.pending || !a.reportsCooldown) && b.Now()+timeTolerance < a.readyAt {
		return false
	}
	return b.Self().Cooldown <= b.Delay()+timeTolerance
}

// Act tries an act after this tick's move and turn. It reports false if the
// game lacks the verb, another act came first, the cooldown is not over, its
// place is not finite, or it is an attack while no round is on or fire is held.
func (b *Bot) Act(act protocol.Act) bool {
	a := &b.acts
	if a.chosen.Do != "" || !b.Rules().Allows(act.Do) || act.Do == protocol.DoAttack && (!b.playing || a.holdsFire) {
		return false
	}
	if act.Pos.Present && !finite(act.Pos.Value.X, act.Pos.Value.Y) {
		return false
	}
	if act.Do.HasCooldown() {
		if !b.Ready() {
			return false
		}
		a.lastTick = b.tick
		a.readyAt = b.Now() + b.Rules().Weapon.Cooldown
		a.pending = true
	}
	a.chosen = act
	return true
}

// HoldFire forbids an attack for the rest of this tick.
func (b *Bot) HoldFire() { b.acts.holdsFire = true }
