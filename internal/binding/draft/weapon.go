package draft

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/squadmate/squadmate/grid"
)

// How long after an input its effect may show, in seconds.
const shotDelay, hitDelay = 0.3, 1.2

// weapon is how the person attacked.
type weapon struct {
	shots       *shots
	own         []shot
	hits        []wound // of others, soon after an attack
	attack      *button // or nil
	evidence    string
	aims        []*pointer // the best first
	aimEvidence string
	alongMove   bool // shots went the way of the last move, or nothing else can aim them
}

// kindOfAttack returns the kind that is sent only to attack, or nil.
func (w *weapon) kindOfAttack() *kind {
	if w.attack == nil || !w.attack.isMessage() {
		return nil
	}
	return w.attack.kinds[0].root()
}

func (s *study) findWeapon() *weapon {
	w := &weapon{shots: s.findShots()}
	w.own = w.shots.by(s.players.own)
	w.hits = filter(s.players.wounds, func(one wound) bool { return one.id != s.players.own && one.amount > 0 })
	s.findAttack(w)
	if w.attack != nil {
		w.hits = filter(w.hits, func(one wound) bool { return w.attack.wasDown(one.time, hitDelay) })
		w.own = filter(w.own, func(one shot) bool { return w.attack.wasDown(one.time, shotDelay) })
	}
	if w.isArmed() {
		s.findAims(w)
	}
	return w
}

// minShots is how many of the person's shots are taken as evidence.
const minShots = 3

// isArmed is also true where bodies fire by themselves.
func (w *weapon) isArmed() bool { return w.attack != nil || len(w.own) >= minShots }

// spareButtons returns those that steering leaves free.
func (s *study) spareButtons() []*button {
	g := s.steering
	return filter(s.inputs.buttons, func(b *button) bool {
		if b.isMessage() {
			return !slices.ContainsFunc(b.kinds, func(k *kind) bool {
				return slices.ContainsFunc(g.kinds, func(used *kind) bool { return used == k || used == k.whole || used.whole == k })
			})
		}
		return !slices.Contains(g.buttons, b) && !slices.Contains(g.fields, b.field)
	})
}

func (b *button) wasDown(time, within float64) bool {
	last := min(stepAt(time)+1, len(b.down))
	return slices.Contains(b.down[min(max(0, stepAt(time-within)), last):last], true)
}

// explains is 1 if each of some events came soon after the button was down and
// each press led to one, and 0 if they go together only by chance.
func (b *button) explains(times []float64, within float64) float64 {
	covered := 0
	for step := range b.down {
		covered += int(weight(b.wasDown(timeOf(step), within)))
	}
	chance := ratio(covered, len(b.down))
	preceded := share(times, func(time float64) bool { return b.wasDown(time, within) })
	answered := share(b.presses(), func(step int) bool {
		i := lastUpTo(times, timeOf(step)+within, func(time float64) float64 { return time })
		return i >= 0 && times[i] >= timeOf(step-1)
	})
	return max(0, preceded-chance) / (1.05 - chance) * (0.5 + answered/2) * min(1, float64(len(times))/3)
}

func (s *study) findAttack(w *weapon) {
	fired := mapped(w.own, func(one shot) float64 { return one.time })
	slices.Sort(fired)
	hit := mapped(w.hits, func(one wound) float64 { return one.time })
	var news [][]float64 // for each table that is no timer's, when it told of the person
	for _, t := range filter(s.received, func(t *table) bool { return !t.kind.isState() && len(t.rows) < int(15*s.seconds) }) {
		rows := filter(t.rows, func(r row) bool {
			return slices.ContainsFunc(t.fields, func(field path) bool { return idText(field.in(r.value)) == s.players.own })
		})
		news = append(news, mapped(rows, func(r row) float64 { return r.time }))
	}
	pressed := filter(s.spareButtons(), func(b *button) bool {
		k := b.kinds[0]
		if k.whole != nil && s.hasTarget(k) || b.field != nil && s.namesOthers(b.field.values, b.field.at) {
			return false // it is only the attack on one player
		}
		return len(b.presses()) >= 2 && !s.isRespawn(k) && !pingWords(idText(k.name))
	})
	w.attack, _ = best(pressed, 0.12, func(b *button) float64 {
		_, echoed := best(news, 0, func(times []float64) float64 { return b.explains(times, shotDelay) })
		evidence := 2*b.explains(fired, shotDelay) + b.explains(hit, hitDelay) + echoed/2
		if k := b.kinds[0]; b.isMessage() && s.isHeartbeat(k) && s.inputs.plainnessOf(k) == 1 {
			return (evidence - 0.5) * b.plainness // a timer's message needs proof
		}
		// A key is up for longer than it is down.
		return (evidence + 0.6*weight(attackWords(b.label)) + 0.3*(1-share(b.down, itself))) * b.plainness
	})
	if w.attack == nil {
		return
	}
	after := func(times []float64, within float64) int {
		return count(times, func(time float64) bool { return w.attack.wasDown(time, within) })
	}
	switch {
	case after(fired, shotDelay) > 0:
		w.evidence = fmt.Sprintf("%d of your %d shots followed %s", after(fired, shotDelay), len(fired), w.attack.label)
	case after(hit, hitDelay) > 0:
		w.evidence = fmt.Sprintf("%d of %d wounds of others followed %s", after(hit, hitDelay), len(hit), w.attack.label)
	default:
		w.evidence = gapMark + "no shot or wound showed, so it is a guess that the attack is " + w.attack.label
	}
}

// closeness is 1 for two equal directions, and about 0 from 30 degrees apart.
func closeness(a, b grid.Vec) float64 { return math.Exp(12 * (a.Dot(b) - 1)) }

// findAims takes the fields that pointed along the person's shots, or else at other players in an attack.
func (s *study) findAims(w *weapon) {
	body := s.steering.body
	pointers := slices.Clone(s.inputs.pointers)
	known := make([]grid.Vec, s.steps)
	for _, one := range w.own {
		known[max(0, stepAt(one.time)-1)] = one.direction
	}
	for _, p := range s.inputs.pointers {
		if onScreen := p.onScreen(known); onScreen != nil {
			pointers = append(pointers, onScreen)
		}
	}
	fit, what, least := func(p *pointer) float64 { return s.fitToShots(w, p.towards(body)) }, "your shots flew along", 0.5
	if len(w.own) < minShots {
		fit, what, least = func(p *pointer) float64 { return s.fitToTargets(w, p.towards(body)) }, "you pointed at others with", 0.3
	}
	pointers = filter(pointers, func(p *pointer) bool { return !slices.Contains(s.steering.fields, p.fields[0]) })
	fits := map[*pointer]float64{}
	for _, p := range pointers {
		fits[p] = fit(p) * (1 - 0.1*weight(p.centre != grid.Vec{}))
	}
	slices.SortStableFunc(pointers, func(a, b *pointer) int { return cmp.Compare(fits[b], fits[a]) })
	for _, p := range pointers {
		taken := slices.ContainsFunc(w.aims, func(aim *pointer) bool { return aim.sharesField(p) })
		if !taken && fits[p] > least && fits[p] > 0.85*fits[pointers[0]] && !p.isKeys() {
			w.aims = append(w.aims, p)
		}
	}
	lastHeading := slices.Clone(body.headings)
	for step := 1; step < s.steps; step++ {
		lastHeading[step] = cmp.Or(lastHeading[step], lastHeading[step-1])
	}
	guess := s.guessAim(w)
	w.alongMove = s.fitToShots(w, func(step int) grid.Vec { return lastHeading[step] }) > 0.5 || guess == nil && (w.attack == nil || !s.hasTarget(w.attack.kinds[0]))
	if len(w.aims) > 0 {
		w.aimEvidence = fmt.Sprintf("%s %s, by %s", what, w.aims[0], percent(fits[w.aims[0]]))
	} else if guess != nil && !w.alongMove {
		w.aims = []*pointer{guess}
		w.aimEvidence = gapMark + "nothing showed where you aimed, so it is a guess that the aim is " + guess.String()
	}
}

// towards returns where p points from a body at each step.
func (p *pointer) towards(body *motion) func(step int) grid.Vec {
	return func(step int) grid.Vec { return p.direction(body, step) }
}

func (p *pointer) sharesField(other *pointer) bool {
	return slices.ContainsFunc(p.fields, func(c *channel) bool { return slices.Contains(other.fields, c) })
}

// closestBefore returns how near an aim came to a direction in some seconds up to a time.
func (s *study) closestBefore(time, within float64, aim, wanted func(step int) grid.Vec) (closest float64) {
	for step := max(0, stepAt(time-within)); step <= min(stepAt(time), s.steps-1); step++ {
		closest = max(closest, closeness(aim(step), wanted(step)))
	}
	return closest
}

func (s *study) fitToShots(w *weapon, aim func(step int) grid.Vec) float64 {
	return mean(mapped(w.own, func(one shot) float64 {
		return s.closestBefore(one.time, shotDelay/2, aim, func(int) grid.Vec { return one.direction })
	}))
}

func (s *study) fitToTargets(w *weapon, aim func(step int) grid.Vec) float64 {
	body, others := s.steering.body, s.players.others()
	wayTo := func(t *track, step int) grid.Vec { return t.at(timeOf(step)).Sub(body.places[step]).Unit() }
	fits := mapped(w.attack.presses(), func(step int) float64 {
		_, closest := best(others, 0, func(t *track) float64 { return closeness(aim(step), wayTo(t, step)) })
		return closest
	})
	for _, hit := range w.hits {
		if victim := s.players.track(hit.id); victim != nil {
			fits = append(fits, s.closestBefore(hit.time, hitDelay, aim, func(step int) grid.Vec {
				return wayTo(victim, step).Scale(weight(w.attack.down[step]))
			}))
		}
	}
	return mean(fits)
}

// guessAim returns the commonest reading of a measure that steering leaves free, or nil.
func (s *study) guessAim(w *weapon) *pointer {
	body := s.steering.body
	guess, _ := best(s.inputs.pointers, 0, func(p *pointer) float64 {
		c := p.fields[0]
		if c.isChoice() || slices.Contains(s.steering.fields, c) || w.attack != nil && c == w.attack.field {
			return 0
		}
		if p.isAngle() {
			usual := s.steering.pointer != nil && s.steering.pointer.angle == p.angle
			return 1 + 2*weight(angleWords(c.at.name()) || angleWords(idText(c.kind.name))) + weight(usual)/2
		}
		// A point in the world lies nearer to the body than to zero.
		nearer := 0
		for step := body.from; step < body.to; step++ {
			nearer += int(weight(p.raw(step).Dist(body.places[step]) < p.raw(step).Len()))
		}
		return 2 + weight(p.isPoint() == (2*nearer > body.to-body.from))/2
	})
	return guess
}
