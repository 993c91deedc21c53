package brain

import (
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

const (
	// timeTolerance absorbs rounding when seconds are compared.
	timeTolerance = 1e-6
	// unknownCooldown is how many seconds a cooldown of unstated length is taken
	// to last, until the server has applied the act and reports the rest.
	unknownCooldown = 1
)

// acts holds this tick's act, and keeps track of the cooldowns.
type acts struct {
	chosen    protocol.Act // in this tick
	holdsFire bool         // in this tick
	ack       int64

	abilities []Ability   // never empty
	verbs     []verbTimer // at most one for each of the game's actions
	lastUse   AbilityUse

	longestRange float64 // of the weapons
}

// timer is one cooldown.
type timer struct {
	length   float64
	lastTick int64   // of the last act that started it
	readyAt  float64 // when it ends, by the bot's own count
	reported float64 // seconds left, by the server's
	reports  bool    // the server has been seen to report it
}

// verbTimer is the cooldown of a verb that `self.cooldowns` names.
type verbTimer struct {
	verb protocol.Verb
	timer
}

func (t *timer) observe(reported float64) {
	t.reported = reported
	t.reports = t.reports || reported > 0
}

func (t *timer) start(b *Bot, seconds float64) {
	t.lastTick = b.tick
	t.readyAt = max(b.Now()+t.left(b), b.Now()+seconds)
}

// left returns the seconds that remain when this tick's command takes effect.
func (t *timer) left(b *Bot) float64 {
	left := t.reported - b.Delay()
	if b.acts.underWay(t.lastTick) || !t.reports {
		left = max(left, t.readyAt-b.Now())
	}
	if left <= timeTolerance {
		return 0
	}
	return left
}

// underWay reports whether the server has yet to apply the command of a tick.
func (a *acts) underWay(tick int64) bool { return a.ack < tick }

// observeActs starts a tick.
func (b *Bot) observeActs(p *protocol.Perception) {
	a := &b.acts
	a.chosen = protocol.Act{}
	a.holdsFire = false
	a.ack = p.Ack
	for _, entry := range p.Self.Cooldowns {
		if verb := protocol.Verb(entry.Name); b.Rules().Allows(verb) && a.ownTimer(verb) == nil {
			a.verbs = append(a.verbs, verbTimer{verb, timer{length: unknownCooldown, reports: true}})
		}
	}
	for i := range a.verbs {
		reported, _ := p.Self.Cooldowns.Get(string(a.verbs[i].verb))
		a.verbs[i].observe(reported)
	}
	for i := range a.abilities {
		a.abilities[i].observe(b, &p.Self)
	}
}

// ownTimer returns the cooldown that has a verb's name, or nil.
func (a *acts) ownTimer(verb protocol.Verb) *timer {
	if ability := a.named(string(verb)); ability != nil {
		return &ability.timer
	}
	if i := slices.IndexFunc(a.verbs, func(v verbTimer) bool { return v.verb == verb }); i >= 0 {
		return &a.verbs[i].timer
	}
	return nil
}

// timerOf returns the cooldown of an act that names no ability, or nil if it has none.
func (a *acts) timerOf(verb protocol.Verb) *timer {
	if own := a.ownTimer(verb); own != nil && verb != protocol.DoAttack {
		return own
	}
	if verb.HasCooldown() {
		return &a.abilities[0].timer
	}
	return nil
}

// Cooldown returns the seconds that an act must still wait when this tick's
// command takes effect, counting the acts that are under way. A verb has a
// cooldown of its own if `self.cooldowns` or an ability has its name. Otherwise
// those of [protocol.Verb.HasCooldown] share the first ability's.
func (b *Bot) Cooldown(verb protocol.Verb) float64 {
	if t := b.acts.timerOf(verb); t != nil {
		return t.left(b)
	}
	return 0
}

// Ready reports whether the [Bot.Cooldown] of an attack with the first ability is over.
func (b *Bot) Ready() bool { return b.Cooldown(protocol.DoAttack) == 0 }

// Act tries an act after this tick's move and turn. It reports false if the
// game lacks the verb or the ability, another act came first, the cooldown is
// not over, the magazine is empty, a reload would add nothing, its place is not
// finite, or it is an attack while no round is on or fire is held.
func (b *Bot) Act(act protocol.Act) bool {
	a := &b.acts
	if a.chosen.Do != "" || !b.Rules().Allows(act.Do) || act.Do == protocol.DoAttack && (!b.playing || a.holdsFire) {
		return false
	}
	if act.Pos.Present && !finite(act.Pos.Value.X, act.Pos.Value.Y) || !b.spend(act) {
		return false
	}
	a.chosen = act
	return true
}

// spend starts an act's cooldown and counts its rounds. It reports false if the act is not possible.
func (b *Bot) spend(act protocol.Act) bool {
	ability := b.acts.named(act.With)
	switch {
	case act.With == "" && act.Do != protocol.DoAttack && act.Do != protocol.DoReload:
		if b.Cooldown(act.Do) > 0 {
			return false
		}
		if t := b.acts.timerOf(act.Do); t != nil {
			t.start(b, t.length)
		}
		return true
	case ability == nil:
		return false
	case act.Do == protocol.DoReload:
		return ability.reload(b)
	}
	return ability.use(b)
}

// HoldFire forbids an attack for the rest of this tick.
func (b *Bot) HoldFire() { b.acts.holdsFire = true }
