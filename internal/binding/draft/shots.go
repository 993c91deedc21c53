package draft

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// shot is the flight of a projectile, or the news that one was fired.
type shot struct {
	time      float64
	from      grid.Vec
	direction grid.Vec
	distance  float64 // 0 if the flight was not seen
	seconds   float64
	shooter   string
}

// shots is those of one source.
type shots struct {
	source
	list []shot
}

func (s *shots) by(id string) []shot {
	return filter(s.list, func(one shot) bool { return one.shooter == id })
}

// speed returns that of the longer flights, or 0.
func (s *shots) speed() float64 {
	flown := filter(s.list, func(one shot) bool { return one.seconds > 0.12 })
	return median(mapped(flown, func(one shot) float64 { return one.distance / one.seconds }))
}

// findShots returns the source with the most things that leave a player fast and straight. Its list may be empty.
func (s *study) findShots() *shots {
	var candidates []*shots
	for _, whole := range s.sources {
		classes, _ := whole.classes()
		for _, from := range classes {
			if s.players.holds(from) && (from.isCollection() || len(from.rows) > int(5*s.seconds)) {
				continue
			}
			found := &shots{source: from}
			for _, one := range append(s.flightsIn(from), launchesIn(from)...) {
				if one.shooter = s.shooterOf(one); one.shooter != "" {
					found.list = append(found.list, one)
				}
			}
			candidates = append(candidates, found)
		}
	}
	found, _ := best(candidates, 1, func(c *shots) float64 { return float64(len(c.list)) * (1 + weight(c.speed() > 0)) })
	if found == nil {
		return &shots{}
	}
	return found
}

// shooterOf returns the id of the player nearest behind a shot's start, or "".
func (s *study) shooterOf(one shot) string {
	reach := 2 * s.metre
	if one.seconds > 0 {
		reach += 2 * stepSeconds * one.distance / one.seconds
	}
	shooter, _ := best(s.players.tracks, 0, func(t *track) float64 {
		away := one.from.Sub(t.at(one.time))
		return reach - away.Len() - math.Abs(away.Cross(one.direction))
	})
	// A part of a body goes along with it.
	if shooter == nil || one.seconds > 0 && shooter.at(one.time+one.seconds).Dist(one.from.Add(one.direction.Scale(one.distance))) < s.metre {
		return ""
	}
	return shooter.id
}

// flightsIn follows the items of a collection by their motion, since bullets often have no ids.
func (s *study) flightsIn(from source) []shot {
	const maxInFlight = 64
	if !from.isCollection() || len(from.rows) > maxInFlight*len(from.kind.messages) {
		return nil
	}
	reach := 20 * s.speed * max(stepSeconds, median(differences(from.kind.times())))
	var flights []shot
	var flying []*track
	land := func(t *track) {
		way := t.last().at.Sub(t.first().at)
		if len(t.points) > 2 && way.Len() > 1.2*s.speed*t.seconds() && t.seconds() < 5 {
			flights = append(flights, shot{time: t.first().time, from: t.first().at, direction: way.Unit(), distance: way.Len(), seconds: t.seconds()})
		}
	}
	rows := from.rows
	for i, m := range from.kind.messages {
		var places []grid.Vec
		for ; len(rows) > 0 && rows[0].message == i; rows = rows[1:] {
			if at, whole := from.place.in(rows[0].value); whole {
				places = append(places, at)
			}
		}
		var still []*track
		for _, t := range flying {
			if next := t.continuation(places, reach); next < 0 {
				land(t)
			} else {
				t.extend(point{m.time, places[next]})
				places = slices.Delete(places, next, next+1)
				still = append(still, t)
			}
		}
		flying = slices.Concat(still, mapped(places, func(at grid.Vec) *track { return &track{points: []point{{m.time, at}}} }))
	}
	return flights
}

func (t *track) extend(p point) {
	if p.at != t.last().at {
		t.points = append(t.points, p)
	}
}

// continuation returns the index of the place that best continues a straight track, or -1.
func (t *track) continuation(places []grid.Vec, reach float64) int {
	step := t.last().at.Sub(t.first().at).Scale(1 / float64(max(1, len(t.points)-1)))
	if len(t.points) > 1 {
		reach = 2.5 * step.Len()
	}
	nearest := -1
	for i, at := range places {
		way := at.Sub(t.last().at)
		if miss := way.Dist(step); miss < reach && way.Dot(step) >= 0.95*way.Len()*step.Len() {
			nearest, reach = i, miss
		}
	}
	return nearest
}

// launchesIn reads messages that have a velocity of one length beside their place.
func launchesIn(from source) []shot {
	if from.isCollection() || from.kind.rate() > 10 {
		return nil
	}
	for _, velocity := range from.pairsOf() {
		if velocity.x.is(from.place.x) || velocity.x.is(from.place.y) || velocity.y.is(from.place.x) || velocity.y.is(from.place.y) {
			continue
		}
		var launches []shot
		var lengths []float64
		for _, r := range from.rows {
			at, _ := from.place.in(r.value)
			way, _ := velocity.in(r.value)
			launches = append(launches, shot{time: r.time, from: at, direction: way.Unit()})
			lengths = append(lengths, way.Len())
		}
		if len(lengths) > 2 && quantile(lengths, 0.2) > 0.95*quantile(lengths, 0.8) {
			return launches
		}
	}
	return nil
}
