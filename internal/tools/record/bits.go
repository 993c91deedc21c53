package record

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
)

// maxValues is the most list entries, or pieces of text of textPerValue bytes,
// in one tick. It bounds the memory of a decoded tick, however few bits it takes.
const (
	maxValues    = 1 << 18
	textPerValue = 32
)

// coder writes a tick as bits, or reads it back. Each of its methods does both,
// so the format has one description. A method is given the value now, which it
// reads or fills, and what that was before.
type coder struct {
	reading  bool
	version1 bool   // the file has no added fields
	data     []byte // when writing, all zeros after the bits so far
	at       int    // bits written or read; the low bit of a byte comes first
	err      error  // the first; after it, reading gives zeros

	changes int // counts the changes written, so that a group can tell if it holds any
	skipped int // depth inside a group that is read as unchanged
	values  int // counted against maxValues in this tick

	history
}

var errShortTick = errors.New("a tick ends too soon")

func (c *coder) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

// raw codes the low width bits of value.
func (c *coder) raw(value uint64, width int) uint64 {
	switch {
	case width > 56:
		low := c.raw(value, 32)
		return low | c.raw(value>>32, width-32)<<32
	case c.reading:
		return c.take(width)
	}
	value &= 1<<width - 1
	start, used := c.at>>3, c.at&7
	if start+8 > len(c.data) {
		c.data = append(c.data, make([]byte, start+64-len(c.data))...)
	}
	binary.LittleEndian.PutUint64(c.data[start:], uint64(c.data[start])|value<<used)
	c.at += width
	return value
}

func (c *coder) take(width int) uint64 {
	if c.skipped > 0 || c.err != nil {
		return 0
	}
	if c.at+width > 8*len(c.data) {
		c.err = errShortTick
		return 0
	}
	var window [8]byte
	copy(window[:], c.data[c.at>>3:])
	value := binary.LittleEndian.Uint64(window[:]) >> (c.at & 7) & (1<<width - 1)
	c.at += width
	return value
}

// differs codes one bit, which says that something is not as expected.
func (c *coder) differs(changed bool) bool {
	if changed || c.reading {
		return c.change()
	}
	c.at++
	return false
}

func (c *coder) change() bool {
	c.changes++
	return c.raw(1, 1) == 1
}

// groupStart is what [coder.end] needs to close a group.
type groupStart struct {
	at, changes int
	skipped     bool
}

// begin opens a group of values, which takes a single bit if none has changed.
// Everything in a group must be coded by, or behind, [coder.differs].
func (c *coder) begin() groupStart {
	m := groupStart{at: c.at, changes: c.changes}
	m.skipped = c.raw(1, 1) == 0
	if m.skipped {
		c.skipped++
	}
	return m
}

func (c *coder) end(m groupStart) {
	if m.skipped {
		c.skipped--
	} else if !c.reading && c.changes == m.changes {
		c.data[m.at>>3] &^= 1 << (m.at & 7)
		c.at = m.at + 1
	}
}

// rewind clears the buffer for the next tick.
func (c *coder) rewind() {
	clear(c.data[:min(len(c.data), c.at/8)])
	c.at = 0
}

// align fills the last byte with zeros.
func (c *coder) align() { c.raw(0, -c.at&7) }

// small codes a number from 0 to limit in an Elias gamma code.
func (c *coder) small(n, limit int) int {
	if !c.reading && (n < 0 || n > limit) {
		c.fail("a count is %d; the limit is %d", n, limit)
		n = 0
	}
	width := bits.Len(uint(n+1)) - 1
	if c.reading {
		for width = 0; width < 30 && c.take(1) == 1; {
			width++
		}
	} else {
		c.raw(1<<width-1, width+1)
	}
	n = int(1<<width|c.raw(uint64(n+1), width)) - 1
	if n > limit {
		c.fail("a count is %d; the limit is %d", n, limit)
		return 0
	}
	return n
}

// signed codes any number: six bits of length, then the bits below the highest.
func (c *coder) signed(n int64) int64 {
	const whole = 63 // the length that stands for all 64 bits
	zigzag := uint64(n<<1 ^ n>>63)
	switch width := int(c.raw(uint64(min(bits.Len64(zigzag), whole)), 6)); width {
	case 0:
		zigzag = 0
	case whole:
		zigzag = c.raw(zigzag, 64)
	default:
		zigzag = 1<<(width-1) | c.raw(zigzag, width-1)
	}
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// spend reports whether the tick has room for n more values.
func (c *coder) spend(n int) bool {
	c.values += n
	if c.values > maxValues {
		c.values = maxValues
		c.fail("a tick holds more than the limit of %d values", maxValues)
	}
	return c.err == nil
}
