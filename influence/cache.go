package influence

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/squadmate/squadmate/grid"
)

const (
	// cacheBytes bounds the stamps kept for one map. A full cache keeps what it
	// has, since replacing stamps would make garbage in every tick.
	cacheBytes = 16 << 20

	maxCacheSlots = 1 << 16
	cacheProbes   = 8

	// Stamps are carved from blocks, so that few misses allocate.
	blockBytes  = 64 << 10
	blockStamps = 128
)

// stampCache holds the stamps of one base map for all the bots on it. A lookup takes no lock.
type stampCache struct {
	slots []atomic.Pointer[cachedStamp]
	full  atomic.Bool

	adding  sync.Mutex
	used    int // bytes
	block   []uint8
	headers []cachedStamp
}

type cachedStamp struct {
	key    stampKey
	shares []uint8
}

type cacheKey struct{}

// cacheFor returns nil for a map that is no fork, since its owner may change it.
func cacheFor(terrain *grid.Map) *stampCache {
	if terrain.Base() == terrain {
		return nil
	}
	return grid.Derived(terrain, cacheKey{}, func(base *grid.Map) *stampCache {
		slots := min(8<<bits.Len(uint(base.Width()*base.Height())), maxCacheSlots)
		return &stampCache{slots: make([]atomic.Pointer[cachedStamp], slots)}
	})
}

// find returns the stamp if it is held, or else a free slot for it, if there is one.
func (c *stampCache) find(key stampKey) (shares []uint8, free *atomic.Pointer[cachedStamp]) {
	const golden = 0x9e3779b97f4a7c15
	place := uint64(key.x)<<48 | uint64(key.y)<<32 | uint64(key.radius)<<16 | uint64(key.shot)
	rest := uint64(key.flat)<<16 | uint64(key.falloff)<<8 | uint64(key.shotShare)
	hash := int((place*golden>>20 + rest + place) * golden >> 40)
	for probe := range cacheProbes {
		slot := &c.slots[(hash+probe)&(len(c.slots)-1)]
		cached := slot.Load()
		if cached == nil {
			return nil, slot
		}
		if cached.key == key {
			return cached.shares, nil
		}
	}
	return nil, nil
}

// get returns a stamp, which it draws on terrain if necessary, or nil if there is no room for it.
func (c *stampCache) get(terrain *grid.Map, key stampKey) []uint8 {
	shares, free := c.find(key)
	if free == nil || c.full.Load() {
		return shares
	}
	c.adding.Lock()
	defer c.adding.Unlock()
	shares, free = c.find(key)
	if free == nil {
		return shares
	}
	size := key.area()
	if len(c.block) < size {
		if c.used+blockBytes > cacheBytes {
			c.full.Store(true)
			return nil
		}
		c.block = make([]uint8, blockBytes) // the largest stamp fits
		c.used += blockBytes
	}
	if len(c.headers) == 0 {
		c.headers = make([]cachedStamp, blockStamps)
	}
	kept := &c.headers[0]
	*kept = cachedStamp{key, drawStamp(c.block[:size:size], terrain, key)}
	c.block, c.headers = c.block[size:], c.headers[1:]
	free.Store(kept)
	return kept.shares
}
