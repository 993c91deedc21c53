package brain

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/protocol"
)

// Ability is one of the body's abilities, as it will stand when this tick's
// command takes effect. The counts take a reload under way as done, and are
// infinite for rounds that never run out.
type Ability struct {
	protocol.Ability
	Wait      float64 // seconds until its cooldown and reload are over
	Loaded    float64 // uses before it needs a reload; without a magazine, all that are left
	Spare     float64 // rounds from which to reload
	Reloading bool

	timer    timer
	usedTick int64
}

// AbilityUse is an act with an ability, and the reason for it.
type AbilityUse struct {
	Name   string
	Do     protocol.Verb
	Reason string
}

// IsWeapon reports whether [protocol.DoAttack] uses a.
func (a *Ability) IsWeapon() bool {
	return a.Type == protocol.AbilityShot || a.Type == protocol.AbilityMelee || a.Type == protocol.AbilityBlast
}

// Ready reports whether a can be used in this tick.
func (a *Ability) Ready() bool { return a.Wait == 0 && a.Loaded >= 1 }

// CanReload reports whether a reload would add to the magazine.
func (a *Ability) CanReload() bool {
	return !a.Reloading && a.Loaded < float64(a.Magazine) && a.Spare >= 1
}

// Abilities returns the body's abilities in the game's order. In a game that
// lists none there is one, with no name, made from [protocol.Rules.Weapon].
func (b *Bot) Abilities() []Ability { return b.acts.abilities }

// UseAbility is [Bot.Act] with a reason, which goes into [Decisions] and a
// [Note] if the act names an ability.
func (b *Bot) UseAbility(act protocol.Act, reason string) bool {
	if !b.Act(act) {
		return false
	}
	if use := (AbilityUse{act.With, act.Do, reason}); use.Name != "" && use != b.acts.lastUse {
		b.acts.lastUse = use
		b.note(NoteAbility, use.Name, reason)
	}
	return true
}

func newActs(rules *protocol.Rules) acts {
	listed := rules.Abilities
	if len(listed) == 0 {
		listed = []protocol.Ability{{Type: protocol.AbilityShot, Weapon: rules.Weapon, Ammo: protocol.ItemAmmo}}
	}
	made := acts{abilities: make([]Ability, len(listed))}
	for i, a := range listed {
		made.abilities[i] = Ability{Ability: a, Loaded: float64(a.Magazine), timer: timer{length: a.Cooldown}}
		if made.abilities[i].IsWeapon() {
			made.longestRange = max(made.longestRange, a.Range)
		}
	}
	return made
}

// named returns the ability with a name, or nil. The empty name is the first.
func (a *acts) named(name string) *Ability {
	if name == "" {
		return &a.abilities[0]
	}
	if i := slices.IndexFunc(a.abilities, func(ability Ability) bool { return ability.Name == name }); i >= 0 {
		return &a.abilities[i]
	}
	return nil
}

// observe takes in the server's figures, except where they cannot yet show the bot's own acts.
func (a *Ability) observe(b *Bot, self *protocol.Self) {
	reported, _ := self.Cooldowns.Get(a.Name)
	if a == &b.acts.abilities[0] {
		reported = max(reported, self.Cooldown)
	}
	a.timer.observe(reported)
	a.Wait = a.timer.left(b)

	held, counted := self.Items.Get(a.Ammo)
	if a.Ammo == "" || a.Name == "" && !counted {
		held = math.Inf(1)
	}
	underWay := b.acts.underWay(a.usedTick)
	if a.Magazine == 0 {
		a.Loaded = held
		if underWay {
			a.Loaded = max(held-1, 0)
		}
		return
	}
	if !self.Alive() {
		a.Loaded = float64(a.Magazine) // all that it can assume of the next life, if the server does not say
	}
	a.Reloading = a.Reloading && self.Alive() && (underWay || a.serverIsBusy(b))
	if underWay || a.Reloading {
		return
	}
	if loaded, reports := self.Loaded.Get(a.Name); reports {
		a.Loaded = loaded
	}
	if b.Rules().Allows(protocol.DoReload) {
		a.Spare = held
	}
}

// serverIsBusy reports whether the latest perception is from before the end of the cooldown.
func (a *Ability) serverIsBusy(b *Bot) bool {
	if a.timer.reports {
		return a.timer.reported > 0
	}
	return b.Now() <= a.timer.readyAt+b.Delay()+b.TickSpan()
}

// use counts one use, if it is possible. Without a magazine the server has the last word on ammunition.
func (a *Ability) use(b *Bot) bool {
	if a.Wait > 0 || a.Magazine > 0 && a.Loaded < 1 {
		return false
	}
	a.Loaded = max(a.Loaded-1, 0)
	a.Reloading = false
	a.occupy(b, a.Cooldown)
	return true
}

// reload counts a reload, if it is possible.
func (a *Ability) reload(b *Bot) bool {
	if !a.CanReload() {
		return false
	}
	rounds := min(float64(a.Magazine)-a.Loaded, a.Spare)
	a.Loaded += rounds
	a.Spare -= rounds
	a.Reloading = true
	a.occupy(b, a.Reload)
	return true
}

func (a *Ability) occupy(b *Bot, seconds float64) {
	a.usedTick = b.tick
	a.timer.start(b, seconds)
	a.Wait = a.timer.left(b)
}

// reloadIfEmpty spends a tick that has no act on an empty magazine, so that no brain has to know of magazines.
func (b *Bot) reloadIfEmpty() {
	for i := range b.acts.abilities {
		if a := &b.acts.abilities[i]; a.Loaded < 1 && a.CanReload() {
			b.UseAbility(protocol.Act{Do: protocol.DoReload, With: a.Name}, "its magazine is empty")
		}
	}
}
