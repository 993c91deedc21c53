package protocol

import (
	"math"
	"slices"
)

// Rules describes a game's bodies and what they can do.
type Rules struct {
	Radius       float64 // of a player's body
	Speed        float64 // metres a second
	TurnRate     float64 // radians a second
	FOV          float64 // the whole angle of the view cone
	VerticalFOV  float64
	Sight        float64 // the length of the view cone
	Reach        float64 // the furthest that a target of heal, gather, deliver or build may be
	Carry        float64 // units of a resource in a full load
	FriendlyFire bool    // shots hurt team-mates
	Actions      []Verb  // those that the game has
	Weapon       Weapon
}

// Weapon describes what DoAttack fires.
type Weapon struct {
	Range    float64
	Cooldown float64 // between shots
	Damage   float64
	Speed    float64 // metres a second; 0 is instant
	Spread   float64 // radians
}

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
