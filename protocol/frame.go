package protocol

import "github.com/vmihailenco/msgpack/v5/msgpcode"

// class is a MessagePack type, whatever its width.
type class uint8

const (
	classRefused class = iota // extensions and the unused code
	classNil
	classBool
	classNumber
	classString // str and bin alike
	classList
	classMap
)

func (c class) String() string {
	return [...]string{"an extension", "nil", "true or false", "a number", "a string", "a list", "a map"}[c]
}

// layout is what the first byte of a value says about the rest.
type layout struct {
	class  class
	prefix uint8 // bytes of length that follow
	length uint8 // bytes of payload, or entries, when there is no prefix
}

var layouts = func() (table [256]layout) {
	for code := range table {
		switch c := byte(code); {
		case msgpcode.IsFixedNum(c):
			table[c] = layout{class: classNumber}
		case msgpcode.IsFixedMap(c):
			table[c] = layout{class: classMap, length: c & msgpcode.FixedMapMask}
		case msgpcode.IsFixedArray(c):
			table[c] = layout{class: classList, length: c & msgpcode.FixedArrayMask}
		case msgpcode.IsFixedString(c):
			table[c] = layout{class: classString, length: c & msgpcode.FixedStrMask}
		case c >= msgpcode.Uint8 && c <= msgpcode.Int64:
			table[c] = layout{class: classNumber, length: 1 << (c & 3)}
		}
	}
	for code, l := range map[byte]layout{
		msgpcode.Nil: {classNil, 0, 0}, msgpcode.False: {classBool, 0, 0}, msgpcode.True: {classBool, 0, 0},
		msgpcode.Float: {classNumber, 0, 4}, msgpcode.Double: {classNumber, 0, 8},
		msgpcode.Str8: {classString, 1, 0}, msgpcode.Str16: {classString, 2, 0}, msgpcode.Str32: {classString, 4, 0},
		msgpcode.Bin8: {classString, 1, 0}, msgpcode.Bin16: {classString, 2, 0}, msgpcode.Bin32: {classString, 4, 0},
		msgpcode.Array16: {classList, 2, 0}, msgpcode.Array32: {classList, 4, 0},
		msgpcode.Map16: {classMap, 2, 0}, msgpcode.Map32: {classMap, 4, 0},
		// JavaScript's undefined, as msgpackr writes it. The check refuses any other payload.
		msgpcode.FixExt1: {classNil, 0, 2},
	} {
		table[code] = l
	}
	return table
}()

// checkFrame makes sure that frame is exactly one value, and that every length
// in it is true and within the limits.
func checkFrame(frame []byte) *FormatError {
	if len(frame) == 0 {
		return problem("is empty")
	}
	end, err := checkValue(frame, 0, 0)
	if err != nil {
		return err
	}
	if end < len(frame) {
		return problem("has %d bytes after its end; send one message in each frame", len(frame)-end)
	}
	return nil
}

// checkValue returns where the value that starts at start ends.
// Depth counts the lists and maps around it.
func checkValue(frame []byte, start, depth int) (end int, err *FormatError) {
	if start >= len(frame) {
		return 0, cutOff()
	}
	l := layouts[frame[start]]
	end = start + 1 + int(l.prefix)
	if end > len(frame) {
		return 0, cutOff()
	}
	length := uint32(l.length)
	for _, b := range frame[start+1 : end] {
		length = length<<8 | uint32(b)
	}
	switch {
	case l.class >= classList:
		if length > MaxEntries {
			return 0, tooManyEntries(int64(length))
		}
		return checkEntries(frame, end, int(length), l.class == classMap, depth+1)
	case uint64(length) > uint64(len(frame)-end):
		return 0, cutOff()
	case l.class == classRefused, frame[start] == msgpcode.FixExt1 && frame[end]|frame[end+1] != 0:
		return 0, refusedCode(frame[start:])
	}
	return end + int(length), nil
}

func checkEntries(frame []byte, at, count int, keyed bool, depth int) (end int, err *FormatError) {
	if depth > maxNesting {
		return 0, tooDeep()
	}
	first := at
	for i := range count {
		key := at
		if keyed {
			if at, err = checkValue(frame, at, depth); err != nil {
				return 0, err
			}
		}
		switch at, err = checkValue(frame, at, depth); {
		case err == nil:
		case keyed:
			return 0, err.under(checkedString(frame, key))
		case depth == 1 && i == 1: // a path names a message's body by its type
			return 0, err.under(checkedString(frame, first))
		default:
			return 0, err.at(i)
		}
	}
	return at, nil
}

// checkedString returns the string at start, which has passed the check, or
// "?" if some other value is there.
func checkedString(frame []byte, start int) string {
	l := layouts[frame[start]]
	if l.class != classString {
		return "?"
	}
	end, _ := checkValue(frame, start, 0)
	return string(frame[start+1+int(l.prefix) : end])
}

func cutOff() *FormatError { return problem("is cut off: the frame ends too soon") }

// refusedCode explains the value at the start of rest, which no message may hold.
func refusedCode(rest []byte) *FormatError {
	const recordType, timestampType = 0x72, 0xff
	if len(rest) >= 2 && msgpcode.IsFixedExt(rest[0]) {
		switch rest[1] {
		case recordType:
			return problem("uses msgpackr's records, which are not MessagePack; set useRecords: false")
		case timestampType:
			return problem("is a timestamp extension; send times as numbers")
		}
	}
	return problem("has the MessagePack code %#x; extensions are not part of the protocol", rest[0])
}
