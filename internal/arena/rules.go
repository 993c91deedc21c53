// Package arena is the rules of the bundled game, a shooter for two teams.
//
// A [Game] has no socket and no clock: the same level, seed and calls give the
// same perceptions. docs/arena.md describes the game.
package arena

import (
	"math"

	"github.com/squadmate/squadmate/protocol"
)

// TickRate is the number of steps in a second of game time.
const TickRate = 20

// The teams.
const (
	Blue = "blue"
	Red  = "red"
)

// Teams gives the order of every array that has an entry for each team.
var Teams = [2]string{Blue, Red}

// Bodies and their senses, in metres, seconds and radians.
const (
	bodyRadius       = 0.4
	bodySpeed        = 5
	turnRate         = 4 * math.Pi
	fullHealth       = 100
	fieldOfView      = 2 * math.Pi / 3
	sightRange       = 20
	touchRange       = 2.5 // anything within it is sensed in every direction
	gunHearingRange  = 24
	talkHearingRange = 12
	reach            = 1.5
	fullLoad         = 5
	rayCount         = 16
	rayRange         = 10
)

// The weapon.
const (
	shotRange     = 16
	shotSpeed     = 40
	shotDamage    = 20
	shotRadius    = 0.1
	shotSpread    = 0.03 // the most that a shot strays to either side
	cooldownTicks = 7
)

// Pickups and other fixtures.
const (
	pickupRange  = 0.8
	medkitHealth = 60
	pickupHealth = 50
	pickupAmmo   = 30
	powerFactor  = 2
	powerTicks   = 10 * TickRate

	pickupReturnTicks = 15 * TickRate
	powerReturnTicks  = 40 * TickRate

	turretRange       = 7
	turretDamage      = 10
	turretRadius      = 0.5
	turretTurnRate    = math.Pi
	turretReloadTicks = 10
	turretRepairTicks = 25 * TickRate

	hazardRadius = 1.5
	hazardDamage = 10
	pulseTicks   = TickRate / 2 // hazards hurt and finished sites heal this often

	resourceAmount = 10
	regrowTicks    = 5 * TickRate
	siteWork       = 20
	siteRange      = 2.5
	siteHealth     = 3
)

// Capture the flag, and zones.
const (
	baseRadius       = 1.5
	flagReturnTicks  = 20 * TickRate // after which a dropped flag goes home by itself
	captureLimit     = 3
	flagRoundSeconds = 180

	zoneRadius    = 3
	captureTicks  = 3 * TickRate
	pointsPerZone = 50 // times the number of zones is the score that ends a round
)

// Rounds and commands.
const (
	killLimit           = 15
	defaultRoundSeconds = 120
	breakTicks          = 5 * TickRate
	respawnTicks        = 3 * TickRate
	holdTicks           = TickRate // how long a command's move and face last
	maxMessages         = 16       // says, orders and signals from one player in one tick; the rest are dropped
)

// Rules returns the rules as a welcome states them, without the extras.
func Rules() protocol.Rules {
	return protocol.Rules{
		Radius: bodyRadius, Speed: bodySpeed, TurnRate: turnRate,
		FOV: fieldOfView, VerticalFOV: protocol.DefaultRules().VerticalFOV, Sight: sightRange,
		Reach: reach, Carry: fullLoad,
		Actions: []protocol.Verb{
			protocol.DoAttack, protocol.DoHeal, protocol.DoGather,
			protocol.DoDeliver, protocol.DoBuild, protocol.DoSit,
		},
		Weapon: protocol.Weapon{
			Range: shotRange, Cooldown: seconds(cooldownTicks), Damage: shotDamage,
			Speed: shotSpeed, Spread: shotSpread,
		},
	}
}

// Kit is what a player spawns with, and the most that it can pick up.
type Kit struct {
	Ammo, MaxAmmo       int
	Medkits, MaxMedkits int
}

// DefaultKit returns the kit of a player who is given no other.
func DefaultKit() Kit { return Kit{Ammo: 60, MaxAmmo: 120, Medkits: 1, MaxMedkits: 4} }

func seconds(ticks int64) float64 { return float64(ticks) / TickRate }
