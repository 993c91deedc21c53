package protocol

import "github.com/squadmate/squadmate/grid"

// Kind says what an entity is. A game's own kinds start with "x-".
type Kind string

// The kinds of entity.
const (
	KindPlayer     Kind = "player"
	KindMonster    Kind = "monster"
	KindTurret     Kind = "turret"
	KindHazard     Kind = "hazard"
	KindProjectile Kind = "projectile"
	KindPickup     Kind = "pickup"
	KindResource   Kind = "resource"
	KindDepot      Kind = "depot"
	KindCampfire   Kind = "campfire"
	KindWaypoint   Kind = "waypoint"
	KindSite       Kind = "site"
)

// The kinds of objective, each with the fields of [Entity] that it uses. Every
// perception has them all, so one that is missing is gone.
const (
	KindFlag     Kind = "flag"      // Team, Home, Carrier, Radius
	KindBase     Kind = "base"      // Team, Radius
	KindZone     Kind = "zone"      // Radius, Team, Progress
	KindSafeZone Kind = "safe_zone" // Radius
)

// DefaultFlagRadius is the radius, in metres, of a flag whose Radius is 0.
const DefaultFlagRadius = 0.5

// IsObjective reports whether k is a flag, a base, a zone or a safe zone.
func (k Kind) IsObjective() bool {
	return k == KindFlag || k == KindBase || k == KindZone || k == KindSafeZone
}

// The items that mean the same in every game. ItemPower is also the name of
// the effect that it gives.
const (
	ItemMedkit = "medkit"
	ItemAmmo   = "ammo"
	ItemHealth = "health"
	ItemPower  = "power"
)

// The effects that mean the same in every game.
const (
	EffectStun         = "stun"         // the body cannot move or act
	EffectInvulnerable = "invulnerable" // it takes no damage
)

// Entity is anything in the world that is not a cell.
type Entity struct {
	ID      ID                 `wire:"id,required" limit:"idRange"`
	Kind    Kind               `wire:"kind,required"`
	Pos     grid.Vec           `wire:"pos,required" limit:"coordinateRange"`
	Team    string             `wire:"team"`
	Vel     Optional[grid.Vec] `wire:"vel" limit:"velocityRange"` // metres a second
	Facing  Optional[float64]  `wire:"facing" limit:"angleRange"`
	HP      Optional[float64]  `wire:"hp" limit:"amountRange"`
	MaxHP   float64            `wire:"max_hp" limit:"amountRange"` // 0 if the game does not say
	Item    string             `wire:"item"`                       // what a pickup or a resource gives
	Amount  Optional[float64]  `wire:"amount" limit:"amountRange"` // a resource's units, or a site's work, that are left
	Radius  float64            `wire:"radius" limit:"extentRange"` // of a hazard, how far it hurts
	Range   float64            `wire:"range" limit:"extentRange"`  // of a turret, how far it shoots
	Effects Quantities         `wire:"effects"`                    // seconds left
	Class   string             `wire:"class"`                      // the game's unit type, such as "tank"
	Neutral bool               `wire:"neutral"`                    // hostile to nobody
	Z       float64            `wire:"z" limit:"coordinateRange"`  // height
	Data    Data               `wire:"data"`

	Home     Optional[grid.Vec] `wire:"home" limit:"coordinateRange"` // where a flag returns to
	Carrier  ID                 `wire:"carrier" limit:"idRange"`      // who holds a flag; 0 while it lies
	Progress float64            `wire:"progress" limit:"shareRange"`  // how far a zone's change of hands has come
}

// Alive reports whether e has health left. Without HP it is alive.
func (e *Entity) Alive() bool { return !e.HP.Present || e.HP.Value > 0 }

// HealthShare returns e's health from 0 to 1. Without HP or MaxHP, the living have 1.
func (e *Entity) HealthShare() float64 {
	switch {
	case !e.Alive():
		return 0
	case !e.HP.Present || e.MaxHP <= 0:
		return 1
	}
	return min(e.HP.Value/e.MaxHP, 1)
}

// FriendlyTo reports whether e is on team. Nobody is on the empty team.
func (e *Entity) FriendlyTo(team string) bool { return team != "" && e.Team == team }

// HostileTo reports whether e is a player, monster or turret that fights team.
func (e *Entity) HostileTo(team string) bool {
	fights := e.Kind == KindPlayer || e.Kind == KindMonster || e.Kind == KindTurret
	return fights && !e.Neutral && !e.FriendlyTo(team)
}

// CopyFrom makes e a copy of other that stays valid when other's memory is
// reused. It reuses e's own.
func (e *Entity) CopyFrom(other *Entity) { copyEntity(e, other) }
