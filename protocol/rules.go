package protocol

import (
	"math"
	"reflect"
	"slices"
)

// Rules describes a game's bodies and what they can do.
type Rules struct {
	Radius       float64   `wire:"radius,always" limit:"lengthRange"`      // of a player's body
	Speed        float64   `wire:"speed,always" limit:"speedRange"`        // metres a second
	TurnRate     float64   `wire:"turn_rate,always" limit:"turnRateRange"` // radians a second
	FOV          float64   `wire:"fov,always" limit:"coneRange"`           // the whole angle of the view cone
	VerticalFOV  float64   `wire:"vertical_fov,always" limit:"coneRange"`
	Sight        float64   `wire:"sight,always" limit:"lengthRange"` // the length of the view cone
	Reach        float64   `wire:"reach,always" limit:"extentRange"` // the furthest that a target of heal, gather, deliver or build may be
	Carry        float64   `wire:"carry,always" limit:"sizeRange"`   // units of a resource in a full load
	FriendlyFire bool      `wire:"friendly_fire,always"`             // shots hurt team-mates
	Actions      []Verb    `wire:"actions,always"`                   // those that the game has
	Weapon       Weapon    `wire:"weapon,always"`                    // with Abilities, the first of them
	Motion       Motion    `wire:"motion"`                           // zero if the game does not say
	Abilities    []Ability `wire:"abilities"`                        // without any, Weapon is the only one

	FlagMustBeHome Optional[bool] `wire:"flag_must_be_home"` // a team scores only while its own flag is at home; true if absent
	Signals        bool           `wire:"signals"`           // the server passes on a Command's Signal
}

func (r *Rules) setDefaults() { *r = DefaultRules() }
func (r *Rules) absent() bool { return reflect.ValueOf(r).Elem().IsZero() }

func (r *Rules) validate() *FormatError {
	if err := checkAbilityNames(r.Abilities); err != nil {
		return err.under("abilities")
	}
	return nil
}

// Motion says how a body follows a command's Move. The zero Motion is a body
// that starts and stops at once, and is equally fast in every direction.
type Motion struct {
	Acceleration float64           `wire:"acceleration" limit:"accelerationRange"` // m/s² towards the wanted velocity; 0 is at once
	Braking      float64           `wire:"braking" limit:"accelerationRange"`      // the same while the wanted velocity is zero; 0 is Acceleration
	Strafe       Optional[float64] `wire:"strafe" limit:"shareRange"`              // scales the sideways part of Move; 1 if absent
	Reverse      Optional[float64] `wire:"reverse" limit:"shareRange"`             // scales the backward part of Move; 1 if absent
}

func (m *Motion) absent() bool { return *m == Motion{} }

// Weapon describes what DoAttack fires.
type Weapon struct {
	Range    float64 `wire:"range,always" limit:"extentRange"`
	Cooldown float64 `wire:"cooldown,always" limit:"delayRange"` // between shots
	Damage   float64 `wire:"damage,always" limit:"sizeRange"`
	Speed    float64 `wire:"speed,always" limit:"shotSpeedRange"` // metres a second; 0 is instant
	Spread   float64 `wire:"spread,always" limit:"spreadRange"`   // radians
}

func (w *Weapon) setDefaults() { *w = DefaultRules().Weapon }

// DefaultRules returns the rules of a game that states none.
func DefaultRules() Rules {
	return Rules{
		Radius: 0.4, Speed: 5, TurnRate: 2 * math.Pi,
		FOV: 2 * math.Pi / 3, VerticalFOV: math.Pi / 3, Sight: 20,
		Reach: 1.5, Carry: 5,
		Actions: []Verb{DoAttack},
		Weapon:  Weapon{Range: 15, Cooldown: 0.5, Damage: 10},
	}
}

// Allows reports whether the game has verb.
func (r *Rules) Allows(verb Verb) bool { return slices.Contains(r.Actions, verb) }
