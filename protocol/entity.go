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

// The items that every game means the same by. ItemPower is also the name of
// the effect that it gives.
const (
	ItemMedkit = "medkit"
	ItemAmmo   = "ammo"
	ItemHealth = "health"
	ItemPower  = "power"
)

// Entity is anything in the world that is not a cell.
type Entity struct {
	ID      ID
	Kind    Kind
	Pos     grid.Vec
	Z       float64 // height
	Class   string  // the game's unit type, such as "tank"
	Team    string
	Neutral bool               // hostile to nobody
	Vel     Optional[grid.Vec] // metres a second
	Facing  Optional[float64]
	HP      Optional[float64]
	MaxHP   float64           // 0 if the game does not say
	Radius  float64           // of a hazard, how far it hurts
	Range   float64           // of a turret, how far it shoots
	Item    string            // what a pickup or a resource gives
	Amount  Optional[float64] // a resource's units, or a site's work, that are left
	Effects Quantities        // seconds left
	Data    Data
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
func (e *Entity) CopyFrom(other *Entity) {
	effects := e.Effects[:0]
	effects = append(effects, other.Effects...)
	*e = *other
	e.Effects = effects
}
