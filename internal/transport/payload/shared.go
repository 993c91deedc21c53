package payload

import (
	"hash/maphash"
	"slices"
	"sync"
	"sync/atomic"
	"weak"
)

// A server sends the same snapshot to all in a room, and its bots read it one
// after another. So a process remembers its last frames, and decodes each once.
// There are enough for bots that have fallen behind, when it matters most.
const recentFrames = 4096

var (
	recentJSON        = frameCache{parse: JSON}
	recentMessagePack = frameCache{parse: MessagePack}
	hashSeed          = maphash.MakeSeed()
)

// SharedJSON is [JSON] for a frame that other bots may get too. What is built
// of it is shared with them, and must not be changed.
func SharedJSON(text []byte) Value { return recentJSON.get(text) }

// SharedMessagePack is to [MessagePack] what [SharedJSON] is to [JSON].
func SharedMessagePack(data []byte) Value { return recentMessagePack.get(data) }

// frameCache gives each frame one slot, by its hash. Its pointers are weak, so it
// holds no frame beyond the next garbage collection.
type frameCache struct {
	parse func([]byte) Value
	slots [recentFrames]atomic.Value // of weak.Pointer[cachedFrame]
}

type cachedFrame struct {
	data  string
	value sharedValue
}

func (c *frameCache) get(data []byte) Value {
	slot := &c.slots[maphash.Bytes(hashSeed, data)%recentFrames]
	held, _ := slot.Load().(weak.Pointer[cachedFrame])
	frame := held.Value()
	if frame == nil || frame.data != string(data) {
		frame = &cachedFrame{data: string(data), value: sharedValue{Value: c.parse(data)}}
		slot.Store(weak.Make(frame))
	}
	return &frame.value
}

// sharedValue remembers the results of its Value. It is safe for concurrent use.
type sharedValue struct {
	Value

	mu    sync.Mutex
	parts []Part
	built any
	size  int // the values in built; 0 before it is made
	depth int // at which it was within the limits
}

func (s *sharedValue) Parts() ([]Part, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.parts == nil {
		parts, err := s.Value.Parts()
		if err != nil {
			return nil, err
		}
		for i := range parts {
			parts[i].Value = &sharedValue{Value: parts[i].Value}
		}
		s.parts = parts
	}
	return slices.Clone(s.parts), nil
}

func (s *sharedValue) build(b *Builder, depth int) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.size > 0 && depth <= s.depth {
		return s.built, b.count(s.size, depth)
	}
	before := b.built
	built, err := s.Value.build(b, depth)
	if err == nil {
		s.built, s.size, s.depth = built, b.built-before, depth
	}
	return built, err
}
