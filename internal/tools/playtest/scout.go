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

// Scout adds one bot's play to a survey. It is for the bot's own goroutine.
type Scout struct {
	survey *Survey
	name   string
	mind   *brain.Mind // nil if the mind is not a brain's

	sheet   *sheet // nil while there is no map to draw on
	welcome *protocol.Welcome
	roster  []protocol.Player
	tick    int64
	alive   bool
	pos     grid.Vec // where it last lived
	near    []nearItem
	stuck   []brain.Note // of the tick being thought about
}

// nearItem is a pickup that the bot may be about to take.
type nearItem struct {
	*item
	touch  float64 // metres
	listed int64   // the last tick in which the server showed it
}

// Scout returns the scout of a bot. A brain's mind adds the walls that it learns
// and what it knows of its killers; any other is not asked.
func (s *Survey) Scout(name string, mind client.Mind) *Scout {
	own, _ := mind.(*brain.Mind)
	return &Scout{survey: s, name: name, mind: own}
}

// Wrap returns a mind that has the scout observe each batch once next has answered it.
func (s *Scout) Wrap(next client.Mind) client.Mind { return scoutedMind{next, s} }

type scoutedMind struct {
	next  client.Mind
	scout *Scout
}

func (m scoutedMind) Think(batch *protocol.Batch) protocol.Command {
	command := m.next.Think(batch)
	m.scout.Observe(batch)
	return command
}

// Note hears a note of the mind's, before its tick is observed.
func (s *Scout) Note(note brain.Note) {
	if note.Kind == brain.NoteStuck {
		s.stuck = append(s.stuck, note)
	}
}

// Observe takes in a batch that the mind has had. A steady tick allocates nothing.
func (s *Scout) Observe(batch *protocol.Batch) {
	stuck := s.stuck
	s.stuck = s.stuck[:0]
	if batch.Welcome != nil {
		s.enter(batch.Welcome)
	}
	if s.sheet == nil {
		return
	}
	p := &batch.Perception
	if s.tick = p.Tick; batch.Roster != nil {
		s.roster = batch.Roster.Players
	}
	for _, note := range stuck {
		s.sheet.record(s.sheet.stuck, note.Pos, "", sighting{s.tick, s.name})
	}
	s.noticeDeath(p)
	s.learnWalls()
	if s.alive = p.Self.Alive(); !s.alive {
		s.near = s.near[:0]
		return
	}
	s.pos = p.Self.Pos
	if p.Phase != protocol.PhaseWait {
		s.sheet.visit(s.pos, int64(math.Round(float64(1+batch.Skipped)*1000/s.welcome.TickRate)))
	}
	s.followItems(p.Seen)
}

func (s *Scout) enter(welcome *protocol.Welcome) {
	s.welcome, s.roster, s.alive, s.near = welcome, nil, false, s.near[:0]
	if s.sheet = s.survey.sheetFor(&welcome.Map); s.sheet != nil {
		s.sheet.listItems(welcome.Map.Landmarks)
	}
}

func (s *sheet) listItems(entities []protocol.Entity) {
	for i := range entities {
		if entities[i].Kind == protocol.KindPickup {
			s.itemOf(&entities[i])
		}
	}
}

func (s *Scout) world() *perception.World {
	if s.mind == nil || s.mind.Bot() == nil {
		return nil
	}
	return s.mind.Bot().World()
}

func (s *Scout) learnWalls() {
	if world := s.world(); world != nil && world.Learning() {
		for _, cell := range world.Changed() {
			s.sheet.learn(cell, world.Map().At(cell))
		}
	}
}

// noticeDeath also finds one whose whole time dead was among skipped ticks.
func (s *Scout) noticeDeath(p *protocol.Perception) {
	died, killer := !p.Self.Alive(), protocol.ID(0)
	for i := range p.Events {
		if event := &p.Events[i]; event.Type == protocol.EventDied && event.ID == p.Self.ID {
			died, killer = true, event.By
		}
	}
	if died && s.alive {
		s.sheet.record(s.sheet.deaths, s.pos, string(s.kindOf(killer)), sighting{s.tick, s.name})
		s.near = s.near[:0]
	}
}

// killerKinds are the kinds that a death is put down to. Any other is unknown, which is "".
var killerKinds = []protocol.Kind{protocol.KindPlayer, protocol.KindHazard, protocol.KindTurret, protocol.KindMonster}

func (s *Scout) kindOf(id protocol.ID) (kind protocol.Kind) {
	landmarks, world := s.welcome.Map.Landmarks, s.world()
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

// followItems takes a pickup to be picked up when the bot touches its place, with
// nothing to hide it, and the server no longer shows it. No event for that is
// common to all games.
func (s *Scout) followItems(seen []protocol.Entity) {
	rules := &s.welcome.Rules
	for i := range seen {
		if pickup := &seen[i]; pickup.Kind == protocol.KindPickup {
			s.follow(s.sheet.itemOf(pickup), rules.Radius+max(pickup.Radius, itemRadius)+rules.Speed/s.welcome.TickRate)
		}
	}
	s.near = slices.DeleteFunc(s.near, func(n nearItem) bool {
		distance, terrain := n.pos.Dist(s.pos), s.sheet.terrain
		if n.listed != s.tick && distance <= n.touch && (terrain == nil || terrain.Sees(s.pos, n.pos)) {
			n.taken.Store(true)
		}
		return n.taken.Load() || distance > n.touch+nearMargin
	})
}

func (s *Scout) follow(it *item, touch float64) {
	if it == nil || it.taken.Load() || it.pos.Dist(s.pos) > touch+nearMargin {
		return
	}
	if i := slices.IndexFunc(s.near, func(n nearItem) bool { return n.item == it }); i >= 0 {
		s.near[i].listed = s.tick
		return
	}
	if s.near = append(s.near, nearItem{it, touch, s.tick}); len(s.near) > maxNearItems {
		slices.SortFunc(s.near, func(a, b nearItem) int { return cmp.Compare(a.pos.Dist(s.pos), b.pos.Dist(s.pos)) })
		s.near = s.near[:maxNearItems]
	}
}
