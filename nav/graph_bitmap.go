package nav

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

const (
	// linePadding clear bits before each line let a scan read past its ends.
	linePadding = 64
	// window is how many bits of one unaligned read are sure to be valid.
	window = 56
)

// bitmap is a rectangle of bits that can be read a word at a time. A clear
// line lies above the first and below the last.
type bitmap struct {
	data   []byte
	stride int // bytes a line
}

func newBitmap(length, lines int) (b bitmap) {
	b.reset(length, lines)
	return b
}

// reset clears b and gives it a new size, in its own memory if that is enough.
func (b *bitmap) reset(length, lines int) {
	b.stride = (linePadding+length)/8 + 2
	b.data = append(b.data[:0], make([]byte, b.stride*(lines+2)+linePadding/8)...)
}

func (b *bitmap) clone() bitmap { return bitmap{data: slices.Clone(b.data), stride: b.stride} }

// locate returns the byte and the bit of a place on a line.
func (b *bitmap) locate(place, line int) (index int, shift uint) {
	place += linePadding
	return (line+1)*b.stride + place>>3, uint(place & 7)
}

func (b *bitmap) byteOf(place, line int) int {
	index, _ := b.locate(place, line)
	return index
}

func (b *bitmap) has(place, line int) bool {
	index, shift := b.locate(place, line)
	return b.data[index]>>shift&1 != 0
}

func (b *bitmap) set(place, line int, on bool) {
	index, shift := b.locate(place, line)
	if on {
		b.data[index] |= 1 << shift
	} else {
		b.data[index] &^= 1 << shift
	}
}

func (b *bitmap) word(index int) uint64 { return binary.LittleEndian.Uint64(b.data[index:]) }

// around returns the three by three bits centred on a place, in reading order
// from the lowest bit.
func (b *bitmap) around(place, line int) uint {
	index, shift := b.locate(place-1, line)
	above := b.word(index-b.stride) >> shift
	here := b.word(index) >> shift
	below := b.word(index+b.stride) >> shift
	return uint(above&7 | here&7<<3 | below&7<<6)
}

// scanForward goes along a line from a set bit to the first place that is
// clear, or beside which a clear run ends. It returns the distance to that
// place, and whether the place is set.
func (b *bitmap) scanForward(from, line int) (distance int, open bool) {
	const ahead = 1<<window - 2
	for ; ; distance += window - 1 {
		index, shift := b.locate(from+distance, line)
		above := b.word(index-b.stride) >> shift
		here := b.word(index) >> shift
		below := b.word(index+b.stride) >> shift
		if stops := (^here | above&^(above<<1) | below&^(below<<1)) & ahead; stops != 0 {
			first := bits.TrailingZeros64(stops)
			return distance + first, here>>(first&63)&1 != 0
		}
	}
}

// scanBackward is scanForward towards the start of the line.
func (b *bitmap) scanBackward(from, line int) (distance int, open bool) {
	const ahead = 1<<63 - 1<<(64-window)
	for ; ; distance += window - 1 {
		index, shift := b.locate(from-distance, line)
		index, shift = index-7, 7-shift // the place becomes the top bit
		above := b.word(index-b.stride) << shift
		here := b.word(index) << shift
		below := b.word(index+b.stride) << shift
		if stops := (^here | above&^(above>>1) | below&^(below>>1)) & ahead; stops != 0 {
			first := bits.LeadingZeros64(stops)
			return distance + first, here<<(first&63)>>63 != 0
		}
	}
}
