package playtest

import (
	"cmp"
	"math"
	"slices"

	"github.com/squadmate/squadmate/brain"
	"github.com/squadmate/squadmate/client"
	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/perception"
	"github.com/squadmate/squadmate/protocol"
)

const (
	maxNearItems = 8
	nearMargin   = 3   // metres beyond touch within which a pickup is followed
	itemRadius   = 0.5 // metres, for a pickup that is smaller or has none
)

// Tracker adds one bot's play to a survey. It is for the bot's own goroutine.
type Tracker struct {
	survey *Survey
	name   string
	mind   *brain.Mind // nil if the mind is not a brain's

	data     *mapData // nil while there is no map to draw on
	welcome  *protocol.Welcome
	roster   []protocol.Player
	tick     int64
	alive    bool
	pos      grid.Vec // its last position while alive
	team     string
	side     *side // of that team
	carrying bool  // a flag
	near     []nearItem
	stuck    []brain.Note // of the current tick
}

// nearItem is a pickup that the bot may be about to take.
type nearItem struct {
	*item
	touch     float64 // metres
	lastShown int64   // the last tick in which the server showed it
}

// Tracker returns the tracker of a bot. A brain's mind adds the walls that it learns
// and what it knows of its killers; other minds add neither.
func (s *Survey) Tracker(name string, mind client.Mind) *Tracker {
	own, _ := mind.(*brain.Mind)
	return &Tracker{survey: s, name: name, mind: own}
}

// Wrap returns a mind that has the tracker observe each batch once next has answered it.
func (s *Tracker) Wrap(next client.Mind) client.Mind { return trackedMind{next, s} }

type trackedMind struct {
	next    client.Mind
	tracker *Tracker
}

func (m trackedMind) Think(batch *protocol.Batch) protocol.Command {
	command := m.next.Think(batch)
	m.tracker.Observe(batch)
	return command
}

// Note receives one of the mind's notes, before its tick is observed.
func (s *Tracker) Note(note brain.Note) {
	if note.Kind == brain.NoteStuck {
		s.stuck = append(s.stuck, note)
	}
}

// Observe records a batch that the mind has answered. A steady tick allocates nothing.
func (s *Tracker) Observe(batch *protocol.Batch) {
	stuck := s.stuck
	s.stuck = s.stuck[:0]
	if batch.Welcome != nil {
		s.enter(batch.Welcome)
	}
	if s.data == nil {
		return
	}
	p := &batch.Perception
	s.tick = p.Tick
	if batch.Welcome != nil {
		s.data.markAll(p.Seen, protocol.KindBase, protocol.KindZone)
	}
	if s.side == nil || s.team != p.Self.Team {
		s.team = p.Self.Team
		s.side = s.data.sideOf(s.team)
	}
	if batch.Roster != nil {
		s.roster = batch.Roster.Players
	}
	for _, note := range stuck {
		s.data.record(s.data.stuck, note.Pos, "", occurrence{s.tick, s.name})
	}
	s.noticeDeath(p)
	s.learnWalls()
	s.alive = p.Self.Alive()
	if !s.alive {
		s.near = s.near[:0]
		return
	}
	s.pos = p.Self.Pos
	millis := int64(0)
	if p.Phase != protocol.PhaseWait {
		millis = int64(math.Round(float64(1+batch.Skipped) * 1000 / s.welcome.TickRate))
		s.data.visit(s.pos, millis)
	}
	s.followObjectives(p, millis)
	s.followItems(p.Seen)
}

func (s *Tracker) enter(welcome *protocol.Welcome) {
	s.welcome = welcome
	s.roster = nil
	s.alive = false
	s.side = nil
	s.carrying = false
	s.near = s.near[:0]
	s.data = s.survey.dataFor(&welcome.Map)
	if s.data != nil {
		s.data.listItems(welcome.Map.Landmarks)
		s.data.markAll(welcome.Map.Landmarks, protocol.KindHazard, protocol.KindTurret)
	}
}

func (s *mapData) listItems(entities []protocol.Entity) {
	for i := range entities {
		if entities[i].Kind == protocol.KindPickup {
			s.itemOf(&entities[i])
		}
	}
}

func (s *Tracker) world() *perception.World {
	if s.mind == nil || s.mind.Bot() == nil {
		return nil
	}
	return s.mind.Bot().World()
}

func (s *Tracker) learnWalls() {
	if world := s.world(); world != nil && world.Learning() {
		for _, cell := range world.Changed() {
			s.data.learn(cell, world.Map().At(cell))
		}
	}
}

// noticeDeath also finds a death whose ticks were all skipped, by its event.
func (s *Tracker) noticeDeath(p *protocol.Perception) {
	died := !p.Self.Alive()
	killer := protocol.ID(0)
	for i := range p.Events {
		if event := &p.Events[i]; event.Type == protocol.EventDied && event.ID == p.Self.ID {
			died = true
			killer = event.By
		}
	}
	if !died || !s.alive {
		return
	}
	s.data.record(s.data.deaths, s.pos, string(s.kindOf(killer)), occurrence{s.tick, s.name})
	if s.carrying {
		s.data.record(s.data.carrierDeaths, s.pos, "", occurrence{s.tick, s.name})
	}
	s.side.deaths.Add(1)
	s.carrying = false
	s.near = s.near[:0]
}

// killerKinds are the kinds that a death is attributed to. Any other is unknown, which is "".
var killerKinds = []protocol.Kind{protocol.KindPlayer, protocol.KindHazard, protocol.KindTurret, protocol.KindMonster}

func (s *Tracker) kindOf(id protocol.ID) (kind protocol.Kind) {
	landmarks := s.welcome.Map.Landmarks
	world := s.world()
	switch i := slices.IndexFunc(landmarks, func(e protocol.Entity) bool { return e.ID == id }); {
	case id == 0:
	case slices.ContainsFunc(s.roster, func(p protocol.Player) bool { return p.ID == id }):
		kind = protocol.KindPlayer
	case i >= 0:
		kind = landmarks[i].Kind
	case world != nil && world.Recall(id) != nil:
		kind = world.Recall(id).Kind
	}
	if !slices.Contains(killerKinds, kind) {
		return ""
	}
	return kind
}

// followItems counts a pickup as taken when the bot touches its place, has a line
// of sight to it, and the server no longer shows it. Games have no common event
// for taking one.
func (s *Tracker) followItems(seen []protocol.Entity) {
	rules := &s.welcome.Rules
	for i := range seen {
		if pickup := &seen[i]; pickup.Kind == protocol.KindPickup {
			touch := rules.Radius + max(pickup.Radius, itemRadius) + rules.Speed/s.welcome.TickRate
			s.follow(s.data.itemOf(pickup), touch)
		}
	}
	s.near = slices.DeleteFunc(s.near, func(n nearItem) bool {
		distance := n.pos.Dist(s.pos)
		terrain := s.data.terrain
		if n.lastShown != s.tick && distance <= n.touch && (terrain == nil || terrain.Sees(s.pos, n.pos)) {
			n.taken.Store(true)
		}
		return n.taken.Load() || distance > n.touch+nearMargin
	})
}

func (s *Tracker) follow(it *item, touch float64) {
	if it == nil || it.taken.Load() || it.pos.Dist(s.pos) > touch+nearMargin {
		return
	}
	if i := slices.IndexFunc(s.near, func(n nearItem) bool { return n.item == it }); i >= 0 {
		s.near[i].lastShown = s.tick
		return
	}
	s.near = append(s.near, nearItem{it, touch, s.tick})
	if len(s.near) > maxNearItems {
		slices.SortFunc(s.near, func(a, b nearItem) int { return cmp.Compare(a.pos.Dist(s.pos), b.pos.Dist(s.pos)) })
		s.near = s.near[:maxNearItems]
	}
}
