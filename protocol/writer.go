package protocol

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// writer appends MessagePack values to a frame. The commonest forms are written
// in place and the rest by the library, which cannot fail on a buffer.
type writer struct {
	frame   buffer
	encoder *msgpack.Encoder // made on first use
}

// library returns an encoder that writes to the frame. Most writers never need one.
func (w *writer) library() *msgpack.Encoder {
	if w.encoder == nil {
		w.encoder = msgpack.NewEncoder(&w.frame)
	}
	return w.encoder
}

func (w *writer) nil()                { _ = w.library().EncodeNil() }
func (w *writer) bool(value bool)     { _ = w.library().EncodeBool(value) }
func (w *writer) list(count int)      { w.fill(w.reserve(), classList, count) }
func (w *writer) mapHeader(count int) { w.fill(w.reserve(), classMap, count) }

func (w *writer) whole(n int64) {
	switch {
	case n >= 0 && n <= int64(msgpcode.PosFixedNumHigh):
		w.frame = append(w.frame, byte(n))
	case n > math.MaxUint8 && n <= math.MaxUint16:
		w.frame = append(w.frame, msgpcode.Uint16, byte(n>>8), byte(n))
	case n > math.MaxUint16 && n <= math.MaxUint32:
		w.frame = binary.BigEndian.AppendUint32(append(w.frame, msgpcode.Uint32), uint32(n))
	default:
		_ = w.library().EncodeInt(n)
	}
}

func (w *writer) string(s string) {
	if len(s) <= int(msgpcode.FixedStrMask) {
		w.frame = append(append(w.frame, msgpcode.FixedStrLow|byte(len(s))), s...)
		return
	}
	_ = w.library().EncodeString(s)
}

// bytes writes s as a string. A long one becomes a bin, which readers take for the same.
func (w *writer) bytes(s []byte) {
	if len(s) <= int(msgpcode.FixedStrMask) {
		w.frame = append(append(w.frame, msgpcode.FixedStrLow|byte(len(s))), s...)
		return
	}
	_ = w.library().EncodeBytes(s)
}

// number writes the shortest integer if that loses nothing, and else a float64.
// Larger integers would reach msgpackr's users as BigInts.
func (w *writer) number(x float64) {
	if n := int32(x); math.Float64bits(float64(n)) == math.Float64bits(x) {
		w.whole(int64(n))
		return
	}
	w.frame = binary.BigEndian.AppendUint64(append(w.frame, msgpcode.Double), math.Float64bits(x))
}

// reserve leaves room for the header of a list or map whose size is not yet known.
func (w *writer) reserve() (place int) {
	w.frame = append(w.frame, 0)
	return len(w.frame) - 1
}

// fill writes a reserved header. Count is at most MaxEntries.
func (w *writer) fill(place int, of class, count int) {
	short, long := msgpcode.FixedArrayLow, msgpcode.Array16
	if of == classMap {
		short, long = msgpcode.FixedMapLow, msgpcode.Map16
	}
	if count < 16 {
		w.frame[place] = short | byte(count)
		return
	}
	w.frame[place] = long
	w.frame = slices.Insert(w.frame, place+1, byte(count>>8), byte(count))
}

// buffer is a slice that the library can append to.
type buffer []byte

func (b *buffer) Write(p []byte) (int, error) {
	*b = append(*b, p...)
	return len(p), nil
}

func (b *buffer) WriteByte(c byte) error {
	*b = append(*b, c)
	return nil
}
