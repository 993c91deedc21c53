package schema

import (
	"hash/maphash"
	"math"
	"sync/atomic"
)

// The bots of a room are sent the same numbers and texts, one bot after another.
// So a process remembers its last ones, each in the slot of its hash. They are
// then allocated once, and the first bot to read one brings it into the
// processor's cache for the rest.
const (
	numberSlots   = 512
	textSlots     = 4096
	maxSharedText = 64 // bytes
)

var (
	recentNumbers [numberSlots]atomic.Value
	recentTexts   [textSlots]atomic.Value
	hashSeed      = maphash.MakeSeed()
)

func sharedNumber(n float64) any {
	bits := math.Float64bits(n)
	slot := &recentNumbers[maphash.Comparable(hashSeed, bits)%numberSlots]
	value := slot.Load()
	if recent, ok := value.(float64); !ok || math.Float64bits(recent) != bits {
		value = n
		slot.Store(value)
	}
	return value
}

// sharedText returns a string.
func sharedText(text []byte) any {
	if len(text) > maxSharedText {
		return string(text)
	}
	slot := &recentTexts[maphash.Bytes(hashSeed, text)%textSlots]
	value := slot.Load()
	if recent, ok := value.(string); !ok || recent != string(text) {
		value = string(text)
		slot.Store(value)
	}
	return value
}
