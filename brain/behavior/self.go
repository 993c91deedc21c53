package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/protocol"
)

// selfParts are about the bot's own body, and belong to no scheme.
func selfParts() brain.Parts {
	return brain.Parts{
		Conditions: []brain.Condition{
			{Name: "playing", Doc: "A round is on.", Test: (*brain.Bot).Playing},
			{Name: "health", Doc: "Own health, from 0 to 1.", Measure: func(b *brain.Bot) float64 { return b.Self().HealthShare() }},
			{Name: "self.invulnerable", Doc: "Its `invulnerable` effect lasts for more than another second.", Test: isInvulnerable},
			{Name: "ammo", Doc: "Rounds left, loaded or spare, of the item `ammo` or else of the first gun's; endless in a game that does not count them.", Measure: ammo},
			{Name: "armed", Doc: "The game has `attack`, and some weapon has a round left or needs none.", Test: armed},
			{Name: "medkits", Doc: "Medkits held; no number in a game without `heal`.", Measure: medkits},
			{Name: "can_heal", Doc: "The game has `heal`, and the bot holds a medkit.", Test: canHeal},
			{Name: "heal.is_ready", Doc: "The cooldown of `heal` is short enough to wait for.", Test: healIsReady},
		},
		Actions: []brain.Action{
			{Name: "wait", Doc: "Stands still.", New: withDefaults(wait{Seconds: 1})},
			{Name: "look_around", Doc: "Turns to look one way and then another, for ever.", New: withDefaults(lookAround{Pause: 1.5})},
			{Name: "heal_self", Doc: "Uses a medkit.", New: withDefaults(healSelf{})},
			{Name: "say", Doc: "Says one of the brain's phrases.", New: withDefaults(say{})},
		},
	}
}

func isInvulnerable(b *brain.Bot) bool {
	left, _ := b.Self().Effects.Get(protocol.EffectInvulnerable)
	return left > briefEffect
}

func medkits(b *brain.Bot) float64 {
	if !b.Rules().Allows(protocol.DoHeal) {
		return math.NaN()
	}
	return held(b, protocol.ItemMedkit)
}

func canHeal(b *brain.Bot) bool { return medkits(b) >= 1 }

func healIsReady(b *brain.Bot) bool {
	const shortWait = 0.5 // seconds
	return b.Cooldown(protocol.DoHeal) <= max(shortWait, b.Rules().Weapon.Cooldown+b.TickSpan())
}

type wait struct {
	noStop
	Seconds float64 `help:"How long" min:"0"`
	until   float64
}

func (w *wait) Start(b *brain.Bot) { w.until = b.Now() + w.Seconds }

func (w *wait) Step(b *brain.Bot) task.Status {
	if b.Now() >= w.until {
		return task.Done
	}
	return task.Running
}

type lookAround struct {
	noStop
	Pause        float64 `help:"Seconds, on average, before it looks elsewhere" above:"0"`
	angle, until float64
}

func (l *lookAround) Start(b *brain.Bot) {
	l.angle = b.Facing()
	l.until = b.Now() + l.Pause
}

// Step sweeps one way round, so that nothing stays behind the bot for long.
func (l *lookAround) Step(b *brain.Bot) task.Status {
	if b.Now() >= l.until {
		l.angle = b.Facing() + randomIn(b, 0.5, 0.9)*min(b.World().Cone().Angle, math.Pi)
		l.until = b.Now() + l.Pause*randomIn(b, 0.6, 1.4)
	}
	b.Face(l.angle)
	return task.Running
}

// healing is one use of a medkit, from the act to the server's answer.
type healing struct {
	before  float64 // medkits held at the start
	triedAt protocol.Optional[float64]
}

func (h *healing) Start(b *brain.Bot) { *h = healing{before: medkits(b)} }

// outcome is Running until the medkit is gone, or the server has plainly refused it.
func (h *healing) outcome(b *brain.Bot) task.Status {
	const patience = 0.3 // seconds beyond the delay
	switch {
	case medkits(b) < h.before:
		return task.Done
	case !canHeal(b), h.triedAt.Present && b.Now() > h.triedAt.Value+b.Delay()+patience:
		return task.Failed
	}
	return task.Running
}

func (h *healing) try(b *brain.Bot, target protocol.ID) {
	if !h.triedAt.Present && b.Act(protocol.Act{Do: protocol.DoHeal, Target: target}) {
		h.triedAt = protocol.Some(b.Now())
	}
}

type healSelf struct {
	noStop
	healing
}

func (h *healSelf) Step(b *brain.Bot) task.Status {
	if !h.triedAt.Present && !healIsReady(b) {
		return task.Failed
	}
	status := h.outcome(b)
	if status == task.Running {
		h.try(b, 0)
	}
	return status
}

type say struct {
	noStart
	noStop
	Phrase brain.PhraseKey `help:"A key under phrases"`
}

func (s *say) Step(b *brain.Bot) task.Status {
	b.Say(protocol.Say{Text: b.Phrase(string(s.Phrase))})
	return task.Done
}
