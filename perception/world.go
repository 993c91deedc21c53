// Package perception is a bot's own model of the world: what it sees, feels,
// hears and remembers, and the map as far as it knows it.
//
// A server may send more than a body could sense. A [World] lets through only
// what the view cone and the line of sight allow, so a brain that reads nothing
// else cannot cheat. Times are seconds of game time, lengths metres and angles
// radians, unless a name says otherwise.
package perception

import (
	"fmt"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/prefetch"
	"github.com/squadmate/squadmate/protocol"
)

// World is what one bot believes. It is a pure function of what it is given,
// and is for one goroutine. The slices and pointers that its methods return are
// for reading, and hold until the next [World.Update].
type World struct {
	options  Options
	rules    protocol.Rules
	tickRate float64
	team     string
	now      float64
	started  bool
	self     protocol.Self

	view       view // what the bot senses
	serverView view // where the server, too, would certainly show what is there

	knownMap    knownMap
	store       store
	areas       areas
	round       round
	objectives  []*Memory
	clues       []Clue
	touching    []Body
	feels       []Feel
	deferred    []int32       // scratch: indexes of entities yet to be remembered
	deferredIDs []protocol.ID // scratch: their ids

	gotRays, warned bool
	warning         string
}

// New returns the world of a bot that has just been welcomed. A second welcome
// needs a new World. The welcome's terrain must not change afterwards. It fails
// if the tick rate or the size of the map is impossible.
func New(welcome *protocol.Welcome, options Options) (*World, error) {
	if !(welcome.TickRate > 0) {
		return nil, fmt.Errorf("the tick rate is %v; it must be above 0", welcome.TickRate)
	}
	w := &World{options: options.withDefaults(), rules: welcome.Rules, tickRate: welcome.TickRate, team: welcome.Team}
	var err error
	w.knownMap, err = newKnownMap(&welcome.Map, w.options.BumpSpan)
	if err != nil {
		return nil, err
	}
	w.self.ID = welcome.ID
	w.view, w.serverView = newViews(&w.rules, &w.options)
	w.areas = newAreas(w.knownMap.terrain, w.options.AreaSize)
	w.feels = make([]Feel, len(w.options.Whiskers))
	w.learnLandmarks(welcome.Map.Landmarks)
	return w, nil
}

// Update takes in a tick and keeps none of p's memory. It allocates only when
// the bot comes to know more at once than it ever did.
func (w *World) Update(p *protocol.Perception) {
	w.prefetch()
	w.now = float64(p.Tick) / w.tickRate
	w.updateSelf(&p.Self)
	w.knownMap.beginTick(w.now)
	w.followPhase(p.Phase)
	w.fadeClues()
	for i := range p.Events {
		switch event := &p.Events[i]; event.Type {
		case protocol.EventCells:
			w.knownMap.apply(event.Changes)
		case protocol.EventDied:
			w.noteDeath(event.ID)
		}
	}
	if w.self.Alive() {
		w.knownMap.readRays(w.self.Pos, p.Rays)
		w.knownMap.occupy(w.self.Pos)
	}
	w.observe(p.Seen)
	w.gatherClues(p.Events)
	w.surveyAreas()
	w.warnIfUnfair(p)
	w.started = true
}

// prefetch asks for the memory that a tick reads.
func (w *World) prefetch() {
	prefetch.Slice(w.store.active)
	prefetch.Value(w.knownMap.terrain)
	prefetch.Slice(w.self.Items)
	prefetch.Slice(w.clues)
	prefetch.Slice(w.store.entries)
	prefetch.Slice(w.store.all)
	prefetch.Slice(w.rules.Actions)
	for _, m := range w.store.active {
		prefetch.Value(m)
	}
}

func (w *World) updateSelf(self *protocol.Self) {
	if !w.self.Alive() && self.Alive() {
		w.clues = w.clues[:0] // they belong to another life
	}
	facing := self.Facing.Or(w.view.Facing)
	most := w.self.MaxHP
	w.self.CopyFrom(&self.Entity)
	assumeFullHealth(&w.self.Entity, most)
	w.self.Items = append(w.self.Items[:0], self.Items...)
	w.self.Cooldown = self.Cooldown
	w.self.Cooldowns = append(w.self.Cooldowns[:0], self.Cooldowns...)
	w.self.Loaded = append(w.self.Loaded[:0], self.Loaded...)
	if self.Team != "" && self.Team != w.team {
		w.team = self.Team
		for _, m := range w.store.wakeAll() {
			m.setAllegiance(w.team)
		}
	}
	w.view.place(self.Pos, self.Z, facing)
	w.serverView.place(self.Pos, self.Z, facing)
}

// Now returns the game time of the last update.
func (w *World) Now() float64 { return w.now }

// Self returns the bot's own body. If the game states no MaxHP, that is the most HP seen so far.
func (w *World) Self() *protocol.Self { return &w.self }

// Team returns the bot's team, which is empty if it has none.
func (w *World) Team() string { return w.team }

// Rules returns the game's rules.
func (w *World) Rules() *protocol.Rules { return &w.rules }

// Warning returns a line for the log in the one tick in which the bot finds
// that it cannot play fair, and otherwise "". It is the only result that depends
// on what the bot did not sense, so a brain must not act on it.
func (w *World) Warning() string { return w.warning }

// warnIfUnfair warns of a server that shows everything and tells nothing of its walls.
func (w *World) warnIfUnfair(p *protocol.Perception) {
	w.warning = ""
	w.gotRays = w.gotRays || len(p.Rays) > 0
	if w.warned || w.gotRays || !w.Learning() || !w.self.Alive() {
		return
	}
	const slack = 1.25 // a server that filters may well be generous at the edges
	generous := newView(w.rules.FOV*slack, math.Pi, w.rules.Sight*slack)
	generous.place(w.self.Pos, 0, w.view.Facing)
	for i := range p.Seen {
		e := &p.Seen[i]
		if e.HostileTo(w.team) && e.Pos.Dist(w.self.Pos) > w.rules.Reach && !generous.contains(e.Pos, 0) {
			w.warned = true
			w.warning = "the server sends no map and no rays, and shows enemies that are out of view: " +
				"this bot sees through walls that it has not met; send rows or rays, or give it a map file"
			return
		}
	}
}

// Map returns the map as the bot knows it, with unknown cells open. It is the
// same [grid.Map] for the life of the world, and only the world may change it.
func (w *World) Map() *grid.Map { return w.knownMap.terrain }

// Learning reports whether the bot began without a map.
func (w *World) Learning() bool { return w.knownMap.learning }

// Known reports whether the bot has evidence of what fills c.
func (w *World) Known(c grid.Cell) bool { return w.knownMap.isKnown(c) }

// Changed returns the cells of [World.Map] that changed in this tick, perhaps
// with repeats. A bumped cell is listed at once and in the next tick too, so it
// is not missed by a caller that reads this before it bumps.
func (w *World) Changed() []grid.Cell { return w.knownMap.changed }

// Bump records that the server would not let the body into c, and reports
// whether that changed the map. The cell is [grid.Solid] for a while, or
// [grid.Low] if the server's own map says that sight passes. A body sensed in it
// clears it early. So does a ray that crosses it, unless the bump is a repeat:
// then something is there that rays do not show. On the server's own map, the
// place of an objective stays open: what stands there is a hidden guard.
func (w *World) Bump(c grid.Cell) bool {
	terrain := w.knownMap.terrain
	isThere := func(m *Memory) bool { return terrain.CellAt(m.Home.Or(m.Pos)) == c }
	if c == terrain.CellAt(w.self.Pos) || !w.Learning() && slices.ContainsFunc(w.objectives, isThere) {
		return false
	}
	return w.knownMap.bump(c)
}
