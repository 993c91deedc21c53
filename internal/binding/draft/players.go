package draft

import (
	"fmt"
	"reflect"
	"slices"
)

// players is what the capture tells of the players.
type players struct {
	own string // the id of the person's
	// Once they are written, the expressions of a bot's own id, and of its x and y.
	self     string
	position [2]string

	sources []*playerSource
	tracks  []*track // the fullest of each player
	wounds  []wound
	health  float64 // the most that the person had, or 0
}

// playerSource is a source of news about players.
type playerSource struct {
	source
	traits []trait
}

// trait is a key of "players" that a field gives.
type trait struct {
	key      string
	field    path                // nil for a constant
	convert  func(string) string // of the field's expression; may be nil
	evidence string
}

func (ps *playerSource) field(key string) path {
	if i := slices.IndexFunc(ps.traits, func(t trait) bool { return t.key == key }); i >= 0 {
		return ps.traits[i].field
	}
	return nil
}

// isFree reports whether a field has no meaning yet.
func (ps *playerSource) isFree(field path) bool {
	return !field.is(ps.id) && !slices.ContainsFunc(ps.traits, func(t trait) bool { return field.is(t.field) })
}

func (p *players) track(id string) *track {
	if i := slices.IndexFunc(p.tracks, func(t *track) bool { return t.id == id }); i >= 0 {
		return p.tracks[i]
	}
	return nil
}

func (p *players) isID(value any) bool { return p.track(idText(value)) != nil }

func (p *players) others() []*track {
	return filter(p.tracks, func(t *track) bool { return t.id != p.own })
}

// covers reports whether a table is already a source, in whole or in part.
func (p *players) covers(t *table) bool {
	return slices.ContainsFunc(p.sources, func(ps *playerSource) bool { return ps.kind == t.kind && ps.at.is(t.at) })
}

// holds reports whether the bodies of a source are taken for players.
func (p *players) holds(from source) bool {
	return p.covers(from.table) && (from.mark == nil || slices.ContainsFunc(from.rows, func(r row) bool { return p.track(from.idOf(r)) != nil }))
}

func (p *players) add(from source) {
	ps := &playerSource{source: from}
	p.sources = append(p.sources, ps)
	if !from.hasPlace() {
		return
	}
	ps.traits = []trait{{key: "x", field: from.place.x}, {key: "y", field: from.place.y}}
	for _, t := range from.tracks() {
		switch known := p.track(t.id); {
		case known == nil && len(p.tracks) < maxTracks:
			p.tracks = append(p.tracks, t)
		case known != nil && t.id != p.own && len(t.points) > len(known.points):
			*known = *t
		}
	}
}

func (s *study) findPlayers() *players {
	body := s.steering.body
	p := &players{own: body.id, tracks: []*track{body.track}}
	p.add(s.playersIn(body.source))
	s.addRelated(p)
	if len(p.tracks) == 1 {
		candidates := mapped(s.sources, source.introducing)
		if others, found := best(candidates, 0.3, func(from source) float64 { return s.likenessToPlayers(from, p) }); found > 0 {
			p.add(s.playersIn(others))
		}
	}
	s.addRelated(p) // now that more ids are known
	s.findTraits(p)
	return p
}

// addRelated adds the tables that have the ids of known players.
func (s *study) addRelated(p *players) {
	if p.sources[0].kind.isState() {
		return // a state is whole, so one place in it is enough
	}
	for _, t := range s.received {
		id := p.idIn(t)
		if id == nil || p.covers(t) || t.kind.isState() {
			continue
		}
		// Small numbers are ids by chance too, unless a position bears them out.
		place := s.placeAgreeing(t, id, p)
		if ids := t.values(id); place.x != nil {
			p.add(s.playersIn(source{t, id, place}))
		} else if share(ids, p.isID) > 0.6 || slices.ContainsFunc(ids, isText) {
			p.add(source{t, id, place})
		}
	}
}

// introducing takes a message's first field for an id where each body comes once, which cannot show that an id lasts.
func (s source) introducing() source {
	if first := (path{0, 0}); s.id == nil && !s.isCollection() && !s.place.x.is(first) && slices.ContainsFunc(s.fields, first.is) {
		s.id = first
	}
	return s
}

// walks reports whether a body lasted, and went about as fast as the person.
func (s *study) walks(t *track) bool {
	if t.seconds() < minSeconds/2 || !t.moves() {
		return false
	}
	speed := t.motion(s.steps, 0).speed
	return speed > s.speed/8 && speed < 2*s.speed
}

// likenessToPlayers rates a source as that of the other players, where the person's own has nobody else.
func (s *study) likenessToPlayers(from source, p *players) float64 {
	own := p.sources[0]
	if from.id == nil || p.covers(from.table) || own.isCollection() && own.isSnapshot(p.own) {
		return 0
	}
	tracks := filter(from.tracks(), func(t *track) bool { return t.id != p.own })
	tracks = tracks[:min(len(tracks), maxTracks)]
	hasTraits := from.fieldCalled(nameWords) != nil || from.fieldCalled(healthWords) != nil
	near := share(tracks, func(t *track) bool { return t.first().at.Dist(s.steering.body.at(t.first().time)) < 200*s.metre })
	targeted := slices.ContainsFunc(s.inputs.channels, func(c *channel) bool {
		return all(c.values, func(id any) bool {
			return slices.ContainsFunc(tracks, func(t *track) bool { return t.id == idText(id) })
		})
	})
	return share(tracks, s.walks) + weight(targeted)*near + weight(hasTraits)/2 + weight(playerWords(from.name()))/2
}

// playersIn leaves out of a source the bodies that a field marks as something else, such as bullets.
func (s *study) playersIn(from source) source {
	classes, field := from.classes()
	var kept []any
	for _, class := range classes {
		tracks := class.tracks()
		hasOwn := slices.ContainsFunc(tracks, func(t *track) bool { return t.id == s.steering.body.id })
		// A field that has no telling name may be a team's, whose players only stood still.
		idle := !typeWords(field.name()) && (len(tracks) < maxClasses || !from.isCollection()) && !slices.ContainsFunc(tracks, (*track).moves)
		if hasOwn || idle || share(tracks, s.walks) > 0.3 {
			kept = append(kept, class.among...)
		}
	}
	if len(kept) > 0 && len(kept) < len(classes) {
		from.table = from.only(field, kept)
	}
	return from
}

const maxClasses = 8

// classes divides a source by the field that says what each body is, if it has one.
func (s source) classes() ([]source, path) {
	field, _ := best(s.fields, 0, func(field path) float64 {
		values := distinct(s.values(field))
		leads := field[len(field)-1] == 0 || field[len(field)-1] == 1
		if s.id == nil || field.is(s.id) || field.is(s.place.x) || field.is(s.place.y) || !typeWords(field.name()) && !leads || len(values) < 2 || len(values) > maxClasses || !typeWords(field.name()) && len(values) == len(distinct(s.values(s.id))) || !all(values, isPublic) {
			return 0
		}
		classOf := map[string]any{}
		for _, r := range s.rows {
			if before, seen := classOf[s.idOf(r)]; isContainer(field.in(r.value)) || seen && before != field.in(r.value) {
				return 0
			}
			classOf[s.idOf(r)] = field.in(r.value)
		}
		return 1 + weight(typeWords(field.name()))
	})
	if field == nil {
		return []source{s}, nil
	}
	return mapped(distinct(s.values(field)), func(value any) source { return source{s.only(field, []any{value}), s.id, s.place} }), field
}

// idIn returns the field by which a table's rows may be about players, or nil.
func (p *players) idIn(t *table) path {
	field, _ := best(t.fields, 0, func(field path) float64 {
		values := filter(t.values(field), func(value any) bool { return value != nil })
		known := share(values, p.isID)
		leads := field[len(field)-1] == 0 || t.isCollection() && field.is(itemField)
		named := idWords(field.name()) || victimWords(field.name())
		if causeWords(field.name()) || known == 0 || len(numbers(values)) > 0 && !leads && !named || shotWords(t.name()) {
			return 0
		}
		return known + weight(leads)/4 + weight(named)/2
	})
	return field
}

// placeAgreeing returns the coordinates in a table that put players where they are known to be, if it has any.
func (s *study) placeAgreeing(t *table, id path, p *players) axes {
	main := p.sources[0].place
	place, _ := best(t.pairsOf(), 0, func(place axes) float64 {
		if place.x.is(id) || place.y.is(id) {
			return 0
		}
		alike := main.x.name() != "" && place.x.name() == main.x.name() && place.y.name() == main.y.name()
		var misses []float64
		for _, told := range (source{t, id, place}).tracks() {
			// Fields with the usual names are doubted only on a full track.
			if known := p.track(told.id); known != nil && (!alike || len(known.points) >= minPoints) {
				misses = append(misses, min(known.distanceFrom(told), told.distanceFrom(known)))
			}
		}
		return weight(alike || len(misses) > 0) * ((2+weight(alike))*s.metre - median(misses))
	})
	return place
}

// distanceFrom returns how far t usually is from the points of another track, or from its own next point.
func (t *track) distanceFrom(other *track) float64 {
	return median(mapped(other.points, func(p point) float64 {
		next := min(lastUpTo(t.points, p.time, func(p point) float64 { return p.time })+1, len(t.points)-1)
		return min(p.at.Dist(t.at(p.time)), p.at.Dist(t.points[next].at))
	}))
}

// isSnapshot reports whether each message has all the bodies in view, changed or not. own is the person's id, or "".
func (s source) isSnapshot(own string) bool {
	if s.kind.isState() {
		return true
	}
	messages := count(s.kind.values(s.at), isContainer)
	if !s.isCollection() || !s.hasPlace() || messages < minSeconds {
		return false
	}
	if s.id == nil {
		return true // changes could not be told apart
	}
	last := map[string]row{}
	var unchanged, skipped, owned int
	for _, r := range s.rows {
		if _, whole := s.place.in(r.value); !whole {
			return false
		}
		before, seen := last[s.idOf(r)]
		last[s.idOf(r)] = r
		owned += int(weight(s.idOf(r) == own))
		skipped += int(weight(seen && r.message > before.message+1))
		unchanged += int(weight(seen && reflect.DeepEqual(itemField.in(before.value), itemField.in(r.value))))
	}
	if owned > 0 && ratio(owned, messages) < 0.7 {
		return false
	}
	return unchanged > 2*skipped || skipped == 0
}

func (s *study) writePlayers() []line {
	p := s.players
	sources := filter(p.sources, func(ps *playerSource) bool { return len(ps.traits) > 0 })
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
	lines[0] = lines[0].because("%d seen, one of which obeys %s", len(s.players.tracks), s.steering.what)
	for _, t := range from.traits {
		lines = append(lines, entry(t.key, t.expression(from.table, collection)).because("%s", t.evidence))
	}
	s.players.position = [2]string{from.place.x[1:].from("self"), from.place.y[1:].from("self")}
	return lines
}

// playersFromNews has each source merge its fields into kept.players.
func (s *study) playersFromNews(sources []*playerSource) []line {
	lines := []line{
		entry("from", expr("kept.players")).because("%d seen, one of which obeys %s", len(s.players.tracks), s.steering.what),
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
		evidence := fmt.Sprintf("%d times about a player", len(from.rows))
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
