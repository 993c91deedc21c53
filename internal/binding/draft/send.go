package draft

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/squadmate/squadmate/internal/binding/file"
)

// writeSend also adds the replies to receive.
func (s *study) writeSend() []line {
	out := s.bindControls()
	spare := filter(s.kinds, func(k *kind) bool {
		return k.sent && !slices.ContainsFunc(out.entries, func(o *outgoing) bool { return o.kind.root() == k })
	})
	lines := s.writeGreetings(spare)
	// A release goes first, or it might undo the press of the opposite key.
	slices.SortStableFunc(out.entries, func(a, b *outgoing) int { return cmp.Compare(weight(b.releases), weight(a.releases)) })
	for _, o := range out.entries {
		lines = append(lines, s.writeControl(o, out))
	}
	for _, k := range filter(s.kinds, func(k *kind) bool { return k.ack != nil }) {
		answer := &kind{sent: true, messages: []message{{k.messages[len(k.messages)-1].time, k.ack}}}
		s.hear(k, "", nil, object{{"ack", s.arguments(answer, s.echoOf(answer, k))}}, "the client acknowledged it")
	}
	lines = append(lines, s.origins.takeGaps()...)
	if s.steering == nil {
		return section("send", lines...)
	}
	for _, missing := range s.steering.gaps {
		lines = append(lines, gap("%s", missing))
	}
	if !s.weapon.isArmed() {
		lines = append(lines, gap("no message was seen to attack"))
	}
	return append([]line{s.writeMovement()}, section("send", lines...)...)
}

func (s *study) bindControls() *outbox {
	out := &outbox{units: s.units, move: [2]string{"move.x", "move.y"}, moving: "moving", heading: "heading"}
	g, w := s.steering, s.weapon
	if g == nil {
		return out
	}
	if w.alongMove && len(w.aims) == 0 {
		out.moving = "moving or attack"
		out.heading = "(moving and not attack ? heading : face)"
		rounding := map[string]string{"keys": "round(1.3 * %s)", "four_way": "round(0.7072 * %s)", "direction": "%s"}[g.movement]
		for i, axis := range []string{"x", "y"} {
			out.move[i] = fmt.Sprintf("(attack ? "+rounding+" : move.%s)", "direction(face)."+axis, axis)
		}
	}
	out.evidence = fmt.Sprintf("your body followed %s, by %s", g.what, percent(g.agreement))
	if g.agreement < 0.6 {
		out.evidence = gapMark + "unsure: " + out.evidence
	}
	g.bind(out)
	out.evidence = w.aimEvidence
	for _, aim := range w.aims {
		if w.kindOfAttack() != nil && w.attack.kinds[0].whole == aim.kind() && aim.kind() != s.steering.kinds[0] {
			aim.bindTo(out.entry(w.attack.kinds[0]), out, aiming)
		} else {
			aim.bind(out, aiming)
		}
	}
	if w.attack != nil {
		out.evidence = w.evidence
		w.attack.bind(out, attacking)
	}
	return out
}

func (s *study) writeMovement() line {
	straight, slanted := s.steering.body.speeds()
	if s.steering.movement == "keys" && len(slanted) > 2 && median(slanted) > 1.2*median(straight) {
		return entry("movement", "axes").because("diagonals were faster")
	}
	return entry("movement", s.steering.movement)
}

func (s *study) writeControl(o *outgoing, out *outbox) line {
	k := o.kind
	if o.mode == "" {
		o.mode = file.ModeHeld
		if s.isTimed(k) && k.rate() >= 5 || k.repeatsItself() {
			o.mode = file.ModeStepped
			o.rate = k.repeatRate()
		}
	}
	content := s.outgoing(k, func(at path) any {
		// A variant has the fields that were bound for its whole kind.
		for _, other := range append([]*outgoing{o}, out.entries...) {
			if (other == o || other.kind == k.whole) && other.has(at) {
				return other.assigned(at).expression()
			}
		}
		return nil
	})
	if o.mode == file.ModeAct && s.hasTarget(k) {
		o.when += " and target != nil"
	}
	keys := slices.Insert(content, 1, object{{"mode", o.mode}}.unless(o.rate == 0, "rate", o.rate).unless(o.when == "", "when", expr(o.when))...)
	if o.kept != nil && !s.players.sources[0].kind.isState() {
		keys = append(keys, pair{"keep", object{{"in", "players"}, {"key", expr(s.players.self)}, {"value", o.kept}}})
	}
	return item(keys).because("%s", strings.Join(o.evidence, "; "))
}

// isTimed reports whether a timer sent a kind for most of the capture.
func (s *study) isTimed(k *kind) bool {
	return k.rate() > 0 && float64(len(k.messages)+1)/k.rate() > 0.7*(s.seconds-k.messages[0].time)
}

// repeatsItself reports whether the client often sent a kind although nothing in it had changed.
func (k *kind) repeatsItself() bool {
	repeats := 0
	for i, m := range k.messages[1:] {
		repeats += int(weight(reflect.DeepEqual(m.args, k.messages[i].args) && k.gapAfter(i) < 0.25))
	}
	return repeats > 20 && repeats > len(k.messages)/4
}

func (s *study) isHeartbeat(k *kind) bool {
	return s.isTimed(k) && !attackWords(idText(k.name)) && !s.hasTarget(k) || pingWords(idText(k.name))
}

// outgoing returns the keys that give a message's type and content. bound gives the fields that have a meaning, and may be nil.
func (s *study) outgoing(k *kind, bound func(at path) any) object {
	keys := object{{"message", k.name}}.unless(!k.bare, "bare", true)
	switch args := s.arguments(k, bound); {
	case len(args) > 1:
		keys = append(keys, pair{"args", args})
	case len(args) == 1 && (s.wire.plain == nil || len(flow(args[0])) > len("{}")):
		keys = append(keys, pair{"payload", args[0]})
	}
	return keys.unless(k.answerAs == nil, "ack", k.answerAs)
}

func (s *study) arguments(k *kind, bound func(at path) any) []any {
	return build(k.arguments(), nil, func(at path, values []any) any {
		if bound != nil {
			if filled := bound(at); filled != nil {
				return filled
			}
		}
		if slices.ContainsFunc(values, isContainer) {
			return nil
		}
		return expr(s.unboundField(k, at, values))
	}).([]any)
}

// unboundField returns what a bot sends in a field that is no control.
func (s *study) unboundField(k *kind, at path, values []any) string {
	u := use{what: k.String(), time: k.messages[0].time, inSecret: at.name() == "" && signInWords(idText(k.name))}
	for _, step := range at {
		u = u.below(step)
	}
	measures := numbers(values)
	const earliestClock = 1e9 // seconds since 1970
	switch varies := len(distinct(values)) > 1; {
	case k.whole != nil && !varies && len(distinct(k.whole.values(at))) > 1 && isPublic(values[0]), at.is(path{0, k.tag}):
		return literal(values[0])
	case s.namesOthers(values, at) && len(measures) > 0:
		return "int(target)" // ids are text as keys
	case s.namesOthers(values, at):
		return "target"
	case rises(measures) && measures[0] < earliestClock:
		if perSecond := (slices.Max(measures) - measures[0]) / (slices.Max(k.times()) - u.time); math.Abs(perSecond-1000) < 100 {
			return "now"
		}
		return "seq"
	case varies && s.ownCoordinate(k, at) != "":
		return s.ownCoordinate(k, at)
	case len(distinct(values)) > maxChoices && len(measures) > 0:
		return s.origins.of(rounded(median(measures)), u)
	case varies && len(measures) > 0 && measures[0] > earliestClock:
		return s.origins.of(values[0], u)
	}
	return s.origins.of(commonest(values), u)
}

// hasTarget reports whether a kind names the player that it is for.
func (s *study) hasTarget(k *kind) bool {
	return s.players != nil && slices.ContainsFunc(s.tableOf(k.root()).fields, func(at path) bool { return s.namesOthers(k.root().values(at), at) })
}

// namesOthers reports whether a field holds the ids of other players.
func (s *study) namesOthers(values []any, at path) bool {
	p := s.players
	if p == nil || len(numbers(values)) > 0 && len(distinct(values)) == 1 && !victimWords(at.name()) && !idWords(at.name()) {
		return false
	}
	return all(values, func(value any) bool { return p.isID(value) && idText(value) != p.own })
}

// ownCoordinate returns the expression of the coordinate of the person's body that a field repeats, or "".
func (s *study) ownCoordinate(k *kind, at path) string {
	if s.players == nil {
		return ""
	}
	for i, coordinate := range s.players.position {
		near := share(k.messages, func(m message) bool {
			value, _ := at.number(m.args)
			return math.Abs(value-s.steering.body.at(m.time).Dot(ways[i])) < s.metre
		})
		if near > 0.8 {
			return coordinate
		}
	}
	return ""
}
