package protocol

import (
	"math"
	"reflect"
	"slices"
)

// Rules describes a game's bodies and what they can do.
type Rules struct {
	Radius       float64 `wire:"radius,always" limit:"lengthRange"`      // of a player's body
	Speed        float64 `wire:"speed,always" limit:"speedRange"`        // metres a second
	TurnRate     float64 `wire:"turn_rate,always" limit:"turnRateRange"` // radians a second
	FOV          float64 `wire:"fov,always" limit:"coneRange"`           // the whole angle of the view cone
	VerticalFOV  float64 `wire:"vertical_fov,always" limit:"coneRange"`
	Sight        float64 `wire:"sight,always" limit:"lengthRange"` // the length of the view cone
	Reach        float64 `wire:"reach,always" limit:"extentRange"` // the furthest that a target of heal, gather, deliver or build may be
	Carry        float64 `wire:"carry,always" limit:"sizeRange"`   // units of a resource in a full load
	FriendlyFire bool    `wire:"friendly_fire,always"`             // shots hurt team-mates
	Actions      []Verb  `wire:"actions,always"`                   // those that the game has
	Weapon       Weapon  `wire:"weapon,always"`
}

func (r *Rules) setDefaults() { *r = DefaultRules() }
func (r *Rules) absent() bool { return reflect.ValueOf(r).Elem().IsZero() }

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
