package probe

import (
	"strings"

	"github.com/squadmate/squadmate/protocol"
)

// effectSynonyms are other games' words for the effects that bots understand.
var effectSynonyms = map[string]string{
	"stun": protocol.EffectStun, "stunned": protocol.EffectStun,
	"invulnerable": protocol.EffectInvulnerable, "invulnerability": protocol.EffectInvulnerable, "invincible": protocol.EffectInvulnerable,
}

// checkEffects looks at the effects that happen to be on anything, against the perception before.
func (s *session) checkEffects(before snapshot) {
	s.checkEffectsOf(&s.now.Self.Entity, before)
	for i := range s.now.Seen {
		s.checkEffectsOf(&s.now.Seen[i], before)
	}
}

func (s *session) checkEffectsOf(e *protocol.Entity, before snapshot) {
	if len(e.Effects) == 0 {
		return
	}
	was := before.entity(e.ID)
	if was == nil {
		return
	}
	s.report.pass(Effects, "those that were seen are as the protocol says")
	elapsed := s.between(before, s.now)
	for _, effect := range e.Effects {
		if meant := effectSynonyms[strings.ToLower(effect.Name)]; meant != "" && meant != effect.Name {
			s.report.warn(Effects, "rename it to "+meant, "bots do not know the effect %q", effect.Name)
		}
		earlier, _ := was.Effects.Get(effect.Name)
		s.checkCountdown(fastFall{e.ID, effect.Name, before.Tick}, earlier-effect.Value, elapsed)
	}
	if has(was, protocol.EffectInvulnerable) && has(e, protocol.EffectInvulnerable) && e.HP.Present && e.HP.Value < was.HP.Value {
		s.report.fault(Effects, "do no damage to what is invulnerable, or give the effect another name",
			"the hp of entity %d fell from %g to %g while it was invulnerable", e.ID, was.HP.Value, e.HP.Value)
	}
	// A stunned body may be pushed or slide on, but not at its full pace where it is told to go.
	if e == &s.now.Self.Entity && has(was, protocol.EffectStun) && has(e, protocol.EffectStun) && s.welcome.Rules.Motion.Acceleration == 0 {
		if along := e.Pos.Sub(was.Pos).Dot(s.lastMove) / elapsed; near(along, s.welcome.Rules.Speed) {
			s.report.fault(Effects, "ignore move and act during a stun, or give the effect another name", "the body walks on while it is stunned")
		}
	}
}

// fastFall is an effect that fell by far more than the time that passed, and the tick in which it did.
type fastFall struct {
	entity protocol.ID
	effect string
	tick   int64
}

// checkCountdown needs two fast falls in a row, since an effect in whole seconds also falls by 1, now and then.
// Previous is what s.fastFall holds if this effect fell fast in the last perception.
func (s *session) checkCountdown(previous fastFall, fall, elapsed float64) {
	switch {
	case fall <= 3*elapsed:
	case s.fastFall == previous:
		s.report.fault(Effects, "give an effect as the seconds that are left", "the effect %q fell by %.3g in %.3g s", previous.effect, fall, elapsed)
	case s.fastFall.tick < previous.tick:
		s.fastFall = fastFall{previous.entity, previous.effect, s.now.Tick}
	}
}
