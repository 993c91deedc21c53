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
// its memory. If no player has that id, it is what a spectator is told.
func (g *Game) Perceive(id protocol.ID, out *protocol.Perception) {
	out.Tick = g.tick
	out.Phase = g.round.Phase
	out.Seen = out.Seen[:0]
	out.Rays = out.Rays[:0]
	out.Events = out.Events[:0]
	for i := range g.objectives {
		appendSeen(out, &g.objectives[i].Entity)
	}
	p := g.player(id)
	if p == nil {
		g.spectate(out)
		return
	}
	out.Ack = p.input.ack
	g.describeSelf(p, &out.Self)
	g.listSeen(p, out)
	if g.getsRays(p) {
		g.castRays(p, out)
	}
	for i := range g.events {
		if e := &g.events[i]; g.receives(p, e) {
			out.Events = append(out.Events, e.event)
		}
	}
}

func (g *Game) spectate(out *protocol.Perception) {
	out.Ack = 0
	out.Self = protocol.Self{}
	for _, p := range g.players {
		appendSeen(out, &p.Entity)
	}
	for i := range g.fixtures {
		if f := &g.fixtures[i]; !f.taken {
			appendSeen(out, &f.Entity)
		}
	}
	for i := range g.shots {
		appendSeen(out, &g.shots[i].Entity)
	}
	for i := range g.grenades {
		appendSeen(out, &g.grenades[i].Entity)
	}
	for i := range g.events {
		if e := &g.events[i]; e.audience != onePlayer {
			out.Events = append(out.Events, e.event)
		}
	}
}

func (g *Game) describeSelf(p *player, self *protocol.Self) {
	self.CopyFrom(&p.Entity)
	self.Cooldown = g.secondsUntil(p.readyAt)
	self.Items = append(self.Items[:0],
		protocol.Quantity{Name: protocol.ItemAmmo, Value: float64(p.ammo)},
		protocol.Quantity{Name: protocol.ItemMedkit, Value: float64(p.medkits)})
	for _, held := range p.cargo {
		self.Items.Set(held.Name, held.Value)
	}
	self.Cooldowns = self.Cooldowns[:0]
	self.Loaded = self.Loaded[:0]
	if g.options.Extras {
		g.describeAbilities(p, self)
	}
}

// listSeen lists p's team-mates and whatever else it can see.
func (g *Game) listSeen(p *player, out *protocol.Perception) {
	v := view{terrain: g.terrain, eye: p.Pos, ahead: grid.Heading(p.Facing.Value), allRound: p.role == protocol.RoleHuman}
	for _, other := range g.players {
		if other != p && (other.side == p.side || other.Alive() && v.contains(other.Pos)) {
			appendSeen(out, &other.Entity)
		}
	}
	// The page draws landmarks as it last saw them, and a new round resets them all.
	showsLandmarks := p.role == protocol.RoleHuman && g.tick == g.roundBegan
	for i := range g.fixtures {
		if f := &g.fixtures[i]; !f.taken && (showsLandmarks && f.isLandmark() || v.contains(f.Pos)) {
			appendSeen(out, &f.Entity)
		}
	}
	for i := range g.shots {
		if s := &g.shots[i]; v.contains(s.Pos) {
			appendSeen(out, &s.Entity)
		}
	}
	for i := range g.grenades {
		// A grenade that could hurt p is heard, wherever it lies.
		if lit := &g.grenades[i]; v.contains(lit.Pos) || within(p.Pos, lit.Pos, grenadeRadius) {
			appendSeen(out, &lit.Entity)
		}
	}
}

// view is what one player can see. A person sees the game from above, and so in every direction.
type view struct {
	terrain    *grid.Map
	eye, ahead grid.Vec
	allRound   bool
}

func (v *view) contains(pos grid.Vec) bool {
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

func appendSeen(out *protocol.Perception, e *protocol.Entity) {
	n := len(out.Seen)
	out.Seen = slices.Grow(out.Seen, 1)[:n+1]
	out.Seen[n].CopyFrom(e)
}

// getsRays reports whether p gets rays in place of the map.
func (g *Game) getsRays(p *player) bool { return g.options.HideMap && p.role == protocol.RoleBot }

func (g *Game) castRays(p *player, out *protocol.Perception) {
	for i := range rayCount {
		angle := grid.Turn(0, p.Facing.Value+2*math.Pi*float64(i)/rayCount)
		distance, hit := g.terrain.Cast(p.Pos, p.Pos.Add(grid.Heading(angle).Scale(rayRange)), grid.Terrain.StopsBodies)
		out.Rays = append(out.Rays, protocol.Ray{Angle: angle, Distance: distance, Hit: hit})
	}
}
