package draft

import (
	"fmt"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// pointer is a reading of some fields as a direction: an angle, a vector, or a point in the world.
type pointer struct {
	fields []*channel // one for an angle; else those for x and y
	angle  convention // of an angle
	signs  grid.Vec   // of a vector
	centre grid.Vec   // from which a vector is measured, as on a screen
	// A point in the world has neither an angle nor signs.
	held []grid.Vec // the direction or the point at each step
}

func (p *pointer) isAngle() bool { return len(p.fields) == 1 }

func (p *pointer) isPoint() bool { return !p.isAngle() && p.signs == grid.Vec{} }

func (p *pointer) kind() *kind { return p.fields[0].kind }

func (p *pointer) String() string {
	form := "vector"
	switch {
	case p.isAngle():
		return fmt.Sprintf("the angle %s", p.fields[0])
	case p.isPoint():
		form = "point"
	}
	return fmt.Sprintf("the %s %s, %s", form, p.fields[0].at.label(), p.fields[1])
}

func (in *inputs) addPointers(t *table, own []*channel) {
	for _, c := range own {
		if len(distinct(c.values)) < 4 {
			continue
		}
		for _, angle := range conventionsFor(numbers(c.values)) {
			in.pointers = append(in.pointers, &pointer{fields: []*channel{c}, angle: angle, held: mapped(c.held, angle.direction)})
		}
	}
	for _, pair := range t.pairsOf() {
		fields := filter(own, func(c *channel) bool { return c.at.is(pair.x) || c.at.is(pair.y) })
		if len(fields) != 2 {
			continue
		}
		orders := [][]*channel{fields}
		if !areTwins(pair.x.name(), pair.y.name()) {
			orders = append(orders, []*channel{fields[1], fields[0]})
		}
		for _, fields := range orders {
			for _, signs := range []grid.Vec{{X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}, {}} {
				in.pointers = append(in.pointers, newPointer(fields, signs, grid.Vec{}))
			}
		}
	}
}

func newPointer(fields []*channel, signs, centre grid.Vec) *pointer {
	p := &pointer{fields: fields, signs: signs, centre: centre, held: make([]grid.Vec, len(fields[0].held))}
	for step := range p.held {
		p.held[step] = p.raw(step)
		if offset := p.raw(step).Sub(centre); !p.isPoint() && p.given(step) {
			p.held[step] = grid.Vec{X: offset.X * signs.X, Y: offset.Y * signs.Y}.Unit()
		}
	}
	return p
}

func (p *pointer) given(step int) bool { return p.fields[0].held[step] != nil }

func (p *pointer) raw(step int) grid.Vec {
	x, _ := p.fields[0].held[step].(float64)
	y, _ := p.fields[1].held[step].(float64)
	return grid.Vec{X: x, Y: y}
}

// direction returns where p points from a body at a step: length 1, or 0 for nowhere.
func (p *pointer) direction(body *motion, step int) grid.Vec {
	if !p.isPoint() {
		return p.held[step]
	}
	if way := p.held[step].Sub(body.places[step]); p.given(step) && way.Len() > body.speed*stepSeconds {
		return way.Unit()
	}
	return grid.Vec{}
}

// onScreen returns p as a vector from the point where the lines along some directions
// through its values meet: the mouse on a screen that follows the body. It is nil if p is not that.
func (p *pointer) onScreen(directions []grid.Vec) *pointer {
	if p.isAngle() || p.signs.X != 1 || !slices.ContainsFunc(p.fields, func(c *channel) bool { return !c.isChoice() }) {
		return nil
	}
	var xx, xy, yy float64 // least squares over the lines' normals
	var sum grid.Vec
	for step, direction := range directions {
		if normal := (grid.Vec{X: direction.X, Y: direction.Y * p.signs.Y}).Right(); p.given(step) {
			xx, xy, yy = xx+normal.X*normal.X, xy+normal.X*normal.Y, yy+normal.Y*normal.Y
			sum = sum.Add(normal.Scale(normal.Dot(p.raw(step))))
		}
	}
	determinant := xx*yy - xy*xy
	centre := grid.Vec{X: math.Round((yy*sum.X - xy*sum.Y) / determinant), Y: math.Round((xx*sum.Y - xy*sum.X) / determinant)}
	const smallestScreen = 200 // pixels
	if determinant < 1 || min(centre.X, centre.Y) < smallestScreen/2 {
		return nil
	}
	return newPointer(p.fields, p.signs, centre)
}

// lengths returns those of a vector, where it is not zero.
func (p *pointer) lengths() []float64 {
	var lengths []float64
	for step, direction := range p.held {
		if direction != (grid.Vec{}) {
			lengths = append(lengths, p.raw(step).Dist(p.centre))
		}
	}
	return lengths
}

// isKeys reports whether each axis of a vector is only ever off, or fully on one way or the other.
func (p *pointer) isKeys() bool {
	return !p.isAngle() && all(p.fields, func(c *channel) bool { return len(distinct(c.values)) <= 3 })
}

// purpose is the binding's variables for one use of a pointer.
type purpose struct{ vector, point string }

var (
	walking = purpose{"move", "goal"}
	aiming  = purpose{"direction(face)", "aim"}
)

// bind has the bot's messages point as the purpose says.
func (p *pointer) bind(out *outbox, use purpose) { p.bindTo(out.entry(p.kind()), out, use) }

func (p *pointer) bindTo(o *outgoing, out *outbox, use purpose) {
	if p.isAngle() {
		p.bindAngle(o, out, use)
		return
	}
	length := rounded(quantile(p.lengths(), 0.75))
	if p.isKeys() {
		length = slices.Max(mapped(numbers(p.fields[0].values), math.Abs))
	}
	factors, offsets := []float64{p.signs.X * length, p.signs.Y * length}, []float64{p.centre.X, p.centre.Y}
	for i, axis := range []string{".x", ".y"} {
		value := use.vector + axis
		if use == walking {
			value = out.move[i]
		}
		switch {
		case p.isPoint():
			value = use.point + axis
		case factors[i] == -1:
			value = "-" + value
		case factors[i] != 1:
			value += " * " + literal(factors[i])
		}
		if offsets[i] != 0 {
			value += " + " + literal(offsets[i])
		}
		if c := p.fields[i]; !p.isKeys() && all(numbers(c.values), isWhole) {
			value = "round(" + value + ")"
		}
		o.set(p.fields[i].at, value)
	}
}

func (p *pointer) bindAngle(o *outgoing, out *outbox, use purpose) {
	c, angle := p.fields[0], "face"
	if use == walking {
		angle = out.heading
	}
	value := p.angle.converted(angle, out.units)
	values := numbers(c.values)
	if all(values, isWhole) {
		value = "round(" + value + ")"
	}
	if slices.Min(values) >= 0 && slices.Max(values) > p.angle.turn/2 {
		value += fmt.Sprintf(" %% %.7g", p.angle.turn)
	}
	if use == walking && slices.Contains(c.held[stepAt(c.kind.messages[0].time)+1:], nil) {
		value = out.moving + " ? " + value + " : nil"
	}
	o.set(c.at, value)
}
