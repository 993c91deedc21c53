package arena

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// coneMargin widens a bot's view cone, in radians, so that rounding never
// hides what the bot's own cone would show.
const coneMargin = 0.05

var coneCosine = math.Cos(fieldOfView/2 + coneMargin)

// Perceive overwrites out with what a player is told of the last step, reusing
// its memory. If id is nobody's, that is what a spectator is told.
func (g *Game) Perceive(id protocol.ID, out *protocol.Perception) {
	out.Tick, out.Phase = g.tick, g.round.Phase
	out.Seen, out.Rays, out.Events = out.Seen[:0], out.Rays[:0], out.Events[:0]
	p := g.player(id)
	if p == nil {
		g.spectate(out)
		return
	}
	out.Ack = p.input.ack
	g.describe(p, &out.Self)
	g.look(p, out)
	if g.feelsItsWay(p) {
		g.castRays(p, out)
	}
	for i := range g.news {
		if n := &g.news[i]; g.reaches(n, p) {
			out.Events = append(out.Events, n.event)
		}
	}
}

func (g *Game) spectate(out *protocol.Perception) {
	out.Ack, out.Self = 0, protocol.Self{}
	for _, p := range g.players {
		see(out, &p.Entity)
	}
	for i := range g.fixtures {
		if f := &g.fixtures[i]; !f.taken {
			see(out, &f.Entity)
		}
	}
	for i := range g.shots {
		see(out, &g.shots[i].Entity)
	}
	for i := range g.news {
		if n := &g.news[i]; n.audience != onePlayer {
			out.Events = append(out.Events, n.event)
		}
	}
}

func (g *Game) describe(p *player, self *protocol.Self) {
	self.CopyFrom(&p.Entity)
	self.Cooldown = seconds(max(0, p.readyAt-g.tick-1)) // 0 when the answer to this tick may act
	self.Items = append(self.Items[:0],
		protocol.Quantity{Name: protocol.ItemAmmo, Value: float64(p.ammo)},
		protocol.Quantity{Name: protocol.ItemMedkit, Value: float64(p.medkits)})
	for _, held := range p.cargo {
		self.Items.Set(held.Name, held.Value)
	}
}

// look lists p's team-mates and whatever else it can see.
func (g *Game) look(p *player, out *protocol.Perception) {
	v := view{terrain: g.terrain, eye: p.Pos, ahead: grid.Heading(p.Facing.Value), allRound: p.role == protocol.RoleHuman}
	for _, other := range g.players {
		if other != p && (other.side == p.side || other.Alive() && v.shows(other.Pos)) {
			see(out, &other.Entity)
		}
	}
	for i := range g.fixtures {
		if f := &g.fixtures[i]; !f.taken && v.shows(f.Pos) {
			see(out, &f.Entity)
		}
	}
	for i := range g.shots {
		if s := &g.shots[i]; v.shows(s.Pos) {
			see(out, &s.Entity)
		}
	}
}

// view is what one player can see. A person looks down on the game, and so all round.
type view struct {
	terrain    *grid.Map
	eye, ahead grid.Vec
	allRound   bool
}

func (v *view) shows(pos grid.Vec) bool {
	gap := pos.Sub(v.eye)
	squared := gap.Dot(gap)
	if squared > sightRange*sightRange {
		return false
	}
	if !v.allRound && squared > touchRange*touchRange {
		if along := gap.Dot(v.ahead); along < 0 || along*along < squared*coneCosine*coneCosine {
			return false
		}
	}
	return v.terrain.Sees(v.eye, pos)
}

func see(out *protocol.Perception, e *protocol.Entity) {
	n := len(out.Seen)
	out.Seen = slices.Grow(out.Seen, 1)[:n+1]
	out.Seen[n].CopyFrom(e)
}

// feelsItsWay reports whether p gets rays in place of the map.
func (g *Game) feelsItsWay(p *player) bool { return g.options.HideMap && p.role == protocol.RoleBot }

func (g *Game) castRays(p *player, out *protocol.Perception) {
	for i := range rayCount {
		angle := grid.Turn(0, p.Facing.Value+2*math.Pi*float64(i)/rayCount)
		distance, hit := g.terrain.Cast(p.Pos, p.Pos.Add(grid.Heading(angle).Scale(rayRange)), grid.Terrain.StopsBodies)
		out.Rays = append(out.Rays, protocol.Ray{Angle: angle, Distance: distance, Hit: hit})
	}
}
