package protocol

// Codec is a way of writing messages.
type Codec uint8

// The codecs. On a WebSocket, MessagePack travels in binary frames and JSON in text frames.
const (
	MessagePack Codec = iota
	JSON
)

// String returns "msgpack" or "json".
func (c Codec) String() string {
	if c == JSON {
		return "json"
	}
	return "msgpack"
}

// maxKeptScratch is the most memory, in bytes, that one large frame leaves held.
const maxKeptScratch = 64 << 10

func keepIfSmall(scratch []byte) []byte {
	if cap(scratch) > maxKeptScratch {
		return nil
	}
	return scratch
}
