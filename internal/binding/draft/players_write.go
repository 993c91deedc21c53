package draft

import (
	"fmt"
	"slices"
)

func (s *study) writePlayers() []line {
	p := s.players
	sources := filter(p.sources, func(ps *playerSource) bool { return len(ps.traits) > 0 })
	if main := sources[0]; main.isSnapshot(p.own) {
		sources = filter(sources, func(ps *playerSource) bool { return ps == main || ps.addsTo(main) })
	}
	var lines []line
	if main := sources[0]; len(sources) == 1 && main.isCollection() && main.stride == 0 && main.isSnapshot(p.own) && s.steering.reports == nil || main.kind.isState() {
		lines = s.playersFromSnapshot(main)
	} else {
		lines = s.playersFromNews(sources)
	}
	if p.health > 0 && !slices.ContainsFunc(lines, func(l line) bool { return l.key == "max_hp" }) {
		lines = append(lines, entry("max_hp", p.health).because("the most that you had"))
	}
	for _, key := range []string{"hp", "team"} {
		if !slices.ContainsFunc(lines, func(l line) bool { return l.key == key }) {
			lines = append(lines, gap("no field shows %s", map[string]string{"hp": "health", "team": "two teams, so everybody is an enemy"}[key]))
		}
	}
	var view []line
	if s.hasLimitedView() {
		view = []line{entry("limited_view", true).because("far players went out of the messages, and came back")}
	}
	return slices.Concat(view, s.writeSelf(), section("players", lines...))
}

func (s *study) hasLimitedView() bool {
	body := s.steering.body
	return slices.ContainsFunc(s.players.others(), func(t *track) bool {
		absences := 0
		for i, p := range t.points[1:] {
			before := t.points[i]
			far := min(before.at.Dist(body.at(before.time)), p.at.Dist(body.at(p.time))) > 8*s.metre
			absences += int(weight(far && p.time-before.time > 1))
		}
		return absences > 0 && t.source.isSnapshot(s.players.own)
	})
}

func (t trait) expression(from *table, collection string) expr {
	text := ""
	if t.field != nil {
		text = from.expression(t.field, collection)
	}
	if t.convert != nil {
		text = t.convert(text)
	}
	return expr(text)
}

// writeGroup returns the keys that read bodies straight from a collection, which is kept under a name.
func (s *study) writeGroup(from source, name, evidence string) (keys object, collection string) {
	collection = from.collection()
	if from.isCollection() {
		collection = s.kept(from.kind, from.at, name, evidence)
	}
	where := from.condition(collection)
	keys = object{{"from", expr(collection)}}.unless(where == "", "where", expr(where))
	if from.id != nil && !from.id.is(keyField) {
		keys = append(keys, pair{"id", expr(from.expression(from.id, collection))})
	}
	return keys, collection
}

func (s *study) playersFromSnapshot(from *playerSource) []line {
	keys, collection := s.writeGroup(from.source, "players", "each message has all the players")
	lines := mapped(keys, func(p pair) line { return entry(p.key, p.value) })
	lines[0] = lines[0].because("%d seen; yours obeys %s", len(s.players.tracks), s.steering.what)
	for _, t := range from.traits {
		lines = append(lines, entry(t.key, t.expression(from.table, collection)).because("%s", t.evidence))
	}
	s.players.position = [2]string{from.place.x[1:].from("self"), from.place.y[1:].from("self")}
	return lines
}

// playersFromNews has each source merge its fields into kept.players.
func (s *study) playersFromNews(sources []*playerSource) []line {
	lines := []line{
		entry("from", expr("kept.players")).because("%d seen; yours obeys %s", len(s.players.tracks), s.steering.what),
		entry("where", expr("it.x != nil")),
	}
	s.players.position = [2]string{"self.x", "self.y"}
	whole := false
	for _, from := range sources {
		var value object
		for _, t := range from.traits {
			value = append(value, pair{t.key, t.expression(from.table, from.collection())})
			if !slices.ContainsFunc(lines, func(l line) bool { return l.key == t.key }) {
				lines = append(lines, entry(t.key, expr("it."+t.key)).because("%s", t.evidence))
			}
		}
		key, given := literal(soleID), presence(from.values(from.traits[0].field), string(value[0].value.(expr)))
		if from.id != nil {
			key = from.expression(from.id, from.collection())
			given = presence(from.values(from.id), key)
		}
		keep := object{{"in", "players"}, {"key", expr(key)}, {"value", value}, {"partial", true}}
		evidence := fmt.Sprintf("rows about players: %d", len(from.rows))
		if from.isSnapshot(s.players.own) {
			keep = append(keep, pair{"expires", rounded(max(0.5, 4*median(differences(from.kind.times()))))})
			evidence = "each message has all the players"
			whole = true
		}
		s.hearRows(from.table, given, object{{"keep", keep}}, evidence)
	}
	if !s.hearLeaving() && !whole {
		lines = append(lines, gap(`nobody was seen to leave, so players who do will linger; "drop" them under receive`))
	}
	return lines
}

// hearLeaving adds the messages after which a player is heard of no more, and reports whether there are any.
func (s *study) hearLeaving() (found bool) {
	p := s.players
	for _, t := range s.received {
		id := p.idIn(t)
		if id == nil && leaveWords(t.name()) && len(t.fields) > 0 {
			id = firstGiven(t.fieldCalled(idWords), t.fields[0])
		}
		if id == nil || t.kind.isState() || len(t.fields) > 3 || slices.ContainsFunc(p.sources, func(ps *playerSource) bool { return ps.table == t && len(ps.traits) > 0 }) {
			continue
		}
		final := all(t.rows, func(r row) bool {
			known := p.track(idText(id.in(r.value)))
			return known != nil && known.id != p.own && known.last().time <= r.time && r.time < s.seconds-2
		})
		once := len(distinct(t.values(id))) == len(t.rows)
		if key := t.expression(id, t.collection()); leaveWords(t.name()) || final && once && !greetingWords(t.name()) && !joinWords(t.name()) {
			s.hearRows(t, presence(t.values(id), key), object{{"drop", object{{"in", "players"}, {"key", expr(key)}}}}, "a player leaves")
			found = true
		}
	}
	return found
}

// firstGiven returns the first of two paths that is not nil.
func firstGiven(first, second path) path {
	if first != nil {
		return first
	}
	return second
}
