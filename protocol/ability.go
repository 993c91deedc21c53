package protocol

import (
	"cmp"
	"math"
	"slices"
)

// AbilityType says what an ability does. Bots leave alone one of a type that they do not know.
type AbilityType string

// The types of ability. DoDash uses a dash, and DoAttack the others.
const (
	AbilityShot  AbilityType = "shot"
	AbilityMelee AbilityType = "melee"
	AbilityBlast AbilityType = "blast"
	AbilityDash  AbilityType = "dash"
)

// Ability is one of a body's weapons, or its dash. Each has its own cooldown.
// A zero Type, Arc or Radius reaches a mind as that of [DefaultAbility].
type Ability struct {
	Name string      `wire:"name,required"`
	Type AbilityType `wire:"type"`
	Weapon
	Arc      float64 `wire:"arc" limit:"coneRange"`          // the whole angle about the facing in which a melee hurts
	Radius   float64 `wire:"radius" limit:"lengthRange"`     // within which a blast hurts
	Fuse     float64 `wire:"fuse" limit:"delayRange"`        // from a blast's landing until it hurts
	Ammo     string  `wire:"ammo"`                           // the item that it uses up; empty if it never runs out
	Magazine int     `wire:"magazine" limit:"magazineRange"` // rounds between reloads; 0 if it needs none
	Reload   float64 `wire:"reload" limit:"delayRange"`      // how long one takes
}

// DefaultAbility returns an ability of which a game states nothing.
func DefaultAbility() Ability {
	return Ability{Type: AbilityShot, Weapon: DefaultRules().Weapon, Arc: math.Pi / 2, Radius: 3}
}

func (a *Ability) setDefaults() { *a = DefaultAbility() }

func (a *Ability) afterRead(*reader) *FormatError {
	a.Type = cmp.Or(a.Type, AbilityShot)
	return nil
}

func checkAbilityNames(abilities []Ability) *FormatError {
	if len(abilities) > maxAbilities {
		return problem("has %d entries; the limit is %d", len(abilities), maxAbilities)
	}
	for i, ability := range abilities {
		if ability.Name == "" {
			return problem("is empty").under("name").at(i)
		}
		if first := slices.IndexFunc(abilities, func(a Ability) bool { return a.Name == ability.Name }); first < i {
			return problem("is %q, as is that of abilities[%d]; give each its own name", ability.Name, first).under("name").at(i)
		}
	}
	return nil
}
