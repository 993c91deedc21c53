package engine

import (
	"math"
	"slices"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/protocol"
)

const (
	actWait    = 100 * time.Millisecond // an act that comes this early waits for the cooldown
	pressTicks = 1.5                    // a held act spans a whole tick of the server's
)

// acts keeps a bot to the cooldowns, which many servers leave to their clients.
type acts struct {
	abilities []ability // never empty; without any in the rules, the weapon
	inHand    *ability  // of the last attack or reload

	mostDamage, fastestShot float64 // of all the abilities, which other players are taken to have too

	waiting   protocol.Act // for its cooldown to end
	beginAt   time.Time
	act       protocol.Act // held down
	releaseAt time.Time
}

type ability struct {
	protocol.Ability
	readyAt time.Time
}

func newActs(rules *protocol.Rules) (a acts) {
	listed := rules.Abilities
	if len(listed) == 0 {
		listed = []protocol.Ability{{Weapon: rules.Weapon}}
	}
	for _, one := range listed {
		a.abilities = append(a.abilities, ability{Ability: one})
		a.mostDamage = max(a.mostDamage, one.Damage)
		a.fastestShot = max(a.fastestShot, one.Speed)
	}
	a.inHand = &a.abilities[0]
	return a
}

// named returns the ability with a name, or nil.
func (a *acts) named(name string) *ability {
	if i := slices.IndexFunc(a.abilities, func(other ability) bool { return other.Name == name }); i >= 0 {
		return &a.abilities[i]
	}
	return nil
}

// abilityOf returns the ability whose cooldown an act waits for. That is the one
// that it names, or that has its verb for a name, or else the first. It is nil
// for a verb whose cooldown only the game knows, and for an unknown ability.
func (s *Session) abilityOf(act protocol.Act) *ability {
	a, verb := &s.controls.acts, string(act.Do)
	switch {
	case act.With != "":
		return a.named(act.With)
	case act.Do == protocol.DoAttack || act.Do == protocol.DoReload:
	case a.named(verb) != nil:
		return a.named(verb)
	case slices.ContainsFunc(s.binding.Self.Cooldowns, func(c file.NamedExpr) bool { return c.Name == verb }):
		return nil
	}
	return &a.abilities[0]
}

// requestAct lets an act wait for its turn, if the game has it and that is near.
func (s *Session) requestAct(act protocol.Act, now time.Time) {
	used, beginAt := s.abilityOf(act), now
	if used != nil && act.Do != protocol.DoReload {
		beginAt = used.readyAt
	}
	if s.binding.MetricRules.Allows(act.Do) && (used != nil || act.With == "") && beginAt.Sub(now) <= actWait {
		s.controls.waiting = act
		s.controls.beginAt = beginAt
	}
}

func (s *Session) beginAct(now time.Time) {
	c := &s.controls
	c.act = c.waiting
	c.waiting = protocol.Act{}
	c.releaseAt = now.Add(seconds(pressTicks / s.binding.TickRate))
	if used := s.abilityOf(c.act); used != nil {
		c.use(used, now)
	}
	for i := range c.senders {
		c.senders[i].actDue = true
	}
	c.changed()
}

// use starts the cooldown or the reload that the act in progress causes.
func (a *acts) use(used *ability, now time.Time) {
	switch verb := a.act.Do; {
	case verb == protocol.DoReload:
		if reloaded := now.Add(seconds(used.Reload)); reloaded.After(used.readyAt) {
			used.readyAt = reloaded
		}
	case verb.HasCooldown() || a.act.With != "" || used.Name == string(verb):
		used.readyAt = now.Add(seconds(used.Cooldown))
	}
	if a.act.Do == protocol.DoAttack || a.act.Do == protocol.DoReload {
		a.inHand = used
	}
}

// fillCooldowns gives the longer of our own count and the game's.
func (s *Session) fillCooldowns(self *protocol.Self, now time.Time) {
	self.Cooldown = 0
	self.Cooldowns = self.Cooldowns[:0]
	if s.scene.hasBody {
		self.Cooldown = s.eval.number(s.binding.Self.Cooldown).Value
		self.Cooldowns = s.eval.quantities(self.Cooldowns, s.binding.Self.Cooldowns)
	}
	for i := range s.controls.abilities {
		a := &s.controls.abilities[i]
		left, _ := self.Cooldowns.Get(a.Name)
		left = max(left, a.readyAt.Sub(now).Seconds(), 0)
		if i == 0 {
			left = min(max(left, self.Cooldown), maxCooldown)
			self.Cooldown = left
		}
		if a.Name != "" {
			self.Cooldowns.Set(a.Name, left)
		}
	}
}

// targetOfAct returns whom the act is for. An attack that names nobody is for
// the enemy in range that is most nearly straight ahead.
func (s *Session) targetOfAct() *body {
	c, self := &s.controls, &s.scene.self
	switch {
	case c.act.Target != 0:
		return s.scene.find(c.act.Target)
	case c.act.Do == protocol.DoHeal:
		return s.scene.find(s.id)
	case c.act.Do != protocol.DoAttack:
		return nil
	}
	var target *body
	narrowest := math.Pi / 4
	for i := range s.scene.bodies {
		b := &s.scene.bodies[i]
		to := b.Pos.Sub(self.Pos)
		off := math.Abs(grid.Turn(c.face, to.Angle()))
		if off < narrowest && b.ID != s.id && b.Alive() && b.HostileTo(self.Team) && to.Len()-b.Radius <= c.inHand.Range {
			target, narrowest = b, off
		}
	}
	return target
}
