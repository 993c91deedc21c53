package draft

import (
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// stepSeconds is the interval at which inputs and motion are compared.
const stepSeconds = 0.05

func stepAt(time float64) int { return int(time / stepSeconds) }

func timeOf(step int) float64 { return float64(step+1) * stepSeconds } // the step's end

// source is a table read as news of bodies.
type source struct {
	*table
	id    path // nil if all rows are about one body
	place axes // unset if it gives no positions
}

// soleID stands for the id of the body in a source that has only one.
const soleID = "(sole)"

func (s source) idOf(r row) string {
	if s.id == nil {
		return soleID
	}
	return idText(s.id.in(r.value))
}

func (s source) hasPlace() bool { return s.place.x != nil }

func (a axes) in(value any) (grid.Vec, bool) {
	x, hasX := a.x.number(value)
	y, hasY := a.y.number(value)
	return grid.Vec{X: x, Y: y}, hasX && hasY
}

type point struct {
	time float64
	at   grid.Vec
}

// track is where one body was.
type track struct {
	source source
	id     string
	points []point
	gap    float64 // the usual time between points
}

// tracks returns the source's bodies in the order of their appearance. A
// coordinate that a row leaves out is taken as unchanged.
func (s source) tracks() []*track {
	var tracks []*track
	byID := map[string]*track{}
	for _, r := range s.rows {
		id := s.idOf(r)
		at, whole := s.place.in(r.value)
		t := byID[id]
		if t == nil && whole {
			t = &track{source: s, id: id}
			byID[id] = t
			tracks = append(tracks, t)
		}
		_, hasX := s.place.x.number(r.value)
		_, hasY := s.place.y.number(r.value)
		switch {
		case t == nil || !hasX && !hasY:
			continue
		case !hasX:
			at.X = t.last().at.X
		case !hasY:
			at.Y = t.last().at.Y
		}
		t.points = append(t.points, point{r.time, at})
	}
	for _, t := range tracks {
		t.gap = median(differences(mapped(t.points, func(p point) float64 { return p.time })))
	}
	return tracks
}

func (t *track) first() point { return t.points[0] }

func (t *track) last() point { return t.points[len(t.points)-1] }

func (t *track) seconds() float64 { return t.last().time - t.first().time }

// at returns the body's place. Through a long silence it stands, and moves only at the end.
func (t *track) at(time float64) grid.Vec {
	i := lastUpTo(t.points, time, func(p point) float64 { return p.time })
	if i < 0 || i == len(t.points)-1 {
		return t.points[max(i, 0)].at
	}
	from, to := t.points[i], t.points[i+1]
	span := min(to.time-from.time, max(2*t.gap, stepSeconds))
	return to.at.Add(from.at.Sub(to.at).Scale(min(1, (to.time-time)/span)))
}

// motion is what a body did soon after each step.
type motion struct {
	*track
	from, to int        // the steps in which it was seen
	places   []grid.Vec // at each step
	headings []grid.Vec // of length 1, or 0 where it stood or jumped
	borders  []grid.Vec // on each axis, -1 or 1 where it went no further that way
	speed    float64    // when it walks, roughly
}

// motion takes lag as the seconds that an input needs to show.
func (t *track) motion(steps int, lag float64) *motion {
	const window = 2 * stepSeconds
	m := &motion{track: t, from: stepAt(t.first().time), to: min(steps, stepAt(t.last().time)+1)}
	m.places, m.headings = make([]grid.Vec, steps), make([]grid.Vec, steps)
	for i := m.from; i < m.to; i++ {
		m.places[i] = t.at(timeOf(i))
		m.headings[i] = t.at(timeOf(i) + lag + window).Sub(t.at(timeOf(i) + lag)).Scale(1 / window)
	}
	m.speed = quantile(filter(mapped(m.headings, grid.Vec.Len), func(speed float64) bool { return speed > 0 }), 0.7)
	for i, velocity := range m.headings {
		m.headings[i] = grid.Vec{}
		if speed := velocity.Len(); speed > 0.25*m.speed && speed < 5*m.speed {
			m.headings[i] = velocity.Unit()
		}
	}
	m.findBorders()
	return m
}

// findBorders notes where the body lay against the edge of all that it covered.
func (m *motion) findBorders() {
	m.borders = make([]grid.Vec, len(m.places))
	for _, way := range ways {
		edge := quantile(mapped(m.places[m.from:max(m.from, m.to)], way.Dot), 1) - 2*m.speed*stepSeconds
		for i := m.from; i < m.to; i++ {
			if m.places[i].Dot(way) > edge && math.Abs(m.headings[i].Dot(way)) < 0.2 {
				m.borders[i] = m.borders[i].Add(way)
			}
		}
	}
}

// slid returns what is left of a direction where a border may hold the body back.
func (m *motion) slid(direction grid.Vec, step int) grid.Vec {
	border := m.borders[step]
	if border == (grid.Vec{}) {
		return direction
	}
	return grid.Vec{X: direction.X * weight(direction.X*border.X <= 0), Y: direction.Y * weight(direction.Y*border.Y <= 0)}.Unit()
}

// The four ways along the axes.
var ways = []grid.Vec{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}}

func (m *motion) going(way grid.Vec) []bool {
	return mapped(m.headings, func(heading grid.Vec) bool { return heading.Dot(way) > 0.35 })
}

func (m *motion) moving() []bool {
	return mapped(m.headings, func(heading grid.Vec) bool { return heading != grid.Vec{} })
}

// roams reports whether the body went at least three ways, which is the least that shows its controls.
func (m *motion) roams() bool {
	return count(ways, func(way grid.Vec) bool { return count(m.going(way), itself) >= 4 }) >= 3
}

func itself(yes bool) bool { return yes }

// correlation is that of two series while the body was seen.
func (m *motion) correlation(a, b []bool) float64 { return correlation(a[m.from:m.to], b[m.from:m.to]) }

// agreement says how well some directions, each of length 1 or 0, foretell the headings: 1 is exactly.
func (m *motion) agreement(direction func(step int) grid.Vec) float64 {
	var along, foretold, moved float64
	for i := m.from; i < m.to; i++ {
		d, heading := m.slid(direction(i), i), m.headings[i]
		along += d.Dot(heading)
		foretold += d.Dot(d) * (0.5 + 0.5*heading.Dot(heading)) // a body also stands when it is blocked or dead
		moved += heading.Dot(heading)
	}
	return along / math.Sqrt(max(1, foretold*moved))
}

// speeds returns the speed in each straight stretch, of those along an axis and of the others.
func (m *motion) speeds() (straight, slanted []float64) {
	const stretch = 5 // steps
	for i := m.from; i+stretch < m.to; i++ {
		heading := m.headings[i]
		if slices.ContainsFunc(m.headings[max(i-3, 0):i+stretch], func(h grid.Vec) bool { return h.Dot(heading) < 0.95 }) {
			continue
		}
		speed := m.places[i].Dist(m.places[i+stretch]) / (stretch * stepSeconds)
		if math.Abs(heading.X*heading.Y) < 0.2 {
			straight = append(straight, speed)
		} else {
			slanted = append(slanted, speed)
		}
	}
	return straight, slanted
}
