package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	maxShotsDodged  = 8   // the first ones, in order of id
	dodgeHorizon    = 0.8 // seconds; a shot that is further off is left for later
	dodgeDirections = 8
)

// dodgeTurns are the radians by which a body that cannot strafe may turn aside. A slight turn keeps its speed.
var dodgeTurns = [dodgeDirections]float64{0.4, -0.4, 0.8, -0.8, 1.4, -1.4, 2.2, -2.2}

// dodge makes one sidestep at a time, as a person does. Choosing afresh in every
// tick would evade nearly everything, and look like trembling.
type dodge struct {
	noStop
	Margin   float64 `help:"Metres by which a shot should miss" min:"0"`
	Reflex   float64 `help:"Share of the skill's reaction time that passes before it reacts to a shot" min:"0"`
	Seconds  float64 `help:"How long a sidestep lasts" min:"0"`
	Recovery float64 `help:"Reaction times after a sidestep before it can make another" min:"0"`

	shots   []shot
	soonest float64 // seconds until the first of them arrives
	move    grid.Vec
	from    float64 // the angle that the dodged shot comes from
	until   float64 // when the sidestep ends
}

func (d *dodge) Start(*brain.Bot) { d.until = never }

// shot is a projectile when this tick's command takes effect, relative to the bot.
type shot struct {
	offset, velocity grid.Vec
	clearance        float64 // metres between centres that count as a miss
}

func (d *dodge) Step(b *brain.Bot) task.Status {
	if b.Now() >= d.until+d.Recovery*b.Skill().Reaction && d.choose(b) {
		d.until = b.Now() + d.duration(b)
	}
	if b.Now() < d.until {
		b.Move(d.move)
		b.Face(d.from)
	}
	return task.Running
}

// choose looks for a move that is safer than this tick's.
func (d *dodge) choose(b *brain.Bot) (found bool) {
	const deviationCost = 0.02 // of a hit's risk, for each unit of difference from the wish
	d.gather(b)
	if len(d.shots) == 0 {
		return false
	}
	wish := b.MoveSoFar()
	least := d.risk(b, wish)
	if least == 0 {
		return false
	}
	d.from = d.shots[0].velocity.Angle() + math.Pi
	for i := range dodgeDirections {
		move := grid.Heading(d.from + 2*math.Pi*float64(i)/dodgeDirections)
		if !b.CanStrafe() {
			move = grid.Heading(b.Facing() + dodgeTurns[i])
		}
		risk := d.risk(b, move) + deviationCost*move.Dist(wish)
		if risk < least && canSpareTurn(b, move) && canRun(b, move, d.duration(b)) {
			d.move, least = move, risk
			found = true
		}
	}
	return found
}

// canSpareTurn reports whether a dodge costs no shot, or is worth one because two
// hits would be fatal. A body that cannot strafe has to turn away from its target and back.
func canSpareTurn(b *brain.Bot, move grid.Vec) bool {
	gun := weapon(b)
	if b.CanStrafe() || gun == nil || enemyDistance(b) > 1 {
		return true
	}
	grave := 2*b.Rules().Weapon.Damage >= b.Self().HP.Or(math.Inf(1))
	return grave || 2*turnTime(b, move.Angle()) <= gun.Wait+aimSettling
}

// duration returns the seconds of a sidestep. A slow body keeps it up until the first shot is past.
func (d *dodge) duration(b *brain.Bot) float64 {
	return max(d.Seconds, min(d.soonest, b.ReversalTime()))
}

// gather lists the enemy's shots that the bot has had time to notice and that come its way.
func (d *dodge) gather(b *brain.Bot) {
	d.shots = d.shots[:0]
	d.soonest = dodgeHorizon
	for _, m := range b.World().Active() {
		if m.Kind != protocol.KindProjectile || m.Friendly && !b.Rules().FriendlyFire ||
			b.Now()-m.FirstSeen < d.Reflex*b.Skill().Reaction-b.TickSpan()/2 {
			continue
		}
		offset := m.Pos.Add(m.Velocity.Scale(b.Now() - m.LastSeen + b.Delay())).Sub(b.Pos())
		if offset.Dot(m.Velocity) < 0 && len(d.shots) < maxShotsDodged {
			d.shots = append(d.shots, shot{offset, m.Velocity, b.Rules().Radius + m.Radius + d.Margin})
			d.soonest = min(d.soonest, offset.Len()/m.Velocity.Len())
		}
	}
}

// risk adds up how squarely each shot would hit a body that keeps up a move.
func (d *dodge) risk(b *brain.Bot, move grid.Vec) (sum float64) {
	seconds := max(d.soonest, b.TickSpan())
	reached, _ := b.Forecast(move, seconds)
	velocity := reached.Sub(b.Pos()).Scale(1 / seconds)
	for _, s := range d.shots {
		end := s.offset.Add(s.velocity.Sub(velocity).Scale(dodgeHorizon))
		miss := grid.Vec{}.NearestOn(s.offset, end).Len()
		sum += max(1-miss/s.clearance, 0)
	}
	return sum
}
