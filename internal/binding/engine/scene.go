package engine

import (
	"cmp"
	"slices"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/protocol"
)

// body is an entity with what the binding knows of it besides.
type body struct {
	protocol.Entity
	key    gameKey
	source any // the item of the state
	name   string
	bot    bool
	owner  protocol.ID
	killer protocol.ID
}

// scene is the room at one tick.
type scene struct {
	bodies  []body
	players int // the first bodies
	index   map[protocol.ID]int
	self    body // dead, and where it last was, unless hasBody
	hasBody bool
}

func (sc *scene) find(id protocol.ID) *body {
	if i, ok := sc.index[id]; ok {
		return &sc.bodies[i]
	}
	return nil
}

// readScene makes the scene the previous one, and reads the next.
func (s *Session) readScene() {
	s.scene, s.previous = s.previous, s.scene
	sc, e := &s.scene, &s.eval
	sc.bodies = sc.bodies[:0]
	if sc.index == nil {
		sc.index = map[protocol.ID]int{}
	}
	clear(sc.index)
	for i := range s.binding.Players {
		group := &s.binding.Players[i]
		for key, item := range e.items(group.Traits.Source.From, group.Traits.Source.Where) {
			if b := s.addBody(0, protocol.KindPlayer, &group.Traits, key, item); b != nil {
				b.name, b.bot = e.text(group.Name), e.truth(group.Bot, false)
			}
		}
	}
	sc.players = len(sc.bodies)
	s.findSelf()
	for i := range s.binding.Entities {
		s.readEntities(i+1, &s.binding.Entities[i])
	}
}

func (s *Session) findSelf() {
	sc := &s.scene
	own := sc.find(s.id)
	sc.hasBody = own != nil
	if sc.hasBody {
		sc.self = *own
	} else {
		last := &s.previous.self
		sc.self = body{name: cmp.Or(last.name, s.options.Hello.Name), Entity: protocol.Entity{
			ID: s.id, Kind: protocol.KindPlayer, Pos: last.Pos, Team: last.Team, HP: protocol.Some(0.0), MaxHP: last.MaxHP,
		}}
	}
	if !sc.self.Facing.Present {
		sc.self.Facing = protocol.Some(s.controls.face)
	}
	s.eval.Set("self", sc.self.source)
	s.eval.Set("alive", sc.self.Alive())
}

func (s *Session) readEntities(number int, group *file.Entities) {
	e := &s.eval
	for key, item := range e.items(group.Traits.Source.From, group.Traits.Source.Where) {
		b := s.addBody(number, protocol.Kind(group.Kind.Text), &group.Traits, key, item)
		if b == nil {
			continue
		}
		b.Range, b.Item, b.Amount = s.extent(group.Range), e.text(group.Item), e.number(group.Amount)
		b.owner = s.player(group.Owner)
		if owner := s.scene.find(b.owner); owner != nil && b.Team == "" {
			b.Team = owner.Team
		}
	}
}

// player returns the id of the player whose game id f gives, or 0.
func (s *Session) player(f file.Expr) protocol.ID {
	return playerID(s.eval.asScalar(f, s.eval.value(f)))
}

// addBody returns nil for an item that has no place, or no id of its own.
func (s *Session) addBody(group int, kind protocol.Kind, t *file.Traits, key formula.Key, item any) *body {
	sc, e := &s.scene, &s.eval
	gameID, identified := naturalKey(key, item), true
	if t.ID != nil {
		given := e.asScalar(t.ID, e.required(t.ID))
		gameID, identified = keyOf(given), given != nil
	}
	id := gameID.entityID(group)
	pos, placed := e.point(t.Source.X, t.Source.Y)
	switch {
	case !placed || !inBounds(s.coordinates.pointIn(pos)) || !identified || sc.find(id) != nil:
		return nil
	case len(sc.bodies) == maxEntries:
		e.warnOnce(sc, t.Source.From.Errorf("the room has more than the limit of %d entities; the rest are left out", maxEntries))
		return nil
	}
	sc.index[id] = len(sc.bodies)
	sc.bodies = extend(sc.bodies)
	b := &sc.bodies[len(sc.bodies)-1]
	effects := slices.DeleteFunc(e.quantities(b.Effects[:0], t.Effects), func(q protocol.Quantity) bool { return q.Value <= 0 })
	*b = body{key: gameID, source: item, killer: s.player(t.Killer), Entity: protocol.Entity{
		ID: id, Kind: kind, Pos: s.coordinates.pointIn(pos), Z: min(max(e.number(t.Z).Value/s.coordinates.metre, -maxDistance), maxDistance),
		Team: e.text(t.Team), Class: e.text(t.Class), Neutral: e.truth(t.Neutral, false),
		Radius: s.extent(t.Radius), Effects: effects, Data: e.data(t.Data),
	}}
	s.readMotion(b, t)
	s.readHealth(b, t)
	return b
}

func inBounds(v grid.Vec) bool { return v.Len() <= maxDistance }

func (s *Session) extent(f file.Expr) float64 {
	return min(max(s.eval.number(f).Value/s.coordinates.metre, 0), maxExtent)
}

func (s *Session) readMotion(b *body, t *file.Traits) {
	if facing := s.eval.number(t.Facing); facing.Present {
		b.Facing = protocol.Some(s.coordinates.angleIn(facing.Value))
		if speed := s.eval.number(t.Speed); speed.Present {
			b.Vel = protocol.Some(grid.Heading(b.Facing.Value).Scale(speed.Value / s.coordinates.metre))
		}
	}
	if vx, vy := s.eval.number(t.VX), s.eval.number(t.VY); vx.Present || vy.Present {
		b.Vel = protocol.Some(s.coordinates.vectorIn(grid.Vec{X: vx.Value, Y: vy.Value}))
	}
	b.Vel.Present = b.Vel.Present && b.Vel.Value.Len() <= maxSpeed
}

// readHealth lets "alive" overrule "hp".
func (s *Session) readHealth(b *body, t *file.Traits) {
	b.HP, b.MaxHP = s.eval.number(t.HP), max(s.eval.number(t.MaxHP).Value, 0)
	switch alive := s.eval.truth(t.Alive, b.Alive()); {
	case !alive:
		b.HP = protocol.Some(0.0)
	case !b.Alive():
		b.HP = protocol.Some(cmp.Or(b.MaxHP, 1))
	}
}

// Sources calls visit with each entity of the last tick, the item of the state
// that it was made from, and a player's name.
func (s *Session) Sources(visit func(entity *protocol.Entity, item any, name string)) {
	for i := range s.scene.bodies {
		b := &s.scene.bodies[i]
		visit(&b.Entity, b.source, b.name)
	}
}
