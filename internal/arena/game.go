package arena

import (
	"cmp"
	"math/rand/v2"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/protocol"
)

// Options sets up a game. The zero value is a game with the usual rules.
type Options struct {
	Seed         uint64
	Room         string  // for welcomes
	Seats        int     // for rosters; the game itself does not limit its players
	HideMap      bool    // bots get rays in place of the map
	Extras       bool    // adds a magazine, a knife, grenades and a patch of ice
	ScoreLimit   int     // the score that ends a round; the mode's own if 0
	RoundSeconds float64 // the mode's own if 0

	Mode    Mode                    // see [Level.Check]
	Signals protocol.Optional[bool] // whether team signals are passed on; if absent, in every mode but Deathmatch
}

// Game is one room's world. Between two calls of [Game.Step], players join,
// leave and send commands; after each, [Game.Perceive] tells them the result.
// It is not safe for concurrent use.
type Game struct {
	level   *Level
	terrain *grid.Map
	options Options
	random  *rand.Rand
	tick    int64
	lastID  protocol.ID

	players   []*player // in order of joining
	turnOrder []*player // the same, shuffled every tick so that nobody is always first
	fixtures  []fixture
	shots     []shot
	grenades  []grenade
	ice       []protocol.Entity

	objectives, objectivesAtStart []objective

	round         Round
	roundBegan    int64 // tick
	phaseEnds     int64 // tick
	scoresChanged bool

	roster  *protocol.Roster // nil after a change
	events  []addressedEvent // of the last step
	pending []addressedEvent // for the next step
}

// New returns a game with no players, at the start of its first round.
func New(level *Level, options Options) *Game {
	options.Mode = cmp.Or(options.Mode, Deathmatch)
	g := &Game{
		level: level, terrain: level.terrain, options: options,
		random:   rand.New(rand.NewPCG(options.Seed, 0)),
		fixtures: make([]fixture, len(level.fixtures)),
		lastID:   protocol.ID(len(level.fixtures)),
	}
	if options.Extras {
		for _, patch := range level.ice {
			patch.ID = g.newID()
			g.ice = append(g.ice, patch)
		}
	}
	g.addObjectives()
	score, roundSeconds := g.usualLimits()
	g.options.ScoreLimit = cmp.Or(options.ScoreLimit, score)
	g.options.RoundSeconds = cmp.Or(options.RoundSeconds, roundSeconds)
	g.startRound()
	return g
}

// PassesSignals reports whether a game with these options passes on team signals.
func (o Options) PassesSignals() bool { return o.Signals.Or(cmp.Or(o.Mode, Deathmatch) != Deathmatch) }

// Tick returns the number of steps taken.
func (g *Game) Tick() int64 { return g.tick }

// Step plays one tick.
func (g *Game) Step() {
	g.tick++
	g.events, g.pending = g.pending, g.events[:0]
	g.random.Shuffle(len(g.turnOrder), func(i, j int) { g.turnOrder[i], g.turnOrder[j] = g.turnOrder[j], g.turnOrder[i] })

	for _, p := range g.turnOrder {
		g.move(p)
	}
	g.moveShots()
	g.burnFuses()
	g.runFixtures()
	for _, p := range g.turnOrder {
		g.act(p)
		g.collect(p)
		g.finishReload(p)
	}
	g.runObjectives()
	g.runRound()
	for _, p := range g.turnOrder {
		if !p.Alive() && g.tick >= p.respawnAt {
			g.spawn(p)
		}
		p.updateEffects(g.tick)
	}
	g.publishScores()
}

// Welcome returns the welcome of a player, or of a spectator if no player has that id.
func (g *Game) Welcome(id protocol.ID) *protocol.Welcome {
	welcome := &protocol.Welcome{
		Version: protocol.Version, Room: g.options.Room, TickRate: TickRate, Rules: Rules(),
		Map: protocol.WorldMap{
			Width: g.terrain.Width(), Height: g.terrain.Height(), Cell: g.terrain.CellSize(),
			Terrain: g.terrain,
		},
	}
	welcome.Rules.Signals = g.options.PassesSignals()
	if p := g.player(id); p != nil {
		welcome.ID = p.ID
		welcome.Team = p.Team
		if g.getsRays(p) {
			welcome.Map.Terrain = nil
		}
	}
	for i := range g.fixtures {
		if f := &g.fixtures[i]; f.isLandmark() {
			welcome.Map.Landmarks = append(welcome.Map.Landmarks, f.Entity)
		}
	}
	if g.options.Extras {
		addAbilities(&welcome.Rules)
		welcome.Map.Landmarks = append(welcome.Map.Landmarks, g.ice...)
	}
	return welcome
}

// secondsUntil returns a cooldown as a perception states it: 0 when the answer to this tick may act.
func (g *Game) secondsUntil(readyAt int64) float64 { return seconds(max(0, readyAt-g.tick-1)) }

func (g *Game) newID() protocol.ID {
	g.lastID++
	return g.lastID
}

func within(a, b grid.Vec, distance float64) bool {
	gap := a.Sub(b)
	return gap.Dot(gap) <= distance*distance
}
