package protocol

import (
	"encoding/binary"
	"math"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// reader takes values from a MessagePack frame in one pass. It trusts no
// length, but does not explain a frame that is malformed: checkFrame does.
type reader struct {
	frame      []byte
	at         int      // never past the end
	depth      int      // lists and maps around the next value, but for those within data
	dataValues int      // read from this frame so far
	mapRows    [][]byte // parts of the frame
	misspelt   func(sent, meant string)
	lastShared sharedData
	wordCache
}

func (r *reader) start(frame []byte) {
	r.frame = frame
	r.at, r.depth, r.dataValues = 0, 0, 0
	r.mapRows = nil
}

// code returns the first byte of the next value. At the end, it is one that no value has.
func (r *reader) code() byte {
	const unused = 0xc1
	if uint(r.at) >= uint(len(r.frame)) {
		return unused
	}
	return r.frame[r.at]
}

// next returns the class of the next value without reading it.
func (r *reader) next() class { return layouts[r.code()].class }

func (r *reader) skip() *FormatError {
	end, err := checkValue(r.frame, r.at, r.depth)
	if err == nil {
		r.at = end
	}
	return err
}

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
	code := r.code()
	switch {
	case code == msgpcode.Double && len(r.frame)-r.at > 8:
		r.at += 9
		return math.Float64frombits(binary.BigEndian.Uint64(r.frame[r.at-8:])), nil
	case int8(code) >= -32: // the code is the number
		r.at++
		return float64(int8(code)), nil
	case r.next() != classNumber:
		return 0, r.mismatch(classNumber)
	}
	size := layouts[code].length
	bits, err := r.payload(size)
	if bits == maxWhole+1 { // would round down into the range of ids
		bits++
	}
	switch {
	case code == msgpcode.Float:
		return float64(math.Float32frombits(uint32(bits))), err
	case code >= msgpcode.Int8:
		signBits := 64 - 8*size
		return float64(int64(bits<<signBits) >> signBits), err
	}
	return float64(bits), err
}

// payload reads a value's first byte, and returns the big-endian number in the size bytes after it.
func (r *reader) payload(size uint8) (n uint64, _ *FormatError) {
	end := r.at + 1 + int(size)
	if end > len(r.frame) {
		return 0, cutOff()
	}
	for _, b := range r.frame[r.at+1 : end] {
		n = n<<8 | uint64(b)
	}
	r.at = end
	return n, nil
}

// bytes reads a string. The result is part of the frame.
func (r *reader) bytes() ([]byte, *FormatError) {
	if short := r.shortString(); short != nil {
		return short, nil
	}
	length, err := r.header(classString)
	r.at += length
	return r.frame[r.at-length : r.at], err
}

// shortString reads a string of up to 31 bytes, as nearly all are. It returns nil for any other value.
func (r *reader) shortString() []byte {
	length := int(r.code() - msgpcode.FixedStrLow)
	if length > int(msgpcode.FixedStrMask) || length >= len(r.frame)-r.at {
		return nil
	}
	r.at += 1 + length
	return r.frame[r.at-length : r.at]
}

// key reads the key of a map's entry.
func (r *reader) key() ([]byte, *FormatError) {
	if r.next() != classString {
		return nil, problem("has %v for a key; keys must be strings", r.next())
	}
	return r.bytes()
}

// open reads the header of a list or a map and returns its number of entries.
func (r *reader) open(want class) (int, *FormatError) {
	// Lua and PHP cannot tell an empty list from an empty map.
	if got := r.next(); got != want && got >= classList {
		start := r.at
		if count, err := r.header(got); count == 0 {
			return 0, err
		}
		r.at = start
	}
	return r.header(want)
}

// openTuple reads the header of a list that must have a certain length. Form shows it in errors.
func (r *reader) openTuple(length int, form string) *FormatError {
	if r.code() == msgpcode.FixedArrayLow|byte(length) {
		r.at++
		return nil
	}
	if r.next() != classList {
		return problem("is %v; it must be the list %s", r.next(), form)
	}
	count, err := r.header(classList)
	if err == nil && count != length {
		return problem("has %d entries; it must be the list %s", count, form)
	}
	return err
}

// header returns the length of a string, a list or a map. It is never more than
// the bytes that are left, so a false header cannot take much memory.
func (r *reader) header(want class) (int, *FormatError) {
	l := layouts[r.code()]
	if l.class != want {
		return 0, r.mismatch(want)
	}
	length, err := r.payload(l.prefix)
	length += uint64(l.length)
	switch {
	case length > uint64(len(r.frame)-r.at):
		return 0, cutOff()
	case length > MaxEntries && want != classString:
		return 0, tooManyEntries(int(length))
	}
	return int(length), err
}
