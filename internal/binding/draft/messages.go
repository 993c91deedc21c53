package draft

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Limits on what is studied of a capture, which bound a draft's memory and time.
const (
	maxSeconds   = 300
	maxValues    = 2_000_000
	maxItems     = 256 // of a list or a map
	maxDepth     = 8   // of a value
	sampleFrames = 800 // by which the transport is recognised
	// Of messages with more than largeMessage values, one of a type is kept in largeGap seconds.
	largeMessage, largeGap = 500, 0.09
)

type message struct {
	time float64 // seconds since the first frame
	args []any
}

// kind is the messages that go one way with one type, or some of them.
type kind struct {
	sent     bool
	name     any    // the type; nil for the state of a Colyseus room
	tag      string // a key of the payload that divides the type further, or ""
	bare     bool
	answerAs any   // sent: the type of the server's acknowledgement
	ack      []any // received: what the client acknowledged it with, or nil
	whole    *kind // of which this is a part, or nil
	messages []message
}

func (k *kind) isState() bool { return k.name == nil }

func (k *kind) tagValue() any { return path{0, k.tag}.in(k.messages[0].args) }

func (k *kind) String() string {
	switch {
	case k.isState():
		return "state"
	case k.tag != "":
		return literal(k.name) + " " + literal(k.tagValue())
	case isNumber(k.name):
		return "type " + literal(k.name)
	}
	return literal(k.name)
}

func (k *kind) times() []float64 {
	return mapped(k.messages, func(m message) float64 { return m.time })
}

func (k *kind) arguments() []any { return mapped(k.messages, func(m message) any { return m.args }) }

// values returns what each message has at a path, or nil.
func (k *kind) values(at path) []any { return mapped(k.arguments(), at.in) }

// latest returns the index of the last message up to a time, or -1.
func (k *kind) latest(time float64) int {
	return lastUpTo(k.messages, time, func(m message) float64 { return m.time })
}

func lastUpTo[T any](sorted []T, time float64, timeOf func(T) float64) int {
	after, _ := slices.BinarySearchFunc(sorted, time, func(item T, time float64) int {
		if timeOf(item) > time {
			return 1
		}
		return -1
	})
	return after - 1
}

// rate returns the messages a second if a timer sends them, though perhaps with pauses, and otherwise 0.
func (k *kind) rate() float64 {
	gaps := differences(k.times())
	usual := median(gaps)
	steady := filter(gaps, func(gap float64) bool { return math.Abs(gap-usual) < 0.4*usual })
	if usual > 0.25 {
		steady = filter(gaps, func(gap float64) bool { return math.Abs(gap-usual) < 0.05*usual })
	}
	if len(steady) < 2 || ratio(len(steady), len(gaps)) < 0.55 || usual < 0.002 {
		return 0
	}
	total := 0.0
	running := filter(gaps, func(gap float64) bool { return gap < 2.5*usual })
	for _, gap := range running {
		total += gap
	}
	rate := float64(len(running)) / total
	for _, round := range []float64{10, 20, 30, 60} {
		if rate > 0.88*round && rate < 1.06*round { // timers run late
			return round
		}
	}
	if rate > 2 {
		return math.Round(rate)
	}
	return rounded(rate)
}

// divided returns the parts of k whose messages have the same label, in the order of their first.
func (k *kind) divided(label func(message) string) []*kind {
	var parts []*kind
	byLabel := map[string]*kind{}
	for _, m := range k.messages {
		name := label(m)
		if byLabel[name] == nil {
			part := *k
			part.messages = nil
			byLabel[name] = &part
			parts = append(parts, &part)
		}
		byLabel[name].messages = append(byLabel[name].messages, m)
	}
	return parts
}

// byTag divides a type that is only an envelope for messages with a type key of their own.
func (k *kind) byTag() []*kind {
	payloads := k.values(path{0})
	tag := typeKeyOf(payloads)
	tags := k.values(path{0, tag})
	named := typeWords(tag) || k.sent && all(tags, isText)
	if k.isState() || !named || len(formsByType(payloads, tag)) < 2 || slices.Contains(tags, nil) || !all(tags, isPublic) {
		return k.byKeys()
	}
	k.tag = tag
	return k.divided(func(m message) string { return idText(path{0, tag}.in(m.args)) })
}

// byKeys divides the untyped maps that a client sends, so that no two parts have a key in common.
func (k *kind) byKeys() []*kind {
	keysOf := func(m message) []any { return stepsInto(filter(m.args, isMap)) }
	if !k.sent || k.name != "message" || !all(k.messages, func(m message) bool { return len(keysOf(m)) > 0 }) {
		return []*kind{k}
	}
	group := map[any]any{} // by key, the first key of its group
	for _, m := range k.messages {
		joined := mapped(keysOf(m), func(key any) any { return cmp.Or(group[key], key) })
		for _, key := range append(keysOf(m), slices.Collect(maps.Keys(group))...) {
			if slices.Contains(joined, cmp.Or(group[key], key)) {
				group[key] = joined[0]
			}
		}
		if len(group) > maxFields {
			return []*kind{k}
		}
	}
	return k.divided(func(m message) string { return idText(group[keysOf(m)[0]]) })
}
