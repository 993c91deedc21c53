package draft

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/squadmate/squadmate/internal/binding/har"
	"github.com/squadmate/squadmate/internal/formula/tree"
	"github.com/squadmate/squadmate/internal/transport"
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

// listener is a [transport.Receiver] that wants everything.
type listener struct{ heard []transport.Message }

func (l *listener) State(root tree.Object) {
	l.heard = append(l.heard, transport.Message{Args: []any{root}})
}
func (l *listener) Wants(any) ([]string, bool) { return nil, true }
func (l *listener) Unreadable(any, error)      {}
func (l *listener) Message(m transport.Message) {
	m.Args = slices.Clone(m.Args)
	l.heard = append(l.heard, m)
}

// decode returns the messages in a frame. One that cannot be read has none: the rest is evidence enough.
func decode(decoder transport.Capture, frame har.Frame) []transport.Message {
	var l listener
	_ = decoder.Frame(frame.Data, frame.Text, frame.Sent, &l)
	return l.heard
}

// sampled returns the first frames, where the rare ones are, and some spread over the rest.
func sampled(frames []har.Frame) []har.Frame {
	first := min(sampleFrames/2, len(frames))
	picked := slices.Clone(frames[:first])
	for i := first; i < len(frames); i += 1 + 2*len(frames)/sampleFrames {
		picked = append(picked, frames[i])
	}
	return picked
}

// sample returns the payloads of some frames.
func sample(visit *har.Visit, decoder transport.Capture) (sent, received []any) {
	const items = 16 // enough to see a frame's form
	for _, frame := range sampled(visit.Socket.Frames) {
		for _, m := range decode(decoder, frame) {
			payload := (&copier{maxItems: items}).copy(m.Payload(), maxDepth-3)
			if frame.Sent {
				sent = append(sent, payload)
			} else if !m.Bare {
				received = append(received, payload)
			}
		}
	}
	return sent, received
}

// readKinds decodes the capture, up to the limits, and returns its kinds in the order of their first messages.
func readKinds(visit *har.Visit, w wire) (kinds []*kind, seconds float64) {
	type key struct {
		sent bool
		name any
	}
	byKey, awaiting, values := map[key]*kind{}, map[int]*kind{}, 0
	for _, frame := range visit.Socket.Frames {
		time := frame.Time - visit.Socket.Frames[0].Time
		if time > maxSeconds || values > maxValues {
			break
		}
		seconds = time
		for _, m := range decode(w.decoder, frame) {
			if payload, ok := m.Payload().(map[string]any); ok && w.typeKey(frame.Sent) != "" {
				delete(payload, w.typeKey(frame.Sent))
			}
			c := copier{maxItems: maxItems}
			args := c.copy(m.Args, maxDepth).([]any)
			if asked := awaiting[m.Ack]; frame.Sent && m.Type == nil && asked != nil {
				asked.ack = args
			}
			k := byKey[key{frame.Sent, m.Type}]
			if k == nil && (!frame.Sent || m.Type != nil) && len(kinds) < 2*maxTypes {
				k = &kind{sent: frame.Sent, name: m.Type, bare: m.Bare, answerAs: m.AnswerAs}
				byKey[key{frame.Sent, m.Type}] = k
				kinds = append(kinds, k)
			}
			if k == nil || c.values > largeMessage && k.latest(time-largeGap) < len(k.messages)-1 {
				continue
			}
			if m.Ack != 0 {
				awaiting[m.Ack] = k
			}
			k.messages = append(k.messages, message{time, args})
			values += c.values
		}
	}
	for _, k := range filter(kinds, func(k *kind) bool { return !k.sent }) {
		k.spreadBursts()
	}
	return slices.Concat(mapped(kinds, (*kind).byTag)...), seconds
}

// spreadBursts moves the messages of a steady stream back to about when they were
// sent. A browser notes a message when its page gets to it, so a busy page makes bursts.
func (k *kind) spreadBursts() {
	const window, longestStall = 20, 1.5 // messages, seconds
	var periods []float64
	for i := window; i < len(k.messages); i++ {
		periods = append(periods, (k.messages[i].time-k.messages[i-window].time)/window)
	}
	period := 0.9 * median(periods)
	if len(periods) < 2*window || period > 0.15 {
		return
	}
	for i := len(k.messages) - 2; i >= 0; i-- {
		m := &k.messages[i]
		m.time = max(min(m.time, k.messages[i+1].time-period), m.time-longestStall, 0)
	}
}

// copier makes plain copies of values and of state, without what is over the limits.
type copier struct {
	maxItems int
	values   int // copied so far
}

func (c *copier) copy(value any, depth int) any {
	c.values++
	if depth == 0 || c.values > maxValues/10 {
		return nil
	}
	switch v := value.(type) {
	case float64:
		if !(math.Abs(v) < 1e18) {
			return nil
		}
	case []any:
		return mapped(v[:min(len(v), c.maxItems)], func(item any) any { return c.copy(item, depth-1) })
	case map[string]any:
		return c.copyEntries(slices.Sorted(maps.Keys(v)), func(key string) any { return v[key] }, depth)
	case tree.Object:
		switch v.Shape().Kind {
		case tree.Struct:
			return c.copyEntries(mapped(v.Shape().Fields, func(f tree.Field) string { return f.Name }), func(name string) any {
				if shape, _ := v.Shape().Lookup(name); v.Get(name) == nil {
					return shape.Zero()
				}
				return v.Get(name)
			}, depth)
		case tree.Map:
			return c.copyEntries(v.Keys(), v.Get, depth)
		default:
			return c.copy(v.Values(), depth)
		}
	}
	return value
}

func (c *copier) copyEntries(keys []string, get func(string) any, depth int) map[string]any {
	entries := map[string]any{}
	for _, key := range keys[:min(len(keys), c.maxItems)] {
		entries[key] = c.copy(get(key), depth-1)
	}
	return entries
}
