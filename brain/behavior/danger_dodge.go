package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

const (
	maxShotsDodged  = 8   // the first so many, in order of id
	dodgeHorizon    = 0.8 // seconds; a shot that is further off is left for later
	dodgeDirections = 8
)

type dodge struct {
	noStart
	noStop
	Margin float64 `help:"Metres by which a shot should miss" min:"0"`
	Reflex float64 `help:"Share of the skill's reaction time that passes before it reacts to a shot" min:"0"`

	shots []shot
}

// shot is a projectile when this tick's command takes effect, relative to the bot.
type shot struct {
	offset, velocity grid.Vec
	clearance        float64 // metres between centres that count as a miss
}

func (d *dodge) Step(b *brain.Bot) task.Status {
	d.gather(b)
	wish, speed := b.Moving(), b.Rules().Speed
	least := d.risk(wish.Scale(speed))
	if least == 0 {
		return task.Running
	}
	const straying = 0.02 // of a hit's risk, for each unit of difference from the wish
	best, first := wish, d.shots[0].velocity.Angle()
	for i := range dodgeDirections {
		move := grid.Heading(first + 2*math.Pi*float64(i)/dodgeDirections)
		risk := d.risk(move.Scale(speed)) + straying*move.Dist(wish)
		end := b.Pos().Add(move.Scale(2 * b.Rules().Radius))
		if risk < least && b.Graph().Clear(b.Pos(), end) && !entersHazard(b, end) {
			best, least = move, risk
		}
	}
	if best != wish {
		b.Move(best)
		b.Face(first + math.Pi)
	}
	return task.Running
}

// gather lists the enemy's shots that the bot has had time to notice and that come its way.
func (d *dodge) gather(b *brain.Bot) {
	d.shots = d.shots[:0]
	for _, m := range b.World().Memories() {
		if m.Kind != protocol.KindProjectile || m.Friendly && !b.Rules().FriendlyFire ||
			b.Now()-m.FirstSeen < d.Reflex*b.Skill().Reaction-b.TickSpan()/2 {
			continue
		}
		offset := m.Pos.Add(m.Velocity.Scale(b.Now() - m.LastSeen + b.Delay())).Sub(b.Pos())
		if offset.Dot(m.Velocity) < 0 && len(d.shots) < maxShotsDodged {
			d.shots = append(d.shots, shot{offset, m.Velocity, b.Rules().Radius + m.Radius + d.Margin})
		}
	}
}

// risk adds up how squarely each shot would hit a body that keeps a velocity.
func (d *dodge) risk(velocity grid.Vec) (sum float64) {
	for _, s := range d.shots {
		end := s.offset.Add(s.velocity.Sub(velocity).Scale(dodgeHorizon))
		miss := grid.Vec{}.NearestOn(s.offset, end).Len()
		sum += max(1-miss/s.clearance, 0)
	}
	return sum
}
