package draft

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/squadmate/squadmate/internal/binding/file"
)

// The most seconds that a client takes to answer a message in play, and while its page starts.
const replyDelay, cueDelay = 0.3, 2

// writeGreetings explains the kinds that are no controls.
func (s *study) writeGreetings(kinds []*kind) []line {
	var lines []line
	var cue *kind // that the last greeting answered
	before := math.Inf(-1)
	for _, k := range kinds {
		first := k.messages[0].time
		once := func(mode string, more object, evidence string) {
			lines = append(lines, item(slices.Insert(s.outgoing(k, nil), 1, append(object{{"mode", mode}}, more...)...)).because("%s", evidence))
		}
		asked := s.repliedTo(k)
		respawns := s.players != nil && s.isRespawn(k)
		switch {
		case asked != nil:
			s.reply(asked, k, fmt.Sprintf("the client answered it %d times", len(k.messages)))
		case s.isHeartbeat(k):
			rate := cmp.Or(k.rate(), rounded(float64(len(k.messages))/s.seconds))
			once(file.ModeHeartbeat, object{{"rate", min(rate, maxRate)}}, "the client sent it steadily")
		case first <= s.firstMove() && len(k.messages) < 10 && !s.hasTarget(k):
			if cue = cmp.Or(s.cueOf(k, before, cue != nil), cue); cue != nil {
				s.reply(cue, k, "the client answered it before play began")
			} else {
				once(file.ModeOnce, nil, "the client sent it before play began")
			}
			before = first
		case !respawns:
			lines = append(lines, gap("the client sent %s %d times, to no effect that showed; bots do not send it", k, len(k.messages)))
		}
		if respawns && asked == nil {
			once(file.ModeStepped, object{{"rate", 1}, {"when", expr("not alive")}}, "it brings a dead player back")
		}
	}
	return lines
}

// firstMove returns when the person's body began to move.
func (s *study) firstMove() float64 {
	if s.steering == nil {
		const greetingSeconds = 3
		return greetingSeconds + s.sent[0].rows[0].time
	}
	return timeOf(slices.Index(s.steering.body.moving(), true) + 2)
}

func (s *study) isRespawn(k *kind) bool {
	later := filter(k.times(), func(time float64) bool { return time > s.firstMove() })
	whileDead := all(later, func(time float64) bool { return s.players.isDead(s.players.own, time) })
	return respawnWords(idText(k.name)) || whileDead
}

// repliedTo returns the received kind that k answered each time, if it did so more than once, or nil.
func (s *study) repliedTo(k *kind) *kind {
	asked, _ := best(s.kinds, 0.8, func(other *kind) float64 {
		if other.sent || other.isState() || len(k.messages) < 2 || other.rate() > 5 {
			return 0
		}
		answered := map[int]bool{}
		for _, time := range k.times() {
			if i := other.latest(time); i >= 0 && time-other.messages[i].time < min(replyDelay, other.gapAfter(i)/3) {
				answered[i] = true
			}
		}
		return ratio(len(answered), max(len(k.messages), len(other.messages)))
	})
	return asked
}

// gapAfter returns the seconds from a message to the next, or infinity.
func (k *kind) gapAfter(i int) float64 {
	if i+1 == len(k.messages) {
		return math.Inf(1)
	}
	return k.messages[i+1].time - k.messages[i].time
}

// cueOf returns the first rare kind that came between a time and a greeting, or nil.
// Unless the client is known to wait for cues, it must have come just before.
func (s *study) cueOf(greeting *kind, since float64, waits bool) *kind {
	sent := greeting.messages[0].time
	for _, k := range s.kinds {
		came := k.messages[0].time
		if !k.sent && !k.isState() && len(k.messages) <= len(greeting.messages) && came > since && came <= sent && (waits || sent-came < cueDelay) {
			return k
		}
	}
	return nil
}

func (s *study) reply(to, k *kind, evidence string) {
	s.hear(to, "", nil, object{{"reply", s.outgoing(k, s.echoOf(k, to))}}, evidence)
}

// echoOf returns a filler of the parts of a reply that repeat what it answers.
func (s *study) echoOf(reply, to *kind) func(at path) any {
	answers := filter(reply.messages, func(m message) bool { return to.latest(m.time) >= 0 })
	return func(at path) (found any) {
		if len(answers) == 0 || len(at) == 0 || at.in(answers[0].args) == s.origins.name {
			return nil
		}
		places := []path{at}
		if value := at.in(answers[0].args); !isContainer(value) && len(idText(value)) > 1 || len(answers) > 1 {
			eachLeaf(to.messages[to.latest(answers[0].time)].args, nil, func(place path, _ any) { places = append(places, place) })
		}
		for _, place := range places {
			repeats := all(answers, func(m message) bool {
				return at.in(m.args) != nil && reflect.DeepEqual(at.in(m.args), place.in(to.messages[to.latest(m.time)].args))
			})
			if repeats {
				return expr(place.fromArguments())
			}
		}
		// A client may ask about only those of a list that are new to it.
		picks := all(answers, func(m message) bool {
			asked, _ := at.in(m.args).([]any)
			offered, _ := at.in(to.messages[to.latest(m.time)].args).([]any)
			return all(asked, func(id any) bool { return !isContainer(id) && slices.Contains(offered, id) })
		})
		if picks {
			return expr(at.fromArguments())
		}
		return nil
	}
}
