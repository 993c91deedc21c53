package draft

import (
	"maps"
	"math"
	"slices"

	"github.com/squadmate/squadmate/internal/binding/har"
	"github.com/squadmate/squadmate/internal/formula/tree"
	"github.com/squadmate/squadmate/internal/transport"
)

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
			c := copier{maxItems: maxItems}
			args := c.copy(m.Args, maxDepth).([]any)
			if payload, ok := (path{0}).in(args).(map[string]any); ok {
				delete(payload, w.typeKey(frame.Sent))
			}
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

func withinLimits(value any) any { return (&copier{maxItems: maxItems}).copy(value, maxDepth) }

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
