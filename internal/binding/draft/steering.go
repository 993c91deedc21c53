package draft

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/grid"
)

const (
	maxTracks    = 200  // that are tried as the person's
	minPoints    = 10   // of a track that shows how a body moves
	minAgreement = 0.45 // between inputs and motion, to believe that they belong together
	minFit       = 0.3  // correlation between a button and its effect
)

// steering is a guess at how the messages sent move a body.
type steering struct {
	body      *motion
	agreement float64 // of what it foretells with what the body did
	plainness float64 // up to 1; decides between guesses that agree equally
	movement  string  // the binding's key
	what      string  // the inputs, for a comment
	gaps      []string
	direction func(step int) grid.Vec
	pointer   *pointer   // or nil
	facing    *facing    // along which a tank drives, or nil
	fields    []*channel // that it takes whole
	reports   *pointer   // the position, if the client sends its own
	buttons   []*button  // for keys, those of ways, with nil for any not found
	kinds     []*kind
	bind      func(out *outbox)
}

func (s *steering) score() float64 {
	if s == nil {
		return 0
	}
	return s.agreement * s.plainness
}

// findSteering returns the body that best obeys the inputs, and how, or nil.
// It also reports whether any body moved enough to tell.
func (s *study) findSteering() (found *steering, roamed bool) {
	var tracks []*track
	for _, from := range s.sources {
		tracks = append(tracks, from.tracks()...)
	}
	tracks = filter(tracks, func(t *track) bool { return len(t.points) >= minPoints && t.seconds() >= minSeconds/2 && t.moves() })
	slices.SortStableFunc(tracks, func(a, b *track) int { return cmp.Compare(b.seconds(), a.seconds()) })
	var guesses []*steering
	for _, t := range tracks[:min(len(tracks), maxTracks)] {
		if body := t.motion(s.steps, 2*stepSeconds); body.roams() {
			roamed = true
			guesses = append(guesses, s.steeringOf(body))
		}
	}
	guesses = filter(guesses, func(g *steering) bool { return g.score() > 0 })
	rank := func(g *steering) float64 {
		// A short track agrees by chance more easily, and a list of players is of more use than a copy of one.
		length := 0.6 + 0.4*g.body.seconds()/s.seconds
		return g.score() * length * (1 + 0.03*weight(g.body.source.isCollection()) + 2*weight(g.body.id == s.session))
	}
	if found, _ = best(guesses, 0, rank); found != nil {
		for _, lag := range []float64{0, 0.05, 0.2, 0.35, 0.6} {
			found, _ = best([]*steering{found, s.steeringOf(found.body.motion(s.steps, lag))}, 0, (*steering).score)
		}
	}
	if reported := s.findReportedPlace(found); reported != nil {
		return reported, true
	}
	// A poor fit will do if no other body comes near it.
	rivals := count(guesses, func(g *steering) bool { return g.body.id != found.body.id && g.agreement > 0.6*found.agreement })
	if found == nil || found.agreement < minAgreement && (rivals > 0 || found.agreement < 0.7*minAgreement) {
		return nil, roamed
	}
	return found, true
}

func (t *track) moves() bool {
	return slices.ContainsFunc(t.points, func(p point) bool { return p.at.X != t.first().at.X && p.at.Y != t.first().at.Y })
}

func (s *study) steeringOf(body *motion) *steering {
	guesses := []*steering{s.byKeys(body), s.byTurning(body)}
	for _, c := range s.inputs.channels {
		guesses = append(guesses, byChoice(body, c))
	}
	for _, p := range s.inputs.pointers {
		guesses = append(guesses, byPointer(body, p, 1))
		if p = p.onScreen(body.headings); p != nil {
			guesses = append(guesses, byPointer(body, p, 0.9))
		}
	}
	guesses = filter(guesses, func(g *steering) bool { return g != nil })
	for _, g := range guesses {
		g.body = body
		g.agreement = body.agreement(g.direction)
	}
	slices.SortStableFunc(guesses, func(a, b *steering) int { return cmp.Compare(b.score(), a.score()) })
	for _, g := range guesses[:min(len(guesses), 3)] {
		guesses = append(guesses, s.throttled(g))
	}
	found, _ := best(guesses, 0, (*steering).score)
	return found
}

// buttonFor returns the button that goes best with something that the body did, or nil.
func (s *study) buttonFor(body *motion, effect []bool, allowed func(*button) bool) *button {
	found, _ := best(filter(s.inputs.buttons, allowed), minFit, func(b *button) float64 {
		return body.correlation(b.down, effect) * math.Sqrt(b.plainness)
	})
	return found
}

func anyButton(*button) bool { return true }

// throttled returns g with a button that must be down for the body to move, or nil.
func (s *study) throttled(g *steering) *steering {
	throttle := s.buttonFor(g.body, g.body.moving(), func(b *button) bool {
		if g.pointer == nil {
			return len(g.fields) > 0 && b.kinds[0] == g.kinds[0] && b.isMessage()
		}
		return !slices.Contains(g.pointer.fields, b.field)
	})
	if throttle == nil {
		return nil
	}
	with := *g
	with.direction = func(step int) grid.Vec { return g.direction(step).Scale(weight(throttle.down[step])) }
	with.agreement = g.body.agreement(with.direction)
	with.plainness *= 1 - 0.01*weight(len(throttle.kinds) == 1) // a message that stops is there for a reason
	with.what += ", while " + throttle.label + " is on"
	with.buttons = append(slices.Clone(g.buttons), throttle)
	with.kinds = slices.Concat(g.kinds, throttle.kinds)
	with.bind = func(out *outbox) {
		g.bind(out)
		throttle.bind(out, out.moving)
	}
	return &with
}

func byPointer(body *motion, p *pointer, plainness float64) *steering {
	g := &steering{
		plainness: plainness, movement: "direction", what: p.String(), pointer: p, fields: p.fields, kinds: []*kind{p.kind()},
		direction: func(step int) grid.Vec { return p.direction(body, step) },
		bind:      func(out *outbox) { p.bind(out, walking) },
	}
	if p.isKeys() {
		g.movement = "keys"
	}
	return g
}

func (s *study) byKeys(body *motion) *steering {
	g := &steering{plainness: 0.95, movement: "keys"}
	for i, way := range ways {
		key := s.buttonFor(body, body.going(way), func(b *button) bool { return !slices.Contains(g.buttons, b) })
		g.buttons = append(g.buttons, key)
		if key == nil {
			g.gaps = append(g.gaps, "no key was seen to move the player towards "+wayNames[i])
			continue
		}
		g.plainness *= math.Pow(key.plainness, 0.125)
		g.kinds = append(g.kinds, key.kinds...)
	}
	if len(g.gaps) > 1 {
		return nil
	}
	g.what = "the keys"
	keys := g.buttons
	g.direction = func(step int) (sum grid.Vec) {
		for i, key := range keys {
			sum = sum.Add(ways[i].Scale(weight(key != nil && key.down[step])))
		}
		return sum.Unit()
	}
	g.bind = func(out *outbox) {
		for i, key := range keys {
			if key != nil {
				key.bind(out, out.move[i%2]+[]string{" > 0", " < 0"}[i/2])
			}
		}
	}
	return g
}

// byChoice reads a field as the name of a direction, such as "left".
func byChoice(body *motion, c *channel) *steering {
	choices := distinct(c.values)
	if !c.isChoice() || len(choices) < 3 || !all(choices, isPublic) {
		return nil
	}
	sums, steps := map[any]grid.Vec{}, map[any]float64{}
	for i := body.from; i < body.to; i++ {
		sums[c.held[i]] = sums[c.held[i]].Add(body.headings[i])
		steps[c.held[i]]++
	}
	keysOf := map[any]grid.Vec{} // -1, 0 or 1 on each axis
	for _, choice := range choices {
		if sum := sums[choice]; sum.Len() > 0.4*steps[choice] {
			keysOf[choice] = grid.Vec{X: math.Round(1.3 * sum.Unit().X), Y: math.Round(1.3 * sum.Unit().Y)}
		}
	}
	g := &steering{plainness: 0.85, movement: "four_way", what: "the direction named in " + c.String(), fields: []*channel{c}, kinds: []*kind{c.kind}}
	g.direction = func(step int) grid.Vec { return keysOf[c.held[step]].Unit() }
	if count(choices, func(choice any) bool { return keysOf[choice].Len() > 1 }) >= 4 {
		g.movement = "keys"
	}
	g.bind = func(out *outbox) {
		var cases strings.Builder
		fmt.Fprintf(&cases, "let x = %s; let y = %s; ", out.move[0], out.move[1])
		for _, choice := range choices {
			if keys := keysOf[choice]; keys.Len() == 1 || keys.Len() > 1 && g.movement == "keys" {
				fmt.Fprintf(&cases, "x == %s and y == %s ? %s : ", literal(keys.X), literal(keys.Y), literal(choice))
			}
		}
		rest := commonest(filter(c.values, func(value any) bool { return !isContainer(value) && keysOf[value] == grid.Vec{} }))
		out.entry(c.kind).set(c.at, cases.String()+literal(rest))
	}
	return g
}

// byTurning reads buttons as a tank's: one drives the body along its facing, and two turn it.
func (s *study) byTurning(body *motion) *steering {
	drive := s.buttonFor(body, body.moving(), anyButton)
	if drive == nil {
		return nil
	}
	facing := s.facingOf(body.source, body.id, body.headings)
	if facing == nil {
		return nil
	}
	// turns[0] goes the way in which the game's angle grows.
	var turns []*button
	for _, sense := range []int{facing.angle.sense, -facing.angle.sense} {
		turning := make([]bool, s.steps)
		for i := 1; i < s.steps-1; i++ {
			turning[i] = float64(sense)*facing.held[i-1].Cross(facing.held[i+1]) > 0.02
		}
		turns = append(turns, s.buttonFor(body, turning, func(b *button) bool { return b != drive && body.correlation(b.down, turning) > 0.5 }))
	}
	if slices.Contains(turns, nil) {
		return nil
	}
	return &steering{
		plainness: 0.95, movement: "direction", what: "driving by " + drive.label + " and turning by two keys",
		facing: facing, buttons: append(turns, drive), kinds: slices.Concat(drive.kinds, turns[0].kinds, turns[1].kinds),
		direction: func(step int) grid.Vec { return facing.held[step].Scale(weight(drive.down[step])) },
		bind: func(out *outbox) {
			const wanted = "(moving and not attack ? steer : turn)"
			slack := literal(rounded(out.units.turn / 50))
			drive.bind(out, "forward > 0.5")
			turns[0].bind(out, wanted+" > "+slack)
			turns[1].bind(out, wanted+" < -"+slack)
		},
	}
}
