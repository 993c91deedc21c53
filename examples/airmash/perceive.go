package main

import (
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// The game's ids have 16 bits. Flags and bases have none, so they get these plus their team's number.
const (
	flagIDs = 1 << 16
	baseIDs = 2 << 16
)

const baseRadius = 1 // metres; it fits in the square in which a carrier scores

// welcome takes nil for terrain that the bot must learn, or get from BOT_MAP.
func (w *world) welcome(terrain *grid.Map) *protocol.Welcome {
	return &protocol.Welcome{
		ID: w.self.id, Team: w.self.team.String(), TickRate: frameRate / framesPerTick, Rules: rules(),
		Map: protocol.WorldMap{Width: mapWidth / cellSize, Height: mapHeight / cellSize, Cell: cellSize, Terrain: terrain},
	}
}

func (w *world) roster() *protocol.Roster {
	roster := &protocol.Roster{}
	for _, s := range w.ships {
		player := protocol.Player{ID: s.id, Name: s.name, Kind: protocol.RoleHuman, Team: s.team.String()}
		if s.isBot {
			player.Kind = protocol.RoleBot
		}
		roster.Players = append(roster.Players, player)
	}
	return roster
}

// perceive overwrites p, and hands over the events since the last call.
func (w *world) perceive(p *protocol.Perception) {
	*p = protocol.Perception{Tick: w.frame / framesPerTick, Seen: p.Seen[:0], Events: append(p.Events[:0], w.events...)}
	w.events = w.events[:0]
	if w.over {
		p.Phase = protocol.PhaseWait
	}
	p.Self.Entity = w.self.entity()
	p.Self.Cooldown = max(0, float64(w.firedAt+reloadFrames-w.frame), (shotEnergy-w.energy)/energyRegen) / frameRate
	for _, s := range w.ships {
		// An enemy's place on the minimap is too old to shoot at.
		if s != w.self && (s.team == w.self.team || s.inView && s.alive()) {
			p.Seen = append(p.Seen, s.entity())
		}
	}
	for _, m := range w.mobs {
		p.Seen = append(p.Seen, m.entity())
	}
	for i, f := range w.flags {
		owner := team(i + 1)
		if carrier := w.ship(f.carrier); carrier.id != 0 {
			f.pos = carrier.pos
		}
		p.Seen = append(p.Seen,
			protocol.Entity{ID: flagIDs + protocol.ID(owner), Kind: protocol.KindFlag, Team: owner.String(), Pos: f.pos, Home: protocol.Some(owner.home()), Carrier: f.carrier},
			protocol.Entity{ID: baseIDs + protocol.ID(owner), Kind: protocol.KindBase, Team: owner.String(), Pos: owner.home(), Radius: baseRadius})
	}
}

func (s *ship) entity() protocol.Entity {
	e := protocol.Entity{
		ID: s.id, Kind: protocol.KindPlayer, Class: s.class, Team: s.team.String(), Pos: s.pos,
		Vel: protocol.Some(s.vel.Scale(frameRate)), Facing: protocol.Some(s.facing), HP: protocol.Some(s.health), MaxHP: fullHealth,
	}
	if s.shielded {
		e.Effects.Set(protocol.EffectInvulnerable, 1) // the server does not tell others for how long
	}
	return e
}

func (m *mob) entity() protocol.Entity {
	if m.item != "" {
		return protocol.Entity{ID: m.id, Kind: protocol.KindPickup, Item: m.item, Pos: m.pos}
	}
	return protocol.Entity{ID: m.id, Kind: protocol.KindProjectile, Team: m.team.String(), Pos: m.pos, Vel: protocol.Some(m.vel.Scale(frameRate))}
}
