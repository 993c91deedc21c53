package draft

import (
	"cmp"
	"fmt"
	"slices"
)

// wound is a change of a player's health.
type wound struct {
	id     string
	time   float64
	amount float64 // negative for healing
	left   float64
}

func (s *study) findTraits(p *players) {
	for _, from := range p.sources {
		s.findName(p, from)
		s.findHealth(p, from)
		from.addCalled("max_hp", maxHealthWords, isNumber, nil)
		from.addCalled("alive", aliveWords, isBool, nil)
		from.addCalled("alive", deadWords, isBool, func(dead string) string { return dead + " == nil ? nil : not " + dead })
		if team := from.fieldCalled(teamWords); team != nil && len(distinct(from.values(team))) > 1 {
			from.addCalled("team", teamWords, func(team any) bool { return !isContainer(team) }, nil)
		}
		from.addCalled("radius", radiusWords, isNumber, nil)
	}
	p.readWounds()
	for _, from := range p.sources {
		p.findFullHealth(from)
	}
	p.readWounds()
	for _, from := range p.sources {
		p.findRevival(from)
	}
}

// addCalled adds a trait if a field has its usual name and type.
func (ps *playerSource) addCalled(key string, called func(string) bool, fits func(any) bool, convert func(string) string) {
	field := ps.fieldCalled(called)
	if field == nil || !ps.isFree(field) || ps.field(key) != nil {
		return
	}
	values := ps.givenValues(field)
	if len(values) == len(ps.rows) && convert != nil {
		convert = func(dead string) string { return "not " + dead }
	}
	if all(values, fits) {
		ps.traits = append(ps.traits, trait{key, field, convert, "by its name"})
	}
}

func (s *study) findName(p *players, from *playerSource) {
	for _, r := range filter(from.rows, func(r row) bool { return from.idOf(r) == p.own }) {
		for _, field := range from.fields {
			text, _ := field.in(r.value).(string)
			labelled := field.name() != "" && !nameWords(field.name())
			if text != "" && s.isOwnText(text) && !labelled && !looksRandom(text) {
				s.origins.name = text
				from.traits = append(from.traits, trait{key: "name", field: field, evidence: "yours is a text that the browser sent"})
				return
			}
		}
	}
	from.addCalled("name", nameWords, isText, nil)
}

// changes returns how a number changed for each body.
func (s source) changes(field path) []wound {
	var changes []wound
	last := map[string]float64{}
	for _, r := range s.rows {
		if value, given := field.number(r.value); given {
			if before, seen := last[s.idOf(r)]; seen && value != before {
				changes = append(changes, wound{s.idOf(r), r.time, before - value, value})
			}
			last[s.idOf(r)] = value
		}
	}
	return changes
}

// findHealth looks for a number that falls by a few different steps, and rises only to its top.
func (s *study) findHealth(p *players, from *playerSource) {
	field, _ := best(filter(from.fields, from.isFree), 0, func(field path) float64 {
		values := numbers(from.values(field))
		if len(values) == 0 || supplyWords(field.name()) || causeWords(field.name()) {
			return 0
		}
		known := slices.ContainsFunc(p.sources, func(other *playerSource) bool {
			return field.name() != "" && other.field("hp").name() == field.name()
		})
		if healthWords(field.name()) || known {
			return 3
		}
		changes, top := from.changes(field), slices.Max(values)
		drops := filter(changes, func(c wound) bool { return c.amount > 0 })
		steps := distinct(mapped(drops, func(c wound) any { return rounded(c.amount) }))
		restored := count(changes, func(c wound) bool { return c.amount < 0 && c.left >= top-commonestAmount(drops) })
		often := from.hasPlace() && len(changes) > len(values)/4 && len(drops) > int(2*s.seconds)
		if len(drops) < max(1, 2*restored-1) || often || top <= 1 || slices.Min(values) < -top/2 || len(steps) > 2+len(drops)/3 || len(drops)+restored < len(changes)*9/10 {
			return 0
		}
		// Ammunition falls in the same way, but only one's own does so after a press.
		return 1 + weight(commonestAmount(drops) > 1) + share(drops, func(c wound) bool { return !s.followsPress(c) })
	})
	if field == nil {
		return
	}
	evidence := "by its name"
	if falls := count(from.changes(field), func(c wound) bool { return c.amount > 0 }); falls > 0 {
		evidence = fmt.Sprintf("it fell in steps, %d times", falls)
	}
	from.traits = append(from.traits, trait{key: "hp", field: field, evidence: evidence})
}

// findFullHealth takes for health a number that never fell, if it is the top of what others say or a wound above.
func (p *players) findFullHealth(from *playerSource) {
	top, wound := p.health, commonestAmount(p.wounds)
	field, _ := best(filter(from.fields, from.isFree), 0, func(field path) float64 {
		values := numbers(from.values(field))
		return weight(all(values, func(value float64) bool { return value <= top+wound }) && (slices.Max(values) == top || slices.Max(values) == top+wound))
	})
	if field != nil && field.name() == "" && top > 0 && from.hasPlace() && from.field("hp") == nil {
		from.traits = append(from.traits, trait{key: "hp", field: field})
	}
}

func (s *study) followsPress(c wound) bool {
	return c.id == s.steering.body.id && slices.ContainsFunc(s.spareButtons(), func(b *button) bool { return b.wasDown(c.time, 0.15) })
}

func commonestAmount(wounds []wound) float64 {
	amount, _ := commonest(mapped(wounds, func(w wound) any { return w.amount })).(float64)
	return amount
}

// readWounds follows each player's health through all the sources.
func (p *players) readWounds() {
	var readings []wound
	for _, from := range p.sources {
		for _, r := range from.rows {
			if health, given := from.field("hp").number(r.value); given {
				readings = append(readings, wound{id: from.idOf(r), time: r.time, left: health})
				p.health = max(p.health, health*weight(from.idOf(r) == p.own || p.health == 0))
			}
		}
	}
	slices.SortStableFunc(readings, func(a, b wound) int { return cmp.Compare(a.time, b.time) })
	p.wounds = nil
	last := map[string]float64{}
	for _, w := range readings {
		if before, seen := last[w.id]; seen && before != w.left {
			w.amount = before - w.left
			p.wounds = append(p.wounds, w)
		}
		last[w.id] = w.left
	}
}

// isDead reports whether a player's health had run out by a time.
func (p *players) isDead(id string, time float64) bool {
	for i := lastUpTo(p.wounds, time, func(w wound) float64 { return w.time }); i >= 0; i-- {
		if p.wounds[i].id == id {
			return p.wounds[i].left <= 0
		}
	}
	return false
}

// findRevival gives full health to a source that places the dead, and states none.
func (p *players) findRevival(from *playerSource) {
	if p.health == 0 || from.field("hp") != nil {
		return
	}
	if respawnWords(from.name()) && !leaveWords(from.name()) || from.hasPlace() && all(from.rows, func(r row) bool { return p.isDead(from.idOf(r), r.time) }) {
		from.traits = append(from.traits, trait{key: "hp", convert: func(string) string { return literal(p.health) }})
	}
}
