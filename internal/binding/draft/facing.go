package draft

import (
	"cmp"

	"github.com/squadmate/squadmate/grid"
)

// facing is a field read as the angle of a body.
type facing struct {
	field     path
	angle     convention
	held      []grid.Vec // at each step
	agreement float64
}

// facingOf returns the field of a body that best goes with some directions, one or none for each step; or nil.
func (s *study) facingOf(from source, id string, directions []grid.Vec) *facing {
	rows := filter(from.rows, func(r row) bool { return from.idOf(r) == id })
	var found *facing
	least := 0.7
	for _, field := range from.fields {
		given := filter(rows, func(r row) bool { return isNumber(field.in(r.value)) })
		values := mapped(given, func(r row) any { return field.in(r.value) })
		if field.is(from.place.x) || field.is(from.place.y) || len(distinct(values)) < 4 {
			continue
		}
		held := make([]any, s.steps)
		for step := range held {
			held[step] = values[max(0, lastUpTo(given, timeOf(step+2), func(r row) float64 { return r.time }))]
		}
		for _, angle := range conventionsFor(numbers(values)) {
			along, steps := 0.0, 0
			for step, direction := range directions {
				if direction != (grid.Vec{}) {
					along += direction.Dot(angle.direction(held[step]))
					steps++
				}
			}
			if agreement := along / float64(steps); agreement > least {
				found, least = &facing{field, angle, mapped(held, angle.direction), agreement}, agreement
			}
		}
	}
	return found
}

// findFacings adds the angle that follows the person's aim, or that a tank drives along.
func (s *study) findFacings() {
	body := s.steering.body
	directions, what := body.headings, "the way you drove"
	switch aims := s.weapon.aims; {
	case s.steering.facing != nil:
	case len(aims) > 0 && aims[0].kind() != s.weapon.kindOfAttack():
		directions, what = make([]grid.Vec, s.steps), "your aim"
		for step := range directions {
			directions[step] = aims[0].direction(body, step)
		}
	default:
		return // a bot takes itself to face as it wishes
	}
	var first *facing
	for _, from := range s.players.sources {
		found := s.facingOf(from.source, s.players.own, directions)
		if field := from.fieldCalled(func(name string) bool { return first != nil && name != "" && name == first.field.name() }); field != nil {
			found = &facing{field, first.angle, nil, first.agreement}
		}
		if found == nil || !from.isFree(found.field) {
			continue
		}
		first = cmp.Or(first, found)
		convert := func(angle string) string { return s.units.converted(angle, found.angle) }
		from.traits = append(from.traits, trait{"facing", found.field, convert, "it goes with " + what + ", by " + percent(found.agreement)})
	}
}
