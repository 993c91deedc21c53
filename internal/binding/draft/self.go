package draft

import "slices"

// writeSelf finds how a client learns which player is its own.
func (s *study) writeSelf() []line {
	p := s.players
	id, evidence := s.findSelf()
	p.self = id
	switch id {
	case "session":
		return nil
	case "":
		p.self = "name"
		return []line{entry("self", object{{"id", expr(p.self)}}).because(gapMark + "nothing told the client which player is its own")}
	}
	return []line{entry("self", object{{"id", expr(id)}}).because("%s", evidence)}
}

func (s *study) findSelf() (id, evidence string) {
	p, o := s.players, s.origins
	switch p.own {
	case s.session:
		return "session", ""
	case soleID:
		return literal(soleID), "the server tells of your own body apart from the others"
	}
	if given := o.fromLogin(p.own, use{time: opening, key: "id"}); given != "" {
		return given, "the login gave the id of the body that obeyed you"
	}
	if heard := o.heard[p.own]; p.own == o.name || s.isOwnText(p.own) && (heard == nil || s.firstSaid(p.own) < heard.time) {
		return "name", "the client chose the id of the body that obeyed you"
	}
	type told struct {
		*table
		field path
	}
	var candidates []told
	for _, t := range filter(s.received, func(t *table) bool { return !t.isCollection() && !t.kind.isState() }) {
		candidates = append(candidates, mapped(t.fields, func(field path) told { return told{t, field} })...)
	}
	found, score := best(candidates, 0, func(c told) float64 { return s.fitnessAsSelf(c.table, c.field) })
	if score < 2 && s.hearOwnRecord() {
		return "kept.me", "by your record among the players"
	}
	if score == 0 {
		return "", ""
	}
	value := found.expression(found.field, "")
	condition := presence(found.values(found.field), value)
	if !isAddressed(found.table, found.field) {
		condition = "kept.me == nil" // the same message may later tell of others
	}
	s.hear(found.kind, "", []string{condition}, object{{"keep", object{{"in", "me"}, {"value", expr(value)}}}}, "it gave the id of the body that obeyed you")
	return "kept.me", ""
}

// firstSaid returns when the browser first sent a text on the socket, or 0 if it did so before.
func (s *study) firstSaid(text string) (time float64) {
	for _, t := range s.sent {
		for _, r := range t.rows {
			if slices.ContainsFunc(t.fields, func(field path) bool { return field.in(r.value) == text }) {
				return r.time
			}
		}
	}
	return 0
}

// isAddressed reports whether the names say that a field is meant for one client.
func isAddressed(t *table, field path) bool {
	return greetingWords(t.name()) || selfWords(t.name()) || selfWords(field.name()) || selfWords(field.parent().name())
}

// fitnessAsSelf is above 0 if a field gave the person's id early, and nobody else's before. From 2 up, there is little doubt.
func (s *study) fitnessAsSelf(t *table, field path) float64 {
	p := s.players
	rows := filter(t.rows, func(r row) bool { return field.in(r.value) != nil })
	isOwn := func(r row) bool { return idText(field.in(r.value)) == p.own }
	addressed := isAddressed(t, field)
	if !slices.ContainsFunc(rows, isOwn) || !addressed && (!isOwn(rows[0]) || rows[0].time > s.steering.body.first().time+1) {
		return 0
	}
	alone := all(rows, isOwn) && !joinWords(t.name())
	return 1/(2+rows[0].time) + 2*weight(addressed) + 1.5*weight(alone) + weight(idWords(field.name()))/4 + weight(len(rows) == 1)/4
}

// hearOwnRecord keeps the id of the record that has a flag of its own or the bot's name, if the person's had.
func (s *study) hearOwnRecord() bool {
	p := s.players
	for _, from := range filter(p.sources, func(ps *playerSource) bool { return ps.id != nil && !ps.kind.isState() }) {
		for _, field := range from.fields {
			marks := func(mark any) bool {
				return all(from.rows, func(r row) bool { return (field.in(r.value) == mark) == (from.idOf(r) == p.own) }) && slices.Contains(from.values(field), mark)
			}
			condition := from.expression(field, from.collection())
			switch {
			case marks(true) && selfWords(field.name()):
				condition += " == true"
			case marks(s.origins.name):
				condition += " == name"
			default:
				continue
			}
			keep := object{{"in", "me"}, {"value", expr(from.expression(from.id, from.collection()))}}
			s.hearRows(from.table, condition, object{{"keep", keep}}, "true only of the body that obeyed you")
			return true
		}
	}
	return false
}
