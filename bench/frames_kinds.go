package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/arena"
	"github.com/squadmate/squadmate/internal/testkit/navtest"
	"github.com/squadmate/squadmate/protocol"
)

// frameKind is a way to fill frames.
type frameKind struct {
	name    string
	brain   string           // the soldier if empty
	prepare func(*frameGame) // changes the welcome; may be nil
	tick    func(*frameGame) []protocol.Event
}

// frameGame makes up lists of one length, round a bot in the middle of an open map.
type frameGame struct {
	count   int
	welcome *protocol.Welcome
	seat    *seat
	random  *rand.Rand
	lastID  protocol.ID
}

func newFrameGame(count int) *frameGame {
	g := &frameGame{count: count, random: seeded(1), lastID: 1 << 40}
	g.setMap(256, 1)
	return g
}

func (g *frameGame) setMap(side int, cellSize float64) {
	g.welcome = welcomeTo(grid.Intern(navtest.Draw(side, side, cellSize, func(int, int) bool { return false })))
	g.welcome.Rules.FriendlyFire = true
}

func (g *frameGame) centre() grid.Vec {
	half := float64(g.welcome.Map.Width) * g.welcome.Map.Cell / 2
	return grid.Vec{X: half, Y: half}
}

// ahead returns a random place in the bot's view.
func (g *frameGame) ahead() grid.Vec {
	return g.centre().Add(grid.Heading(g.random.Float64() - 0.5).Scale(3 + 7*g.random.Float64()))
}

func list[T any](count int, entry func(i int) T) []T {
	entries := make([]T, count)
	for i := range entries {
		entries[i] = entry(i)
	}
	return entries
}

// entities returns copies of the models in turn, in view and with falling ids.
func (g *frameGame) entities(models ...protocol.Entity) []protocol.Entity {
	return list(g.count, func(i int) protocol.Entity {
		e := models[i%len(models)]
		g.lastID--
		e.ID, e.Pos = g.lastID, g.ahead()
		return e
	})
}

func seen(models ...protocol.Entity) func(*frameGame) []protocol.Event {
	return func(g *frameGame) []protocol.Event {
		g.seat.batch.Perception.Seen = g.entities(models...)
		return nil
	}
}

func landmarks(models ...protocol.Entity) func(*frameGame) {
	return func(g *frameGame) { g.welcome.Map.Landmarks = g.entities(models...) }
}

// ordered gives an order in the first tick, and leaves the bot hurt.
func ordered(word protocol.OrderWord) func(*frameGame) []protocol.Event {
	return func(g *frameGame) []protocol.Event {
		p := &g.seat.batch.Perception
		p.Self.HP.Value = 30
		if p.Tick > 0 || word == "" {
			return nil
		}
		return []protocol.Event{{Type: protocol.EventOrder, Order: word, Pos: protocol.Some(g.centre().Scale(1.2))}}
	}
}

// crowdedTeam makes all but one human the companions of that human, and shows them all.
func crowdedTeam(g *frameGame) []protocol.Event {
	batch := &g.seat.batch
	g.lastID = 1 << 40
	mates := g.entities(mate)
	batch.Perception.Seen = mates
	batch.Roster = &protocol.Roster{Players: list(g.count, func(i int) protocol.Player {
		return protocol.Player{ID: mates[i].ID, Name: fmt.Sprint(i), Kind: protocol.RoleBot, Team: arena.Blue, Partner: mates[g.count-1].ID}
	})}
	human := &batch.Roster.Players[g.count-1]
	human.Kind, human.Partner = protocol.RoleHuman, 0
	mates[g.count-1].HP.Value = 20
	batch.Perception.Self.Items.Set(protocol.ItemMedkit, 1)
	if batch.Perception.Tick > 0 {
		return nil
	}
	return []protocol.Event{{Type: protocol.EventOrder, Order: protocol.OrderFollow, From: human.ID}}
}

// takenHumans makes half of the team humans, each with a companion.
func takenHumans(g *frameGame) []protocol.Event {
	g.seat.batch.Roster = &protocol.Roster{Players: list(g.count, func(i int) protocol.Player {
		p := protocol.Player{ID: protocol.ID(i + 2), Name: fmt.Sprint(i), Kind: protocol.RoleHuman, Team: arena.Blue}
		if i%2 == 1 {
			p.Kind, p.Partner = protocol.RoleBot, p.ID-1
		}
		return p
	})}
	return nil
}

// chatter sends events of every kind, about a crowded team.
func chatter(g *frameGame) []protocol.Event {
	crowdedTeam(g)
	human := g.seat.batch.Roster.Players[g.count-1].ID
	types := [...]protocol.EventType{protocol.EventOrder, protocol.EventHit, protocol.EventSound, protocol.EventDied, protocol.EventSignal, protocol.EventSaid}
	return list(g.count, func(i int) protocol.Event {
		return protocol.Event{Type: types[i%len(types)], From: human, ID: protocol.ID(i + 2), Order: protocol.OrderGoto, Damage: 1, Pos: protocol.Some(g.ahead())}
	})
}

// scatteredCells opens and shuts cells all over the map.
func scatteredCells(g *frameGame) []protocol.Event {
	side := g.welcome.Map.Width
	changes := list(g.count, func(i int) protocol.CellChange {
		cell := grid.Cell{X: g.random.IntN(side), Y: g.random.IntN(side)}
		return protocol.CellChange{Cell: cell, Terrain: [...]grid.Terrain{grid.Solid, grid.Empty}[i%2]}
	})
	return append(ordered(protocol.OrderGoto)(g), protocol.Event{Type: protocol.EventCells, Changes: changes})
}

// longRays sends rays that end at the far side of the map.
func longRays(g *frameGame) []protocol.Event {
	g.seat.batch.Perception.Rays = list(g.count, func(int) protocol.Ray {
		return protocol.Ray{Angle: 2 * math.Pi * g.random.Float64(), Distance: g.centre().X * (0.9 + g.random.Float64()/10), Hit: grid.Solid}
	})
	return nil
}

var (
	moving = protocol.Some(grid.Vec{X: -1})
	enemy  = runner(0, arena.Red, grid.Vec{}, math.Pi)
	mate   = runner(0, arena.Blue, grid.Vec{}, 0)
	hazard = protocol.Entity{Kind: protocol.KindHazard, Radius: 1}
	turret = protocol.Entity{Kind: protocol.KindTurret, Team: arena.Red, Range: 2}
	health = protocol.Entity{Kind: protocol.KindPickup, Item: protocol.ItemHealth}
	wood   = protocol.Entity{Kind: protocol.KindResource, Item: "wood", Amount: protocol.Some(5.0)}
)

var frameKinds = []frameKind{
	{name: "players and shots", tick: seen(enemy, mate, protocol.Entity{Kind: protocol.KindProjectile, Vel: moving})},
	{name: "moving hazards", tick: func(g *frameGame) []protocol.Event {
		seen(protocol.Entity{Kind: protocol.KindHazard, Radius: 1, Vel: moving})(g)
		return ordered(protocol.OrderGoto)(g)
	}},
	{name: "objectives", tick: seen(protocol.Entity{Kind: protocol.KindFlag}, protocol.Entity{Kind: protocol.KindZone, Radius: 1}, mate)},
	{name: "landmarks of danger and supply", prepare: landmarks(hazard, turret, health), tick: ordered("")},
	{name: "landmarks and players", prepare: landmarks(health), tick: seen(enemy)},
	{name: "waypoints", prepare: landmarks(protocol.Entity{Kind: protocol.KindWaypoint}), tick: ordered(protocol.OrderPatrol)},
	{name: "resources and hazards", brain: "worker", prepare: landmarks(wood, hazard), tick: ordered("")},
	{name: "companions", brain: "medic", tick: crowdedTeam},
	{name: "humans and their companions", brain: "medic", tick: takenHumans},
	{name: "events and team-mates", tick: chatter},
	{name: "changed cells and hazards", prepare: landmarks(hazard), tick: scatteredCells},
	{name: "changed cells of 1 cm", prepare: func(g *frameGame) { g.setMap(grid.MaxSide, 0.01) }, tick: scatteredCells},
	{name: "rays across an unknown map", tick: longRays, prepare: func(g *frameGame) {
		g.setMap(grid.MaxSide, 1)
		g.welcome.Map.Terrain = nil
	}},
}
