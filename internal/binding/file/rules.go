package file

import (
	"cmp"
	"math"
	"slices"

	"github.com/squadmate/squadmate/internal/files/suggest"
	"github.com/squadmate/squadmate/internal/files/yamlfile"
	"github.com/squadmate/squadmate/protocol"
)

const degree = math.Pi / 180

// Rules has zero for what the binding leaves to the protocol's defaults.
type Rules struct {
	Radius         float64 `above:"0"`
	Speed          float64 `above:"0"`
	TurnRate       float64 `above:"0"`
	FOV            float64 `yaml:"fov" above:"0" max:"360"`
	VerticalFOV    float64 `yaml:"vertical_fov" above:"0" max:"180"`
	Sight          float64 `above:"0"`
	Reach          float64 `above:"0"`
	Carry          float64 `above:"0"`
	FriendlyFire   bool
	FlagMustBeHome *bool
	Actions        *yamlfile.Node // an empty list is not the same as none
	Weapon         Weapon
	Motion         Motion
	Abilities      []Ability
}

// Weapon is [protocol.Weapon] in the game's units.
type Weapon struct {
	Range    float64 `above:"0"`
	Cooldown float64 `above:"0" max:"3600"`
	Damage   float64 `above:"0"`
	Speed    float64 `min:"0"`
	Spread   float64 `min:"0" max:"360"`
}

// Motion is [protocol.Motion] in the game's units.
type Motion struct {
	Acceleration float64  `above:"0"`
	Braking      float64  `above:"0"`
	Strafe       *float64 `min:"0" max:"1"`
	Reverse      *float64 `min:"0" max:"1"`
}

// Ability is [protocol.Ability] in the game's units.
type Ability struct {
	Name     string  `yaml:"name,required"`
	Type     string  `oneof:"shot melee blast dash"`
	Weapon   Weapon  `yaml:",inline"`
	Arc      float64 `above:"0" max:"360"`
	Radius   float64 `above:"0"`
	Fuse     float64 `min:"0" max:"3600"`
	Ammo     string
	Magazine int          `min:"1"`
	Reload   float64      `min:"0" max:"3600"`
	Pos      yamlfile.Pos `yaml:",pos"`
}

func (r *Rules) inMetres(metre float64) protocol.Rules {
	d := protocol.DefaultRules()
	rules := protocol.Rules{
		Radius: cmp.Or(r.Radius/metre, d.Radius), Speed: cmp.Or(r.Speed/metre, d.Speed),
		TurnRate: cmp.Or(r.TurnRate*degree, d.TurnRate),
		FOV:      cmp.Or(r.FOV*degree, d.FOV), VerticalFOV: cmp.Or(r.VerticalFOV*degree, d.VerticalFOV),
		Sight: cmp.Or(r.Sight/metre, d.Sight), Reach: cmp.Or(r.Reach/metre, d.Reach), Carry: cmp.Or(r.Carry, d.Carry),
		FriendlyFire: r.FriendlyFire, FlagMustBeHome: optional(r.FlagMustBeHome),
		Actions: r.impliedActions(), Weapon: r.Weapon.inMetres(metre),
		Motion: protocol.Motion{
			Acceleration: r.Motion.Acceleration / metre, Braking: r.Motion.Braking / metre,
			Strafe: optional(r.Motion.Strafe), Reverse: optional(r.Motion.Reverse),
		},
	}
	for i := range r.Abilities {
		rules.Abilities = append(rules.Abilities, r.Abilities[i].inMetres(metre))
	}
	if len(rules.Abilities) > 0 {
		rules.Weapon = rules.Abilities[0].Weapon
	}
	return rules
}

func optional[T any](value *T) protocol.Optional[T] {
	if value == nil {
		return protocol.Optional[T]{}
	}
	return protocol.Some(*value)
}

func (w *Weapon) inMetres(metre float64) protocol.Weapon {
	d := protocol.DefaultRules().Weapon
	return protocol.Weapon{
		Range: cmp.Or(w.Range/metre, d.Range), Cooldown: cmp.Or(w.Cooldown, d.Cooldown),
		Damage: cmp.Or(w.Damage, d.Damage), Speed: w.Speed / metre, Spread: w.Spread * degree,
	}
}

func (a *Ability) inMetres(metre float64) protocol.Ability {
	d := protocol.DefaultAbility()
	return protocol.Ability{
		Name: a.Name, Type: cmp.Or(protocol.AbilityType(a.Type), d.Type), Weapon: a.Weapon.inMetres(metre),
		Arc: cmp.Or(a.Arc*degree, d.Arc), Radius: cmp.Or(a.Radius/metre, d.Radius), Fuse: a.Fuse,
		Ammo: a.Ammo, Magazine: a.Magazine, Reload: a.Reload,
	}
}

// impliedActions returns the verbs that the abilities need, for a binding that lists none.
func (r *Rules) impliedActions() []protocol.Verb {
	verbs := []protocol.Verb{protocol.DoAttack}
	if slices.ContainsFunc(r.Abilities, func(a Ability) bool { return a.Magazine > 0 }) {
		verbs = append(verbs, protocol.DoReload)
	}
	if slices.ContainsFunc(r.Abilities, func(a Ability) bool { return a.Type == string(protocol.AbilityDash) }) {
		verbs = append(verbs, protocol.DoDash)
	}
	return verbs
}

// validateRules also completes MetricRules with what other keys decide.
func (b *Binding) validateRules(errs *yamlfile.Errors) {
	if actions := b.root.Get("rules").Get("actions"); actions != nil {
		b.MetricRules.Actions = []protocol.Verb{}
		for _, action := range actions.AsList() {
			b.MetricRules.Actions = append(b.MetricRules.Actions, word(action, "an action", protocol.Verbs(), errs))
		}
	}
	b.MetricRules.Signals = slices.ContainsFunc(b.Send, func(s Sender) bool { return s.Mode == ModeSignal })
	if len(b.Rules.Abilities) > 0 && b.Rules.Weapon != (Weapon{}) {
		errs.Addf(b.PosOf("rules", "weapon"), `with "abilities", the weapon is the first of them; move these keys there`)
	}
	if b.validateAbilityNames(errs) {
		b.validateScale(errs)
	}
}

// validateAbilityNames reports whether each ability has its own.
func (b *Binding) validateAbilityNames(errs *yamlfile.Errors) (distinct bool) {
	var names []string
	for _, ability := range b.Rules.Abilities {
		if slices.Contains(names, ability.Name) {
			errs.Addf(ability.Pos, "an earlier ability is also called %q; give each its own name", ability.Name)
			return false
		}
		names = append(names, ability.Name)
	}
	known := func(key, what string, given NamedExprs) {
		for _, entry := range given {
			if !slices.Contains(names, entry.Name) {
				errs.Addf(b.PosOf("self", key, entry.Name), "%q is not %s%s", entry.Name, what, suggest.Hint(entry.Name, names))
			}
		}
	}
	known("loaded", "an ability of the rules", b.Self.Loaded)
	for _, verb := range b.MetricRules.Actions {
		names = append(names, string(verb))
	}
	known("cooldowns", "an ability or an action of the rules", b.Self.Cooldowns)
	return true
}
