package behavior

import (
	"math"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/brain/task"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// readyDash returns a dash that the bot can use in this tick, or nil.
func readyDash(b *brain.Bot) *brain.Ability {
	abilities := b.Abilities()
	for i := range abilities {
		if a := &abilities[i]; a.Type == protocol.AbilityDash && a.Ready() && brain.Storage[combat](b).mayUse(a) {
			return a
		}
	}
	return nil
}

// landing returns where a dash in a direction ends, which may be at a wall.
func landing(b *brain.Bot, dash *brain.Ability, direction grid.Vec) grid.Vec {
	const steps = 8
	stride := direction.Unit().Scale(dash.Range / steps)
	end := b.Pos()
	for range steps {
		if !b.Graph().Clear(end, end.Add(stride)) {
			break
		}
		end = end.Add(stride)
	}
	return end
}

// hazardDepth returns how many metres a body at p is inside a hazard that the
// bot has had time to notice, or 0.
func hazardDepth(b *brain.Bot, p grid.Vec) (depth float64) {
	for _, m := range b.World().Active() {
		if m.Kind == protocol.KindHazard && b.Now()-m.FirstSeen >= b.Skill().Reaction/2 {
			depth = max(depth, m.Radius+b.Rules().Radius-m.Pos.Dist(p))
		}
	}
	return depth
}

type dashFromHazard struct {
	noStart
	noStop
	Walk float64 `help:"Seconds of walking to the hazard's edge above which it dashes" min:"0"`
}

func (d *dashFromHazard) Step(b *brain.Bot) task.Status {
	const (
		directions    = 16
		deviationCost = 0.1 // metres of depth, for each unit of difference from this tick's move
	)
	dash := readyDash(b)
	if dash == nil {
		return task.Running
	}
	depth, wish := hazardDepth(b, b.Pos()), b.MoveSoFar()
	if depth <= d.Walk*b.Rules().Speed {
		return task.Running
	}
	var best grid.Vec
	least := depth - min(depth, dash.Range)/2 // a dash that gains less is not worth its cooldown
	for i := range directions {
		direction := grid.Heading(wish.Angle() + 2*math.Pi*float64(i)/directions)
		if cost := hazardDepth(b, landing(b, dash, direction)) + deviationCost*direction.Dist(wish); cost < least {
			best, least = direction, cost
		}
	}
	if best != (grid.Vec{}) && b.UseAbility(protocol.Act{Do: protocol.DoDash, With: dash.Name}, "walking out of the hazard would take too long") {
		b.Move(best)
	}
	return task.Running
}

func dashAlongRoute(b *brain.Bot) task.Status {
	const (
		leastShare = 0.75 // of the dash's range that must be of use
		aligned    = 0.95 // cosine of the widest angle between the move and the route
	)
	dash, route := readyDash(b), b.Route()
	if dash == nil || len(route) == 0 {
		return task.Running
	}
	move, leg := b.MoveSoFar().Unit(), route[0].Sub(b.Pos())
	end := landing(b, dash, move)
	if move.Dot(leg.Unit()) >= aligned && min(leg.Len(), end.Dist(b.Pos())) >= leastShare*dash.Range && !inHazard(b, end) {
		b.UseAbility(protocol.Act{Do: protocol.DoDash, With: dash.Name}, "it is in a hurry, and the way ahead is clear")
	}
	return task.Running
}
