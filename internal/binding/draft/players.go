package draft

import (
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

// addsTo reports whether a source has a trait that another lacks.
func (ps *playerSource) addsTo(other *playerSource) bool {
	return slices.ContainsFunc(ps.traits, func(t trait) bool { return other.field(t.key) == nil })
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
		idle := !typeWords(field.name()) && (!from.isCollection() || len(tracks) < maxClasses && !slices.ContainsFunc(tracks, (*track).moves))
		if hasOwn || idle || share(tracks, s.walks) > 0.3 {
			kept = append(kept, class.among...)
		}
	}
	if len(kept) > 0 && len(kept) < len(classes) {
		from.table = from.only(field, kept)
	}
	return from
}

// idIn returns the field by which a table's rows may be about players, or nil.
func (p *players) idIn(t *table) path {
	field, _ := best(t.fields, 0, func(field path) float64 {
		values := t.givenValues(field)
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
