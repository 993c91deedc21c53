package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
)

// crossfireAngle is the radians between two shooters beyond which a wider angle
// gains nothing: a sidestep from one is then a straight run for the other.
const crossfireAngle = 1.4

// placeWorth rates p as a place from which to fight an enemy beside the
// team-mates. One holds while another flanks: a bot that is aimed at backs off,
// and one that is not closes in from the side.
func (t *tactics) placeWorth(b *brain.Bot, p grid.Vec, enemy *perception.Memory) float64 {
	const (
		caution = 1.3  // less the share of its health, times GiveWay
		sureHit = 0.25 // share of the weapon's range within which closing in gains nothing
	)
	if len(t.mates) == 0 {
		return 0
	}
	speed := b.Rules().Speed
	worth := t.Spread * t.crossfire(p, enemy.Pos)
	for _, aimer := range t.aimers {
		worth += t.GiveWay * (caution - b.Self().HealthShare()) * p.Dist(aimer) / speed
	}
	if t.isOverlooked(b) {
		worth -= t.Push * max(p.Dist(enemy.Pos), sureHit*weaponRange(b)) / speed
		worth += t.Flank * angleApart(enemy.Facing.Value, p.Sub(enemy.Pos).Angle())
	}
	return worth
}

// crossfire adds up the radians between p and each team-mate, as an enemy sees them.
func (t *tactics) crossfire(p, enemy grid.Vec) (sum float64) {
	bearing := p.Sub(enemy).Angle()
	for _, mate := range t.mates {
		sum += angleApart(bearing, mate.Sub(enemy).Angle())
	}
	return sum
}

func angleApart(x, y float64) float64 { return min(math.Abs(grid.Turn(x, y)), crossfireAngle) }

// legWorth rates a direction by how hard it makes the bot to hit. In a team's
// fight, those who aim at it are often not its own target, or there are none.
func (t *tactics) legWorth(b *brain.Bot, direction, enemy grid.Vec) (worth float64) {
	across := func(shooter grid.Vec) float64 { return math.Abs(shooter.Sub(b.Pos()).Unit().Cross(direction)) }
	if len(t.aimers) == 0 && !t.isOverlooked(b) {
		return across(enemy)
	}
	for _, aimer := range t.aimers {
		worth += t.Sidestep * across(aimer) / math.Sqrt(float64(len(t.aimers)))
	}
	return worth
}

// flankingPlace returns a place with a shot at an enemy that is a short,
// straight walk away and wide of the team-mates' lines of fire.
func (t *tactics) flankingPlace(b *brain.Bot, enemy grid.Vec) (place grid.Vec, found bool) {
	const (
		bearings = 16
		patience = 0.7 // seconds of walking that a radian of crossfire is worth
	)
	if len(t.mates) == 0 {
		return place, false
	}
	best, terrain := math.Inf(-1), b.World().Map()
	for i := range bearings {
		for _, share := range [...]float64{0.45, 0.7} { // of the weapon's range
			p := enemy.Add(grid.Heading(2 * math.Pi * float64(i) / bearings).Scale(share * weaponRange(b)))
			worth := patience*t.crossfire(p, enemy) - p.Dist(b.Pos())/b.Rules().Speed
			if worth > best && terrain.Sees(p, enemy) && b.Graph().Clear(b.Pos(), p) && !nearHazard(b, p) {
				best, place, found = worth, p, true
			}
		}
	}
	return place, found
}

// isTaken reports whether a team-mate stands on a place that the bot has yet to reach.
func (t *tactics) isTaken(b *brain.Bot, p grid.Vec) bool {
	for _, mate := range t.mates {
		if mate.Dist(p) < min(2*b.Rules().Radius, b.Pos().Dist(p)) {
			return true
		}
	}
	return false
}
