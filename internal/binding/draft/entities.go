package draft

import (
	"fmt"
	"slices"
)

// writeEntities has the projectiles and the pickups that come in snapshots.
func (s *study) writeEntities() []line {
	var groups []line
	if shots := s.weapon.shots; shots.speed() > 0 && shots.isSnapshot("") {
		groups = append(groups, s.writeProjectiles(shots))
	}
	var taken []*table
	for _, whole := range s.sources {
		classes, _ := whole.classes()
		for _, from := range append([]source{whole}, classes...) {
			if evidence := s.evidenceOfPickups(from); evidence != "" && !slices.Contains(taken, whole.table) {
				groups = append(groups, s.writePickups(from, "pickups"+ordinal(len(taken))).because("%s", evidence))
				taken = append(taken, whole.table)
			}
		}
	}
	return section("entities", groups...)
}

func (s *study) writeBodies(kind string, from source, name, evidence string) (keys object, field func(path) expr) {
	keys, collection := s.writeGroup(from, name, evidence)
	field = func(at path) expr { return expr(from.expression(at, collection)) }
	return slices.Concat(object{{"kind", kind}}, keys, object{{"x", field(from.place.x)}, {"y", field(from.place.y)}}), field
}

func (s *study) writeProjectiles(shots *shots) line {
	from := shots.source
	owner, _ := best(from.fields, 0.8, func(field path) float64 {
		if !causeWords(field.name()) && !slices.ContainsFunc(from.values(field), isText) {
			return 0
		}
		return share(from.values(field), s.players.isID)
	})
	if owner.is(from.id) {
		from.id = nil
	}
	keys, field := s.writeBodies("projectile", from, "shots", "each message has all the projectiles")
	if owner != nil {
		keys = append(keys, pair{"owner", field(owner)})
	}
	return item(keys).because("%d left a player, fast and straight", len(shots.list))
}

// evidenceOfPickups says why some bodies that never move are for taking, or returns "".
func (s *study) evidenceOfPickups(from source) string {
	if !from.isCollection() || from.id == nil || s.players.holds(from) || !from.isSnapshot("") {
		return ""
	}
	tracks := from.tracks()
	if len(tracks) == 0 || slices.ContainsFunc(tracks, (*track).moves) {
		return ""
	}
	taken := count(tracks, func(t *track) bool {
		near := func(player *track) bool { return player.at(t.last().time).Dist(t.last().at) < 2*s.metre }
		return t.seconds() > 0.3 && t.last().time < s.seconds-1 && slices.ContainsFunc(s.players.tracks, near)
	})
	switch {
	case taken >= 2:
		return fmt.Sprintf("they lie still, and %d went as a player touched them", taken)
	case pickupWords(from.name()):
		return "by their name"
	}
	return ""
}

func (s *study) writePickups(from source, name string) line {
	keys, _ := s.writeBodies("pickup", from, name, "each message has all of them")
	return item(keys.unless(!healingWords(from.name()), "item", expr(literal("health"))))
}
