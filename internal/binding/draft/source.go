package draft

import (
	"reflect"
	"slices"
)

// introducing takes a message's first field for an id where each body comes once, which cannot show that an id lasts.
func (s source) introducing() source {
	if first := (path{0, 0}); s.id == nil && !s.isCollection() && !s.place.x.is(first) && slices.ContainsFunc(s.fields, first.is) {
		s.id = first
	}
	return s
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

// readSources returns every reading of the tables received as positions.
func (s *study) readSources() []source {
	leading := map[string]int{} // by a value, the tables whose rows start with it
	for _, t := range filter(s.received, func(t *table) bool { return len(t.fields) > 0 }) {
		for _, value := range distinct(t.values(t.fields[0])) {
			leading[idText(value)]++
		}
	}
	var sources []source
	for _, t := range s.received {
		pairs := t.pairsOf()
		if len(pairs) == 0 {
			continue
		}
		ranks := mapped(t.fields, func(field path) float64 { return s.fitnessAsID(t, field, leading) })
		for _, place := range pairs {
			id, _ := best(t.fields, 0, func(field path) float64 {
				rank := ranks[slices.IndexFunc(t.fields, field.is)]
				return weight(rank > 0 && !field.is(place.x) && !field.is(place.y)) * (rank + weight(field.parent().is(place.x.parent())))
			})
			sources = append(sources, source{t, id, place})
		}
	}
	return sources
}

// fitnessAsID is above 0 if a field may tell a table's bodies apart over time.
func (s *study) fitnessAsID(t *table, field path, leading map[string]int) float64 {
	if t.keyed {
		return weight(field.is(keyField))
	}
	values := t.givenValues(field)
	ids := mapped(t.values(field), idText)
	if len(values) == 0 || ratio(count(ids, func(id string) bool { return id != "" }), len(values)) < 0.95 {
		return 0
	}
	different := len(distinct(values))
	first, called := field[len(field)-1] == 0, idWords(field.name())
	lasting, unique := t.recurrence(ids)
	// Where only one body moves, its id is a constant that other messages have too.
	varies := different > 1 || leading[idText(values[0])] > 1
	if !unique || !called && (lasting < 0.6 || !t.isCollection() && (!varies || !first && !isText(values[0]))) {
		return 0
	}
	return 1/float64(different) + 4*weight(called) + 2*weight(first) + weight(!slices.ContainsFunc(ids, s.isOwnText))
}
