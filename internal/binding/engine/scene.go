package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/squadmate/squadmate/grid"
	"github.com/squadmate/squadmate/internal/binding/file"
	"github.com/squadmate/squadmate/internal/formula"
	"github.com/squadmate/squadmate/protocol"
)

// body is an entity with what the binding knows of it besides.
type body struct {
	protocol.Entity
	key           gameKey
	source        any // the item of the state
	name          string
	bot           bool
	owner         protocol.ID
	killer        protocol.ID
	kills, deaths protocol.Optional[float64]
	uncredited    int // of the kills in this tick
}

// scene is the room at one tick.
type scene struct {
	at       time.Time
	bodies   []body
	unplaced []protocol.Player // in the game, but out of the bot's view
	players  int               // the first bodies
	index    bodyIndex
	self     body // dead, and where it last was, unless hasBody
	hasBody  bool
}

func (sc *scene) find(id protocol.ID) *body {
	if i, ok := sc.index.find(id); ok {
		return &sc.bodies[i]
	}
	return nil
}

// hasObjective reports whether there is something to attack or defend.
func (sc *scene) hasObjective() bool {
	return slices.ContainsFunc(sc.bodies, func(b body) bool { return b.Kind.IsObjective() && b.Kind != protocol.KindSafeZone })
}

// moveTo empties the scene into previous, but keeps its own memory. What is
// read next then goes where the processor has just been.
func (sc *scene) moveTo(previous *scene) {
	previous.at = sc.at
	previous.bodies = append(previous.bodies[:0], sc.bodies...)
	previous.players = sc.players
	previous.self = sc.self
	sc.index.moveTo(&previous.index)
	sc.bodies = sc.bodies[:0]
	sc.unplaced = sc.unplaced[:0]
}

// readScene makes the scene the previous one, and reads the next.
func (s *Session) readScene() {
	sc := &s.scene
	sc.moveTo(&s.previous)
	sc.at = s.now
	for i := range s.binding.Players {
		s.readPlayers(&s.binding.Players[i])
	}
	sc.players = len(sc.bodies)
	s.findSelf()
	for i := range s.binding.Entities {
		s.readEntities(i+1, &s.binding.Entities[i])
	}
}

func (s *Session) readPlayers(group *file.Players) {
	sc, e := &s.scene, &s.eval
	for key, item := range e.items(group.Traits.Source.From, group.Traits.Source.Where) {
		gameID, identified := s.gameID(&group.Traits, key, item)
		if !identified {
			continue
		}
		b, hidden := s.addBody(0, protocol.KindPlayer, &group.Traits, gameID, item)
		switch {
		case b != nil:
			b.name, b.bot = e.text(group.Name), e.truth(group.Bot, false)
			b.kills, b.deaths = e.number(group.Kills), e.number(group.Deaths)
		case hidden && len(sc.unplaced) < maxEntries:
			sc.unplaced = append(sc.unplaced, entryFor(&body{
				key: gameID, name: e.text(group.Name), bot: e.truth(group.Bot, false),
				Entity: protocol.Entity{ID: gameID.entityID(0), Team: e.text(group.Traits.Team)},
			}))
		}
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
		gameID, identified := s.gameID(&group.Traits, key, item)
		if !identified {
			continue
		}
		b, _ := s.addBody(number, protocol.Kind(group.Kind.Text), &group.Traits, gameID, item)
		if b == nil {
			continue
		}
		b.Range, b.Item, b.Amount = s.extent(group.Range), e.text(group.Item), e.number(group.Amount)
		b.owner = s.player(group.Owner)
		if owner := s.scene.find(b.owner); owner != nil && b.Team == "" {
			b.Team = owner.Team
		}
		if b.Kind.IsObjective() {
			s.readObjective(b, group)
		}
	}
}

// readObjective puts a flag where its carrier is, since many games leave its own place as it was.
func (s *Session) readObjective(b *body, group *file.Entities) {
	b.Progress = min(max(s.eval.number(group.Progress).Value, 0), 1)
	b.Carrier = s.player(group.Carrier)
	if carrier := s.scene.find(b.Carrier); carrier != nil {
		b.Pos = carrier.Pos
	}
	if group.Home == nil {
		return
	}
	if home, placed := s.eval.point(group.Home.X, group.Home.Y); placed && inBounds(s.coordinates.pointIn(home)) {
		b.Home = protocol.Some(s.coordinates.pointIn(home))
	}
}

// player returns the id of the player whose game id f gives, or 0.
func (s *Session) player(f file.Expr) protocol.ID {
	if f == nil {
		return 0
	}
	return playerID(s.eval.asScalar(f, s.eval.value(f)))
}

func (s *Session) gameID(t *file.Traits, key formula.Key, item any) (id gameKey, identified bool) {
	if t.ID == nil {
		return naturalKey(key, item), true
	}
	given := s.eval.asScalar(t.ID, s.eval.required(t.ID))
	return keyOf(given), given != nil
}

// coordinate returns x or y. It is withheld if its field has no value, which
// is how a server with a view for each client leaves out what is too far.
func (s *Session) coordinate(f file.Expr) (n protocol.Optional[float64], withheld bool) {
	e := &s.eval
	if !s.binding.LimitedView {
		n = e.asNumber(f, e.required(f))
		return n, n.Value == 0 && e.Defaulted()
	}
	n = e.numberIfPresent(f)
	return n, !n.Present
}

// addBody returns nil for an item that has no place, or the id of an earlier
// one. It is hidden if the game withholds its place.
func (s *Session) addBody(group int, kind protocol.Kind, t *file.Traits, gameID gameKey, item any) (b *body, hidden bool) {
	sc, e := &s.scene, &s.eval
	id := gameID.entityID(group)
	x, xWithheld := s.coordinate(t.Source.X)
	y, yWithheld := s.coordinate(t.Source.Y)
	pos := s.coordinates.pointIn(grid.Vec{X: x.Value, Y: y.Value})
	switch {
	case sc.find(id) != nil:
		return nil, false
	case xWithheld && yWithheld && id != s.id:
		return nil, true
	case !x.Present || !y.Present || !inBounds(pos):
		return nil, false
	case len(sc.bodies) == maxEntries:
		e.warnOnce(sc, t.Source.From.Errorf("the room has more than the limit of %d entities; the rest are left out", maxEntries))
		return nil, false
	}
	sc.index.add(id)
	sc.bodies = extend(sc.bodies)
	b = &sc.bodies[len(sc.bodies)-1]
	effects := e.effects(b.Effects[:0], t.Effects)
	*b = body{key: gameID, source: item, killer: s.player(t.Killer), Entity: protocol.Entity{
		ID: id, Kind: kind, Pos: pos, Z: min(max(e.number(t.Z).Value/s.coordinates.metre, -maxDistance), maxDistance),
		Team: e.text(t.Team), Class: e.text(t.Class), Neutral: e.truth(t.Neutral, false),
		Radius: s.extent(t.Radius), Effects: effects, Data: e.data(t.Data),
	}}
	s.readMotion(b, t)
	s.readHealth(b, t)
	return b, false
}

func inBounds(v grid.Vec) bool { return v.Dot(v) <= maxDistance*maxDistance }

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
