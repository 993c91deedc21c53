package protocol

import (
	"encoding/binary"
	"io"
	"math"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// reader takes values from a MessagePack frame that has passed checkFrame.
// The commonest forms are read in place and the rest by the library.
type reader struct {
	cursor
	library    *msgpack.Decoder // reads from cursor
	dataValues int              // read from this frame so far
	misspelt   func(sent, meant string)
	words
	lastEvent lastData
}

func (r *reader) start(frame []byte) {
	r.cursor, r.dataValues = cursor{frame: frame}, 0
	if r.library == nil {
		r.library = msgpack.NewDecoder(&r.cursor)
	}
}

// next returns the class of the next value without reading it.
func (r *reader) next() class { return layouts[r.frame[r.at]].class }

func (r *reader) skip() { r.at, _ = checkValue(r.frame, r.at, 0) }

func (r *reader) mismatch(want class) *FormatError {
	return problem("is %v; it must be %v", r.next(), want)
}

func (r *reader) bool() (bool, *FormatError) {
	if r.next() != classBool {
		return false, r.mismatch(classBool)
	}
	r.at++
	return r.frame[r.at-1] == msgpcode.True, nil
}

// number reads any numeric encoding. It may return NaN or an infinity.
func (r *reader) number() (float64, *FormatError) {
	switch code := r.frame[r.at]; {
	case code == msgpcode.Double:
		r.at += 9
		return math.Float64frombits(binary.BigEndian.Uint64(r.frame[r.at-8:])), nil
	case msgpcode.IsFixedNum(code):
		r.at++
		return float64(int8(code)), nil
	case code == msgpcode.Uint8:
		r.at += 2
		return float64(r.frame[r.at-1]), nil
	case code == msgpcode.Uint16:
		r.at += 3
		return float64(binary.BigEndian.Uint16(r.frame[r.at-2:])), nil
	case code == msgpcode.Uint32:
		r.at += 5
		return float64(binary.BigEndian.Uint32(r.frame[r.at-4:])), nil
	case code == msgpcode.Uint64: // the library would wrap the upper half round to negative
		value, err := r.library.DecodeUint64()
		if value == maxWhole+1 { // would round down into the range of ids
			value++
		}
		return float64(value), fromLibrary(err)
	case code == msgpcode.Int64:
		value, err := r.library.DecodeInt64()
		if value == maxWhole+1 {
			value++
		}
		return float64(value), fromLibrary(err)
	case r.next() != classNumber:
		return 0, r.mismatch(classNumber)
	}
	value, err := r.library.DecodeFloat64()
	return value, fromLibrary(err)
}

// bytes reads a string. The result is part of the frame.
func (r *reader) bytes() ([]byte, *FormatError) {
	length, err := r.header(classString)
	r.at += length
	return r.frame[r.at-length : r.at], err
}

// open reads the header of a list or a map and returns its number of entries.
func (r *reader) open(want class) (int, *FormatError) {
	// Lua and PHP cannot tell an empty list from an empty map.
	if got := r.next(); got != want && got >= classList {
		start := r.at
		if count, _ := r.header(got); count == 0 {
			return 0, nil
		}
		r.at = start
	}
	return r.header(want)
}

func (r *reader) header(want class) (length int, _ *FormatError) {
	l := layouts[r.frame[r.at]]
	var err error
	switch {
	case l.class != want:
		return 0, r.mismatch(want)
	case l.prefix == 0:
		r.at++
		return int(l.length), nil
	case want == classString:
		length, err = r.library.DecodeBytesLen()
	case want == classList:
		length, err = r.library.DecodeArrayLen()
	default:
		length, err = r.library.DecodeMapLen()
	}
	return length, fromLibrary(err)
}

// key reads the key of a map's entry.
func (r *reader) key() ([]byte, *FormatError) {
	if r.next() != classString {
		return nil, problem("has %v for a key; keys must be strings", r.next())
	}
	return r.bytes()
}

// peekKey returns the next value as [packKey] would, or 0 if it is not that short.
func (r *reader) peekKey() uint64 {
	rest := r.frame[r.at:]
	if length := uint(rest[0] - msgpcode.FixedStrLow); length < 8 && len(rest) >= 8 {
		return binary.LittleEndian.Uint64(rest) & (math.MaxUint64 >> (56 - 8*length))
	}
	return 0
}

// packKey returns a written key as a number, or 0 if it has over eight bytes.
func packKey(written []byte) uint64 {
	var word [8]byte
	if copy(word[:], written) < len(written) {
		return 0
	}
	return binary.LittleEndian.Uint64(word[:])
}

func fromLibrary(err error) *FormatError {
	if err == nil {
		return nil
	}
	return problem("cannot be read: %v", err)
}

// cursor is a place in a frame. As an io.ByteScanner it spares the library a buffer.
type cursor struct {
	frame []byte
	at    int
}

func (c *cursor) Read(p []byte) (int, error) {
	if c.at == len(c.frame) {
		return 0, io.ErrUnexpectedEOF
	}
	n := copy(p, c.frame[c.at:])
	c.at += n
	return n, nil
}

func (c *cursor) ReadByte() (byte, error) {
	if c.at == len(c.frame) {
		return 0, io.ErrUnexpectedEOF
	}
	c.at++
	return c.frame[c.at-1], nil
}

func (c *cursor) UnreadByte() error {
	c.at--
	return nil
}
