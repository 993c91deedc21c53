package grid

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"runtime"
	"sync"
	"weak"
)

// Fork returns a copy of m that may be changed freely and takes memory only
// for what changes. The [Map.Base] of m must not change afterwards.
func (m *Map) Fork() *Map {
	base := m.Base()
	fork := &Map{width: m.width, height: m.height, cellSize: m.cellSize, bands: base.bands, base: base}
	if m.base != nil {
		for corner := range m.ownChunks() {
			if own := m.chunkOf(corner); *own != *base.chunkOf(corner) {
				*fork.ownChunk(corner) = *own
			}
		}
	}
	return fork
}

// Base returns the map that m was first forked from, or m if it is no fork.
func (m *Map) Base() *Map {
	if m.base == nil {
		return m
	}
	return m.base
}

// Changes yields the cells in which m differs from its base, in a fixed order.
func (m *Map) Changes() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		if m.base == nil || m.sharesAllChunks() {
			return
		}
		for corner := range m.ownChunks() {
			own, inherited := m.chunkOf(corner), m.base.chunkOf(corner)
			for i, t := range own {
				if t != inherited[i] && !yield(Cell{corner.X + i&chunkMask, corner.Y + i>>chunkShift}) {
					return
				}
			}
		}
	}
}

// ownChunks yields the top left cell of each chunk that a fork has copied.
func (m *Map) ownChunks() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for row, own := range m.bands {
			inherited := m.base.bands[row]
			if own == inherited {
				continue
			}
			for column := range own {
				if own[column] != inherited[column] && !yield(Cell{column << chunkShift, row << chunkShift}) {
					return
				}
			}
		}
	}
}

// ChangedWithin reports whether m differs from its base anywhere from the
// corner lo to the corner hi, both included.
func (m *Map) ChangedWithin(lo, hi Cell) bool {
	if m.base == nil || m.sharesAllChunks() {
		return false
	}
	for y := max(lo.Y, 0); y <= min(hi.Y, m.height-1); y++ {
		for x := max(lo.X, 0); x <= min(hi.X, m.width-1); x++ {
			c := Cell{x, y}
			if m.chunkOf(c) == m.base.chunkOf(c) {
				x |= chunkMask // the rest of this chunk is shared too
			} else if m.At(c) != m.base.At(c) {
				return true
			}
		}
	}
	return false
}

func (m *Map) sharesAllChunks() bool { return m.base != nil && &m.bands[0] == &m.base.bands[0] }

// Derived returns what build makes of m's base. It is built once for each key
// and kept until the base changes or is freed. As with a context, a key is a
// comparable value of a type that its user owns, and always goes with the same T.
// Goroutines may call Derived at once, and get the same result.
func Derived[T any](m *Map, key any, build func(base *Map) T) T {
	base := m.Base()
	if base.derived.Load() == nil {
		base.derived.CompareAndSwap(nil, new(sync.Map))
	}
	built := base.derived.Load()
	once, ok := built.Load(key)
	if !ok {
		once, _ = built.LoadOrStore(key, sync.OnceValue(func() T { return build(base) }))
	}
	return once.(func() T)()
}

type digest [sha256.Size]byte

// interned maps a digest to a weak.Pointer[Map], so a map that nobody plays on is freed.
var interned sync.Map

// Intern returns the process's one copy of the map that equals m, so that any
// number of bots hold it, and all that is [Derived] from it, once.
// The result is never a fork. Neither it nor m may change afterwards.
func Intern(m *Map) *Map {
	if m.base != nil {
		m = &Map{width: m.width, height: m.height, cellSize: m.cellSize, bands: m.bands}
	}
	key, mine := m.digest(), weak.Make(m)
	for {
		held, loaded := interned.LoadOrStore(key, mine)
		if !loaded {
			runtime.AddCleanup(m, func(key digest) { interned.CompareAndDelete(key, mine) }, key)
			return m
		}
		if first := held.(weak.Pointer[Map]).Value(); first != nil {
			return first
		}
		interned.CompareAndDelete(key, held)
	}
}

func (m *Map) digest() digest {
	hash := sha256.New()
	hash.Write(fmt.Appendln(nil, m.width, m.height, m.cellSize))
	letters := make([]byte, len(chunk{}))
	for _, b := range m.bands {
		for _, c := range b[:(m.width+chunkMask)>>chunkShift] {
			for i, t := range c {
				letters[i] = byte(t)
			}
			hash.Write(letters)
		}
	}
	return digest(hash.Sum(nil))
}
