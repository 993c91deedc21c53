package arena

import (
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// effectSit marks a body that sat in this tick.
const effectSit = "sit"

// Entrant describes a player who joins a game.
type Entrant struct {
	Name string
	Kind protocol.Role // a bot unless it is RoleHuman
	Team string        // the smaller team unless it is Blue or Red
	Kit  *Kit          // DefaultKit if nil
}

// Stats is what a player has done in this round.
type Stats struct {
	Kills, Deaths int
	Shots, Hits   int // a hit is a shot that hurt a player or a turret

	Reloads, Stabs, Throws   int
	KnifeKills, GrenadeKills int // among Kills

	Captures            int // flags brought home, or zones taken while nearest to their centre
	FlagsTaken, Returns int // of the other team's flag, and of its own
}

type player struct {
	protocol.Entity
	name    string
	role    protocol.Role
	side    int // index into Teams
	kit     Kit
	partner protocol.ID
	stats   Stats
	input   input

	assignment protocol.Assignment

	lastPos       grid.Vec // before the last step
	ammo, medkits int      // with a magazine, ammo is the spare rounds
	cargo         protocol.Quantities
	extras

	readyAt, poweredUntil, respawnAt, satAt int64 // ticks
}

// Join puts a new player at one of its team's spawns and returns its id.
func (g *Game) Join(entrant Entrant) protocol.ID {
	p := &player{name: entrant.Name, role: protocol.RoleBot, side: g.sideFor(entrant.Team), kit: DefaultKit(), satAt: -1}
	if entrant.Kind == protocol.RoleHuman {
		p.role = protocol.RoleHuman
	}
	if entrant.Kit != nil {
		p.kit = *entrant.Kit
	}
	p.Entity = protocol.Entity{
		ID: g.newID(), Kind: protocol.KindPlayer, Team: Teams[p.side],
		MaxHP: fullHealth, Radius: bodyRadius,
	}
	g.spawn(p)
	g.players = append(g.players, p)
	g.turnOrder = append(g.turnOrder, p)
	g.roster = nil
	g.scoresChanged = true
	return p.ID
}

func (g *Game) sideFor(team string) int {
	if side := slices.Index(Teams[:], team); side >= 0 {
		return side
	}
	var sizes [2]int
	for _, p := range g.players {
		sizes[p.side]++
	}
	switch {
	case sizes[0] < sizes[1]:
		return 0
	case sizes[1] < sizes[0]:
		return 1
	}
	return g.random.IntN(len(Teams))
}

// Leave removes a player. Like every method, it ignores an unknown id.
func (g *Game) Leave(id protocol.ID) {
	leaves := func(p *player) bool { return p.ID == id }
	g.players, g.turnOrder = slices.DeleteFunc(g.players, leaves), slices.DeleteFunc(g.turnOrder, leaves)
	for _, p := range g.players {
		if p.partner == id {
			p.partner = 0
		}
	}
	g.roster = nil
	g.scoresChanged = true
}

// Reconnect prepares a player for a new connection: its body stops, its ack is
// reset, and the next step sends the scores again. For a new spectator id is 0.
func (g *Game) Reconnect(id protocol.ID) {
	if p := g.player(id); p != nil {
		p.input = input{}
	}
	g.scoresChanged = true
}

// Roster returns the list of players. It is the same pointer until the list changes.
func (g *Game) Roster() *protocol.Roster {
	if g.roster == nil {
		g.roster = &protocol.Roster{Seats: g.options.Seats, Players: make([]protocol.Player, len(g.players))}
		for i, p := range g.players {
			g.roster.Players[i] = protocol.Player{ID: p.ID, Name: p.name, Kind: p.role, Team: p.Team, Partner: p.partner, Assignment: p.assignment}
		}
	}
	return g.roster
}

// Stats returns what a player has done in this round.
func (g *Game) Stats(id protocol.ID) Stats {
	if p := g.player(id); p != nil {
		return p.stats
	}
	return Stats{}
}

func (g *Game) player(id protocol.ID) *player {
	for _, p := range g.players {
		if p.ID == id {
			return p
		}
	}
	return nil
}

func (p *player) updateEffects(tick int64) {
	p.Effects = p.Effects[:0]
	if tick < p.poweredUntil {
		p.Effects = append(p.Effects, protocol.Quantity{Name: protocol.ItemPower, Value: seconds(p.poweredUntil - tick)})
	}
	if tick == p.satAt {
		p.Effects = append(p.Effects, protocol.Quantity{Name: effectSit, Value: seconds(1)})
	}
}

// load returns how many units of material p carries.
func (p *player) load() (units float64) {
	for _, held := range p.cargo {
		units += held.Value
	}
	return units
}
