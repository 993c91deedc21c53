package schema

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// MaxText is the most bytes that one string may have.
const MaxText = 1 << 20

var errTruncated = errors.New("the frame ends too soon")

// Reader reads the numbers and strings of Colyseus. They borrow MessagePack's
// prefixes but are little-endian. After the first error every read gives zero.
type Reader struct {
	rest []byte
	err  error
}

// NewReader returns a reader of data.
func NewReader(data []byte) *Reader { return &Reader{rest: data} }

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Rest returns the bytes not yet read.
func (r *Reader) Rest() []byte { return r.rest }

func (r *Reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.rest = nil
}

func (r *Reader) failf(format string, args ...any) { r.fail(fmt.Errorf(format, args...)) }

// Bytes returns the next n bytes, which share the frame's memory.
func (r *Reader) Bytes(n int) []byte {
	if n < 0 || n > len(r.rest) {
		r.fail(errTruncated)
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// Byte returns the next byte.
func (r *Reader) Byte() byte {
	if next := r.Bytes(1); next != nil {
		return next[0]
	}
	return 0
}

// accept reads the next byte only if it is want.
func (r *Reader) accept(want byte) bool {
	if len(r.rest) == 0 || r.rest[0] != want {
		return false
	}
	r.rest = r.rest[1:]
	return true
}

func (r *Reader) unsigned(width int) (n uint64) {
	for i, b := range r.Bytes(width) {
		n |= uint64(b) << (8 * i)
	}
	return n
}

func (r *Reader) signed(width int) int64 {
	unused := 64 - 8*width
	return int64(r.unsigned(width)<<unused) >> unused
}

func (r *Reader) float(width int) float64 {
	if width == 4 {
		return float64(math.Float32frombits(uint32(r.unsigned(4))))
	}
	return math.Float64frombits(r.unsigned(8))
}

// Number reads a number of any width.
func (r *Reader) Number() float64 {
	switch prefix := r.Byte(); {
	case prefix < 0x80, prefix >= 0xe0:
		return float64(int8(prefix))
	case prefix == 0xca, prefix == 0xcb:
		return r.float(4 << (prefix - 0xca))
	case prefix >= 0xcc && prefix <= 0xcf:
		return float64(r.unsigned(1 << (prefix - 0xcc)))
	case prefix >= 0xd0 && prefix <= 0xd3:
		return float64(r.signed(1 << (prefix - 0xd0)))
	default:
		r.failf("byte %#x does not start a number", prefix)
		return 0
	}
}

// Index reads a number that must be an id, a position or a length.
func (r *Reader) Index() int {
	n := r.Number()
	if !(n >= 0 && n <= math.MaxInt32) || n != math.Trunc(n) {
		r.failf("%v is not an id, a position or a length", n)
		return 0
	}
	return int(n)
}

// AtText reports whether a string comes next.
func (r *Reader) AtText() bool {
	return len(r.rest) > 0 && (r.rest[0]&0xe0 == 0xa0 || r.rest[0] >= 0xd9 && r.rest[0] <= 0xdb)
}

// Text reads a string.
func (r *Reader) Text() string { return string(r.textBytes()) }

func (r *Reader) textBytes() []byte {
	isText, prefix := r.AtText(), r.Byte()
	if !isText {
		r.failf("byte %#x does not start a string", prefix)
		return nil
	}
	length := uint64(prefix & 0x1f)
	if prefix >= 0xd9 {
		length = r.unsigned(1 << (prefix - 0xd9))
	}
	if length > MaxText {
		r.failf("a string has %d bytes; the limit is %d", length, MaxText)
		return nil
	}
	return r.Bytes(int(length))
}

// AppendText appends text, of at most 255 bytes, as [Reader.Text] reads it.
func AppendText(frame []byte, text string) []byte {
	if len(text) < 32 {
		return append(append(frame, 0xa0|byte(len(text))), text...)
	}
	return append(append(frame, 0xd9, byte(len(text))), text...)
}

// AppendNumber appends n as [Reader.Number] reads it.
func AppendNumber(frame []byte, n float64) []byte {
	if n >= 0 && n < 0x80 && n == math.Trunc(n) {
		return append(frame, byte(n))
	}
	return binary.LittleEndian.AppendUint64(append(frame, 0xcb), math.Float64bits(n))
}
